//! Floors, and the links between them.

use super::*;
use orcstar::grid::GridError;

/// Two open floors, with stairs at the far end.
fn house() -> (TestWorld, LinkId) {
    let mut world = tower(&[&open(20, 11), &open(20, 11)]).listening();
    let stairs = world.map().add_link(Link::two_way(at(0, 15, 5), at(1, 15, 5), 2.0)).unwrap();
    (world, stairs)
}

fn block(world: &mut TestWorld, floor: u8, count: i32, order: impl Bundle + Clone) -> Vec<Entity> {
    (0..count).map(|n| world.put(at(floor, n / 9, 1 + n % 9), order.clone())).collect()
}

#[test]
fn a_walk_over_stairs_takes_one_search_and_as_long_as_it_costs() {
    let (mut world, _) = house();
    let agent = world.put(at(0, 5, 5), Itinerary::to(at(1, 5, 5)));
    let seconds = world.until(&[agent], AgentState::Arrived, 6).len() as f32 / 64.0;
    assert!((seconds - 22.0 / 4.5).abs() < 0.2, "{seconds}");
    assert_eq!(world.told(), ["on", "off", "stop 5,5", "arrived 5,5"]);
    assert_eq!((world.location(agent), world.searches().started()), (at(1, 5, 5), 1));
}

#[test]
fn a_ledge_leads_only_down_and_a_ladder_is_not_for_carts() {
    const LADDER: TerrainClass = TerrainClass(3);
    let mut world = tower(&["......", "......"]);
    world.map().add_link(Link::one_way(at(1, 0, 0), at(0, 0, 0), 0.0)).unwrap();
    world.map().add_link(Link::two_way(at(0, 5, 0), at(1, 5, 0), 1.0).of_class(LADDER)).unwrap();
    let cart = world.put(at(1, 4, 0), (Profile::default().forbid(LADDER), MoveTo(Tile::new(4, 0))));
    world.until(&[cart], AgentState::Arrived, 3);
    assert_eq!(world.get::<Navigator>(cart).last_search().unwrap().cost, 8.0);
    world.give(cart, Itinerary::to(at(1, 2, 0)));
    world.until(&[cart], AgentState::Unreachable, 3);
    assert_eq!(world.location(cart).floor, Floor::GROUND);
}

#[test]
fn walkers_follow_links_that_come_and_go_and_walls_on_later_floors() {
    let (mut world, stairs) = house();
    let agent = world.put(at(0, 0, 5), Itinerary::to(at(1, 0, 5)));
    world.run(0.5);
    world.map().remove_link(stairs).unwrap();
    world.until(&[agent], AgentState::Unreachable, 3);
    world.map().add_link(Link::two_way(at(0, 19, 5), at(1, 19, 5), 1.0)).unwrap();
    world.run(0.5);
    let searches = world.searches().started();
    world.map().set(at(1, 10, 0), None).unwrap();
    world.run(0.3);
    assert_eq!(world.searches().started(), searches);
    world.map().set(at(1, 10, 5), None).unwrap();
    world.tick();
    assert_eq!(world.searches().started(), searches + 1);

    world.map().add_link(Link::one_way(at(0, 9, 9), at(1, 1, 5), 0.0)).unwrap();
    let trail = world.until(&[agent], AgentState::Arrived, 4);
    assert!(trail.iter().all(|at| at.x < 12.0));
}

#[test]
fn bodies_on_different_floors_ignore_each_other_and_reach_stays_on_one() {
    let mut world = tower(&["........", "........"]);
    let guard = world.put(at(1, 4, 0), Solid);
    let chaser = world.put(at(0, 0, 0), Chase::new(guard));
    world.until(&[chaser], AgentState::Unreachable, 2);
    assert_eq!(world.position(chaser), world.position(guard));
}

