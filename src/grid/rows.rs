//! A grid's costs, stored so that its versions share what they have in common.

use super::Tile;
use std::{ops::Range, sync::Arc};

/// The stored cost of a tile that blocks.
pub(crate) const BLOCKED: f32 = 0.0;
/// The rows in a band. An edit copies the list of bands, one band and one row.
const BAND: usize = 32;
/// Rows are compared this many tiles at a time.
const STRETCH: usize = 16;

type Row = Arc<[f32]>;

/// One version of a grid's costs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rows {
    pub width: u32,
    pub height: u32,
    /// The last is filled up with empty rows.
    bands: Arc<[Arc<[Row; BAND]>]>,
}

impl Rows {
    /// The rows must be of equal length.
    pub fn new(rows: &[Row]) -> Self {
        let row = |band: &[Row], y: usize| band.get(y).cloned().unwrap_or_default();
        let bands = rows.chunks(BAND).map(|band| Arc::new(std::array::from_fn(|y| row(band, y))));
        let width = rows.first().map_or(0, |row| row.len() as u32);
        Self { width, height: rows.len() as u32, bands: bands.collect() }
    }

    /// The stored costs of a row, which are none outside the grid.
    #[inline]
    pub fn row(&self, y: i32) -> &[f32] {
        let y = y as u32 as usize;
        self.bands.get(y / BAND).map_or(&[], |band| &band[y % BAND])
    }

    pub fn row_mut(&mut self, y: usize) -> &mut [f32] {
        let band = Arc::make_mut(&mut Arc::make_mut(&mut self.bands)[y / BAND]);
        Arc::make_mut(&mut band[y % BAND])
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f32]> {
        (0..self.height as i32).map(|y| self.row(y))
    }

    #[inline]
    pub fn cost(&self, tile: Tile) -> Option<f32> {
        self.row(tile.y).get(tile.x as usize).copied().filter(|&cost| cost != BLOCKED)
    }

    /// Whether one is an unedited clone of the other.
    #[inline]
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bands, &other.bands)
    }

    /// Whether it shares more of its rows with `one` than with `other`.
    pub fn is_nearer_to(&self, one: &Self, other: &Self) -> bool {
        let unshared = |rows: &Self, most: usize| {
            let bands = self.bands.iter().zip(&*rows.bands).filter(|(a, b)| !Arc::ptr_eq(a, b));
            let rows = bands.flat_map(|(a, b)| a.iter().zip(b.iter()));
            rows.filter(|(a, b)| !Arc::ptr_eq(a, b)).take(most).count()
        };
        let from_one = unshared(one, usize::MAX);
        from_one < unshared(other, from_one + 1)
    }

    /// The tiles here whose cost differs in `other`, in reading order.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Tile> + 'a {
        (0..self.bands.len()).flat_map(|band| {
            let mut tiles = Vec::new();
            self.add_differences(other, band, &mut tiles);
            tiles
        })
    }

    /// The tiles that differ from `earlier`, unless they are so many that what was worked out from
    /// it is quicker to work out anew than to patch.
    pub fn edits_since(&self, earlier: &Self) -> Option<Vec<Tile>> {
        ((self.width, self.height) == (earlier.width, earlier.height)).then_some(())?;
        let most = self.width as usize * self.height as usize / 32 + 64;
        let mut edits = Vec::with_capacity(STRETCH);
        for band in 0..self.bands.len() {
            self.add_differences(earlier, band, &mut edits);
            (edits.len() <= most).then_some(())?;
        }
        Some(edits)
    }

    #[inline]
    fn add_differences(&self, other: &Self, index: usize, tiles: &mut Vec<Tile>) {
        let band = &self.bands[index];
        if other.bands.get(index).is_some_and(|theirs| Arc::ptr_eq(theirs, band)) {
            return;
        }
        for (y, ours) in ((index * BAND) as i32..).zip(band.iter()) {
            let theirs = other.row(y);
            if std::ptr::eq(&**ours, theirs) {
                continue;
            }
            let mut add = |columns: Range<usize>| {
                let differs = |&x: &usize| ours[x] != theirs.get(x).copied().unwrap_or(BLOCKED);
                columns.filter(differs).for_each(|x| tiles.push(Tile::new(x as i32, y)));
            };
            let pairs = ours.as_chunks::<STRETCH>().0.iter().zip(theirs.as_chunks::<STRETCH>().0);
            let rest = STRETCH * pairs.len()..ours.len();
            for (stretch, (a, b)) in pairs.enumerate() {
                // With a fixed length and no early exit, this vectorises.
                if (0..STRETCH).fold(0, |any, x| any | (a[x].to_bits() ^ b[x].to_bits())) != 0 {
                    add(stretch * STRETCH..(stretch + 1) * STRETCH);
                }
            }
            add(rest);
        }
    }
}
