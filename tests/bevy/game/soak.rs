//! Random play: clicks, edits, reloads, spawns, despawns and level changes.

use super::headless::{Game, level_text};
use crate::agents::{
    audit::Audit,
    world::{assert_out_of_walls, seed},
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use fastrand::Rng;
use orcstar::{
    game::{files::LevelRequest, play::Switches},
    level::{Symbol, Terrain},
    prelude::*,
    rules::{CurrentLevel, Enemy, Frozen, Grace, Player, Restart, scatter_enemies},
};
use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

fn random_level(rng: &mut Rng) -> String {
    let symbols = format!("{}===,,~TW{}EEP", ".".repeat(90), "#".repeat(rng.usize(0..40)));
    let (width, height) = (rng.usize(1..30), rng.usize(1..20));
    let mut symbol = |_| {
        if rng.u32(..300) == 0 {
            'O'
        } else {
            symbols.as_bytes()[rng.usize(..symbols.len())].into()
        }
    };
    (0..height).map(|_| (0..width).map(&mut symbol).collect()).collect::<Vec<String>>().join("/")
}

fn meddle(game: &mut Game, rng: &mut Rng) {
    let grid = game.resource::<NavGrid>().clone();
    let (width, height) = (grid.grid().width() as i32, grid.grid().height() as i32);
    let tile = Tile::new(rng.i32(-1..=width), rng.i32(-1..=height));
    let (path, world) = (game.path.clone(), game.app.world_mut());
    match rng.u32(..100) {
        0..35 => game.click(tile.x, tile.y),
        35..40 => game.drag(tile.centre(), Vec2::ZERO),
        40..80 => {
            let terrain =
                [Terrain::Wall, Terrain::Grass, Terrain::Road, Terrain::Mud][rng.usize(..4)];
            world.resource_mut::<CurrentLevel>().0.paint([tile], Symbol::Terrain(terrain));
        }
        80..84 if world.query::<&Agent>().iter(world).len() < 100 => {
            scatter_enemies(&mut world.commands(), &grid, &[tile], rng.usize(1..30), rng);
            world.flush();
        }
        84..88 => {
            let mut agents = world.query_filtered::<(Entity, Has<Disabled>), With<Agent>>();
            match rng.choice(agents.iter(world).collect::<Vec<_>>()) {
                Some((agent, false)) => _ = world.entity_mut(agent).insert(Disabled),
                Some((agent, true)) => _ = world.entity_mut(agent).remove::<Disabled>(),
                None => {}
            }
        }
        80..96 => {
            let agents: Vec<Entity> =
                world.query_filtered::<Entity, With<Agent>>().iter(world).collect();
            rng.choice(agents).map(|agent| world.despawn(agent));
        }
        96 => _ = world.write_message(Restart),
        choice => {
            fs::write(&path, level_text(&random_level(rng))).unwrap();
            world.write_message(if choice == 97 {
                LevelRequest::Open(path)
            } else {
                LevelRequest::Reload
            });
        }
    }
}

/// What is still unsettled: an orc on its way, or an orc that no knight after it has caught.
fn unsettled(world: &mut World) -> Option<String> {
    let map = world.resource::<NavGrid>().snapshot().clone();
    let mut orcs = world.query_filtered::<(&Body, &AgentState, &MoveTo), With<Player>>();
    let mut bodies = world.query::<(&Body, Has<Player>)>();
    let bodies: Vec<_> =
        bodies.iter(world).map(|(body, is_orc)| (body.position(), is_orc)).collect();
    // The two sides are solid to each other.
    // A queue of any length may stand behind the one that a stranger holds up.
    let is_barred = |body: &Body, state: AgentState, is_orc: bool| {
        let (mut queue, mut others) = (vec![(body.position(), is_orc)], bodies.clone());
        while let Some((at, _)) = queue.pop_if(|last| last.1 == is_orc) {
            queue.extend(others.extract_if(.., |other| other.0.distance(at) < 6.0));
        }
        state == AgentState::Queueing && !queue.is_empty()
    };
    for (body, state, MoveTo(goal)) in
        orcs.iter(world).filter(|orc| !is_barred(orc.0, *orc.1, true))
    {
        let has_failed = matches!(state, AgentState::Unreachable | AgentState::NoRoom);
        if !has_failed || map.is_reachable(body.tile(), *goal) {
            return Some(format!(
                "an orc is {state:?} at {} on the way to {goal}",
                body.position()
            ));
        }
    }
    let mut enemies = world.query_filtered::<(&Agent, &Body, &AgentState, &Chase), With<Enemy>>();
    let enemies: Vec<_> = enemies.iter(world).collect();
    let mut knights = enemies.iter().filter(|(agent, ..)| agent.radius < 0.5);
    let is_caught = |orc| {
        enemies
            .iter()
            .any(|(.., state, chase)| chase.target == orc && **state == AgentState::InReach)
    };
    let is_stuck = |body: &Body, orc| {
        world.get::<Body>(orc).is_some_and(|prey| map.is_reachable(body.tile(), prey.tile()))
            && !is_caught(orc)
    };
    let stuck = knights.find(|(_, body, state, chase)| {
        is_stuck(body, chase.target) && !is_barred(body, **state, false)
    });
    stuck.map(|(_, body, state, _)| format!("a knight is {state:?} at {}", body.position()))
}

/// The level and everyone on it.
fn describe(game: &mut Game) -> String {
    let world = game.app.world_mut();
    let mut agents =
        world.query::<(Entity, &Agent, &Body, &AgentState, &Navigator, Option<&Chase>)>();
    let lines = agents.iter(world).map(|(entity, agent, body, state, navigator, chase)| {
        let (next, prey) = (navigator.waypoints().first(), chase.map(|chase| chase.target));
        format!(
            "{entity} r {} {state:?} at {:.2} to {next:.2?} after {prey:?}\n",
            agent.radius,
            body.position()
        )
    });
    lines.collect::<String>() + &world.resource::<CurrentLevel>().to_toml()
}

/// Plays at least `ticks` ticks, in bouts of meddling that each end with everyone settling. Returns a
/// hash of where everyone went.
fn soak((game, audit, rng): &mut (Game, Audit, Rng), ticks: u64) -> u64 {
    let (mut played, mut hasher) = (0, DefaultHasher::new());
    while played < ticks {
        for tick in 0.. {
            if tick < 200 && rng.u32(..5) == 0 {
                meddle(game, rng);
            }
            let world = game.app.world_mut();
            if tick == 200 {
                let mut pooled = world.query_filtered::<Entity, (With<Agent>, With<Disabled>)>();
                for agent in pooled.iter(world).collect::<Vec<_>>() {
                    world.entity_mut(agent).remove::<Disabled>();
                }
            }
            audit.tick(&mut game.app);
            let world = game.app.world_mut();
            assert_out_of_walls(world);
            for body in world.query::<&Body>().iter(world) {
                body.position().to_array().map(f32::to_bits).hash(&mut hasher);
            }
            played += 1;
            if tick >= 200 && game.resource::<Grace>().is_finished() {
                let Some(who) = unsettled(game.app.world_mut()) else { break };
                assert!(tick < 5000, "after {played} ticks, {who}\n{}", describe(game));
            }
        }
    }
    hasher.finish()
}

/// Goes back to a bare level, and returns the number of entities.
fn settle(game: &mut Game) -> u32 {
    fs::write(&game.path, level_text("P")).unwrap();
    game.app.world_mut().write_message(LevelRequest::Open(game.path.clone()));
    game.wait_until(|game| game.resource::<CurrentLevel>().grid().tiles().count() == 1);
    game.app.world_mut().write_message(Restart);
    game.run(0.1);
    game.wait_until(|game| game.resource::<Searches>().in_flight() == 0);
    game.app.world().entities().count_spawned()
}

fn start(seed: u64) -> (Game, Audit, Rng) {
    let mut rng = Rng::with_seed(seed);
    // Files then load within the frame, so that nothing depends on real time.
    let mut game = Game::with(&random_level(&mut rng), Jobs::in_frames(Duration::MAX));
    game.app.insert_resource(Delivery::Shuffled { seed, most_ticks: 12 });
    game.app.world_mut().resource_mut::<Switches>().shielded = true;
    // No level waits for an order here.
    game.app.add_systems(FixedFirst, |mut frozen: ResMut<Frozen>| frozen.0 = false);
    let mut choices = rng.fork();
    game.app.add_observer(
        move |on: On<Arrived>, orcs: Query<Entity, With<Player>>, mut commands: Commands| {
            if choices.u32(..8) == 0 {
                let goal = MoveTo(on.tile.offset(choices.i32(-5..5), choices.i32(-5..5)));
                orcs.iter().for_each(|orc| _ = commands.entity(orc).insert(goal));
            }
        },
    );
    let audit = Audit::new(&mut game.app);
    (game, audit, rng)
}

#[test]
fn random_play_leaves_nobody_stuck_and_replays_exactly() {
    assert_eq!(soak(&mut start(seed()), 6000), soak(&mut start(seed()), 6000));
}

/// `ORCSTAR_SOAK_TICKS` sets the length, which is also the seed.
#[test]
#[ignore = "measures the process's memory, so it runs alone"]
#[cfg(target_os = "linux")]
fn long_random_play_grows_neither_memory_nor_entities() {
    let resident_kb = || {
        let pages = fs::read_to_string("/proc/self/statm").unwrap();
        4 * pages.split(' ').nth(1).unwrap().parse::<u64>().unwrap()
    };
    let ticks = std::env::var("ORCSTAR_SOAK_TICKS").map_or(50_000, |ticks| ticks.parse().unwrap());
    let mut run = start(ticks);
    soak(&mut run, ticks / 5);
    let (entities, memory) = (settle(&mut run.0), resident_kb());
    soak(&mut run, ticks - ticks / 5);
    assert_eq!(settle(&mut run.0), entities);
    eprintln!("{entities} entities; {memory} kB, then {} kB", resident_kb());
    assert!(resident_kb() < memory + 4096);
}
