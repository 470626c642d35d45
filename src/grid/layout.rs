//! A grid rearranged for searching: flat, padded, and in whole numbers.

use super::{Grid, MOVES, Tile, costs::BLOCKED};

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

        let mut weights = vec![0; node_count];
        for (padded, row) in weights.chunks_mut(stride).skip(1).zip(rows()) {
            for (slot, &cost) in padded[1..].iter_mut().zip(row) {
                *slot = weight(cost);
            }
        }
        let exact_scale = if uniform { 1.0 / f64::from(cheapest) } else { f64::from(scale) };
        Self {
            stride: stride as u32,
            moves: move_masks(&weights, stride),
            weights,
            offsets: MOVES.map(|(dx, dy)| (dy * stride as i32 + dx) as u32),
            lightest: weight(cheapest),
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

    /// Calls `visit` with the move, the node and the cost of each step from `node` in `mask`.
    #[inline(always)]
    pub fn steps(&self, node: u32, mut mask: u8, mut visit: impl FnMut(usize, u32, u64)) {
        let here = self.weights[node as usize];
        while mask != 0 {
            let direction = mask.trailing_zeros() as usize & 7;
            mask &= mask - 1;
            let next = node.wrapping_add(self.offsets[direction]);
            let length = [Self::STRAIGHT, Self::DIAGONAL][direction & 1];
            visit(direction, next, length * u64::from(here + self.weights[next as usize]));
        }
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
    let (first, count) = (stride + 1, open.len() - 2 * (stride + 1));
    let shifted = |(dx, dy): (i32, i32)| {
        &open[first.wrapping_add_signed(dy as isize * stride as isize + dx as isize)..][..count]
    };
    let ([e, se, s, sw, w, nw, n, ne], here) = (MOVES.map(shifted), shifted((0, 0)));
    let mut masks = vec![0; open.len()];
    for (i, mask) in masks[first..][..count].iter_mut().enumerate() {
        let straight = (e[i] & 1) | (s[i] & 4) | (w[i] & 16) | (n[i] & 64);
        let south = s[i] & ((e[i] & se[i] & 2) | (w[i] & sw[i] & 8));
        let north = n[i] & ((w[i] & nw[i] & 32) | (e[i] & ne[i] & 128));
        *mask = here[i] & (straight | south | north);
    }
    masks
}