#[test]
fn chasers_follow_over_links_alone_and_in_packs_and_never_heap_up() {
    for count in [1, 60] {
        let (mut world, _) = house();
        let prey = world.put(at(1, 3, 5), Solid);
        let chasers = block(&mut world, 0, count, Chase::new(prey));
        for goal in [at(1, 3, 5), at(0, 3, 3), at(1, 13, 5)] {
            world.give(
                prey,
                (Transform::from_xyz(goal.tile.centre().x, -goal.tile.centre().y, 0.0), goal.floor),
            );
            world.run(30.0);
            let there = Vec::from_iter(
                chasers.iter().copied().filter(|&it| world.location(it).floor == goal.floor),
            );
            assert!(
                there.len() == chasers.len() || (goal.tile.x == 13 && there.len() > 12),
                "{} at {goal}",
                there.len()
            );
            assert!(there.iter().any(|&it| world.state(it) == AgentState::InReach));
            assert!(world.tightest(&there) > 0.45 && world.restlessness(&chasers) < 0.3, "{goal}");
        }
    }
}

#[test]
fn crowds_pass_each_other_on_one_staircase() {
    let (mut world, _) = house();
    let up = block(&mut world, 0, 36, Itinerary::to(at(1, 4, 5)));
    let down = block(&mut world, 1, 36, Itinerary::to(at(0, 4, 5)));
    world.until(&[&up[..], &down].concat(), AgentState::Arrived, 45);
    assert!(
        up.iter().all(|&it| world.location(it).floor == UPSTAIRS && world.position(it).x < 10.0)
    );
}

#[test]
fn a_solid_guard_holds_the_top_of_the_stairs() {
    let (mut world, _) = house();
    let guard = world.put(at(1, 15, 5), Solid);
    let agents = block(&mut world, 0, 9, Itinerary::to(at(1, 4, 5)));
    world.run(8.0);
    assert!(
        agents.iter().all(|&it| (world.location(it).floor, world.state(it))
            == (Floor::GROUND, AgentState::Queueing))
    );
    world.app.world_mut().despawn(guard);
    world.until(&agents, AgentState::Arrived, 12);
}

#[test]
fn a_game_can_animate_a_crossing_and_a_new_order_waits_for_it() {
    let (mut world, stairs) = house();
    world.app.add_observer(|on: On<EnteredLink>, mut crossings: Query<&mut Crossing>| {
        crossings.get_mut(on.entity).unwrap().animate(1.0);
    });
    let agent = world.put(at(0, 14, 5), Itinerary::to(at(1, 0, 5)));
    world.until(&[agent], AgentState::Crossing, 1);
    world.give(agent, (Transform::from_xyz(99.0, 99.0, 7.0), Itinerary::to(at(1, 18, 5))));
    world.map().remove_link(stairs);
    world.run(0.5);
    assert!((world.get::<Crossing>(agent).fraction() - 0.5).abs() < 0.05);
    assert_eq!(world.get::<Transform>(agent).translation.x, 99.0);
    world.until(&[agent], AgentState::Arrived, 2);
    world.tick();
    assert_eq!(world.get::<Transform>(agent).translation, Vec3::new(18.5, -5.5, 7.0));
    assert_eq!(world.location(agent), at(1, 18, 5));
}

#[test]
fn a_teleport_takes_an_agent_off_a_link_and_a_missing_floor_is_named() {
    let (mut world, _) = house();
    let agent = world.put(at(0, 14, 5), Itinerary::to(at(1, 0, 5)));
    world.until(&[agent], AgentState::Crossing, 1);
    world.give(agent, (Transform::from_xyz(2.5, -2.5, 0.0), MoveTo(Tile::new(3, 2))));
    world.until(&[agent], AgentState::Arrived, 1);
    assert_eq!(world.told(), ["on", "arrived 3,2"]);
    world.give(agent, Floor(9));
    world.until(&[agent], AgentState::InvalidPosition, 1);
    world.give(agent, (UPSTAIRS, Itinerary::to(at(7, 0, 0))));
    world.until(&[agent], AgentState::Unreachable, 2);
}

#[test]
fn bad_links_and_too_many_floors_are_refused() {
    let (mut world, _) = house();
    let mut map = world.map();
    let mut refusal = |to, cost| map.add_link(Link::one_way(at(0, 0, 0), to, cost)).unwrap_err();
    assert_eq!(refusal(at(2, 0, 0), 1.0), GridError::NoFloor(2));
    assert_eq!(refusal(at(1, 20, 0), 1.0), GridError::Outside(Tile::new(20, 0)));
    assert!(
        [-1.0, f32::NAN, f32::INFINITY]
            .into_iter()
            .all(|it| matches!(refusal(at(1, 0, 0), it), GridError::LinkCost(_)))
    );
    let placement = map.placement();
    assert_eq!((0..300).filter(|_| map.add_floor(grid("."), placement).is_ok()).count(), 254);
}

