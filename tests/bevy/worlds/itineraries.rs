//! Exact points, places beside things, the nearest of many, queues, patrols, flight and wandering.

use super::*;

fn thing(world: &mut TestWorld, at: Location) -> Entity {
    let place = world.map().put_at(at, 0.0);
    world.app.world_mut().spawn(place).id()
}

#[test]
fn an_agent_ends_on_an_exact_point_or_as_near_as_it_fits() {
    let mut world = tower(&["...../.#.../....."]);
    let agent = world.put(at(0, 0, 0), ());
    for (point, end) in
        [((3.21, 1.87), (3.21, 1.87)), ((3.3, 1.7), (3.3, 1.7)), ((2.1, 1.5), (2.352, 1.5))]
    {
        world.give(agent, Itinerary::to(Goal::point(point.into())));
        world.until(&[agent], AgentState::Arrived, 2);
        assert!(world.position(agent).distance(end.into()) < 1e-3, "{}", world.position(agent));
    }
    world.give(agent, Itinerary::to(Goal::point(Vec2::NAN)));
    world.until(&[agent], AgentState::InvalidTarget, 1);
}

#[test]
fn a_workbench_is_reached_from_the_side_that_is_cheapest_at_any_size() {
    for (radius, end) in [(0.35, Vec2::new(6.5, 2.5)), (0.85, Vec2::new(6.0, 3.0))] {
        let mut world =
            tower(&["........../........../.......#../........../.........."]).listening();
        let agent = world.spawn_as(Agent { radius, ..default() }, Vec2::new(1.0, 2.9));
        world.give(agent, Itinerary::to(Goal::beside(Tile::new(7, 2))));
        world.until(&[agent], AgentState::Arrived, 3);
        assert_eq!((world.position(agent), world.told().len()), (end, 2));
    }
}

#[test]
fn all_who_are_sent_beside_a_thing_get_there_in_person() {
    let mut world = tower(&[&open(14, 9)]).listening();
    world.set(11, 4, None);
    let agents = Vec::from_iter(
        (0..8).map(|y| world.put(at(0, 0, y), Itinerary::to(Goal::beside(Tile::new(11, 4))))),
    );
    world.until(&agents, AgentState::Arrived, 15);
    let mut stops = world.told().iter().filter_map(|news| news.strip_prefix("stop "));
    assert!(
        stops.all(|tile| ["10,4", "11,3", "11,5", "12,4"].contains(&tile)),
        "{:?}",
        world.told()
    );
}

#[test]
fn an_entity_is_followed_as_it_moves_and_a_building_is_reached_at_its_wall() {
    let mut world =
        tower(&["............/.......###../.......###../.......###../............"]).listening();
    let (hall, friend) =
        (thing(&mut world, at(0, 8, 2)), world.put(at(0, 3, 0), MoveTo(Tile::new(11, 0))));
    let gone = thing(&mut world, at(0, 0, 0));
    let stops = [hall, gone, friend].map(Goal::BesideEntity);
    let agent =
        world.put(at(0, 0, 2), stops.into_iter().fold(Itinerary::default(), Itinerary::then));
    world.app.world_mut().despawn(gone);
    world.until(&[agent], AgentState::Arrived, 6);
    let told = world.told().iter().filter(|news| *news != "arrived 11,0");
    assert_eq!(Vec::from_iter(told), ["stop 6,2", "TargetLost", "stop 10,0", "arrived 10,0"]);
}

