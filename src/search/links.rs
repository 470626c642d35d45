//! Routes on one grid that may leap through links.

use super::{AStar, Cost, NoRoute, Node, Route, Snapshot, Space};
use crate::grid::{Layout, Tile};

/// The tiles, and the leaps between some of them.
struct Linked<'a> {
    layout: &'a Layout,
    /// Sorted, with each link in both directions.
    leaps: Vec<(Node, Node)>,
    leap_cost: Cost,
    goal: Tile,
    /// No way to the goal that takes a link costs less.
    least_by_link: Cost,
}

impl Space for Linked<'_> {
    fn node_count(&self) -> usize {
        self.layout.moves.len()
    }

    fn neighbours(&self, node: Node, _parent: Node, mut visit: impl FnMut(Node, Cost)) {
        self.layout
            .steps(node, self.layout.useful_moves(node, node), |_, next, cost| visit(next, cost));
        let leaps = self.leaps[self.leaps.partition_point(|leap| leap.0 < node)..].iter();
        leaps.take_while(|leap| leap.0 == node).for_each(|leap| visit(leap.1, self.leap_cost));
    }

    fn estimate(&self, node: Node) -> Cost {
        self.layout.octile(self.layout.tile(node), self.goal).min(self.least_by_link)
    }

    fn is_goal(&self, node: Node) -> bool {
        node == self.layout.node(self.goal)
    }

    fn typical_step(&self) -> Cost {
        self.layout.cheapest_step()
    }
}

impl Snapshot {
    /// The cheapest way when each of `links` joins two tiles at `link_cost`: the walks before,
    /// between and after the links that it takes. Each walk's cost includes the link at its end.
    pub(crate) fn route_through(
        &self,
        [from, to]: [Tile; 2],
        links: &[[Tile; 2]],
        link_cost: f32,
    ) -> Result<Vec<Route>, NoRoute> {
        let (grid, layout, mut astar) = (self.grid(), self.layout(), AStar::lend());
        grid.is_open(from).then_some(()).ok_or(NoRoute::StartBlocked)?;
        grid.is_open(to).then_some(()).ok_or(NoRoute::GoalBlocked)?;
        let open = links.iter().filter(|ends| ends.iter().all(|&end| grid.is_open(end)));
        let ends = open.map(|ends| ends.map(|end| layout.node(end)));
        let mut leaps = Vec::from_iter(ends.flat_map(|[a, b]| [(a, b), (b, a)]));
        leaps.sort_unstable();
        let leap_cost = (f64::from(link_cost) / layout.real_cost(1)).round() as Cost;
        let after_leaps = leaps.iter().map(|leap| layout.octile(layout.tile(leap.1), to));
        let least_by_link = after_leaps.min().map_or(Cost::MAX, |least| least + leap_cost);
        let space = Linked { layout, leaps, leap_cost, goal: to, least_by_link };
        let goal = astar.search(&space, &[layout.node(from)], &mut ()).ok_or(NoRoute::Sealed)?;

        let way_back = Vec::from_iter(astar.way_back(goal));
        let is_walked = |&later: &Node, &earlier: &Node| {
            let paid = astar.cost_to(later).zip(astar.cost_to(earlier)).map(|(a, b)| a - b);
            paid != Some(leap_cost) || space.leaps.binary_search(&(earlier, later)).is_err()
        };
        let walk = |(index, nodes): (usize, &[Node])| {
            let (expanded, link) =
                if index == 0 { (astar.expanded(), 0.0) } else { (0, link_cost) };
            let walk = Route::from_way_back(nodes.iter().map(|&node| layout.tile(node)), expanded);
            let walk = walk.priced(grid, std::f64::consts::SQRT_2);
            Route { cost: walk.cost + f64::from(link), ..walk }
        };
        let mut walks = Vec::from_iter(way_back.chunk_by(is_walked).enumerate().map(walk));
        walks.reverse();
        Ok(walks)
    }
}
