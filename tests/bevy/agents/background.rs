//! The work behind the frame: what goes first, what is cancelled, and what gets built.

use super::world::{TestWorld, grid};
use bevy::prelude::*;
use fastrand::Rng;
use orcstar::{Grid, Tile, agents::*};
use std::time::{Duration, Instant};

/// Patches of road, grass and mud, on which a search with no tables is slow.
pub fn patchwork(side: u32) -> Grid {
    let cost = |tile: Tile| {
        Rng::with_seed((tile.x / 8 * 1000 + tile.y / 8) as u64).choice([0.5, 1.0, 1.0, 2.0, 4.0])
    };
    Grid::from_fn(side, side, cost).unwrap()
}

/// Answers are used when ready, as by default, and each frame does one slice of work.
fn one_slice_a_frame(grid: Grid) -> TestWorld {
    TestWorld::new(grid).with(Delivery::WhenReady).with(Jobs::in_frames(Duration::ZERO))
}

fn is_prepared(world: &TestWorld) -> bool {
    world.app.world().resource::<NavGrid>().snapshot().is_prepared()
}

#[test]
fn an_urgent_order_overtakes_the_queue_and_interrupts_a_long_search() {
    let mut world = one_slice_a_frame(patchwork(300));
    let crowd: Vec<_> = (0..20).map(|n| world.spawn(n, 0)).collect();
    crowd.iter().for_each(|&agent| world.send(agent, 299, 299));
    (0..5).for_each(|_| world.tick());
    let player = world.spawn(150, 150);
    world.give(player, (Urgent, MoveTo(Tile::new(150, 158))));
    (0..2).for_each(|_| world.tick());
    assert_eq!(world.state(player), AgentState::Moving);
    assert!(crowd.iter().all(|&agent| world.state(agent) == AgentState::Searching));
}

#[test]
fn a_new_order_does_not_wait_behind_the_repaths_of_an_edit() {
    let mut world = one_slice_a_frame(Grid::new(300, 60).unwrap());
    let crowd: Vec<_> = (0..59).map(|y| world.spawn(0, y)).collect();
    (0..).zip(&crowd).for_each(|(y, &agent)| world.send(agent, 299, y));
    world.run(3.0);
    (0..59).for_each(|y| world.set(200, y, None));
    world.tick();
    let newcomer = world.spawn(250, 0);
    world.send(newcomer, 255, 0);
    assert!(
        world.until(&[newcomer], AgentState::Moving, 1).len() < 6
            && world.searches().in_flight() > 50
    );
}

#[test]
fn a_search_that_nobody_waits_for_any_more_is_cancelled() {
    let mut world = one_slice_a_frame(patchwork(300));
    let [gone, stopped, prey, chaser] =
        [(0, 0), (0, 2), (299, 299), (0, 5)].map(|(x, y)| world.spawn(x, y));
    [gone, stopped].into_iter().for_each(|walker| world.send(walker, 290, 290));
    world.give(chaser, Chase::new(prey));
    (0..5).for_each(|_| world.tick());
    assert_eq!(world.searches().in_flight(), 3);
    [gone, prey].into_iter().for_each(|entity| _ = world.app.world_mut().despawn(entity));
    world.app.world_mut().entity_mut(stopped).remove::<MoveTo>();
    // Each would take over 50 slices to finish.
    (0..20).for_each(|_| world.tick());
    assert_eq!((world.searches().in_flight(), world.searches().started()), (0, 3));
    assert_eq!(world.state(chaser), AgentState::TargetLost);
    assert!(world.app.world().get::<Chase>(chaser).is_none());
}

#[test]
fn answers_and_tables_come_unwaited_for_on_the_pools_and_on_one_thread() {
    for jobs in [Jobs::default(), Jobs::in_frames(Duration::from_millis(1))] {
        let mut world = TestWorld::new(grid("..../.##./....")).with(Delivery::default()).with(jobs);
        let agent = world.spawn(0, 0);
        world.send(agent, 3, 2);
        let began = Instant::now();
        while world.state(agent) != AgentState::Arrived || !is_prepared(&world) {
            assert!(began.elapsed() < Duration::from_secs(30));
            world.tick();
        }
        assert_eq!(world.searches().waited(), Duration::ZERO);
    }
}

#[test]
fn every_width_gets_tables_and_again_after_an_edit_or_another_level() {
    for delivery in [Delivery::AfterTicks(1), super::world::shuffled(8), Delivery::WhenReady] {
        let mut world = TestWorld::of("../..").with(delivery).with(Jobs::in_frames(Duration::MAX));
        let agents =
            [0.35, 0.85].map(|radius| world.spawn_as(Agent { radius, speed: 0.0 }, Vec2::ONE));
        world.run(1.0);
        world.app.world_mut().resource_mut::<NavGrid>().replace(patchwork(128));
        let mut goal = 100;
        let mut work = |world: &mut TestWorld| {
            goal += 1;
            agents.iter().for_each(|&agent| world.send(agent, goal, 120));
            world.run(0.25);
            agents.map(|agent| world.get::<Navigator>(agent).last_search().unwrap().expanded)
        };
        let without = work(&mut world);
        world.run(1.0);
        let with = work(&mut world);
        assert!(
            is_prepared(&world) && 4 * with[0] < without[0] && 4 * with[1] < without[1],
            "{with:?} {without:?}"
        );

        world.set(60, 60, Some(0.25));
        world.tick();
        assert!(!is_prepared(&world));
        world.run(1.0);
        assert!(is_prepared(&world));
    }
}

#[test]
fn a_crowd_that_is_shared_between_cores_keeps_apart_and_arrives() {
    let mut world = TestWorld::new(Grid::new(600, 400).unwrap());
    let pairs: Vec<_> = (0..13_000)
        .map(|n| {
            let (x, y) = (n % 100 * 6, n / 100 * 3 + 1);
            let pair = [world.spawn(x, y), world.spawn(x + 3, y)];
            world.send(pair[0], x + 3, y);
            world.send(pair[1], x, y);
            pair
        })
        .collect();
    // With no audit, which would take most of the time.
    world.app.insert_resource(Delivery::AfterTicks(1));
    for _ in 0..70 {
        world.app.update();
        let sample = pairs.iter().step_by(97);
        assert!(sample.into_iter().all(|pair| world.tightest(pair) > 0.45));
    }
    assert!(pairs.iter().flatten().all(|&agent| world.state(agent) == AgentState::Arrived));
}

#[test]
fn tables_that_arrive_change_no_route_before_their_tick() {
    // With time in the frames they are built long before they are due, and with none just then.
    let [early, late] =
        [Jobs::in_frames(Duration::MAX), Jobs::in_frames(Duration::ZERO)].map(|jobs| {
            let mut world =
                TestWorld::new(patchwork(200)).with(super::world::shuffled(30)).with(jobs);
            let agent = world.spawn(0, 0);
            let work = (0..4).map(|n| {
                world.send(agent, 199, 150 + n);
                world.run(0.5);
                world.get::<Navigator>(agent).last_search().map(|search| search.expanded)
            });
            work.collect::<Vec<_>>()
        });
    assert_eq!(early, late);
}
