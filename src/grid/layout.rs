//! A grid rearranged for searching: flat, padded, and in whole numbers.

use super::{
    Grid, MOVES, Tile, bend,
    costs::BLOCKED,
    move_towards,
    moves::{move_along, moves_for_terrain},
    onward_moves,
};

/// Tiles are numbered row by row inside a blocked border, so a neighbour is one addition away and
/// never out of bounds.
#[derive(Debug)]
pub(crate) struct Layout {
    /// The distance in nodes between two rows.
    pub stride: u32,
    /// For each node, the mask of the [`MOVES`] that the default rule allows from it.
    pub moves: Vec<u8>,
    /// For each node, its cost as a whole number, or 0 if it blocks.
    pub weights: Vec<u32>,
    /// For each node, the mask of the neighbours that have another weight. Empty if `uniform`.
    unlike: Vec<u8>,
    /// What each of the [`MOVES`] adds, wrapping, to a node.
    pub offsets: [u32; 8],
    /// The weight of the cheapest open tile.
    pub lightest: u32,
    /// Whether all open tiles cost the same.
    pub uniform: bool,
    /// Whole-number cost units to one unit of the grid's costs.
    units: f64,
    stride_reciprocal: u64,
}

impl Layout {
    /// The length of a straight step. Whole numbers make equal routes compare exactly equal.
    pub const STRAIGHT: u64 = 13_860;
    /// The length of a diagonal step: √2 times [`Self::STRAIGHT`], to nine digits.
    pub const DIAGONAL: u64 = 19_601;

    pub fn new(grid: &Grid) -> Self {
        let (width, height) = (grid.width() as usize, grid.height() as usize);
        let stride = width + 2;
        let rows = || (0..).map_while(|y| grid.row(y));
        let (cheapest, dearest) = cost_range(rows());
        let uniform = cheapest == dearest;
        let node_count = stride * (height + 2);
        // As fine as can be while a route over every tile still fits in 63 bits.
        let bits = (46 - node_count.ilog2()).min(24);
        let scale = match uniform {
            true => 1.0 / cheapest,
            false => (2f32.powi(bits as i32) / dearest).log2().floor().exp2(),
        };
        let weight = |cost: f32| (cost * scale + 0.5) as i32 as u32;

        let mut weights = vec![0u32; node_count];
        for (padded, row) in weights.chunks_mut(stride).skip(1).zip(rows()) {
            for (slot, &cost) in padded[1..].iter_mut().zip(row) {
                *slot = weight(cost);
            }
        }
        // Costs such as 0.5 and 4 need few bits, and small numbers fit the tables exactly.
        let used_bits =
            if uniform { 1 } else { weights.iter().fold(0, |all, weight| all | weight) };
        let spare_bits = used_bits.trailing_zeros();
        if spare_bits > 0 {
            weights.iter_mut().for_each(|weight| *weight >>= spare_bits);
        }
        let exact_scale = match uniform {
            true => 1.0 / f64::from(cheapest),
            false => f64::from(scale) / f64::from(1 << spare_bits),
        };
        Self {
            stride: stride as u32,
            moves: move_masks(&weights, stride),
            unlike: if uniform { Vec::new() } else { unlike_masks(&weights, stride) },
            weights,
            offsets: MOVES.map(|(dx, dy)| (dy * stride as i32 + dx) as u32),
            lightest: weight(cheapest) >> spare_bits,
            uniform,
            units: exact_scale * 2.0 * Self::STRAIGHT as f64,
            stride_reciprocal: (1 << 40) / stride as u64 + 1,
        }
    }

    /// The node of a tile, which must be on the grid.
    #[inline]
    pub fn node(&self, tile: Tile) -> u32 {
        (tile.y + 1) as u32 * self.stride + (tile.x + 1) as u32
    }

    /// The tile of a node.
    #[inline]
    pub fn tile(&self, node: u32) -> Tile {
        let row = ((u64::from(node) * self.stride_reciprocal) >> 40) as u32;
        Tile::new((node - row * self.stride) as i32 - 1, row as i32 - 1)
    }

    /// The node that is `count` times one of the [`MOVES`] away.
    #[inline(always)]
    pub fn ahead(&self, node: u32, direction: usize, count: u32) -> u32 {
        node.wrapping_add(self.offsets[direction & 7].wrapping_mul(count))
    }

