//! The default search: the quickest optimal one that a map and its ready tables allow.

use super::{
    AStar, Cost, NoRoute, Node, Observer, Route, Snapshot, Space, jumps::Jumps, tiles::Tiles,
};
use crate::grid::Tile;
use rayon::prelude::*;

/// Looking this many routes up is quicker than one search.
const FEW_GOALS: usize = 6;

impl Snapshot {
    /// The cheapest route between two tiles.
    pub fn route(&self, from: Tile, to: Tile) -> Result<Route, NoRoute> {
        self.check_joined(from, to)?;
        let layout = self.layout();
        if layout.uniform && layout.is_direct(from, to) {
            let cost = layout.real_cost(layout.octile(from, to));
            return Ok(Route::from_way_back([to, from].into_iter(), cost, 0));
        }
        if let Some(hubs) = self.ready_hubs() {
            return hubs.route(layout, from, to).ok_or(NoRoute::Sealed);
        }
        let (start, goal) = (layout.node(from), layout.node(to));
        match self.ready_landmarks().is_some_and(|table| table.favour_going_back(start, goal)) {
            true => self.search_backwards(from, &[goal]),
            false => self.best_search(&[start], to),
        }
    }

    /// The cheapest route for each `(from, to)`, in the same order, found on all cores.
    pub fn routes(&self, trips: &[(Tile, Tile)]) -> Vec<Result<Route, NoRoute>> {
        trips.par_iter().map(|&(from, to)| self.route(from, to)).collect()
    }

    /// The cheapest route to any of `goals`, at no more than the price of one search however many they are. Goals that are
    /// blocked or sealed off are passed over; if that leaves none, the error is
    /// [`NoRoute::Sealed`].
    pub fn route_to_nearest(&self, from: Tile, goals: &[Tile]) -> Result<Route, NoRoute> {
        let region = self.regions().of(from).ok_or(NoRoute::StartBlocked)?;
        let joined = goals.iter().filter(|&&goal| self.regions().of(goal) == Some(region));
        let ends: Vec<Node> = joined.map(|&goal| self.layout().node(goal)).collect();
        if ends.len() <= if self.ready_hubs().is_some() { FEW_GOALS } else { 1 } {
            let routes =
                ends.iter().filter_map(|&end| self.route(from, self.layout().tile(end)).ok());
            return routes.min_by(|a, b| a.cost.total_cmp(&b.cost)).ok_or(NoRoute::Sealed);
        }
        // Backwards, the heuristic has one tile to aim at.
        self.search_backwards(from, &ends)
    }

    /// The cheapest route to `to` or, if there is none, to the reachable tile nearest to it in a
    /// straight line. Of several as near, it takes the cheapest to reach.
    pub fn route_towards(&self, from: Tile, to: Tile) -> Result<Route, NoRoute> {
        let region = self.regions().of(from).ok_or(NoRoute::StartBlocked)?;
        match self.regions().of(to) == Some(region) {
            true => self.route(from, to),
            false => self.route_to_nearest(from, &self.regions().nearest(region, to)),
        }
    }

    /// A step costs the same both ways, so a route can be found from its end.
    fn search_backwards(&self, from: Tile, ends: &[Node]) -> Result<Route, NoRoute> {
        let mut route = self.best_search(ends, from)?;
        route.waypoints.reverse();
        Ok(route)
    }

    fn best_search(&self, starts: &[Node], to: Tile) -> Result<Route, NoRoute> {
        match (self.layout().uniform, self.ready_landmarks()) {
            (true, Some(_)) => self.jump_search(starts, to, self.landmark_bound(to), &mut ()),
            (true, None) => self.jump_search(starts, to, self.octile_bound(to), &mut ()),
            (false, Some(_)) => self.tile_search(starts, to, self.landmark_bound(to), &mut ()),
            (false, None) => self.tile_search(starts, to, self.octile_bound(to), &mut ()),
        }
    }

    /// The octile heuristic: a lower bound on the cost from a node to `goal`.
    #[inline]
    pub(super) fn octile_bound(&self, goal: Tile) -> impl Fn(Node) -> Cost + Copy {
        let layout = self.layout();
        move |node| layout.octile(layout.tile(node), goal)
    }

    /// The landmark heuristic: a lower bound, under the default movement rule, on the cost to the
    /// open tile `goal` from a node of its region. The first use builds the landmarks.
    #[inline]
    pub(super) fn landmark_bound(&self, goal: Tile) -> impl Fn(Node) -> Cost + Copy {
        let (landmarks, octile) = (self.landmarks(), self.octile_bound(goal));
        let goal = self.layout().node(goal);
        #[inline(always)]
        move |node| landmarks.bound(node, goal).max(octile(node))
    }

    /// A* tile by tile, from the best of some open nodes to an open tile.
    pub(super) fn tile_search(
        &self,
        starts: &[Node],
        to: Tile,
        estimate: impl Fn(Node) -> Cost,
        observer: &mut impl Observer,
    ) -> Result<Route, NoRoute> {
        let (layout, goal) = (self.layout(), self.layout().node(to));
        self.solve(&Tiles { layout, is_goal: move |node| node == goal, estimate }, starts, observer)
    }

    /// Like [`tile_search`](Self::tile_search), by jump points. The layout must be uniform.
    pub(super) fn jump_search(
        &self,
        starts: &[Node],
        to: Tile,
        estimate: impl Fn(Node) -> Cost,
        observer: &mut impl Observer,
    ) -> Result<Route, NoRoute> {
        let (layout, scans) = (self.layout(), self.jump_points());
        debug_assert!(layout.uniform);
        self.solve(&Jumps { layout, scans, goal: layout.node(to), estimate }, starts, observer)
    }

    /// Runs A* on a space whose nodes and costs are the layout's.
    pub(super) fn solve(
        &self,
        space: &impl Space,
        starts: &[Node],
        observer: &mut impl Observer,
    ) -> Result<Route, NoRoute> {
        let layout = self.layout();
        AStar::with(|astar| {
            let end = astar.search(space, starts, observer).ok_or(NoRoute::Sealed)?;
            let cost = layout.real_cost(astar.cost_to(end).unwrap_or_default());
            let tiles = astar.way_back(end).map(|node| layout.tile(node));
            Ok(Route::from_way_back(tiles, cost, astar.expanded()))
        })
    }
}
