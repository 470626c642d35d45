//! Crowds price their own jams, and keep off dear ground.

use super::{
    footage::Footage,
    scene::{block, film, level, order, walled},
};
use orcstar::{Snapshot, Tile, agents::*};

const GOAL: Tile = Tile::new(52, 15);

fn crossing(name: &str, chases: bool, seconds: u32) -> Footage {
    let (mut world, orcs, _) = level(name);
    order(&mut world, &orcs, GOAL, chases);
    film(&mut world, &orcs, seconds)
}

#[test]
fn a_crowd_waits_its_turn_on_a_causeway() {
    for chases in [false, true] {
        let (mut world, orcs, _) = level("causeway");
        order(&mut world, &orcs, Tile::new(30, 6), chases);
        let footage = film(&mut world, &orcs, 10);
        let grid = world.app.world().resource::<NavGrid>().grid();
        let is_dry = |&at| grid.cost(Tile::containing(at)) <= Some(1.0);
        let wading = footage.frames.iter().flatten().filter(|at| !is_dry(at)).count();
        assert!(wading < 8, "{chases}: {wading} ticks of wading");
        assert!(footage.seconds_until(|_, at| at.x > 25.0).is_some_and(|time| time < 7.0));
    }
}

/// How many times as long a crowd takes to get past `x` with the extra way as without.
fn slowing(with: &str, without: &str, x: f32, chases: bool) -> f32 {
    let time = |name| crossing(name, chases, 24).seconds_until(|_, at| at.x > x).unwrap();
    time(with) / time(without)
}

#[test]
fn an_extra_door_does_not_slow_a_crowd() {
    for chases in [false, true] {
        let slowing = slowing("door-and-gate", "gate-only", 42.0, chases);
        assert!(slowing < 1.1, "{chases}: {slowing}");
    }
}

#[test]
fn an_extra_road_does_not_slow_a_crowd() {
    for chases in [false, true] {
        let slowing = slowing("road-in-mud", "mud-only", 43.0, chases);
        assert!(slowing < 1.1, "{chases}: {slowing}");
    }
}

#[test]
fn a_queue_shuffles_forward() {
    let footage = crossing("queue", false, 25);
    let (reversals, walked) = (footage.reversals_a_second(), footage.walked_for_gained());
    assert!(reversals < 0.7 && walked < 1.5, "{reversals}, {walked}");
    assert!(footage.last().iter().filter(|at| at.x > 25.0).count() > 100);
}

#[test]
fn a_crowd_shares_two_doors_and_does_not_swing_between_them() {
    for chases in [false, true] {
        let mut world = walled(60, 31, |x, y| x == 25 && y != 13 && y != 22);
        let orcs = block(&mut world, (3, 6), 10, 150);
        order(&mut world, &orcs, Tile::new(50, 13), chases);
        let footage = film(&mut world, &orcs, 30);
        let door =
            |body: usize| footage.frames.iter().find(|frame| frame[body].x > 25.5).unwrap()[body].y;
        let by_the_far_one = (0..orcs.len()).filter(|&body| door(body) > 18.0).count();
        assert!((45..=90).contains(&by_the_far_one), "{chases}: {by_the_far_one}");
        // Each time that a body goes from one door's queue to the other's.
        let swings = (0..orcs.len()).map(|body| {
            let places = footage.frames.iter().map(|frame| frame[body]);
            let queueing =
                places.filter(|at| (20.0..25.0).contains(&at.x) && (at.y - 18.0).abs() > 2.5);
            let mut queues: Vec<bool> = queueing.map(|at| at.y > 18.0).collect();
            queues.dedup();
            queues.len().saturating_sub(1)
        });
        let twice = swings.filter(|&swings| swings > 1).count();
        assert!(twice <= 8, "{chases}: {twice}");
    }
}

#[test]
fn a_lone_agent_takes_the_cheapest_route_and_searches_once() {
    let (mut world, orcs, _) = level("road-in-mud");
    orcs[1..].iter().for_each(|&orc| _ = world.app.world_mut().despawn(orc));
    let start = Tile::containing(world.position(orcs[0]));
    order(&mut world, &orcs[..1], GOAL, false);
    let trail = world.until(&orcs[..1], AgentState::Arrived, 12);
    let grid = world.app.world().resource::<NavGrid>().grid();
    let cheapest = Snapshot::of(grid).route(start, GOAL).unwrap().cost as f32;
    let paid: f32 = trail.windows(2).map(|step| grid.line_cost(step[0], step[1])).sum();
    assert!(paid <= cheapest, "{paid} against {cheapest}");
    assert_eq!(world.searches().started(), 1);
}
