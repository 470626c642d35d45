//! Jump point search (Harabor and Grastien), for maps on which all open tiles cost the same.
//!
//! Of the many equally short ways over open ground it follows only the one that takes its
//! diagonal steps first. That way turns elsewhere only just past an obstacle, at a *jump point*,
//! so A* can go from one jump point to the next and never list the tiles between.

use super::{Cost, Node, Space};
use crate::grid::{Layout, MOVES, Scans, Tile, bend, move_towards, onward_moves};

/// After this many diagonal steps a jump ends at a node of its own, which may never be expanded.
const LONGEST_DIAGONAL: u32 = 30;
/// Room for the jumps in one direction, two for each diagonal step, and as many again.
const MOST_JUMPS: usize = 128;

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
            moves = onward_moves(arrival(layout.tile(parent), tile), moves);
        }
        let mut found = Found { jumps: [(0, 0); _], count: 0 };
        while moves != 0 {
            let direction = moves.trailing_zeros() as usize & 7;
            moves &= moves - 1;
            let (left, right) = (direction / 2, direction.div_ceil(2) % 4);
            let mut diagonals = 0;
            if left == right {
                self.jump(left, scans.bit(left, tile), node, 0, &mut found);
            } else {
                let (mut at, mut bits) = (node, [left, right].map(|side| scans.bit(side, tile)));
                let steps = [left, right].map(|side| scans.step(side, MOVES[direction]));
                while layout.moves[at as usize] >> direction & 1 != 0 {
                    at = layout.ahead(at, direction, 1);
                    let length = Layout::DIAGONAL as u32 * (diagonals + 1);
                    if diagonals == LONGEST_DIAGONAL {
                        found.push(at, length, true);
                        break;
                    }
                    bits = [bits[0].wrapping_add(steps[0]), bits[1].wrapping_add(steps[1])];
                    diagonals += 1;
                    self.jump(left, bits[0], at, length, &mut found);
                    self.jump(right, bits[1], at, length, &mut found);
                }
            }
            if direction == towards_goal && self.passes(tile, diagonals, goal) {
                found.push(self.goal, Layout::octile_length(tile, goal) as u32, true);
            }
            if moves == 0 || found.count >= MOST_JUMPS / 2 {
                for &(next, length) in &found.jumps[..std::mem::take(&mut found.count)] {
                    visit(next, 2 * Cost::from(layout.lightest) * Cost::from(length));
                }
            }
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

/// The ends and the lengths of the jumps from one node.
struct Found {
    jumps: [(Node, u32); MOST_JUMPS],
    count: usize,
}

impl Found {
    /// Takes no branch, since whether a scan finds a jump point can't be predicted.
    #[inline(always)]
    fn push(&mut self, node: Node, length: u32, is_real: bool) {
        self.jumps[self.count % MOST_JUMPS] = (node, length);
        self.count += usize::from(is_real);
    }
}

impl<H> Jumps<'_, H> {
    /// Notes the jump point, if any, straight ahead of the node `from`, whose bit is `bit`.
    #[inline(always)]
    fn jump(&self, side: usize, bit: usize, from: Node, length: u32, found: &mut Found) {
        let (run, is_marked) = self.scans.run(bit);
        let next = self.layout.ahead(from, 2 * side, run as u32);
        found.push(next, length + Layout::STRAIGHT as u32 * run as u32, is_marked);
    }

    /// Whether the jump from `tile` towards the goal, which got `diagonals` steps far, ran over it.
    #[inline(always)]
    fn passes(&self, tile: Tile, diagonals: u32, goal: Tile) -> bool {
        let (dx, dy) = (goal.x - tile.x, goal.y - tile.y);
        dx.abs().min(dy.abs()) as u32 <= diagonals && {
            let (run, _) = self.scans.run(self.scans.bit(last_side(tile, goal), bend(tile, goal)));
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

/// The move with which a jump ends.
#[inline(always)]
fn arrival(from: Tile, to: Tile) -> usize {
    match from.x.abs_diff(to.x) == from.y.abs_diff(to.y) {
        true => move_towards(from, to),
        false => 2 * last_side(from, to),
    }
}
