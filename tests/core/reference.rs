//! Random grids, and a plain Dijkstra to judge the real searches by.

use fastrand::Rng;
use orcstar::{Grid, Route, Tile};
use std::{cmp::Reverse, collections::BinaryHeap, collections::HashMap};

/// A grid of any shape up to `max_side`, from open to choked, with one cost or several.
pub fn random_grid(rng: &mut Rng, max_side: u32) -> Grid {
    let palettes: [&[f32]; 4] = [&[1.0], &[1.0], &[0.5, 1.0, 1.0, 2.0, 4.0], &[0.01, 0.3, 1000.0]];
    let (costs, walls) = (palettes[rng.usize(..4)], rng.f32() * 0.45);
    Grid::from_fn(rng.u32(1..=max_side), rng.u32(1..=max_side), |_| {
        (rng.f32() >= walls).then(|| costs[rng.usize(..costs.len())])
    })
    .unwrap()
}

pub fn random_tile(rng: &mut Rng, grid: &Grid) -> Tile {
    Tile::new(rng.i32(0..grid.width() as i32), rng.i32(0..grid.height() as i32))
}

/// The cost of one step between neighbours, or `None` if the rules forbid it.
pub fn step_cost(grid: &Grid, from: Tile, to: Tile) -> Option<f64> {
    grid.cost(Tile::new(from.x, to.y)).and(grid.cost(Tile::new(to.x, from.y)))?;
    let length = f64::from(to.x - from.x).hypot(f64::from(to.y - from.y));
    Some(length * (f64::from(grid.cost(from)?) + f64::from(grid.cost(to)?)) / 2.0)
}

/// The cost from `start` to every tile that it can reach.
pub fn dijkstra(grid: &Grid, start: Tile) -> HashMap<Tile, f64> {
    dijkstra_by(grid, start, |from, to| step_cost(grid, from, to))
}

/// Like [`dijkstra`], under another movement rule.
pub fn dijkstra_by(
    grid: &Grid,
    start: Tile,
    step_cost: impl Fn(Tile, Tile) -> Option<f64>,
) -> HashMap<Tile, f64> {
    let mut settled = HashMap::new();
    let mut open = BinaryHeap::from_iter(grid.is_open(start).then_some(Reverse((0, start))));
    while let Some(Reverse((bits, tile))) = open.pop() {
        if settled.contains_key(&tile) {
            continue;
        }
        let cost = f64::from_bits(bits);
        settled.insert(tile, cost);
        for next in (0..9).map(|n| tile.offset(n % 3 - 1, n / 3 - 1)) {
            let step = step_cost(tile, next);
            open.extend(step.map(|step| Reverse(((cost + step).to_bits(), next))));
        }
    }
    settled
}

/// Asserts that the route joins the two tiles by legal steps, and costs `expected` both by its
/// own word and step by step.
#[track_caller]
pub fn assert_route(grid: &Grid, route: &Route, from: Tile, to: Tile, expected: f64) {
    let tiles: Vec<Tile> = route.tiles().collect();
    assert_eq!((tiles[0], tiles[tiles.len() - 1]), (from, to));
    let steps = tiles.windows(2).map(|step| {
        assert_eq!((step[0].x - step[1].x).abs().max((step[0].y - step[1].y).abs()), 1);
        step_cost(grid, step[0], step[1]).expect("an illegal step")
    });
    for cost in [steps.sum(), route.cost] {
        let tolerance = 2e-7 * expected;
        assert!((cost - expected).abs() <= tolerance, "{from} to {to}: {cost}, not {expected}");
    }
}
