//! Faults that users of other pathfinders have met with crowds.

use super::scene::{block, walled};
use crate::agents::world::{TestWorld, shuffled};
use bevy::prelude::*;
use orcstar::{
    Tile,
    agents::{Agent, AgentState, AgentState::*, Body, Chase, Delivery},
};

#[test]
fn chasers_of_a_sealed_in_player_search_no_more_until_a_wall_opens() {
    let mut world = walled(256, 256, |x, y| (x - 128).abs().max((y - 128).abs()) == 3);
    let player = world.spawn(128, 128);
    let chasers = block(&mut world, (85, 110), 32, 1000);
    chasers.iter().for_each(|&chaser| world.give(chaser, Chase::new(player)));
    world.run(4.0);
    assert_eq!(world.searches().started(), 2, "one near field and one far");
    assert!(
        chasers.iter().all(|&c| matches!(world.state(c), Approaching | Queueing | Unreachable))
    );
    world.set(131, 128, Some(1.0));
    world.run(6.0);
    assert!(chasers.iter().any(|&chaser| world.state(chaser) == InReach));
}

#[test]
fn a_group_queues_at_a_door_rather_than_walk_to_a_far_one() {
    for own_goals in [false, true] {
        let mut world = walled(24, 70, |x, y| x == 10 && y != 5 && y != 65);
        let agents = block(&mut world, (2, 2), 5, 30);
        for (n, &agent) in (0..).zip(&agents) {
            let (x, y) = if own_goals { (22 - n % 5 * 2, n / 5 * 2) } else { (18, 5) };
            world.send(agent, x, y);
        }
        let (mut queued, mut tightest) = (false, 1.0f32);
        for _ in 0..200 {
            world.tick();
            queued |= agents.iter().any(|&agent| world.state(agent) == Queueing);
            tightest = tightest.min(world.tightest(&agents));
            assert!(agents.iter().all(|&agent| world.position(agent).y < 15.0));
        }
        assert!(queued && tightest > if own_goals { 0.3 } else { 0.5 }, "{own_goals}: {tightest}");
        world.until(&agents, Arrived, 15);
        assert!(agents.iter().all(|&agent| world.position(agent).x > 11.0));
    }
}

#[test]
fn agents_get_past_each_other_in_a_corridor() {
    for (count, rooms) in [(1, false), (20, false), (20, true)] {
        let mut world = walled(70, 9, |x, y| y != 4 && (!rooms || (22..48).contains(&x)));
        let (west, east) =
            (block(&mut world, (0, 4), 20, count), block(&mut world, (50, 4), 20, count));
        west.iter().for_each(|&agent| world.send(agent, 62, 4));
        east.iter().for_each(|&agent| world.send(agent, 7, 4));
        world.until(&[west.clone(), east.clone()].concat(), Arrived, 30);
        assert!(west.iter().all(|&agent| world.position(agent).x > 48.0));
        assert!(east.iter().all(|&agent| world.position(agent).x < 22.0));
    }
}

#[test]
fn an_agent_gets_past_one_that_stands_in_a_corridor() {
    let mut world = TestWorld::of("............");
    let (walker, idler) = (world.spawn(0, 0), world.spawn(5, 0));
    world.send(walker, 11, 0);
    world.until(&[walker], Arrived, 4);
    assert!((world.position(idler).x - 5.5).abs() < 0.5);
}

#[test]
fn agents_that_meet_in_the_open_step_aside() {
    let mut world = walled(20, 7, |_, _| false);
    let pair = [world.spawn(1, 3), world.spawn(18, 3)];
    world.send(pair[0], 18, 3);
    world.send(pair[1], 1, 3);
    for _ in 0..270 {
        world.tick();
        assert!(world.tightest(&pair) > 0.5, "{}", world.tightest(&pair));
    }
    assert_eq!(pair.map(|agent| world.state(agent)), [Arrived; 2]);
}

#[test]
fn agents_spawned_on_one_point_spread_out_and_settle() {
    for (count, seconds) in [(50, 3.0), (600, 20.0)] {
        let mut world = walled(40, 40, |_, _| false);
        let agents: Vec<_> = (0..count).map(|_| world.spawn(20, 20)).collect();
        world.run(seconds);
        assert!(world.tightest(&agents) > 0.6, "{count}: {}", world.tightest(&agents));
        assert!(world.restlessness(&agents) < 0.15, "{count}");
    }
}

#[test]
fn a_crowd_pressing_on_a_thin_wall_stays_on_its_side() {
    let mut world = walled(40, 25, |x, _| x == 25);
    let prey = world.spawn(26, 12);
    let agents = block(&mut world, (0, 0), 20, 500);
    for (n, &agent) in agents.iter().enumerate() {
        if n % 2 == 0 { world.give(agent, Chase::new(prey)) } else { world.send(agent, 30, 12) }
    }
    world.run(10.0);
    assert!(agents.iter().all(|&agent| world.position(agent).x < 25.0));
    assert!(agents.iter().filter(|&&agent| world.position(agent).x > 24.0).count() > 10);
    assert_eq!(world.position(prey), Vec2::new(26.5, 12.5));
}

#[test]
fn a_crowd_sent_to_one_tile_comes_to_rest_around_it() {
    rests_within(7.2, Delivery::AfterTicks(1));
    rests_within(7.2, shuffled(8));
}

