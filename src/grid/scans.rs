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
#[derive(Clone, Debug)]
pub(crate) struct Scans {
    open: Vec<u8>,
    /// Set for tiles that block or are marked. They are bytes so that a scan can start at any.
    stops: Vec<u8>,
    marks: Marks,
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
        let south = east.transposed(layout.numbering.stride as usize);
        let (west, north) = (east.turned_around(), south.turned_around());
        let words = 2 * (east.words.len() + south.words.len());
        // A scan reads eight bytes at a time.
        let (open, stops) = (Vec::with_capacity(8 * words + 8), vec![u8::MAX; 8 * words + 8]);
        let mut scans = Self { open, stops, marks, axes: [[0; 3]; 4] };
        for (side, plane) in [east, south, west, north].into_iter().enumerate() {
            let start = scans.open.len() / 8;
            let (first, row) = (64 * start as i32, 64 * plane.row_words as i32);
            let last = first + 64 * plane.words.len() as i32 - 1;
            scans.axes[side] = match side {
                0 => [first + row + 1, 1, row],
                1 => [first + row + 1, row, 1],
                2 => [last - row - 1, -1, -row],
                _ => [last - row - 1, -row, -1],
            };
            scans.open.extend(plane.words.iter().flat_map(|word| word.to_le_bytes()));
            (start..scans.open.len() / 8)
                .for_each(|word| scans.update_stops(word, plane.row_words));
        }
        scans.open.extend([0; 8]);
        scans
    }

    /// Takes in which of the `edited` tiles are open now.
    pub fn patch(&mut self, layout: &Layout, edited: &[Tile]) {
        for &tile in edited {
            let is_open = layout.weights[layout.node(tile) as usize] != 0;
            if is_open == (self.windows(self.bit(0, tile)).1 & 1 != 0) {
                continue;
            }
            for side in 0..4 {
                let bit = self.bit(side, tile);
                let row_words = self.axes[side][2 - side % 2].unsigned_abs() as usize / 64;
                self.open[bit / 8] ^= 1 << (bit % 8);
                for word in (bit - 1) / 64..(bit + 1) / 64 + 1 {
                    for word in [word.wrapping_sub(row_words), word, word + row_words] {
                        self.update_stops(word, row_words);
                    }
                }
            }
        }
    }

    /// Works out the stops of one word, for a scan towards higher bits.
    #[inline]
    fn update_stops(&mut self, index: usize, row_words: usize) {
        let words = self.open.as_chunks().0;
        let word = |index: usize| words.get(index).copied().map_or(0, u64::from_le_bytes);
        let behind = |index: usize| word(index) << 1 | word(index.wrapping_sub(1)) >> 63;
        let ahead = |index: usize| word(index) >> 1 | word(index.wrapping_add(1)) << 63;
        let (above, below) = (index.wrapping_sub(row_words), index.wrapping_add(row_words));
        let passed = word(above) & !behind(above) | word(below) & !behind(below);
        let marked = match self.marks {
            Marks::JumpPoints => passed,
            Marks::Corners => {
                let coming = word(above) & !ahead(above) | word(below) & !ahead(below);
                passed & behind(index) | coming & ahead(index)
            }
        };
        let stops = marked | !word(index);
        if let Some(bytes) = self.stops.as_chunks_mut().0.get_mut(index) {
            *bytes = stops.to_le_bytes();
        }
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

    /// The number of steps from an open tile's bit to the first stop ahead, and whether that is a
    /// marked tile rather than a blocked one.
    #[inline(always)]
    pub fn run(&self, from: usize) -> (usize, bool) {
        self.run_within(from, usize::MAX)
    }

    /// Like [`run`](Self::run), but free to return `limit` in place of anything longer.
    #[inline(always)]
    pub fn run_within(&self, from: usize, limit: usize) -> (usize, bool) {
        let mut bit = from + 1;
        loop {
            let (stops, open) = self.windows(bit);
            if stops != 0 {
                let steps = stops.trailing_zeros();
                return (bit + steps as usize - from, open >> steps & 1 != 0);
            }
            bit = (bit & !7) + 64;
            if bit - from > limit {
                return (limit, false);
            }
        }
    }

    /// The stops and the open tiles from the bit `first` on: 57 of each at least. They are read
    /// together, so that the two cache misses overlap.
    #[inline(always)]
    fn windows(&self, first: usize) -> (u64, u64) {
        let (byte, shift) = (first / 8, first % 8);
        assert!(byte + 8 <= self.stops.len());
        let read = |bits: &[u8]| {
            // SAFETY: `open` is as long as `stops`. One check in place of four makes jump point
            // search a tenth quicker.
            u64::from_le(unsafe { bits.as_ptr().add(byte).cast::<u64>().read_unaligned() }) >> shift
        };
        (read(&self.stops), read(&self.open))
    }

    pub fn bytes(&self) -> usize {
        self.stops.len() + self.open.len()
    }
}

impl Plane {
    fn of_open_tiles(layout: &Layout) -> Self {
        let stride = layout.numbering.stride as usize;
        let (rows, row_words) = (layout.weights.chunks(stride), stride.div_ceil(64));
        let words = rows.flat_map(|row| row.chunks(64)).map(|tiles| {
            let mut flags = [0; 64];
            for (flag, &weight) in flags.iter_mut().zip(tiles) {
                *flag = u8::from(weight != 0);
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
