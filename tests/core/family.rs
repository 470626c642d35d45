//! Every algorithm, heuristic and movement rule against a plain Dijkstra.

use crate::reference::{dijkstra_by, random_grid, random_tile};
use fastrand::Rng;
use orcstar::search::{Algorithm, Diagonal, Heuristic, Moves, Options, Replanner};
use orcstar::{Grid, NoRoute, Route, Snapshot, Tile};

const INCREMENTAL: [Algorithm; 3] = [Algorithm::LpaStar, Algorithm::DStar, Algorithm::DStarLite];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn random_options(rng: &mut Rng, algorithm: Algorithm) -> Options {
    if rng.u8(..4) == 0 {
        return algorithm.into();
    }
    Options {
        heuristic: rng.bool().then(|| pick(rng, &Heuristic::ALL[..6])),
        weight: pick(rng, &[None, None, None, Some(0.6), Some(1.5), Some(5.0)]),
        moves: pick(rng, Moves::ALL),
        diagonal: pick(rng, Diagonal::ALL),
        prune: rng.bool(),
        ..algorithm.into()
    }
}

fn step_cost(grid: &Grid, options: &Options, from: Tile, to: Tile) -> Option<f64> {
    let mean = (f64::from(grid.cost(from)?) + f64::from(grid.cost(to)?)) / 2.0;
    if from.x == to.x || from.y == to.y {
        return Some(mean);
    }
    let sides = [Tile::new(from.x, to.y), Tile::new(to.x, from.y)].map(|side| grid.is_open(side));
    let allowed = match options.moves {
        Moves::Four => false,
        Moves::Eight => sides[0] && sides[1],
        Moves::CutOne => sides[0] || sides[1],
        Moves::CutBoth => true,
    };
    allowed.then_some(mean * if options.diagonal == Diagonal::One { 1.0 } else { 2f64.sqrt() })
}

/// Asserts that a route exists just when one should, is legal, costs what it says, and is the
/// cheapest if it says so. Returns how many times dearer than the cheapest it is.
#[track_caller]
fn judge(
    grid: &Grid,
    options: &Options,
    from: Tile,
    to: Tile,
    found: &Result<Route, NoRoute>,
) -> f64 {
    let step = |from, to| step_cost(grid, options, from, to);
    let best = dijkstra_by(grid, from, step).get(&to).copied();
    let case = format!("{from} to {to} by {options:?}: {found:?}, best {best:?}");
    assert_eq!(found.is_ok(), best.is_some(), "{case}");
    let (Ok(route), Some(best)) = (found, best) else { return 1.0 };
    let tiles: Vec<Tile> = route.tiles().collect();
    assert_eq!((tiles[0], tiles[tiles.len() - 1]), (from, to), "{case}");
    let walked: f64 = tiles.windows(2).map(|pair| step(pair[0], pair[1]).expect(&case)).sum();
    let tolerance = 1e-7 * best + 5e-5 * tiles.len() as f64;
    assert!((walked - route.cost).abs() <= tolerance, "{case}");
    assert!(!route.shortest || walked <= best + tolerance, "{case}");
    if walked <= best + tolerance { 1.0 } else { walked / best }
}

#[test]
fn every_search_finds_a_legal_route_and_the_cheapest_when_it_says_so() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..400 {
        let grid = random_grid(rng, 20);
        let (map, from, to) =
            (Snapshot::of(&grid), random_tile(rng, &grid), random_tile(rng, &grid));
        for &algorithm in Algorithm::ALL {
            let mut options = random_options(rng, algorithm);
            if rng.bool() {
                (options.moves, options.diagonal) = Default::default();
            }
            let found = map.route_with(from, to, &options);
            if algorithm != Algorithm::Jps || !matches!(found, Err(NoRoute::Unsuited(_))) {
                judge(&grid, &options, from, to, &found);
            }
        }
    }
}

#[test]
fn the_default_heuristic_guarantees_the_shortest_route_under_every_rule() {
    let map = Snapshot::of(&Grid::new(9, 9).unwrap());
    let inexact = [Algorithm::Bfs, Algorithm::WeightedAStar, Algorithm::Jps, Algorithm::Greedy];
    for &algorithm in Algorithm::ALL.iter().filter(|algorithm| !inexact.contains(algorithm)) {
        for &moves in Moves::ALL {
            for &diagonal in Diagonal::ALL {
                let options = Options { moves, diagonal, ..algorithm.into() };
                let route = map.route_with(Tile::new(0, 0), Tile::new(8, 3), &options);
                assert!(route.unwrap().shortest, "{options:?}");
            }
        }
    }
}

#[test]
fn weighted_astar_stays_within_its_weight() {
    let (rng, mut worst) = (&mut Rng::with_seed(4), 1.0_f64);
    for _ in 0..500 {
        let grid = random_grid(rng, 30);
        let (from, to) = (random_tile(rng, &grid), random_tile(rng, &grid));
        let weight = pick(rng, &[1.1, 1.5, 3.0]);
        let options = Options { weight: Some(weight), ..Algorithm::WeightedAStar.into() };
        let found = Snapshot::of(&grid).route_with(from, to, &options);
        let excess = judge(&grid, &options, from, to, &found);
        assert!(excess <= weight);
        worst = worst.max(excess);
    }
    assert!(worst > 1.0, "the weight never had an effect");
}

