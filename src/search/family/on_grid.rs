//! Runs the chosen search on a grid.

use super::ruled_tiles::{Ground, RuledTiles, never_overestimates};
use super::{Found, Watcher, astar, search};
use crate::grid::{Grid, Tile};
use crate::search::{
    Algorithm, Diagonal, Heuristic, Moves, NoRoute, Options, Route, Snapshot, tiles::Tiles,
};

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
        check(options)?;
        if options.algorithm == Algorithm::Auto && options.heuristic.is_none() && is_plain(options)
        {
            return self.route(from, to);
        }
        match self.check_joined(from, to) {
            // Squeezing between two walls can join regions.
            Err(NoRoute::Sealed) if options.moves == Moves::CutBoth => {}
            joined => joined?,
        }
        self.watched_route(from, to, options, &mut ())
    }

    /// Searches between two open tiles.
    fn watched_route(
        &self,
        from: Tile,
        to: Tile,
        options: &Options,
        watcher: &mut impl Watcher,
    ) -> Result<Route, NoRoute> {
        let (layout, algorithm) = (self.layout(), options.algorithm);
        let ground = Ground::of(layout);
        let (source, target) = algorithm.source_and_target(from, to);
        let ends = (ground.node(source), ground.node(target));
        let found = match algorithm {
            Algorithm::Jps => return Err(NoRoute::Unsuited("jump point search is not built in")),
            _ if options.grid_heuristic() == Heuristic::Landmarks => {
                return Err(NoRoute::Unsuited("landmarks are not built in"));
            }
            Algorithm::Auto | Algorithm::AStar if is_plain(options) => {
                astar(&Tiles { layout, goals: &[to] }, ends.0, watcher).ok_or(NoRoute::Sealed)?
            }
            _ => search(&RuledTiles::new(ground, target, options), ends, options, watcher)?,
        };
        let mut route = route_of(found, ground, self.grid(), options);
        if algorithm == Algorithm::Bfs {
            let equal_steps = options.moves == Moves::Four || options.diagonal == Diagonal::One;
            route.shortest = layout.uniform && equal_steps;
        }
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

/// Whether the options ask for the rule and the heuristic that the tuned searches have built in.
fn is_plain(options: &Options) -> bool {
    options.walks()
        && options.grid_heuristic() == Heuristic::Octile
        && options.heuristic_weight() == 1.0
}

/// Prices what a search found by the grid's own costs.
pub fn route_of(mut found: Found, ground: Ground, grid: &Grid, options: &Options) -> Route {
    if options.algorithm.is_backward() {
        found.way_back.reverse();
    }
    let tiles = found.way_back.iter().map(|&node| ground.tile(node));
    let mut route = Route::from_way_back(tiles, 0.0, found.expanded);
    let cost = |tile| grid.cost(tile).map_or(f64::INFINITY, f64::from);
    let (mut straight, mut diagonal) = (0.0, 0.0);
    for (a, b) in route.tiles().zip(route.tiles().skip(1)) {
        let is_long = a.x != b.x && a.y != b.y && options.diagonal == Diagonal::Sqrt2;
        *(if is_long { &mut diagonal } else { &mut straight }) += (cost(a) + cost(b)) / 2.0;
    }
    route.cost = straight + diagonal * std::f64::consts::SQRT_2;
    route.shortest = never_overestimates(options);
    route
}
