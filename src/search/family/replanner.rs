//! An incremental search kept alive across edits and moves.

use super::on_grid::{check, check_open, route_of};
use super::ruled_tiles::RuledTiles;
use super::{DStar, LpaStar, Watcher};
use crate::grid::{Grid, Layout, MOVES, Tile, Version};
use crate::search::{Algorithm, NoRoute, Node, Options, Route, Trace, trace::Recorder};
use crate::work::finish;

/// LPA*, D* or D* Lite with its memory, so that each call repairs the last search.
///
/// The end that the search grows from must stay put: the start for LPA*, and the goal for D* and
/// D* Lite. If it moves, or the grid changes size or much of it changes, the search starts afresh.
/// The octile distance stands in for landmarks.
///
/// ```
/// use orcstar::{Grid, Tile, search::{Algorithm, Replanner}};
///
/// let (mut grid, goal) = (Grid::new(64, 64)?, Tile::new(60, 30));
/// for y in 10..50 {
///     grid.set(Tile::new(30, y), None)?;
/// }
/// let mut planner = Replanner::new(Algorithm::DStarLite.into())?;
/// let first = planner.route(&grid, Tile::new(2, 30), goal)?;
///
/// // Three steps on, a wall comes into sight.
/// let tiles: Vec<Tile> = first.tiles().collect();
/// grid.set(tiles[5], None)?;
/// let second = planner.route(&grid, tiles[3], goal)?;
/// assert!(second.expanded < first.expanded);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replanner {
    options: Options,
    memory: Option<Memory>,
}

#[derive(Clone, Debug)]
struct Memory {
    layout: Version<Layout>,
    search: Search,
    source: Tile,
    target: Tile,
}

#[derive(Clone, Debug)]
enum Search {
    Lpa(LpaStar),
    DStar(DStar),
}

impl Replanner {
    /// A planner that has searched nothing yet. The algorithm must be an incremental one.
    pub fn new(options: Options) -> Result<Self, NoRoute> {
        check(&options)?;
        match options.algorithm.is_incremental() {
            true => Ok(Self { options, memory: None }),
            false => Err(NoRoute::Unsuited("only LPA*, D* and D* Lite can repair a search")),
        }
    }

    /// The route on the grid as it is now. It finds the edits since the last call by itself, and
    /// [`Route::expanded`] counts this call's work alone.
    pub fn route(&mut self, grid: &Grid, from: Tile, to: Tile) -> Result<Route, NoRoute> {
        finish(self.route_in_slices(grid, from, to))
    }

    pub(crate) async fn route_in_slices(
        &mut self,
        grid: &Grid,
        from: Tile,
        to: Tile,
    ) -> Result<Route, NoRoute> {
        self.watched_route(grid, from, to, &mut ()).await
    }

    /// Like [`route`](Self::route), with a record of each step.
    pub fn trace(&mut self, grid: &Grid, from: Tile, to: Tile) -> (Result<Route, NoRoute>, Trace) {
        finish(self.trace_in_slices(grid, from, to))
    }

    pub(crate) async fn trace_in_slices(
        &mut self,
        grid: &Grid,
        from: Tile,
        to: Tile,
    ) -> (Result<Route, NoRoute>, Trace) {
        let (algorithm, mut recorder) = (self.options.algorithm, Recorder::on_grid(grid));
        let route = self.watched_route(grid, from, to, &mut recorder).await;
        let unit = self.memory.as_ref().map_or(1.0, |memory| memory.layout.real_cost(1));
        let target = recorder.node(algorithm.source_and_target(from, to).1);
        (route, recorder.finish(algorithm, target, unit))
    }

    async fn watched_route(
        &mut self,
        grid: &Grid,
        from: Tile,
        to: Tile,
        watcher: &mut impl Watcher,
    ) -> Result<Route, NoRoute> {
        check_open(grid, from, to)?;
        let options = &self.options;
        let (source, target) = options.algorithm.source_and_target(from, to);
        self.memory = self.memory.take().filter(|memory| memory.source == source);
        self.memory =
            self.memory.take().and_then(|old| old.catch_up(grid, target, options, watcher));
        let Memory { layout, search, .. } =
            self.memory.get_or_insert_with(|| Memory::new(grid, source, target, options, watcher));
        let (space, target) = (RuledTiles::new(layout, target, options), layout.node(target));
        let found = match search {
            Search::Lpa(search) => search.search(&space, target, watcher).await,
            Search::DStar(search) => search.search(&space, target, watcher).await,
        };
        Ok(route_of(found.ok_or(NoRoute::Sealed)?, layout, grid, options))
    }
}

impl Memory {
    fn new(
        grid: &Grid,
        source: Tile,
        target: Tile,
        options: &Options,
        watcher: &mut impl Watcher,
    ) -> Self {
        let layout = Version::<Layout>::of(grid.rows());
        let (space, node) = (RuledTiles::new(&layout, target, options), layout.node(source));
        let search = match options.algorithm {
            Algorithm::DStar => Search::DStar(DStar::new(&space, node, watcher)),
            _ => Search::Lpa(LpaStar::new(&space, node, watcher)),
        };
        Self { layout, search, source, target }
    }

    /// Tells the search of the edits and the move since it last ran, unless they are too many.
    fn catch_up(
        mut self,
        grid: &Grid,
        target: Tile,
        options: &Options,
        watcher: &mut impl Watcher,
    ) -> Option<Self> {
        let old_lightest = self.layout.lightest;
        let edited = self.layout.catch_up(grid.rows())?;
        let (layout, space) = (&self.layout, RuledTiles::new(&self.layout, target, options));

        // A tile is a side of the diagonals that pass it, so all its neighbours are touched.
        let around =
            |tile: Tile| MOVES.map(|(dx, dy)| tile.offset(dx, dy)).into_iter().chain([tile]);
        let touched = edited.into_iter().flat_map(around).filter(|&tile| grid.contains(tile));
        let mut touched: Vec<Node> = touched.map(|tile| layout.node(tile)).collect();
        touched.sort_unstable();
        touched.dedup();

        match &mut self.search {
            Search::Lpa(search) => {
                if layout.lightest != old_lightest {
                    search.estimates_changed(&space);
                } else if target != self.target {
                    search.target_moved(&space, layout.node(self.target));
                }
                touched.into_iter().for_each(|node| search.reconsider(&space, node, &mut ()));
                watcher.resumed(|node, watcher| search.report(&space, node, watcher));
            }
            Search::DStar(search) => {
                touched.into_iter().for_each(|node| search.reconsider(&space, node));
                watcher.resumed(|node, watcher| search.report(node, watcher));
            }
        }
        self.target = target;
        Some(self)
    }
}
