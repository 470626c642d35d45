//! Takes each agent's step, and says what came of it.

use super::{
    AgentState, Body, DesiredVelocity, NavGrid, Navigator, OwnPhysics,
    corridor::{Corridor, Fitness},
    gatherings::Gatherings,
    order::{Event, Goal, Place, Stage, Way},
    orders::{News, announce},
    steering::{Steering, for_each_agent},
};
use crate::{
    grid::{Grid, Tile},
    motion::{Crowd, Member, Reaction, dearest_sidestep},
};
use bevy::prelude::*;
use std::sync::{Mutex, PoisonError};

/// A body that is off its line has reached a waypoint when it is this near.
const NEAR_ENOUGH: f32 = 0.12;

/// The bodies, as of the last step.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Bodies(Crowd);

/// Whether the bodies have moved in this fixed step, and in the one before.
#[derive(Resource, Default)]
pub(super) struct HasStepped {
    now: bool,
    before: bool,
}

pub(super) fn step(
    (map, time): (Res<NavGrid>, Res<Time>),
    mut gatherings: ResMut<Gatherings>,
    mut agents: Query<(
        Entity,
        &mut Steering,
        &mut Body,
        &mut Navigator,
        &mut AgentState,
        &mut DesiredVelocity,
        Has<OwnPhysics>,
    )>,
    mut has_stepped: ResMut<HasStepped>,
    mut crowd: ResMut<Bodies>,
    mut commands: Commands,
) {
    has_stepped.now = true;
    let (grid, placement, seconds) = (map.grid(), map.placement(), time.delta_secs());
    for (index, (_, mut steering, ..)) in (0..).zip(&mut agents) {
        steering.index = index;
    }
    crowd.react(grid, agents.iter().map(|(_, steering, ..)| &steering.member), seconds);
    let (crowd, news) = (&*crowd, Mutex::new(Vec::new()));

    for_each_agent(
        agents,
        |(entity, mut steering, body, navigator, mut state, mut desired, own_physics)| {
            if steering.member.asleep {
                return;
            }
            let (body, navigator) = (body.into_inner(), navigator.into_inner());
            steering.member.unease = crowd.reaction(steering.index as usize).unease;
            let (member, reaction) = (&steering.member, crowd.reaction(steering.index as usize));
            let velocity = reaction.detour.unwrap_or(member.heading * member.speed);
            let corridor = navigator.corridor.as_mut().filter(|it| !it.follower.ahead().is_empty());
            body.previous = body.position;
            if own_physics {
                if let Some(corridor) = corridor {
                    pass_waypoints(grid, corridor, body.position, member.speed * seconds);
                }
            } else {
                if body.fault.is_none() {
                    body.position =
                        stride(grid, body, corridor, member, reaction, velocity * seconds, seconds);
                }
                if body.position != body.previous {
                    body.feel_ground(grid);
                }
                body.velocity = (body.position - body.previous) * seconds.recip();
            }
            let velocity =
                if body.is_placed() { placement.velocity_to_world(velocity) } else { Vec2::ZERO };
            desired.set_if_neq(DesiredVelocity(velocity));
            track_progress(grid, body, navigator, member, reaction, &gatherings, seconds);
            state.set_if_neq(navigator.order.state(member.heading != Vec2::ZERO));
            if let Some(outcome) = navigator.order.take_news() {
                let arrival = match *navigator.order.stage() {
                    Stage::Arrived { goal, .. } => Some((member.group, goal)),
                    _ => None,
                };
                let item = News { entity, order: navigator.order.id(), outcome, tile: body.tile() };
                news.lock().unwrap_or_else(PoisonError::into_inner).push((
                    steering.index,
                    item,
                    arrival,
                ));
            }
        },
    );

    let mut news = news.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !news.is_empty() {
        // Whichever core came to them first.
        news.sort_unstable_by_key(|&(index, ..)| index);
        for (group, goal) in news.iter().filter_map(|news| news.2) {
            gatherings.welcome(group, goal);
        }
        commands.queue(announce(news.into_iter().map(|(_, news, _)| news).collect()));
    }
}

