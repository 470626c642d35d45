//! What a legend says of one terrain, enemy or key.

use super::{MarkerKind, Terrain};
use std::path::PathBuf;

/// A colour as red, green and blue, in sRGB.
pub type Colour = [u8; 3];

/// A kind of terrain.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainKind {
    /// What it is called.
    pub name: String,
    /// What it costs those who may cross it, or `None` if it blocks.
    pub cost: Option<f32>,
    /// The only ones who may cross it, unless all may.
    pub only: Option<Vec<MarkerKind>>,
    /// The key that opens it. It blocks until that is picked up.
    pub key: Option<MarkerKind>,
    /// Whether guards see neither into it nor past it.
    pub hides: bool,
    /// The art that it is drawn in.
    pub look: Look,
    /// The colour that this art takes.
    pub colour: Option<Colour>,
}

/// The art of a terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the art of the built-in terrain of its name")]
pub enum Look {
    Grass,
    Road,
    Mud,
    Shallows,
    Wall,
    Tree,
    DeepWater,
    Bush,
    Gate,
}

impl Look {
    pub(super) const WORDS: [(&str, Self); 9] = [
        ("grass", Self::Grass),
        ("road", Self::Road),
        ("mud", Self::Mud),
        ("shallows", Self::Shallows),
        ("wall", Self::Wall),
        ("tree", Self::Tree),
        ("deep water", Self::DeepWater),
        ("bush", Self::Bush),
        ("gate", Self::Gate),
    ];
}

/// What a kind of marker is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Role {
    /// One of the player's orcs.
    Orc,
    /// Something to collect.
    Treasure,
    /// What opens the terrain that names it, with its colour if it isn't gold.
    Key(Option<Colour>),
    /// An enemy.
    Enemy(EnemyKind),
}

/// A kind of enemy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EnemyKind {
    /// How it goes after the orcs.
    pub behaviour: Behaviour,
    /// Tiles a second on ground of cost 1.
    pub speed: f32,
    /// Its width in tiles.
    pub size: f32,
    /// How many orcs it is a match for.
    pub strength: f32,
    /// How many tiles it sees. With none, it always knows where the orcs are.
    pub sight: Option<f32>,
    /// The angle that it sees, in degrees.
    pub cone: f32,
    /// Whether it crosses all terrain at cost 1.
    pub flies: bool,
    /// What some terrain costs it, even if that blocks others.
    pub costs: Vec<(Terrain, f32)>,
    /// The terrain under its marker.
    pub on: Terrain,
    /// The file of its pictures.
    pub sheet: PathBuf,
    /// The colour that those are tinted.
    pub colour: Option<Colour>,
}

/// How an enemy goes after the orcs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// It follows the orc that it can reach soonest.
    Hunt,
    /// It makes for a point of an orc's route at which it can be first.
    Intercept,
    /// It patrols, chases what it sees, looks where it last saw that, and gives up.
    Guard,
}

impl Behaviour {
    pub(super) const WORDS: [(&str, Self); 3] =
        [("hunt", Self::Hunt), ("intercept", Self::Intercept), ("guard", Self::Guard)];
}

impl TerrainKind {
    /// What a table starts from, if it is like no other.
    pub(super) fn named(name: &str) -> Self {
        let (name, look) = (name.into(), Look::Grass);
        Self { name, cost: Some(1.0), only: None, key: None, hides: false, look, colour: None }
    }
}

impl Default for EnemyKind {
    fn default() -> Self {
        Self {
            behaviour: Behaviour::Hunt,
            speed: 3.6,
            size: 0.7,
            strength: 1.0,
            sight: None,
            cone: 360.0,
            flies: false,
            costs: Vec::new(),
            on: Terrain::Grass,
            sheet: "assets/art/knight.png".into(),
            colour: None,
        }
    }
}

#[cfg(feature = "lesson")]
impl Look {
    /// Its column and row in `tiles.png`.
    pub(crate) const fn cell(self) -> (u32, u32) {
        match self {
            Self::Grass => (0, 0),
            Self::Road => (1, 0),
            Self::Mud => (2, 0),
            Self::Shallows => (3, 0),
            Self::DeepWater => (4, 0),
            Self::Wall => (5, 0),
            Self::Tree => (6, 0),
            Self::Gate => (5, 2),
            Self::Bush => (6, 2),
        }
    }
}
