//! Sets up crowds and films them.

use super::footage::Footage;
use crate::agents::world::{TICKS_PER_SECOND, TestWorld};
use bevy::prelude::*;
use orcstar::{Grid, Level, Tile, agents::*, level::MarkerKind};

pub const KNIGHT: Agent = Agent { speed: 3.6, radius: 0.35 };
pub const OGRE: Agent = Agent { speed: 3.8, radius: 0.85 };

pub fn walled(width: u32, height: u32, is_wall: impl Fn(i32, i32) -> bool) -> TestWorld {
    TestWorld::new(Grid::from_fn(width, height, |t| (!is_wall(t.x, t.y)).then_some(1.0)).unwrap())
}

/// Spawns agents in rows of `columns` from a corner.
pub fn block(world: &mut TestWorld, (x, y): (i32, i32), columns: i32, count: i32) -> Vec<Entity> {
    (0..count).map(|n| world.spawn(x + n % columns, y + n / columns)).collect()
}

/// One of the levels beside this file, with its orcs and its enemies.
pub fn level(name: &str) -> (TestWorld, Vec<Entity>, Vec<Entity>) {
    let path = format!("{}/tests/bevy/crowds/levels/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let level = Level::load(path).unwrap();
    let (mut world, mut orcs, mut enemies) = (TestWorld::new(level.grid().clone()), vec![], vec![]);
    for marker in level.markers() {
        let (side, agent) = match marker.kind {
            MarkerKind::Player => (&mut orcs, Agent::default()),
            MarkerKind::Ogre => (&mut enemies, OGRE),
            _ => (&mut enemies, KNIGHT),
        };
        side.push(world.spawn_as(agent, marker.tile.centre()));
    }
    (world, orcs, enemies)
}

/// Sends agents to a tile, or has them chase one who stands there.
pub fn order(world: &mut TestWorld, agents: &[Entity], goal: Tile, chases: bool) {
    if chases {
        let prey = world.spawn(goal.x, goal.y);
        world.give(prey, Solid);
        agents.iter().for_each(|&agent| world.give(agent, Chase::new(prey)));
    } else {
        agents.iter().for_each(|&agent| world.give(agent, MoveTo(goal)));
    }
}

pub fn film(world: &mut TestWorld, agents: &[Entity], seconds: u32) -> Footage {
    let radii = agents.iter().map(|&agent| world.get::<Agent>(agent).radius).collect();
    let frames = (0..seconds * TICKS_PER_SECOND).map(|_| {
        world.tick();
        agents.iter().map(|&agent| world.position(agent)).collect()
    });
    Footage { radii, frames: frames.collect(), ticks_per_second: TICKS_PER_SECOND as f32 }
}