#[test]
fn the_nearest_goal_is_by_cost_and_another_is_chosen_when_it_goes() {
    let mut world = tower(&["..#........./..#........./............", "....."]);
    world.map().add_link(Link::two_way(at(0, 0, 2), at(1, 0, 0), 4.0)).unwrap();
    let items =
        [at(0, 3, 0), at(1, 2, 0), at(0, 11, 1), at(0, 40, 40)].map(|it| thing(&mut world, it));
    let agent = world.put(at(0, 1, 0), Itinerary::to(Goal::nearest(items.map(Goal::BesideEntity))));
    world.app.add_observer(|on: On<Reached>, mut commands: Commands| {
        let Goal::BesideEntity(item) = on.goal else { panic!("{:?}", on.goal) };
        commands.entity(item).despawn();
    });
    world.run(0.4);
    world.app.world_mut().despawn(items[0]);
    world.until(&[agent], AgentState::Arrived, 5);
    assert_eq!(world.location(agent), at(1, 1, 0));
    assert!(world.app.world().get_entity(items[1]).is_err());

    world.set(2, 2, None);
    world.give(agent, Itinerary::to(Goal::nearest(items.map(Goal::BesideEntity))));
    world.until(&[agent], AgentState::Unreachable, 5);
    world.set(2, 0, Some(1.0));
    world.until(&[agent], AgentState::Arrived, 5);
    world.give(agent, Itinerary::to(Goal::Nearest(vec![])));
    world.until(&[agent], AgentState::TargetLost, 1);
    assert!(world.app.world().get::<Itinerary>(agent).is_none());
}

#[test]
fn a_queue_passes_over_what_it_cannot_reach_and_can_be_edited_on_the_way() {
    let mut world = tower(&["......#."]).listening();
    let tile = |x| Tile::new(x, 0);
    let agent = world.put(at(0, 0, 0), Itinerary::to(tile(2)).then(tile(7)).then(Goal::Wait(1.0)));
    world.run(0.2);
    world.app.world_mut().get_mut::<Itinerary>(agent).unwrap().stops.push_back(tile(1).into());
    world.run(2.5);
    assert_eq!(world.told(), ["stop 2,0", "Unreachable", "stop 5,0"]);
    world.run(1.5);
    assert_eq!(world.told()[3..], ["stop 1,0", "arrived 1,0"]);
}

#[test]
fn each_kind_of_order_replaces_the_others() {
    let mut world = tower(&[&open(9, 1)]);
    let (agent, prey) = (world.put(at(0, 4, 0), ()), thing(&mut world, at(0, 8, 0)));
    let (walk, tour, chase) =
        (MoveTo(Tile::new(0, 0)), Itinerary::to(Tile::new(1, 0)), Chase::new(prey));
    let held = |world: &mut TestWorld| {
        world.app.update();
        let agent = world.app.world().entity(agent);
        [agent.contains::<MoveTo>(), agent.contains::<Itinerary>(), agent.contains::<Chase>()]
    };
    world.give(agent, (chase, tour.clone(), walk));
    assert_eq!(held(&mut world), [true, false, false]);
    world.give(agent, (chase, tour.clone()));
    assert_eq!(held(&mut world), [false, true, false]);
    world.give(agent, chase);
    assert_eq!(held(&mut world), [false, false, true]);
    world.give(agent, tour);
    world.until(&[agent], AgentState::Arrived, 2);
    assert_eq!((held(&mut world), world.location(agent)), ([false; 3], at(0, 1, 0)));
}

#[test]
fn a_patrol_goes_round_and_one_that_is_shut_in_rests_between_tries() {
    let mut world = tower(&["......#.."]).listening();
    let agent = world.put(at(0, 0, 0), Itinerary::patrol([Tile::new(4, 0), Tile::new(0, 0)]));
    world.run(4.3);
    assert_eq!(world.told(), ["stop 4,0", "stop 0,0", "stop 4,0", "stop 0,0"]);
    world.give(agent, Itinerary::patrol([Tile::new(7, 0), Tile::new(8, 0)]));
    world.run(6.0);
    assert_ne!(world.state(agent), AgentState::Idle);
    assert!((8..16).contains(&world.told().len()), "{:?}", world.told());
}

