//! The grid as a space for A*, tile by tile.

use super::{Cost, Node, Space};
use crate::grid::Layout;

/// Steps between neighbouring tiles, less those that another way makes as cheaply: see
/// [`Layout::useful_moves`].
pub(super) struct Tiles<'a, H> {
    pub layout: &'a Layout,
    /// With none, the search closes all that it can reach.
    pub goal: Option<Node>,
    pub estimate: H,
}

impl<H: Fn(Node) -> Cost> Space for Tiles<'_, H> {
    fn node_count(&self) -> usize {
        self.layout.moves.len()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, parent: Node, mut visit: impl FnMut(Node, Cost)) {
        let moves = self.layout.useful_moves(node, parent);
        self.layout.steps(node, moves, |_, next, cost| visit(next, cost));
    }

    #[inline(always)]
    fn estimate(&self, node: Node) -> Cost {
        (self.estimate)(node)
    }

    #[inline]
    fn is_goal(&self, node: Node) -> bool {
        Some(node) == self.goal
    }

    fn typical_step(&self) -> Cost {
        self.layout.cheapest_step()
    }
}
