//! What the symbols of a map mean.

use super::{
    Colour, Costs, EnemyKind, LevelError, MarkerKind, Role, Symbol, Terrain, TerrainKind,
    legend_file, source::Source,
};
use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

/// The terrain, enemies and keys that a level can use: the built-in ones, and its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    pub(super) terrains: Vec<TerrainKind>,
    pub(super) markers: Vec<(String, Role)>,
    /// By ASCII code, with each letter in both cases.
    pub(super) spellings: [Option<Symbol>; 128],
    /// The level's own tables in their order, and its `[costs]`, for writing it out again.
    pub(super) own: String,
    pub(super) own_costs: [Option<f32>; 4],
}

impl Legend {
    /// The file of the built-in symbols.
    pub const PATH: &str = "assets/symbols.toml";

    /// The symbols that every level has.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Legend>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../assets/symbols.toml");
            let legend = Legend::fixed().changed_by(Path::new(Legend::PATH), bytes);
            Arc::new(legend.expect("the built-in symbols are valid"))
        });
        BUILT_IN.clone()
    }

    fn fixed() -> Self {
        let (terrains, markers, own, own_costs) = Default::default();
        let mut legend = Self { terrains, markers, spellings: [None; 128], own, own_costs };
        for (symbol, character, name) in Symbol::FIXED {
            let role = match symbol {
                Symbol::Terrain(_) => None,
                Symbol::Marker(MarkerKind::Player) => Some(Role::Orc),
                Symbol::Marker(MarkerKind::Treasure) => Some(Role::Treasure),
                Symbol::Marker(_) => Some(Role::Enemy(EnemyKind::default())),
            };
            legend.add(name, role);
            legend.spell(symbol, character);
        }
        legend
    }

    /// This legend with the tables of a file of symbols laid over it, for levels to start from.
    pub(crate) fn changed_by(&self, path: &Path, bytes: &[u8]) -> Result<Self, LevelError> {
        let legend = legend_file::read(self, &Source::decode(path, bytes)?)?;
        Ok(Self { own: String::new(), ..legend })
    }

    /// Every terrain, in the order of their indices.
    pub fn terrains(&self) -> impl Iterator<Item = (Terrain, &TerrainKind)> {
        (0..=u8::MAX).map(Terrain).zip(&self.terrains)
    }

    /// Every kind of marker, in the order of their indices.
    pub fn roles(&self) -> impl Iterator<Item = (MarkerKind, &Role)> {
        (0..=u8::MAX).map(MarkerKind).zip(self.markers.iter().map(|(_, role)| role))
    }

    /// Every symbol that a map can hold: the terrain, and then the markers.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.all().filter(|&symbol| self.spelling(symbol).is_some())
    }

    fn all(&self) -> impl Iterator<Item = Symbol> {
        let terrains = self.terrains().map(|(terrain, _)| Symbol::Terrain(terrain));
        terrains.chain(self.roles().map(|(kind, _)| Symbol::Marker(kind)))
    }

    /// What a terrain is. One of another legend, which this lacks, is grass.
    #[inline]
    pub fn terrain(&self, terrain: Terrain) -> &TerrainKind {
        self.terrains.get(terrain.index()).unwrap_or(&self.terrains[0])
    }

    /// What a kind of marker is. One of another legend, which this lacks, is a knight.
    #[inline]
    pub fn role(&self, kind: MarkerKind) -> &Role {
        &self.marker(kind).1
    }

    #[inline]
    fn marker(&self, kind: MarkerKind) -> &(String, Role) {
        self.markers.get(kind.index()).unwrap_or(&self.markers[MarkerKind::Enemy.index()])
    }

    /// The enemy that a kind of marker is, if it is one.
    #[inline]
    pub fn enemy(&self, kind: MarkerKind) -> Option<&EnemyKind> {
        if let Role::Enemy(enemy) = self.role(kind) { Some(enemy) } else { None }
    }

    /// What a symbol is called.
    pub fn name(&self, symbol: Symbol) -> &str {
        match symbol {
            Symbol::Terrain(terrain) => &self.terrain(terrain).name,
            Symbol::Marker(kind) => &self.marker(kind).0,
        }
    }

    /// The colour that a symbol's art takes, if it has one. A gate's is its key's.
    pub fn colour(&self, symbol: Symbol) -> Option<Colour> {
        match symbol {
            Symbol::Terrain(terrain) => {
                let TerrainKind { colour, key, .. } = *self.terrain(terrain);
                colour.or_else(|| self.colour(Symbol::Marker(key?)))
            }
            Symbol::Marker(kind) => match self.role(kind) {
                Role::Key(colour) | Role::Enemy(EnemyKind { colour, .. }) => *colour,
                Role::Orc | Role::Treasure => None,
            },
        }
    }

    /// Whether a map that is written by the `other` legend means the same by this one.
    #[cfg(feature = "game")]
    pub(crate) fn reads_as(&self, other: &Self) -> bool {
        let ours = |symbol| Some(self.name(self.spelt(other.spelling(symbol)?)?));
        other.symbols().all(|symbol| ours(symbol) == Some(other.name(symbol)))
    }

    /// What a warning calls a marker.
    pub(super) fn noun(&self, kind: MarkerKind) -> &str {
        if kind == MarkerKind::Enemy { "enemy" } else { self.name(Symbol::Marker(kind)) }
    }

    /// The symbol of this name, in either letter case.
    pub fn named(&self, name: &str) -> Option<Symbol> {
        let name = name.trim().to_lowercase();
        self.all().find(|&symbol| self.name(symbol).to_lowercase() == name)
    }

    /// The symbol that a character spells, in either letter case.
    #[inline]
    pub fn spelt(&self, character: char) -> Option<Symbol> {
        *self.spellings.get(character as usize)?
    }

    /// The character that spells a symbol, unless the level has given that to another.
    pub fn spelling(&self, symbol: Symbol) -> Option<char> {
        self.spellings.iter().position(|&it| it == Some(symbol)).map(|code| code as u8 as char)
    }

    /// The terrain that a symbol puts on its tile.
    #[inline]
    pub fn ground(&self, symbol: Symbol) -> Terrain {
        match symbol {
            Symbol::Terrain(terrain) => terrain,
            Symbol::Marker(kind) => self.enemy(kind).map_or(Terrain::Grass, |enemy| enemy.on),
        }
    }

    /// What a terrain costs an orc with no key, or `None` if it blocks.
    pub fn cost(&self, terrain: Terrain) -> Option<f32> {
        self.cost_for(MarkerKind::Player, &[], terrain)
    }

    /// What a terrain costs one of this kind, once these keys have been picked up.
    pub fn cost_for(&self, kind: MarkerKind, keys: &[MarkerKind], terrain: Terrain) -> Option<f32> {
        let TerrainKind { cost, only, key, .. } = self.terrain(terrain);
        if only.as_ref().is_some_and(|only| !only.contains(&kind)) {
            return None;
        }
        let (costs, flies) = self.enemy(kind).map_or((&[][..], false), |it| (&it.costs, it.flies));
        let own = costs.iter().find(|own| own.0 == terrain).map(|own| own.1);
        let is_locked = key.is_some_and(|key| !keys.contains(&key));
        own.or(flies.then_some(1.0)).or(cost.filter(|_| !is_locked))
    }

    /// What the four plain terrains cost.
    pub(super) fn costs(&self) -> Costs {
        let [road, grass, mud, shallows] =
            Costs::TERRAINS.map(|terrain| self.terrain(terrain).cost.unwrap_or(1.0));
        Costs { road, grass, mud, shallows }
    }

    /// Sets the cost of one of [`Costs::TERRAINS`], by its place there.
    pub(super) fn set_cost(&mut self, place: usize, cost: f32) {
        self.terrains[Costs::TERRAINS[place].index()].cost = Some(cost);
        self.own_costs[place] = Some(cost);
    }

    /// Whether a terrain is none of the built-in ones.
    #[cfg(feature = "tiled")]
    pub(super) fn is_own(&self, terrain: Terrain) -> bool {
        (Self::built_in().terrains.len()..self.terrains.len()).contains(&terrain.index())
    }

    /// Each symbol with its name, on one line.
    pub(super) fn summary(&self) -> String {
        let entry = |symbol| Some(format!("{} {}", self.spelling(symbol)?, self.name(symbol)));
        self.all().filter_map(entry).collect::<Vec<_>>().join("  ")
    }

    /// Adds a marker of this role or, with none, a terrain.
    pub(super) fn add(&mut self, name: &str, role: Option<Role>) -> Symbol {
        let (terrain, kind) = (self.terrains.len() as u8, self.markers.len() as u8);
        let Some(role) = role else {
            self.terrains.push(TerrainKind::named(name));
            return Symbol::Terrain(Terrain(terrain));
        };
        self.markers.push((name.into(), role));
        Symbol::Marker(MarkerKind(kind))
    }

    pub(super) fn spell(&mut self, symbol: Symbol, character: u8) {
        self.spellings.iter_mut().for_each(|old| _ = old.take_if(|old| *old == symbol));
        for code in [character.to_ascii_uppercase(), character.to_ascii_lowercase()] {
            self.spellings[usize::from(code)] = Some(symbol);
        }
    }
}
