//! Plans walks for bodies of any size.

use super::{Size, smooth::Smoother};
use crate::{
    grid::{Grid, Tile},
    search::{NoRoute, Snapshot},
};
use glam::Vec2;
use std::sync::{Arc, OnceLock};

/// A grid frozen at one moment, as bodies of each size meet it. Cloning one is instant.
#[derive(Clone, Debug)]
pub struct Ground(Arc<Views>);

#[derive(Debug)]
struct Views {
    tiles: Snapshot,
    /// For each span from 2 up, the blocks that such a body fits on.
    blocks: [OnceLock<Snapshot>; Size::MAX_SPAN as usize - 1],
}

/// How much work to put into straightening a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Keeps the route's own legs, straight or at 45°.
    Quick,
    /// Pulls it taut around the corners in its way.
    Thorough,
}

/// A walk for one body.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The points to walk straight between, from where the body stands.
    pub points: Vec<Vec2>,
    /// Whether it ends at the goal, not merely as near as the body can get.
    pub reaches_goal: bool,
    /// The cost of the route, tile by tile, before it was straightened.
    pub cost: f64,
    /// How many nodes the search closed.
    pub expanded: usize,
}

impl Ground {
    /// Freezes the grid as it is now.
    pub fn of(grid: &Grid) -> Self {
        Self(Arc::new(Views { tiles: Snapshot::of(grid), blocks: Default::default() }))
    }

    /// The grid, tile by tile.
    #[inline]
    pub fn snapshot(&self) -> &Snapshot {
        &self.0.tiles
    }

    /// The blocks that a body of this size fits on. The first call for a size reads the whole grid.
    pub fn for_size(&self, size: Size) -> &Snapshot {
        let Some(index) = usize::from(size.span()).checked_sub(2) else { return self.snapshot() };
        self.0.blocks[index].get_or_init(|| {
            let grid = self.snapshot().grid();
            let area = f32::from(size.span()).powi(2);
            let blocks = Grid::from_fn(grid.width(), grid.height(), |corner| {
                let total: f32 = size.block(corner).map(|t| grid.cost(t)).sum::<Option<f32>>()?;
                Some((total / area).clamp(*Grid::COSTS.start(), *Grid::COSTS.end()))
            });
            Snapshot::of(&blocks.expect("the size and the costs are those of a valid grid"))
        })
    }

    /// Whether a body at `from`, or the nearest room to it, can walk to `goal`.
    pub fn joins(&self, size: Size, from: Vec2, goal: Tile) -> bool {
        let grid = self.snapshot().grid();
        size.nearest_room(grid, from).is_some_and(|from| {
            self.for_size(size)
                .is_reachable(size.block_at(grid, from), size.block_at(grid, goal.centre()))
        })
    }

    /// The cheapest walk from `from` to `goal`, or to as near as the body can get.
    pub fn plan(
        &self,
        size: Size,
        from: Vec2,
        goal: Tile,
        effort: Effort,
    ) -> Result<Plan, NoRoute> {
        let grid = self.snapshot().grid();
        let goal = size.block_at(grid, goal.centre());
        let route = self.for_size(size).route_towards(size.block_at(grid, from), goal)?;
        let centres = route.waypoints.iter().map(|&tile| size.centre(tile));
        let smoother = Smoother { grid, size, uniform: self.snapshot().layout().uniform };
        Ok(Plan {
            points: smoother.smooth([from].into_iter().chain(centres).collect(), effort),
            reaches_goal: route.waypoints.last() == Some(&goal),
            cost: route.cost,
            expanded: route.expanded,
        })
    }
}
