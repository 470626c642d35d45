//! What a game puts on an agent, and what it reads back.

use crate::grid::{Floor, Tile};
use bevy::prelude::*;

/// Something that walks the grid. It starts at its `Transform`, and writing that again teleports
/// it. Only a link changes its height.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[require(
    Transform,
    Floor,
    AgentState,
    DesiredVelocity,
    super::Body,
    super::Navigator,
    super::steering::Steering
)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Clone)]
pub struct Agent {
    /// Tiles a second on ground of cost 1. It is divided by the cost of the tile underfoot.
    pub speed: f32,
    /// The body's radius in tiles, up to 4. Over 0.5 it needs gaps two tiles wide, and so on.
    pub radius: f32,
}

impl Default for Agent {
    fn default() -> Self {
        Self { speed: 4.5, radius: 0.35 }
    }
}

/// An order to walk to a tile of the ground floor, or as near as can be. It replaces any other
/// order, even one that is inserted together with it.
///
/// It is removed on arrival. If the goal can't be reached it stays, and the agent sets off again
/// when an edit opens the way. Remove it to stop the agent. Repeating it changes nothing.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
// Orders come and go, and in a table each change would move the whole agent.
#[component(storage = "SparseSet")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Clone)]
pub struct MoveTo(pub Tile);

/// An order to follow another entity until it is removed. It replaces any other order.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[component(storage = "SparseSet")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Clone)]
pub struct Chase {
    /// Another agent, or any entity with a `Transform` in world space and, above the ground
    /// floor, a [`Floor`].
    #[entities]
    pub target: Entity,
    /// The gap between the two bodies, in tiles, at which the chaser stops, whatever lies between.
    pub reach: f32,
}

impl Chase {
    /// Follows `target` until the two touch.
    pub fn new(target: Entity) -> Self {
        Self { target, reach: 0.05 }
    }
}

/// Puts this agent's searches ahead of the queue. It suits the player's units.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Clone)]
pub struct Urgent;

/// The most, in cost, that an agent goes out of its way to get round a queue or a [`Solid`] body.
/// Where no way round is that short, it waits. It suits units that the player expects to obey.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Clone)]
pub struct LongestDetour(pub f32);

impl LongestDetour {
    pub(super) fn of(agent: Entity, limits: &Query<&Self>) -> f32 {
        limits.get(agent).map_or(f32::INFINITY, |limit| limit.0)
    }
}

/// Makes a body hold its ground: agents that are not of its [`Side`] can neither push it nor
/// squeeze past it, and go round it where they can.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Clone)]
pub struct Solid;

/// The side that an agent is on. It passes the [`Solid`] bodies of its own side like any others. An
/// agent with none is a stranger to all.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Clone)]
pub struct Side(pub u8);

/// Leaves moving this agent to you: apply its [`DesiredVelocity`], and the plugin reads where it
/// got to from its `Transform`.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Clone)]
pub struct OwnPhysics;

/// The velocity that the agent wants, in world units a second, with other agents avoided.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Clone)]
pub struct DesiredVelocity(pub Vec2);

/// Why an agent is or isn't moving. It is marked as changed only when it does change.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Clone)]
pub enum AgentState {
    /// It has no order.
    #[default]
    Idle,
    /// It stands while its route is found.
    Searching,
    /// It is on its way.
    Moving,
    /// Its goal can't be reached, and it is on its way to the nearest tile that can.
    Approaching,
    /// It waits behind other agents.
    Queueing,
    /// It reached its goal, or the group that stands around it.
    Arrived,
    /// The entity that it chases is within reach.
    InReach,
    /// Its goal can't be reached, and it is as near as it can get.
    Unreachable,
    /// The entity that it chased is gone.
    TargetLost,
    /// Its body is walled in, with no place near that it fits.
    NoRoom,
    /// The entity that it chases is `Disabled`. It stands until that is enabled again.
    TargetDisabled,
    /// Its `Transform` is not finite, or the map lacks its `Floor`.
    InvalidPosition,
    /// Its `speed` or its `radius` is not a number, or its `Profile` is the 256th in use.
    InvalidAgent,
    /// Its target is not on the map's floors, or a number in its order is not valid.
    InvalidTarget,
    /// The grid's tile size is 0, or that or its origin is not finite.
    InvalidGrid,
    /// It is on a link.
    Crossing,
}

/// Triggered on an agent when it has carried out a [`MoveTo`], or a whole
/// [`Itinerary`](super::Itinerary).
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
    /// The tile under its middle. In a group, or for a wide body, that may be only near the goal.
    pub tile: Tile,
}

/// Triggered on a chaser each time that its target comes within reach.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Caught {
    /// The chaser.
    pub entity: Entity,
    /// What it chases.
    pub target: Entity,
}

/// Triggered on an agent when it has done all that it can for its order.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Failed {
    /// The agent.
    pub entity: Entity,
    /// What stopped it.
    pub cause: Failure,
}

/// Why an order failed. Each is also the [`AgentState`] of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The goal is blocked or sealed off.
    Unreachable,
    /// The chased entity is gone.
    TargetLost,
    /// The body fits nowhere near.
    NoRoom,
    /// Its `Transform` is not finite, or the map lacks its `Floor`.
    InvalidPosition,
    /// Its `speed` or its `radius` is not a number, or its `Profile` is the 256th in use.
    InvalidAgent,
    /// Its target is not on the map's floors, or a number in its order is not valid.
    InvalidTarget,
    /// The grid's tile size is 0, or that or its origin is not finite.
    InvalidGrid,
}

impl From<Failure> for AgentState {
    fn from(cause: Failure) -> Self {
        match cause {
            Failure::Unreachable => Self::Unreachable,
            Failure::TargetLost => Self::TargetLost,
            Failure::NoRoom => Self::NoRoom,
            Failure::InvalidPosition => Self::InvalidPosition,
            Failure::InvalidAgent => Self::InvalidAgent,
            Failure::InvalidTarget => Self::InvalidTarget,
            Failure::InvalidGrid => Self::InvalidGrid,
        }
    }
}
