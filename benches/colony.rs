//! Times the plugin on a map that is edited all the time. A level may be named for the colony:
//!
//! `cargo bench --no-default-features --features plugin --bench colony -- [LEVEL]`

#[expect(dead_code, reason = "it has more kinds of map than are needed here")]
#[path = "peers/examples/searches/generated.rs"]
mod generated;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use fastrand::Rng;
use orcstar::{Level, prelude::*};
use std::{
    collections::VecDeque,
    hint::black_box,
    time::{Duration, Instant},
};

const PAWNS: usize = 500;
const TICK: Duration = Duration::from_micros(15_625);
/// The ticks before the clock starts, and those that are timed.
const TICKS: (u32, u32) = (192, 1280);
/// How many pawns are called away to a new goal, besides those who arrive.
const ORDERS_PER_TICK: f32 = 0.25;
/// Walls come down when there are more than this many.
const MOST_WALLS: usize = 200;

/// What the colonists do to the map, once a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Works {
    Nothing,
    /// Walls go up and come down.
    Building,
    /// Every third edit fells a tree or fills in a bank.
    Digging,
    /// Every fourth does that, and every fourth lays a tile of road.
    Paving,
}

fn main() -> Result {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let land = |side| generated::land(side, &mut Rng::with_seed(1));
    let grid = path.map_or_else(
        || Ok(land(1024)),
        |path| Level::load(path).map(|level| level.grid().clone()),
    )?;
    println!(
        "| edits | an order's wait: median, 99th percentile, ms | searches a second | CPU, share of a core |"
    );
    println!("| --- | --- | --- | --- |");
    for works in [Works::Nothing, Works::Building, Works::Digging, Works::Paving] {
        colony(&grid, works)?;
    }
    gate(&grid)?;
    println!(
        "\n| µs, median | edit, snapshot and short route | would_seal, 100 bodies | preview, 30 tiles | field of 3,000 tiles |"
    );
    println!("| --- | --- | --- | --- | --- |");
    [1024, 4096].into_iter().try_for_each(|side| hovering(land(side)))
}

/// An app with prepared tables, its pawns, and places for them to go.
fn settle(grid: &Grid, rng: &mut Rng) -> (App, Vec<Entity>, Vec<Tile>) {
    let map = NavGrid::new(grid.clone(), 1.0);
    let places: Vec<Tile> =
        generated::trips(grid, 4000, rng).into_iter().map(|trip| trip.0).collect();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, NavPlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    orcstar::rules::run_systems_in_turn(&mut app);
    let pawn = |n: usize| {
        (Agent::default(), Transform::from_translation(map.centre_of(places[n]).extend(0.0)))
    };
    let pawns = app.world_mut().spawn_batch((0..PAWNS).map(pawn)).collect();
    app.insert_resource(map);
    while !app.world().resource::<NavGrid>().snapshot().is_prepared() {
        app.update();
        std::thread::sleep(TICK);
    }
    (app, pawns, places)
}

