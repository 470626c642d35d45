//! Properties of plans, fields and walks on random maps.

use super::world::{TestWorld, clearance};
use bevy::prelude::*;
use fastrand::Rng;
use orcstar::{
    Grid, Snapshot, Tile,
    agents::{Agent, AgentState, Chase},
    motion::{Effort, Size, Views},
    search::FlowField,
};

pub fn random_grid(rng: &mut Rng) -> Grid {
    let costs = [&[1.0][..], &[0.5, 1.0, 1.0, 2.0, 4.0]][rng.usize(..2)];
    let walls = rng.f32() * 0.3;
    let cost = |_| (rng.f32() >= walls).then(|| costs[rng.usize(..costs.len())]);
    Grid::from_fn(24, 18, cost).unwrap()
}

pub fn open_tile(rng: &mut Rng, grid: &Grid) -> Tile {
    rng.choice(grid.tiles().filter(|&tile| grid.is_open(tile)).collect::<Vec<_>>()).unwrap()
}

#[test]
fn smoothing_never_raises_the_cost_or_touches_a_wall() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..400 {
        let grid = random_grid(rng);
        let (from, to) = (open_tile(rng, &grid), open_tile(rng, &grid));
        for effort in [Effort::Quick, Effort::Thorough] {
            let plan = Views::of(&grid).plan(Size::new(0.35), from.centre(), to, effort).unwrap();
            // Sampled, so as not to judge the line's cost by the code that smoothed it.
            let mut cost = 0.0;
            for leg in plan.points.windows(2) {
                for sample in (0..400).map(|n| leg[0].lerp(leg[1], (n as f32 + 0.5) / 400.0)) {
                    assert!(clearance(&grid, sample) > 0.39);
                    cost += grid.cost(Tile::containing(sample)).unwrap() * leg[0].distance(leg[1])
                        / 400.0;
                }
            }
            assert!(f64::from(cost) <= plan.cost * 1.01, "{cost} against {}", plan.cost);
        }
    }
}

#[test]
fn a_flow_field_agrees_with_a_search_from_each_tile() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..30 {
        let grid = random_grid(rng);
        let (map, target) = (Snapshot::of(&grid), open_tile(rng, &grid));
        let (whole, near) = (FlowField::whole(&map, target), FlowField::around(&map, target, 40));
        for tile in grid.tiles() {
            assert_eq!(whole.at(tile).is_some(), grid.is_open(tile));
            let Some(flow) = whole.at(tile) else { continue };
            assert_eq!(flow.cut_off, !map.is_reachable(tile, target));
            if let Ok(route) = map.route(tile, target) {
                assert!((f64::from(flow.cost) - route.cost).abs() < 1e-3);
                assert_eq!(flow.steps().count() == 0, tile == target);
                assert!(
                    flow.steps()
                        .all(|(x, y)| whole.at(tile.offset(x, y)).unwrap().cost < flow.cost)
                );
                assert!(near.at(tile).is_none_or(|near| near == flow));
            }
        }
        let joined = grid.tiles().filter(|&tile| map.is_reachable(tile, target)).count();
        assert!(grid.tiles().filter_map(|tile| near.at(tile)).count() >= joined.min(40));
    }
}

#[test]
fn crossing_agents_of_all_sizes_all_finish() {
    let rng = &mut Rng::with_seed(3);
    for round in 0..20 {
        let grid = random_grid(rng);
        let mut world = TestWorld::new(grid.clone());
        let agents: Vec<_> = (0..25)
            .map(|_| {
                let radius = [0.2, 0.35, 0.35, 0.45, 0.85][rng.usize(..5)];
                let agent =
                    world.spawn_as(Agent { radius, ..default() }, open_tile(rng, &grid).centre());
                let goal = open_tile(rng, &grid);
                world.send(agent, goal.x, goal.y);
                agent
            })
            .collect();
        let is_done = |state| {
            matches!(state, AgentState::Arrived | AgentState::Unreachable | AgentState::NoRoom)
        };
        let mut seconds = 0;
        while let Some(&late) = agents.iter().find(|&&agent| !is_done(world.state(agent))) {
            assert!(
                seconds < 60,
                "round {round}: {:?} at {}",
                world.state(late),
                world.position(late)
            );
            world.run(1.0);
            seconds += 1;
        }
    }
}

#[test]
fn every_chaser_of_a_pack_finds_its_way_in() {
    let rng = &mut Rng::with_seed(4);
    for round in 0..12 {
        let grid = random_grid(rng);
        let (mut world, home) = (TestWorld::new(grid.clone()), open_tile(rng, &grid));
        let prey = world
            .app
            .world_mut()
            .spawn(Transform::from_xyz(home.centre().x, -home.centre().y, 0.0))
            .id();
        let (map, starts) = (Snapshot::of(&grid), (0..60).map(|_| open_tile(rng, &grid)));
        let starts: Vec<Tile> = starts.filter(|&start| map.is_reachable(start, home)).collect();
        let mut chasers: Vec<_> =
            starts.iter().map(|start| world.spawn(start.x, start.y)).collect();
        chasers.iter().for_each(|&chaser| world.give(chaser, Chase::new(prey)));
        // Each leaves when it gets there, so the pack dwindles from fields to routes.
        for _ in 0..600 {
            world.run(0.1);
            for done in chasers
                .extract_if(.., |&mut c| world.state(c) == AgentState::InReach)
                .collect::<Vec<_>>()
            {
                world.app.world_mut().despawn(done);
            }
            if chasers.is_empty() {
                break;
            }
        }
        let late: Vec<_> = chasers.iter().map(|&c| (world.state(c), world.position(c))).collect();
        assert!(late.is_empty(), "round {round}, prey at {home}: {late:?}");
    }
}
