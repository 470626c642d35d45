//! What users rely on, checked after every tick against plain searches.

use super::reference::Reference;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use orcstar::{Grid, Tile, agents::*};
use std::collections::{HashMap, VecDeque};

/// Longer than any answer is held back, in ticks.
const LONGEST_SEARCH: u32 = 150;
/// A walker with a way on gets a tile from where it was within this many ticks. At a gap it may
/// have to sit out the other direction's turn, and most of its own.
const LONGEST_HOLD_UP: u32 = 4500;
/// Searches are held against their causes over this many ticks.
const WINDOW: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Given {
    Go(Tile),
    Chase(Entity),
}

/// The orders that were inserted since the last check, in turn.
#[derive(Resource, Default)]
struct Inserted(Vec<(Entity, Given)>);

/// The tiles that have been reached since then, in frames that were audited or not.
#[derive(Resource, Default)]
struct Stops(Vec<(Entity, Tile)>);

#[derive(Default)]
pub struct Audit {
    records: HashMap<Entity, Record>,
    revision: u64,
    /// For each width of body, the region of each block that it fits on.
    regions: HashMap<i32, HashMap<Tile, u32>>,
    /// For each recent tick, the searches that there was cause for, and those started so far.
    searches: VecDeque<(f32, u64)>,
    /// Whether answers take real time, so that ticks say nothing of how long they are in coming.
    pub is_in_real_time: bool,
}

#[derive(Default)]
struct Record {
    order: Option<Given>,
    /// The goal that it has arrived at.
    reached: Option<Tile>,
    goal: Option<Location>,
    /// The map, the goal and its tile when it was last seen to be cut off.
    cut_off: Option<(u64, Location, Tile)>,
    searching_for: u32,
    anchor: (Vec2, u32),
}

impl Audit {
    pub fn new(app: &mut App) -> Self {
        app.init_resource::<Inserted>()
            .init_resource::<Stops>()
            .add_observer(
                |on: On<Remove, MoveTo>, orders: Query<&MoveTo>, mut stops: ResMut<Stops>| {
                    stops.0.extend(orders.get(on.entity).map(|order| (on.entity, order.0)));
                },
            )
            .add_observer(|on: On<Reached>, mut stops: ResMut<Stops>| {
                if let Goal::Tile(at) = on.goal {
                    stops.0.push((on.entity, at.tile));
                }
            })
            .add_observer(
                |on: On<Insert, MoveTo>,
                 orders: Query<(&MoveTo, Has<Disabled>)>,
                 mut log: ResMut<Inserted>| {
                    log.0.extend(
                        orders.get(on.entity).map(|(order, _)| (on.entity, Given::Go(order.0))),
                    );
                },
            )
            .add_observer(
                |on: On<Insert, Chase>,
                 orders: Query<(&Chase, Has<Disabled>)>,
                 mut log: ResMut<Inserted>| {
                    log.0.extend(
                        orders
                            .get(on.entity)
                            .map(|(order, _)| (on.entity, Given::Chase(order.target))),
                    );
                },
            );
        Self::default()
    }

    /// Runs a frame of one tick, and checks what came of it.
    pub fn tick(&mut self, app: &mut App) {
        let world = app.world_mut();
        let mut causes = 4.0 * world.resource_mut::<Inserted>().0.drain(..).count() as f32;
        let mut agents =
            world.query_filtered::<(Entity, Option<&MoveTo>, Option<&Chase>), With<Agent>>();
        let mut before = std::mem::take(&mut self.records);
        for (entity, move_to, chase) in agents.iter(world) {
            let mut record = before.remove(&entity).unwrap_or_else(|| {
                causes += 4.0;
                Record::default()
            });
            record.order = given(move_to, chase);
            self.records.insert(entity, record);
        }
        let hunters = Vec::from_iter(world.query_filtered::<Entity, With<Hunt>>().iter(world));
        app.update();

        let world = app.world_mut();
        let mut reordered = Vec::new();
        for (entity, order) in std::mem::take(&mut world.resource_mut::<Inserted>().0) {
            self.records.entry(entity).or_default().order = Some(order);
            reordered.push(entity);
            causes += 4.0;
        }
        // Calling off a hunt withdraws its chase.
        for hunter in hunters.into_iter().filter(|&hunter| world.get::<Hunt>(hunter).is_none()) {
            self.records.remove(&hunter);
        }
        for (entity, tile) in std::mem::take(&mut world.resource_mut::<Stops>().0) {
            self.records.entry(entity).or_default().reached = Some(tile);
        }
        let revision = world.resource::<NavGrid>().revision();
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.regions.clear();
            causes += 3.0 * self.records.len() as f32;
        }
        causes += self.check_agents(world, &reordered);