/// A wall with a gap at one end halves the map, and then a gate opens in its middle.
fn gate(grid: &Grid) -> Result {
    let (x, height, rng) = (grid.width() as i32 / 2, grid.height() as i32, &mut Rng::with_seed(2));
    let cost = |tile: Tile| grid.cost(tile).filter(|_| tile.x != x || tile.y < height / 8);
    let (mut app, pawns, places) = settle(&Grid::from_fn(grid.width(), grid.height(), cost)?, rng);
    let orders: Vec<_> =
        pawns.iter().zip(&places[PAWNS..]).map(|(&pawn, &goal)| (pawn, MoveTo(goal))).collect();
    app.world_mut().insert_batch(orders);
    let (mut opened, mut turned) = (None, vec![None; PAWNS]);
    for tick in 0..4 * TICKS.0 {
        let began = Instant::now();
        if tick == 2 * TICKS.0 {
            let mut map = app.world_mut().resource_mut::<NavGrid>();
            (height / 2..height / 2 + 30)
                .try_for_each(|y| map.set(Tile::new(x, y), grid.cost(Tile::new(x, y))))?;
            opened = Some(began);
        }
        app.update();
        for (&pawn, turned) in pawns.iter().zip(&mut turned) {
            let way = app.world().get::<Navigator>(pawn).map_or(&[][..], Navigator::waypoints);
            let crosses = |leg: &[Vec2]| {
                (leg[0].x < x as f32) != (leg[1].x < x as f32) && leg[0].y > height as f32 / 4.0
            };
            *turned =
                turned.or(opened.filter(|_| way.windows(2).any(crosses)).map(|at| at.elapsed()));
        }
        std::thread::sleep(TICK.saturating_sub(began.elapsed()));
    }
    let mut times: Vec<Duration> = turned.into_iter().flatten().collect();
    times.sort_unstable();
    let (count, last) = (times.len(), times.last().ok_or("the gate helped nobody")?);
    println!(
        "\n{count} pawns turned to a new gate: half within {:.2?}, nine tenths within {:.2?}, and all within {last:.2?}",
        times[count / 2],
        times[count * 9 / 10]
    );
    Ok(())
}

fn colony(grid: &Grid, works: Works) -> Result {
    let rng = &mut Rng::with_seed(2);
    let (mut app, pawns, places) = settle(grid, rng);
    let mut builder =
        Builder { rng: Rng::with_seed(3), walls: VecDeque::new(), road: (places[0], 0) };
    let (mut ordered_at, mut waits, mut start) = (vec![None; PAWNS], Vec::new(), None);
    for tick in 0..TICKS.0 + TICKS.1 {
        let (began, world) = (Instant::now(), app.world_mut());
        if tick == TICKS.0 {
            waits.clear();
            start = Some((began, cpu_time()?, world.resource::<Searches>().started()));
        }
        builder.edit(&mut world.resource_mut(), works)?;
        let called = (rng.f32() < ORDERS_PER_TICK).then(|| rng.usize(..PAWNS));
        for (n, &pawn) in pawns.iter().enumerate() {
            let is_done = matches!(
                world.get(pawn),
                Some(AgentState::Idle | AgentState::Arrived | AgentState::Unreachable)
            );
            if (is_done || called == Some(n)) && ordered_at[n].is_none() {
                world
                    .entity_mut(pawn)
                    .remove::<MoveTo>()
                    .insert(MoveTo(places[rng.usize(..places.len())]));
                ordered_at[n] = Some(began);
            }
        }
        app.update();
        for (&pawn, ordered_at) in pawns.iter().zip(&mut ordered_at) {
            let has_answer =
                || app.world().get::<Navigator>(pawn).is_some_and(|it| it.last_search().is_some());
            waits.extend(ordered_at.take_if(|_| has_answer()).map(|at| at.elapsed()));
        }
        std::thread::sleep(TICK.saturating_sub(began.elapsed()));
    }
    let (began, cpu, searches) = start.ok_or("no tick was timed")?;
    let seconds = began.elapsed().as_secs_f64();
    waits.sort_unstable();
    let [median, worst] =
        [50, 99].map(|share| waits[waits.len() * share / 100].as_secs_f64() * 1e3);
    let rate = (app.world().resource::<Searches>().started() - searches) as f64 / seconds;
    println!(
        "| {works:?} | {median:.0}, {worst:.0} | {rate:.0} | {:.1}% |",
        100.0 * (cpu_time()? - cpu) / seconds
    );
    Ok(())
}

struct Builder {
    rng: Rng,
    /// Each wall, and the cost that it covers.
    walls: VecDeque<(Tile, Option<f32>)>,
    /// The end of the road being laid, and its length.
    road: (Tile, u32),
}

