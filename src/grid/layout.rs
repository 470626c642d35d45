//! A grid rearranged for searching: flat, padded, and in whole numbers.

use super::{
    Derived, Padded, Rows, Tile, bend, move_towards,
    moves::{move_along, moves_for_terrain},
    onward_moves,
};
use std::ops::Range;

/// The weight of a tile that costs 1. Costs of up to six decimals are then exact, and two of the
/// dearest fit in 32 bits.
const FINEST_SCALE: f32 = 2e6;
/// The most that all weights may add up to, so that a route over every tile fits in 62 bits.
const MOST_WEIGHT: u64 = (1 << 61) / Layout::DIAGONAL;

/// What a search needs to know of each node.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub numbering: Padded,
    /// For each node, the mask of the [`MOVES`](super::MOVES) that the default rule allows from it.
    pub moves: Vec<u8>,
    /// For each node, its cost as a whole number, or 0 if it blocks.
    pub weights: Vec<u32>,
    /// For each node, the mask of the neighbours that have another weight. It is empty until the
    /// first time that the layout is not `uniform`.
    unlike: Vec<u8>,
    /// What each of the [`MOVES`](super::MOVES) adds, wrapping, to a node.
    pub offsets: [u32; 8],
    /// The weight of the cheapest open tile.
    pub lightest: u32,
    /// Whether all open tiles cost the same.
    pub uniform: bool,
    /// The weight of a tile that costs 1.
    pub scale: f32,
    /// How many tiles are open, and how many of them are the lightest.
    open_count: u32,
    lightest_count: u32,
    total_weight: u64,
}

impl Derived for Layout {
    fn of(rows: &Rows) -> Self {
        let numbering = Padded::new(rows.width, rows.height);
        let mut layout = Self {
            numbering,
            moves: vec![0; numbering.count()],
            weights: vec![0; numbering.count()],
            unlike: Vec::new(),
            offsets: numbering.offsets(),
            lightest: 0,
            uniform: true,
            scale: FINEST_SCALE,
            open_count: 0,
            lightest_count: 0,
            total_weight: 0,
        };
        while layout.weigh(rows) > MOST_WEIGHT {
            layout.scale /= 10.0;
        }
        layout.update_masks(layout.all_tiles());
        layout.update_totals();
        layout
    }

    fn patch(&mut self, rows: &Rows, edited: &[Tile]) -> Option<()> {
        for &tile in edited {
            let (node, new) = (self.node(tile), weight(rows.cost(tile).unwrap_or(0.0), self.scale));
            let old = std::mem::replace(&mut self.weights[node as usize], new);
            self.total_weight = self.total_weight - u64::from(old) + u64::from(new);
            self.open_count = self.open_count - u32::from(old != 0) + u32::from(new != 0);
            self.lightest_count -= u32::from(old == self.lightest);
            if new != 0 && new < self.lightest {
                (self.lightest, self.lightest_count) = (new, 0);
            }
            self.lightest_count += u32::from(new == self.lightest);
        }
        let could_be_finer = self.scale < FINEST_SCALE && self.total_weight < MOST_WEIGHT / 11;
        (self.total_weight <= MOST_WEIGHT && !could_be_finer).then_some(())?;

        let (all, stride) = (self.all_tiles(), self.numbering.stride as usize);
        for stretch in edited.chunk_by(|a, b| a.y == b.y && b.x - a.x <= 3) {
            let (first, last) = (self.node(stretch[0]), self.node(stretch[stretch.len() - 1]));
            for row in 0..3 {
                let within =
                    |node: u32| (node as usize + row * stride - stride).clamp(all.start, all.end);
                self.update_masks(within(first - 1)..within(last + 2));
            }
        }
        self.update_totals();
        Some(())
    }
}

impl Layout {
    /// The length of a straight step. Whole numbers make equal routes compare exactly equal.
    pub const STRAIGHT: u64 = 13_860;
    /// The length of a diagonal step: √2 times [`Self::STRAIGHT`], to nine digits.
    pub const DIAGONAL: u64 = 19_601;

