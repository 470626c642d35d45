//! An edit troubles the walkers whom it concerns, and no others.

use super::{background::patchwork, world::TestWorld};
use bevy::prelude::*;
use orcstar::{Grid, Tile, agents::*};

/// The length of the rest of an agent's way.
fn remaining(world: &TestWorld, agent: Entity) -> f32 {
    let way = [&[world.position(agent)], world.get::<Navigator>(agent).waypoints()].concat();
    way.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

#[test]
fn a_wall_off_every_route_starts_no_search_in_coming_or_going() {
    for map in [Grid::new(200, 200).unwrap(), patchwork(200)] {
        let mut world = TestWorld::new(map.clone());
        for (n, radius) in (0..12).zip([0.35, 0.85].into_iter().cycle()) {
            let walker =
                world.spawn_as(Agent { radius, speed: 1.0 }, Vec2::new(3.0, 3.0 + 4.0 * n as f32));
            world.send(walker, 120, 3 + 4 * n);
        }
        world.run(1.0);
        let searches = world.searches().started();
        for x in 100..180 {
            world.set(x, 190, None);
            world.set(x - 20, 190, map.cost(Tile::new(x - 20, 190)));
            world.set(x, 195, Some(9.0));
            world.tick();
        }
        world.run(1.0);
        assert_eq!(world.searches().started(), searches);
    }
}

#[test]
fn a_walker_whose_way_is_blocked_or_made_dear_asks_again_in_the_same_tick() {
    for cost in [None, Some(100.0)] {
        let mut world = TestWorld::new(Grid::new(100, 30).unwrap());
        let [touched, other] = [5, 25].map(|y| world.spawn(0, y));
        [(touched, 5), (other, 25)].into_iter().for_each(|(walker, y)| world.send(walker, 99, y));
        world.run(0.5);
        (3..8).for_each(|y| world.set(80, y, cost));
        world.tick();
        assert_eq!(world.searches().started(), 3);
        world.run(0.2);
        assert!(world.get::<Navigator>(touched).waypoints().len() > 1);
    }
}

#[test]
fn a_shortcut_is_taken_within_a_second_by_bodies_that_fit_it() {
    for map in [Grid::new(120, 120).unwrap(), patchwork(120)] {
        for (door, opened) in [(None, 1.0), (Some(500.0), 1.0)] {
            let mut world = TestWorld::new(map.clone());
            (0..116).for_each(|y| world.set(60, y, door));
            let walkers = [0.35, 0.85].map(|radius| {
                world.spawn_as(Agent { radius, speed: 0.2 }, Vec2::new(10.0, 10.0 * radius))
            });
            walkers.iter().for_each(|&walker| world.send(walker, 110, 5));
            world.run(1.0);
            let takes_it =
                |world: &TestWorld| walkers.map(|walker| remaining(world, walker) < 180.0);
            assert_eq!(takes_it(&world), [false; 2]);
            world.set(60, 8, Some(opened));
            world.run(1.0);
            assert_eq!(takes_it(&world), [true, false]);
            world.set(60, 9, Some(opened));
            world.run(1.0);
            assert_eq!(takes_it(&world), [true; 2]);
        }
    }
}

#[test]
fn a_road_that_is_laid_tile_by_tile_draws_a_walker_to_it() {
    let mut world = TestWorld::new(Grid::new(120, 30).unwrap());
    let walker = world.spawn_as(Agent { speed: 0.2, ..default() }, Vec2::new(0.5, 5.5));
    world.send(walker, 119, 5);
    for x in 10..110 {
        world.set(x, 15, Some(0.5));
        world.run(0.05);
    }
    world.run(1.0);
    let way = world.get::<Navigator>(walker).waypoints();
    assert!(way.iter().any(|point| point.y > 15.0 && point.x > 100.0), "{way:?}");
}

#[test]
fn an_edit_far_from_a_pack_renews_no_field_around_its_target() {
    let mut world = TestWorld::new(Grid::new(700, 700).unwrap());
    let prey = world.spawn(20, 20);
    for y in 0..20 {
        let chaser = world.spawn(0, y);
        world.give(chaser, Chase::new(prey));
    }
    world.run(0.5);
    for x in 600..660 {
        world.set(x, 600, None);
        world.tick();
    }
    // The field over the whole map is renewed now and then.
    assert!(world.searches().started() < 8, "{}", world.searches().started());
}

#[test]
fn a_gate_that_helps_many_turns_them_before_any_has_searched_again() {
    let mut world = TestWorld::new(patchwork(120)).with(Delivery::AfterTicks(4));
    (0..116).for_each(|y| world.set(60, y, None));
    let walkers: Vec<_> = (0..60)
        .map(|n| {
            world.spawn_as(
                Agent { speed: 0.2, ..default() },
                Vec2::new(2.5 + (n % 10) as f32, 2.5 + (n / 10) as f32),
            )
        })
        .collect();
    (0..).zip(&walkers).for_each(|(n, &walker)| world.send(walker, 100 + n % 10, n / 10));
    world.run(1.0);
    let cost = |world: &TestWorld| world.get::<Navigator>(walkers[0]).last_search().unwrap().cost;
    let before = cost(&world);
    (5..9).for_each(|y| world.set(60, y, Some(1.0)));
    let ticks = (0..64).position(|_| {
        world.tick();
        walkers.iter().all(|&walker| remaining(&world, walker) < 180.0)
    });
    assert!(ticks.is_some() && cost(&world) == before);
    world.run(0.2);
    assert!(cost(&world) < before, "the best route follows");
}
