//! Decides where each agent wants to go this tick.

use super::{Agent, AgentState, Body, Chase, NavGrid, Navigator, Packs, Searches, packs::Pack};
use crate::{
    grid::Grid,
    motion::{Crowd, Follower, Member},
};
use bevy::{platform::collections::HashMap, prelude::*};

/// Within this gap, in tiles, a chaser that sees its target makes straight for it.
const POUNCE: f32 = 1.5;
/// A target must get this much past a chaser's reach before the chase resumes.
const REACH_SLACK: f32 = 0.3;
/// A jostled agent checks its way once in this many ticks.
const RECHECK_TICKS: u64 = 6;
/// After this many seconds behind other groups, an agent pushes on.
pub(super) const PATIENCE: f32 = 2.0;
/// The most seconds that a latecomer spends working into the group at its goal.
const WADING_TIME: f32 = 1.5;

/// This tick's wishes, in the order of the agents' query.
#[derive(Resource, Default)]
pub(super) struct Throng {
    pub members: Vec<Member>,
    pub entities: Vec<Entity>,
    pub crowd: Crowd,
    /// How many have stopped at each group's goal, as of the last tick.
    pub settled: HashMap<u64, u32>,
}

pub(super) fn steer(
    grid: Res<NavGrid>,
    packs: Res<Packs>,
    searches: Res<Searches>,
    throng: ResMut<Throng>,
    mut agents: Query<(Entity, &Agent, &Body, &mut Navigator, Option<&Chase>)>,
) {
    let (grid, Throng { members, entities, settled, .. }) = (grid.grid(), throng.into_inner());
    members.clear();
    entities.clear();
    for (entity, agent, body, navigator, chase) in &mut agents {
        let navigator = navigator.into_inner();
        let is_turn =
            (searches.tick() + u64::from(entity.index_u32())).is_multiple_of(RECHECK_TICKS);
        if navigator.jostled && is_turn {
            navigator.jostled = false;
            if !navigator.follower.rejoin(grid, body.size, body.position)
                && navigator.pending.is_none()
            {
                navigator.request = None;
            }
        }
        let pursuit = packs.get(navigator.pack).zip(chase);
        let (heading, remaining) = pursuit
            .and_then(|(pack, chase)| pursue(grid, pack, chase.reach, body, navigator))
            .unwrap_or_else(|| follow(&navigator.follower, body.position));
        let speed = if agent.speed > 0.0 && body.has_room { agent.speed.min(1000.0) } else { 0.0 };
        let heading = if speed > 0.0 { heading } else { Vec2::ZERO };

        // A group of n fills a disc about √n bodies in radius.
        let group_radius = |count: &u32| body.size.radius() * (1.0 + (*count as f32 / 0.8).sqrt());
        let wades = chase.is_none()
            && navigator.wading > 0.0
            && navigator.wading < WADING_TIME
            && remaining > settled.get(&navigator.group).map_or(0.0, group_radius);
        let has_stopped = heading == Vec2::ZERO && navigator.outcome.is_some();
        entities.push(entity);
        members.push(Member {
            position: body.position,
            velocity: body.velocity,
            heading,
            speed: if heading == Vec2::ZERO {
                0.0
            } else {
                speed / grid.cost(body.tile()).unwrap_or(1.0)
            },
            radius: body.size.radius(),
            remaining,
            // One that merely waits for its route is no place for its group to stop at.
            group: if heading != Vec2::ZERO || has_stopped { navigator.group } else { 0 },
            wades,
            impatient: navigator.stalled > PATIENCE,
        });
    }
}

/// The heading to the next waypoint, and the length of the rest of the way.
#[inline]
fn follow(follower: &Follower, position: Vec2) -> (Vec2, f32) {
    let heading = |next: &Vec2| (*next - position).normalize_or(Vec2::X);
    (follower.ahead().first().map_or(Vec2::ZERO, heading), follower.remaining(position))
}

/// A chaser's heading and distance to go, or `None` if it should follow its own route.
#[inline]
fn pursue(
    grid: &Grid,
    pack: &Pack,
    reach: f32,
    body: &Body,
    navigator: &mut Navigator,
) -> Option<(Vec2, f32)> {
    let (position, quarry) = (body.position, pack.quarry);
    let distance = position.distance(quarry.position);
    let gap = distance - body.size.radius() - quarry.radius;
    let was_in_reach =
        navigator.outcome.take_if(|outcome| *outcome == AgentState::InReach).is_some();
    if gap <= reach + POUNCE {
        let reach = if was_in_reach { reach + REACH_SLACK } else { reach };
        if gap <= reach && grid.is_clear(position, quarry.position, 0.0) {
            navigator.finish(AgentState::InReach);
            return Some((Vec2::ZERO, 0.0));
        }
        let touch = position.move_towards(quarry.position, gap.max(0.0));
        if grid.is_clear(position, touch, body.size.brushing())
            && grid.is_clear(touch, quarry.position, 0.0)
        {
            navigator.leave_route();
            (navigator.outcome, navigator.cut_off) = (None, false);
            return Some(((quarry.position - position).normalize_or_zero(), distance));
        }
    }
    if !pack.shares_fields() {
        // It left its route to close in and has lost sight, or walked it to a target now gone.
        let is_spent = navigator.follower.ahead().is_empty() && navigator.outcome.is_none();
        if is_spent && navigator.pending.is_none() {
            navigator.request = None;
        }
        return None;
    }
    let drift = pack.drift(grid, position)?;
    navigator.leave_route();
    navigator.cut_off = drift.cut_off;
    navigator.outcome =
        (drift.cut_off && drift.heading == Vec2::ZERO).then_some(AgentState::Unreachable);
    Some((drift.heading, drift.remaining))
}
