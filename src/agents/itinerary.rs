//! The order that is more than one tile: a queue of goals.

use super::errands::Errand;
use crate::grid::{Floor, Location, Tile};
use bevy::{ecs::entity::MapEntities, prelude::*};
use std::collections::VecDeque;

/// Somewhere to go. A [`Tile`] or a [`Location`] converts to one.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(no_field_bounds, Clone)]
#[non_exhaustive]
pub enum Goal {
    /// A tile, or the group that stands around it.
    Tile(Location),
    /// An exact point in tiles, or the nearest to it at which the body fits.
    Point(Floor, Vec2),
    /// Against a side of a rectangle of tiles, blocked or not: its top left tile, and its size.
    Beside(Location, UVec2),
    /// Against an entity's tiles, wherever it has moved to. In the middle of a building of up to
    /// 9×9 blocked tiles, that is against the building.
    BesideEntity(Entity),
    /// Whichever of these is cheapest to reach, of the four kinds above. It chooses anew when its
    /// choice is gone, or an edit spoils the way.
    Nearest(Vec<Goal>),
    /// Any tile that costs at most this much to reach from a place, picked at random.
    Around(Location, f32),
    /// At least this many tiles from each of some entities, by a way on which none can head it
    /// off. That is as the crow flies on one floor, and on foot between floors.
    AwayFrom(Vec<Entity>, f32),
    /// Where it is, for this many seconds.
    Wait(f32),
}

impl Goal {
    /// An exact point of the ground floor, in tiles.
    pub fn point(point: Vec2) -> Self {
        Self::Point(Floor::GROUND, point)
    }

    /// Against a side of one tile.
    pub fn beside(at: impl Into<Location>) -> Self {
        Self::Beside(at.into(), UVec2::ONE)
    }

    /// Whichever of these is cheapest to reach.
    pub fn nearest(goals: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Nearest(goals.into_iter().map(Into::into).collect())
    }
}

impl From<Location> for Goal {
    fn from(at: Location) -> Self {
        Self::Tile(at)
    }
}

impl From<Tile> for Goal {
    fn from(tile: Tile) -> Self {
        Self::Tile(tile.into())
    }
}

impl MapEntities for Goal {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        match self {
            Self::BesideEntity(entity) => entity.map_entities(mapper),
            Self::AwayFrom(threats, _) => threats.map_entities(mapper),
            Self::Nearest(goals) => goals.map_entities(mapper),
            _ => {}
        }
    }
}

/// An order to go to one [`Goal`] after another. It replaces any other order, and may be edited in
/// place.
///
/// Each stop triggers [`Reached`]. After the last, the order is removed and
/// [`Arrived`](super::Arrived) follows. A stop that can't be reached, or whose entity is gone,
/// triggers [`Failed`](super::Failed) and is passed over; the last one is waited for, as a
/// [`MoveTo`](super::MoveTo) is.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(storage = "SparseSet")]
#[require(Errand)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct Itinerary {
    /// The stops that are left, the present one first.
    #[entities]
    pub stops: VecDeque<Goal>,
    /// Whether each stop goes to the back of the queue once it is done.
    pub repeats: bool,
}

impl Itinerary {
    /// To one goal.
    pub fn to(goal: impl Into<Goal>) -> Self {
        Self::default().then(goal)
    }

    /// The same, and then to another.
    #[must_use]
    pub fn then(mut self, goal: impl Into<Goal>) -> Self {
        self.stops.push_back(goal.into());
        self
    }

    /// Round these stops, for ever.
    pub fn patrol(stops: impl IntoIterator<Item = impl Into<Goal>>) -> Self {
        Self { stops: stops.into_iter().map(Into::into).collect(), repeats: true }
    }

    /// From one random tile to the next for ever, each within a cost of `range` from `home`, and
    /// with a second's rest at each.
    pub fn wander(home: impl Into<Location>, range: f32) -> Self {
        Self::patrol([Goal::Around(home.into(), range), Goal::Wait(1.0)])
    }

    /// Away from `threat`, until that is `distance` tiles off. Cornered, it is `Unreachable`.
    pub fn flee(threat: Entity, distance: f32) -> Self {
        Self::to(Goal::AwayFrom(vec![threat], distance))
    }
}

/// Triggered on an agent at each stop of its [`Itinerary`].
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Reached {
    /// The agent.
    pub entity: Entity,
    /// The stop or, of a [`Goal::Nearest`], the one that was chosen.
    pub goal: Goal,
}
