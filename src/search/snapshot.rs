//! A grid frozen for searching, with everything that is worked out from it.

use super::{
    Algorithm, Heuristic, NoRoute, Options,
    tables::{Landmarks, Tables},
};
use crate::{
    grid::{Derived, Grid, Layout, Marks, Regions, Rows, Scans, Tile, Version, Versions},
    work::{finish, finish_while, pause},
};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// What all of a snapshot's tables may take together.
const BYTES_PER_TILE: usize = 64;
/// On a huge map, a table makes do with less.
const LARGEST_TABLE: usize = 224 << 20;

/// A grid as it was at one moment. Taking and cloning one is instant, and threads can share it.
///
/// Whatever searches need is worked out on first use. Take a new snapshot after each edit: it
/// takes over what the earlier ones of that grid worked out, patched where the edits lie, and
/// uses their tables only as far as those still hold.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<Frozen>);

#[derive(Debug)]
struct Frozen {
    grid: Grid,
    layout: OnceLock<Arc<Version<LayoutAndScans>>>,
    regions: OnceLock<Arc<Version<Regions>>>,
    /// The tables of this or an earlier version of the grid.
    inherited: Option<Arc<Tables>>,
    /// Those, brought up to date, if they can be.
    followed: OnceLock<Option<Arc<Tables>>>,
    /// The tables that were built for this snapshot.
    built: OnceLock<Arc<Tables>>,
    /// For searches that ask for landmarks, where the tables are of another kind.
    landmarks: OnceLock<Landmarks>,
    /// Whether later snapshots of the grid inherit its tables. If not, its maker keeps them.
    hands_on: bool,
}

/// What passes from one snapshot of a grid to the next.
#[derive(Default)]
struct Cache {
    layouts: Versions<LayoutAndScans>,
    regions: Versions<Regions>,
    tables: Mutex<SharedTables>,
}

/// The tables that were last built, which a trial edit of a clone must not spoil, and what has
/// followed from them.
#[derive(Default)]
struct SharedTables {
    built: Option<Arc<Tables>>,
    latest: Option<Arc<Tables>>,
    /// The latest version that they could not follow. It may have been only a trial.
    lost_at: Option<Rows>,
}

#[derive(Clone, Debug)]
struct LayoutAndScans {
    layout: Layout,
    jump_points: OnceLock<Scans>,
}

impl Derived for LayoutAndScans {
    fn of(rows: &Rows) -> Self {
        Self { layout: Layout::of(rows), jump_points: OnceLock::new() }
    }

    fn patch(&mut self, rows: &Rows, edited: &[Tile]) -> Option<()> {
        self.layout.patch(rows, edited)?;
        self.jump_points.get_mut().into_iter().for_each(|scans| scans.patch(&self.layout, edited));
        Some(())
    }
}

impl Snapshot {
    /// Freezes the grid as it is now.
    pub fn of(grid: &Grid) -> Self {
        let (rows, SharedTables { built, latest, lost_at }) =
            (grid.rows(), &mut *shared_tables(grid));
        let mut inherited =
            built.clone().filter(|built| built.hold_for(rows)).or_else(|| latest.clone());
        // Nearer to where they were lost than to where they held, it would only lose them again.
        if let Some((lost_at, tables)) = lost_at.as_mut().zip(inherited.as_ref())
            && rows.is_nearer_to(lost_at, tables.rows())
        {
            (*lost_at, inherited) = (rows.clone(), None);
        }
        Self::new(grid, inherited, true)
    }

    /// A snapshot that has these tables to go by, whatever other threads are doing. Tables may
    /// pick another of two equal routes, so a replay needs that.
    pub(crate) fn with_tables(grid: &Grid, tables: Option<Arc<Tables>>) -> Self {
        Self::new(grid, tables, false)
    }

    fn new(grid: &Grid, inherited: Option<Arc<Tables>>, hands_on: bool) -> Self {
        let (layout, regions, followed, built, landmarks) = Default::default();
        let grid = grid.clone();
        Self(Arc::new(Frozen {
            grid,
            layout,
            regions,
            inherited,
            followed,
            built,
            landmarks,
            hands_on,
        }))
    }

