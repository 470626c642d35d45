//! What another game relies on.

use super::world::{TestWorld, grid};
use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings},
    prelude::*,
};
use orcstar::{Grid, Tile, agents::*};

#[derive(Resource, Default)]
struct Heard(Vec<String>);

fn listening(rows: &str) -> TestWorld {
    let mut world = TestWorld::of(rows).with(Heard::default());
    world.app.add_observer(|on: On<Arrived>, mut heard: ResMut<Heard>| {
        heard.0.push(on.tile.to_string())
    });
    world.app.add_observer(|on: On<Failed>, mut heard: ResMut<Heard>| {
        heard.0.push(format!("{:?}", on.cause))
    });
    world
}

#[test]
fn no_two_systems_have_an_ambiguous_order() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, orcstar::rules::plugin));
    assert_unambiguous(&mut app);
}

/// Building a schedule fails if two of its systems conflict and have no order.
pub fn assert_unambiguous(app: &mut App) {
    use bevy::ecs::schedule::ScheduleLabel;
    for label in
        [PreUpdate.intern(), RunFixedMainLoop.intern(), FixedUpdate.intern(), Update.intern()]
    {
        let built = app.world_mut().try_schedule_scope(label, |world, schedule| {
            schedule.set_build_settings(ScheduleBuildSettings {
                ambiguity_detection: LogLevel::Error,
                ..default()
            });
            schedule
                .initialize(world)
                .map(drop)
                .map_err(|error| error.to_string(schedule.graph(), world))
        });
        assert_eq!(built.unwrap_or(Ok(())), Ok(()), "{label:?}");
    }
}

#[test]
fn each_arrival_and_failure_is_announced_once() {
    let mut world = listening("....#.");
    let agent = world.spawn(0, 0);
    for x in [2, 2, 5] {
        world.send(agent, x, 0);
        world.run(1.0);
    }
    world.set(0, 0, Some(2.0));
    world.run(0.2);
    for _ in 0..2 {
        let gone = world.app.world_mut().spawn_empty().id();
        world.app.world_mut().despawn(gone);
        world.give(agent, Chase::new(gone));
        world.run(0.2);
    }
    world.app.world_mut().resource_mut::<NavGrid>().replace(grid("###"));
    world.send(agent, 0, 0);
    world.run(0.2);
    let heard = &world.app.world().resource::<Heard>().0;
    assert_eq!(heard, &["2,0", "2,0", "Unreachable", "TargetLost", "TargetLost", "NoRoom"]);
}

#[test]
fn an_observer_can_give_the_next_order() {
    let mut world = listening(".....");
    let agent = world.spawn(0, 0);
    world.app.add_observer(|on: On<Arrived>, mut commands: Commands| {
        commands.entity(on.entity).insert(MoveTo(Tile::new(4 - on.tile.x, 0)));
    });
    world.send(agent, 4, 0);
    world.run(3.0);
    assert_eq!(world.app.world().resource::<Heard>().0, ["4,0", "0,0", "4,0"]);
}

#[test]
fn removing_an_order_stops_the_agent_and_a_new_kind_replaces_the_old() {
    let mut world = TestWorld::of("....................");
    let (agent, prey) = (world.spawn(5, 0), world.spawn(0, 0));
    world.send(agent, 19, 0);
    world.run(0.5);
    world.app.world_mut().entity_mut(agent).remove::<MoveTo>();
    let stopped_at = world.position(agent);
    world.run(0.5);
    assert_eq!((world.state(agent), world.position(agent)), (AgentState::Idle, stopped_at));
    world.send(agent, 19, 0);
    world.give(agent, Chase::new(prey));
    world.until(&[agent], AgentState::InReach, 3);
}

#[test]
fn transforms_follow_the_tile_size_and_origin_and_keep_their_depth() {
    let layout = NavGrid::new(Grid::new(4, 2).unwrap(), 32.0).with_origin(Vec2::new(100.0, 50.0));
    assert_eq!(layout.tile_at(Vec2::new(99.0, 51.0)), Tile::new(-1, -1));
    let mut world = TestWorld::of(".").with(layout);
    let start = Transform::from_xyz(116.0, 34.0, 7.0);
    let agent =
        world.app.world_mut().spawn((Agent::default(), start, MoveTo(Tile::new(3, 1)))).id();
    world.run(1.5);
    assert_eq!(world.get::<Transform>(agent).translation, Vec3::new(212.0, 2.0, 7.0));
}

