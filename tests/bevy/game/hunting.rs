//! Each enemy hunts the orc that its own body can reach soonest.

use crate::agents::world::shuffled;
use bevy::prelude::*;
use orcstar::{
    Level,
    prelude::*,
    rules::{Enemy, Player, Simulation},
};

/// Runs the hunt, and returns the tile of each orc that an enemy turned to, in turn.
fn hunt(rows: &[&str], extra_chasers: usize, seconds: u32) -> Vec<(i32, i32)> {
    let text = format!("map = '''\n{}\n'''", rows.join("\n"));
    let mut simulation =
        Simulation::new(Level::from_bytes("hunt.toml", text.as_bytes()).unwrap(), ());
    simulation.app.insert_resource(shuffled(8));
    let world = simulation.app.world_mut();
    let enemy = world.query_filtered::<Entity, With<Enemy>>().single(world).unwrap();
    let agent = Agent { speed: 0.0, ..*world.get::<Agent>(enemy).unwrap() };
    let mut orcs = world.query_filtered::<(Entity, &Body), With<Player>>();
    let homes: Vec<_> = orcs.iter(world).map(|(orc, body)| (orc, body.tile())).collect();
    // These stand in the bottom right corner, and make it one search for all.
    let corner = world
        .resource::<NavGrid>()
        .centre_of(Tile::new(rows[0].len() as i32 - 1, rows.len() as i32 - 1));
    world.spawn_batch(vec![
        (Enemy, agent, Transform::from_translation(corner.extend(0.0)));
        extra_chasers
    ]);

    let mut turns = Vec::new();
    for _ in 0..60 * seconds {
        simulation.tick();
        let world = simulation.app.world();
        let prey = world.get::<Chase>(enemy).map(|chase| chase.target);
        turns.extend(
            homes.iter().filter(|home| Some(home.0) == prey).map(|(_, tile)| (tile.x, tile.y)),
        );
        if world.get(enemy) == Some(&AgentState::InReach) {
            turns.dedup();
            return turns;
        }
    }
    panic!("it caught nobody");
}

#[test]
fn an_enemy_between_two_detours_keeps_to_one() {
    let rows = [
        "P....................",
        "####################.",
        "..........E..........",
        ".####################",
        "...................P.",
        ".....................",
        "#####################",
        ".....................",
    ];
    for others in [0, 20] {
        assert_eq!(hunt(&rows, others, 12), [(19, 4)]);
    }
}

#[test]
fn an_orc_behind_a_wall_is_further_than_it_looks() {
    let rows = [
        "........P.....................",
        "#############################.",
        "........E.....................",
        "..............................",
        "...P..........................",
    ];
    for others in [0, 20] {
        assert_eq!(hunt(&rows, others, 3), [(3, 4)]);
    }
}

#[test]
fn an_ogre_hunts_the_orc_that_it_fits_its_way_to() {
    let mut rows = ["....#................................."; 9];
    rows[4] = ".P......O..........P..................";
    for others in [0, 20] {
        assert_eq!(hunt(&rows, others, 4), [(19, 4)]);
    }
}

#[test]
fn mud_makes_an_orc_further() {
    assert_eq!(hunt(&["P~~~E=========P"], 0, 3), [(14, 0)]);
}

#[test]
fn a_hunt_turns_to_the_next_prey_and_ends_with_another_order() {
    let level = Level::from_bytes("hunt.toml", b"map = 'P.......P...E'").unwrap();
    let mut simulation = Simulation::new(level, ());
    let world = simulation.app.world_mut();
    let enemy = world.query_filtered::<Entity, With<Enemy>>().single(world).unwrap();
    let mut after = |change: &dyn Fn(&mut World)| {
        change(simulation.app.world_mut());
        (0..200).for_each(|_| _ = simulation.tick());
        let enemy = simulation.app.world().entity(enemy);
        (enemy.get::<Body>().unwrap().tile().x, enemy.contains::<Hunt>(), enemy.contains::<Chase>())
    };
    assert_eq!(after(&|_| {}), (9, true, true));
    let slay = |world: &mut World| _ = world.despawn(world.get::<Chase>(enemy).unwrap().target);
    assert_eq!(after(&slay), (1, true, true));
    assert_eq!(
        after(&|it| _ = it.entity_mut(enemy).insert(MoveTo(Tile::new(6, 0)))),
        (6, false, false)
    );
    assert_eq!(after(&|it| _ = it.entity_mut(enemy).insert(Hunt(Side(0)))), (1, true, true));
    assert_eq!(after(&|it| _ = it.entity_mut(enemy).remove::<Hunt>()), (1, false, false));
}