/// Where the body ends this tick: along its waypoints exactly, unless something turns it aside.
#[inline]
fn stride(
    grid: &Grid,
    body: &Body,
    mut corridor: Option<&mut Corridor>,
    member: &Member,
    reaction: &Reaction,
    step: Vec2,
    seconds: f32,
) -> Vec2 {
    if let Some(corridor) = &mut corridor
        && reaction.detour.is_none()
    {
        let effort = member.speed * seconds * body.ground_cost;
        let ahead = body.position + member.heading * (member.speed * seconds).min(0.5);
        if corridor.is_on_line || is_firm(grid, body, Some(corridor), member, ahead) {
            return corridor.follower.walk(grid, body.size, body.position, effort);
        }
        corridor.doubt(Fitness::Broken);
    }
    if step == Vec2::ZERO {
        return body.position;
    }
    let ends = [step, step.with_y(0.0), step.with_x(0.0)];
    let mut ends =
        ends.into_iter().map(|step| body.size.slide(grid, body.position, body.position + step));
    let position = ends
        .find(|&end| is_firm(grid, body, corridor.as_deref(), member, end))
        .unwrap_or(body.position);
    if let Some(corridor) = corridor {
        pass_waypoints(grid, corridor, position, step.length());
    }
    position
}

/// Whether a step ends on ground that is little dearer than the body's, or that its way leads over.
#[inline]
fn is_firm(
    grid: &Grid,
    body: &Body,
    corridor: Option<&Corridor>,
    member: &Member,
    end: Vec2,
) -> bool {
    let cost = |point: Vec2| grid.cost(Tile::containing(point)).unwrap_or(0.0);
    let intended = || match corridor {
        Some(corridor) => corridor.follower.dearest_ahead(grid, body.position),
        None => cost(body.position + member.heading * 0.75),
    };
    Tile::containing(end) == body.tile()
        || cost(end) <= dearest_sidestep(body.ground_cost)
        || cost(end) <= intended()
}

/// For a body that can't land on its waypoints exactly, and moves `stride` tiles in a tick.
#[inline]
fn pass_waypoints(grid: &Grid, corridor: &mut Corridor, position: Vec2, stride: f32) {
    (corridor.off_course, corridor.is_on_line) = (true, false);
    corridor.follower.pass_within(grid, position, NEAR_ENOUGH.max(stride));
}

/// Notes hold-ups, and whether the walk is over.
#[inline]
fn track_progress(
    grid: &Grid,
    body: &Body,
    navigator: &mut Navigator,
    member: &Member,
    reaction: &Reaction,
    gatherings: &Gatherings,
    seconds: f32,
) {
    let Some(progress) = navigator.order.progress_mut() else { return };
    let has_met_a_wall = progress.note(body, member, reaction, seconds);
    let Stage::Walking { way: Way::Route { .. }, progress } = navigator.order.stage() else {
        return;
    };
    let Some(corridor) = &mut navigator.corridor else { return };
    if has_met_a_wall && body.is_in_the_open(grid) {
        corridor.doubt(Fitness::Broken);
    }
    let is_inside = || match navigator.order.is_cut_off() {
        true => progress.is_waiting(),
        false => gatherings.holds(member.group, body.position),
    };
    let has_joined = matches!(navigator.order.goal(), Some(Goal::Tile(_)))
        && reaction.meets_settled
        && (progress.is_done_edging() || is_inside());
    if (has_joined || corridor.follower.ahead().is_empty())
        && corridor.fitness != Fitness::Broken
        && let Some(end) = corridor.follower.end()
    {
        let distance = corridor.follower.remaining(body.position);
        navigator.apply(Event::WayEnded(Place { end, distance }));
    }
}

/// Brings the bodies to a stand when a game pauses [`NavSet::Move`](super::NavSet::Move). They
/// would otherwise be drawn along their last step again and again.
pub(super) fn halt_if_paused(
    mut has_stepped: ResMut<HasStepped>,
    mut agents: Query<(&mut Body, &mut DesiredVelocity)>,
) {
    let now = std::mem::take(&mut has_stepped.now);
    if std::mem::replace(&mut has_stepped.before, now) && !now {
        for (mut body, mut desired) in &mut agents {
            (body.previous, body.velocity) = (body.position, Vec2::ZERO);
            desired.set_if_neq(DesiredVelocity(Vec2::ZERO));
        }
    }
}