fn rests_within(radius: f32, delivery: Delivery) {
    let mut world = walled(70, 40, |_, _| false).with(delivery);
    let agents = block(&mut world, (2, 10), 10, 200);
    agents.iter().for_each(|&agent| world.send(agent, 45, 20));
    world.until(&agents, Arrived, 25);
    world.run(3.0);
    // Packed perfectly, 200 bodies would fill a disc 5.2 tiles in radius.
    let distances =
        agents.iter().map(|&agent| world.position(agent).distance(Tile::new(45, 20).centre()));
    let furthest = distances.fold(0.0, f32::max);
    assert!(furthest < radius, "{furthest}");
    assert!(world.tightest(&agents) > 0.62, "{}", world.tightest(&agents));
    assert!(world.restlessness(&agents) < 0.05);
}

#[test]
fn chasers_surround_their_target_without_stacking_or_shivering() {
    for count in [6, 15, 60, 150, 400] {
        let mut world = walled(60, 60, |_, _| false);
        let prey = world.spawn(35, 30);
        let chasers = block(&mut world, (2, 20), 20, count);
        chasers.iter().for_each(|&chaser| world.give(chaser, Chase::new(prey)));
        world.run(25.0);
        assert!(chasers.iter().filter(|&&chaser| world.state(chaser) == InReach).count() >= 3);
        assert!(world.tightest(&chasers) > 0.6, "{count}: {}", world.tightest(&chasers));
        let restlessness = world.restlessness(&chasers);
        assert!(restlessness < 0.1, "{count}: {restlessness}");
        assert!(world.position(prey).distance(Tile::new(35, 30).centre()) < 0.5);
    }
}

#[test]
fn a_chaser_jostled_at_the_edge_of_its_reach_does_not_flicker() {
    let mut world = walled(20, 9, |_, _| false);
    let (prey, chaser) = (world.spawn(10, 4), world.spawn(2, 4));
    world.give(chaser, Chase { target: prey, reach: 1.0 });
    world.until(&[chaser], InReach, 3);
    let rest = world.position(chaser);
    for tick in 0..100 {
        let nudge = if tick % 2 == 0 { -0.15 } else { 0.1 };
        world.give(chaser, Transform::from_xyz(rest.x + nudge, -rest.y, 0.0));
        world.tick();
        assert_eq!(world.state(chaser), AgentState::InReach);
    }
}

#[test]
fn a_horde_on_a_huge_map_turns_within_a_few_ticks_of_its_target() {
    let mut world = walled(1024, 1024, |_, _| false).with(Delivery::AfterTicks(1));
    let prey = world.spawn(520, 500);
    let chasers: Vec<_> = (0..40)
        .map(|n| world.spawn_as(Agent::default(), Vec2::new(500.5, 480.5 + n as f32)))
        .collect();
    chasers.iter().for_each(|&chaser| world.give(chaser, Chase::new(prey)));
    world.run(0.1);
    assert!(world.get::<Body>(chasers[20]).velocity().x > 3.0);
    world.give(prey, Transform::from_xyz(485.0, -500.0, 0.0));
    world.run(0.06);
    assert!(world.get::<Body>(chasers[20]).velocity().x < -3.0);
}

#[test]
fn a_pack_picks_one_of_two_equal_ways_round_a_pillar() {
    let mut world = TestWorld::of("........../..#.#...../........../#....#..../..........");
    let prey = world.app.world_mut().spawn(Transform::from_xyz(1.5, -0.5, 0.0)).id();
    let spot = |n: i32| Vec2::new(3.2 + (n % 4) as f32 * 0.2, 2.2 + (n / 4) as f32 * 0.15);
    // Enough far-off chasers to share a field, too slow to get in the way.
    for _ in 0..20 {
        let idler = world.spawn_as(Agent { speed: 0.0, radius: 0.05 }, Vec2::new(9.5, 4.5));
        world.give(idler, Chase::new(prey));
    }
    for n in 0..16 {
        let chaser = world.spawn_as(Agent::default(), spot(n));
        world.give(chaser, Chase::new(prey));
        world.until(&[chaser], InReach, 2);
        world.app.world_mut().despawn(chaser);
    }
}

#[test]
fn a_much_faster_agent_overtakes_in_a_corridor() {
    let mut world = TestWorld::of(&".".repeat(20));
    let [slow, fast] = [(1.0, 3.5), (7.0, 0.5)]
        .map(|(speed, x)| world.spawn_as(Agent { speed, ..default() }, Vec2::new(x, 0.5)));
    [slow, fast].into_iter().for_each(|agent| world.send(agent, 19, 0));
    world.until(&[fast], Arrived, 4);
    assert!(world.position(slow).x < 8.0);
}

#[test]
fn an_agent_does_not_queue_for_ever_behind_a_pack_that_has_its_prey() {
    let mut world = TestWorld::of(&".".repeat(30));
    let (prey, walker) = (world.spawn(20, 0), world.spawn(0, 0));
    block(&mut world, (10, 0), 8, 8)
        .iter()
        .for_each(|&chaser| world.give(chaser, Chase::new(prey)));
    world.send(walker, 29, 0);
    world.until(&[walker], Arrived, 10);
}
