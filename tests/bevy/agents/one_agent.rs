//! Faults that users of other pathfinders have met with a single agent.

use super::world::{TICKS_PER_SECOND, TestWorld, clearance, grid};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use orcstar::{
    Grid, Tile,
    agents::{AgentState::*, *},
};
use std::time::Duration;

#[test]
fn a_new_wall_reroutes_it_unasked() {
    let mut world = TestWorld::of("....../......");
    let orc = world.spawn(0, 0);
    world.send(orc, 5, 0);
    world.run(0.2);
    world.set(3, 0, None);
    let trail = world.until(&[orc], AgentState::Arrived, 3);
    assert!(trail.iter().any(|point| point.y > 1.0));
    assert_eq!(world.position(orc), Vec2::new(5.5, 0.5));
}

#[test]
fn every_corner_of_an_open_map_is_reachable() {
    for (width, height) in [(64, 36), (7, 5), (1, 9), (9, 1), (1, 1), (63, 65)] {
        let mut world = TestWorld::new(Grid::new(width as u32, height as u32).unwrap());
        let orc = world.spawn_as(Agent { speed: 30.0, ..default() }, Vec2::splat(0.5));
        for (x, y) in [(width - 1, height - 1), (0, height - 1), (width - 1, 0), (0, 0)] {
            world.send(orc, x, y);
            let trail = world.until(&[orc], AgentState::Arrived, 5);
            assert_eq!(trail.last(), Some(&Tile::new(x, y).centre()));
        }
    }
}

#[test]
fn it_walks_straight_where_nothing_is_in_the_way() {
    let mut world = TestWorld::new(Grid::new(30, 12).unwrap());
    let orc = world.spawn(0, 0);
    world.send(orc, 29, 11);
    let trail = world.until(&[orc], AgentState::Arrived, 9);
    let line = Vec2::new(29.0, 11.0).normalize();
    assert!(trail.iter().all(|point| (*point - 0.5).perp_dot(line).abs() < 1e-3));
}

#[test]
fn its_speed_is_divided_by_the_cost_underfoot() {
    for (ground, cost) in [("=", 0.5), (".", 1.0), (",", 2.0), ("~", 4.0)] {
        let mut world = TestWorld::of(&ground.repeat(10)).with(Delivery::AfterTicks(1));
        let orc = world.spawn(0, 0);
        world.send(orc, 9, 0);
        let ticks = world.until(&[orc], AgentState::Arrived, 10).len() as f32;
        assert!((ticks - 2.0 * cost * TICKS_PER_SECOND as f32).abs() <= 2.0, "{ground}: {ticks}");
    }
}

#[test]
fn a_clicked_wall_leads_to_the_cheapest_tile_beside_it() {
    let mut world = TestWorld::of("......./...#.../.......");
    let orc = world.spawn(0, 1);
    world.send(orc, 3, 1);
    world.until(&[orc], Unreachable, 2);
    assert_eq!(world.position(orc), Vec2::new(2.5, 1.5));
}

#[test]
fn a_sealed_goal_floods_nothing_and_is_resumed_when_it_opens() {
    let ring = |tile: Tile| (tile.x - 20).abs().max((tile.y - 10).abs()) == 1;
    let mut world = TestWorld::new(Grid::from_fn(200, 200, |t| (!ring(t)).then_some(1.0)).unwrap());
    let orc = world.spawn(10, 10);
    world.send(orc, 20, 10);
    world.until(&[orc], Approaching, 1);
    assert!(world.get::<Navigator>(orc).last_search().unwrap().expanded < 100);
    world.until(&[orc], Unreachable, 3);
    assert_eq!(world.get::<Body>(orc).tile(), Tile::new(18, 10));
    world.set(21, 10, Some(1.0));
    world.until(&[orc], AgentState::Arrived, 4);
}

