//! Decides where each agent wants to go this tick.

use super::{
    Agent, Body, NavGrid, Navigator, Packs, coasting,
    columns::{Columns, for_each_row_after},
    corridor::Fitness,
    gatherings::Gatherings,
    order::{Destination, Order, Place, Stage},
    posts::Posts,
    progress::Hold,
    pursuit::{close_ring, is_at_gap, pursue, set_off},
    traffic::Traffic,
};
use crate::{
    grid::{Floor, Passage},
    motion::{Crowd, Delay, Member, Unease},
    search::{Barrier, Prices},
};
use bevy::prelude::*;

/// An agent that is off course checks its way once in this many ticks.
const RECHECK_TICKS: u64 = 6;
/// A chaser that has stopped sliding round those ahead tries again once in this many.
const RETRY_TICKS: u64 = 30;
/// A distant chaser waits this many ticks for its way before it sets off without.
const LONGEST_WAIT: u8 = 12;
/// One that makes room moves at this many times the distance that it has to, in a second.
const SHUFFLE_RATE: f32 = 4.5;
/// A formation pays no tolls within this many tiles, where its own members stand.
const OWN_RANKS: f32 = 8.0;
const PARALLEL_FROM: usize = 8000;

/// What the systems of a tick pass on to each other about an agent. It is small, so that one that
/// coasts costs them little.
#[derive(Component, Default)]
pub(super) struct Steering {
    /// The ticks for which its last decision still stands.
    pub coasting: u8,
    /// The ticks for which it has stood so far.
    pub coasted: u8,
    /// Its place among the crowd's members.
    slot: u32,
    /// The order that it last acted on.
    pub goal: Option<Destination>,
    pub side: Option<u8>,
    pub barrier: Barrier,
    /// The index of its pack, while it chases.
    pub pack: Option<u32>,
    /// A copy of [`Chase::reach`](super::Chase::reach), which is slow to look up.
    pub reach: f32,
    /// Whether it is beyond its pack's near field, or out of sight of its post.
    pub is_far: bool,
    /// The nearest that it has been to its target since its pack was disturbed, and whether it
    /// has come up to the rest since.
    pub nearest_yet: f32,
    pub has_come_up: bool,
    /// Whether it follows its route or field right up to its target, rather than make straight for it.
    pub keeps_to_way: bool,
    pub hold: Hold,
    pub is_cut_off: bool,
    pub unease: Unease,
    pub has_neighbours: bool,
    /// For how many ticks it has had no way to go by.
    searching: u8,
    /// The link that it has come to, and whether it has to wait there.
    pub at_link: Option<Passage>,
    pub is_barred: bool,
}

#[derive(bevy::ecs::system::SystemParam)]
pub(super) struct Surroundings<'w> {
    pub map: Res<'w, NavGrid>,
    pub packs: Res<'w, Packs>,
    pub posts: Res<'w, Posts>,
    pub gatherings: Res<'w, Gatherings>,
    pub traffic: Res<'w, Traffic>,
}

