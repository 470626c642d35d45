//! Takes each agent's step, and says what came of it.

use super::{
    Agent, AgentState, Body, DesiredVelocity, Navigator, OwnPhysics, Searches, coasting,
    columns::{Split, Tracked, for_each_row_after, tables, unmarked, written},
    corridor::Fitness,
    gatherings::Gatherings,
    order::{Destination, Event, Outcome, Place, Stage, Way},
    orders::{News, announce},
    progress::Hold,
    steering::{Steering, Surroundings, steer},
    stride::{pass_waypoints, stride},
};
use crate::{
    grid::{Grid, Tile},
    motion::{Crowd, Delay, Member, Reaction},
};
use bevy::{ecs::change_detection::ContiguousMut, prelude::*};
use std::sync::{Mutex, PoisonError};

const PARALLEL_FROM: usize = 6000;

/// The bodies, as of the last step.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Bodies(Crowd);

/// Whether the bodies have moved in this fixed step, and in the one before.
#[derive(Resource, Default)]
pub(super) struct HasStepped {
    now: bool,
    before: bool,
}

impl HasStepped {
    /// The seconds that pass for the bodies in this step: none while they are paused.
    pub fn seconds(&self, time: &Time) -> f32 {
        if self.before { time.delta_secs() } else { 0.0 }
    }
}

/// One table's agents.
struct Table<'w> {
    entities: &'w [Entity],
    agents: &'w [Agent],
    steerings: &'w mut [Steering],
    bodies: &'w mut [Body],
    navigators: &'w mut [Navigator],
    states: Split<'w, AgentState>,
    desired: Split<'w, DesiredVelocity>,
    own_physics: bool,
}

