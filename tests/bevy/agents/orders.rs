//! Every order is carried out, or ends for a cause that is true and named.

use super::world::{TestWorld, grid, shuffled};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use orcstar::{
    Grid, Tile,
    agents::{AgentState as State, *},
};

#[derive(Resource, Default)]
struct Failures(Vec<Failure>);

fn listening(mut world: TestWorld) -> TestWorld {
    world.app.add_observer(|on: On<Failed>, mut heard: ResMut<Failures>| heard.0.push(on.cause));
    world.with(Failures::default())
}

fn failures(world: &mut TestWorld) -> Vec<Failure> {
    std::mem::take(&mut world.app.world_mut().resource_mut::<Failures>().0)
}

/// Walls at x = 20 and 40, so that the nearest that a group in the west gets to the east is a gate.
fn gated(second_gate: Option<f32>) -> TestWorld {
    let cost = |tile: Tile| match (tile.x, tile.y) {
        (40, 10) => second_gate,
        (20 | 40, _) => None,
        (x, y) => Some([1.0, 1.0, 0.5, 2.0][(x / 3 + y / 2) as usize % 4]),
    };
    TestWorld::new(Grid::from_fn(70, 21, cost).unwrap())
}

#[test]
fn a_group_at_a_gate_walks_on_when_it_opens_however_its_answers_land() {
    for (second_gate, ending, past) in
        [(Some(1.0), State::Arrived, 50.0), (None, State::Unreachable, 28.0)]
    {
        let mut world = gated(second_gate).with(shuffled(40));
        let group: Vec<_> = (0..30).map(|n| world.spawn(10 + n % 5, 7 + n / 5)).collect();
        group.iter().for_each(|&agent| world.send(agent, 62, 10));
        world.until(&group, State::Unreachable, 20);
        world.set(20, 10, Some(1.0));
        world.run(2.0);
        world.until(&group, ending, 90);
        assert!(group.iter().all(|&agent| world.position(agent).x > past));
    }
}

#[test]
fn a_group_too_large_for_one_ticks_requests_leaves_its_gate_too() {
    let walled = Grid::from_fn(400, 60, |tile| (tile.x != 60).then_some(1.0)).unwrap();
    let mut world = TestWorld::new(walled).with(Delivery::AfterTicks(1));
    let small = Agent { radius: 0.1, speed: 20.0 };
    let spot = |n: i32| Vec2::new(59.8 - (n / 60) as f32 * 0.22, 24.0 + (n % 60) as f32 * 0.22);
    let group: Vec<_> = (0..2600).map(|n| world.spawn_as(small, spot(n))).collect();
    group.iter().for_each(|&agent| world.send(agent, 399, 30));
    world.until(&group, State::Unreachable, 20);
    world.set(60, 30, Some(1.0));
    world.run(0.3);
    assert!(
        group.iter().all(|&agent| matches!(world.state(agent), State::Moving | State::Queueing))
    );
}

#[test]
fn nobody_arrives_by_touching_a_group_that_a_wall_has_since_parted_from_its_goal() {
    let mut world = TestWorld::new(Grid::new(16, 60).unwrap());
    let group: Vec<_> = (0..30).map(|n| world.spawn(n % 5, n / 5)).collect();
    group.iter().for_each(|&agent| world.send(agent, 9, 4));
    world.until(&group, State::Arrived, 10);
    (0..59).flat_map(|y| [(6, y), (8, y)]).for_each(|(x, y)| world.set(x, y, None));
    world.run(1.0);
    assert!(group.iter().any(|&agent| world.get::<Body>(agent).tile().x == 7));
    let latecomer = world.spawn(7, 0);
    world.send(latecomer, 9, 4);
    world.until(&[latecomer], State::Arrived, 40);
    assert!(world.position(latecomer).x > 9.0);
}