/// What steering reads and writes of a run of agents.
pub(super) type Steered<'a> =
    ((&'a [Entity], &'a [Agent]), (&'a [Body], (&'a mut [Navigator], &'a mut [Steering])));

/// Fills the crowd with what the `count` agents of `tables` want.
pub(super) fn steer<'a>(
    surroundings: &Surroundings,
    tick: u64,
    crowd: &mut Crowd,
    (count, tables): (usize, impl Iterator<Item = Steered<'a>>),
) {
    crowd.members.resize(count, Member::default());
    crowd.discs.resize(count, default());
    let mut slots = (crowd.members.as_mut_slice(), crowd.discs.as_mut_slice());
    let tables = tables.map(|table| {
        let length = table.0.0.len();
        (length, (table, slots.take(length)))
    });
    for_each_row_after(
        tables,
        PARALLEL_FROM,
        |((_, (bodies, (_, steerings))), _)| {
            for (body, steering) in bodies.iter().zip(&**steerings) {
                if steering.coasting == 0 && steering.is_far {
                    std::hint::black_box(surroundings.packs.far_flow(steering.pack, body));
                }
            }
        },
        |index, (own, (member, disc))| {
            let ((entity, agent), (body, (navigator, steering))) = own;
            // Its member is where it was left, unless the agents have changed places.
            let has_moved = std::mem::replace(&mut steering.slot, index as u32) != index as u32;
            let traits = (agent.speed, steering.side, steering.barrier);
            if has_moved || traits != (member.base_speed, member.side, member.barrier) {
                steering.coasting = 0;
            }
            if steering.coasting == 0 {
                let turn = coasting::turn(tick, *entity);
                *member = surroundings.decide((*entity, agent), body, navigator, steering, turn);
            } else {
                (member.position, member.velocity) = (body.position, body.velocity);
            }
            *disc = (member.sorted_position(), member.radius);
        },
    );
}

impl Surroundings<'_> {
    /// What an agent wants.
    #[inline]
    fn decide(
        &self,
        (entity, agent): (Entity, &Agent),
        body: &Body,
        navigator: &mut Navigator,
        steering: &mut Steering,
        turn: u64,
    ) -> Member {
        let coasted = u64::from(steering.coasted);
        let is_due = |ticks: u64| turn % ticks <= coasted;
        if is_due(RECHECK_TICKS) && body.can_walk() {
            self.get_back_on_course(body, navigator, steering);
        }
        let pursuit = self.packs.get(steering.pack).filter(|pack| {
            // Its order may have changed since the packs were counted.
            matches!(navigator.order.goal(), Some(Destination::Entity(it)) if it == pack.key.target)
                && !navigator.order.is_held()
        });
        let (grid, mut pace) = (self.map.under(body), agent.speed.min(1000.0) / body.ground_cost);
        let keeps_post =
            matches!(navigator.order.goal(), Some(Destination::Post)) && !navigator.order.is_held();
        steering.at_link = None;
        let guided = match pursuit {
            Some(pack) => pursue(&self.map, (&self.packs, pack), body, navigator, steering),
            None if keeps_post => self.posts.0.get(&entity).and_then(|post| {
                let velocity = post.keep(grid, body, navigator);
                steering.is_far = velocity.is_none();
                let velocity = velocity?;
                pace = pace.min(velocity.length());
                Some((velocity.normalize_or_zero(), post.point.distance(body.position)))
            }),
            None => None,
        };
        let (mut heading, remaining) = guided.unwrap_or_else(|| follow(navigator, body, steering));
        steering.is_barred &= steering.at_link.is_some();
        if is_due(RETRY_TICKS) && pursuit.is_some_and(|pack| pack.is_lively()) {
            navigator.order.progress_mut().into_iter().for_each(|progress| progress.take_heart());
        }
        let stage = navigator.order.stage();
        let has_no_way = matches!(stage, Stage::Searching) && heading == Vec2::ZERO;
        steering.searching = if has_no_way { steering.searching.saturating_add(1) } else { 0 };
        if let Some(pack) = pursuit.filter(|_| steering.searching > LONGEST_WAIT) {
            heading = set_off(grid, pack, body);
        }

        let mut member = Member {
            // With no valid place of its own, it is near nobody.
            position: if body.is_placed() && !body.is_ghost { body.position } else { Vec2::NAN },
            velocity: body.velocity,
            heading,
            speed: if heading == Vec2::ZERO { 0.0 } else { pace },
            // One that lags overtakes those who are at their posts.
            base_speed: if keeps_post { pace * body.ground_cost } else { agent.speed },
            ground: body.ground_cost,
            radius: body.size.radius(),
            remaining,
            group: if body.is_ghost { 0 } else { navigator.order.group() },
            plane: (body.floor().0, body.flies),
            cut_off: navigator.order.is_cut_off(),
            side: steering.side,
            barrier: steering.barrier,
            unease: steering.unease,
            has_neighbours: steering.has_neighbours,
            ..default()
        };
        let distance = |place: &Place| place.distance.max(place.end.distance(body.position));
        let settled = match (stage, pursuit) {
            (Stage::Arrived { place, .. }, _) => Some((
                distance(place),
                self.gatherings.shift((member.group, body.floor()), body.position),
            )),
            (Stage::Unreachable { place }, None) => Some((distance(place), Vec2::ZERO)),
            // The rest of its pack queues behind it, however far they have to go.
            (Stage::InReach, Some(pack)) => {
                Some((f32::INFINITY, close_ring(pack, steering.reach, body)))
            }
            (Stage::Unreachable { .. } | Stage::InReach, _) => Some((f32::INFINITY, Vec2::ZERO)),
            _ => None,
        };
        if let Some((remaining, shift)) = settled {
            let (heading, length) = (shift.normalize_or_zero(), shift.length());
            (member.heading, member.speed) = (heading, pace.min(SHUFFLE_RATE * length));
            (member.remaining, member.settled, member.delay) = (remaining, true, Delay::Parked(0));
            // Sliding round another would take it out of the ring.
            member.waits_in_place = pursuit.is_some();
        } else if let Stage::Walking { progress, .. } = stage {
            progress.describe(&mut member);
            // One that is all but in reach stands at a gap of the ring, and presses into it.
            if let Some(pack) = pursuit
                && is_at_gap(pack, steering.reach, body)
            {
                member.waits_in_place = false;
                if pack.is_lively() {
                    member.delay = Delay::Lost(0);
                }
            }
            // Having come up to a pack that is now at rest, it presses past nobody.
            let is_done = steering.has_come_up && pursuit.is_some_and(|pack| !pack.is_lively());
            if is_done && steering.hold >= Hold::Waiting {
                (member.delay, member.squeeze) = (Delay::Parked(1), 0.0);
            }
        } else if heading == Vec2::ZERO {
            // One that merely waits for its route holds nobody of its group up.
            member.group = 0;
        }
        if agent.speed <= 0.0 || !body.can_walk() {
            (member.heading, member.speed) = (Vec2::ZERO, 0.0);
            member.group *= u32::from(member.settled);
        }
        member
    }

    /// The tolls as this agent pays them on a floor.
    pub fn prices(&self, floor: Floor, body: &Body, order: &Order, steering: &Steering) -> Prices {
        let tolls = self.traffic.tolls(floor, body.flies);
        let free = match self.packs.get(steering.pack) {
            _ if body.is_ghost => (body.position, OWN_RANKS),
            Some(pack) => pack.free_ground(floor),
            None => self.gatherings.disc((order.group(), floor)),
        };
        Prices { tolls, side: steering.side, span: body.size.span(), free }
    }

    #[inline]
    fn get_back_on_course(&self, body: &Body, navigator: &mut Navigator, steering: &Steering) {
        if !navigator.corridor.as_ref().is_some_and(|corridor| corridor.off_course) {
            return;
        }
        let (grid, prices) =
            (self.map.under(body), self.prices(body.floor(), body, &navigator.order, steering));
        let Some(corridor) = &mut navigator.corridor else { return };
        corridor.off_course = false;
        // While its own physics holds it in a wall, another search would give the same route.
        if !corridor.follower.rejoin_at(&prices, grid, body.size, body.position)
            && body.is_in_the_open(grid)
        {
            corridor.doubt(Fitness::Broken);
        }
    }
}

/// The heading to the next waypoint, and the length of the rest of the way.
#[inline]
fn follow(navigator: &Navigator, body: &Body, steering: &mut Steering) -> (Vec2, f32) {
    let Some(corridor) = &navigator.corridor else { return (Vec2::ZERO, 0.0) };
    steering.at_link = corridor.link_at(body.position).filter(|_| !body.is_crossing);
    let heading = |next: &Vec2| (*next - body.position).normalize_or(Vec2::X);
    (
        corridor.follower.ahead().first().map_or(Vec2::ZERO, heading),
        corridor.remaining(body.position),
    )
}