    /// Sets every weight, and returns their sum.
    fn weigh(&mut self, rows: &Rows) -> u64 {
        let padded_rows = self.weights.chunks_mut(self.numbering.stride as usize).skip(1);
        (self.total_weight, self.open_count) = (0, 0);
        for (weights, costs) in padded_rows.zip(rows.iter()) {
            for (slot, &cost) in weights[1..].iter_mut().zip(costs) {
                *slot = weight(cost, self.scale);
            }
            self.total_weight += weights.iter().map(|&weight| u64::from(weight)).sum::<u64>();
            self.open_count += weights.iter().map(|&weight| u32::from(weight != 0)).sum::<u32>();
        }
        self.total_weight
    }

    fn update_totals(&mut self) {
        if self.lightest_count == 0 {
            // Subtracting one wraps a blocked tile past every weight.
            let least = self.weights.iter().fold(u32::MAX, |least, w| least.min(w.wrapping_sub(1)));
            self.lightest = least.checked_add(1).unwrap_or(weight(1.0, self.scale));
            self.lightest_count = self.weights.iter().map(|&w| u32::from(w == self.lightest)).sum();
        }
        self.uniform = self.lightest_count == self.open_count;
        if !self.uniform && self.unlike.is_empty() {
            self.unlike = vec![0; self.weights.len()];
            self.update_unlike(self.all_tiles());
        }
    }

    /// The nodes from the first tile to the last.
    fn all_tiles(&self) -> Range<usize> {
        let margin = self.numbering.stride as usize + 1;
        margin..self.weights.len() - margin
    }

    fn update_masks(&mut self, nodes: Range<usize>) {
        let ([e, se, s, sw, w, nw, n, ne], here) = neighbours(&self.weights, self.offsets, &nodes);
        for (i, mask) in self.moves[nodes.clone()].iter_mut().enumerate() {
            let open = |side: &[u32]| if side[i] == 0 { 0 } else { u32::MAX };
            let (e, s, w, n) = (open(e), open(s), open(w), open(n));
            let straight = (e & 1) | (s & 4) | (w & 16) | (n & 64);
            let south = s & ((e & open(se) & 2) | (w & open(sw) & 8));
            let north = n & ((w & open(nw) & 32) | (e & open(ne) & 128));
            *mask = (open(here) & (straight | south | north)) as u8;
        }
        if !self.unlike.is_empty() {
            self.update_unlike(nodes);
        }
    }

    fn update_unlike(&mut self, nodes: Range<usize>) {
        let ([e, se, s, sw, w, nw, n, ne], here) = neighbours(&self.weights, self.offsets, &nodes);
        for (i, mask) in self.unlike[nodes].iter_mut().enumerate() {
            let bit = |side: &[u32], bit: u32| if side[i] == here[i] { 0 } else { bit };
            let straight = bit(e, 1) | bit(s, 4) | bit(w, 16) | bit(n, 64);
            *mask = (straight | bit(se, 2) | bit(sw, 8) | bit(nw, 32) | bit(ne, 128)) as u8;
        }
    }

    /// The node of a tile, which must be on the grid.
    #[inline]
    pub fn node(&self, tile: Tile) -> u32 {
        self.numbering.node(tile)
    }

    /// The tile of a node.
    #[inline]
    pub fn tile(&self, node: u32) -> Tile {
        self.numbering.tile(node)
    }

    /// The node that is `count` times one of the [`MOVES`](super::MOVES) away.
    #[inline(always)]
    pub fn ahead(&self, node: u32, direction: usize, count: u32) -> u32 {
        node.wrapping_add(self.offsets[direction & 7].wrapping_mul(count))
    }

