//! Boats, fliers, doors and keys.

use super::*;

const DOOR: TerrainClass = TerrainClass(0);
const LAKE: &str = "............/.WWWWWWWWWW./.WWWW..WWWW./.WWWW..WWWW./............";

fn boat() -> Profile {
    Profile::nowhere().allow(TerrainClass::DEEP_WATER, 0.5)
}

#[test]
fn boats_walkers_and_fliers_each_keep_to_their_own_ways_and_speeds() {
    let mut world = tower(&[LAKE]);
    let sailor = world.put(at(0, 1, 3), (boat(), MoveTo(Tile::new(10, 3))));
    let walker = world.put(at(0, 0, 2), MoveTo(Tile::new(11, 2)));
    let flier = world.put(at(0, 0, 3), (Profile::flying(), MoveTo(Tile::new(11, 3))));
    world.run(0.4);
    let speed = |agent| world.get::<Body>(agent).velocity().length().round();
    assert_eq!([sailor, flier].map(speed), [9.0, 4.5f32.round()]);
    let trail = world.until(&[flier, sailor, walker], AgentState::Arrived, 5);
    assert!(trail.iter().all(|at| at.y == 3.5));
    world.send(sailor, 11, 3);
    world.until(&[sailor], AgentState::Unreachable, 1);
}

#[test]
fn a_door_opens_to_a_key_that_is_picked_up_and_shuts_when_that_is_lost() {
    let mut world = tower(&["...#.../...#.../...#..."]);
    world.map().set_terrain(Tile::new(3, 1), DOOR, None).unwrap();
    let thief = world.put(at(0, 0, 0), MoveTo(Tile::new(6, 0)));
    world.until(&[thief], AgentState::Unreachable, 2);
    world.give(thief, Profile::default().allow(DOOR, 1.0));
    world.until(&[thief], AgentState::Arrived, 3);
    world.send(thief, 0, 0);
    world.run(0.3);
    world.app.world_mut().entity_mut(thief).remove::<Profile>();
    world.until(&[thief], AgentState::Unreachable, 2);
    assert!(world.position(thief).x > 4.0);
}

#[test]
fn a_wall_on_a_classed_tile_blocks_all_and_a_flier_passes_over_a_solid_guard() {
    let mut world = tower(&["========="]);
    let runner = Profile::default().allow(TerrainClass::ROAD, 0.25);
    let runner = world.put(at(0, 0, 0), (runner, MoveTo(Tile::new(8, 0))));
    world.tick();
    world.set(6, 0, None);
    world.until(&[runner], AgentState::Unreachable, 2);
    world.give(runner, Solid);
    let bird = world.put(at(0, 0, 0), (Profile::flying(), MoveTo(Tile::new(8, 0))));
    world.until(&[bird], AgentState::Arrived, 3);
    assert_eq!(world.position(runner).x, 5.5);
}

#[test]
fn a_pack_of_each_kind_has_its_own_field() {
    let mut world = tower(&[&["..........W.........."; 12].join("/")]);
    let prey = world.put(at(0, 19, 5), Solid);
    let swimmer = Profile::default().allow(TerrainClass::DEEP_WATER, 2.0);
    let mut pack = |x: i32, profile: Profile| -> Vec<_> {
        (0..20)
            .map(|n| world.put(at(0, x + n % 2, n / 2), (profile.clone(), Chase::new(prey))))
            .collect()
    };
    let (walkers, swimmers) = (pack(0, default()), pack(6, swimmer));
    world.run(10.0);
    assert!(swimmers.iter().all(|&it| world.position(it).x > 15.0));
    assert!(walkers.iter().all(|&it| world.position(it).x < 10.0));
    assert!(world.searches().started() < 150);
}

#[test]
fn questions_can_be_asked_for_a_profile_that_no_agent_has() {
    let mut world = tower(&[LAKE]);
    let (map, body) = (world.map().clone(), Body::at(Tile::new(1, 3), 0.35));
    let (sea, goal) = (map.seen_by(&boat()), Tile::new(10, 3));
    assert!(sea.can_reach(body, goal) && !map.can_reach(body, goal));
    assert!(sea.would_seal(Tile::new(5, 1), [body], goal));
    assert_eq!(sea.within(body, 0.5).len(), 3);
}

#[test]
fn tables_are_built_only_for_profiles_in_use_and_too_many_are_refused() {
    let mut world = tower(&["...."]);
    let profile = |n: u16| Profile::default().allow(DOOR, 1.0 + f32::from(n));
    let agents: Vec<_> = (0..256).map(|n| world.put(at(0, 0, 0), profile(n))).collect();
    world.run(0.1);
    let refused = |world: &TestWorld| {
        agents[1..].iter().filter(|&&it| world.state(it) == AgentState::InvalidAgent).count()
    };
    assert_eq!(refused(&world), 1);
    agents[1..200].iter().for_each(|&agent| world.give(agent, profile(0)));
    (0..2100).for_each(|_| world.app.update());
    assert_eq!(refused(&world), 0);
}
