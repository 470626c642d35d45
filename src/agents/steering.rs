//! Decides where each agent wants to go this tick.

use super::{
    Agent, Body, NavGrid, Navigator, Packs, Searches,
    corridor::{Corridor, Fitness},
    gatherings::Gatherings,
    order::{Goal, Order, Place, Stage, Way},
    pursuit::pursue,
};
use crate::{
    grid::{Grid, Tile},
    motion::{Delay, Member, Size},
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
/// A group that makes room moves this many times its distance from its goal in a second.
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
    gatherings: Res<Gatherings>,
    agents: Query<(Entity, &Agent, &Body, &mut Navigator, &mut Steering)>,
) {
    let grid = map.grid();
    for_each_agent(agents, |(entity, agent, body, navigator, steering)| {
        let (navigator, Steering { member, pack, reach, .. }) =
            (navigator.into_inner(), steering.into_inner());
        let turn = searches.tick() + u64::from(entity.index_u32());
        if let Some(corridor) = &mut navigator.corridor
            && corridor.off_course
            && turn.is_multiple_of(RECHECK_TICKS)
        {
            get_back_on_course(grid, body, corridor);
        }
        let pursuit = packs.get(*pack).filter(|pack| {
            // Its order may have changed since the packs were counted.
            navigator.order.goal() == Some(Goal::Entity(pack.entity)) && !navigator.order.is_held()
        });
        let pace = agent.speed.min(1000.0) / body.ground_cost;
        if !turn.is_multiple_of(HORDE_TICKS)
            && pursuit.is_some_and(|pack| pack.is_horde())
            && may_coast(member, &navigator.order, pace)
        {
            member.remaining -= (body.position - member.position).dot(member.heading);
            (member.position, member.velocity, member.speed) = (body.position, body.velocity, pace);
            member.asleep = body.velocity == Vec2::ZERO;
            return;
        }
        let (heading, remaining) = pursuit
            .and_then(|pack| pursue(&map, pack, *reach, body, navigator))
            .unwrap_or_else(|| follow(navigator, body.position));

        let group = group(&navigator.order, body.size);
        let settled_at = |place: Place| place.distance.max(place.end.distance(body.position));
        *member = Member {
            position: body.position,
            velocity: body.velocity,
            heading,
            speed: if heading == Vec2::ZERO { 0.0 } else { pace },
            base_speed: agent.speed,
            radius: body.size.radius(),
            remaining,
            group,
            ..default()
        };
        let settled =
            |remaining| Member { remaining, settled: true, delay: Delay::Parked(0.0), ..*member };
        *member = match *navigator.order.stage() {
            Stage::Walking { progress, .. } => Member {
                waits_in_place: progress.is_done_wandering(),
                delay: progress.delay(),
                ..*member
            },
            Stage::Arrived { place, .. } => {
                let shuffle = gatherings.shuffle(group, place.end, body);
                let speed = pace.min(SHUFFLE_RATE * shuffle.length());
                Member { heading: shuffle.normalize_or_zero(), speed, ..settled(settled_at(place)) }
            }
            Stage::Unreachable { place } if pursuit.is_none() => settled(settled_at(place)),
            // The rest of its pack queues behind it, however far they have to go.
            Stage::Unreachable { .. } | Stage::InReach => settled(f32::INFINITY),
            // One that merely waits for its route holds nobody of its group up.
            _ if heading == Vec2::ZERO => Member { group: 0, ..*member },
            _ => *member,
        };
        if agent.speed <= 0.0 || body.fault.is_some() {
            (member.heading, member.speed) = (Vec2::ZERO, 0.0);
            member.group *= u64::from(member.settled);
        }
        // With no valid place of its own, it is near nobody.
        if !body.is_placed() {
            member.position = Vec2::NAN;
        }
    });
}

/// Names the goal, to tell those who share it. Bodies of different widths take different ways, and
/// so do those that are cut off, so they make different groups.
#[inline]
fn group(order: &Order, size: Size) -> u64 {
    let coordinate = |value: i32| u64::from(value.clamp(i16::MIN.into(), i16::MAX.into()) as u16);
    let place = |tile: Tile| coordinate(tile.x) << 16 | coordinate(tile.y);
    let goal = match (order.goal(), order.stage()) {
        (Some(Goal::Entity(target)), _) => 1 << 32 | u64::from(target.index_u32()),
        (Some(Goal::Tile(goal)), _) | (None, &Stage::Arrived { goal, .. }) => place(goal),
        (None, _) => return 0,
    };
    goal << 8 | u64::from(order.is_cut_off()) << 7 | u64::from(size.span())
}

#[inline]
fn get_back_on_course(grid: &Grid, body: &Body, corridor: &mut Corridor) {
    corridor.off_course = false;
    // While its own physics holds it in a wall, another search would give the same route.
    if !corridor.follower.rejoin(grid, body.size, body.position) && body.is_in_the_open(grid) {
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
