//! The terrain class of each tile of a floor, and the grid that a profile makes of it.

use super::{BLOCKED, Grid, Profile, Rows, TerrainClass, Tile};
use std::sync::Arc;

/// Each is stored as a cost of one more than its number, so that clones share rows as grids do.
/// Rows with no class are all the same row, and take no room.
#[derive(Clone, Debug)]
pub(crate) struct Classes(Rows);

impl Classes {
    pub fn none(grid: &Grid) -> Self {
        let row: Arc<[f32]> = vec![BLOCKED; grid.width() as usize].into();
        Self(Rows::new(&vec![row; grid.height() as usize]))
    }

    pub fn at(&self, tile: Tile) -> Option<TerrainClass> {
        self.0.cost(tile).and_then(class)
    }

    /// The tile must be on the grid.
    pub fn set(&mut self, tile: Tile, class: Option<TerrainClass>) {
        if self.at(tile) != class {
            self.0.row_mut(tile.y as usize)[tile.x as usize] =
                class.map_or(BLOCKED, |class| f32::from(class.0) + 1.0);
        }
    }

    /// The costs that a profile pays. It shares the rows in which they are the tiles' own.
    pub fn seen_by(&self, profile: &Profile, own: &Grid) -> Grid {
        let (mut seen, mut row) = (own.clone().with_cache_of(None), Vec::new());
        if *profile == Profile::default() {
            return seen;
        }
        for (y, (costs, classes)) in own.rows().iter().zip(self.0.iter()).enumerate() {
            row.clear();
            let tiles = classes.iter().zip(costs);
            row.extend(tiles.map(|(&stored, &cost)| profile.stored_cost(class(stored), cost)));
            if row != costs {
                seen.row_mut(y).copy_from_slice(&row);
            }
        }
        seen
    }
}

#[inline]
fn class(stored: f32) -> Option<TerrainClass> {
    (stored != BLOCKED).then_some(TerrainClass((stored - 1.0) as u8))
}