    /// The frozen grid.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.0.grid
    }

    /// Builds the tables that make searches quicker. Other threads can search meanwhile, and get
    /// routes of the same cost. Later snapshots of the grid gain from them too.
    pub fn prepare(&self) {
        self.prepare_while(&|| true);
    }

    /// Like [`prepare`](Self::prepare), but gives up soon after `wanted` turns false. It is asked
    /// often, so it should be as cheap as reading a flag.
    pub fn prepare_while(&self, wanted: &(dyn Fn() -> bool + Sync)) {
        finish_while(self.prepare_in_slices(), wanted);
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
            finish(self.landmarks());
        }
    }

    async fn prepare_in_slices(&self) {
        if self.is_prepared() {
            return;
        }
        let tables = self.build_tables().await;
        let tables = Some(self.0.built.get_or_init(|| tables));
        if self.0.hands_on {
            let (built, latest) = (tables.cloned(), tables.cloned());
            *shared_tables(self.grid()) = SharedTables { built, latest, lost_at: None };
        }
    }

    /// New tables, which this snapshot doesn't go by.
    pub(crate) async fn build_tables(&self) -> Arc<Tables> {
        let layout = self.layout();
        pause().await;
        let regions = self.regions();
        pause().await;
        if layout.uniform {
            self.jump_points();
            pause().await;
        }
        Arc::new(Tables::build(self.grid().rows(), layout, regions, self.room()).await)
    }

    /// The bytes that one more table may take.
    fn room(&self) -> usize {
        let tiles = self.grid().width() as usize * self.grid().height() as usize;
        (BYTES_PER_TILE * tiles).saturating_sub(self.row_bytes()).min(LARGEST_TABLE)
    }

    /// Whether there are tables that were built for the grid just as it is here.
    pub fn is_prepared(&self) -> bool {
        self.fresh_tables().is_some()
    }

    /// The size of all that has been worked out from the grid so far.
    pub fn table_bytes(&self) -> usize {
        self.row_bytes()
            + self.latest_tables().map_or(0, |tables| tables.bytes())
            + self.0.landmarks.get().map_or(0, Landmarks::bytes)
    }

    /// The tables, as far as they have been brought up to date.
    pub(crate) fn latest_tables(&self) -> Option<&Arc<Tables>> {
        self.0.built.get().or(self.0.followed.get().unwrap_or(&self.0.inherited).as_ref())
    }

    /// The size of what one pass over the rows gives.
    fn row_bytes(&self) -> usize {
        let both = self.0.layout.get();
        both.map_or(0, |both| both.layout.bytes())
            + both.and_then(|both| both.jump_points.get()).map_or(0, Scans::bytes)
            + self.0.regions.get().map_or(0, |regions| regions.bytes())
    }

    /// Whether a route joins two tiles. It takes no search.
    pub fn is_reachable(&self, from: Tile, to: Tile) -> bool {
        self.check_joined(from, to).is_ok()
    }

    pub(super) fn check_joined(&self, from: Tile, to: Tile) -> Result<(), NoRoute> {
        let start = self.regions().at(from).ok_or(NoRoute::StartBlocked)?;
        let goal = self.regions().at(to).ok_or(NoRoute::GoalBlocked)?;
        (start == goal).then_some(()).ok_or(NoRoute::Sealed)
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        &self.layout_and_scans().layout
    }

    #[inline]
    pub(crate) fn regions(&self) -> &Regions {
        self.0.regions.get_or_init(|| self.grid().cache::<Cache>().regions.at(self.grid().rows()))
    }

    #[inline]
    pub(super) fn jump_points(&self) -> &Scans {
        let LayoutAndScans { layout, jump_points } = self.layout_and_scans();
        jump_points.get_or_init(|| Scans::new(layout, Marks::JumpPoints))
    }

    #[inline]
    fn layout_and_scans(&self) -> &LayoutAndScans {
        self.0.layout.get_or_init(|| self.grid().cache::<Cache>().layouts.at(self.grid().rows()))
    }

    /// Whether only its searches bring its tables up to date, for the snapshots after it.
    pub(super) fn hands_on_tables(&self) -> bool {
        self.0.hands_on
    }

    fn fresh_tables(&self) -> Option<&Arc<Tables>> {
        self.current_tables().filter(|tables| tables.is_fresh())
    }

    /// The tables, if they need no work to hold here.
    #[inline]
    pub(super) fn current_tables(&self) -> Option<&Arc<Tables>> {
        let inherited = self.0.inherited.as_ref();
        self.0.built.get().or(inherited.filter(|tables| tables.hold_for(self.grid().rows())))
    }

    /// The tables, brought up to date with the edits since they were last used.
    pub(crate) async fn tables(&self) -> Option<&Arc<Tables>> {
        if let Some(tables) = self.current_tables() {
            return Some(tables);
        }
        if self.0.followed.get().is_none() {
            let (earlier, layout) = (self.0.inherited.as_ref()?, self.layout());
            // A maker who keeps the tables has large repairs done where they delay no search.
            let most_work = if self.0.hands_on { layout.moves.len() / 2 } else { 0 };
            let tables = earlier.follow(self.grid().rows(), layout, most_work).await.map(Arc::new);
            let tables = self.0.followed.get_or_init(|| tables);
            if self.0.hands_on {
                let SharedTables { built, latest, lost_at } = &mut *shared_tables(self.grid());
                // Any that were built meanwhile are better.
                if [&*built, &*latest]
                    .into_iter()
                    .flatten()
                    .any(|known| Arc::ptr_eq(known, earlier))
                {
                    match tables {
                        Some(_) => latest.clone_from(tables),
                        None => *lost_at = Some(self.grid().rows().clone()),
                    }
                }
            }
        }
        self.0.followed.get()?.as_ref()
    }

    /// Like [`tables`](Self::tables), with a repair that may visit `most_work` nodes.
    #[cfg(feature = "plugin")]
    pub(crate) async fn repaired_tables(&self, most_work: usize) -> Option<Arc<Tables>> {
        if let Some(tables) = self.tables().await {
            return Some(tables.clone());
        }
        let earlier = self.0.inherited.as_ref()?;
        earlier.follow(self.grid().rows(), self.layout(), most_work).await.map(Arc::new)
    }

    /// Landmarks, built now if there are none.
    pub(super) async fn landmarks(&self) -> &Landmarks {
        let fresh = self.fresh_tables().and_then(|tables| tables.landmarks());
        if let Some(landmarks) = fresh.or(self.0.landmarks.get()) {
            return landmarks;
        }
        let landmarks = Landmarks::new(self.layout(), self.regions(), self.room(), 0.0).await;
        self.0.landmarks.get_or_init(|| landmarks.expect("no route costs less than nothing"))
    }
}

fn shared_tables(grid: &Grid) -> MutexGuard<'_, SharedTables> {
    grid.cache::<Cache>().tables.lock().unwrap_or_else(PoisonError::into_inner)
}
