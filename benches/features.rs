//! Times profiles, floors and the richer orders, on a small map and a large one:
//!
//! `cargo bench --no-default-features --features plugin --bench features`

use bevy::{prelude::*, time::TimeUpdateStrategy};
use fastrand::Rng;
use orcstar::prelude::*;
use std::time::{Duration, Instant};

const WALKERS: usize = 1500;
const STAIRS: usize = 6;
const WATER: TerrainClass = TerrainClass(0);
const DOOR: TerrainClass = TerrainClass(1);

fn main() {
    println!(
        "| map | floors | profiles | goals | tick, ms | a search, µs | for 100 tiles of route, µs |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for side in [128, 1024] {
        for (floors, profiles, goes_far) in
            [(1, 1, false), (1, 4, false), (3, 4, false), (3, 4, true)]
        {
            walk(side, floors, profiles, goes_far);
        }
    }
    println!(
        "\n| median µs, on three floors with four profiles | 128×128 | 1024×1024 |\n| --- | --- | --- |"
    );
    let [small, large] = [128, 1024].map(calls);
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        println!("| {name} | {small:.1} | {large:.1} |");
    }
}

struct Game {
    app: App,
    rng: Rng,
    side: i32,
}

impl Game {
    /// Floors of scattered walls, ponds and doors, which stairs join. Each profile is in use.
    fn new(side: i32, floors: u8, profiles: usize) -> Self {
        let (mut rng, placement) = (Rng::with_seed(1), Placement::new(Vec2::ZERO, 1.0));
        let ground = Grid::new(side as u32, side as u32).unwrap();
        let mut map = NavGrid::placed(ground.clone(), placement);
        (1..floors).for_each(|_| _ = map.add_floor(ground.clone(), placement).unwrap());
        for floor in
            map.floors().flat_map(|floor| std::iter::repeat_n(floor, (side * side / 150) as usize))
        {
            let (corner, way) = (Tile::new(rng.i32(0..side), rng.i32(0..side)), rng.i32(0..2));
            let class = [WATER, DOOR, TerrainClass::WALL, TerrainClass::WALL][rng.usize(..4)];
            for step in 0..rng.i32(2..14) {
                _ = map.set_terrain(
                    floor.at(corner.offset(step * way, step * (1 - way))),
                    class,
                    None,
                );
            }
        }
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, NavPlugin))
            .insert_resource(map)
            .insert_resource(Delivery::AfterTicks(1))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        orcstar::rules::run_systems_in_turn(&mut app);
        let mut game = Self { app, rng, side };
        for floor in (1..floors).flat_map(|floor| [floor; STAIRS]) {
            let foot = game.anywhere(floor - 1);
            game.map().set(Floor(floor).at(foot.tile), Some(1.0)).unwrap();
            game.map().add_link(Link::two_way(foot, Floor(floor).at(foot.tile), 2.0)).unwrap();
        }
        (0..profiles).for_each(|kind| _ = game.spawn(0, profile(kind)));
        (0..3).for_each(|_| _ = game.tick());
        game
    }

    fn map(&mut self) -> Mut<'_, NavGrid> {
        self.app.world_mut().resource_mut()
    }

    fn anywhere(&mut self, floor: u8) -> Location {
        loop {
            let tile = Tile::new(self.rng.i32(0..self.side), self.rng.i32(0..self.side));
            if self.map().grid_of(Floor(floor)).is_open(tile) {
                return Floor(floor).at(tile);
            }
        }
    }

    fn spawn(&mut self, floor: u8, parts: impl Bundle) -> Entity {
        let at = self.anywhere(floor);
        let place = self.map().put_at(at, 0.0);
        self.app.world_mut().spawn((Agent::default(), place, parts)).id()
    }

    fn searches(&self) -> &Searches {
        self.app.world().resource()
    }

    /// The time of a step, less any wait for searches.
    fn tick(&mut self) -> Duration {
        let (waited, began) = (self.searches().waited(), Instant::now());
        self.app.update();
        began.elapsed().saturating_sub(self.searches().waited() - waited)
    }

    /// The time of all the searches that an order takes until its agent has a route.
    fn order(&mut self, agent: Entity, order: Itinerary) -> Duration {
        let before = self.searches().busy();
        self.app.world_mut().entity_mut(agent).insert(order);
        (0..4).for_each(|_| _ = self.tick());
        self.searches().busy() - before
    }
}

fn profile(kind: usize) -> Profile {
    let plain = Profile::default();
    match kind % 4 {
        0 => plain,
        1 => plain.allow(WATER, 1.0),
        2 => plain.allow(DOOR, 1.0),
        _ => plain.allow(WATER, 1.0).allow(DOOR, 1.0),
    }
}

