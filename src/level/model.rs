//! What a level holds.

use super::{Legend, MarkerKind, Terrain, TerrainKind, tracks::Tracks};
use crate::grid::{BLOCKED, Derived, Grid, GridError, Regions, Tile};
use std::{ops::RangeInclusive, path::PathBuf, sync::Arc};

/// A row of terrain, shared between clones of a level until one of them edits it.
pub(super) type Row = Arc<[Terrain]>;

/// The costs of the four plain terrains.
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
        Legend::built_in().costs()
    }
}

impl Costs {
    /// In the order of the fields.
    pub(super) const TERRAINS: [Terrain; 4] =
        [Terrain::Road, Terrain::Grass, Terrain::Mud, Terrain::Shallows];
}

/// Something that starts on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Marker {
    /// What it is.
    pub kind: MarkerKind,
    /// Where it starts.
    pub tile: Tile,
}

/// A valid level: terrain and markers, what they mean, and the terms that it is played on.
///
/// A clone shares its rows with the original, so it is instant, and a later edit copies one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// Its title.
    pub name: Option<String>,
    /// A sentence for the player.
    pub hint: Option<String>,
    /// The hits that lose it: 3 by default.
    pub hearts: u8,
    /// The barricades that the player may drop: none by default.
    pub barricades: u8,
    /// The seconds that a quick win takes at most.
    pub par: Option<f32>,
    pub(super) legend: Arc<Legend>,
    pub(super) tracks: Arc<Tracks>,
    pub(super) rows: Arc<[Row]>,
    pub(super) grid: Grid,
    /// In reading order.
    pub(super) markers: Arc<Vec<Marker>>,
    pub(super) sources: Vec<PathBuf>,
    /// The warnings that its reader had.
    pub(super) notes: Vec<String>,
    #[cfg(feature = "tiled")]
    pub(super) art: Option<Arc<super::art::Art>>,
    #[cfg(feature = "tiled")]
    pub(super) import: Option<Arc<super::Import>>,
}

impl Level {
    pub(super) const DEFAULT_HEARTS: u8 = 3;
    pub(super) const HEARTS: RangeInclusive<u8> = 1..=10;
    pub(super) const BARRICADES: RangeInclusive<u8> = 0..=99;
    pub(super) const PARS: RangeInclusive<f32> = 1.0..=3600.0;

    /// A level from rows of equal length, and markers in reading order.
    pub(super) fn from_rows(
        rows: Vec<Row>,
        legend: Arc<Legend>,
        markers: Vec<Marker>,
    ) -> Result<Self, GridError> {
        // A table, since a branch for each tile would take a third of the time of loading.
        let mut table = [BLOCKED; 256];
        for (terrain, _) in legend.terrains() {
            table[terrain.index()] = legend.cost(terrain).unwrap_or(BLOCKED);
        }
        let priced = |row: &Row| row.iter().map(|&terrain| table[terrain.index()]).collect();
        let grid = Grid::from_rows(rows.iter().map(priced).collect())?;
        Ok(Self::from_parts(rows, grid, legend, markers))
    }

    pub(super) fn from_parts(
        rows: Vec<Row>,
        grid: Grid,
        legend: Arc<Legend>,
        markers: Vec<Marker>,
    ) -> Self {
        Self {
            name: None,
            hint: None,
            hearts: Self::DEFAULT_HEARTS,
            barricades: 0,
            par: None,
            legend,
            tracks: Arc::default(),
            rows: rows.into(),
            grid,
            markers: markers.into(),
            sources: Vec::new(),
            notes: Vec::new(),
            #[cfg(feature = "tiled")]
            art: None,
            #[cfg(feature = "tiled")]
            import: None,
        }
    }

    /// An imported map's own look. Its [terrain](Self::terrain) is then only the nearest of ours.
    #[cfg(feature = "tiled")]
    pub fn art(&self) -> Option<&Arc<super::art::Art>> {
        self.art.as_ref()
    }

    /// How it was made from another editor's map, if it was and has not been edited since.
    #[cfg(feature = "tiled")]
    pub fn import(&self) -> Option<&super::Import> {
        self.import.as_deref()
    }

    /// What its reader warned of, which is the part of its [warnings](Self::warnings) that costs nothing to find.
    #[cfg(any(feature = "cli", feature = "game"))]
    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(super) fn is_imported(&self) -> bool {
        cfg_select! {
            feature = "tiled" => self.import.is_some(),
            _ => false,
        }
    }

    /// The costs of the four plain terrains.
    pub fn costs(&self) -> Costs {
        self.legend.costs()
    }

    /// What its symbols mean.
    #[inline]
    pub fn legend(&self) -> &Arc<Legend> {
        &self.legend
    }

    /// The other files that it was read from, such as a map's tilesets and their images.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// What its tiles cost an orc with no key.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// What its tiles cost one of this kind, once these keys have been picked up.
    pub fn grid_for(&self, kind: MarkerKind, keys: &[MarkerKind]) -> Grid {
        let (mut grid, mut others) = (self.grid.clone(), [None; 256]);
        for (terrain, _) in self.legend.terrains() {
            let cost = self.legend.cost_for(kind, keys, terrain);
            others[terrain.index()] =
                (cost != self.legend.cost(terrain)).then_some(cost.unwrap_or(BLOCKED));
        }
        if others.iter().all(Option::is_none) {
            return grid;
        }
        for (y, row) in self.rows.iter().enumerate() {
            if row.iter().any(|terrain| others[terrain.index()].is_some()) {
                for (cost, terrain) in grid.row_mut(y).iter_mut().zip(row.iter()) {
                    *cost = others[terrain.index()].unwrap_or(*cost);
                }
            }
        }
        grid
    }

    /// What covers a tile, or `None` outside the map.
    #[inline]
    pub fn terrain(&self, tile: Tile) -> Option<Terrain> {
        self.rows.get(tile.y as usize)?.get(tile.x as usize).copied()
    }

    /// What the legend says of a tile's terrain, or `None` outside the map.
    #[inline]
    pub fn terrain_kind(&self, tile: Tile) -> Option<&TerrainKind> {
        self.terrain(tile).map(|terrain| self.legend.terrain(terrain))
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
