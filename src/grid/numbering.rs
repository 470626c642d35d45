//! Tiles as the numbers that searches and traces know them by.

use super::{MOVES, Tile};

/// Numbers a grid's tiles row by row, counting a `BORDER` of that many tiles on each side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbering<const BORDER: u32> {
    /// The difference between the numbers of two tiles one above the other.
    pub stride: u32,
    rows: u32,
    /// Dividing by the stride would be the slowest part of a search.
    stride_reciprocal: u64,
}

/// What searches use: within a blocked border, a neighbour is one addition away and never out of
/// bounds.
pub(crate) type Padded = Numbering<1>;
/// What users see, in traces.
pub(crate) type Unpadded = Numbering<0>;

impl<const BORDER: u32> Numbering<BORDER> {
    #[inline]
    pub fn new(width: u32, height: u32) -> Self {
        let (stride, rows) = (width + 2 * BORDER, height + 2 * BORDER);
        Self { stride, rows, stride_reciprocal: (1 << 40) / u64::from(stride) + 1 }
    }

    /// One more than the highest number.
    #[inline]
    pub fn count(self) -> usize {
        self.stride as usize * self.rows as usize
    }

    /// The number of a tile, which must be on the grid.
    #[inline]
    pub fn node(self, tile: Tile) -> u32 {
        (tile.y + BORDER as i32) as u32 * self.stride + (tile.x + BORDER as i32) as u32
    }

    #[inline]
    pub fn tile(self, node: u32) -> Tile {
        let row = ((u64::from(node) * self.stride_reciprocal) >> 40) as u32;
        Tile::new((node - row * self.stride) as i32 - BORDER as i32, row as i32 - BORDER as i32)
    }

    /// What each of the [`MOVES`] adds, wrapping, to a number.
    pub fn offsets(self) -> [u32; 8] {
        MOVES.map(|(dx, dy)| (dy * self.stride as i32 + dx) as u32)
    }
}
