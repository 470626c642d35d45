//! Runs the chosen search on a grid.

use super::ruled_tiles::{RuledTiles, never_overestimates};
use super::{Found, Watcher, search};
use crate::grid::{Grid, Layout, Tile};
use crate::search::trace::Recorder;
use crate::search::{
    Algorithm, Diagonal, Heuristic, Moves, NoRoute, Options, Route, Snapshot, Space, Trace,
};
use crate::work::finish;

impl Snapshot {
    /// A route between two tiles by the search that `options` choose.
    /// [`Route::shortest`] says whether those options guarantee that none is cheaper.
    ///
    /// ```
    /// use orcstar::{Grid, Snapshot, Tile, search::{Algorithm, Moves, Options}};
    ///
    /// let map = Snapshot::of(&Grid::new(8, 8)?);
    /// let options = Options { moves: Moves::Four, ..Algorithm::Dijkstra.into() };
    /// let route = map.route_with(Tile::new(0, 0), Tile::new(3, 4), &options)?;
    /// assert_eq!((route.cost, route.shortest), (7.0, true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn route_with(&self, from: Tile, to: Tile, options: &Options) -> Result<Route, NoRoute> {
        finish(self.route_with_in_slices(from, to, options))
    }

    pub(crate) async fn route_with_in_slices(
        &self,
        from: Tile,
        to: Tile,
        options: &Options,
    ) -> Result<Route, NoRoute> {
        check(options)?;
        if *options == Options::default() {
            return self.route_in_slices(from, to).await;
        }
        match self.check_joined(from, to) {
            // Squeezing between two walls can join regions.
            Err(NoRoute::Sealed) if options.moves == Moves::CutBoth => {}
            joined => joined?,
        }
        self.watched_route(from, to, options, &mut ()).await
    }

    /// Like [`route_with`](Self::route_with), with a record of each step. It always searches, so
    /// that there is something to see: a sealed goal floods the map, and
    /// [`Algorithm::Auto`] uses no tables.
    pub fn trace(
        &self,
        from: Tile,
        to: Tile,
        options: &Options,
    ) -> (Result<Route, NoRoute>, Trace) {
        finish(self.trace_in_slices(from, to, options))
    }

    pub(crate) async fn trace_in_slices(
        &self,
        from: Tile,
        to: Tile,
        options: &Options,
    ) -> (Result<Route, NoRoute>, Trace) {
        let mut recorder = Recorder::on_grid(self.grid());
        let route = match check(options).and(check_open(self.grid(), from, to)) {
            Ok(()) => self.watched_route(from, to, options, &mut recorder).await,
            Err(refusal) => Err(refusal),
        };
        let target = recorder.node(options.algorithm.source_and_target(from, to).1);
        (route, recorder.finish(options.algorithm, target, self.layout().real_cost(1)))
    }

    /// Searches between two open tiles.
    #[inline]
    async fn watched_route(
        &self,
        from: Tile,
        to: Tile,
        options: &Options,
        watcher: &mut impl Watcher,
    ) -> Result<Route, NoRoute> {
        let (layout, algorithm) = (self.layout(), options.algorithm);
        let (source, target) = algorithm.source_and_target(from, to);
        let ends = (layout.node(source), layout.node(target));
        let mut space = RuledTiles::new(layout, target, options);
        let heuristic = options.grid_heuristic();
        if heuristic == Heuristic::Landmarks {
            space.landmarks = Some(self.landmarks().await);
        }

        // The tuned spaces have the default movement rule built in.
        let is_astar = matches!(algorithm, Algorithm::Auto | Algorithm::AStar);
        let is_exact = options.walks() && options.heuristic_weight() == 1.0;
        let jumps = algorithm == Algorithm::Jps
            || (algorithm == Algorithm::Auto && options.prune && is_exact && layout.uniform);
        let prunes = is_astar && options.prune && is_exact;
        let start = &[ends.0];
        let mut route = match heuristic {
            _ if jumps && !options.walks() => Err(NoRoute::Unsuited(
                "jump point search needs eight ways, no corners cut and diagonals of √2",
            )),
            _ if jumps && !layout.uniform => Err(NoRoute::Unsuited(
                "jump point search needs all open tiles to cost the same, and on this map they \
                 don't: use A*",
            )),
            Heuristic::Octile if jumps && is_exact => {
                self.jump_search(start, to, self.octile_bound(to), watcher).await
            }
            _ if jumps => self.jump_search(start, to, |node| space.estimate(node), watcher).await,
            Heuristic::Octile if prunes => {
                self.tile_search(start, to, self.octile_bound(to), watcher).await
            }
            _ if let Some(landmarks) = space.landmarks.filter(|_| prunes) => {
                self.tile_search(start, to, self.landmark_bound(landmarks, to), watcher).await
            }
            _ => search(&space, ends, options, watcher)
                .await
                .map(|found| route_of(found, layout, self.grid(), options)),
        }?;
        route.shortest = match algorithm {
            Algorithm::Bfs => {
                let equal_steps = options.moves == Moves::Four || options.diagonal == Diagonal::One;
                layout.uniform && equal_steps
            }
            Algorithm::Greedy => false,
            _ => never_overestimates(options),
        };
        Ok(route)
    }
}

/// Refuses options that make no sense on a grid.
pub fn check(options: &Options) -> Result<(), NoRoute> {
    if options.grid_heuristic() == Heuristic::Estimates {
        return Err(NoRoute::Unsuited("only a graph has estimates"));
    }
    options.check()
}

pub fn check_open(grid: &Grid, from: Tile, to: Tile) -> Result<(), NoRoute> {
    grid.cost(from).ok_or(NoRoute::StartBlocked)?;
    grid.cost(to).ok_or(NoRoute::GoalBlocked).map(drop)
}

/// Prices what a search found by the grid's own costs.
pub fn route_of(mut found: Found, layout: &Layout, grid: &Grid, options: &Options) -> Route {
    if options.algorithm.is_backward() {
        found.way_back.reverse();
    }
    let tiles = found.way_back.iter().map(|&node| layout.tile(node));
    let diagonal = if options.diagonal == Diagonal::One { 1.0 } else { std::f64::consts::SQRT_2 };
    let mut route = Route::from_way_back(tiles, found.expanded).priced(grid, diagonal);
    route.shortest = never_overestimates(options);
    route
}
