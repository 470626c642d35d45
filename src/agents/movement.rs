//! Takes each agent's step, and says what came of it.

use super::{
    AgentState, Arrived, Body, Caught, Chase, DesiredVelocity, Failed, Failure, MoveTo, NavGrid,
    Navigator, OwnPhysics, cores::for_each, gatherings::Gatherings, navigator::Order,
    steering::Wish,
};
use crate::{
    grid::Grid,
    motion::{Crowd, Member, Reaction},
};
use bevy::prelude::*;

/// A body that is off its line has reached a waypoint when it is this near.
const NEAR_ENOUGH: f32 = 0.12;

pub(super) fn step(
    grid: Res<NavGrid>,
    time: Res<Time>,
    gatherings: Res<Gatherings>,
    mut agents: Query<(
        &mut Wish,
        &mut Body,
        &mut Navigator,
        &mut AgentState,
        &mut DesiredVelocity,
        Has<OwnPhysics>,
        Has<Chase>,
    )>,
    mut crowd: Local<Crowd>,
) {
    let seconds = time.delta_secs();
    for (index, (mut wish, ..)) in (0..).zip(&mut agents) {
        wish.index = index;
    }
    crowd.react(grid.grid(), agents.iter().map(|(wish, ..)| &wish.member), seconds);
    let crowd = &*crowd;

    for_each(agents, |(wish, body, navigator, mut state, mut desired, own_physics, chases)| {
        if wish.member.dozes {
            return;
        }
        let (body, navigator) = (body.into_inner(), navigator.into_inner());
        let (member, reaction) = (&wish.member, crowd.reaction(wish.index as usize));
        let velocity = reaction.detour.unwrap_or(member.heading * member.speed) + reaction.push;
        if own_physics {
            navigator.jostled = true;
            navigator.follower.pass_within(body.position, NEAR_ENOUGH.max(member.speed * seconds));
        } else if body.has_room {
            let from = body.position;
            body.position =
                stride(grid.grid(), body, navigator, member, reaction, velocity * seconds, seconds);
            body.velocity = (body.position - from) * seconds.recip();
        }
        desired.set_if_neq(DesiredVelocity(grid.velocity_to_world(velocity)));
        take_stock(body, navigator, member, reaction, &gatherings, seconds);
        state.set_if_neq(state_of(body, navigator, member));
        // A second lost target leaves the state as it was, but is news all the same.
        if chases && *state == AgentState::TargetLost {
            state.set_changed();
        }
    });
}

/// Where the body ends this tick: along its waypoints exactly, unless something turns it aside.
#[inline]
fn stride(
    grid: &Grid,
    body: &Body,
    navigator: &mut Navigator,
    member: &Member,
    reaction: &Reaction,
    step: Vec2,
    seconds: f32,
) -> Vec2 {
    let has_route = !navigator.follower.ahead().is_empty();
    if has_route && reaction.detour.is_none() && reaction.push == Vec2::ZERO {
        let effort = member.speed * seconds * grid.cost(body.tile()).unwrap_or(1.0);
        return navigator.follower.walk(grid, body.size, body.position, effort);
    }
    if step == Vec2::ZERO {
        return body.position;
    }
    let position = body.size.slide(grid, body.position, body.position + step);
    if has_route {
        navigator.jostled = true;
        navigator.follower.pass_within(position, NEAR_ENOUGH.max(step.length()));
    }
    position
}

/// Notes hold-ups, and whether the walk is over.
#[inline]
fn take_stock(
    body: &Body,
    navigator: &mut Navigator,
    member: &Member,
    reaction: &Reaction,
    gatherings: &Gatherings,
    seconds: f32,
) {
    let has_met_a_wall = navigator.progress.note(body, member, reaction, seconds);
    if !navigator.route_is_current || navigator.outcome.is_some() {
        return;
    }
    if has_met_a_wall {
        navigator.ask_again();
    }
    let is_going = matches!(navigator.order, Order::Go(_));
    let is_inside = || member.remaining <= gatherings.radius(navigator.group, member.radius);
    let has_joined =
        is_going && reaction.meets_settled && (navigator.progress.is_done_edging() || is_inside());
    if has_joined || navigator.follower.ahead().is_empty() {
        if navigator.cut_off {
            navigator.finish(AgentState::Unreachable);
        } else if is_going {
            navigator.finish(AgentState::Arrived);
        }
    }
}

#[inline]
fn state_of(body: &Body, navigator: &Navigator, member: &Member) -> AgentState {
    match navigator.outcome {
        _ if !body.has_room => AgentState::NoRoom,
        Some(outcome) => outcome,
        None if navigator.order == Order::None => AgentState::Idle,
        None if member.heading == Vec2::ZERO && navigator.waypoints().is_empty() => {
            AgentState::Searching
        }
        None if navigator.progress.is_waiting() => AgentState::Queueing,
        None if navigator.cut_off => AgentState::Approaching,
        None => AgentState::Moving,
    }
}

/// Removes an order that is done before telling anyone, so that an observer can give the next.
pub(super) fn announce(
    agents: Query<(Entity, &AgentState, &Body, Option<&Chase>), Changed<AgentState>>,
    mut commands: Commands,
) {
    for (entity, state, body, chase) in &agents {
        match state {
            AgentState::Arrived => _ = commands.entity(entity).try_remove::<MoveTo>(),
            AgentState::TargetLost => _ = commands.entity(entity).try_remove::<Chase>(),
            _ => {}
        }
        let failed = |cause| Failed { entity, cause };
        match state {
            AgentState::Arrived => commands.trigger(Arrived { entity, tile: body.tile() }),
            AgentState::InReach if let Some(&Chase { target, .. }) = chase => {
                commands.trigger(Caught { entity, target })
            }
            AgentState::Unreachable => commands.trigger(failed(Failure::Unreachable)),
            AgentState::TargetLost => commands.trigger(failed(Failure::TargetLost)),
            AgentState::NoRoom => commands.trigger(failed(Failure::NoRoom)),
            _ => {}
        }
    }
}
