//! The one model that every reader fills in. Positions are in pixels from the level's top left
//! corner, as seen from above.

use crate::level::{
    LevelError,
    art::{Art, Block, Cell, Sprite, Stamp},
};
use glam::{IVec2, Vec2, Vec4};

/// The most objects in a map, and the most elements in one of its files.
pub(super) const MAX_OBJECTS: usize = 1 << 20;
/// The most cells in all layers together: eight layers of 4096×4096.
pub(super) const MAX_CELLS: u64 = 1 << 27;
/// The longest side of a tile, in pixels.
pub(super) const MAX_TILE_SIDE: u32 = 4096;

pub(super) struct Map {
    pub size: IVec2,
    pub tile_size: Vec2,
    pub properties: Properties,
    /// The kinds of tile that it uses, by cell number. The first stands for none.
    pub kinds: Vec<Kind>,
    /// From the bottom up, each group before its members.
    pub layers: Vec<Layer>,
    /// Which tiles belong to the map, unless all do.
    pub outline: Option<Vec<bool>>,
    /// Its images and its background, unless it is to be shown in our art.
    pub art: Option<Art>,
    /// The names of the levels in its file, and which this is, if the file can hold several.
    pub levels: Option<(Vec<String>, usize)>,
    pub notes: Vec<String>,
    /// What makes its walls or costs uncertain. It opens only once the user chooses.
    pub doubt: Option<LevelError>,
    /// A file that it lacks. That is such a doubt too, unless the map itself names its walls.
    pub lack: Option<LevelError>,
}

impl Map {
    pub fn new(size: IVec2, tile_size: Vec2) -> Self {
        let (properties, layers, outline, art, levels, notes, doubt, lack) = Default::default();
        let kinds = vec![Kind::default()];
        Self {
            size,
            tile_size,
            properties,
            kinds,
            layers,
            outline,
            art,
            levels,
            notes,
            doubt,
            lack,
        }
    }

    /// A map of one nameless layer. Cell 1 is the first of `symbols`.
    pub fn of_symbols(
        size: IVec2,
        cells: Vec<Cell>,
        symbols: impl IntoIterator<Item = String>,
    ) -> Self {
        let mut map = Self::new(size, Vec2::ONE);
        map.kinds.extend(symbols.into_iter().map(|name| Kind {
            name,
            sort: Sort::Symbol,
            ..Kind::default()
        }));
        let block = Block { corner: IVec2::ZERO, size, cells };
        map.layers
            .push(Layer::new(Labels::default(), Content::Cells { origin: Vec2::ZERO, block }));
        map
    }

    /// Adds a kind of tile, and gives its number.
    pub fn add(&mut self, kind: Kind) -> usize {
        self.kinds.push(kind);
        self.kinds.len() - 1
    }
}

/// Names and values, with nested ones as `outer.inner`. Of two with one name, the later counts.
pub(super) type Properties = Vec<(String, String)>;

/// A property's value, whatever its letter case.
pub(super) fn property<'a>(properties: &'a Properties, name: &str) -> Option<&'a str> {
    properties
        .iter()
        .rfind(|(key, _)| key.trim().eq_ignore_ascii_case(name))
        .map(|(_, value)| &**value)
}

/// What a map's author wrote on something.
#[derive(Clone, Default)]
pub(super) struct Labels {
    pub name: String,
    pub classes: Vec<String>,
    pub properties: Properties,
}

impl Labels {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// A kind of tile.
#[derive(Default)]
pub(super) struct Kind {
    /// As its editor shows it, such as `dungeon/14`. With none, it is only a picture.
    pub name: String,
    pub sort: Sort,
    pub labels: Labels,
    /// Its collision shapes, in its unit square.
    pub shapes: Vec<Vec<Vec2>>,
    pub sprite: Option<Sprite>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Sort {
    /// A tile of a tileset, which is there to be seen.
    #[default]
    Art,
    /// A number that the author gave a meaning.
    Value,
    /// A character, a number or a colour that has only custom to go by.
    Symbol,
}

pub(super) struct Layer {
    pub labels: Labels,
    /// Its group's place among the layers.
    pub group: Option<usize>,
    /// What each colour is multiplied by, or `None` if it is hidden. A hidden layer still blocks.
    pub tint: Option<Vec4>,
    pub content: Content,
}

impl Layer {
    pub fn new(labels: Labels, content: Content) -> Self {
        Self { labels, group: None, tint: Some(Vec4::ONE), content }
    }
}

pub(super) enum Content {
    Group,
    /// A grid whose top left corner is at `origin`.
    Cells {
        origin: Vec2,
        block: Block,
    },
    Objects(Vec<Object>),
    /// Tiles that need not keep to the grid. If rules placed them, the layer's name says what
    /// they were made from, and not what they are.
    Stamps {
        stamps: Vec<Stamp>,
        is_derived: bool,
    },
    /// One kind's sprite, repeated along the axes where `repeats` is 1.
    Image {
        sprite: usize,
        origin: Vec2,
        repeats: IVec2,
    },
}

pub(super) struct Object {
    pub labels: Labels,
    pub shape: Shape,
    /// A point has one.
    pub corners: Vec<Vec2>,
    /// The kind of tile that it shows, and has the labels of.
    pub tile: Option<Stamp>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Point,
    /// Through its corners, and not closed.
    Line,
    Polygon,
    /// A rectangle or a round shape.
    Area,
}
