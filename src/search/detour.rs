//! The cheapest way over a short stretch, once tolls are counted.

use super::{AStar, Cost, Node, Prices, Route, Snapshot, Space};
use crate::grid::{Layout, Tile};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A way round that takes more nodes than this to find is too far to be worth it.
const MOST_NODES: usize = 16_000;

impl Snapshot {
    /// The turning points of the cheapest way between two open tiles, unless it is far round.
    pub(crate) async fn detour(&self, from: Tile, to: Tile, prices: &Prices) -> Option<Vec<Tile>> {
        (self.grid().is_open(from) && self.grid().is_open(to)).then_some(())?;
        let (layout, mut astar) = (self.layout(), AStar::lend());
        let space = Tolled { layout, prices, goal: to, budget: MOST_NODES.into() };
        let end = astar.search_in_slices(&space, &[layout.node(from)], &mut ()).await?;
        let way_back = astar.way_back(end).map(|node| layout.tile(node));
        (layout.tile(end) == to).then(|| Route::from_way_back(way_back, 0).waypoints)
    }
}

struct Tolled<'a> {
    layout: &'a Layout,
    prices: &'a Prices,
    goal: Tile,
    budget: AtomicUsize,
}

impl Space for Tolled<'_> {
    fn node_count(&self) -> usize {
        self.layout.moves.len()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, _parent: Node, mut visit: impl FnMut(Node, Cost)) {
        self.layout.steps(node, self.layout.moves[node as usize], |_, next, step| {
            visit(next, self.prices.charge(next)(step))
        });
    }

    fn estimate(&self, node: Node) -> Cost {
        self.layout.octile(self.layout.tile(node), self.goal)
    }

    fn is_goal(&self, node: Node) -> bool {
        node == self.layout.node(self.goal) || self.budget.fetch_sub(1, Relaxed) == 1
    }

    fn typical_step(&self) -> Cost {
        self.layout.cheapest_step()
    }
}
