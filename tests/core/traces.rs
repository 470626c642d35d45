//! Traces and their replays, one-to-all distances, and the worked examples on grids.

use crate::family::random_options;
use crate::reference::{dijkstra, random_grid, random_tile};
use fastrand::Rng;
use orcstar::level::Level;
use orcstar::search::{Algorithm, Diagonal, Heuristic, Moves, Options, Replanner, Replay, State};
use orcstar::{Grid, Snapshot, Tile};

fn lesson(name: &str) -> Snapshot {
    let path = format!("{}/assets/lessons/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    Snapshot::of(Level::load(path).unwrap().grid())
}

#[test]
fn cutting_corners_by_manhattan_works_on_one_lesson_and_misses_on_the_other() {
    let (moves, diagonal) = (Moves::CutBoth, Diagonal::One);
    let careful = Options { moves, diagonal, ..Algorithm::AStar.into() };
    let hasty = Options { heuristic: Some(Heuristic::Manhattan), ..careful };
    let solve = |name, goal: (i32, i32), options| {
        let route = lesson(name).route_with(Tile::new(0, 0), goal.into(), &options).unwrap();
        ((route.cost * 1000.0).round() / 1000.0, route.shortest)
    };
    assert_eq!(solve("five-by-five", (4, 4), hasty), (5.0, false));
    assert_eq!(solve("five-by-five", (4, 4), Options::default()), (7.414, true));
    assert_eq!(solve("manhattan-misses", (8, 5), hasty), (11.0, false));
    assert_eq!(solve("manhattan-misses", (8, 5), careful), (8.0, true));
}

#[test]
fn distances_equal_the_reference() {
    let rng = &mut Rng::with_seed(11);
    for _ in 0..100 {
        let grid = random_grid(rng, 20);
        let from = random_tile(rng, &grid);
        let (found, best) =
            (Snapshot::of(&grid).distances(from, &Options::default()), dijkstra(&grid, from));
        for tile in grid.tiles().chain([Tile::new(-1, 0), Tile::new(0, 99)]) {
            match (found.as_ref().ok().and_then(|found| found.to(tile)), best.get(&tile)) {
                (Some(found), Some(best)) => assert!((found - best).abs() < 2e-3),
                (found, best) => assert_eq!(found.as_ref(), best),
            }
        }
    }
}

#[test]
fn a_trace_shows_the_search_that_runs_and_replays_alike_in_both_directions() {
    let rng = &mut Rng::with_seed(12);
    for round in 0..400 {
        let grid = random_grid(rng, 9);
        let (map, from, to) =
            (Snapshot::of(&grid), random_tile(rng, &grid), random_tile(rng, &grid));
        let options = random_options(rng, Algorithm::ALL[1 + round % (Algorithm::ALL.len() - 1)]);
        let (route, trace) = map.trace(from, to, &options);
        assert_eq!(route.as_ref().ok(), map.route_with(from, to, &options).ok().as_ref());

        let mut replay = Replay::new(trace);
        let mut look = |step| {
            replay.seek(step);
            let closed: Vec<_> = replay.closed().collect();
            assert_eq!(closed.len(), replay.closed_count());
            (replay.current(), replay.open(), closed, replay.sentence(|node| node.to_string()))
        };
        let last = map.trace(from, to, &options).1.last_step();
        let forwards: Vec<_> = (0..=last).map(&mut look).collect();
        for _ in 0..10 {
            let step = rng.usize(..=last);
            assert_eq!(look(step), forwards[step]);
        }
        let taken = forwards.iter().filter(|step| step.0.is_some()).count();
        assert!(route.iter().all(|route| route.expanded == taken), "{options:?}");
        if !matches!(options.algorithm, Algorithm::Bfs | Algorithm::IdaStar) {
            // The node taken had the lowest f.
            for open in forwards[..last].iter().map(|step| &step.1) {
                assert!(open.iter().all(|entry| entry.f >= open[0].f), "{options:?}");
            }
        }
    }
}

#[test]
fn a_step_is_told_in_one_sentence() {
    let options = Options { prune: false, ..Algorithm::AStar.into() };
    let mut replay =
        Replay::new(lesson("five-by-five").trace((0, 0).into(), (4, 4).into(), &options).1);
    let mut sentence = |step| {
        replay.seek(step);
        replay.sentence(|node| format!("({},{})", node % 5, node / 5))
    };
    assert_eq!(
        sentence(1),
        "Took (0,0), whose f of 5.66 (g 0 + h 5.66) is the lowest; added (1,0) and (0,1)."
    );
    assert!(sentence(2).ends_with("skipped (0,0), already reached as cheaply."));
    assert!(sentence(99).ends_with("it is the goal, so the route is found."));
}

#[test]
fn the_trace_of_a_repair_keeps_what_the_wall_did_not_touch() {
    for algorithm in [Algorithm::LpaStar, Algorithm::DStar, Algorithm::DStarLite] {
        let (mut grid, from, to) = (Grid::new(21, 9).unwrap(), Tile::new(0, 4), Tile::new(20, 4));
        let mut planner = Replanner::new(algorithm.into()).unwrap();
        planner.route(&grid, from, to).unwrap();
        grid.set(Tile::new(10, 4), None).unwrap();
        let (route, trace) = planner.trace(&grid, from, to);
        let mut replay = Replay::new(trace);
        assert!(replay.states().contains(&State::Kept) && replay.states().contains(&State::Stale));
        replay.seek(usize::MAX);
        let target = if algorithm.is_backward() { 4 * 21 } else { 4 * 21 + 20 };
        assert!((replay.entry(target).unwrap().g - route.unwrap().cost).abs() < 1e-6);
    }
}

#[test]
fn a_repair_lists_just_the_nodes_whose_g_and_rhs_disagree() {
    let rng = &mut Rng::with_seed(13);
    let mut lowered = 0;
    for algorithm in [Algorithm::LpaStar, Algorithm::DStarLite].repeat(60) {
        let mut grid = random_grid(rng, 9);
        let (from, to) = (random_tile(rng, &grid), random_tile(rng, &grid));
        let mut planner = Replanner::new(algorithm.into()).unwrap();
        _ = planner.route(&grid, from, to);
        grid.set(random_tile(rng, &grid), rng.bool().then_some(0.5)).unwrap();
        let mut replay = Replay::new(planner.trace(&grid, from, to).1);
        for step in 0..=replay.trace().last_step() {
            replay.seek(step);
            for entry in (0..replay.states().len() as u32).filter_map(|node| replay.entry(node)) {
                let [g, rhs] = entry.g_and_rhs.unwrap();
                let expected = [State::Open, State::Stale].map(|state| entry.state == state);
                assert_eq!([rhs < g, rhs > g], expected, "{entry:?}");
                assert!((entry.f - entry.h - g.min(rhs)).abs() < 1e-6, "{entry:?}");
                lowered += usize::from(rhs < g && g.is_finite());
            }
        }
    }
    assert!(lowered > 0);
}
