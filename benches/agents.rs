//! Times the plugin with no window. A Moving AI map may be named for the mass order:
//!
//! `cargo bench --no-default-features --features plugin --bench agents -- [MAP]`

use bevy::prelude::*;
use fastrand::Rng;
use orcstar::{
    Level,
    prelude::*,
    rules::{Player, Simulation, TICK_RATE},
};
use std::time::{Duration, Instant};

const ORDERS: usize = 10_000;

fn main() -> Result {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let map = path.map_or_else(|| Ok(ruins(512)), Level::load)?;
    println!("| chasers | map | target | median ms | 99th percentile ms | walking |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for (chasers, side) in [(10_000, 512), (100_000, 1024)] {
        let level = ruins(side);
        for scene in ["still", "moving", "packed around", "still, and a giant far off"] {
            chase(&level, chasers, scene);
        }
    }
    println!("\n| orcs | enemies | orcs start | median tick, ms | CPU for 10 s of play, s |");
    println!("| --- | --- | --- | --- | --- |");
    for (orcs, enemies, spread) in [
        (1, 5000, 1),
        (40, 5000, 8),
        (40, 5000, 500),
        (1250, 1250, 500),
        (5000, 5000, 500),
        (10_000, 10_000, 500),
    ] {
        hunt(orcs, enemies, spread);
    }
    println!();
    mass_order(&map);
    Ok(())
}

/// Open ground with scattered walls, and one orc in the middle.
fn ruins(side: usize) -> Level {
    let (mut rows, mut rng) = (vec![vec![b'.'; side]; side], Rng::with_seed(1));
    for _ in 0..side * side / 150 {
        let (x, y, across) = (rng.usize(..side), rng.usize(..side), rng.bool());
        for step in 0..rng.usize(2..14) {
            let (x, y) = if across { (x + step, y) } else { (x, y + step) };
            rows[y % side][x % side] = b'#';
        }
    }
    let text = [b"map = '''\n", &rows.join(&b'\n')[..], b"\n'''"].concat();
    Level::from_bytes("ruins.toml", &text).expect("the level is valid")
}

fn chase(level: &Level, chasers: usize, scene: &str) {
    let mut simulation = Simulation::new(level.clone(), ());
    simulation.add_chasers(chasers, 1);
    let side = level.grid().width() as i32;
    let world = simulation.app.world_mut();
    if scene == "packed around" {
        // Rings at the spacing of bodies that touch, which then press inwards.
        let map = world.resource::<NavGrid>().clone();
        let mut enemies = world.query_filtered::<&mut Transform, (With<Agent>, Without<Urgent>)>();
        let reach = (chasers as f32).sqrt() as i32;
        let lattice = (-reach..reach)
            .flat_map(|y| (-reach..reach).map(move |x| Vec2::new(x as f32, y as f32)));
        let disc = lattice.filter(|point| point.length() < reach as f32 * 0.62);
        let points = disc.map(|point| point * 0.8 + side as f32 / 2.0);
        let open = points.filter(|&point| map.grid().is_open(Tile::containing(point)));
        for (mut transform, point) in enemies.iter_mut(world).zip(open) {
            transform.translation = map.to_world(point).extend(0.0);
        }
    } else if scene == "moving" {
        simulation.order_orcs(Tile::new(side - 1, side / 3));
    } else if scene.contains("giant") {
        world.spawn((Agent { radius: 4.0, ..default() }, Transform::from_xyz(99.0, -99.0, 0.0)));
    }
    let mut times: Vec<Duration> = (0..600).map(|_| simulation.tick()).collect();
    times.sort_unstable();
    let world = simulation.app.world_mut();
    let walking =
        world.query::<&Body>().iter(world).filter(|body| body.velocity().length() > 0.5).count();
    let (median, worst, share) = (ms(times[300]), ms(times[593]), 100 * walking / chasers);
    println!("| {chasers} | {side}×{side} | {scene} | {median:.2} | {worst:.2} | {share}% |");
}

