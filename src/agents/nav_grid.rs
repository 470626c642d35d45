//! The grid as a resource, and where it lies in the world.

use super::{Body, Placement};
use crate::{
    grid::{Grid, GridError, Tile},
    motion::{Effort, Ground},
    search::Snapshot,
};
use bevy::prelude::*;
use std::sync::{
    OnceLock,
    atomic::{AtomicU64, Ordering},
};

/// The tilemap that agents walk on. Edit it at any time: they reroute unasked.
#[derive(Resource, Clone, Debug)]
pub struct NavGrid {
    grid: Grid,
    /// Taken on first use after an edit, so that many edits in a row cost one snapshot.
    ground: OnceLock<Ground>,
    revision: u64,
    placement: Placement,
}

impl NavGrid {
    /// Lays the grid out with square tiles of `tile_size` world units, centred on the world's
    /// origin.
    pub fn new(grid: Grid, tile_size: f32) -> Self {
        let size = Vec2::new(grid.width() as f32, grid.height() as f32);
        let placement = Placement::new(Vec2::ZERO, tile_size);
        let placement = placement.with_origin(placement.to_world(-size / 2.0));
        Self { grid, ground: OnceLock::new(), revision: next_revision(), placement }
    }

    /// Moves the grid so that the top left corner of tile `0,0` is at `origin`.
    #[must_use]
    pub fn with_origin(self, origin: Vec2) -> Self {
        Self { placement: self.placement.with_origin(origin), ..self }
    }

    /// The tiles as they are now.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The tiles frozen for searches of your own, on any thread.
    pub fn snapshot(&self) -> &Snapshot {
        self.ground().snapshot()
    }

    /// A number that changes with each edit.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Opens a tile at a cost, or blocks it with `None`.
    pub fn set(&mut self, tile: Tile, cost: Option<f32>) -> Result<(), GridError> {
        let before = self.grid.cost(tile);
        self.grid.set(tile, cost)?;
        if before != cost {
            self.mark_edited();
        }
        Ok(())
    }

    /// Swaps in other tiles, of any size. The top left corner stays where it is.
    pub fn replace(&mut self, grid: Grid) {
        let same_size = (grid.width(), grid.height()) == (self.grid.width(), self.grid.height());
        if !same_size || grid.differences(&self.grid).next().is_some() {
            self.grid = grid;
            self.mark_edited();
        }
    }

    /// Whether blocking `tile` would take away the way to `goal` from any of `bodies` that has one
    /// now. A body on that tile is reckoned to step aside first. It reads the whole grid for each
    /// width of body, which takes milliseconds for a million tiles.
    pub fn would_seal(
        &self,
        tile: Tile,
        bodies: impl IntoIterator<Item = Body>,
        goal: Tile,
    ) -> bool {
        let mut trial = self.clone();
        let joins = |map: &Self, body: &Body| map.ground().joins(body.size, body.position, goal);
        trial.set(tile, None).is_ok()
            && bodies.into_iter().any(|body| !joins(&trial, &body) && joins(self, &body))
    }

    /// The points, in tiles, that a body would walk between to reach `goal`, or `None` if it
    /// can't. The search runs on the calling thread.
    pub fn preview(&self, body: Body, goal: Tile) -> Option<Vec<Vec2>> {
        let from = body.size.nearest_room(&self.grid, body.position)?;
        let plan = self.ground().plan(body.size, from, goal, Effort::Thorough).ok()?;
        plan.reaches_goal.then_some(plan.points)
    }

    /// The tile under a point of the world. It may be outside the grid.
    pub fn tile_at(&self, world: Vec2) -> Tile {
        Tile::containing(self.from_world(world))
    }

    /// The middle of a tile, in the world.
    pub fn centre_of(&self, tile: Tile) -> Vec2 {
        self.to_world(tile.centre())
    }

    /// A point in tiles, such as a waypoint, as a point of the world.
    #[inline]
    pub fn to_world(&self, point: Vec2) -> Vec2 {
        self.placement.to_world(point)
    }

    /// A point of the world as a point in tiles.
    #[inline]
    pub fn from_world(&self, world: Vec2) -> Vec2 {
        self.placement.from_world(world)
    }

    pub(super) fn velocity_to_world(&self, velocity: Vec2) -> Vec2 {
        self.placement.velocity_to_world(velocity)
    }

    pub(super) fn ground(&self) -> &Ground {
        self.ground.get_or_init(|| Ground::of(&self.grid))
    }

    fn mark_edited(&mut self) {
        self.ground.take();
        self.revision = next_revision();
    }
}

/// Unique across grids, so that inserting a new resource also counts as an edit.
fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
