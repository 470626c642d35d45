//! Bodies that hold their ground.

use super::scene::{block, film, order, walled};
use crate::agents::world::TestWorld;
use bevy::prelude::*;
use orcstar::{Tile, agents::*};

fn guards(world: &mut TestWorld, x: i32, rows: impl Iterator<Item = i32>) -> Vec<Entity> {
    let guards: Vec<_> = rows.map(|y| world.spawn(x, y)).collect();
    guards.iter().for_each(|&guard| world.give(guard, (Solid, Side(1))));
    guards
}

#[test]
fn a_guard_holds_a_door_against_all_but_its_own_side() {
    for chases in [false, true] {
        let mut world = walled(30, 15, |x, y| x == 15 && y != 7);
        let guard = guards(&mut world, 15, 7..8)[0];
        let crowd = block(&mut world, (2, 3), 6, 48);
        order(&mut world, &crowd, Tile::new(25, 7), chases);
        let footage = film(&mut world, &crowd, 20);
        assert!(footage.frames.iter().flatten().all(|at| at.x < 15.0));
        assert_eq!(world.position(guard), Tile::new(15, 7).centre());
        assert!(footage.seconds_to_rest().is_some(), "{chases}");

        let friend = world.spawn(20, 7);
        world.give(friend, (Side(1), MoveTo(Tile::new(2, 7))));
        world.until(&[friend], AgentState::Arrived, 20);
        world.app.world_mut().despawn(guard);
        assert!(film(&mut world, &crowd, 25).last().iter().all(|at| at.x > 16.0), "{chases}");
    }
}

#[test]
fn a_line_is_walked_round() {
    for (count, chases) in [(1, false), (1, true), (40, false), (40, true)] {
        let mut world = walled(40, 30, |_, _| false);
        let line = guards(&mut world, 20, 0..24);
        let crowd = block(&mut world, (4, 5), 5, count);
        order(&mut world, &crowd, Tile::new(33, 8), chases);
        let footage = film(&mut world, &crowd, 24);
        assert!(footage.frames.iter().flatten().all(|at| (at.x - 20.5).abs() > 0.3 || at.y > 23.5));
        assert!(footage.last().iter().all(|at| at.x > 25.0), "{count}, {chases}");
        assert!(line.iter().all(|&guard| world.position(guard).x == 20.5));
    }
}

#[test]
fn chasers_at_rest_find_a_gap_that_opens_in_a_line() {
    let mut world = walled(40, 20, |_, _| false);
    let line = guards(&mut world, 20, 0..20);
    let crowd = block(&mut world, (4, 0), 5, 20);
    order(&mut world, &crowd, Tile::new(33, 2), true);
    assert!(film(&mut world, &crowd, 18).last().iter().all(|at| at.x < 20.5));
    line[16..19].iter().for_each(|&guard| _ = world.app.world_mut().despawn(guard));
    assert!(film(&mut world, &crowd, 20).last().iter().all(|at| at.x > 21.0));
}

#[test]
fn solid_bodies_of_one_side_get_past_each_other_in_a_corridor() {
    let mut world = TestWorld::of(&".".repeat(40));
    let (west, east) = (block(&mut world, (0, 0), 8, 8), block(&mut world, (32, 0), 8, 8));
    for (agents, x) in [(&west, 35), (&east, 4)] {
        agents.iter().for_each(|&it| world.give(it, (Solid, Side(7), MoveTo(Tile::new(x, 0)))));
    }
    world.until(&[west, east].concat(), AgentState::Arrived, 20);
}

#[test]
fn a_fast_body_does_not_jump_a_solid_one() {
    let mut world = TestWorld::of(&".".repeat(30));
    guards(&mut world, 20, 0..1);
    let runner = world.spawn_as(Agent { speed: 90.0, ..default() }, Vec2::splat(0.5));
    world.send(runner, 29, 0);
    assert!(film(&mut world, &[runner], 3).frames.iter().all(|frame| frame[0].x < 19.9));
}

#[test]
fn a_chaser_that_a_guard_keeps_from_the_last_steps_comes_to_rest() {
    let mut world = TestWorld::of(".#..../....../......");
    let (prey, guard) = (world.spawn(3, 2), world.spawn_as(Agent::default(), Vec2::new(3.5, 1.78)));
    [(2, 2), (4, 2)].into_iter().for_each(|(x, y)| world.set(x, y, None));
    let chaser = world.spawn_as(super::scene::KNIGHT, Vec2::new(2.98, 1.29));
    [prey, guard].into_iter().for_each(|orc| world.give(orc, Solid));
    world.give(chaser, Chase::new(prey));
    assert!(film(&mut world, &[chaser], 12).seconds_to_rest().is_some());
}