impl Builder {
    fn edit(&mut self, map: &mut NavGrid, works: Works) -> Result {
        let (grid, rng) = (map.grid(), &mut self.rng);
        let kind = rng.u32(..=works as u32);
        let mut tiles = std::iter::repeat_with(|| {
            Tile::new(rng.i32(1..grid.width() as i32 - 1), rng.i32(0..grid.height() as i32))
        });
        let mut find =
            |suits: &dyn Fn(Tile) -> bool| tiles.find(|&tile| suits(tile)).unwrap_or_default();
        let (tile, cost) = match kind {
            _ if works == Works::Nothing => return Ok(()),
            2 => (find(&|tile| !grid.is_open(tile) && grid.is_open(tile.offset(1, 0))), Some(1.0)),
            3 => {
                let next = self.road.0.offset(1, 0);
                let goes_on = self.road.1 < 30 && grid.is_open(next);
                self.road = if goes_on {
                    (next, self.road.1 + 1)
                } else {
                    (find(&|tile| grid.is_open(tile)), 0)
                };
                (self.road.0, Some(0.5))
            }
            _ if self.walls.len() > MOST_WALLS => self.walls.pop_front().unwrap_or_default(),
            _ => {
                let site = find(&|tile| grid.is_open(tile));
                self.walls.push_back((site, grid.cost(site)));
                (site, None)
            }
        };
        Ok(map.set(tile, cost)?)
    }
}

/// The seconds that all threads of this process have run for. It needs Linux.
fn cpu_time() -> Result<f64> {
    let mut nanoseconds = 0.0;
    for thread in std::fs::read_dir("/proc/self/task")? {
        let line = std::fs::read_to_string(thread?.path().join("schedstat"))?;
        nanoseconds += line.split(' ').next().unwrap_or_default().parse::<f64>()?;
    }
    Ok(nanoseconds / 1e9)
}

/// What a game asks right after an edit, or on each frame of a hover.
fn hovering(mut grid: Grid) -> Result {
    let (side, rng) = (grid.width(), &mut Rng::with_seed(4));
    let trips = generated::trips(&grid, 2000, rng);
    let sites =
        || trips.iter().map(|trip| trip.0).filter(|site| site.x > 8 && site.x < side as i32 - 40);
    let median = |work: &mut dyn FnMut(Tile) -> Result| -> Result<f64> {
        let mut times = Vec::new();
        for site in sites() {
            let began = Instant::now();
            work(site)?;
            times.push(began.elapsed());
        }
        times.sort_unstable();
        Ok(times[times.len() / 2].as_secs_f64() * 1e6)
    };
    let map = NavGrid::new(grid.clone(), 1.0);
    let bodies: Vec<Body> = sites().take(100).map(|tile| Body::at(tile, 0.35)).collect();
    let seal = median(&mut |site| {
        Ok(_ = black_box(map.would_seal(site, bodies.iter().copied(), trips[0].1)))
    })?;
    let preview = median(&mut |site| {
        let mut trial = map.clone();
        trial.set(site, None)?;
        black_box(trial.preview(Body::at(site.offset(-5, 0), 0.35), site.offset(25, 0)));
        Ok(())
    })?;
    let mut snapshot = Snapshot::of(&grid);
    snapshot.prepare();
    let mut after_an_edit = |dy: i32, ask: &dyn Fn(&Snapshot, Tile)| {
        median(&mut |site| {
            grid.set(Tile::new(site.x, (site.y + dy) % side as i32), None)?;
            snapshot = Snapshot::of(&grid);
            ask(&snapshot, site);
            Ok(())
        })
    };
    let route = after_an_edit(0, &|map, site| {
        _ = black_box(map.route(site.offset(-4, 0), site.offset(4, 0)))
    })?;
    let field = after_an_edit(1, &|map, site| {
        _ = black_box(orcstar::search::FlowField::around(map, site.offset(2, 0), 3000))
    })?;
    println!("| {side}×{side} | {route:.1} | {seal:.1} | {preview:.1} | {field:.0} |");
    Ok(())
}
