//! The grid as rows of bits, so that a search can look 64 tiles ahead at once.

use super::{Layout, Tile};

/// Which tiles, besides blocked ones, stop a scan.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Marks {
    /// Tiles just past an obstacle on either side, where a shortest route may turn.
    JumpPoints,
    /// Tiles diagonally off an obstacle's outer corner, from whichever side they are reached.
    Corners,
}

/// Four copies of the grid, one bit a tile, turned so that east, south, west and north each run
/// towards higher bits. A *side* is the number of such a copy: half of its straight move's.
#[derive(Debug)]
pub(crate) struct Scans {
    /// Set for tiles that block or are marked.
    stops: Vec<u8>,
    marked: Vec<u8>,
    /// For each side, the bit of tile 0,0 and what a step in x and a step in y add to it.
    axes: [[i32; 3]; 4],
}

/// Whole rows of bits, inside a blocked border.
struct Plane {
    words: Vec<u64>,
    row_words: usize,
}

impl Scans {
    pub fn new(layout: &Layout, marks: Marks) -> Self {
        let east = Plane::of_open_tiles(layout);
        let south = east.transposed(layout.stride as usize);
        let (west, north) = (east.turned_around(), south.turned_around());
        let bytes = 16 * (east.words.len() + south.words.len()) + 8;
        let (mut stops, mut marked) = (Vec::with_capacity(bytes), Vec::with_capacity(bytes));
        let mut axes = [[0; 3]; 4];
        for (side, plane) in [east, south, west, north].into_iter().enumerate() {
            let (first, row) = (8 * stops.len() as i32, 64 * plane.row_words as i32);
            let last = first + 64 * plane.words.len() as i32 - 1;
            axes[side] = match side {
                0 => [first + row + 1, 1, row],
                1 => [first + row + 1, row, 1],
                2 => [last - row - 1, -1, -row],
                _ => [last - row - 1, -row, -1],
            };
            for (index, &open) in plane.words.iter().enumerate() {
                let bits = if open == 0 { 0 } else { plane.marks(index, marks) };
                stops.extend((bits | !open).to_le_bytes());
                marked.extend(bits.to_le_bytes());
            }
        }
        // A scan reads eight bytes at a time.
        stops.extend([u8::MAX; 8]);
        Self { stops, marked, axes }
    }

    /// The bit of a tile, which must be on the grid.
    #[inline(always)]
    pub fn bit(&self, side: usize, tile: Tile) -> usize {
        (self.axes[side & 3][0] as usize).wrapping_add(self.step(side, (tile.x, tile.y)))
    }

    /// What a move adds, wrapping, to a bit.
    #[inline(always)]
    pub fn step(&self, side: usize, (dx, dy): (i32, i32)) -> usize {
        let [_, per_x, per_y] = self.axes[side & 3];
        (dx * per_x + dy * per_y) as usize
    }

    /// The number of steps from an open tile's bit to the first stop ahead.
    #[inline(always)]
    pub fn run(&self, from: usize) -> usize {
        self.run_within(from, usize::MAX)
    }

    /// Like [`run`](Self::run), but free to return `limit` in place of anything longer.
    #[inline(always)]
    pub fn run_within(&self, from: usize, limit: usize) -> usize {
        let mut bit = from + 1;
        loop {
            let bytes = self.stops[bit / 8..bit / 8 + 8].try_into().expect("eight bytes");
            let ahead = u64::from_le_bytes(bytes) >> (bit % 8);
            if ahead != 0 {
                return bit + ahead.trailing_zeros() as usize - from;
            }
            bit = (bit & !7) + 64;
            if bit - from > limit {
                return limit;
            }
        }
    }

    #[inline(always)]
    pub fn is_marked(&self, bit: usize) -> bool {
        self.marked[bit / 8] >> (bit % 8) & 1 != 0
    }

    pub fn bytes(&self) -> usize {
        self.stops.capacity() + self.marked.capacity()
    }
}

impl Plane {
    /// A tile with no move from it counts as blocked: no scan starts there or arrives.
    fn of_open_tiles(layout: &Layout) -> Self {
        let row_words = (layout.stride as usize).div_ceil(64);
        let rows = layout.moves.chunks(layout.stride as usize);
        let words = rows.flat_map(|row| row.chunks(64)).map(|tiles| {
            let mut flags = [0; 64];
            for (flag, &moves) in flags.iter_mut().zip(tiles) {
                *flag = u8::from(moves != 0);
            }
            // The product gathers the low bit of each of eight bytes in its top byte.
            let gather = |&bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080);
            flags.as_chunks().0.iter().rfold(0, |word, bytes| word << 8 | gather(bytes) >> 56)
        });
        Self { words: words.collect(), row_words }
    }

    /// The first `columns` columns as rows.
    fn transposed(&self, columns: usize) -> Self {
        let row_words = (self.words.len() / self.row_words).div_ceil(64);
        let mut words = vec![0; 64 * self.row_words * row_words];
        for (down, band) in self.words.chunks(64 * self.row_words).enumerate() {
            for across in 0..self.row_words {
                let word = |row| band.get(row * self.row_words + across).copied().unwrap_or(0);
                for (row, word) in transpose(std::array::from_fn(word)).into_iter().enumerate() {
                    words[(64 * across + row) * row_words + down] = word;
                }
            }
        }
        words.truncate(columns * row_words);
        Self { words, row_words }
    }

    fn turned_around(&self) -> Self {
        let words = self.words.iter().rev().map(|word| word.reverse_bits()).collect();
        Self { words, row_words: self.row_words }
    }

    /// The marked tiles of one word, for a scan towards higher bits.
    #[inline]
    fn marks(&self, index: usize, marks: Marks) -> u64 {
        let word = |index: usize| self.words.get(index).copied().unwrap_or(0);
        let behind = |index: usize| word(index) << 1 | word(index.wrapping_sub(1)) >> 63;
        let ahead = |index: usize| word(index) >> 1 | word(index + 1) << 63;
        let (above, below) = (index - self.row_words, index + self.row_words);
        let passed = word(above) & !behind(above) | word(below) & !behind(below);
        let coming = word(above) & !ahead(above) | word(below) & !ahead(below);
        word(index)
            & match marks {
                Marks::JumpPoints => passed,
                Marks::Corners => passed & behind(index) | coming & ahead(index),
            }
    }
}

/// Mirrors a square of bits in its diagonal, by swapping ever smaller blocks.
fn transpose(mut square: [u64; 64]) -> [u64; 64] {
    let mut mask = u64::MAX;
    for size in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << size;
        for rows in square.chunks_exact_mut(2 * size) {
            let (upper, lower) = rows.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> size ^ *lower) & mask;
                *upper ^= swapped << size;
                *lower ^= swapped;
            }
        }
    }
    square
}