#[test]
fn a_game_with_its_own_physics_gets_only_a_velocity() {
    let mut world = TestWorld::of("....../.####./......");
    let agent = world.spawn(2, 0);
    world.give(agent, (OwnPhysics, MoveTo(Tile::new(3, 2))));
    world.run(0.3);
    assert_eq!(world.get::<Transform>(agent).translation.xy(), Vec2::new(2.5, -0.5));
    assert!((world.get::<DesiredVelocity>(agent).length() - 4.5).abs() < 1e-3);

    // Its physics has inertia, so it never lands on a waypoint.
    let physics = |time: Res<Time>,
                   mut bodies: Query<(&mut Transform, &DesiredVelocity)>,
                   mut velocity: Local<Vec2>| {
        for (mut transform, desired) in &mut bodies {
            *velocity = velocity.lerp(desired.0, 0.3);
            transform.translation += velocity.extend(0.0) * time.delta_secs();
        }
    };
    world.app.add_systems(FixedUpdate, physics.after(NavSet::Move));
    (0..300).for_each(|_| world.app.update());
    assert_eq!(world.state(agent), AgentState::Arrived);
    assert_eq!(world.get::<Body>(agent).tile(), Tile::new(3, 2));
}

#[test]
fn would_seal_minds_the_width_of_bodies_and_only_ways_that_it_takes_away() {
    let (map, exit) =
        (NavGrid::new(grid("#...#.../......../......../.#..#.../#...#..."), 1.0), Tile::new(7, 1));
    let (orc, ogre) = (Body::at(Tile::new(2, 1), 0.35), Body::at(Tile::new(2, 1), 0.9));
    assert!(
        !map.would_seal(Tile::new(4, 1), [orc], exit)
            && map.would_seal(Tile::new(4, 1), [orc, ogre], exit)
    );
    assert!(map.would_seal(exit, [orc], exit) && !map.would_seal(Tile::new(99, 0), [orc], exit));
    assert!(!map.would_seal(orc.tile(), [orc], exit), "it would step aside");

    let mut narrowed = map.clone();
    narrowed.set(Tile::new(4, 1), None).unwrap();
    assert!(!narrowed.would_seal(Tile::new(7, 4), [ogre], exit), "it had no way before");
    assert_eq!(map.preview(orc, exit), Some(vec![orc.position(), exit.centre()]));
    assert!(map.preview(ogre, exit).is_some() && narrowed.preview(ogre, exit).is_none());
}

#[test]
fn a_body_knows_its_place_as_soon_as_it_is_spawned() {
    let mut world = TestWorld::of(".....");
    let agent = world.spawn(3, 0);
    assert_eq!(world.position(agent), Vec2::new(3.5, 0.5));
}

#[test]
fn a_chaser_announces_a_catch_and_no_arrival() {
    let mut world = listening(".....");
    world.app.add_observer(|on: On<Caught>, mut heard: ResMut<Heard>| {
        heard.0.push(on.target.to_string())
    });
    let (chaser, prey) = (world.spawn(0, 0), world.spawn(4, 0));
    world.give(chaser, Chase::new(prey));
    world.run(2.0);
    assert_eq!(world.app.world().resource::<Heard>().0, [prey.to_string()]);
}

#[test]
fn the_rough_routes_of_a_mass_order_are_straightened_afterwards() {
    let mut world = TestWorld::new(Grid::new(300, 400).unwrap()).with(Delivery::AfterTicks(1));
    let crowd: Vec<_> = (0..300).map(|n| world.spawn(0, n)).collect();
    (0..).zip(&crowd).for_each(|(n, &agent)| world.send(agent, 299, n + 90));
    let bent = |world: &TestWorld| {
        crowd.iter().filter(|&&agent| world.get::<Navigator>(agent).waypoints().len() > 1).count()
    };
    (0..2).for_each(|_| world.tick());
    assert!(bent(&world) > 200);
    world.run(0.5);
    assert_eq!(bent(&world), 0);
}

#[test]
fn an_entity_that_stops_being_an_agent_stays_put_and_can_become_one_again() {
    let mut world = TestWorld::of("..........");
    let agent = world.spawn(0, 0);
    world.send(agent, 9, 0);
    world.run(0.5);
    world.app.world_mut().entity_mut(agent).remove::<Agent>();
    let left_at = *world.get::<Transform>(agent);
    world.run(0.5);
    assert_eq!(*world.get::<Transform>(agent), left_at);
    world.give(agent, Agent::default());
    world.until(&[agent], AgentState::Arrived, 3);
}
