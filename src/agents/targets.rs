//! Finds the entities that orders name.

use super::{Body, Failure, NavGrid, order::Event};
use crate::grid::{Floor, Location, Tile};
use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};

/// An agent, or a plain entity with a radius of 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    pub floor: Floor,
    pub position: Vec2,
    pub radius: f32,
    /// Whether it is somewhere along a link, and out of anyone's reach.
    pub is_carried: bool,
}

#[derive(SystemParam)]
pub(super) struct Targets<'w, 's> {
    entities: Query<
        'w,
        's,
        (&'static Transform, Option<&'static Floor>, Option<&'static Body>, Has<Disabled>),
        Allow<Disabled>,
    >,
}

impl Target {
    #[inline]
    pub fn location(self) -> Location {
        self.floor.at(Tile::containing(self.position))
    }
}

impl Targets<'_, '_> {
    /// Where an entity is, or what its absence does to an order.
    pub fn locate(&self, map: &NavGrid, entity: Entity) -> Result<Target, Event> {
        let (transform, floor, body, is_disabled) =
            self.entities.get(entity).map_err(|_| Event::TargetGone)?;
        let floor = floor.copied().unwrap_or_default();
        let position = map.placement_of(floor).locate(transform.translation);
        match body {
            _ if is_disabled => Err(Event::TargetDisabled),
            _ if !position.is_finite() || !map.has_floor(floor) => {
                Err(Event::Hindered(Failure::InvalidTarget))
            }
            Some(body) => Ok(Target {
                floor: body.floor(),
                position: body.position,
                radius: body.size.radius(),
                is_carried: body.is_crossing && body.is_carried,
            }),
            None => Ok(Target { floor, position, ..default() }),
        }
    }
}
