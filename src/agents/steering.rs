//! Decides where each agent wants to go this tick.

use super::{
    Agent, AgentState, Body, Chase, NavGrid, Navigator, Packs, Searches, cores::for_each,
    gatherings::Gatherings, packs::Pack,
};
use crate::{
    grid::Grid,
    motion::{Follower, Member},
};
use bevy::prelude::*;

/// Within this gap, in tiles, a chaser that sees its target makes straight for it.
const POUNCE: f32 = 1.5;
/// A target must get this much past a chaser's reach before the chase resumes.
const REACH_SLACK: f32 = 0.3;
/// A jostled agent checks its way once in this many ticks.
const RECHECK_TICKS: u64 = 6;
/// A chaser in a horde reads the field, or looks for a gap to move into, once in this many ticks.
const HORDE_TICKS: u64 = 3;
/// In between it keeps its heading, if it has more than this far to go.
const COASTING_FROM: f32 = 8.0;
/// At this many tiles a second it might miss a turn meanwhile.
const FASTEST_COASTING: f32 = 10.0;
/// A group that makes room moves this many times its distance from its goal in a second.
const SHUFFLE_RATE: f32 = 3.0;

/// What an agent wants this tick, and its place among the crowd's members.
#[derive(Component, Default)]
pub(super) struct Wish {
    pub member: Member,
    pub index: u32,
}

pub(super) fn steer(
    grid: Res<NavGrid>,
    packs: Res<Packs>,
    searches: Res<Searches>,
    gatherings: Res<Gatherings>,
    agents: Query<(Entity, &Agent, &Body, &mut Navigator, &mut Wish, Option<&Chase>)>,
) {
    let grid = grid.grid();
    for_each(agents, |(entity, agent, body, navigator, mut wish, chase)| {
        let navigator = navigator.into_inner();
        let turn = searches.tick() + u64::from(entity.index_u32());
        if navigator.jostled && turn.is_multiple_of(RECHECK_TICKS) {
            navigator.jostled = false;
            if !navigator.follower.rejoin(grid, body.size, body.position) {
                navigator.ask_again();
            }
        }
        let pursuit = packs.get(navigator.pack).zip(chase);
        let pace = agent.speed.min(1000.0) / grid.cost(body.tile()).unwrap_or(1.0);
        let member = &mut wish.member;
        if !turn.is_multiple_of(HORDE_TICKS)
            && pursuit.is_some_and(|(pack, _)| pack.is_horde())
            && may_coast(member, body, navigator, pace)
        {
            member.remaining -= (body.position - member.position).dot(member.heading);
            (member.position, member.velocity, member.speed) = (body.position, body.velocity, pace);
            member.dozes = body.velocity == Vec2::ZERO;
            return;
        }
        let (heading, remaining) = pursuit
            .and_then(|(pack, chase)| pursue(grid, pack, chase.reach, body, navigator))
            .unwrap_or_else(|| follow(&navigator.follower, body.position));

        let settled = navigator.outcome.is_some();
        let (heading, speed, remaining) = match navigator.outcome {
            _ if !(agent.speed > 0.0 && body.has_room) => (Vec2::ZERO, 0.0, 0.0),
            Some(AgentState::Arrived) => {
                let (heading, distance) =
                    gatherings.shuffle(navigator, body).normalize_and_length();
                let heading = if distance > 0.0 { heading } else { Vec2::ZERO };
                // Below any walker's, and the lower the further to the front.
                (heading, pace.min(SHUFFLE_RATE * distance), -2e4 - body.position.dot(heading))
            }
            _ => (heading, if heading == Vec2::ZERO { 0.0 } else { pace }, remaining),
        };
        *member = Member {
            position: body.position,
            velocity: body.velocity,
            heading,
            speed,
            swiftness: agent.speed,
            radius: body.size.radius(),
            remaining,
            // One that merely waits for its route holds nobody of its group up.
            group: if heading != Vec2::ZERO || settled { navigator.group } else { 0 },
            settled,
            dozes: false,
            waits_in_place: navigator.progress.is_done_wandering(),
            strain: if settled { Member::PARKED } else { navigator.progress.strain() },
        };
    });
}

/// Whether a chaser can keep its last heading: it is well away from its target, and not so fast
/// as to pass a tile meanwhile.
#[inline]
fn may_coast(last: &Member, body: &Body, navigator: &Navigator, pace: f32) -> bool {
    last.group == navigator.group
        && last.speed > 0.0
        && last.remaining > COASTING_FROM
        && body.has_room
        && pace > 0.0
        && pace < FASTEST_COASTING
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
        if navigator.follower.ahead().is_empty() && navigator.outcome.is_none() {
            navigator.ask_again();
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
