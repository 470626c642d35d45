//! What a search returns.

use crate::grid::{Grid, Layout, Tile, bend};
use std::cell::Cell;

/// A way from one tile to another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The start, each tile at which the route turns, and the end. From one to the next it runs
    /// straight or at 45°.
    pub waypoints: Vec<Tile>,
    /// The sum of the steps' costs.
    pub cost: f64,
    /// How many nodes the search closed or, if the route was read from tables, looked up.
    pub expanded: usize,
    /// Whether the search guarantees that no route is cheaper.
    pub shortest: bool,
}

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoRoute {
    /// The start is blocked or outside the map.
    #[error("the start is blocked")]
    StartBlocked,
    /// The goal is blocked or outside the map.
    #[error("the goal is blocked")]
    GoalBlocked,
    /// Nothing joins the two.
    #[error("the goal is sealed off from the start")]
    Sealed,
    /// IDA* expanded as many nodes as [`Options::budget`](super::Options::budget) allows.
    #[error("IDA* used up its budget of {0} expansions: raise the budget, or use A*")]
    OverBudget(usize),
    /// The chosen search can't run on this map, for this reason.
    #[error("{0}")]
    Unsuited(&'static str),
}

impl Route {
    /// A shortest route through `tiles`, given from the end back to the start. Between two that
    /// are not in line, it takes the diagonal steps first. It has yet to be priced.
    pub(super) fn from_way_back(tiles: impl Iterator<Item = Tile>, expanded: usize) -> Self {
        // Gathered here first, so that the result is allocated once.
        thread_local!(static TURNS: Cell<Vec<Tile>> = const { Cell::new(Vec::new()) });
        let mut turns = TURNS.take();
        turns.clear();
        let (mut last, mut course) = (None, (0, 0));
        tiles.for_each(|tile| {
            let mut at = last.replace(tile).unwrap_or(tile);
            for next in [bend(tile, at), tile] {
                if next != at {
                    if heading(at, next) != course {
                        turns.push(at);
                    }
                    (course, at) = (heading(at, next), next);
                }
            }
        });
        turns.extend(last);
        let waypoints = turns.iter().rev().copied().collect();
        TURNS.set(turns);
        Self { waypoints, cost: 0.0, expanded, shortest: true }
    }

    /// Prices it by its `length`, in a layout's units, where each tile has this `cost`.
    #[inline]
    pub(super) fn of_length(self, length: u64, cost: f32) -> Self {
        Self { cost: length as f64 / Layout::STRAIGHT as f64 * f64::from(cost), ..self }
    }

    /// Prices it by the grid, since a search's whole numbers may be rounded. A diagonal step has
    /// the length `diagonal`.
    pub(super) fn priced(self, grid: &Grid, diagonal: f64) -> Self {
        let cost = |tile| grid.cost(tile).map_or(f64::INFINITY, f64::from);
        // The sums over the straight steps and over the diagonal ones.
        let mut sums = [0.0; 2];
        for (from, (dx, dy), steps) in self.legs() {
            let at = |step: i32| cost(Tile::new(from.x + dx * step, from.y + dy * step));
            sums[usize::from(dx * dy != 0)] +=
                (1..steps).map(at).sum::<f64>() + (at(0) + at(steps)) / 2.0;
        }
        Self { cost: sums[0] + sums[1] * diagonal, ..self }
    }

    /// The first tile of each straight stretch, its heading and its number of steps.
    #[inline]
    fn legs(&self) -> impl Iterator<Item = (Tile, (i32, i32), i32)> {
        self.waypoints.windows(2).map(|leg| {
            let steps = (leg[1].x - leg[0].x).abs().max((leg[1].y - leg[0].y).abs());
            (leg[0], heading(leg[0], leg[1]), steps)
        })
    }

    /// Every tile of the route, both ends included.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        let legs = self.legs().flat_map(|(from, (dx, dy), steps)| {
            (0..steps).map(move |step| from.offset(dx * step, dy * step))
        });
        legs.chain(self.waypoints.last().copied())
    }
}

#[inline]
fn heading(from: Tile, to: Tile) -> (i32, i32) {
    ((to.x - from.x).signum(), (to.y - from.y).signum())
}
