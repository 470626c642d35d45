//! Pulls a route taut, so that a body walks straight wherever that is no dearer.

use super::Size;
use crate::{grid::Grid, search::Prices};
use glam::Vec2;

/// How much work to put into straightening a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Keeps the route's own legs, straight or at 45°.
    Quick,
    /// Pulls it taut around the corners in its way.
    Thorough,
}

pub(super) struct Smoother<'a> {
    pub grid: &'a Grid,
    pub size: Size,
    /// With none, all open tiles cost the same, so that straighter is always cheaper.
    pub prices: Option<&'a Prices>,
}

impl Smoother<'_> {
    /// Smooths a line that begins where the body stands and goes on by its tile's centre.
    pub fn smooth(&self, mut points: Vec<Vec2>, effort: Effort) -> Vec<Vec2> {
        let start = points[0];
        // A body that already stands close to a wall can only be asked to come no closer.
        let radii = [self.size.roomy(), self.size.radius()];
        let start_radius = radii.into_iter().find(|&r| self.grid.is_clear(start, start, r));
        let start = (start, start_radius.unwrap_or(self.size.brushing()));

        if effort == Effort::Quick {
            // With the first step as a point of its own, the body needn't go back to the centre.
            if let [_, centre, turn, ..] = points[..]
                && (turn - centre).abs().max_element() >= 1.0
            {
                points.insert(2, centre + (turn - centre) / (turn - centre).abs().max_element());
            }
            let rest = points.split_off(points.len().min(3));
            return [self.pull(&points, start), rest].concat();
        }
        // A pull leaves each bend as late as it can be. One from the other end draws it back to
        // the corner that causes it.
        for _ in 0..2 {
            points = self.pull(&subdivide(&points), start);
            points.reverse();
        }
        self.pull(&points, start)
    }

    /// From each kept point, skips to as far a one as a straight line allows.
    fn pull(&self, points: &[Vec2], (start, start_radius): (Vec2, f32)) -> Vec<Vec2> {
        let costs = self.prices.map(|prices| (prices, self.costs_along(points, prices)));
        let is_shortcut = |from: usize, to: usize| {
            let (a, b) = (points[from], points[to]);
            let radius = if a == start || b == start { start_radius } else { self.size.roomy() };
            let no_dearer = |(prices, costs): &(&Prices, Vec<f64>)| {
                f64::from(prices.line_cost(self.grid, a, b))
                    <= (costs[to] - costs[from]) * (1.0 + 1e-6)
            };
            self.grid.is_clear(a, b, radius) && costs.as_ref().is_none_or(no_dearer)
        };

        let (mut kept, mut anchor) = (vec![points[0]], 0);
        while anchor + 1 < points.len() {
            // Strides double until one fails, and then the gap is halved.
            let (mut good, mut bad, mut stride) = (anchor + 1, points.len(), 1);
            while bad - good > 1 {
                let probe = if bad == points.len() { good + stride } else { good.midpoint(bad) };
                let probe = probe.min(points.len() - 1);
                *(if is_shortcut(anchor, probe) { &mut good } else { &mut bad }) = probe;
                stride *= 2;
            }
            kept.push(points[good]);
            anchor = good;
        }
        kept
    }

    fn costs_along(&self, points: &[Vec2], prices: &Prices) -> Vec<f64> {
        let legs =
            points.windows(2).map(|leg| f64::from(prices.line_cost(self.grid, leg[0], leg[1])));
        let totals = legs.scan(0.0, |total, leg| {
            *total += leg;
            Some(*total)
        });
        [0.0].into_iter().chain(totals).collect()
    }
}

/// The same line with a point in about every tile.
fn subdivide(points: &[Vec2]) -> Vec<Vec2> {
    let legs = points.windows(2).flat_map(|leg| {
        let (from, span) = (leg[0], leg[1] - leg[0]);
        let parts = span.abs().max_element().ceil().max(1.0);
        (0..parts as u32).map(move |part| from + span / parts * part as f32)
    });
    legs.chain(points.last().copied()).collect()
}