fn median(mut time: impl FnMut() -> Duration, count: usize) -> f64 {
    let mut times: Vec<Duration> = (0..count).map(|_| time()).collect();
    times.sort_unstable();
    times[count / 2].as_secs_f64() * 1e6
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let began = Instant::now();
    std::hint::black_box(work());
    began.elapsed()
}

/// Walkers that are each sent to a place of their own: on any floor if they go far.
fn walk(side: i32, floors: u8, profiles: usize, goes_far: bool) {
    let (mut game, mut reports) = (Game::new(side, floors, profiles), Vec::new());
    for batch in 0..WALKERS / 50 {
        let walkers = (0..50).map(|n| {
            let (floor, other) = (game.rng.u8(..floors), game.rng.u8(..floors));
            let goal = game.anywhere(if goes_far { other } else { floor });
            match (floors, profiles) {
                (1, 1) => game.spawn(floor, MoveTo(goal.tile)),
                _ => game.spawn(floor, (profile(batch + n), Itinerary::to(goal))),
            }
        });
        let walkers = Vec::from_iter(walkers);
        (0..2).for_each(|_| _ = game.tick());
        reports.extend(
            walkers.iter().flat_map(|&it| game.app.world().get::<Navigator>(it)?.last_search()),
        );
    }
    let tick = median(|| game.tick(), 300) / 1e3;
    let time = reports.iter().map(|report| report.time).sum::<Duration>().as_secs_f64() * 1e6;
    let (each, cost) = (time / reports.len() as f64, reports.iter().map(|it| it.cost).sum::<f64>());
    let goals = if goes_far { "any floor" } else { "own floor" };
    println!(
        "| {side}×{side} | {floors} | {profiles} | {goals} | {tick:.2} | {each:.0} | {:.1} |",
        100.0 * time / cost
    );
}

fn calls(side: i32) -> Vec<(&'static str, f64)> {
    let mut game = Game::new(side, 3, 4);
    let (agent, threat) = (game.spawn(1, profile(1)), game.spawn(1, ()));
    let mut rows = Vec::new();
    let mut row = |name, work: &mut dyn FnMut(&mut Game) -> Duration| {
        rows.push((name, median(|| work(&mut game), 51)))
    };
    row("An order to beside a tile", &mut |game| {
        let goal = game.anywhere(1);
        game.order(agent, Itinerary::to(Goal::beside(goal)))
    });
    row("An order to the nearest of 1,000 tiles", &mut |game| {
        let goals = Vec::from_iter((0..1000).map(|n| game.anywhere((n % 3) as u8)));
        game.order(agent, Itinerary::to(Goal::nearest(goals)))
    });
    row("An order to the nearest of 10 tiles", &mut |game| {
        let goals = Vec::from_iter((0..10).map(|n| game.anywhere((n % 3) as u8)));
        game.order(agent, Itinerary::to(Goal::nearest(goals)))
    });
    row("An order to wander within a cost of 10", &mut |game| {
        let home = Floor(1).at(game.app.world().get::<Body>(agent).unwrap().tile());
        let range = 10.0 + game.rng.f32() * 0.01;
        game.order(agent, Itinerary::wander(home, range))
    });
    row("An order to flee for 10 tiles", &mut |game| {
        let near = game.app.world().get::<Transform>(agent).unwrap().translation + Vec3::X;
        game.app.world_mut().entity_mut(threat).insert(Transform::from_translation(near));
        let distance = 10.0 + game.rng.f32() * 0.01;
        game.order(agent, Itinerary::flee(threat, distance))
    });
    row("`within` a cost of 10", &mut |game| {
        let (at, map) = (game.anywhere(1), game.map());
        // The first search of each place also has the system map its memory.
        map.within(Body::at(at, 0.35), 10.0);
        timed(|| map.within(Body::at(at, 0.35), 10.0))
    });
    row("`set`", &mut |game| {
        let (at, mut map) = (game.anywhere(2), game.map());
        timed(|| map.set(at, None))
    });
    row("A link added, and its tick", &mut |game| {
        let link = Link::one_way(game.anywhere(0), game.anywhere(2), 50.0);
        timed(|| game.map().add_link(link)) + game.tick()
    });
    row("A new profile's grids", &mut |game| {
        timed(|| game.map().seen_by(&profile(1).forbid(TerrainClass(9))))
    });

    let formation = game
        .app
        .world_mut()
        .spawn((Formation::default(), MoveTo(Tile::new(side - 5, side - 5))))
        .id();
    for n in 0..100 {
        let place = game.map().put_at(Tile::new(5 + n % 10, 5 + n / 10), 0.0);
        game.app.world_mut().spawn((Agent::default(), place, InFormation::new(formation)));
    }
    rows.push(("A tick of a formation of 100", median(|| game.tick(), 900)));
    rows
}