    /// Calls `visit` with the move, the node and the cost of each step from `node` in `mask`.
    #[inline(always)]
    pub fn steps(&self, node: u32, mask: u8, mut visit: impl FnMut(usize, u32, u64)) {
        // Diagonals go last. The open list breaks ties for the newest, and so takes them first.
        let mut mask = (u32::from(mask) * 0x101) & 0xaa55;
        let weight = |node: u32| if self.uniform { 1 } else { self.weights[node as usize] };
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
        let arrival = move_along(step - dy * self.stride as i32, dy);
        let for_terrain = match self.uniform {
            true => 0,
            false => moves & moves_for_terrain(arrival, self.unlike[node as usize]),
        };
        onward_moves(arrival, moves) | for_terrain
    }

    /// The cost between two tiles if nothing is in the way and all ground is the cheapest.
    #[inline(always)]
    pub fn octile(&self, from: Tile, to: Tile) -> u64 {
        let (dx, dy) = (u64::from(from.x.abs_diff(to.x)), u64::from(from.y.abs_diff(to.y)));
        let length = dx.max(dy) * Self::STRAIGHT + dx.min(dy) * (Self::DIAGONAL - Self::STRAIGHT);
        length * 2 * u64::from(self.lightest)
    }

    /// Whether the way between two open tiles that takes its diagonal steps first is free.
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
        cost as f64 / self.units
    }
}

/// The lowest and highest cost among open tiles, or 1 for both if there are none.
fn cost_range<'a>(rows: impl Iterator<Item = &'a [f32]>) -> (f32, f32) {
    // Positive floats sort as their bits do, and whole numbers vectorise. Subtracting one wraps
    // a blocked tile past every cost.
    let (low, high) = rows.flatten().fold((u32::MAX, 0), |(low, high), cost| {
        (low.min(cost.to_bits().wrapping_sub(1)), high.max(cost.to_bits()))
    });
    match f32::from_bits(high) {
        BLOCKED => (1.0, 1.0),
        dearest => (f32::from_bits(low + 1), dearest),
    }
}

fn move_masks(weights: &[u32], stride: usize) -> Vec<u8> {
    let open: Vec<u8> = weights.iter().map(|&weight| if weight == 0 { 0 } else { 0xff }).collect();
    let ([e, se, s, sw, w, nw, n, ne], here) = neighbourhoods(&open, stride);
    let mut masks = vec![0; open.len()];
    for (i, mask) in masks[stride + 1..][..here.len()].iter_mut().enumerate() {
        let straight = (e[i] & 1) | (s[i] & 4) | (w[i] & 16) | (n[i] & 64);
        let south = s[i] & ((e[i] & se[i] & 2) | (w[i] & sw[i] & 8));
        let north = n[i] & ((w[i] & nw[i] & 32) | (e[i] & ne[i] & 128));
        *mask = here[i] & (straight | south | north);
    }
    masks
}

fn unlike_masks(weights: &[u32], stride: usize) -> Vec<u8> {
    let ([e, se, s, sw, w, nw, n, ne], here) = neighbourhoods(weights, stride);
    let mut masks = vec![0; weights.len()];
    for (i, mask) in masks[stride + 1..][..here.len()].iter_mut().enumerate() {
        let bit = |side: &[u32], bit: u32| if side[i] == here[i] { 0 } else { bit };
        let straight = bit(e, 1) | bit(s, 4) | bit(w, 16) | bit(n, 64);
        *mask = (straight | bit(se, 2) | bit(sw, 8) | bit(nw, 32) | bit(ne, 128)) as u8;
    }
    masks
}

/// The values from the first tile to the last, shifted by each of the [`MOVES`] and by none.
/// Loops over such slices vectorise.
#[inline(always)]
fn neighbourhoods<T>(values: &[T], stride: usize) -> ([&[T]; 8], &[T]) {
    let (first, count) = (stride + 1, values.len() - 2 * (stride + 1));
    let shifted = |(dx, dy): (i32, i32)| {
        &values[first.wrapping_add_signed(dy as isize * stride as isize + dx as isize)..][..count]
    };
    (MOVES.map(shifted), shifted((0, 0)))
}
