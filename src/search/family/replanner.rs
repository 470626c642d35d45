//! An incremental search kept alive across edits and moves.

use super::on_grid::{check, check_open, route_of};
use super::ruled_tiles::{Ground, RuledTiles};
use super::{DStar, LpaStar, Watcher};
use crate::grid::{Grid, Layout, MOVES, Tile};
use crate::search::{Algorithm, NoRoute, Node, Options, Route, Trace, trace::Recorder};

/// LPA*, D* or D* Lite with its memory, so that each call repairs the last search.
///
/// The end that the search grows from must stay put: the start for LPA*, and the goal for D* and
/// D* Lite. If it moves, or the grid changes size, the search starts afresh. Landmarks would go
/// stale at the first edit, so the octile distance stands in for them.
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
    weights: Weights,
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
        self.watched_route(grid, from, to, &mut ())
    }

    /// Like [`route`](Self::route), with a record of each step.
    pub fn trace(&mut self, grid: &Grid, from: Tile, to: Tile) -> (Result<Route, NoRoute>, Trace) {
        let (algorithm, mut recorder) = (self.options.algorithm, Recorder::on_grid(grid));
        let route = self.watched_route(grid, from, to, &mut recorder);
        let scale = self.memory.as_ref().map_or(1.0, |memory| f64::from(memory.weights.scale));
        let target = recorder.node(algorithm.source_and_target(from, to).1);
        (route, recorder.finish(algorithm, target, 0.5 / scale / Layout::STRAIGHT as f64))
    }

    fn watched_route(
        &mut self,
        grid: &Grid,
        from: Tile,
        to: Tile,
        watcher: &mut impl Watcher,
    ) -> Result<Route, NoRoute> {
        check_open(grid, from, to)?;
        let options = &self.options;
        let (source, target) = options.algorithm.source_and_target(from, to);
        let memory = match &mut self.memory {
            Some(memory) if memory.fits(grid, source) => {
                memory.catch_up(grid, target, options, watcher);
                memory
            }
            none => none.insert(Memory::new(grid, source, target, options, watcher)),
        };
        let ground = memory.weights.ground();
        let space = RuledTiles::new(ground, target, options);
        let found = match &mut memory.search {
            Search::Lpa(search) => search.search(&space, ground.node(target), watcher),
            Search::DStar(search) => search.search(&space, ground.node(target), watcher),
        };
        Ok(route_of(found.ok_or(NoRoute::Sealed)?, ground, grid, options))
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
        let weights = Weights::new(grid);
        let space = RuledTiles::new(weights.ground(), target, options);
        let node = weights.ground().node(source);
        let search = match options.algorithm {
            Algorithm::DStar => Search::DStar(DStar::new(&space, node, watcher)),
            _ => Search::Lpa(LpaStar::new(&space, node, watcher)),
        };
        Self { weights, search, source, target }
    }

    fn fits(&self, grid: &Grid, source: Tile) -> bool {
        let known = &self.weights.grid;
        (known.width(), known.height(), self.source) == (grid.width(), grid.height(), source)
    }

    /// Tells the search of the edits and the move since it last ran.
    fn catch_up(
        &mut self,
        grid: &Grid,
        target: Tile,
        options: &Options,
        watcher: &mut impl Watcher,
    ) {
        let old_lightest = self.weights.lightest;
        let edited = self.weights.follow(grid);
        let ground = self.weights.ground();
        let space = RuledTiles::new(ground, target, options);

        // A tile is a side of the diagonals that pass it, so all its neighbours are touched.
        let around =
            |tile: Tile| MOVES.map(|(dx, dy)| tile.offset(dx, dy)).into_iter().chain([tile]);
        let touched = edited.into_iter().flat_map(around).filter(|&tile| grid.contains(tile));
        let mut touched: Vec<Node> = touched.map(|tile| ground.node(tile)).collect();
        touched.sort_unstable();
        touched.dedup();

        match &mut self.search {
            Search::Lpa(search) => {
                if ground.lightest != old_lightest {
                    search.estimates_changed(&space);
                } else if target != self.target {
                    search.target_moved(&space, ground.node(self.target));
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
    }
}

/// A grid's costs as whole numbers, on a scale that holds any cost that an edit may bring.
#[derive(Clone, Debug)]
struct Weights {
    grid: Grid,
    values: Vec<u32>,
    scale: f32,
    lightest: u32,
}

impl Weights {
    fn new(grid: &Grid) -> Self {
        let count = (grid.width() + 2) * (grid.height() + 2);
        // As fine as can be while a route over every tile still fits in 63 bits.
        let scale = 2f32.powi((36 - count.ilog2()).min(20) as i32);
        let values = vec![0; count as usize];
        let mut weights = Self { grid: grid.clone(), values, scale, lightest: u32::MAX };
        grid.tiles().for_each(|tile| weights.copy(tile));
        weights
    }

    /// Takes on the costs of an edited grid, and returns the tiles that changed.
    fn follow(&mut self, grid: &Grid) -> Vec<Tile> {
        let edited: Vec<Tile> = grid.differences(&self.grid).collect();
        self.grid = grid.clone();
        edited.iter().for_each(|&tile| self.copy(tile));
        edited
    }

    #[inline]
    fn copy(&mut self, tile: Tile) {
        let weight = self.grid.cost(tile).map(|cost| (cost * self.scale + 0.5) as u32);
        let node = self.ground().node(tile);
        self.values[node as usize] = weight.unwrap_or(0);
        self.lightest = self.lightest.min(weight.unwrap_or(u32::MAX));
    }

    #[inline]
    fn ground(&self) -> Ground<'_> {
        Ground { weights: &self.values, stride: self.grid.width() + 2, lightest: self.lightest }
    }
}