#[test]
fn an_order_repeated_every_tick_is_searched_once() {
    let mut world = TestWorld::of("...../..#../.....");
    let orc = world.spawn(0, 1);
    let mut sides = Vec::new();
    while world.state(orc) != AgentState::Arrived {
        world.send(orc, 4, 1);
        world.tick();
        sides.push(world.position(orc).y - 1.5);
        assert!(sides.len() < 200);
    }
    assert!(sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0));
    assert_eq!(world.searches().started(), 1);
}

#[test]
fn a_fast_agent_stops_exactly_and_at_the_same_time_at_any_frame_rate() {
    #[derive(Resource, Default)]
    struct ArrivedAt(Option<Duration>);

    let arrivals = [5.0, 60.0, 240.0].map(|rate: f64| {
        let frame = TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / rate));
        let corridor = format!("{}{}", ".".repeat(12), "/###########.".repeat(9));
        let mut world = TestWorld::of(&corridor).with(frame).with(ArrivedAt::default());
        world.app.add_observer(
            |_: On<orcstar::agents::Arrived>, time: Res<Time>, mut at: ResMut<ArrivedAt>| {
                at.0 = Some(time.elapsed());
            },
        );
        let orc = world.spawn_as(Agent { speed: 40.0, ..default() }, Vec2::splat(0.5));
        world.send(orc, 11, 9);
        let mut last = Vec2::ZERO;
        for _ in 0..rate as u32 {
            world.app.update();
            let drawn = world.get::<Transform>(orc).translation.xy() * Vec2::new(1.0, -1.0);
            assert!(drawn.y >= last.y && drawn.y <= 9.5 && drawn.x <= 11.5, "{last} to {drawn}");
            assert!(drawn.x >= last.x, "{last} to {drawn}");
            last = drawn;
        }
        assert_eq!(last, Vec2::new(11.5, 9.5));
        world.app.world().resource::<ArrivedAt>().0.unwrap()
    });
    assert_eq!(arrivals, [arrivals[0]; 3]);
}

#[test]
fn it_neither_squeezes_between_corners_nor_touches_one() {
    let mut world = TestWorld::of(".#/#.");
    let orc = world.spawn(0, 0);
    world.send(orc, 1, 1);
    assert!(world.until(&[orc], Unreachable, 1).iter().all(|&point| point == Vec2::splat(0.5)));

    let mut world = TestWorld::of(".#/..");
    let orc = world.spawn_as(Agent { radius: 0.4, ..default() }, Vec2::splat(0.5));
    world.send(orc, 1, 1);
    let trail = world.until(&[orc], AgentState::Arrived, 2);
    assert!(trail.iter().all(|&point| clearance(&grid(".#/.."), point) > 0.43));
}

#[test]
fn only_the_latest_order_applies_whichever_search_ends_first() {
    let mut world = TestWorld::of(&".".repeat(30)).with(Delivery::AfterTicks(10));
    let orc = world.spawn(5, 0);
    world.send(orc, 29, 0);
    world.tick();
    world.app.insert_resource(Delivery::AfterTicks(1));
    world.send(orc, 0, 0);
    let trail = world.until(&[orc], AgentState::Arrived, 2);
    world.run(0.5);
    assert!(trail.iter().all(|point| point.x <= 5.5));
    assert_eq!(world.position(orc).x, 0.5);
}

#[test]
fn an_answer_about_a_replaced_map_is_not_walked() {
    let mut world = TestWorld::of("...../...../.....").with(Delivery::AfterTicks(5));
    let orc = world.spawn(1, 0);
    world.send(orc, 4, 0);
    world.tick();
    world.app.world_mut().resource_mut::<NavGrid>().replace(grid("..#../.##../....."));
    let trail = world.until(&[orc], AgentState::Arrived, 4);
    let first_step = trail.iter().find(|point| point.x != 1.5).unwrap();
    assert!(first_step.x < 1.5);
}

#[test]
fn it_sets_off_even_while_the_map_is_edited_every_tick() {
    let mut world = TestWorld::of("........../..........").with(Delivery::AfterTicks(3));
    let orc = world.spawn(0, 0);
    world.send(orc, 9, 0);
    for tick in 0..150 {
        world.set(0, 1, Some(1.0 + (tick % 2) as f32));
        world.tick();
    }
    assert_eq!(world.state(orc), AgentState::Arrived);
}

