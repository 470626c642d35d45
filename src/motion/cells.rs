//! Sorts bodies by size and place, so that a body's neighbours are found without looking at the
//! rest, and a large one costs nothing to those far from it.

use glam::Vec2;
use std::ops::Range;

/// Each layer's largest radius, and the side of its cells: about the range at which two of its
/// bodies notice each other.
const LAYERS: [(f32, f32); 3] = [(0.5, 1.2), (1.5, 2.5), (f32::INFINITY, 6.0)];

#[derive(Debug, Default)]
pub(super) struct Cells {
    /// Each body's place when they are all listed cell by cell.
    pub places: Vec<u32>,
    /// That list, of positions and indices.
    pub entries: Vec<(Vec2, u32)>,
    /// Where each cell begins in that list, and where the last ends.
    starts: Vec<u32>,
    /// Those that hold any body.
    layers: Vec<Layer>,
}

/// Square cells that wrap around, so that their number follows the bodies' and not the map's.
#[derive(Clone, Copy, Debug)]
struct Layer {
    first_cell: u32,
    /// There are `1 << bits` columns, and as many rows.
    bits: u32,
    cells_per_tile: f32,
    count: usize,
    largest_radius: f32,
    /// The corners of the rectangle around its bodies' centres.
    bounds: (Vec2, Vec2),
}

impl Cells {
    /// Takes each body's position and radius.
    pub fn sort(&mut self, bodies: &[(Vec2, f32)]) {
        let mut layers = LAYERS.map(|(_, side)| Layer {
            first_cell: 0,
            bits: 0,
            cells_per_tile: side.recip(),
            count: 0,
            largest_radius: 0.0,
            bounds: (Vec2::MAX, Vec2::MIN),
        });
        // The smallest are the many, and lie all over.
        let [small, ..] = &mut layers;
        (small.count, small.bounds) = (bodies.len(), (Vec2::MIN, Vec2::MAX));
        let mut largest_small = 0.0;
        for &(position, radius) in bodies {
            if radius > LAYERS[0].0 {
                layers[0].count -= 1;
                let layer = &mut layers[layer_of(radius)];
                layer.count += 1;
                layer.largest_radius = layer.largest_radius.max(radius);
                layer.bounds = (position.min(layer.bounds.0), position.max(layer.bounds.1));
            } else if radius > largest_small {
                largest_small = radius;
            }
        }
        layers[0].largest_radius = largest_small;
        let mut cells = 0;
        for layer in layers.iter_mut().filter(|layer| layer.count > 0) {
            layer.bits = ((layer.count * 3).max(1 << 10).ilog2()).div_ceil(2);
            layer.first_cell = cells;
            cells += 1 << (2 * layer.bits);
        }

        self.starts.clear();
        self.starts.resize(cells as usize + 1, 0);
        self.places.clear();
        self.places.extend(bodies.iter().map(|&(position, radius)| {
            let layer = &layers[layer_of(radius)];
            let key = layer.row(layer.cell(position.y)) + layer.wrap(layer.cell(position.x));
            self.starts[key as usize] += 1;
            key
        }));
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        // Until here, a body's place was its cell.
        self.entries.resize(bodies.len(), (Vec2::ZERO, 0));
        for (index, (place, body)) in self.places.iter_mut().zip(bodies).enumerate().rev() {
            let start = &mut self.starts[*place as usize];
            *start -= 1;
            *place = *start;
            self.entries[*start as usize] = (body.0, index as u32);
        }
        self.layers.clear();
        self.layers.extend(layers.into_iter().filter(|layer| layer.count > 0));
    }

    /// Calls `visit` with stretches of the list that hold every body whose edge is within `reach`
    /// of a point, and others; and with how far from the point the centres of the former can be.
    #[inline(always)]
    pub fn around(&self, point: Vec2, reach: f32, mut visit: impl FnMut(Range<usize>, f32)) {
        for layer in &self.layers {
            let range = reach + layer.largest_radius;
            let (low, high) = (point - range, point + range);
            if !(high.cmpge(layer.bounds.0) & low.cmple(layer.bounds.1)).all() {
                continue;
            }
            let (left, right) = (layer.wrap(layer.cell(low.x)), layer.wrap(layer.cell(high.x)));
            for y in layer.cell(low.y)..layer.cell(high.y) + 1 {
                let row = layer.row(y);
                let start = |column: u32| self.starts[(row + column) as usize] as usize;
                let mut stretch = start(left)..start(right + 1);
                if left > right {
                    visit(stretch.start..start(1 << layer.bits), range);
                    stretch.start = start(0);
                }
                visit(stretch, range);
            }
        }
    }
}

impl Layer {
    #[inline]
    fn cell(&self, coordinate: f32) -> u32 {
        (coordinate * self.cells_per_tile) as u16 as u32
    }

    #[inline]
    fn wrap(&self, cell: u32) -> u32 {
        cell & ((1 << self.bits) - 1)
    }

    /// The first cell of a row.
    #[inline]
    fn row(&self, cell: u32) -> u32 {
        self.first_cell + (self.wrap(cell) << self.bits)
    }
}

#[inline]
fn layer_of(radius: f32) -> usize {
    usize::from(radius > LAYERS[0].0) + usize::from(radius > LAYERS[1].0)
}
