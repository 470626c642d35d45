//! Jump point search (Harabor and Grastien), for maps on which all open tiles cost the same.
//!
//! Of the many equally short ways over open ground it follows only the one that takes its
//! diagonal steps first. That way turns elsewhere only just past an obstacle, at a *jump point*,
//! so A* can go from one jump point to the next and never list the tiles between.

use super::{Cost, Node, Space};
use crate::grid::{Layout, MOVES, Scans, Tile, bend, move_towards, onward_moves};

/// The grid as a space whose neighbours are jump points.
pub(super) struct Jumps<'a, H> {
    pub layout: &'a Layout,
    pub scans: &'a Scans,
    pub goal: Node,
    pub estimate: H,
}

impl<H: Fn(Node) -> Cost> Space for Jumps<'_, H> {
    fn node_count(&self) -> usize {
        self.layout.moves.len()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, parent: Node, mut visit: impl FnMut(Node, Cost)) {
        let Self { layout, scans, .. } = *self;
        let (tile, goal) = (layout.tile(node), layout.tile(self.goal));
        let towards_goal = move_towards(tile, goal);
        let mut moves = layout.moves[node as usize];
        if parent != node {
            moves = onward_moves(2 * last_side(layout.tile(parent), tile), moves);
        }
        let mut sees_goal = false;
        while moves != 0 {
            let direction = moves.trailing_zeros() as usize & 7;
            moves &= moves - 1;
            let (left, right) = (direction / 2, direction.div_ceil(2) % 4);
            let mut diagonals = 0;
            if left == right {
                self.jump(left, scans.bit(left, tile), node, 0, &mut visit);
            } else {
                let (mut at, mut bits) = (node, [left, right].map(|side| scans.bit(side, tile)));
                let steps = [left, right].map(|side| scans.step(side, MOVES[direction]));
                while layout.moves[at as usize] >> direction & 1 != 0 {
                    at = layout.ahead(at, direction, 1);
                    bits = [bits[0].wrapping_add(steps[0]), bits[1].wrapping_add(steps[1])];
                    diagonals += 1;
                    let cost = self.cost(Layout::DIAGONAL * diagonals);
                    self.jump(left, bits[0], at, cost, &mut visit);
                    self.jump(right, bits[1], at, cost, &mut visit);
                }
            }
            if direction == towards_goal {
                sees_goal = self.passes(tile, diagonals, goal);
            }
        }
        if sees_goal {
            visit(self.goal, layout.octile(tile, goal));
        }
    }

    #[inline(always)]
    fn estimate(&self, node: Node) -> Cost {
        (self.estimate)(node)
    }

    #[inline]
    fn is_goal(&self, node: Node) -> bool {
        node == self.goal
    }

    fn typical_step(&self) -> Cost {
        8 * self.layout.cheapest_step()
    }
}

impl<H> Jumps<'_, H> {
    #[inline(always)]
    fn cost(&self, length: u64) -> Cost {
        2 * Cost::from(self.layout.lightest) * length
    }

    /// Visits the jump point, if any, straight ahead of the node `from`, whose bit is `bit`.
    #[inline(always)]
    fn jump(
        &self,
        side: usize,
        bit: usize,
        from: Node,
        cost: Cost,
        visit: &mut impl FnMut(Node, Cost),
    ) {
        let run = self.scans.run(bit);
        if self.scans.is_open(bit + run) {
            let next = self.layout.ahead(from, 2 * side, run as u32);
            visit(next, cost + self.cost(Layout::STRAIGHT * run as Cost));
        }
    }

    /// Whether the jump from `tile` towards the goal, which got `diagonals` steps far, ran over it.
    #[inline(always)]
    fn passes(&self, tile: Tile, diagonals: u64, goal: Tile) -> bool {
        let (dx, dy) = (goal.x - tile.x, goal.y - tile.y);
        dx.abs().min(dy.abs()) as u64 <= diagonals && {
            let run = self.scans.run(self.scans.bit(last_side(tile, goal), bend(tile, goal)));
            dx.abs().abs_diff(dy.abs()) < run as u32
        }
    }
}

/// The side that a jump faces after its diagonal steps.
#[inline(always)]
fn last_side(from: Tile, to: Tile) -> usize {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let (vertical, along) = if dy.abs() > dx.abs() { (1, dy) } else { (0, dx) };
    vertical + 2 * usize::from(along < 0)
}
