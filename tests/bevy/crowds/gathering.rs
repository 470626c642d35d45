//! Groups fill the ground around their goal.

use super::scene::{OGRE, block, film, level, order, walled};
use orcstar::{Tile, agents::AgentState::Arrived};

#[test]
fn a_group_gets_through_to_a_goal_just_past_a_door_or_a_bridge_and_leaves_it_free() {
    for (name, goal, last_tile) in
        [("door", Tile::new(12, 5), 10.0), ("bridge", Tile::new(19, 6), 17.0)]
    {
        let (mut world, orcs, _) = level(name);
        order(&mut world, &orcs, goal, false);
        let footage = film(&mut world, &orcs, 32);
        assert!(orcs.iter().all(|&orc| world.state(orc) == Arrived), "{name}");
        let distances = || footage.last().iter().map(|at| at.distance(goal.centre()));
        assert!(
            footage.last().iter().all(|at| at.x > last_tile + 1.2),
            "{name}: {:?}",
            footage.last()
        );
        assert!(distances().any(|distance| distance < 0.6), "{name}");
        assert!(distances().all(|distance| distance < 5.5), "{name}");
        assert!(footage.seconds_to_rest().is_some() && footage.deepest_overlap() < 0.3, "{name}");
    }
}

#[test]
fn a_room_is_filled_before_anyone_stays_outside() {
    // A room of 25 tiles, with a door in its west wall.
    let mut world =
        walled(40, 21, |x, y| (x - 30).abs().max((y - 10).abs()) == 3 && (x, y) != (27, 10));
    let orcs = block(&mut world, (2, 6), 8, 64);
    order(&mut world, &orcs, Tile::new(30, 10), false);
    let footage = film(&mut world, &orcs, 40);
    let inside =
        footage.last().iter().filter(|at| (at.x - 30.5).abs().max((at.y - 10.5).abs()) < 2.5);
    assert!(inside.clone().count() >= 32, "{}", inside.count());
    assert!(orcs.iter().all(|&orc| world.state(orc) == Arrived));
    assert!(footage.seconds_to_rest().is_some());
}

#[test]
fn mixed_sizes_gather_and_rest_though_a_wall_goes_up_among_them() {
    let mut world = walled(50, 30, |_, _| false);
    let mut group = block(&mut world, (2, 10), 6, 60);
    group.extend((0..6).map(|n| world.spawn_as(OGRE, Tile::new(10, 6 + 3 * n).centre())));
    order(&mut world, &group, Tile::new(35, 15), false);
    world.run(6.5);
    (13..18).for_each(|y| world.set(37, y, None));
    let footage = film(&mut world, &group, 16);
    assert!(group.iter().all(|&agent| world.state(agent) == Arrived));
    assert!(footage.last().iter().all(|at| at.distance(Tile::new(35, 15).centre()) < 7.0));
    assert!(footage.seconds_to_rest().is_some() && footage.overlap(footage.last()) < 0.15);
}
