//! The order to chase whichever agent of a side can be reached soonest.

use super::{
    Body, Chase, Itinerary, MoveTo, NavGrid, Searches, Side, formations::Formation,
    searches::Pending,
};
use crate::{
    grid::{Location, Tile},
    jobs::Priority,
    motion::{Atlas, Size},
    search::{FEW_STARTS, Floors},
    work::Pace,
};
use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashMap, prelude::*};
use std::collections::BTreeMap;

/// Hunters think again about their prey after this many ticks, at the soonest.
const RETHINK_TICKS: u64 = 30;
/// Or after this many, if neither the prey nor the map have changed.
const STILL_TICKS: u64 = 300;
/// A hunter keeps to its prey if that is within this share of the way to the nearest, and one tile
/// more, from that one.
const LOYALTY: f64 = 0.1;
/// Over links each choice is a search, so many hunters share one for each square of this side.
const NEIGHBOURHOOD: i32 = 6;

/// An order to follow whichever agent of another [`Side`] it can reach soonest. It keeps the agent
/// supplied with a [`Chase`]. A `MoveTo` or an `Itinerary` replaces it, and removing it stops the
/// agent.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[component(storage = "SparseSet")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Clone)]
pub struct Hunt(pub Side);

/// The hunt for each side that anyone hunts.
#[derive(Resource, Default)]
pub(super) struct Hunts(BTreeMap<u8, Round>);

/// The search for each hunter's prey.
#[derive(Default)]
struct Round {
    /// Each hunter that should turn to another prey, and that prey.
    pending: Option<Pending<Vec<(Entity, Entity)>>>,
    began: u64,
    next_tick: u64,
    /// The map's revision and the prey's places, as of the last search.
    seen: (u64, Vec<(Entity, Location)>),
    has_newcomers: bool,
}

struct Hunter {
    entity: Entity,
    body: Body,
    prey: Option<Entity>,
}

pub(super) fn begin(
    inserted: On<Insert, Hunt>,
    hunters: Query<(&Hunt, Has<MoveTo>, Has<Itinerary>), Allow<Disabled>>,
    mut hunts: ResMut<Hunts>,
    mut commands: Commands,
) {
    let Ok((Hunt(side), moves, travels)) = hunters.get(inserted.entity) else { return };
    hunts.0.entry(side.0).or_default().has_newcomers = true;
    if moves || travels {
        commands.entity(inserted.entity).try_remove::<(MoveTo, Itinerary)>();
    }
}

