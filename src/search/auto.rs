//! The default search: the quickest optimal one that a map and its tables allow.

use super::{
    AStar, Cost, NoRoute, Node, Observer, Route, Snapshot, Space, jumps::Jumps, tables::Landmarks,
    tiles::Tiles,
};
use crate::{
    grid::{Layout, Tile},
    work::{finish, for_each},
};

/// Between tiles this near each other, a search is quicker than bringing tables up to date.
const NEAR: u32 = 16;

impl Snapshot {
    /// The cheapest route between two tiles.
    pub fn route(&self, from: Tile, to: Tile) -> Result<Route, NoRoute> {
        self.check_joined(from, to)?;
        finish(self.joined_route(from, to))
    }

    pub(crate) async fn route_in_slices(&self, from: Tile, to: Tile) -> Result<Route, NoRoute> {
        self.check_joined(from, to)?;
        self.joined_route(from, to).await
    }

    async fn joined_route(&self, from: Tile, to: Tile) -> Result<Route, NoRoute> {
        let (layout, cost) = (self.layout(), self.grid().cost(from).unwrap_or_default());
        if layout.uniform && layout.is_direct(from, to) {
            return Ok(Route::from_way_back([to, from].into_iter(), 0)
                .of_length(Layout::octile_length(from, to), cost));
        }
        let is_near = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) <= NEAR;
        let tables = if is_near && self.hands_on_tables() {
            self.current_tables()
        } else {
            self.tables().await
        };
        let (start, goal) = (layout.node(from), layout.node(to));
        if let Some(hubs) = tables.and_then(|tables| tables.hubs()) {
            return hubs.route(layout, cost, from, to).ok_or(NoRoute::Sealed);
        }
        match tables.and_then(|tables| tables.landmarks()) {
            Some(landmarks) if landmarks.favour_going_back(start, goal) => {
                self.search_backwards(from, &[goal], Some(landmarks)).await
            }
            landmarks => self.best_search(&[start], to, landmarks).await,
        }
    }

    /// The cheapest route for each `(from, to)`, in the same order, found on all cores.
    pub fn routes(&self, trips: &[(Tile, Tile)]) -> Vec<Result<Route, NoRoute>> {
        let mut routes = vec![Err(NoRoute::Sealed); trips.len()];
        let batch = trips.len() / 256 + 1;
        for_each(routes.chunks_mut(batch).zip(trips.chunks(batch)), |(routes, trips)| {
            for (route, &(from, to)) in routes.iter_mut().zip(trips) {
                *route = self.route(from, to);
            }
        });
        routes
    }

    /// A step costs the same both ways, so a route can be found from its end.
    pub(super) async fn search_backwards(
        &self,
        from: Tile,
        ends: &[Node],
        landmarks: Option<&Landmarks>,
    ) -> Result<Route, NoRoute> {
        let mut route = self.best_search(ends, from, landmarks).await?;
        route.waypoints.reverse();
        Ok(route)
    }

    async fn best_search(
        &self,
        starts: &[Node],
        to: Tile,
        landmarks: Option<&Landmarks>,
    ) -> Result<Route, NoRoute> {
        let (octile, unwatched) = (self.octile_bound(to), &mut ());
        match (self.layout().uniform, landmarks.map(|table| self.landmark_bound(table, to))) {
            (true, Some(bound)) => self.jump_search(starts, to, bound, unwatched).await,
            (true, None) => self.jump_search(starts, to, octile, unwatched).await,
            (false, Some(bound)) => self.tile_search(starts, to, bound, unwatched).await,
            (false, None) => self.tile_search(starts, to, octile, unwatched).await,
        }
    }

    /// The octile heuristic: a lower bound on the cost from a node to `goal`.
    #[inline]
    pub(super) fn octile_bound(&self, goal: Tile) -> impl Fn(Node) -> Cost + Copy {
        let layout = self.layout();
        move |node| layout.octile(layout.tile(node), goal)
    }

    /// The landmark heuristic: a lower bound, under the default movement rule, on the cost to the
    /// open tile `goal` from a node of its region.
    #[inline]
    pub(super) fn landmark_bound(
        &self,
        landmarks: &Landmarks,
        goal: Tile,
    ) -> impl Fn(Node) -> Cost + Copy {
        let (bound, octile) =
            (landmarks.bound_to(self.layout().node(goal)), self.octile_bound(goal));
        #[inline(always)]
        move |node| bound(node).max(octile(node))
    }

    /// A* tile by tile, from the best of some open nodes to an open tile.
    pub(super) async fn tile_search(
        &self,
        starts: &[Node],
        to: Tile,
        estimate: impl Fn(Node) -> Cost,
        observer: &mut impl Observer,
    ) -> Result<Route, NoRoute> {
        let layout = self.layout();
        self.solve(Tiles { layout, goal: Some(layout.node(to)), estimate }, starts, observer).await
    }

    /// Like [`tile_search`](Self::tile_search), by jump points. The layout must be uniform.
    pub(super) async fn jump_search(
        &self,
        starts: &[Node],
        to: Tile,
        estimate: impl Fn(Node) -> Cost,
        observer: &mut impl Observer,
    ) -> Result<Route, NoRoute> {
        let (layout, scans) = (self.layout(), self.jump_points());
        debug_assert!(layout.uniform);
        self.solve(Jumps { layout, scans, goal: layout.node(to), estimate }, starts, observer).await
    }

    /// Runs A* on a space whose nodes and costs are the layout's.
    async fn solve(
        &self,
        space: impl Space,
        starts: &[Node],
        observer: &mut impl Observer,
    ) -> Result<Route, NoRoute> {
        let (layout, mut astar) = (self.layout(), AStar::lend());
        let end = astar.search_in_slices(&space, starts, observer).await.ok_or(NoRoute::Sealed)?;
        let tiles = astar.way_back(end).map(|node| layout.tile(node));
        let route = Route::from_way_back(tiles, astar.expanded());
        Ok(match astar.cost_to(end).zip(self.grid().cost(layout.tile(end))) {
            Some((total, cost)) if layout.uniform => {
                route.of_length(total / (2 * Cost::from(layout.lightest)), cost)
            }
            _ => route.priced(self.grid(), std::f64::consts::SQRT_2),
        })
    }
}
