//! Sorts points by place, so that a point's neighbours are found without looking at the rest.

use glam::Vec2;
use std::ops::Range;

/// The side of a cell in tiles: about the range at which two orcs notice each other.
const SIDE: f32 = 1.2;

/// Square cells that wrap around, so that their number follows the points' and not the map's.
#[derive(Debug, Default)]
pub(super) struct Cells {
    /// Each point's place when they are all listed cell by cell.
    pub places: Vec<u32>,
    /// Where each cell begins in that list, and where the last ends.
    starts: Vec<u32>,
    /// There are `1 << bits` columns, and as many rows.
    bits: u32,
}

impl Cells {
    pub fn sort(&mut self, points: impl ExactSizeIterator<Item = Vec2>) {
        self.bits = ((points.len() * 3).max(1 << 10).ilog2()).div_ceil(2);
        let (bits, mask) = (self.bits, (1 << self.bits) - 1);
        self.places.clear();
        self.places.extend(points.map(|p| ((cell(p.y) & mask) << bits) | (cell(p.x) & mask)));

        self.starts.clear();
        self.starts.resize((1 << (2 * bits)) + 1, 0);
        for &key in &self.places {
            self.starts[key as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        // Until here, a point's place was its cell.
        for place in self.places.iter_mut().rev() {
            let start = &mut self.starts[*place as usize];
            *start -= 1;
            *place = *start;
        }
    }

    /// Calls `visit` with stretches of the list that hold every point within `range`, and others.
    #[inline(always)]
    pub fn around(&self, point: Vec2, range: f32, mut visit: impl FnMut(Range<usize>)) {
        let mask = (1 << self.bits) - 1;
        let (left, right) = (cell(point.x - range) & mask, cell(point.x + range) & mask);
        for y in cell(point.y - range)..cell(point.y + range) + 1 {
            let row = (y & mask) << self.bits;
            let start = |column: u32| self.starts[(row + column) as usize] as usize;
            if left <= right {
                visit(start(left)..start(right + 1));
            } else {
                visit(start(left)..start(mask + 1));
                visit(start(0)..start(right + 1));
            }
        }
    }
}

#[inline]
fn cell(coordinate: f32) -> u32 {
    (coordinate * (1.0 / SIDE)) as u16 as u32
}
