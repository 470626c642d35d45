//! A level's terrain as a floor of the map.

use super::NavGrid;
use crate::{
    grid::{Floor, GridError, TerrainClass, Tile},
    level::{Level, Terrain},
};

impl From<Terrain> for TerrainClass {
    fn from(terrain: Terrain) -> Self {
        match terrain {
            Terrain::Grass => Self::GROUND,
            Terrain::Road => Self::ROAD,
            Terrain::Mud => Self::MUD,
            Terrain::Shallows => Self::SHALLOWS,
            Terrain::Wall => Self::WALL,
            Terrain::Tree => Self::TREE,
            Terrain::DeepWater => Self::DEEP_WATER,
            // They count down, away from the numbers that are the user's.
            other => Self(u8::MAX - other.index() as u8),
        }
    }
}

impl NavGrid {
    /// Gives a floor a level's size, costs and classes of terrain.
    pub fn set_level(&mut self, floor: Floor, level: &Level) -> Result<(), GridError> {
        let grid = level.grid();
        self.replace_floor(floor, grid.clone())?;
        self.copy_tiles(floor, level, grid.tiles())
    }

    /// Gives some tiles of a floor the costs and the classes that a level has there.
    pub(super) fn copy_tiles(
        &mut self,
        floor: Floor,
        level: &Level,
        mut tiles: impl Iterator<Item = Tile>,
    ) -> Result<(), GridError> {
        tiles.try_for_each(|tile| {
            let (terrain, cost) = (level.terrain(tile), level.grid().cost(tile));
            // A Tiled map may cost or block otherwise than its nearest terrain does.
            let fits =
                |terrain: &Terrain| level.legend().cost(*terrain).is_some() == cost.is_some();
            let class = terrain.filter(fits).map_or(TerrainClass::plain(cost), Into::into);
            self.set_terrain(floor.at(tile), class, cost)
        })
    }
}
