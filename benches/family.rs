//! Times every algorithm on small and large maps, and the incremental ones after an edit.
//! Run it with `cargo bench --no-default-features --bench family`.

use fastrand::Rng;
use orcstar::search::{Algorithm, Replanner};
use orcstar::{Grid, NoRoute, Snapshot, Tile};
use std::time::Instant;

/// Each map's side, its trips, and whether its tiles differ in cost.
const MAPS: [(u32, usize, bool); 4] =
    [(64, 100, false), (64, 100, true), (512, 15, false), (2048, 3, false)];

type Trip = (Tile, Tile);

/// Ground in patches, with a fifth of it covered by short walls.
fn terrain(rng: &mut Rng, side: u32, is_weighted: bool) -> Grid {
    let patch = |tile: Tile| Rng::with_seed((tile.y / 8 * 4096 + tile.x / 8) as u64).usize(..5);
    let cost = |tile| if is_weighted { [0.5, 1.0, 1.0, 2.0, 4.0][patch(tile)] } else { 1.0 };
    let mut grid = Grid::from_fn(side, side, |tile| Some(cost(tile))).unwrap();
    for _ in 0..side * side / 30 {
        let (end, across) = (random_tile(rng, side), rng.i32(0..2));
        for step in 0..rng.i32(2..11) {
            _ = grid.set(end.offset(step * across, step * (1 - across)), None);
        }
    }
    grid
}

fn random_tile(rng: &mut Rng, side: u32) -> Tile {
    Tile::new(rng.i32(0..side as i32), rng.i32(0..side as i32))
}

/// The seconds that some work takes, and its result.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = Instant::now();
    let result = work();
    (began.elapsed().as_secs_f64(), result)
}

/// The mean time and nodes expanded, as a cell of the table.
fn cell(runs: impl Iterator<Item = Result<(f64, usize), NoRoute>>) -> String {
    match runs.collect::<Result<Vec<_>, _>>() {
        Err(NoRoute::OverBudget(_)) => "gives up".into(),
        Err(_) => "can't run".into(),
        Ok(runs) => {
            let millis = runs.iter().map(|run| run.0 * 1e3).sum::<f64>() / runs.len() as f64;
            let expanded = runs.iter().map(|run| run.1).sum::<usize>() / runs.len();
            let decimals = (1.0 - millis.log10().floor()).max(0.0) as usize;
            format!("{millis:.decimals$} ({expanded})")
        }
    }
}

fn search(map: &Snapshot, trips: &[Trip], algorithm: Algorithm) -> String {
    // Once untimed, so that the working memory has grown to fit.
    _ = map.route_with(trips[0].0, trips[0].0, &algorithm.into());
    cell(trips.iter().map(|&(from, to)| {
        let (time, route) = timed(|| map.route_with(from, to, &algorithm.into()));
        route.map(|route| (time, route.expanded))
    }))
}

/// Blocks the route five steps from the end that may move, and times the repair.
fn repair(map: &Snapshot, trips: &[Trip], algorithm: Algorithm) -> String {
    cell(trips.iter().filter_map(|&(from, to)| {
        let (mut grid, mut planner) = (map.grid().clone(), Replanner::new(algorithm.into()).ok()?);
        let tiles: Vec<Tile> = planner.route(&grid, from, to).ok()?.tiles().collect();
        grid.set(tiles[if algorithm.is_backward() { 5 } else { tiles.len() - 6 }], None).ok()?;
        let (time, route) = timed(|| planner.route(&grid, from, to));
        route.ok().map(|route| Ok((time, route.expanded)))
    }))
}

fn main() {
    let rng = &mut Rng::with_seed(1);
    let maps = MAPS.map(|(side, count, is_weighted)| {
        let map = Snapshot::of(&terrain(rng, side, is_weighted));
        let trips = std::iter::repeat_with(|| (random_tile(rng, side), random_tile(rng, side)));
        let is_long = |(from, to): &Trip| from.centre().distance(to.centre()) > side as f32 / 2.0;
        let trips = trips.filter(|trip| is_long(trip) && map.is_reachable(trip.0, trip.1));
        let trips: Vec<Trip> = trips.take(count).collect();
        (map, trips)
    });
    let titles = MAPS.map(|(side, _, is_weighted)| {
        format!("{side}×{side}{}", if is_weighted { ", weighted" } else { "" })
    });
    println!(
        "| ms (nodes expanded) | {} |\n|{}",
        titles.join(" | "),
        " --- |".repeat(1 + MAPS.len())
    );
    let row = |title: &str, algorithm, measure: fn(&Snapshot, &[Trip], Algorithm) -> String| {
        let cells = maps.each_ref().map(|(map, trips)| measure(map, trips, algorithm));
        println!("| `{algorithm}`{title} | {} |", cells.join(" | "));
    };
    for &algorithm in Algorithm::ALL.iter().filter(|&&algorithm| algorithm != Algorithm::Auto) {
        row("", algorithm, search);
        if algorithm.is_incremental() {
            row(", repair", algorithm, repair);
        }
    }
}