#[test]
fn breadth_first_takes_the_fewest_steps() {
    let rng = &mut Rng::with_seed(5);
    for _ in 0..200 {
        let (grid, options) = (random_grid(rng, 20), random_options(rng, Algorithm::Bfs));
        let (from, to) = (random_tile(rng, &grid), random_tile(rng, &grid));
        let steps = dijkstra_by(&grid, from, |a, b| step_cost(&grid, &options, a, b).map(|_| 1.0));
        let route = Snapshot::of(&grid).route_with(from, to, &options).ok();
        assert_eq!(route.map(|route| route.tiles().count() as f64 - 1.0), steps.get(&to).copied());
    }
}

#[test]
fn ida_star_solves_a_small_level_of_all_different_costs_and_stops_at_its_budget() {
    // The worst case: nearly every tile needs a pass of its own.
    let rng = &mut Rng::with_seed(6);
    let grid = Grid::from_fn(64, 64, |_| Some(0.1 + rng.f32() * 9.0)).unwrap();
    let (map, from, to) = (Snapshot::of(&grid), Tile::new(0, 0), Tile::new(63, 63));
    let options = Algorithm::IdaStar.into();
    judge(&grid, &options, from, to, &map.route_with(from, to, &options));
    let found = map.route_with(from, to, &Options { budget: 1000, ..options });
    assert_eq!(found, Err(NoRoute::OverBudget(1000)));
}

#[test]
fn a_repaired_search_equals_a_fresh_one_after_edits_and_moves() {
    let rng = &mut Rng::with_seed(7);
    for round in 0..450 {
        let mut grid = random_grid(rng, 14);
        let options = random_options(rng, INCREMENTAL[round % 3]);
        let mut planner = Replanner::new(options).unwrap();
        let (mut from, mut to) = (random_tile(rng, &grid), random_tile(rng, &grid));
        for _ in 0..25 {
            let found = planner.route(&grid, from, to);
            judge(&grid, &options, from, to, &found);
            let tiles: Vec<Tile> = found.iter().flat_map(Route::tiles).collect();
            for _ in 0..rng.u8(..5) {
                let on_route = tiles.len() > 2 && rng.bool();
                let inner = || &tiles[1..tiles.len() - 1];
                let tile = if on_route { pick(rng, inner()) } else { random_tile(rng, &grid) };
                let cost = pick(rng, &[None, None, Some(1.0), Some(1.0), Some(0.25), Some(9.0)]);
                grid.set(tile, cost).unwrap();
            }
            match rng.u8(..12) {
                0 => from = random_tile(rng, &grid),
                1 => to = random_tile(rng, &grid),
                2..6 => from = tiles.get(1).copied().unwrap_or(from),
                _ => {}
            }
        }
    }
}

#[test]
fn a_local_change_is_repaired_with_a_fraction_of_the_work() {
    for algorithm in INCREMENTAL {
        let rng = &mut Rng::with_seed(8);
        let (mut repaired, mut fresh) = (0, 0);
        for _ in 0..10 {
            let (mut from, to) = (Tile::new(2, 3), Tile::new(60, 50));
            let cost_of = |tile| (tile == from || tile == to || rng.f32() > 0.15).then_some(1.0);
            let mut grid = Grid::from_fn(64, 64, cost_of).unwrap();
            let mut planner = Replanner::new(algorithm.into()).unwrap();
            let tiles: Vec<Tile> = planner.route(&grid, from, to).unwrap().tiles().collect();
            if algorithm.is_backward() {
                from = tiles[3];
            }
            let wall = if algorithm.is_backward() { 8 } else { tiles.len() - 6 };
            grid.set(tiles[wall], None).unwrap();
            let again = Snapshot::of(&grid).route_with(from, to, &algorithm.into()).unwrap();
            repaired += planner.route(&grid, from, to).unwrap().expanded;
            fresh += again.expanded;
        }
        assert!(repaired * 3 < fresh, "{algorithm}: {repaired} against {fresh}");
    }
}

#[test]
fn senseless_options_are_refused() {
    let (map, tile) = (Snapshot::of(&Grid::new(3, 3).unwrap()), Tile::new(1, 1));
    let weights = [f64::NAN, -1.0, 1e9].map(|w| Options { weight: Some(w), ..Options::default() });
    let estimates = Options { heuristic: Some(Heuristic::Estimates), ..Options::default() };
    for options in weights.iter().chain([&estimates]) {
        assert!(matches!(map.route_with(tile, tile, options), Err(NoRoute::Unsuited(_))));
    }
    assert!(Replanner::new(Algorithm::AStar.into()).is_err());
    assert_eq!("D-Star-Lite".parse(), Ok(Algorithm::DStarLite));
    assert!("a*".parse::<Algorithm>().unwrap_err().to_string().contains("astar"));
}

#[test]
fn greedy_search_is_lured_into_mud_and_two_halves_close_less_than_one_whole() {
    let is_mud = |tile: Tile| tile.y == 30 && (25..35).contains(&tile.x);
    let grid = Grid::from_fn(61, 61, |tile| Some(if is_mud(tile) { 9.0 } else { 1.0 })).unwrap();
    let (map, from, to) = (Snapshot::of(&grid), Tile::new(20, 30), Tile::new(40, 30));
    let [greedy, halves, whole] =
        [Algorithm::Greedy, Algorithm::Bidirectional, Algorithm::Dijkstra]
            .map(|algorithm| map.route_with(from, to, &algorithm.into()).unwrap());
    assert_eq!((greedy.cost, greedy.expanded, greedy.shortest), (100.0, 21, false));
    assert!((halves.cost - whole.cost).abs() < 1e-6 && halves.shortest);
    assert!(3 * halves.expanded < 2 * whole.expanded);
}
