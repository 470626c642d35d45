//! A grid frozen for searching, with everything that is worked out from it.

use super::{Algorithm, Heuristic, NoRoute, Options, hubs::Hubs, landmarks::Landmarks};
use crate::grid::{Grid, Layout, Marks, Regions, Scans, Tile};
use std::sync::{Arc, OnceLock};

/// What all of a snapshot's tables may take together.
const BYTES_PER_TILE: usize = 64;
/// On a huge map, a table makes do with less.
const LARGEST_TABLE: usize = 224 << 20;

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
    /// Set when preparing ends: to `None` where landmarks stand in.
    hubs: OnceLock<Option<Hubs>>,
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

    /// Works out now whatever a search with these options would use, and nothing else.
    pub fn prepare_for(&self, options: &Options) {
        if *options == Options::default() {
            return self.prepare();
        }
        self.regions();
        if self.layout().uniform && matches!(options.algorithm, Algorithm::Auto | Algorithm::Jps) {
            self.jump_points();
        }
        if options.grid_heuristic() == Heuristic::Landmarks {
            self.landmarks();
        }
    }

    fn build_tables(&self, wanted: Wanted) -> Option<()> {
        let layout = wanted().then(|| self.layout())?;
        let regions = wanted().then(|| self.regions())?;
        let mut hubs = None;
        if layout.uniform {
            wanted().then(|| self.jump_points())?;
            hubs = wanted().then(|| Hubs::new(layout, self.room(), wanted))?;
        }
        if hubs.is_none() && self.ready_landmarks().is_none() {
            let landmarks =
                wanted().then(|| Landmarks::new(layout, regions, self.room(), wanted))??;
            self.0.derived.landmarks.get_or_init(|| landmarks);
        }
        self.0.derived.hubs.set(hubs).ok()
    }

    /// The bytes that one more table may take.
    fn room(&self) -> usize {
        let tiles = self.grid().width() as usize * self.grid().height() as usize;
        (BYTES_PER_TILE * tiles).saturating_sub(self.0.derived.row_bytes()).min(LARGEST_TABLE)
    }

    /// Whether the tables are ready.
    pub fn is_prepared(&self) -> bool {
        self.0.derived.hubs.get().is_some()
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
            let (layout, regions) = (self.layout(), self.regions());
            Landmarks::new(layout, regions, self.room(), &|| true).expect("it is always wanted")
        })
    }

    #[inline]
    pub(super) fn ready_landmarks(&self) -> Option<&Landmarks> {
        self.0.derived.landmarks.get()
    }

    #[inline]
    pub(super) fn ready_hubs(&self) -> Option<&Hubs> {
        self.0.derived.hubs.get()?.as_ref()
    }
}

impl Derived {
    fn bytes(&self) -> usize {
        self.row_bytes()
            + self.landmarks.get().map_or(0, Landmarks::bytes)
            + self.hubs.get().and_then(Option::as_ref).map_or(0, Hubs::bytes)
    }

    /// The size of what one pass over the rows gives.
    fn row_bytes(&self) -> usize {
        self.layout.get().map_or(0, Layout::bytes)
            + self.regions.get().map_or(0, Regions::bytes)
            + self.jump_points.get().map_or(0, Scans::bytes)
    }
}

impl Drop for Frozen {
    /// Giving megabytes back to the system takes milliseconds, and the last snapshot of a grid is
    /// usually dropped by the thread that edits it: a game's main thread.
    fn drop(&mut self) {
        if self.derived.bytes() > 1 << 20 {
            let derived = std::mem::take(&mut self.derived);
            // If no thread can be had, they are dropped here.
            _ = std::thread::Builder::new().spawn(move || drop(derived));
        }
    }
}
