//! Random play: clicks, edits, reloads, spawns, despawns and level changes.

use super::headless::{Game, level_text};
use crate::agents::world::assert_out_of_walls;
use bevy::prelude::*;
use fastrand::Rng;
use orcstar::{
    game::{files::LevelRequest, play::Switches},
    level::{Symbol, Terrain},
    prelude::*,
    rules::{CurrentLevel, Enemy, Grace, Player, Restart, scatter_enemies},
};
use std::fs;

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
    for (body, state, MoveTo(goal)) in orcs.iter(world) {
        let has_failed = matches!(state, AgentState::Unreachable | AgentState::NoRoom);
        if !has_failed || map.is_reachable(body.tile(), *goal) {
            return Some(format!(
                "an orc is {state:?} at {} on the way to {goal}",
                body.position()
            ));
        }
    }
    let mut enemies = world.query_filtered::<(&Agent, &Body, &AgentState, &Chase), With<Enemy>>();
    let knights: Vec<_> = enemies.iter(world).filter(|(agent, ..)| agent.radius < 0.5).collect();
    let is_caught = |orc| {
        knights
            .iter()
            .any(|(.., state, chase)| chase.target == orc && **state == AgentState::InReach)
    };
    let is_stuck = |body: &Body, orc| {
        world.get::<Body>(orc).is_some_and(|prey| map.is_reachable(body.tile(), prey.tile()))
            && !is_caught(orc)
    };
    let stuck = knights.iter().find(|(_, body, _, chase)| is_stuck(body, chase.target));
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

/// Plays at least `ticks` ticks, in bouts of meddling that each end with everyone settling.
fn soak(game: &mut Game, rng: &mut Rng, ticks: u64) {
    let mut played = 0;
    while played < ticks {
        for tick in 0.. {
            if tick < 200 && rng.u32(..5) == 0 {
                meddle(game, rng);
            }
            game.app.update();
            assert_out_of_walls(game.app.world_mut());
            played += 1;
            if tick >= 200 && game.resource::<Grace>().is_finished() {
                let Some(who) = unsettled(game.app.world_mut()) else { break };
                assert!(tick < 5000, "after {played} ticks, {who}\n{}", describe(game));
            }
        }
    }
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

fn start(seed: u64) -> (Game, Rng) {
    let mut rng = Rng::with_seed(seed);
    let mut game = Game::of(&random_level(&mut rng));
    game.app.world_mut().resource_mut::<Switches>().shielded = true;
    (game, rng)
}

#[test]
fn random_play_leaves_nobody_stuck_or_in_a_wall() {
    let (mut game, mut rng) = start(1);
    soak(&mut game, &mut rng, 6000);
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
    let (mut game, mut rng) = start(ticks);
    soak(&mut game, &mut rng, ticks / 5);
    let (entities, memory) = (settle(&mut game), resident_kb());
    soak(&mut game, &mut rng, ticks - ticks / 5);
    assert_eq!(settle(&mut game), entities);
    eprintln!("{entities} entities; {memory} kB, then {} kB", resident_kb());
    assert!(resident_kb() < memory + 4096);
}
