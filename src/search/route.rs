//! What a search returns.

use crate::grid::{Tile, bend};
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
    /// are not in line, it takes the diagonal steps first.
    pub(super) fn from_way_back(
        tiles: impl Iterator<Item = Tile>,
        cost: f64,
        expanded: usize,
    ) -> Self {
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
        Self { waypoints, cost, expanded, shortest: true }
    }

    /// Every tile of the route, both ends included.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        let legs = self.waypoints.windows(2).flat_map(|leg| {
            let (from, (dx, dy)) = (leg[0], heading(leg[0], leg[1]));
            let steps = (leg[1].x - from.x).abs().max((leg[1].y - from.y).abs());
            (0..steps).map(move |step| from.offset(dx * step, dy * step))
        });
        legs.chain(self.waypoints.last().copied())
    }
}

#[inline]
fn heading(from: Tile, to: Tile) -> (i32, i32) {
    ((to.x - from.x).signum(), (to.y - from.y).signum())
}