/// Steering is no system of its own, since the crowd's members are known by their rows in this query.
pub(super) fn step(
    surroundings: Surroundings,
    (time, searches): (Res<Time>, Res<Searches>),
    agents: Query<(
        (Entity, &Agent, Has<OwnPhysics>),
        (&mut Steering, &mut Body, &mut Navigator),
        (&mut AgentState, &mut DesiredVelocity),
    )>,
    mut has_stepped: ResMut<HasStepped>,
    mut crowd: ResMut<Bodies>,
    mut commands: Commands,
) {
    has_stepped.now = true;
    let Surroundings { map, gatherings, .. } = &surroundings;
    let (map, seconds) = (&**map, time.delta_secs());
    let tables =
        tables(agents).map(|((entities, agents, own_physics), own, (states, desired))| Table {
            entities,
            agents,
            steerings: unmarked(own.0),
            bodies: written(own.1),
            navigators: written(own.2),
            states: ContiguousMut::split(states),
            desired: ContiguousMut::split(desired),
            own_physics,
        });
    let mut tables: Vec<_> = tables.collect();
    let count = tables.iter().map(|table| table.entities.len()).sum();
    let steered = tables.iter_mut().map(|it| {
        ((it.entities, it.agents), (&*it.bodies, (&mut *it.navigators, &mut *it.steerings)))
    });
    steer(&surroundings, searches.tick(), &mut crowd, (count, steered));
    crowd.sort(seconds);

    let (crowd, news) = (&*crowd, Mutex::new(Vec::new()));
    let tables = tables.iter_mut().map(|it| {
        let own = ((&mut *it.steerings, &mut *it.bodies), (it.entities, &mut *it.navigators));
        let shown = (Tracked::new(&mut it.states), Tracked::new(&mut it.desired));
        (it.entities.len(), (own, (shown, it.own_physics)))
    });
    for_each_row_after(
        tables,
        PARALLEL_FROM,
        |(((steerings, bodies), _), _)| {
            for (steering, body) in steerings.iter().zip(&**bodies) {
                if steering.coasting == 0 {
                    let tile = Tile::containing(body.position - Vec2::new(0.0, 0.5));
                    std::hint::black_box(
                        [tile, tile.offset(0, 1)].map(|tile| map.under(body).cost(tile)),
                    );
                }
            }
        },
        |index, (own, ((mut state, mut desired), own_physics))| {
            let ((steering, body), (&entity, navigator)) = own;
            body.previous = body.position;
            if steering.coasting > 0 {
                (steering.coasting, steering.coasted) =
                    (steering.coasting - 1, steering.coasted + 1);
                body.position += body.velocity * seconds;
                return;
            }

            let (member, turn) = (&crowd.members[index], coasting::turn(searches.tick(), entity));
            let ahead = match own_physics {
                true => 0,
                false => {
                    coasting::ticks_ahead(navigator, member, steering.reach, count, turn, seconds)
                }
            };
            let grid = map.under(body);
            let mut reaction = crowd.react(grid, index, seconds * f32::from(1 + ahead));
            if steering.is_barred && !reaction.unease.is_crushed {
                (reaction.detour, reaction.delay_ahead) =
                    (Some(Vec2::ZERO), Some(Delay::Parked(0)));
            }
            let reaction = &reaction;
            let velocity = reaction.detour.unwrap_or(member.heading * member.speed);
            let corridor = navigator.corridor.as_mut().filter(|it| !it.follower.ahead().is_empty());
            if own_physics {
                if let Some(corridor) = corridor.filter(|_| !body.is_crossing) {
                    pass_waypoints(grid, corridor, body.position, member.speed * seconds);
                }
            } else {
                if body.can_walk() {
                    body.position =
                        stride(grid, body, corridor, member, reaction, velocity * seconds, seconds);
                }
                if body.position != body.previous {
                    body.feel_ground(grid);
                }
                body.velocity = (body.position - body.previous) * seconds.recip();
            }
            if ahead > 0 && coasting::is_safe(grid, body, seconds * f32::from(ahead)) {
                let sleeps = steering.hold == Hold::Parked && body.velocity == Vec2::ZERO;
                steering.coasting = ahead + if sleeps { coasting::ticks_asleep(count) } else { 0 };
            }
            let elapsed = seconds * f32::from(1 + std::mem::take(&mut steering.coasted));
            steering.hold =
                track_progress(grid, body, navigator, member, reaction, gatherings, elapsed);
            steering.is_cut_off = member.cut_off;
            (steering.unease, steering.has_neighbours) = (reaction.unease, reaction.has_neighbours);

            let placement = map.placement_of(body.floor());
            let velocity =
                if body.is_placed() { placement.velocity_to_world(velocity) } else { Vec2::ZERO };
            desired.set_if_neq(DesiredVelocity(velocity));
            state.set_if_neq(navigator.order.state(member.heading != Vec2::ZERO));
            if let Some(outcome) = navigator.order.take_news() {
                steering.coasting = 0;
                let item = News { entity, order: navigator.order.id(), outcome, tile: body.tile() };
                let goal = navigator
                    .order
                    .aim()
                    .filter(|_| outcome == Outcome::Arrived && member.group != 0);
                let arrival = goal.map(|goal| (member.group, body.layer, goal.tile));
                news.lock().unwrap_or_else(PoisonError::into_inner).push((index, item, arrival));
            }
        },
    );

    let mut news = news.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !news.is_empty() {
        // Whichever core came to them first.
        news.sort_unstable_by_key(|&(index, ..)| index);
        let arrivals: Vec<_> = news.iter().filter_map(|news| news.2).collect();
        commands.queue(|world: &mut World| world.resource_mut::<Gatherings>().welcome(arrivals));
        commands.queue(announce(news.into_iter().map(|(_, news, _)| news).collect()));
    }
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
) -> Hold {
    let Some(progress) = navigator.order.progress_mut() else { return Hold::Standing };
    let has_met_a_wall = progress.note(body, member, reaction, seconds);
    let hold = progress.hold();
    let Stage::Walking { way: Way::Route { .. }, progress } = navigator.order.stage() else {
        return hold;
    };
    let Some(corridor) = &mut navigator.corridor else { return hold };
    if has_met_a_wall && body.is_in_the_open(grid) {
        corridor.doubt(Fitness::Broken);
    }
    let is_inside = || match navigator.order.is_cut_off() {
        true => progress.is_waiting() || member.waits_in_place,
        false => gatherings.holds((member.group, body.floor()), body.position),
    };
    let has_joined = matches!(navigator.order.goal(), Some(Destination::Place(_)))
        && reaction.meets_settled
        && (progress.is_done_edging() || is_inside());
    if (has_joined || corridor.follower.ahead().is_empty())
        && corridor.is_last_leg()
        && corridor.fitness != Fitness::Broken
        && let Some(end) = corridor.follower.end()
    {
        let distance = corridor.follower.remaining(body.position);
        navigator.apply(Event::WayEnded(Place { end, distance }));
    }
    hold
}

/// Brings the bodies to a stand when a game pauses [`NavSet::Move`](super::NavSet::Move). They
/// would otherwise be drawn along their last step again and again.
pub(super) fn halt_if_paused(
    mut has_stepped: ResMut<HasStepped>,
    mut agents: Query<(&mut Body, &mut Steering, &mut DesiredVelocity)>,
) {
    let now = std::mem::take(&mut has_stepped.now);
    if std::mem::replace(&mut has_stepped.before, now) && !now {
        for (mut body, mut steering, mut desired) in &mut agents {
            steering.coasting = 0;
            (body.previous, body.velocity) = (body.position, Vec2::ZERO);
            desired.set_if_neq(DesiredVelocity(Vec2::ZERO));
        }
    }
}
