//! Reads the tables that define symbols, in a level or in a file of their own.

use super::{
    Behaviour, EnemyKind, Legend, LevelError, Look, MarkerKind, Role, Symbol, Terrain, TerrainKind,
    source::Source, values::Written,
};
use crate::grid::Grid;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};
use toml::Spanned;

/// How far a guard sees if its table doesn't say.
const SIGHT: f32 = 6.0;

type Word = Spanned<String>;
/// Tables by their names.
pub(super) type Named<T> = BTreeMap<Word, T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tables {
    pub terrain: Named<TerrainTable>,
    pub enemy: Named<EnemyTable>,
    pub key: Named<KeyTable>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table with a name, such as [terrain.ice]")]
pub(super) struct TerrainTable {
    symbol: Option<Written>,
    like: Option<Word>,
    cost: Option<Written>,
    blocks: Option<Written>,
    only: Option<Spanned<Vec<Word>>>,
    key: Option<Word>,
    hides: Option<Written>,
    look: Option<Word>,
    #[serde(alias = "color")]
    colour: Option<Written>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table with a name, such as [enemy.wolf]")]
pub(super) struct EnemyTable {
    symbol: Option<Written>,
    like: Option<Word>,
    #[serde(alias = "behavior")]
    behaviour: Option<Word>,
    speed: Option<Written>,
    size: Option<Written>,
    strength: Option<Written>,
    sight: Option<Written>,
    cone: Option<Written>,
    flies: Option<Written>,
    costs: Option<Named<Written>>,
    on: Option<Word>,
    sheet: Option<String>,
    #[serde(alias = "color")]
    colour: Option<Written>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table with a name, such as [key.silver]")]
pub(super) struct KeyTable {
    symbol: Option<Written>,
    #[serde(alias = "color")]
    colour: Option<Written>,
}

/// Lays a file that has nothing but such tables over a legend.
pub(super) fn read(base: &Legend, source: &Source) -> Result<Legend, LevelError> {
    source.parse_toml::<Tables>()?.lay_over(base, source)
}

impl Tables {
    pub fn lay_over(&self, base: &Legend, source: &Source) -> Result<Legend, LevelError> {
        let mut reader = Reader {
            source,
            legend: base.clone(),
            spelt: vec![],
            blank: vec![],
            text: base.own.clone(),
        };
        // All the names come first, since any table may use any.
        let terrains = reader.enrol(("terrain", &self.terrain), None, |table| &table.symbol)?;
        let enemy = Some(Role::Enemy(EnemyKind::default()));
        let enemies = reader.enrol(("enemy", &self.enemy), enemy, |table| &table.symbol)?;
        let keys =
            reader.enrol(("key", &self.key), Some(Role::Key(None)), |table| &table.symbol)?;
        for (symbol, table) in terrains {
            let terrain = reader.legend.ground(symbol);
            reader.legend.terrains[terrain.index()] = reader.terrain(terrain, table)?;
            reader.blank.retain(|&blank| blank != symbol);
        }
        for (symbol, table) in enemies {
            let enemy = reader.enemy(symbol, table)?;
            reader.cast(symbol, Role::Enemy(enemy));
        }
        for (symbol, table) in keys {
            if let Some(colour) = &table.colour {
                reader.cast(symbol, Role::Key(Some(source.colour(colour)?)));
            }
        }
        Ok(Legend { own: reader.text, ..reader.legend })
    }
}

struct Reader<'a> {
    source: &'a Source<'a>,
    legend: Legend,
    /// The symbols that this file has given a character.
    spelt: Vec<Symbol>,
    /// The new ones whose tables are still to be read.
    blank: Vec<Symbol>,
    /// The tables so far, written out again.
    text: String,
}

/// Replaces `slot` if the table has the key.
fn set<W, T, U: From<T>>(
    slot: &mut U,
    written: &Option<W>,
    read: impl FnOnce(&W) -> Result<T, LevelError>,
) -> Result<(), LevelError> {
    written.as_ref().map(read).transpose()?.into_iter().for_each(|value| *slot = value.into());
    Ok(())
}

impl Reader<'_> {
    /// Finds or adds the symbol of each table, in the file's order. `role` is `None` for terrain.
    fn enrol<'t, T: Serialize>(
        &mut self,
        (section, tables): (&str, &'t Named<T>),
        role: Option<Role>,
        character: impl Fn(&T) -> &Option<Written>,
    ) -> Result<Vec<(Symbol, &'t T)>, LevelError> {
        let (mut tables, mut enrolled) = (Vec::from_iter(tables), Vec::new());
        tables.sort_by_key(|(name, _)| name.span().start);
        for (word, table) in tables {
            let name = super::error::printable(word.get_ref().trim());
            let fault = |cause: &str| self.source.error_at(word.span().start, cause);
            let fits = |symbol: Symbol| match (symbol, &role) {
                (Symbol::Marker(kind), Some(role)) => {
                    std::mem::discriminant(self.legend.role(kind)) == std::mem::discriminant(role)
                }
                (symbol, role) => matches!(symbol, Symbol::Terrain(_)) && role.is_none(),
            };
            let symbol = match (self.legend.named(&name), character(table)) {
                (Some(old), _) if fits(old) && enrolled.iter().all(|&(it, _)| it != old) => old,
                (Some(_), _) => {
                    let error = fault(&format!("`{name}` is the name of something else"));
                    return Err(error.with_fix("give this another name"));
                }
                (None, None) => {
                    let error = fault(&format!("`{name}` is new, and has no symbol"));
                    let known = self.legend.symbols().filter(|&symbol| fits(symbol));
                    let known = known.map(|symbol| self.legend.name(symbol));
                    return Err(error.with_fix(match super::source::nearest(&name, known) {
                        Some(right) => {
                            format!("did you mean `{right}`? If not, add symbol = \"X\"")
                        }
                        None => "add a line such as symbol = \"X\"".into(),
                    }));
                }
                (None, Some(_)) => *self.blank.push_mut(self.legend.add(&name, role.clone())),
            };
            character(table).iter().try_for_each(|written| self.spell(symbol, written))?;
            enrolled.push((symbol, table));
            let alone = BTreeMap::from([(section, BTreeMap::from([(word.get_ref(), table)]))]);
            let text = toml::to_string(&alone).map_err(|error| self.source.error(error))?;
            self.text.extend(["\n", &text]);
        }
        Ok(enrolled)
    }

    /// A file may take a character from an earlier one, so that no new built-in breaks a level.
    fn spell(&mut self, symbol: Symbol, written: &Written) -> Result<(), LevelError> {
        let character = match written.get_ref().as_str().map(str::as_bytes) {
            Some(&[code]) if code.is_ascii_graphic() && !br#"'"\"#.contains(&code) => code,
            _ => {
                let right = "one ASCII letter, digit or mark in quotes, other than ' \" and \\";
                return Err(self.source.must_be("a symbol", right, written));
            }
        };
        let is_fixed = |symbol| Symbol::FIXED.iter().any(|fixed| fixed.0 == symbol);
        let fault = |cause: String| self.source.error_at(written.span().start, cause);
        match self.legend.spelt(character.into()) {
            Some(old) if old == symbol => {}
            _ if is_fixed(symbol) => {
                let error = fault(format!("the symbol of {} is fixed", self.legend.name(symbol)));
                return Err(error.with_fix("define another name, and make it `like` this one"));
            }
            Some(old) if is_fixed(old) || self.spelt.contains(&old) => {
                let (character, name) = (char::from(character), self.legend.name(old));
                let error = fault(format!("the symbol `{character}` already stands for {name}"));
                return Err(error.with_fix("pick another; letter case makes no difference"));
            }
            _ => self.legend.spell(symbol, character),
        }
        self.spelt.push(symbol);
        Ok(())
    }

    fn cast(&mut self, symbol: Symbol, role: Role) {
        if let Symbol::Marker(kind) = symbol {
            self.legend.markers[kind.index()].1 = role;
            self.blank.retain(|&blank| blank != symbol);
        }
    }

    fn terrain_named(&self, word: &Word) -> Result<Terrain, LevelError> {
        let names = self.legend.terrains().map(|(terrain, kind)| (kind.name.as_str(), terrain));
        self.source.word("terrain", names, word)
    }

    fn marker_named(
        &self,
        (what, fits): (&str, fn(&Role) -> bool),
        word: &Word,
    ) -> Result<MarkerKind, LevelError> {
        let kinds = self.legend.roles().filter(|(_, role)| fits(role));
        let names = kinds.map(|(kind, _)| (self.legend.name(Symbol::Marker(kind)), kind));
        self.source.word(what, names, word)
    }

    /// Refuses to copy what has not been read yet.
    fn check_model(&self, model: Symbol, word: &Word) -> Result<(), LevelError> {
        let cause = format_args!("`{}` is not defined above this", word.get_ref());
        let error = self.source.error_at(word.span().start, cause).with_fix("move its table up");
        if self.blank.contains(&model) { Err(error) } else { Ok(()) }
    }

    fn terrain(&self, terrain: Terrain, table: &TerrainTable) -> Result<TerrainKind, LevelError> {
        let (source, mut kind) = (self.source, self.legend.terrain(terrain).clone());
        if let Some(word) = &table.like {
            let model = self.terrain_named(word)?;
            self.check_model(Symbol::Terrain(model), word)?;
            kind = TerrainKind { name: kind.name, ..self.legend.terrain(model).clone() };
        }
        let what = format!("the cost of {}", kind.name);
        set(&mut kind.cost, &table.cost, |it| source.number(what, Grid::COSTS, it))?;
        if let Some(written) = &table.blocks {
            let blocks = source.flag("`blocks`", written)?;
            if blocks && table.cost.is_some() {
                let error = source.error_at(written.span().start, "it blocks, but has a cost");
                return Err(error.with_fix("remove one; to let some through, list them in `only`"));
            }
            kind.cost = kind.cost.or(Some(1.0)).filter(|_| !blocks);
        }
        let walkers =
            ("orc or enemy", (|it| matches!(it, Role::Orc | Role::Enemy(_))) as fn(&_) -> _);
        set(&mut kind.only, &table.only, |words| {
            words
                .get_ref()
                .iter()
                .map(|it| self.marker_named(walkers, it))
                .collect::<Result<Vec<_>, _>>()
        })?;
        let keys = ("key", (|it| matches!(it, Role::Key(_))) as fn(&_) -> _);
        set(&mut kind.key, &table.key, |word| self.marker_named(keys, word))?;
        set(&mut kind.hides, &table.hides, |it| source.flag("`hides`", it))?;
        if self.blank.contains(&Symbol::Terrain(terrain)) && table.like.is_none() {
            let plain = if kind.cost.is_some() { Look::Grass } else { Look::Wall };
            kind.look = kind.key.map_or(plain, |_| Look::Gate);
        }
        set(&mut kind.look, &table.look, |word| source.word("look", Look::WORDS, word))?;
        set(&mut kind.colour, &table.colour, |it| source.colour(it))?;
        if table.key.is_some() || table.only.is_some() {
            kind.cost = kind.cost.or(Some(1.0));
        }
        if terrain == Terrain::Grass
            && (kind.cost.is_none() || kind.key.is_some() || kind.only.is_some())
        {
            let spans =
                [table.blocks.as_ref().map(Spanned::span), table.only.as_ref().map(Spanned::span)];
            let others = [&table.key, &table.like].into_iter().flatten().map(Spanned::span);
            let at = spans.into_iter().flatten().chain(others).next().unwrap_or_default().start;
            let error = source.error_at(at, "grass must be open to all, since markers stand on it");
            return Err(error.with_fix("define a terrain of your own, with look = \"grass\""));
        }
        Ok(kind)
    }

    fn enemy(&self, symbol: Symbol, table: &EnemyTable) -> Result<EnemyKind, LevelError> {
        let (source, mut model) = (self.source, symbol);
        if let Some(word) = &table.like {
            let enemies = ("enemy", (|it| matches!(it, Role::Enemy(_))) as fn(&_) -> _);
            model = Symbol::Marker(self.marker_named(enemies, word)?);
            self.check_model(model, word)?;
        }
        let model = if let Symbol::Marker(kind) = model { self.legend.enemy(kind) } else { None };
        let mut kind = model.cloned().unwrap_or_default();
        let behaviour = |word: &_| source.word("behaviour", Behaviour::WORDS, word);
        set(&mut kind.behaviour, &table.behaviour, behaviour)?;
        set(&mut kind.speed, &table.speed, |it| source.number("the speed", 0.0..=50.0, it))?;
        set(&mut kind.size, &table.size, |it| source.number("the size", 0.1..=8.0, it))?;
        set(&mut kind.strength, &table.strength, |it| {
            source.number("the strength", 0.0..=1000.0, it)
        })?;
        set(&mut kind.sight, &table.sight, |it| source.number("the sight", 1.0..=64.0, it))?;
        set(&mut kind.cone, &table.cone, |it| source.number("the cone", 1.0..=360.0, it))?;
        set(&mut kind.flies, &table.flies, |it| source.flag("`flies`", it))?;
        set(&mut kind.on, &table.on, |word| self.terrain_named(word))?;
        set(&mut kind.colour, &table.colour, |it| source.colour(it))?;
        set(&mut kind.sheet, &table.sheet, |name| Ok(sheet_path(source.path(), name)))?;
        for (word, cost) in table.costs.iter().flatten() {
            let terrain = self.terrain_named(word)?;
            kind.costs.retain(|old| old.0 != terrain);
            kind.costs.push((terrain, source.number("a cost", Grid::COSTS, cost)?));
        }
        kind.sight = kind.sight.or((kind.behaviour == Behaviour::Guard).then_some(SIGHT));
        Ok(kind)
    }
}

/// A bare name is one of the game's sheets, and a file's name is relative to the file that has it.
fn sheet_path(file: &Path, name: &str) -> PathBuf {
    let name = PathBuf::from(name.trim().replace('\\', "/"));
    match name.extension() {
        Some(_) => file.parent().unwrap_or(file).join(name),
        None => Path::new("assets/art").join(name).with_extension("png"),
    }
}
