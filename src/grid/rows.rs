//! A grid's costs, stored so that its versions share what they have in common.

use super::Tile;
use std::sync::Arc;

/// The stored cost of a tile that blocks.
pub(crate) const BLOCKED: f32 = 0.0;
/// The rows in a band. An edit copies the list of bands, one band and one row.
const BAND: usize = 32;
/// Rows are compared this many tiles at a time.
const STRETCH: usize = 32;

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

    pub fn has_size_of(&self, other: &Self) -> bool {
        (self.width, self.height) == (other.width, other.height)
    }

    /// The tiles here whose cost differs in `other`, in reading order.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Tile> + 'a {
        let is_shared = |band: usize| {
            other.bands.get(band).is_some_and(|theirs| Arc::ptr_eq(theirs, &self.bands[band]))
        };
        let bands = (0..self.bands.len()).filter(move |&band| !is_shared(band));
        let rows = bands.flat_map(|band| (band * BAND) as i32..((band + 1) * BAND) as i32);
        rows.filter(|&y| !std::ptr::eq(self.row(y), other.row(y))).flat_map(move |y| {
            let (ours, theirs) = (self.row(y), other.row(y));
            let stretches = (0..ours.len()).step_by(STRETCH);
            stretches.flat_map(move |first| {
                let mut unequal = unequal_bits(&ours[first..], theirs.get(first..).unwrap_or(&[]));
                std::iter::from_fn(move || {
                    let bit = (unequal != 0).then(|| unequal.trailing_zeros())?;
                    unequal &= unequal - 1;
                    Some(Tile::new(first as i32 + bit as i32, y))
                })
            })
        })
    }

    /// The tiles that differ from `earlier`, unless they are so many that what was worked out from
    /// it is quicker to work out anew than to patch.
    pub fn edits_since(&self, earlier: &Self) -> Option<Vec<Tile>> {
        let most = self.width as usize * self.height as usize / 32 + 64;
        let mut edits = Vec::new();
        self.has_size_of(earlier).then_some(())?;
        self.differences(earlier).try_for_each(|tile| {
            edits.push(tile);
            (edits.len() <= most).then_some(())
        })?;
        Some(edits)
    }
}

/// A bit for each of the first [`STRETCH`] costs of `ours` that is not the same in `theirs`.
#[inline]
fn unequal_bits(ours: &[f32], theirs: &[f32]) -> u32 {
    // With a fixed length and no early exit, this vectorises.
    if let Some((ours, theirs)) = ours.first_chunk::<STRETCH>().zip(theirs.first_chunk::<STRETCH>())
        && ours.iter().zip(theirs).fold(0, |any, (a, b)| any | (a.to_bits() ^ b.to_bits())) == 0
    {
        return 0;
    }
    let differs = |x: usize| ours[x] != theirs.get(x).copied().unwrap_or(BLOCKED);
    (0..ours.len().min(STRETCH)).fold(0, |bits, x| bits | u32::from(differs(x)) << x)
}
