//! A grid frozen for searching, with everything that is worked out from it.

use super::{NoRoute, Route, tiles::Tiles};
use crate::grid::{Grid, Layout, Regions, Tile};
use std::sync::{Arc, OnceLock};

/// A grid as it was at one moment. Taking and cloning one is instant, and threads can share it.
///
/// Whatever searches need is worked out on first use and kept here. An edit to the grid needs a
/// new snapshot, so an answer never comes from stale tables.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<Frozen>);

#[derive(Debug)]
struct Frozen {
    grid: Grid,
    layout: OnceLock<Layout>,
    regions: OnceLock<Regions>,
}

impl Snapshot {
    /// Freezes the grid as it is now.
    pub fn of(grid: &Grid) -> Self {
        Self(Arc::new(Frozen {
            grid: grid.clone(),
            layout: OnceLock::new(),
            regions: OnceLock::new(),
        }))
    }

    /// The frozen grid.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.0.grid
    }

    /// Builds the tables that make searches quicker. Other threads can search meanwhile.
    pub fn prepare(&self) {
        self.prepare_while(&|| true);
    }

    /// Like [`prepare`](Self::prepare), but gives up soon after `wanted` turns false.
    pub fn prepare_while(&self, wanted: &(dyn Fn() -> bool + Sync)) {
        if wanted() {
            self.layout();
            self.regions();
        }
    }

    /// The cheapest route between two tiles.
    pub fn route(&self, from: Tile, to: Tile) -> Result<Route, NoRoute> {
        self.check_joined(from, to)?;
        Tiles { layout: self.layout(), goals: &[to] }.route(from)
    }

    /// The cheapest route to `to` or, if there is none, to the reachable tile nearest to it in a
    /// straight line. Of several as near, it takes the cheapest to reach.
    pub fn route_towards(&self, from: Tile, to: Tile) -> Result<Route, NoRoute> {
        let region = self.regions().of(from).ok_or(NoRoute::StartBlocked)?;
        if self.regions().of(to) == Some(region) {
            return self.route(from, to);
        }
        let nearest = self.regions().nearest(region, to);
        let routes = nearest.into_iter().filter_map(|goal| self.route(from, goal).ok());
        routes.min_by(|a, b| a.cost.total_cmp(&b.cost)).ok_or(NoRoute::Sealed)
    }

    /// Whether a route joins two tiles. It takes no search.
    pub fn is_reachable(&self, from: Tile, to: Tile) -> bool {
        self.check_joined(from, to).is_ok()
    }

    pub(super) fn check_joined(&self, from: Tile, to: Tile) -> Result<(), NoRoute> {
        let start = self.regions().of(from).ok_or(NoRoute::StartBlocked)?;
        let goal = self.regions().of(to).ok_or(NoRoute::GoalBlocked)?;
        (start == goal).then_some(()).ok_or(NoRoute::Sealed)
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        self.0.layout.get_or_init(|| Layout::new(self.grid()))
    }

    #[inline]
    pub(crate) fn regions(&self) -> &Regions {
        self.0.regions.get_or_init(|| Regions::new(self.grid()))
    }
}