        // The hunt may ask twice a second.
        self.searches.push_back((causes + 0.04, world.resource::<Searches>().started()));
        self.searches.drain(..self.searches.len().saturating_sub(2 * WINDOW));
        let earlier = self.searches[self.searches.len().saturating_sub(WINDOW)].1;
        let started = world.resource::<Searches>().started() - earlier;
        let causes: f32 = self.searches.iter().map(|tick| tick.0).sum();
        assert!(started as f32 <= causes + 2.0, "{started} searches, with cause for {causes}");
    }

    /// Returns the searches that the agents' moves give cause for.
    fn check_agents(&mut self, world: &mut World, reordered: &[Entity]) -> f32 {
        let mut agents =
            world.query::<(Entity, &Agent, &Body, &AgentState, Option<&MoveTo>, Option<&Chase>)>();
        let mut solids = world.query_filtered::<(&Body, Option<&Side>), With<Solid>>();
        let solids: Vec<_> =
            solids.iter(world).map(|(body, side)| (body.position(), side)).collect();
        let (map, mut causes, mut arrivals) = (world.resource::<NavGrid>(), 0.0, Vec::new());
        let revision = map.revision();
        let (plain, is_flat) =
            (Profile::default(), map.floors().count() == 1 && map.links().count() == 0);
        for (entity, agent, body, &state, move_to, chase) in agents.iter(world) {
            let (record, position) = (self.records.entry(entity).or_default(), body.position());
            let who =
                || format!("{entity}, of radius {} and {state:?} at {position}", agent.radius);
            let profile = world.get::<Profile>(entity).unwrap_or(&plain);
            match (record.order, given(move_to, chase)) {
                (Some(Given::Go(goal)), None) if state == AgentState::Arrived => {
                    record.reached = Some(goal);
                    arrivals.push((position, agent.radius, goal, profile));
                }
                (Some(Given::Chase(target)), None) => {
                    assert!(
                        state == AgentState::TargetLost && world.get_entity(target).is_err(),
                        "{} lost its chase of {target}",
                        who()
                    );
                }
                (Some(_), None) => panic!("{} lost {:?}", who(), record.order),
                (_, Some(_)) if reordered.contains(&entity) => {
                    // Its state may still be that of the order before, with whose group it stood.
                    record.reached = record
                        .reached
                        .or(record.goal.map(|it| it.tile))
                        .filter(|_| state == AgentState::Arrived);
                    record.searching_for = 0;
                    continue;
                }
                _ => record.reached = record.reached.filter(|_| state == AgentState::Arrived),
            }

            let target = chase.and_then(|chase| {
                let floor = world.get::<Floor>(chase.target).copied().unwrap_or_default();
                let place = map
                    .placement_of(floor)
                    .locate(world.get::<Transform>(chase.target)?.translation);
                Some(floor.at(
                    world.get::<Body>(chase.target).map_or(Tile::containing(place), Body::tile),
                ))
            });
            let goal = move_to.map(|order| order.0.into()).or(target);
            let has_moved = std::mem::replace(&mut record.goal, goal) != goal;
            // Each stop, and each move of a post, may take a choice and a route.
            let has_plans = world.entity(entity).contains::<Itinerary>()
                || world.entity(entity).contains::<InFormation>();
            causes += if has_plans { 0.1 } else { 0.0 };
            let walks = matches!(
                state,
                AgentState::Moving | AgentState::Approaching | AgentState::Queueing
            );
            // A walker that is pushed off its way may ask again, and so may one with a jam ahead.
            causes += if has_moved { 2.0 } else { 0.0 } + if walks { 0.1 } else { 0.0 };

            let searches = state == AgentState::Searching && !has_moved && !self.is_in_real_time;
            record.searching_for = if searches { record.searching_for + 1 } else { 0 };
            assert!(record.searching_for < LONGEST_SEARCH, "{} gets no answer", who());
            // Chasers may queue for good behind those who have their prey, and all behind solids.
            let side = world.get::<Side>(entity);
            let bars = |&(place, other): &(Vec2, Option<&Side>)| {
                (side.is_none() || side != other) && place.distance(position) < 6.0
            };
            let has_a_way_on = walks
                && (state != AgentState::Queueing
                    || (move_to.is_some() && !solids.iter().any(bars)));
            record.anchor =
                match has_a_way_on && agent.speed > 0.0 && position.distance(record.anchor.0) < 1.0
                {
                    true => (record.anchor.0, record.anchor.1 + 1),
                    false => (position, 0),
                };
            assert!(record.anchor.1 < LONGEST_HOLD_UP, "{} makes no progress", who());

            // A target that has just moved was elsewhere when its chaser looked.
            if let Some(goal) =
                goal.filter(|_| state == AgentState::Unreachable && !(has_moved && chase.is_some()))
            {
                let span = span(agent.radius);
                let can_reach = if is_flat && *profile == plain {
                    let regions =
                        self.regions.entry(span).or_insert_with(|| regions(map.grid(), span));
                    let region =
                        |point| block_at(map.grid(), span, point).map(|block| regions[&block]);
                    region(position).is_some() && region(position) == region(goal.tile.centre())
                } else {
                    let seen = (revision, goal, body.tile());
                    let is_new = record.cut_off.replace(seen) != Some(seen);
                    is_new
                        && Reference { map, profile, span }
                            .cost_between((body.floor(), position), goal)
                            .is_some()
                };
                assert!(!can_reach, "{} can reach {goal}", who());
            }
        }

        for (position, radius, goal, profile) in arrivals {
            let group = self.records.values().filter(|record| record.reached == Some(goal)).count();
            // The whole group might stand in single file.
            let most =
                (group - 1) as f32 * (2.0 * radius + 0.5) + if group > 1 { 3.0 } else { 0.0 };
            let span = span(radius);
            let ends = [position, goal.centre()].map(|point| block_at(map.grid(), span, point));
            let steps = match *profile == plain {
                true => ends[0]
                    .zip(ends[1])
                    .and_then(|(from, to)| steps_between(map.grid(), span, from, to)),
                false => Some(position.distance(goal.centre()) as u32),
            };
            let is_on_goal = (position - goal.centre()).abs().max_element() <= span as f32 / 2.0;
            assert!(
                is_on_goal || steps.is_some_and(|steps| steps as f32 <= most * 1.42),
                "one of {group} arrived at {position}, {steps:?} steps from {goal}"
            );
        }
        causes
    }
}

