//! Floors, and the links that join places on them.

use super::{TerrainClass, Tile};
use bevy::prelude::*;
use std::fmt;

/// One of a map's grids, counted from the ground floor at 0. On an agent or a target it says where
/// that is: a link changes it, and writing it teleports.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Clone, PartialEq, Hash)]
pub struct Floor(pub u8);

impl Floor {
    /// The grid that a map was made with.
    pub const GROUND: Self = Self(0);

    /// A tile of this floor.
    pub const fn at(self, tile: Tile) -> Location {
        Location { floor: self, tile }
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A tile of some floor. A bare [`Tile`] converts to one on the ground floor.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Default, Clone, PartialEq, Hash)]
pub struct Location {
    /// The floor.
    pub floor: Floor,
    /// The tile.
    pub tile: Tile,
}

impl From<Tile> for Location {
    fn from(tile: Tile) -> Self {
        Floor::GROUND.at(tile)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of floor {}", self.tile, self.floor.0)
    }
}

/// A way between two tiles that is no walk: stairs, a ladder, a teleporter, a drop.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Link {
    /// Where it begins.
    pub from: Location,
    /// Where it ends.
    pub to: Location,
    /// Crossing it costs, and takes, as much as walking this many tiles of cost 1. It may be 0.
    pub cost: f32,
    /// Whether it leads back too.
    pub is_two_way: bool,
    /// The class by which a profile may forbid it, or give it another cost.
    pub class: Option<TerrainClass>,
}

impl Link {
    /// The most that a link may cost.
    pub const MAX_COST: f32 = 100_000.0;

    /// A link that leads only from the first place to the second.
    pub fn one_way(from: impl Into<Location>, to: impl Into<Location>, cost: f32) -> Self {
        Self { from: from.into(), to: to.into(), cost, is_two_way: false, class: None }
    }

    /// A link that leads there and back.
    pub fn two_way(from: impl Into<Location>, to: impl Into<Location>, cost: f32) -> Self {
        Self { is_two_way: true, ..Self::one_way(from, to, cost) }
    }

    /// The same link, with a class that profiles can name.
    #[must_use]
    pub fn of_class(self, class: TerrainClass) -> Self {
        Self { class: Some(class), ..self }
    }

    /// Where a passage over it begins and ends.
    pub(crate) fn ends(&self, is_back: bool) -> [Location; 2] {
        if is_back { [self.to, self.from] } else { [self.from, self.to] }
    }
}

/// Names a link of a map. That map never uses it for another.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LinkId(pub(crate) u32);

/// A link, taken in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Passage {
    pub link: LinkId,
    pub is_back: bool,
}