#[test]
fn orders_that_one_agents_observer_gives_to_all_stand() {
    for (chases, repeats) in [(false, false), (false, true), (true, false)] {
        let mut world = TestWorld::new(Grid::new(20, 9).unwrap()).with(Delivery::AfterTicks(1));
        let agents: Vec<_> = (0..4).map(|n| world.spawn(0, 2 * n)).collect();
        let (first_prey, second_prey) = (world.spawn(19, 0), world.spawn(19, 8));
        let all = agents.clone();
        let order_all = move |commands: &mut Commands| {
            for (n, &agent) in (0..).zip(&all) {
                match chases {
                    true => commands.entity(agent).insert(Chase::new(second_prey)),
                    false => commands
                        .entity(agent)
                        .insert(MoveTo(Tile::new(if repeats { 3 } else { 9 }, 2 * n))),
                };
            }
        };
        let again = order_all.clone();
        (world.app.world_mut().entity_mut(agents[0]))
            .observe(move |_: On<Arrived>, mut commands: Commands| order_all(&mut commands))
            .observe(move |_: On<Failed>, mut commands: Commands| again(&mut commands));
        for (n, &agent) in (0..).zip(&agents) {
            if chases {
                world.give(agent, Chase::new(first_prey))
            } else {
                world.send(agent, 3, 2 * n)
            }
        }
        world.tick();
        world.app.world_mut().despawn(first_prey);
        world.until(&agents, if chases { State::TargetLost } else { State::Arrived }, 2);
        let holds = |&agent: &Entity| {
            let agent = world.app.world().entity(agent);
            agent.contains::<MoveTo>()
                || agent.get::<Chase>().is_some_and(|chase| chase.target == second_prey)
        };
        assert!(agents.iter().all(holds), "{chases} {repeats}");
    }
}

#[test]
fn an_order_given_while_the_last_is_being_removed_stands_and_the_despawned_hear_nothing() {
    let mut world = TestWorld::new(Grid::new(9, 9).unwrap()).with(Delivery::AfterTicks(1));
    let [first, second, third] = [0, 2, 4].map(|y| world.spawn(0, y));
    [(first, 0), (second, 2), (third, 4)]
        .into_iter()
        .for_each(|(agent, y)| world.send(agent, 3, y));
    world.app.world_mut().entity_mut(first).observe(
        move |_: On<Remove, MoveTo>, mut commands: Commands| {
            commands.entity(second).insert(MoveTo(Tile::new(3, 2)));
            commands.entity(third).despawn();
        },
    );
    world.app.add_observer(move |on: On<Arrived>| assert_ne!(on.entity, third));
    world.until(&[first], State::Arrived, 2);
    assert_eq!(world.get::<MoveTo>(second).0, Tile::new(3, 2));
}

#[test]
fn edits_on_every_tick_keep_nobody_from_walking_or_from_failing() {
    for radius in [0.35, 0.85] {
        let mut world = listening(TestWorld::new(Grid::new(40, 12).unwrap()));
        world.set(15, 1, None);
        let [to_wall, sealed] =
            [1.0, 8.0].map(|y| world.spawn_as(Agent { radius, ..default() }, Vec2::new(1.0, y)));
        world.send(to_wall, 15, 1);
        world.send(sealed, 35, 8);
        for tick in 0..600 {
            world.set(0, 11, (tick % 2 == 0).then_some(1.0));
            if tick == 60 {
                (0..12).for_each(|y| world.set(25, y, None));
            }
            world.tick();
        }
        assert_eq!(failures(&mut world), [Failure::Unreachable; 2]);
        assert!(world.position(to_wall).x > 13.0 && world.position(sealed).x > 23.0);
        assert!(world.searches().started() <= 4, "{}", world.searches().started());
    }
}

#[test]
fn of_two_orders_given_together_the_move_stands() {
    let mut world = TestWorld::of("..........");
    let prey = world.spawn(0, 0);
    let (start, goal) = (Transform::from_xyz(5.5, -0.5, 0.0), MoveTo(Tile::new(9, 0)));
    let one_way =
        world.app.world_mut().spawn((Agent::default(), start, goal, Chase::new(prey))).id();
    let other_way = world.spawn(4, 0);
    world.give(other_way, (Chase::new(prey), goal));
    world.until(&[one_way, other_way], State::Arrived, 3);
    assert!(
        [one_way, other_way].iter().all(|&agent| world.app.world().get::<Chase>(agent).is_none())
    );
}

#[test]
fn an_agent_that_was_disabled_carries_on_in_the_world_as_it_now_is() {
    let mut world = TestWorld::of("........../........../..........");
    let (agent, prey) = (world.spawn(0, 1), world.spawn(0, 0));
    world.send(agent, 9, 1);
    world.run(0.7);
    world.give(agent, Disabled);
    let Tile { x, y } = world.get::<Body>(agent).tile();
    [x, 7].into_iter().for_each(|x| world.set(x, y, None));
    world.run(0.5);
    world.enable(agent);
    world.until(&[agent], State::Arrived, 4);

    world.send(agent, 5, 2);
    world.give(agent, Disabled);
    world.give(agent, Chase::new(prey));
    assert!(world.app.world().get::<MoveTo>(agent).is_none());
    world.enable(agent);
    world.until(&[agent], State::InReach, 4);
}