#[test]
fn a_chaser_keeps_walking_while_slow_searches_trail_a_moving_target() {
    let mut world = TestWorld::new(Grid::new(200, 40).unwrap()).with(Delivery::AfterTicks(5));
    let target = world.app.world_mut().spawn(Transform::default()).id();
    let chaser = world.spawn(0, 20);
    world.give(chaser, Chase::new(target));
    let mut costs = Vec::new();
    for tick in 0..400 {
        world.give(
            target,
            Transform::from_xyz(10.0 + tick as f32 * 0.1, -20.0 + (tick % 3) as f32, 0.0),
        );
        world.tick();
        assert!(
            tick < 6 || world.get::<Body>(chaser).velocity().x > 3.0,
            "it stopped on tick {tick}"
        );
        costs.extend(world.get::<Navigator>(chaser).last_search().map(|search| search.cost));
    }
    costs.dedup();
    assert!(costs.len() > 10);
}

#[test]
fn a_buried_agent_steps_to_the_nearest_open_tile_and_still_takes_orders() {
    let mut world = TestWorld::of("#####/##.../#####");
    let orc = world.spawn(2, 1);
    world.tick();
    world.set(2, 1, None);
    world.tick();
    assert_eq!(world.get::<Body>(orc).tile(), Tile::new(3, 1));
    world.send(orc, 4, 1);
    world.until(&[orc], AgentState::Arrived, 1);
}

#[test]
fn a_new_order_turns_it_from_where_it_is() {
    for ticks in 10..27 {
        let mut world = TestWorld::of("........./........./.........");
        let orc = world.spawn(0, 0);
        world.send(orc, 8, 0);
        (0..ticks).for_each(|_| world.tick());
        let turned_at = world.position(orc);
        world.send(orc, 8, 2);
        let trail = world.until(&[orc], AgentState::Arrived, 3);
        assert!(trail[0].x > turned_at.x && trail.windows(2).all(|step| step[1].x > step[0].x));
    }
}

#[test]
fn smoothing_keeps_to_a_road_that_bends_round_mud() {
    let rows = "=======/=,,,,,=/=,,,,,=/=,,,,,=";
    let mut world = TestWorld::of(rows);
    let orc = world.spawn(0, 3);
    world.send(orc, 6, 3);
    let trail = world.until(&[orc], AgentState::Arrived, 3);
    let grid = grid(rows);
    let in_mud = trail.iter().filter(|&&point| grid.cost(Tile::containing(point)) != Some(0.5));
    assert!(in_mud.count() <= 2, "it may only graze the corners");
}

#[test]
fn a_large_body_takes_only_wide_gaps() {
    let ogre = Agent { radius: 0.85, ..default() };
    let mut world = TestWorld::of("....#..../........./....#..../....#..../........./.........");
    let body = world.spawn_as(ogre, Vec2::new(1.5, 1.5));
    world.send(body, 7, 1);
    let trail = world.until(&[body], AgentState::Arrived, 6);
    assert!(trail.iter().any(|point| point.y > 4.8));

    world.set(4, 5, None);
    let prey = world.spawn(0, 1);
    world.give(body, Chase::new(prey));
    world.until(&[body], Unreachable, 6);
    assert!(world.position(body).x > 5.0);
    world.send(prey, 8, 5);
    world.until(&[body], InReach, 6);
}

#[test]
fn a_large_body_that_is_walled_in_does_not_hop_the_wall() {
    let mut world = TestWorld::of("../../##/../..");
    let ogre = world.spawn_as(Agent { radius: 0.9, ..default() }, Vec2::ONE);
    world.tick();
    world.set(1, 1, None);
    world.tick();
    assert_eq!((world.state(ogre), world.position(ogre)), (NoRoom, Vec2::ONE));
}
