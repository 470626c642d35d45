//! The grid as a space for A*, tile by tile.

use super::{AStar, Cost, NoRoute, Node, Route, Space};
use crate::grid::{Layout, Tile};

/// The way to the cheapest of some goal tiles, guided by the octile distance.
pub(super) struct Tiles<'a> {
    pub layout: &'a Layout,
    pub goals: &'a [Tile],
}

impl Tiles<'_> {
    pub fn route(&self, start: Tile) -> Result<Route, NoRoute> {
        let layout = self.layout;
        AStar::with(|astar| {
            let end = astar.search(self, &[layout.node(start)], &mut ()).ok_or(NoRoute::Sealed)?;
            let cost = layout.real_cost(astar.cost_to(end).unwrap_or_default());
            let tiles = astar.way_back(end).map(|node| layout.tile(node));
            Ok(Route::from_way_back(tiles, cost, astar.expanded()))
        })
    }
}

impl Space for Tiles<'_> {
    fn node_count(&self) -> usize {
        self.layout.moves.len()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, _parent: Node, mut visit: impl FnMut(Node, Cost)) {
        let mask = self.layout.moves[node as usize];
        self.layout.steps(node, mask, |_, next, cost| visit(next, cost));
    }

    #[inline]
    fn estimate(&self, node: Node) -> Cost {
        let tile = self.layout.tile(node);
        let distance = self.goals.iter().map(|&goal| octile(tile, goal)).min();
        distance.unwrap_or(0) * 2 * Cost::from(self.layout.lightest)
    }

    #[inline]
    fn is_goal(&self, node: Node) -> bool {
        self.goals.contains(&self.layout.tile(node))
    }

    fn typical_step(&self) -> Cost {
        self.layout.cheapest_step()
    }
}

/// The length of the shortest route between two tiles if nothing is in the way.
#[inline]
fn octile(from: Tile, to: Tile) -> Cost {
    let (dx, dy) = (Cost::from(from.x.abs_diff(to.x)), Cost::from(from.y.abs_diff(to.y)));
    dx.max(dy) * Layout::STRAIGHT + dx.min(dy) * (Layout::DIAGONAL - Layout::STRAIGHT)
}