#[test]
fn a_wanderer_stays_in_its_range_and_visits_much_of_it() {
    let mut world = tower(&[&["..........#........."; 20].join("/")]).listening();
    let agent = world.put(at(0, 8, 10), Itinerary::wander(Tile::new(8, 10), 5.0));
    let mut seen = std::collections::HashSet::new();
    for _ in 0..64 * 40 {
        world.tick();
        assert!(world.position(agent).distance(Vec2::new(8.5, 10.5)) < 5.1);
        seen.insert(world.location(agent));
    }
    assert!(seen.len() > 25 && world.told().iter().all(|news| news.starts_with("stop")));
}

#[test]
fn one_that_flees_gets_clear_without_passing_the_threat_or_says_that_it_is_cornered() {
    let mut world = tower(&["####################/..................../###.################/###................./####################"]).listening();
    let wolf = world.put(at(0, 7, 1), Agent { speed: 2.0, ..default() });
    let hare = world.put(at(0, 5, 1), Itinerary::flee(wolf, 8.0));
    world.give(wolf, Chase::new(hare));
    world.until(&[hare], AgentState::Arrived, 6);
    assert!(
        world.position(hare).distance(world.position(wolf)) >= 8.0
            && world.location(hare).tile.y == 3
    );
    assert_eq!(world.told().len(), 2);

    let mut world = tower(&[".........."]).listening();
    let wolf = thing(&mut world, at(0, 4, 0));
    let hare = world.put(at(0, 3, 0), Itinerary::flee(wolf, 6.0));
    world.run(3.0);
    assert_eq!(
        (world.location(hare), world.told()),
        (at(0, 0, 0), &["Unreachable".to_owned()][..])
    );
    world.give(wolf, Transform::from_xyz(9.5, -0.5, 0.0));
    world.until(&[hare], AgentState::Arrived, 1);
}

#[test]
fn a_stop_that_is_queued_behind_one_that_has_failed_is_gone_to() {
    let mut world = tower(&["....#"]);
    let (wall, home) = (Tile::new(4, 0), Tile::new(0, 0));
    let agent = world.put(home.into(), MoveTo(wall));
    world.until(&[agent], AgentState::Unreachable, 2);
    world.give(agent, Itinerary::to(wall).then(wall).then(home));
    world.until(&[agent], AgentState::Arrived, 2);
}

#[test]
fn an_itinerary_that_is_replaced_while_its_agent_is_disabled_is_carried_out() {
    let mut world = tower(&["........"]).listening();
    let agent = world.put(at(0, 0, 0), Itinerary::to(Tile::new(7, 0)));
    world.run(0.5);
    world.give(agent, (bevy::ecs::entity_disabling::Disabled, Itinerary::to(Tile::new(1, 0))));
    world.run(0.5);
    world.enable(agent);
    world.run(2.0);
    assert_eq!(world.told(), ["stop 1,0", "arrived 1,0"]);
}

#[test]
fn threats_are_fled_together_and_on_other_floors_by_their_walking_distance() {
    let mut world = tower(&[&open(20, 20), &open(3, 3), &open(3, 3)]);
    world.map().add_link(Link::two_way(at(0, 2, 2), at(1, 1, 1), 1.0)).unwrap();
    let [above, beside, sealed] =
        [at(1, 1, 1), at(0, 9, 2), at(2, 1, 1)].map(|it| thing(&mut world, it));
    let hare = world.put(at(0, 3, 2), Itinerary::flee(sealed, 8.0));
    world.until(&[hare], AgentState::Arrived, 1);
    assert_eq!(world.location(hare), at(0, 3, 2));
    world.give(hare, Itinerary::to(Goal::AwayFrom(vec![above, beside], 8.0)));
    world.until(&[hare], AgentState::Arrived, 4);
    assert!(
        [Vec2::new(2.5, 2.5), Vec2::new(9.5, 2.5)]
            .iter()
            .all(|it| it.distance(world.position(hare)) > 7.0)
    );
}
