//! Bends a walk round the bodies in its way, where that is clearly quicker.

use super::{Effort, Size, Views, smooth::Smoother};
use crate::{grid::Tile, search::Prices};
use glam::Vec2;

/// Tolls this many tiles ahead are minded, and a way round rejoins the walk within twice as many.
const SIGHT: f32 = 32.0;
/// A toll of fewer steps than this is paid without a search. One body in the way costs less.
const TRIFLE: f32 = 6.0;
/// A way round must save this share of the toll, and this many steps more. With less, walkers would
/// swing between two ways.
const MARGIN: (f32, f32) = (0.12, 2.0);
/// Where those who come the other way cover this many tiles of its way, it must save this share:
/// weaving through them would only break up the lanes.
const ONCOMING: (f32, f32) = (1.0, 0.8);

/// Whether there is enough in the way, on the first of these straight stretches, to look for a way
/// round.
pub(crate) fn has_toll_ahead(legs: impl Iterator<Item = (Vec2, Vec2)>, prices: &Prices) -> bool {
    steps(legs).map(|(tile, _)| prices.on(tile)).sum::<f32>() > TRIFLE
}

/// The tile and the heading at each step that is in sight.
fn steps(legs: impl Iterator<Item = (Vec2, Vec2)>) -> impl Iterator<Item = (Tile, Vec2)> {
    let steps = legs.flat_map(|(from, to)| {
        let (heading, length) = (to - from).normalize_and_length();
        let points = (1..=length.ceil() as u32).map(move |step| from.move_towards(to, step as f32));
        points.map(move |point| (Tile::containing(point), heading))
    });
    steps.take(SIGHT as usize)
}

impl Views {
    /// A quicker line to the end of `way`, which begins where a body stands. Tolls apart, it
    /// costs at most `longest` more.
    pub(crate) async fn detour(
        &self,
        size: Size,
        way: &[Vec2],
        prices: &Prices,
        longest: f32,
    ) -> Option<Vec<Vec2>> {
        let (grid, (near, beyond)) = (self.grid(), split(way, 2.0 * SIGHT));
        let (start, end) = (*near.first()?, *near.last()?);
        let [from, to] = [start, end].map(|point| size.block_at(grid, point));
        let turns = self.for_size(size).detour(from, to, prices).await?;
        let mut points: Vec<_> =
            [start].into_iter().chain(turns.iter().map(|&turn| size.centre(turn))).collect();
        if points.last() != Some(&end) {
            points.push(end);
        }
        let smoother = Smoother { grid, size, prices: Some(prices) };
        let points = smoother.smooth(points, Effort::Thorough);

        let cost = |line: &[Vec2], prices: &Prices| -> f32 {
            line.windows(2).map(|leg| prices.line_cost(grid, leg[0], leg[1])).sum()
        };
        let (known, untolled) = (cost(&near, prices), cost(&near, &Prices::default()));
        let oncoming: f32 = steps(near.windows(2).map(|leg| (leg[0], leg[1])))
            .map(|(tile, heading)| prices.oncoming(tile, heading))
            .sum();
        let share = if oncoming > ONCOMING.0 { ONCOMING.1 } else { MARGIN.0 };
        let margin = share * (known - untolled) + MARGIN.1 * grid.cost(Tile::containing(start))?;
        let is_short = || cost(&points, &Prices::default()) <= untolled + longest;
        (cost(&points, prices) < known - margin && is_short()).then(|| [&points, beyond].concat())
    }
}

/// The first `length` tiles of a line, and its points after them.
fn split(line: &[Vec2], mut length: f32) -> (Vec<Vec2>, &[Vec2]) {
    for (index, leg) in line.windows(2).enumerate() {
        if leg[0].distance(leg[1]) > length {
            let (near, beyond) = line.split_at(index + 1);
            return ([near, &[leg[0].move_towards(leg[1], length)]].concat(), beyond);
        }
        length -= leg[0].distance(leg[1]);
    }
    (line.to_vec(), &[])
}
