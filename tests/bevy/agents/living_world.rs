//! Everything at once, under the audit: edits, groups, sizes, pooling and observers' orders.

use super::{
    random_walks::random_grid,
    world::{TestWorld, seed},
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use fastrand::Rng;
use orcstar::{Tile, agents::*};

/// How many more times observers give orders.
#[derive(Resource)]
struct Errands(u32);

fn meddle(world: &mut TestWorld, agents: &[Entity], rng: &mut Rng) {
    let tile = Tile::new(rng.i32(0..24), rng.i32(0..18));
    let (first, other) = (rng.usize(..agents.len()), agents[rng.usize(..agents.len())]);
    let (agent, group) =
        (agents[first], &agents[first..agents.len().min(first + rng.usize(1..20))]);
    match rng.u32(..20) {
        0..3 => group.iter().for_each(|&agent| world.send(agent, tile.x, tile.y)),
        3 => group
            .iter()
            .filter(|&&agent| agent != other)
            .for_each(|&agent| world.give(agent, Chase::new(other))),
        4 => world.give(agent, Disabled),
        5 | 6 => world.enable(agent),
        7 => world.give(agent, Transform::from_xyz(tile.centre().x, -tile.centre().y, 0.0)),
        8 => {
            let cost = rng.bool().then_some(1.0);
            (0..18).for_each(|y| world.set(tile.x, y, cost));
        }
        _ => world.set(
            tile.x,
            tile.y,
            rng.choice([None, Some(1.0), Some(1.0), Some(0.5), Some(3.0)]).unwrap(),
        ),
    }
}

/// Plays a round until every walk has ended, and returns where everyone stands.
fn play(seed: u64) -> Vec<Vec2> {
    let rng = &mut Rng::with_seed(seed);
    let mut world = TestWorld::new(random_grid(rng))
        .with(Delivery::Shuffled { seed, most_ticks: 20 })
        .with(Errands(10));
    let agents: Vec<_> = (0..30)
        .map(|_| {
            let agent = Agent {
                radius: [0.2, 0.35, 0.35, 0.35, 0.85][rng.usize(..5)],
                speed: 4.0 + rng.f32(),
            };
            world.spawn_as(agent, Vec2::new(rng.f32() * 24.0, rng.f32() * 18.0))
        })
        .collect();
    let (all, mut choices) = (agents.clone(), rng.fork());
    world.app.add_observer(
        move |_: On<Arrived>, mut errands: ResMut<Errands>, mut commands: Commands| {
            if errands.0 > 0 {
                errands.0 -= 1;
                let goal = MoveTo(Tile::new(choices.i32(0..24), choices.i32(0..18)));
                all.iter()
                    .filter(|_| choices.u32(..4) == 0)
                    .for_each(|&agent| _ = commands.entity(agent).insert(goal));
            }
        },
    );
    for _ in 0..600 {
        if rng.u32(..4) == 0 {
            meddle(&mut world, &agents, rng);
        }
        world.tick();
    }
    agents.iter().for_each(|&agent| world.enable(agent));
    let is_done = |world: &TestWorld, agent| {
        world.app.world().get::<MoveTo>(agent).is_none()
            || matches!(world.state(agent), AgentState::Unreachable | AgentState::NoRoom)
    };
    for second in 0.. {
        world.run(1.0);
        let Some(&late) = agents.iter().find(|&&agent| !is_done(&world, agent)) else { break };
        assert!(second < 180, "seed {seed}: {:?} at {}", world.state(late), world.position(late));
    }
    agents.iter().map(|&agent| world.position(agent)).collect()
}

#[test]
fn every_walk_ends_truly_whatever_happens_meanwhile() {
    (0..16).for_each(|round| _ = play(100 * seed() + round));
}

#[test]
fn a_seed_gives_the_same_run_whatever_the_threads_do() {
    assert_eq!(play(seed()), play(seed()));
}
