//! The ground of every tile, as layers and shapes are laid on one another.

use super::effect::Effect;
use crate::{
    grid::{BLOCKED, Grid, GridError},
    level::{Costs, Legend, Level, Marker, Terrain, legend_file, source::Source},
};
use glam::IVec2;
use std::{collections::HashMap, path::Path};

/// The symbols for costs that none of our terrain has.
const SPARE_SYMBOLS: &str = "1234567890ADFIJLMNQRSUVXYZ!$&()-/:;<>?@[]^_`{|}";

/// What something does to the tiles that it covers.
#[derive(Clone, Copy, Default)]
pub(super) struct Coat {
    /// Its place in the palette, and that of the part which gave it.
    ground: Option<(u32, usize)>,
    floor: Option<usize>,
}

impl Coat {
    pub fn is_clear(&self) -> bool {
        self.ground.is_none() && self.floor.is_none()
    }
}

pub(super) struct Ground {
    size: IVec2,
    /// Each pair of a terrain and a cost in use. The first two are grass and wall.
    palette: Vec<(Terrain, f32)>,
    places: HashMap<(Terrain, u32), u32>,
    tiles: Vec<u32>,
    /// Which tiles have floor, if the others are to block.
    floor: Option<Vec<bool>>,
    /// How many tiles each part gave.
    pub gave: Vec<usize>,
}

impl Ground {
    pub fn new(size: IVec2, parts: usize, needs_floor: bool, legend: &Legend) -> Self {
        let count = size.element_product() as usize;
        let floor = needs_floor.then(|| vec![false; count]);
        let (palette, places) = Default::default();
        let mut ground =
            Self { size, palette, places, tiles: vec![0; count], floor, gave: vec![0; parts] };
        ground.place(Terrain::Grass, legend.cost(Terrain::Grass));
        ground.place(Terrain::Wall, None);
        ground
    }

    fn place(&mut self, terrain: Terrain, cost: Option<f32>) -> u32 {
        let cost = cost.unwrap_or(BLOCKED);
        *self.places.entry((terrain, cost.to_bits())).or_insert_with(|| {
            self.palette.push((terrain, cost));
            self.palette.len() as u32 - 1
        })
    }

    pub fn coat(&mut self, effect: &Effect, legend: &Legend) -> Coat {
        // A class such as "tree" keeps its look when the map is saved in our format.
        let look = effect.terrain.map(|(terrain, _)| terrain).or(effect.look);
        let look = |blocks| look.filter(|&look| legend.cost(look).is_none() == blocks);
        let ground = match (effect.wall, effect.terrain, effect.cost) {
            _ if effect.is_ignored => return Coat::default(),
            (Some(((), part)), ..) => Some((look(true).unwrap_or(Terrain::Wall), None, part)),
            (_, Some((terrain, part)), cost)
                if cost.is_none() || legend.cost(terrain).is_none() =>
            {
                Some((terrain, legend.cost(terrain), part))
            }
            (.., Some((cost, part))) => {
                Some((look(false).unwrap_or(nearest_terrain(cost)), Some(cost), part))
            }
            _ => None,
        };
        let ground = ground.map(|(terrain, cost, part)| (self.place(terrain, cost), part));
        Coat { ground, floor: effect.floor.map(|((), part)| part) }
    }

    #[inline]
    pub fn contains(&self, tile: IVec2) -> bool {
        tile.cmpge(IVec2::ZERO).all() && tile.cmplt(self.size).all()
    }

    /// A later cost replaces an earlier one, but nothing unblocks.
    #[inline]
    pub fn lay(&mut self, tile: IVec2, coat: Coat) {
        if !self.contains(tile) {
            return;
        }
        let index = (tile.y * self.size.x + tile.x) as usize;
        if let Some((ground, part)) = coat.ground
            && self.palette[self.tiles[index] as usize].1 != BLOCKED
        {
            self.tiles[index] = ground;
            self.gave[part] += 1;
        }
        if let Some((floor, part)) = self.floor.as_mut().zip(coat.floor) {
            self.gave[part] += usize::from(!std::mem::replace(&mut floor[index], true));
        }
    }

    /// Blocks the tiles that aren't `kept`.
    pub fn keep_only(&mut self, kept: &[bool]) {
        let palette = &self.palette;
        let lost = self
            .tiles
            .iter_mut()
            .zip(kept)
            .filter(|(tile, kept)| !**kept && palette[**tile as usize].1 != BLOCKED);
        lost.for_each(|(tile, _)| *tile = 1);
    }

    pub fn into_level(
        mut self,
        mut markers: Vec<Marker>,
        mut legend: Legend,
    ) -> Result<Level, GridError> {
        self.floor.take().into_iter().for_each(|floor| self.keep_only(&floor));
        let mut is_used = vec![false; self.palette.len()];
        self.tiles.iter().for_each(|&tile| is_used[tile as usize] = true);
        // Markers stand on it, even if no bare tile has it.
        is_used[0] = true;
        let used =
            Vec::from_iter(self.palette.iter().zip(&is_used).filter(|it| *it.1).map(|it| *it.0));
        let terrain = |(&(terrain, cost), is_used): (&(Terrain, f32), bool)| match is_used {
            true => terrain_costing(terrain, cost, &used, &mut legend),
            false => terrain,
        };
        let terrains = Vec::from_iter(self.palette.iter().zip(is_used).map(terrain));
        let rows = self.tiles.chunks(self.size.x as usize);
        let costs = |row: &[u32]| row.iter().map(|&tile| self.palette[tile as usize].1).collect();
        let grid = Grid::from_rows(rows.clone().map(costs).collect())?;
        let rows = rows.map(|row| row.iter().map(|&tile| terrains[tile as usize]).collect());
        markers.sort_by_key(Marker::place);
        markers.dedup();
        Ok(Level::from_parts(rows.collect(), grid, legend.into(), markers))
    }
}

/// The plain terrain whose usual cost is nearest.
fn nearest_terrain(cost: f32) -> Terrain {
    let legend = Legend::built_in();
    let distance = |terrain| legend.cost(terrain).map_or(0.0, |own| (cost / own).ln().abs());
    Costs::TERRAINS
        .into_iter()
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(Terrain::Grass)
}

/// A terrain like `like` that has this very cost, so that our own format can hold the map. The
/// legend is changed to suit, for as long as it has symbols to spare.
fn terrain_costing(
    like: Terrain,
    cost: f32,
    used: &[(Terrain, f32)],
    legend: &mut Legend,
) -> Terrain {
    let own = legend.cost(like).unwrap_or(BLOCKED);
    if own == cost {
        return like;
    }
    let spare = SPARE_SYMBOLS.chars().find(|&symbol| legend.spelt(symbol).is_none());
    let Some(symbol) = spare else { return like };
    let plain = Costs::TERRAINS.iter().position(|&plain| plain == like);
    if let Some(place) = plain.filter(|_| !used.contains(&(like, own))) {
        legend.set_cost(place, cost);
        return like;
    }
    let base = &legend.terrain(like).name;
    let (name, base) =
        (toml::Value::from(format!("{base} {cost}")), toml::Value::from(base.as_str()));
    let table = format!("[terrain.{name}]\nsymbol = '{symbol}'\nlike = {base}\ncost = {cost:?}");
    let source = Source::decode(Path::new(""), table.as_bytes());
    let Ok(grown) = source.and_then(|source| legend_file::read(legend, &source)) else {
        return like;
    };
    *legend = grown;
    legend.spelt(symbol).map_or(like, |symbol| legend.ground(symbol))
}