fn given(move_to: Option<&MoveTo>, chase: Option<&Chase>) -> Option<Given> {
    move_to.map(|order| Given::Go(order.0)).or(chase.map(|order| Given::Chase(order.target)))
}

fn span(radius: f32) -> i32 {
    (2.0 * radius).ceil().max(1.0) as i32
}

fn fits(grid: &Grid, span: i32, block: Tile) -> bool {
    (0..span * span).all(|n| grid.is_open(block.offset(n % span, n / span)))
}

/// The top left tile of the open block that holds a point most centrally.
fn block_at(grid: &Grid, span: i32, point: Vec2) -> Option<Tile> {
    let central = Tile::containing(point - (span - 1) as f32 / 2.0);
    let first = Tile::containing(point).offset(1 - span, 1 - span);
    let holders = (0..span * span).map(|n| first.offset(n % span, n / span));
    let miss = |block: &Tile| (block.centre() + (span - 1) as f32 / 2.0).distance(point).to_bits();
    [central].into_iter().chain(holders).filter(|&block| fits(grid, span, block)).min_by_key(miss)
}

/// Dijkstra's search where every step is straight and costs 1, which is breadth first.
fn flood(grid: &Grid, span: i32, from: Tile) -> impl Iterator<Item = (Tile, u32)> {
    let (mut seen, mut open) =
        (std::collections::HashSet::from([from]), VecDeque::from([(from, 0)]));
    std::iter::from_fn(move || {
        let (tile, steps) = open.pop_front()?;
        let around = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(dx, dy)| tile.offset(dx, dy));
        let new = around.into_iter().filter(|&next| fits(grid, span, next) && seen.insert(next));
        open.extend(new.map(|next| (next, steps + 1)));
        Some((tile, steps))
    })
}

fn steps_between(grid: &Grid, span: i32, from: Tile, to: Tile) -> Option<u32> {
    flood(grid, span, from).find(|&(tile, _)| tile == to).map(|(_, steps)| steps)
}

fn regions(grid: &Grid, span: i32) -> HashMap<Tile, u32> {
    let mut regions = HashMap::new();
    for (region, tile) in (0..).zip(grid.tiles()) {
        if !regions.contains_key(&tile) && fits(grid, span, tile) {
            regions.extend(flood(grid, span, tile).map(|(tile, _)| (tile, region)));
        }
    }
    regions
}
