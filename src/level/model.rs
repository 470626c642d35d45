//! What a level holds.

use super::{MarkerKind, Symbol, Terrain};
use crate::grid::{BLOCKED, Derived, Grid, GridError, Regions, Tile};
use std::{path::PathBuf, sync::Arc};

/// A row of terrain, shared between clones of a level until one of them edits it.
pub(super) type Row = Arc<[Terrain]>;

/// The cost of each open terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Costs {
    /// 0.5 by default.
    pub road: f32,
    /// 1 by default.
    pub grass: f32,
    /// 2 by default.
    pub mud: f32,
    /// 4 by default.
    pub shallows: f32,
}

impl Default for Costs {
    fn default() -> Self {
        Self { road: 0.5, grass: 1.0, mud: 2.0, shallows: 4.0 }
    }
}

impl Costs {
    /// The terrain's cost, or `None` if it blocks.
    #[inline]
    pub fn of(&self, terrain: Terrain) -> Option<f32> {
        match terrain {
            Terrain::Road => Some(self.road),
            Terrain::Grass => Some(self.grass),
            Terrain::Mud => Some(self.mud),
            Terrain::Shallows => Some(self.shallows),
            Terrain::Wall | Terrain::Tree | Terrain::DeepWater => None,
        }
    }
}

/// Something that starts on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Marker {
    /// What it is.
    pub kind: MarkerKind,
    /// Where it starts.
    pub tile: Tile,
}

/// A valid level: terrain, its costs, and markers.
///
/// A clone shares its rows with the original, so it is instant, and a later edit copies one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// Its title.
    pub name: Option<String>,
    /// A sentence for the player.
    pub hint: Option<String>,
    pub(super) costs: Costs,
    pub(super) rows: Arc<[Row]>,
    pub(super) grid: Grid,
    /// In reading order.
    pub(super) markers: Arc<Vec<Marker>>,
    pub(super) sources: Vec<PathBuf>,
    /// The warnings that its reader had.
    pub(super) notes: Vec<String>,
    #[cfg(feature = "tiled")]
    pub(super) art: Option<Arc<super::art::Art>>,
}

impl Level {
    /// A level from rows of equal length, and markers in reading order.
    pub(super) fn from_rows(
        rows: Vec<Row>,
        costs: Costs,
        markers: Vec<Marker>,
    ) -> Result<Self, GridError> {
        // A table, since a branch for each tile would take a third of the time of loading.
        let mut table = [BLOCKED; Symbol::ALL.len()];
        for terrain in Symbol::ALL.map(Symbol::terrain) {
            table[terrain as usize] = costs.of(terrain).unwrap_or(BLOCKED);
        }
        let priced = |row: &Row| row.iter().map(|&terrain| table[terrain as usize]).collect();
        let grid = Grid::from_rows(rows.iter().map(priced).collect())?;
        Ok(Self::from_parts(rows, grid, costs, markers))
    }

    pub(super) fn from_parts(
        rows: Vec<Row>,
        grid: Grid,
        costs: Costs,
        markers: Vec<Marker>,
    ) -> Self {
        Self {
            name: None,
            hint: None,
            costs,
            rows: rows.into(),
            grid,
            markers: markers.into(),
            sources: Vec::new(),
            notes: Vec::new(),
            #[cfg(feature = "tiled")]
            art: None,
        }
    }

    /// A Tiled map's own look. Its [terrain](Self::terrain) is then only the nearest of ours.
    #[cfg(feature = "tiled")]
    pub fn art(&self) -> Option<&Arc<super::art::Art>> {
        self.art.as_ref()
    }

    pub(super) fn is_tiled(&self) -> bool {
        cfg_select! {
            feature = "tiled" => self.art.is_some(),
            _ => false,
        }
    }

    /// The cost of each terrain.
    pub fn costs(&self) -> Costs {
        self.costs
    }

    /// The other files that it was read from: a Tiled map's tilesets and their images.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The costs of its tiles.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// What covers a tile, or `None` outside the map.
    #[inline]
    pub fn terrain(&self, tile: Tile) -> Option<Terrain> {
        self.rows.get(tile.y as usize)?.get(tile.x as usize).copied()
    }

    /// The tiles of this level whose terrain differs in `other`. Rows that the two share are
    /// skipped unread, so comparing a level with an edited clone is quick.
    pub fn terrain_differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Tile> + 'a {
        let same = |row: &Row, other: &Row| Arc::ptr_eq(row, other) || row == other;
        (0..)
            .zip(self.rows.iter())
            .filter(move |&(y, row)| !other.rows.get(y as usize).is_some_and(|o| same(row, o)))
            .flat_map(|(y, row)| (0..row.len() as i32).map(move |x| Tile::new(x, y)))
            .filter(|&tile| self.terrain(tile) != other.terrain(tile))
    }

    /// The markers that the file holds, in reading order.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The markers to play with: the file's and, if it has no orc, one on the open tile nearest
    /// the centre in the largest region.
    pub fn spawns(&self) -> Vec<Marker> {
        let mut markers = self.markers.to_vec();
        if !markers.iter().any(|marker| marker.kind == MarkerKind::Player) {
            let regions = Regions::of(self.grid.rows());
            let centre = Tile::new(self.grid.width() as i32 / 2, self.grid.height() as i32 / 2);
            let largest = (0..).zip(regions.sizes()).max_by_key(|&(_, size)| size);
            let tile = largest.map(|(region, _)| regions.nearest(region, centre)[0]);
            markers.extend(tile.map(|tile| Marker { kind: MarkerKind::Player, tile }));
        }
        markers
    }
}
