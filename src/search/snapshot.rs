//! A grid frozen for searching, with everything that is worked out from it.

use super::{NoRoute, landmarks::Landmarks};
use crate::grid::{Grid, Layout, Marks, Regions, Scans, Tile};
use std::sync::{Arc, OnceLock};

/// Asked now and then during long work, which is given up once it says no.
pub(super) type Wanted<'a> = &'a (dyn Fn() -> bool + Sync);

/// A grid as it was at one moment. Taking, cloning and dropping one is instant, and threads can
/// share it.
///
/// Whatever searches need is worked out on first use and kept here. An edit to the grid needs a
/// new snapshot, so an answer never comes from stale tables.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<Frozen>);

#[derive(Debug)]
struct Frozen {
    grid: Grid,
    derived: Derived,
}

#[derive(Debug, Default)]
struct Derived {
    layout: OnceLock<Layout>,
    regions: OnceLock<Regions>,
    jump_points: OnceLock<Scans>,
    landmarks: OnceLock<Landmarks>,
}

impl Snapshot {
    /// Freezes the grid as it is now.
    pub fn of(grid: &Grid) -> Self {
        Self(Arc::new(Frozen { grid: grid.clone(), derived: Derived::default() }))
    }

    /// The frozen grid.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.0.grid
    }

    /// Builds the tables that make searches quicker. Other threads can search meanwhile, and get
    /// routes of the same cost.
    pub fn prepare(&self) {
        self.prepare_while(&|| true);
    }

    /// Like [`prepare`](Self::prepare), but gives up soon after `wanted` turns false. It is asked
    /// often, so it should be as cheap as reading a flag.
    pub fn prepare_while(&self, wanted: &(dyn Fn() -> bool + Sync)) {
        if !self.is_prepared() {
            self.build_tables(wanted);
        }
    }

    fn build_tables(&self, wanted: Wanted) -> Option<()> {
        let layout = wanted().then(|| self.layout())?;
        let regions = wanted().then(|| self.regions())?;
        if layout.uniform {
            wanted().then(|| self.jump_points())?;
        }
        self.0.derived.landmarks.set(Landmarks::new(layout, regions, wanted)?).ok()
    }

    /// Whether the tables are ready.
    pub fn is_prepared(&self) -> bool {
        self.ready_landmarks().is_some()
    }

    /// The size of all that has been worked out from the grid so far.
    pub fn table_bytes(&self) -> usize {
        self.0.derived.bytes()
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
        self.0.derived.layout.get_or_init(|| Layout::new(self.grid()))
    }

    #[inline]
    pub(crate) fn regions(&self) -> &Regions {
        self.0.derived.regions.get_or_init(|| Regions::new(self.grid()))
    }

    #[inline]
    pub(super) fn jump_points(&self) -> &Scans {
        self.0.derived.jump_points.get_or_init(|| Scans::new(self.layout(), Marks::JumpPoints))
    }

    /// The landmarks, built now if they aren't yet.
    pub(super) fn landmarks(&self) -> &Landmarks {
        self.0.derived.landmarks.get_or_init(|| {
            Landmarks::new(self.layout(), self.regions(), &|| true).expect("it is always wanted")
        })
    }

    #[inline]
    pub(super) fn ready_landmarks(&self) -> Option<&Landmarks> {
        self.0.derived.landmarks.get()
    }
}

impl Derived {
    fn bytes(&self) -> usize {
        self.layout.get().map_or(0, Layout::bytes)
            + self.regions.get().map_or(0, Regions::bytes)
            + self.jump_points.get().map_or(0, Scans::bytes)
            + self.landmarks.get().map_or(0, Landmarks::bytes)
    }
}

impl Drop for Frozen {
    /// Giving megabytes back to the system takes milliseconds, and the last snapshot of a grid is
    /// usually dropped by the thread that edits it: a game's main thread.
    fn drop(&mut self) {
        if self.derived.bytes() > 1 << 20 {
            let derived = std::mem::take(&mut self.derived);
            rayon::spawn(move || drop(derived));
        }
    }
}
