//! Takes agents over links.

use super::{
    Agent, Body, NavGrid, Navigator, OwnPhysics,
    movement::Bodies,
    order::{Event, Way},
    steering::Steering,
};
use crate::{
    grid::{Floor, LinkId, Location, Passage},
    motion::Member,
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};

/// A body gets onto a link when it is this near the middle of its first tile.
pub(super) const THRESHOLD: f32 = 0.4;

/// An agent has this while it is on a link. It stays where it got on, out of the crowd's way, for
/// the link's cost over its speed, and then appears at the other end. A new order waits until then.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(storage = "SparseSet")]
#[reflect(Component, Clone)]
pub struct Crossing {
    /// The link.
    pub link: LinkId,
    /// Where it got on.
    pub from: Location,
    /// Where it will get off.
    pub to: Location,
    /// What the crossing takes and has taken: a cost or, if it is animated, seconds.
    length: f32,
    done: f32,
    is_animated: bool,
    /// How far above its floor the agent got on.
    height: f32,
}

/// Triggered on an agent as it gets onto a link, and has been given a [`Crossing`].
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EnteredLink {
    /// The agent.
    pub entity: Entity,
    /// The link.
    pub link: LinkId,
}

/// Triggered on an agent when it has come to the other end of a link.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LeftLink {
    /// The agent.
    pub entity: Entity,
    /// The link.
    pub link: LinkId,
}

impl Crossing {
    /// Makes it take this many seconds, in which the `Transform` is yours to write and no chaser
    /// can catch it. Only another `Floor` then teleports it. To end it by other means,
    /// give `f32::MAX` and call [`finish`](Self::finish).
    pub fn animate(&mut self, seconds: f32) {
        (self.length, self.done, self.is_animated) = (seconds.max(0.0), 0.0, true);
    }

    /// How far it has got, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        if self.done < self.length { self.done / self.length } else { 1.0 }
    }

    /// Puts the agent at the other end in the next step.
    pub fn finish(&mut self) {
        self.length = self.done;
    }
}

/// Tells the bodies that are on a link. A teleport takes one off it, and so does a map that lacks its
/// other end.
pub(super) fn mark(
    map: Res<NavGrid>,
    mut agents: Query<(Entity, &Crossing, &Transform, &Floor, &mut Body, Has<OwnPhysics>)>,
    mut commands: Commands,
) {
    for (entity, crossing, transform, &floor, mut body, own_physics) in &mut agents {
        let (placement, translation) = (map.placement_of(floor), transform.translation);
        // One with its own physics may skid on, and a loaded one has not been shown yet.
        let is_near = placement.locate(translation).distance(crossing.from.tile.centre())
            < f32::from(body.size.span()) + if own_physics { 3.0 } else { 0.5 };
        let is_unmoved =
            is_near || (body.shown == Some(placement.flatten(translation)) && !own_physics);
        let is_there = floor == crossing.from.floor && (is_unmoved || crossing.is_animated);
        body.is_carried = crossing.is_animated;
        match is_there && map.class(crossing.to).is_some() {
            true => body.is_crossing = true,
            false => {
                body.leave_link();
                commands.entity(entity).try_remove::<Crossing>();
            }
        }
    }
}

pub(super) fn cancel(removed: On<Remove, Crossing>, mut bodies: Query<&mut Body, Allow<Disabled>>) {
    bodies.get_mut(removed.entity).into_iter().for_each(|mut body| body.leave_link());
}

pub(super) fn land(
    (map, time): (Res<NavGrid>, Res<Time>),
    mut agents: Query<(
        (Entity, &Agent, &mut Crossing),
        (&mut Body, &mut Navigator, &mut Transform, &mut Floor),
    )>,
    mut commands: Commands,
) {
    for ((entity, agent, mut crossing), (mut body, mut navigator, mut transform, mut floor)) in
        &mut agents
    {
        let rate = if crossing.is_animated { 1.0 } else { agent.speed.max(0.0) };
        crossing.done += rate * time.delta_secs();
        if crossing.done < crossing.length || !body.is_crossing {
            continue;
        }
        let (Crossing { link, to, .. }, placement) =
            (*crossing, map.placement_of(crossing.to.floor));
        let exit = placement.to_world(exit(&map, &body, to));
        (*floor, transform.translation) = (to.floor, placement.moved(transform.translation, exit));
        if placement.height() != map.placement_of(crossing.from.floor).height() {
            transform.translation =
                placement.moved(placement.translation(Vec2::ZERO, crossing.height), exit);
        }
        body.land(&map, to.floor, exit);
        navigator.apply(Event::Free);
        let corridor = navigator.corridor.as_ref().filter(|it| it.question.is_some());
        if let Some(cut_off) = corridor.map(|corridor| corridor.is_cut_off) {
            navigator.walk(Way::Route { cut_off });
        }
        commands.entity(entity).try_remove::<Crossing>();
        if !body.is_ghost {
            commands.entity(entity).queue_silenced(move |mut agent: EntityWorldMut| {
                agent.trigger(|entity| LeftLink { entity, link });
            });
        }
    }
}

/// Puts those who have come to a link onto it, unless its other end is taken.
pub(super) fn enter(
    (map, crowd): (Res<NavGrid>, Res<Bodies>),
    mut agents: Query<(Entity, &Transform, &mut Body, &mut Navigator, &mut Steering)>,
    mut commands: Commands,
) {
    if map.links.is_empty() {
        return;
    }
    for (entity, transform, mut body, mut navigator, mut steering) in &mut agents {
        let Some(Passage { link: id, is_back }) = steering.at_link.filter(|_| body.can_walk())
        else {
            continue;
        };
        let Some(link) = map.link_for(&body, id) else { continue };
        let [from, to] = link.ends(is_back);
        let (position, plane) = (exit(&map, &body, to), (to.floor.0, body.flies));
        let newcomer = Member {
            position,
            plane,
            radius: body.size.radius(),
            side: steering.side,
            ..default()
        };
        let is_open = map.under_on(&body, to.floor).is_open(to.tile);
        steering.coasting = 0;
        steering.is_barred = !is_open || (!body.is_ghost && crowd.is_taken(&newcomer));
        if steering.is_barred || from.floor != body.floor() {
            continue;
        }
        (steering.at_link, body.is_crossing) = (None, true);
        (body.previous, body.velocity) = (body.position, Vec2::ZERO);
        navigator.apply(Event::Crossing);
        navigator.corridor.take_if(|corridor| !corridor.take_next_leg());
        // A formation goes ahead at once and unseen, so that its members needn't wait.
        let (is_seen, height) =
            (!body.is_ghost, map.placement_of(from.floor).height_of(transform.translation));
        let length = if is_seen { link.cost } else { 0.0 };
        let crossing =
            Crossing { link: id, from, to, length, done: 0.0, is_animated: false, height };
        commands.entity(entity).queue_silenced(move |mut agent: EntityWorldMut| {
            agent.insert(crossing);
            if is_seen {
                agent.trigger(|entity| EnteredLink { entity, link: id });
            }
        });
    }
}

/// The point at which a body gets off a link.
fn exit(map: &NavGrid, body: &Body, to: Location) -> Vec2 {
    let (grid, size) = (map.under_on(body, to.floor), body.size);
    let middle = size.centre(size.block_at(grid, to.tile.centre()));
    size.nearest_room(grid, middle).unwrap_or(middle)
}
