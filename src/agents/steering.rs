//! Decides where each agent wants to go this tick.

use super::{
    Agent, Body, NavGrid, Navigator, Packs, Searches,
    corridor::{Corridor, Fitness},
    detours::prices,
    gatherings::Gatherings,
    order::{Goal, Order, Place, Stage, Way},
    pursuit::{close_ring, pursue, set_off},
    traffic::Traffic,
};
use crate::{
    grid::Grid,
    motion::{Delay, Member},
    search::Prices,
    work,
};
use bevy::{
    ecs::query::{IterQueryData, QueryItem},
    prelude::*,
};

/// An agent that is off course checks its way once in this many ticks.
const RECHECK_TICKS: u64 = 6;
/// A chaser in a horde reads the field, or looks for a gap to move into, once in this many ticks.
const HORDE_TICKS: u64 = 3;
/// In between it keeps its heading, if it has more than this far to go.
const COASTING_FROM: f32 = 8.0;
/// At this many tiles a second it might miss a turn meanwhile.
const FASTEST_COASTING: f32 = 10.0;
/// A distant chaser waits this many ticks for its way before it sets off without.
const LONGEST_WAIT: u8 = 12;
/// One that makes room moves at this many times the distance that it has to, in a second.
const SHUFFLE_RATE: f32 = 3.0;
/// With fewer agents than this, the other cores are better left to searches and to drawing.
const PARALLEL_FROM: usize = 20_000;
const BATCH: usize = 1024;

/// What an agent wants this tick.
#[derive(Component, Default)]
pub(super) struct Steering {
    pub member: Member,
    /// Its place among the crowd's members.
    pub index: u32,
    /// The index of its pack, while it chases.
    pub pack: Option<u32>,
    /// A copy of [`Chase::reach`](super::Chase::reach), which is slow to look up.
    pub reach: f32,
    /// Whether it chases from beyond its pack's near field.
    pub is_far: bool,
    /// The nearest that it has been to its target since its pack was disturbed.
    pub nearest_yet: f32,
    /// For how many ticks it has had no way to go by.
    searching: u8,
}

/// Does `work` for each agent, in no fixed order.
#[inline]
pub(super) fn for_each_agent<'w, 's, D: IterQueryData>(
    agents: Query<'w, 's, D>,
    work: impl Fn(QueryItem<'w, 's, D>) + Sync,
) where
    QueryItem<'w, 's, D>: Send,
{
    let mut agents = agents.into_iter();
    if agents.size_hint().0 < PARALLEL_FROM {
        return agents.for_each(work);
    }
    let batches = std::iter::repeat_with(|| Vec::from_iter(agents.by_ref().take(BATCH)));
    work::for_each(batches.take_while(|batch| !batch.is_empty()), |batch| {
        batch.into_iter().for_each(&work);
    });
}

