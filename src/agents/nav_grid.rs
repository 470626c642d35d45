//! The grid as a resource, and where it lies in the world.

use super::{Body, Placement};
use crate::{
    grid::{Grid, GridError, Tile},
    motion::{Effort, Heritage, Size, Views},
    search::{Snapshot, Tables},
};
use bevy::prelude::*;
use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU64, Ordering},
};

/// The tilemap that agents walk on. Edit it at any time: they reroute unasked.
#[derive(Resource, Clone, Debug)]
pub struct NavGrid {
    grid: Grid,
    /// Taken on first use after an edit, so that many edits in a row cost one snapshot.
    views: OnceLock<Views>,
    heritage: Heritage,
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
        let (grid, heritage) = (grid.with_cache_of(None), Heritage::default());
        Self { grid, views: OnceLock::new(), heritage, revision: next_revision(), placement }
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
        self.views().for_size(Size::new(0.0))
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
            self.grid = grid.with_cache_of(Some(&self.grid));
            self.mark_edited();
        }
    }

    /// Whether blocking `tile` would take away the way to `goal` from any of `bodies` that has one
    /// now. A body on that tile is reckoned to step aside first. It takes no search, and
    /// suits a call on every frame.
    pub fn would_seal(
        &self,
        tile: Tile,
        bodies: impl IntoIterator<Item = Body>,
        goal: Tile,
    ) -> bool {
        let mut trial = self.clone();
        let joins = |map: &Self, body: &Body| map.views().joins(body.size, body.position, goal);
        trial.set(tile, None).is_ok()
            && bodies.into_iter().any(|body| !joins(&trial, &body) && joins(self, &body))
    }

    /// The points, in tiles, that a body would walk between to reach `goal`, or `None` if it
    /// can't. The search runs on the calling thread.
    pub fn preview(&self, body: Body, goal: Tile) -> Option<Vec<Vec2>> {
        let plan = self.views().plan(body.size, body.position, goal, Effort::Thorough).ok()?;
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

    /// Where it lies in the world.
    #[inline]
    pub fn placement(&self) -> Placement {
        self.placement
    }

    #[inline]
    pub(crate) fn views(&self) -> &Views {
        self.views.get_or_init(|| Views::inheriting(&self.grid, self.heritage.clone()))
    }

    pub(super) fn heritage(&self) -> &Heritage {
        &self.heritage
    }

    /// Takes over what was worked out from an earlier map, unless it comes from that map anyway.
    pub(super) fn inherit(&mut self, grid: &Grid, heritage: &Heritage) {
        if !self.heritage.is_kin_of(heritage) {
            self.grid = self.grid.clone().with_cache_of(Some(grid));
            (self.heritage, self.views) = (heritage.clone(), OnceLock::new());
        }
    }

    /// Gives the view at `index` other tables, and returns whatever may still hold its old ones.
    pub(super) fn install(
        &mut self,
        index: usize,
        tables: Option<Arc<Tables>>,
    ) -> Option<impl Send + use<>> {
        let old = std::mem::replace(&mut self.heritage.tables[index], tables);
        let views = self.views.take();
        old.map(|old| (old, views))
    }

    fn mark_edited(&mut self) {
        self.views.take();
        self.revision = next_revision();
    }
}

/// Unique across grids, so that inserting a new resource also counts as an edit.
fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