#[test]
fn chasers_wait_for_a_disabled_target() {
    for count in [1, 20] {
        let mut world = listening(TestWorld::new(Grid::new(30, 20).unwrap()));
        let prey = world.spawn(29, 10);
        let chasers: Vec<_> = (0..count).map(|y| world.spawn(0, y)).collect();
        chasers.iter().for_each(|&chaser| world.give(chaser, Chase::new(prey)));
        world.run(0.5);
        world.give(prey, Disabled);
        world.until(&chasers, State::TargetDisabled, 1);
        world.run(0.5);
        assert!(world.restlessness(&chasers) < 0.01);
        world.enable(prey);
        world.run(9.0);
        assert!(chasers.iter().any(|&chaser| world.state(chaser) == State::InReach));
        assert_eq!(failures(&mut world), []);
    }
}

#[test]
fn agents_stand_still_while_either_step_is_paused() {
    #[derive(Resource)]
    struct Paused;

    for sets in [&[NavSet::Plan, NavSet::Move][..], &[NavSet::Move]] {
        let frame =
            bevy::time::TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(7));
        let mut world = TestWorld::of(&".".repeat(20)).with(frame);
        sets.iter().for_each(|&set| {
            _ = world.app.configure_sets(FixedUpdate, set.run_if(not(resource_exists::<Paused>)))
        });
        let agent = world.spawn(0, 0);
        world.send(agent, 19, 0);
        (0..60).for_each(|_| world.app.update());
        world.app.insert_resource(Paused);
        (0..4).for_each(|_| world.app.update());
        let paused_at = *world.get::<Transform>(agent);
        for _ in 0..20 {
            world.app.update();
            assert_eq!(
                (*world.get::<Transform>(agent), world.get::<DesiredVelocity>(agent).0),
                (paused_at, Vec2::ZERO)
            );
        }
        world.app.world_mut().remove_resource::<Paused>();
        (0..20).for_each(|_| world.app.update());
        assert!(
            paused_at.translation.x > 1.0
                && world.get::<Transform>(agent).translation.x > paused_at.translation.x + 0.4
        );
        assert_eq!(world.searches().started(), 1);
    }
}

#[test]
fn reach_spans_whatever_lies_between() {
    let building = "............/........###./........###./........###./............";
    let river = "......WW..../......WW..../......WW..../......WW..../............";
    let corner = "............/............/............/............/............";
    for (rows, target, reach, furthest) in [
        (building, Vec2::new(9.5, 2.5), 2.0, 2.36),
        (building, Vec2::new(9.5, 2.5), 1.6, 1.96),
        (river, Vec2::new(9.5, 0.5), 4.0, 4.36),
        // No body fits within its reach of this point.
        (corner, Vec2::new(11.99, 0.01), 0.05, 0.7),
    ] {
        for others in [0, 20] {
            let mut world = listening(TestWorld::of(rows));
            let prey =
                world.app.world_mut().spawn(Transform::from_xyz(target.x, -target.y, 0.0)).id();
            let idlers = (0..others)
                .map(|_| world.spawn_as(Agent { speed: 0.0, radius: 0.05 }, Vec2::new(0.5, 4.5)));
            let mut chasers: Vec<_> = idlers.collect();
            chasers.push(world.spawn(0, 0));
            chasers.iter().for_each(|&chaser| world.give(chaser, Chase { target: prey, reach }));
            let trail = world.until(&chasers[others..], State::InReach, 4);
            let end = *trail.last().unwrap();
            assert!(
                end.distance(target) < furthest && trail.iter().all(|point| point.y < 3.0),
                "{target}: {end}"
            );
            world.run(3.0);
            assert_eq!(
                (world.state(chasers[others]), failures(&mut world)),
                (State::InReach, vec![])
            );
        }
    }
}

