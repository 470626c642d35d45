//! Crowds that are large, spread over many targets, or far from them.

use super::scene::{block, film, walled};
use crate::agents::world::TestWorld;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use orcstar::{Grid, Tile, agents::*};

#[test]
fn in_a_large_crowd_orders_edits_and_teleports_act_at_once() {
    let mut world = walled(200, 120, |_, _| false);
    let prey = world.spawn(190, 60);
    let spot = |n: i32| Tile::new(n % 80 * 2, n / 80 * 2).centre();
    let horde: Vec<_> = (0..4200).map(|n| world.spawn_as(Agent::default(), spot(n))).collect();
    horde.iter().for_each(|&agent| world.give(agent, Chase::new(prey)));
    world.run(0.5);
    // One on each tick, so that some are caught between two decisions.
    for four in horde.chunks(4).take(6) {
        world.app.world_mut().entity_mut(four[0]).remove::<Chase>();
        world.give(four[1], Transform::from_xyz(170.5, -115.5, 0.0));
        world.give(four[2], Disabled);
        let ahead = Tile::containing(world.position(four[3]) + Vec2::X * 0.4);
        world.set(ahead.x, ahead.y, None);
        world.tick();
        assert_eq!(world.state(four[0]), AgentState::Idle);
        assert!(world.position(four[1]).distance(Vec2::new(170.5, 115.5)) < 0.3);
        world.tick();
    }
    let before = world.position(horde[2000]);
    world.run(1.0);
    assert!(world.position(horde[2000]).distance(before) > 4.0);
    world.app.world_mut().despawn(prey);
    world.tick();
    assert!(horde[24..].iter().all(|&agent| world.state(agent) == AgentState::TargetLost));
}

#[test]
fn packs_whose_targets_stand_together_share_one_field_over_the_map() {
    let mut world = walled(300, 300, |_, _| false);
    let squad = block(&mut world, (280, 150), 4, 12);
    let chasers = block(&mut world, (0, 100), 20, 480);
    for (&chaser, &prey) in chasers.iter().zip(squad.iter().cycle()) {
        world.give(chaser, Chase::new(prey));
    }
    world.run(1.0);
    let fields = world.app.world().resource::<Packs>().fields();
    assert_eq!(fields.filter(|field| field.at(Tile::new(0, 0)).is_some()).count(), 1);
    assert!(chasers.iter().all(|&it| world.get::<Navigator>(it).waypoints().is_empty()));
    assert!(chasers.iter().all(|&it| world.get::<Body>(it).velocity().x > 1.0));
}

#[test]
fn a_small_pack_on_a_large_map_takes_routes_to_its_field() {
    let mut world = walled(900, 900, |x, y| x == 30 && y < 40);
    let (prey, chasers) = (world.spawn(70, 5), block(&mut world, (0, 0), 4, 20));
    chasers.iter().for_each(|&chaser| world.give(chaser, Chase::new(prey)));
    let footage = film(&mut world, &chasers, 28);
    assert_eq!(world.app.world().resource::<Packs>().fields().count(), 1);
    assert!(footage.last().iter().all(|at| at.distance(world.position(prey)) < 4.0));
}

#[test]
fn a_distant_chaser_sets_off_before_its_way_is_known_and_keeps_off_dear_ground() {
    let grid = Grid::from_fn(120, 9, |tile| Some(if tile.x == 6 { 100.0 } else { 1.0 })).unwrap();
    let mut world = TestWorld::new(grid).with(Delivery::AfterTicks(120));
    let (prey, chaser) = (world.spawn(110, 4), world.spawn(2, 4));
    world.give(chaser, Chase::new(prey));
    world.run(0.5);
    assert!(world.position(chaser).x > 3.0 && world.state(chaser) == AgentState::Moving);
    world.run(1.2);
    assert!(world.position(chaser).x < 6.0);
}
