//! Classes of terrain, and what each kind of mover makes of them.

use super::{BLOCKED, Grid, Link};
use bevy::prelude::*;

/// What a tile or a link is, for a [`Profile`] to price: water, a faction's door, a ladder. The
/// numbers below 128 are yours to name.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TerrainClass(pub u8);

impl TerrainClass {
    /// An open tile that was given no class, or a level's grass.
    pub const GROUND: Self = Self(255);
    /// A blocked tile that was given no class, or a level's wall.
    pub const WALL: Self = Self(254);
    /// A level's road.
    pub const ROAD: Self = Self(253);
    /// A level's mud.
    pub const MUD: Self = Self(252);
    /// A level's shallows.
    pub const SHALLOWS: Self = Self(251);
    /// A level's tree.
    pub const TREE: Self = Self(250);
    /// A level's deep water.
    pub const DEEP_WATER: Self = Self(249);

    /// The class of a tile that was given none.
    #[inline]
    pub(crate) fn plain(cost: Option<f32>) -> Self {
        if cost.is_some() { Self::GROUND } else { Self::WALL }
    }
}

/// A kind of mover: what each class of terrain costs it, in place of the tile's own cost. Routes,
/// fields, speed and collisions all follow it, and it may change at any time. Agents with equal
/// profiles share their search tables.
///
/// ```
/// # use orcstar::prelude::*;
/// const OUR_DOOR: TerrainClass = TerrainClass(0);
/// let colonist = Profile::default().allow(OUR_DOOR, 1.0);
/// let boat = Profile::nowhere().allow(TerrainClass::DEEP_WATER, 1.0);
/// let bird = Profile::flying().forbid(TerrainClass::WALL);
/// assert_eq!(boat.cost(TerrainClass::GROUND, Some(1.0)), None);
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct Profile {
    /// In the order of their classes, so that equal profiles compare equal.
    rules: Vec<(TerrainClass, Option<f32>)>,
    elsewhere: Elsewhere,
}

/// In a rule, this stands for each tile's own cost.
const OWN_COST: f32 = 0.0;

/// What a profile makes of a class that it doesn't name.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Elsewhere {
    #[default]
    Walks,
    Stops,
    Flies,
}

impl Profile {
    /// Goes only where [`allow`](Self::allow) says. It takes the links that have no class.
    pub fn nowhere() -> Self {
        Self { elsewhere: Elsewhere::Stops, ..default() }
    }

    /// Crosses every tile at cost 1, and passes over the bodies that don't fly.
    pub fn flying() -> Self {
        Self { elsewhere: Elsewhere::Flies, ..default() }
    }

    /// Opens a class at this cost, even where its tiles block others. The cost is kept within
    /// [`Grid::COSTS`], and one that is not a finite number forbids.
    #[must_use]
    pub fn allow(self, class: TerrainClass, cost: f32) -> Self {
        self.with(class, valid(cost))
    }

    /// Makes a class block.
    #[must_use]
    pub fn forbid(self, class: TerrainClass) -> Self {
        self.with(class, None)
    }

    /// What it pays for a tile of this class whose own cost is `own`, or `None` if that blocks it.
    #[inline]
    pub fn cost(&self, class: TerrainClass, own: Option<f32>) -> Option<f32> {
        match (self.rules.iter().find(|rule| rule.0 == class), self.elsewhere) {
            (Some((_, Some(OWN_COST))), _) => own,
            // A loaded profile may hold any number.
            (Some(rule), _) => rule.1.and_then(valid),
            (None, Elsewhere::Walks) => own,
            (None, Elsewhere::Stops) => None,
            (None, Elsewhere::Flies) => Some(1.0),
        }
    }

    /// The same, between stored costs.
    #[inline]
    pub(crate) fn stored_cost(&self, class: Option<TerrainClass>, own: f32) -> f32 {
        let own = (own != BLOCKED).then_some(own);
        self.cost(class.unwrap_or(TerrainClass::plain(own)), own).unwrap_or(BLOCKED)
    }

    /// The link at the cost that it pays, if it may take it.
    pub(crate) fn priced(&self, link: Link) -> Option<Link> {
        let cost = match link.class {
            Some(class) if !self.flies() || self.rules.iter().any(|rule| rule.0 == class) => {
                self.cost(class, Some(link.cost))?
            }
            _ => link.cost,
        };
        Some(Link { cost, ..link })
    }

    pub(crate) fn flies(&self) -> bool {
        self.elsewhere == Elsewhere::Flies
    }

    /// One that goes only where both can, and agrees with the dearer where they name a cost.
    pub(crate) fn shared_with(&self, other: &Self) -> Self {
        let elsewhere = match (self.elsewhere, other.elsewhere) {
            (Elsewhere::Flies, elsewhere) | (elsewhere, Elsewhere::Flies) => elsewhere,
            (Elsewhere::Walks, Elsewhere::Walks) => Elsewhere::Walks,
            _ => Elsewhere::Stops,
        };
        let classes = self.rules.iter().chain(&other.rules).map(|rule| rule.0);
        classes.fold(Self { elsewhere, ..default() }, |both, class| {
            // This stands for a tile's own cost, which may block.
            let costs = [self, other].map(|one| one.cost(class, Some(f32::INFINITY)));
            match costs[0].zip(costs[1]).map(|(mine, theirs)| mine.max(theirs)) {
                Some(f32::INFINITY) => both.with(class, Some(OWN_COST)),
                cost => both.with(class, cost),
            }
        })
    }

    fn with(mut self, class: TerrainClass, cost: Option<f32>) -> Self {
        self.rules.retain(|rule| rule.0 != class);
        self.rules.insert(self.rules.partition_point(|rule| rule.0 < class), (class, cost));
        self
    }
}

#[inline]
fn valid(cost: f32) -> Option<f32> {
    cost.is_finite().then(|| cost.clamp(*Grid::COSTS.start(), *Grid::COSTS.end()))
}
