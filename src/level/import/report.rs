//! What was made of another editor's map: each part of it, what that was taken for, and why.

use crate::level::{Choice, Legend, Symbol, Terrain, printable};
use std::{fmt, path::PathBuf};

/// How many parts a line names before it only counts the rest.
const NAMED: usize = 12;

/// How a level was made from a map of another format.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Import {
    /// The map's file.
    pub map: PathBuf,
    /// What the user chose.
    pub choice: Choice,
    /// The names of the levels in that file, and which this is, if it can hold several.
    pub levels: Option<(Vec<String>, usize)>,
    /// All that can be chosen, by kind.
    pub parts: Vec<Part>,
}

/// Something that a map has, and that can be given a meaning. It prints as a [`Choice`] names it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// What sort of thing it is.
    pub kind: PartKind,
    /// What the map calls it. A property's name is followed by `=value`, unless that is true.
    pub name: String,
    /// How many cells and objects have it.
    pub uses: usize,
    /// What it was taken for, unless it was passed over.
    pub taken: Option<(Meaning, Reason)>,
    /// The tiles or markers that this gave. A tile counts for the first part that blocks it.
    pub gave: usize,
    pub(crate) sprite: Option<usize>,
}

/// What sort of thing a [`Part`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PartKind {
    /// A layer or a group, by its name.
    Layer,
    /// The collision shapes of a tileset's tiles.
    Shapes,
    /// A property of a layer, a tile or an object.
    Property,
    /// The class of a layer, a tile or an object; or LDtk's name for a value, or its tag.
    Class,
    /// Objects or entities, by their name.
    Object,
    /// A tile of a tileset, or a grid's number, character or colour.
    Tile,
}

impl PartKind {
    /// The word for it, which a part's name follows after a colon.
    pub fn word(self) -> &'static str {
        ["layer", "shapes", "property", "class", "object", "tile"][self as usize]
    }
}

/// What a [`Part`] does to the level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Meaning {
    /// It is this terrain or marker.
    Symbol(Symbol),
    /// It can be walked on, and whatever isn't floor blocks.
    Floor,
    /// What has it counts for nothing.
    Ignored,
    /// It costs this much.
    Cost(f32),
}

impl Meaning {
    /// It blocks.
    pub const WALL: Self = Self::Symbol(Symbol::Terrain(Terrain::Wall));

    /// What a [`Choice`] calls it.
    pub fn name(self, legend: &Legend) -> String {
        match self {
            Self::WALL => Choice::WALLS.into(),
            Self::Floor => Choice::FLOOR.into(),
            Self::Ignored => Choice::IGNORE.into(),
            Self::Symbol(symbol) => legend.name(symbol).into(),
            Self::Cost(cost) => format!("cost {cost}"),
        }
    }

    /// Whether it makes tiles block.
    pub fn blocks(self, legend: &Legend) -> bool {
        matches!(self, Self::Symbol(Symbol::Terrain(it)) if legend.cost(it).is_none())
            || self == Self::Floor
    }
}

/// The rule by which a [`Part`] got its [`Meaning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The user chose it.
    Chosen,
    /// Its name has one of the usual words.
    Name,
    /// It is a collision shape.
    Shape,
    /// It is a usual symbol or colour.
    Custom,
    /// Nothing else blocks, and this is the likeliest.
    Guess,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["as chosen", "by name", "by shape", "by custom", "as a guess"][*self as usize])
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.kind.word(), self.name)
    }
}

impl Import {
    /// The parts that were given a meaning, with walls first.
    pub fn taken(&self, legend: &Legend) -> Vec<(&Part, Meaning, Reason)> {
        let taken = self
            .parts
            .iter()
            .filter_map(|part| part.taken.map(|(meaning, reason)| (part, meaning, reason)));
        let mut taken = Vec::from_iter(taken);
        taken.sort_by_cached_key(|(_, it, _)| {
            (*it != Meaning::WALL, !it.blocks(legend), it.name(legend))
        });
        taken
    }

    /// The parts that are in use and were given no meaning, apart from a tileset's tiles. A
    /// property is named once, whatever its values.
    pub fn passed_over(&self) -> Vec<String> {
        let is_art = |part: &Part| {
            part.kind == PartKind::Tile && part.name.len() > 1 && part.name.contains('/')
        };
        let name = |part: &Part| match (part.kind, part.name.split_once('=')) {
            (PartKind::Property, Some((name, _))) => format!("property:{name}"),
            _ => part.to_string(),
        };
        let (taken, rest): (Vec<_>, Vec<_>) =
            self.parts.iter().partition(|part| part.taken.is_some());
        let mut seen = std::collections::HashSet::<String>::from_iter(taken.into_iter().map(name));
        let rest = rest.into_iter().filter(|part| part.uses > 0 && !is_art(part));
        rest.map(name).filter(|name| seen.insert(name.clone())).collect()
    }

    /// A line for each meaning, with the parts that were taken for it, and one for the rest.
    pub fn lines(&self, legend: &Legend) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some((names, place)) = self.levels.as_ref().filter(|(names, _)| names.len() > 1) {
            lines.push(printable(format_args!(
                "level: {}, {} of {}",
                names[*place],
                place + 1,
                names.len()
            )));
        }
        for alike in self.taken(legend).chunk_by(|a, b| a.1 == b.1) {
            let entry =
                |&(part, meaning, reason): &(&Part, Meaning, Reason)| match (meaning, part.gave) {
                    (Meaning::Ignored, _) => format!("{part} ({reason})"),
                    (_, 1) => format!("{part} (1 tile, {reason})"),
                    (_, gave) => format!("{part} ({gave} tiles, {reason})"),
                };
            // One that only repeats what another gave is no news.
            let has_news = alike.iter().any(|it| it.0.gave > 0);
            let telling =
                alike.iter().filter(|it| it.0.gave > 0 || it.2 == Reason::Chosen || !has_news);
            let entries = list(Vec::from_iter(telling).into_iter().map(entry), NAMED);
            lines.push(format!("{}: {entries}", printable(alike[0].1.name(legend))));
        }
        let passed = self.passed_over();
        lines.extend(
            (!passed.is_empty())
                .then(|| format!("passed over: {}", list(passed.into_iter(), 4 * NAMED))),
        );
        lines
    }
}

/// The first few of some names, and how many more there are.
pub(super) fn list(names: impl ExactSizeIterator<Item: fmt::Display>, most: usize) -> String {
    let more = names.len().checked_sub(most + 1).map(|more| format!("and {} more", more + 1));
    Vec::from_iter(names.take(most).map(printable).chain(more)).join(", ")
}