#[test]
fn a_number_that_is_none_is_named_and_the_order_resumes_once_it_is_mended() {
    type Change = fn(&mut TestWorld, Entity, Entity, f32);
    fn layout(size: f32, origin: Vec2) -> NavGrid {
        NavGrid::new(grid(".........."), size).with_origin(origin)
    }
    let [nan, infinity] = [f32::NAN, f32::INFINITY];
    let changes: [(Change, &[f32], Failure); 7] = [
        (
            |world, agent, _, x| world.give(agent, Transform::from_xyz(x, -0.5, 0.0)),
            &[nan, infinity],
            Failure::InvalidPosition,
        ),
        (
            |world, agent, _, speed| world.give(agent, Agent { speed, ..default() }),
            &[nan],
            Failure::InvalidAgent,
        ),
        (
            |world, agent, _, r| world.give(agent, Agent { radius: 0.3 * r, ..default() }),
            &[nan],
            Failure::InvalidAgent,
        ),
        (
            |world, _, prey, x| world.give(prey, Transform::from_xyz(8.5 * x, -0.5, 0.0)),
            &[nan, -infinity],
            Failure::InvalidTarget,
        ),
        (
            |world, agent, target, reach| world.give(agent, Chase { target, reach }),
            &[nan],
            Failure::InvalidTarget,
        ),
        (
            |world, _, _, size| _ = world.app.insert_resource(layout(size, Vec2::ZERO)),
            &[nan, 0.0, infinity],
            Failure::InvalidGrid,
        ),
        (
            |world, _, _, x| _ = world.app.insert_resource(layout(1.0, Vec2::X * (x - 1.0))),
            &[nan],
            Failure::InvalidGrid,
        ),
    ];
    for (change, values, cause) in changes {
        for &value in values {
            let mut world = listening(TestWorld::of(".........."));
            let prey = world.app.world_mut().spawn(Transform::from_xyz(8.5, -0.5, 0.0)).id();
            let agent = world.spawn(0, 0);
            world.give(agent, Chase::new(prey));
            world.run(0.3);
            change(&mut world, agent, prey, value);
            let searches = world.searches().started();
            world.run(1.0);
            assert_eq!((world.state(agent), failures(&mut world)), (cause.into(), vec![cause]));
            assert_eq!(
                (world.searches().started(), world.get::<DesiredVelocity>(agent).0),
                (searches, Vec2::ZERO)
            );
            change(&mut world, agent, prey, 1.0);
            world.until(&[agent], State::InReach, 10);
        }
    }
}

#[test]
fn a_body_with_its_own_physics_leaves_no_room_behind_and_asks_once_from_inside_a_wall() {
    let mut world = TestWorld::of("..#..../#.#..../..#....");
    let ogre = world.spawn_as(Agent { radius: 0.9, ..default() }, Vec2::new(1.0, 1.5));
    world.send(ogre, 5, 1);
    world.until(&[ogre], State::NoRoom, 1);
    world.give(ogre, OwnPhysics);
    world.run(0.2);
    assert_eq!(world.state(ogre), State::NoRoom);
    world.give(ogre, Transform::from_xyz(4.0, -1.0, 0.0));
    world.until(&[ogre], State::Moving, 1);

    let mut world = TestWorld::of(".###....");
    let held = world.spawn(3, 0);
    world.give(held, (OwnPhysics, MoveTo(Tile::new(7, 0))));
    world.run(4.0);
    assert!(world.searches().started() == 1 && world.get::<DesiredVelocity>(held).x > 0.0);
}

#[test]
fn an_order_given_between_the_plugins_two_steps_is_carried_out() {
    for (chasers, switches_prey) in [(1, false), (20, false), (1, true)] {
        let mut world = TestWorld::new(Grid::new(30, 20).unwrap());
        let (near, far, chaser) = (world.spawn(3, 0), world.spawn(29, 19), world.spawn(0, 0));
        let mut pack: Vec<_> = (1..chasers).map(|y| world.spawn(20, y)).collect();
        pack.push(chaser);
        pack.iter().for_each(|&chaser| world.give(chaser, Chase::new(near)));
        world.run(if switches_prey { 2.0 } else { 0.4 });
        world.app.add_observer(move |on: On<Caught>| assert_ne!(on.target, far));
        let order = move |mut commands: Commands| match switches_prey {
            true => _ = commands.entity(chaser).insert(Chase::new(far)),
            false => _ = commands.entity(chaser).insert(MoveTo(Tile::new(0, 9))),
        };
        world.app.add_systems(
            FixedUpdate,
            order.run_if(run_once).after(NavSet::Plan).before(NavSet::Move),
        );
        world.until(&[chaser], if switches_prey { State::Moving } else { State::Arrived }, 4);
    }
}

#[test]
fn a_body_that_grows_and_shrinks_all_the_time_walks_on() {
    let mut world = TestWorld::of(".....#../.###.#../........");
    let agent = world.spawn(0, 0);
    world.send(agent, 7, 0);
    for tick in 0..300 {
        world.give(agent, Agent { radius: 0.3 + (tick % 10) as f32 / 100.0, ..default() });
        world.tick();
    }
    assert_eq!((world.state(agent), world.searches().started()), (State::Arrived, 1));
}