#[test]
fn each_link_of_a_stairwell_is_taken_once_from_its_own_end_however_long_the_frames() {
    for (top, steps) in [(10, 1), (5, 1), (10, 15)] {
        let floor = open(12, 11);
        let mut world = tower(&[&floor, &floor, &floor]).listening();
        world.app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(steps));
        for floor in [0, 1] {
            world
                .map()
                .add_link(Link::two_way(at(floor, 5, 5), at(floor + 1, top, 5), 1.0))
                .unwrap();
        }
        world.put(at(0, 0, 5), (Agent { speed: 12.0, ..default() }, Itinerary::to(at(2, 0, 0))));
        (0..300 / steps).for_each(|_| world.app.update());
        assert_eq!(world.told(), ["on", "off", "on", "off", "stop 0,0", "arrived 0,0"]);
        assert_eq!(world.searches().started(), 1);
    }
}

#[test]
fn walkers_and_packs_take_other_stairs_than_those_that_a_guard_holds() {
    for chases in [false, true] {
        let (mut world, _) = house();
        world.map().add_link(Link::two_way(at(0, 19, 0), at(1, 19, 0), 9.0)).unwrap();
        let (_guard, prey) = (world.put(at(1, 15, 5), Solid), world.put(at(1, 4, 5), ()));
        let agents = block(&mut world, 0, 18, Itinerary::to(at(1, 4, 5)));
        agents.iter().filter(|_| chases).for_each(|&agent| world.give(agent, Chase::new(prey)));
        world.run(20.0);
        assert!(agents.iter().all(|&it| world.location(it).floor == UPSTAIRS), "{chases}");
    }
}

#[test]
fn a_wall_between_two_rooms_is_walked_up_to_from_the_side_that_is_cheaper() {
    for (start, end) in [(0, 2), (6, 4)] {
        let mut world = tower(&["...#..."]);
        world.map().add_link(Link::two_way(at(0, 0, 0), at(0, 6, 0), 1.0)).unwrap();
        let agent = world.put(at(0, start, 0), MoveTo(Tile::new(3, 0)));
        world.until(&[agent], AgentState::Unreachable, 2);
        assert_eq!(world.location(agent), at(0, end, 0));
    }
}

#[test]
fn a_new_map_that_lacks_the_other_end_takes_an_agent_off_its_link() {
    let (mut world, _) = house();
    let agent = world.put(at(0, 14, 5), Itinerary::to(at(1, 0, 5)));
    world.until(&[agent], AgentState::Crossing, 1);
    world.app.insert_resource(NavGrid::new(grid(&open(20, 11)), 1.0).with_origin(Vec2::ZERO));
    world.until(&[agent], AgentState::Unreachable, 5);
}

#[test]
fn a_crowd_so_large_that_it_coasts_still_takes_links() {
    let mut world = tower(&[&open(60, 50), &open(60, 50)]);
    for y in (2..50).step_by(5) {
        world.map().add_link(Link::one_way(at(0, 55, y), at(1, 55, y), 0.0)).unwrap();
    }
    let prey = world.put(at(1, 0, 25), ());
    let horde =
        Vec::from_iter((0..2100).map(|n| world.put(at(0, 10 + n % 42, n / 42), Chase::new(prey))));
    (0..64 * 6).for_each(|_| world.app.update());
    let upstairs = horde.iter().filter(|&&it| world.location(it).floor == UPSTAIRS).count();
    assert!(upstairs > 150, "{upstairs}");
}

#[test]
fn a_rider_is_not_caught_and_another_floor_ends_its_ride() {
    let (mut world, _) = house();
    let rider = world.put(at(0, 14, 5), Itinerary::to(at(1, 0, 5)));
    world.until(&[rider], AgentState::Crossing, 1);
    world.app.world_mut().get_mut::<Crossing>(rider).unwrap().animate(9.0);
    let guard = world.put(at(0, 12, 5), Chase::new(rider));
    for _ in 0..128 {
        world.tick();
        assert_ne!(world.state(guard), AgentState::InReach);
    }
    let jail = world.map().put_at(at(1, 1, 5), 0.0);
    world.give(rider, jail);
    world.until(&[rider], AgentState::Arrived, 1);
}
