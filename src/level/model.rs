//! What a level holds.

use crate::grid::{Grid, GridError, Regions, Tile};

/// What covers a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// `.`
    Grass,
    /// `=`
    Road,
    /// `,`
    Mud,
    /// `~`
    Shallows,
    /// `#`, which blocks.
    Wall,
    /// `T`, which blocks.
    Tree,
    /// `W`, which blocks.
    DeepWater,
}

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

/// What a marker puts into the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MarkerKind {
    /// `P`: one of the player's orcs.
    Player,
    /// `E`: an enemy.
    Enemy,
    /// `O`: a large enemy, which needs gaps two tiles wide.
    Ogre,
    /// `*`: treasure.
    Treasure,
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
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// Its title.
    pub name: Option<String>,
    /// A sentence for the player.
    pub hint: Option<String>,
    costs: Costs,
    terrain: Vec<Terrain>,
    grid: Grid,
    markers: Vec<Marker>,
}

impl Level {
    /// A level from its terrain, row by row.
    pub(super) fn from_terrain(
        width: u32,
        terrain: Vec<Terrain>,
        costs: Costs,
        markers: Vec<Marker>,
    ) -> Result<Self, GridError> {
        let height = terrain.len() as u32 / width.max(1);
        let grid = Grid::from_fn(width, height, |tile| {
            costs.of(terrain[tile.y as usize * width as usize + tile.x as usize])
        })?;
        Ok(Self { name: None, hint: None, costs, terrain, grid, markers })
    }

    /// The costs of its tiles.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// What covers a tile, or `None` outside the map.
    #[inline]
    pub fn terrain(&self, tile: Tile) -> Option<Terrain> {
        let index = || tile.y as usize * self.grid.width() as usize + tile.x as usize;
        self.grid.contains(tile).then(|| self.terrain[index()])
    }

    /// The markers that the file holds.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The markers to play with: the file's and, if it has no orc, one on the open tile nearest
    /// the centre in the largest region.
    pub fn spawns(&self) -> Vec<Marker> {
        let mut markers = self.markers.clone();
        if !markers.iter().any(|marker| marker.kind == MarkerKind::Player) {
            let regions = Regions::new(&self.grid);
            let centre = Tile::new(self.grid.width() as i32 / 2, self.grid.height() as i32 / 2);
            let largest = (0..).zip(regions.sizes()).max_by_key(|&(_, size)| size);
            let tile = largest.map(|(region, _)| regions.nearest(region, centre)[0]);
            markers.extend(tile.map(|tile| Marker { kind: MarkerKind::Player, tile }));
        }
        markers
    }
}