/// Orcs that start in a square of `spread` tiles walk to a corner, and are hunted.
fn hunt(orcs: usize, enemies: usize, spread: i32) {
    let mut simulation = Simulation::new(ruins(512), ());
    let (map, mut rng) = (simulation.app.world().resource::<NavGrid>().clone(), Rng::with_seed(3));
    let mut coordinate = || 256 - spread / 2 + rng.i32(0..spread);
    let tiles = std::iter::repeat_with(|| Tile::new(coordinate(), coordinate()));
    for tile in tiles.filter(|&tile| map.grid().is_open(tile)).take(orcs - 1) {
        let place = Transform::from_translation(map.centre_of(tile).extend(0.0));
        simulation.app.world_mut().spawn((Player, Agent::default(), place));
    }
    simulation.add_chasers(enemies, 1);
    simulation.order_orcs(Tile::new(500, 20));
    let mut times: Vec<Duration> = (0..600).map(|_| simulation.tick()).collect();
    times.sort_unstable();
    let busy = simulation.app.world().resource::<Searches>().busy();
    let (median, total) = (ms(times[300]), (times.iter().sum::<Duration>() + busy).as_secs_f64());
    let start = if spread < 100 { "together" } else { "all over" };
    println!("| {orcs} | {enemies} | {start} | {median:.2} | {total:.2} |");
}

/// Gives every agent its own goal in one frame, and an urgent one its goal a frame later. Frames
/// are paced as in a window, since the searches need real time.
fn mass_order(level: &Level) {
    let mut simulation = Simulation::new(level.clone(), ());
    simulation.app.insert_resource(Delivery::WhenReady);
    let map = simulation.app.world().resource::<NavGrid>().clone();
    let open: Vec<Tile> = map.grid().tiles().filter(|&tile| map.grid().is_open(tile)).collect();
    let mut rng = Rng::with_seed(2);
    let mut anywhere = || open[rng.usize(..open.len())];
    let bodies: Vec<_> = (0..ORDERS)
        .map(|_| {
            (Agent::default(), Transform::from_translation(map.centre_of(anywhere()).extend(0.0)))
        })
        .collect();
    let agents: Vec<Entity> = simulation.app.world_mut().spawn_batch(bodies).collect();
    while !simulation.app.world().resource::<NavGrid>().snapshot().is_prepared() {
        paced_frame(&mut simulation);
    }

    let orders: Vec<_> = agents.iter().map(|&agent| (agent, MoveTo(anywhere()))).collect();
    let began = Instant::now();
    simulation.app.world_mut().insert_batch(orders);
    let inserting = began.elapsed();
    let (mut longest, mut frames, mut click) = (paced_frame(&mut simulation), 0, None);
    simulation.order_orcs(anywhere());
    let mut states = simulation.app.world_mut().query::<(&AgentState, Has<Urgent>)>();
    while click.is_none()
        || states.iter(simulation.app.world()).any(|(state, _)| *state == AgentState::Searching)
    {
        longest = longest.max(paced_frame(&mut simulation));
        frames += 1;
        let mut urgent = states.iter(simulation.app.world()).filter(|&(_, is_urgent)| is_urgent);
        click =
            click.or(urgent.all(|(state, _)| *state != AgentState::Searching).then_some(frames));
    }
    println!(
        "{ORDERS} orders: inserted in {:.1} ms, all answered in {:.0} ms, longest frame {:.1} ms; a click among them moved its orc in frame {}",
        ms(inserting),
        ms(began.elapsed()),
        ms(longest),
        click.unwrap_or_default()
    );
}

fn paced_frame(simulation: &mut Simulation) -> Duration {
    let time = simulation.tick();
    std::thread::sleep(Duration::from_secs_f64(1.0 / TICK_RATE).saturating_sub(time));
    time
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