    /// Calls `visit` with the move, the node and the cost of each step from `node` in `mask`.
    #[inline(always)]
    pub fn steps(&self, node: u32, mask: u8, mut visit: impl FnMut(usize, u32, u64)) {
        // Diagonals go last. The open list breaks ties for the newest, and so takes them first.
        let mut mask = (u32::from(mask) * 0x101) & 0xaa55;
        let weight = |node: u32| match self.uniform {
            true => self.lightest,
            false => self.weights[node as usize],
        };
        let here = weight(node);
        while mask != 0 {
            let direction = mask.trailing_zeros() as usize & 7;
            mask &= mask - 1;
            let next = node.wrapping_add(self.offsets[direction]);
            let length = [Self::STRAIGHT, Self::DIAGONAL][direction & 1];
            visit(direction, next, length * u64::from(here + weight(next)));
        }
    }

    /// The moves worth trying from `node` for a search that stepped there from `parent`, or that
    /// starts there if the two are the same.
    #[inline(always)]
    pub fn useful_moves(&self, node: u32, parent: u32) -> u8 {
        let moves = self.moves[node as usize];
        let step = node.wrapping_sub(parent) as i32;
        let dy = i32::from(step > 1) - i32::from(step < -1);
        let arrival = move_along(step - dy * self.numbering.stride as i32, dy);
        let for_terrain = match self.uniform {
            true => 0,
            false => moves & moves_for_terrain(arrival, self.unlike[node as usize]),
        };
        onward_moves(arrival, moves) | for_terrain
    }

    /// The cost between two tiles if nothing is in the way and all ground is the cheapest.
    #[inline(always)]
    pub fn octile(&self, from: Tile, to: Tile) -> u64 {
        Self::octile_length(from, to) * 2 * u64::from(self.lightest)
    }

    /// The length of the way between two tiles if nothing is in it.
    #[inline(always)]
    pub fn octile_length(from: Tile, to: Tile) -> u64 {
        let (dx, dy) = (u64::from(from.x.abs_diff(to.x)), u64::from(from.y.abs_diff(to.y)));
        dx.max(dy) * Self::STRAIGHT + dx.min(dy) * (Self::DIAGONAL - Self::STRAIGHT)
    }

    /// Whether the way between two open tiles that takes its diagonal steps first is free.
    #[inline]
    pub fn is_direct(&self, from: Tile, to: Tile) -> bool {
        let mut node = self.node(from);
        [(from, bend(from, to)), (bend(from, to), to)].into_iter().all(|(from, to)| {
            let direction = move_towards(from, to) & 7;
            (0..from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))).all(|_| {
                let moves = self.moves[node as usize];
                node = self.ahead(node, direction, 1);
                moves >> direction & 1 != 0
            })
        })
    }

    pub fn bytes(&self) -> usize {
        self.moves.len() + self.unlike.len() + size_of_val(self.weights.as_slice())
    }

    /// The cost of one straight step over the cheapest ground.
    #[inline]
    pub fn cheapest_step(&self) -> u64 {
        2 * u64::from(self.lightest) * Self::STRAIGHT
    }

    /// A whole-number cost in the grid's own units.
    #[inline]
    pub fn real_cost(&self, cost: u64) -> f64 {
        cost as f64 / (2.0 * f64::from(self.scale) * Self::STRAIGHT as f64)
    }
}

#[inline]
fn weight(cost: f32, scale: f32) -> u32 {
    (cost * scale + 0.5) as i32 as u32
}

/// The weights of `nodes`, shifted by each of the [`MOVES`](super::MOVES) and by none. Loops over such slices
/// vectorise.
#[inline(always)]
fn neighbours<'a>(
    weights: &'a [u32],
    offsets: [u32; 8],
    nodes: &Range<usize>,
) -> ([&'a [u32]; 8], &'a [u32]) {
    let shifted = |offset: u32| {
        &weights[(nodes.start as u32).wrapping_add(offset) as usize..][..nodes.end - nodes.start]
    };
    let [e, se, s, sw, w, nw, n, ne] = offsets;
    let all = [
        shifted(e),
        shifted(se),
        shifted(s),
        shifted(sw),
        shifted(w),
        shifted(nw),
        shifted(n),
        shifted(ne),
    ];
    (all, shifted(0))
}