pub(super) fn steer(
    map: Res<NavGrid>,
    packs: Res<Packs>,
    searches: Res<Searches>,
    (gatherings, traffic): (Res<Gatherings>, Res<Traffic>),
    agents: Query<(Entity, &Agent, &Body, &mut Navigator, &mut Steering)>,
) {
    let grid = map.grid();
    for_each_agent(agents, |(entity, agent, body, navigator, steering)| {
        let (navigator, steering) = (navigator.into_inner(), steering.into_inner());
        let turn = searches.tick() + u64::from(entity.index_u32());
        if let Some(corridor) = &mut navigator.corridor
            && corridor.off_course
            && turn.is_multiple_of(RECHECK_TICKS)
        {
            get_back_on_course(
                grid,
                &prices(&traffic, &packs, &gatherings, body, steering),
                body,
                corridor,
            );
        }
        let pursuit = packs.get(steering.pack).filter(|pack| {
            // Its order may have changed since the packs were counted.
            navigator.order.goal() == Some(Goal::Entity(pack.key.target))
                && !navigator.order.is_held()
        });
        let pace = agent.speed.min(1000.0) / body.ground_cost;
        let member = &mut steering.member;
        if !turn.is_multiple_of(HORDE_TICKS)
            && pursuit.is_some_and(|pack| pack.is_horde())
            && may_coast(member, &navigator.order, pace)
        {
            member.remaining -= (body.position - member.position).dot(member.heading);
            (member.position, member.velocity, member.speed) = (body.position, body.velocity, pace);
            member.asleep = body.velocity == Vec2::ZERO;
            return;
        }
        let (mut heading, remaining) = pursuit
            .and_then(|pack| pursue(&map, (&packs, pack), body, navigator, steering))
            .unwrap_or_else(|| follow(navigator, body.position));
        if turn % 32 < HORDE_TICKS && pursuit.is_some_and(|pack| pack.is_lively()) {
            navigator.order.progress_mut().into_iter().for_each(|progress| progress.take_heart());
        }
        let stage = navigator.order.stage();
        let has_no_way = *stage == Stage::Searching && heading == Vec2::ZERO;
        steering.searching = if has_no_way { steering.searching.saturating_add(1) } else { 0 };
        if let Some(pack) = pursuit.filter(|_| steering.searching > LONGEST_WAIT) {
            heading = set_off(grid, pack, body);
        }

        let member = &mut steering.member;
        *member = Member {
            position: body.position,
            velocity: body.velocity,
            heading,
            speed: if heading == Vec2::ZERO { 0.0 } else { pace },
            base_speed: agent.speed,
            radius: body.size.radius(),
            remaining,
            group: group(&navigator.order),
            cut_off: navigator.order.is_cut_off(),
            side: member.side,
            unease: member.unease,
            ground: body.ground_cost,
            barrier: member.barrier,
            ..default()
        };
        let distance = |place: &Place| place.distance.max(place.end.distance(body.position));
        let settled = match (stage, pursuit) {
            (Stage::Arrived { place, .. }, _) => {
                Some((distance(place), gatherings.shift(member.group, body.position)))
            }
            (Stage::Unreachable { place }, None) => Some((distance(place), Vec2::ZERO)),
            // The rest of its pack queues behind it, however far they have to go.
            (Stage::InReach, Some(pack)) => {
                Some((f32::INFINITY, close_ring(pack, steering.reach, body)))
            }
            (Stage::Unreachable { .. } | Stage::InReach, _) => Some((f32::INFINITY, Vec2::ZERO)),
            _ => None,
        };
        if let Some((remaining, shift)) = settled {
            let (heading, speed) =
                (shift.normalize_or_zero(), pace.min(SHUFFLE_RATE * shift.length()));
            *member = Member {
                heading,
                speed,
                remaining,
                settled: true,
                waits_in_place: pursuit.is_some(),
                delay: Delay::Parked(0),
                ..*member
            };
        } else if let Stage::Walking { progress, .. } = stage {
            progress.describe(member);
        } else if heading == Vec2::ZERO {
            // One that merely waits for its route holds nobody of its group up.
            member.group = 0;
        }
        if agent.speed <= 0.0 || body.fault.is_some() {
            (member.heading, member.speed) = (Vec2::ZERO, 0.0);
            member.group *= u32::from(member.settled);
        }
        // With no valid place of its own, it is near nobody.
        if !body.is_placed() {
            member.position = Vec2::NAN;
        }
    });
}

/// Names the goal, to tell those who share it.
#[inline]
fn group(order: &Order) -> u32 {
    let coordinate = |value: i32| (value.clamp(-1, (1 << 15) - 3) + 2) as u32;
    match (order.goal(), order.stage()) {
        (Some(Goal::Entity(target)), _) => 1 << 31 | target.index_u32(),
        (Some(Goal::Tile(goal)), _) | (None, &Stage::Arrived { goal, .. }) => {
            coordinate(goal.x) << 15 | coordinate(goal.y)
        }
        (None, _) => 0,
    }
}

#[inline]
fn get_back_on_course(grid: &Grid, prices: &Prices, body: &Body, corridor: &mut Corridor) {
    corridor.off_course = false;
    // While its own physics holds it in a wall, another search would give the same route.
    if !corridor.follower.rejoin_at(prices, grid, body.size, body.position)
        && body.is_in_the_open(grid)
    {
        corridor.doubt(Fitness::Broken);
    }
}

/// Whether a chaser can keep its last heading: it is well away from its target, and not so fast
/// as to pass a tile meanwhile.
#[inline]
fn may_coast(last: &Member, order: &Order, pace: f32) -> bool {
    matches!(order.stage(), Stage::Walking { way: Way::Field { .. }, .. })
        && last.speed > 0.0
        && last.remaining > COASTING_FROM
        && pace > 0.0
        && pace < FASTEST_COASTING
}

/// The heading to the next waypoint, and the length of the rest of the way.
#[inline]
fn follow(navigator: &Navigator, position: Vec2) -> (Vec2, f32) {
    let heading = |next: &Vec2| (*next - position).normalize_or(Vec2::X);
    let remaining = navigator.corridor.as_ref().map_or(0.0, |it| it.follower.remaining(position));
    (navigator.waypoints().first().map_or(Vec2::ZERO, heading), remaining)
}