pub(super) fn give_way(
    inserted: On<Insert, (MoveTo, Itinerary)>,
    hunters: Query<(), (With<Hunt>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if hunters.contains(inserted.entity) {
        commands.entity(inserted.entity).try_remove::<Hunt>();
    }
}

pub(super) fn end(removed: On<Remove, Hunt>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<Chase>();
}

/// It runs at the end of a step: a new body then has its size, and the next step reads the orders.
pub(super) fn choose_prey(
    map: Res<NavGrid>,
    (mut hunts, mut searches): (ResMut<Hunts>, ResMut<Searches>),
    agents: Query<(Entity, &Body, &Side), Without<Formation>>,
    hunters: Query<(Entity, &Hunt, &Body, Option<&Chase>)>,
    mut lost: RemovedComponents<Chase>,
    mut commands: Commands,
) {
    let has_lost_prey = lost.read().filter(|&entity| hunters.contains(entity)).count() > 0;
    for (&side, round) in &mut hunts.0 {
        let (side, tick) = (Side(side), searches.tick());
        let is_prey = |entity| agents.get(entity).is_ok_and(|agent| *agent.2 == side);
        let mut send = |pairs: &mut dyn Iterator<Item = (Entity, Entity)>| {
            let orders = pairs.map(|(hunter, prey)| (hunter, Chase::new(prey)));
            commands.try_insert_batch(Vec::from_iter(orders));
        };
        round.has_newcomers |= has_lost_prey;
        if let Some(pairs) = searches.collect(&mut round.pending) {
            let hunts = |entity| hunters.get(entity).is_ok_and(|hunter| hunter.1.0 == side);
            send(&mut pairs.into_iter().filter(|&(hunter, prey)| hunts(hunter) && is_prey(prey)));
            // A hunter must have time to act on one answer before it asks again, or it would dither.
            round.next_tick = tick + RETHINK_TICKS.max(3 * (tick - round.began));
            continue;
        } else if round.pending.is_some() || (tick < round.next_tick && !round.has_newcomers) {
            continue;
        }

        (round.next_tick, round.has_newcomers) = (tick + RETHINK_TICKS, false);
        let prey = agents.iter().filter(|agent| *agent.2 == side);
        let prey = Vec::from_iter(prey.map(|(entity, body, _)| (entity, body.location())));
        let pack = || {
            let ours = hunters.iter().filter(|hunter| hunter.1.0 == side && !is_prey(hunter.0));
            ours.map(|(entity, _, body, chase)| (entity, body, chase.map(|chase| chase.target)))
        };
        let is_unchanged = (map.revision(), &prey) == (round.seen.0, &round.seen.1)
            && tick < round.began + STILL_TICKS;
        match prey[..] {
            [] => {}
            [(only, _)] => send(&mut pack().filter(|it| it.2 != Some(only)).map(|it| (it.0, only))),
            _ if is_unchanged && pack().all(|hunter| hunter.2.is_some()) => {}
            _ => {
                let hunter = |(entity, &body, prey): (_, &Body, Option<Entity>)| Hunter {
                    entity,
                    body,
                    prey: prey.filter(|&prey| is_prey(prey)),
                };
                let pack = Vec::from_iter(pack().map(hunter));
                let mut atlases = HashMap::new();
                for kind in pack.iter().map(|hunter| hunter.body.layer.kind) {
                    atlases.entry(kind).or_insert_with(|| map.atlas(kind).clone());
                }
                let ticks =
                    if pack.len() > FEW_STARTS { Searches::ticks_for(map.tile_count()) } else { 0 };
                (round.seen, round.began) = ((map.revision(), prey.clone()), tick);
                let search = changes_of_prey(atlases, pack, prey);
                round.pending = Some(searches.search(Priority::Field, ticks, search));
            }
        }
    }
}

async fn changes_of_prey(
    atlases: HashMap<u8, Atlas>,
    mut hunters: Vec<Hunter>,
    prey: Vec<(Entity, Location)>,
) -> Vec<(Entity, Entity)> {
    let (mut changes, mut pace) = (Vec::new(), Pace::default());
    let indices: HashMap<Entity, usize> =
        prey.iter().enumerate().map(|(index, prey)| (prey.0, index)).collect();
    let kind = |hunter: &Hunter| (hunter.body.layer, hunter.body.size.span());
    hunters.sort_by_key(kind);
    for hunters in hunters.chunk_by(|a, b| kind(a) == kind(b)) {
        let (size, atlas) = (hunters[0].body.size, &atlases[&hunters[0].body.layer.kind]);
        let floors = atlas.for_size(size);
        let goals = prey.iter().map(|(_, at)| atlas.block(size, at.floor, at.tile.centre()));
        let goals = Vec::from_iter(goals);
        let nearest = nearest_prey(atlas, size, hunters, &goals).await;
        let mut costs_between = HashMap::new();
        for (hunter, nearest) in hunters.iter().zip(nearest) {
            let better = match (nearest, hunter.prey.map(|prey| indices[&prey])) {
                (Some((nearest, _)), Some(prey)) if nearest == prey => None,
                (Some((nearest, cost)), Some(prey)) => {
                    let (pair, leeway) = ((goals[nearest], goals[prey]), 1.0 + LOYALTY * cost);
                    if least_on_foot(floors, pair) <= leeway && !costs_between.contains_key(&pair) {
                        let way = cheapest(floors, pair.0, &[pair.1]).await;
                        costs_between.insert(pair, way.map_or(f64::INFINITY, |(_, cost)| cost));
                    }
                    costs_between.get(&pair).is_none_or(|&apart| apart > leeway).then_some(nearest)
                }
                (Some((nearest, _)), None) => Some(nearest),
                (None, Some(_)) => None,
                // It can reach none, so it comes as near as it can to the nearest as the crow flies.
                (None, None) => {
                    pace.after(prey.len() / 8).await;
                    (0..prey.len())
                        .min_by_key(|&it| prey[it].1.tile.distance_squared(hunter.body.tile()))
                }
            };
            changes.extend(better.map(|index| (hunter.entity, prey[index].0)));
            pace.after(1).await;
        }
    }
    changes
}

/// For hunters of one size on one floor: the index of each one's cheapest goal, and its cost.
async fn nearest_prey(
    atlas: &Atlas,
    size: Size,
    hunters: &[Hunter],
    goals: &[Location],
) -> Vec<Option<(usize, f64)>> {
    let (floors, floor) = (atlas.for_size(size), hunters[0].body.floor());
    // One that has just been spawned may still stand in a wall.
    let start = |it: &Hunter| {
        atlas.room(size, it.body.whereabouts()).map_or(it.body.location(), |room| room.1)
    };
    let starts = Vec::from_iter(hunters.iter().map(start));
    if let Some(view) = floors.views.get(floor.index()).filter(|_| !atlas.has_links()) {
        let nowhere = Tile::new(-1, -1);
        let goals = goals.iter().map(|goal| if goal.floor == floor { goal.tile } else { nowhere });
        let starts = Vec::from_iter(starts.iter().map(|start| start.tile));
        return view.nearest_goals(&starts, &Vec::from_iter(goals)).await;
    }
    let side = if starts.len() > FEW_STARTS { NEIGHBOURHOOD } else { 1 };
    let (mut known, mut nearest) = (HashMap::new(), Vec::new());
    for start in starts {
        let square = (start.tile.x / side, start.tile.y / side, floors.region(start));
        if !known.contains_key(&square) {
            known.insert(square, cheapest(floors, start, goals).await);
        }
        nearest.push(known[&square]);
    }
    nearest
}

async fn cheapest(floors: &Floors, from: Location, goals: &[Location]) -> Option<(usize, f64)> {
    floors.joins(from, goals.iter().copied()).then_some(())?;
    let legs = floors.journey(from, goals).await?.legs;
    let (floor, last, _) = legs.last()?;
    let end = floor.at(*last.waypoints.last()?);
    let cost = legs.iter().map(|leg| leg.1.cost + leg.2.map_or(0.0, |hop| hop.cost.into())).sum();
    Some((goals.iter().position(|&goal| goal == end)?, cost))
}

fn least_on_foot(floors: &Floors, (from, to): (Location, Location)) -> f64 {
    let view = floors.views.get(from.floor.index()).filter(|_| from.floor == to.floor);
    view.map_or(f64::INFINITY, |it| it.layout().real_cost(it.layout().octile(from.tile, to.tile)))
}
