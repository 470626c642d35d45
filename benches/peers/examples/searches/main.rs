//! Times orcstar beside other pathfinding crates, checks every cost, and prints a Markdown table.

mod generated;
mod solvers;
mod table;

use anyhow::{Context, ensure};
use clap::Parser;
use cpu_time::ThreadTime;
use fastrand::Rng;
use orcstar::{
    Grid, Snapshot, Tile,
    level::{Problem, Scenario},
};
use solvers::{SOLVERS, Solver};
use std::{
    hint::black_box,
    path::{Path, PathBuf},
    time::Instant,
};
use table::{Cell, Row};

/// Times orcstar beside other pathfinding crates.
#[derive(Parser)]
struct Args {
    /// A folder with Moving AI .scen files in or below it [default: generated maps]
    folder: Option<PathBuf>,
}

fn main() -> anyhow::Result<()> {
    let mut rows = Vec::new();
    match Args::parse().folder {
        Some(folder) => {
            let files = scenario_files(&folder).with_context(|| folder.display().to_string())?;
            ensure!(!files.is_empty(), "{} has no .scen files", folder.display());
            for file in files {
                for Scenario { map, grid, problems } in Scenario::load(file)? {
                    let name = map.file_stem().unwrap_or_default().display().to_string();
                    if problems.iter().any(|problem| !problem.patches.is_empty()) {
                        eprintln!("skipping {name}: its map changes, which `orcstar bench` times");
                        continue;
                    }
                    rows.push(measure(name, &grid, &problems, true)?);
                }
            }
        }
        None => {
            for &(kind, side, make) in generated::RECIPES {
                let rng = &mut Rng::with_seed(side.into());
                let grid = make(side, rng);
                let trips = generated::trips(&grid, if side > 1024 { 8 } else { 100 }, rng);
                let problems = solved(&grid, trips).context("`pathfinding` found no route")?;
                rows.push(measure(format!("{kind}, {side}²"), &grid, &problems, false)?);
            }
        }
    }
    table::print(&rows);
    println!("\n{}", sealed_goals()?);
    Ok(())
}

fn scenario_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(scenario_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scen")) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Trips with the costs that the baseline finds.
fn solved(grid: &Grid, trips: Vec<(Tile, Tile)>) -> Option<Vec<Problem>> {
    let solve = (SOLVERS[0].load)(&Snapshot::of(grid));
    let problem = |(from, to)| {
        let cost = price(grid, from, &solve(from, to)?);
        Some(Problem { patches: Vec::new(), from, to, cost })
    };
    trips.into_iter().map(problem).collect()
}

/// Without `all_peers`, only the exact solvers run: the others take minutes to load a huge map.
fn measure(
    name: String,
    grid: &Grid,
    problems: &[Problem],
    all_peers: bool,
) -> anyhow::Result<Row> {
    eprintln!("{name}");
    let mut costs = grid.tiles().filter_map(|tile| grid.cost(tile));
    let uniform = costs.next().is_none_or(|first| costs.all(|cost| cost == first));
    let (map, started) = (Snapshot::of(grid), ThreadTime::now());
    map.prepare();
    let prepare_ms = started.elapsed().as_secs_f64() * 1e3;
    let bytes_a_tile = map.table_bytes() as f64 / f64::from(grid.width() * grid.height());

    let cells = SOLVERS.iter().map(|solver| {
        let runs = (uniform || solver.takes_costs) && (all_peers || solver.exact);
        let cell = runs.then(|| time(solver, &map, problems)).transpose();
        cell.with_context(|| format!("{} on {name}", solver.title))
    });
    let cells = cells.collect::<Result<_, _>>()?;
    Ok(Row { name, uniform, cells, prepare_ms, bytes_a_tile })
}

/// Solves each problem once. The routes are priced afterwards, by one rule for all.
fn time(solver: &Solver, map: &Snapshot, problems: &[Problem]) -> anyhow::Result<Cell> {
    let solve = (solver.load)(map);
    let started = ThreadTime::now();
    let routes: Vec<_> = problems.iter().map(|problem| solve(problem.from, problem.to)).collect();
    let mean_us = started.elapsed().as_secs_f64() * 1e6 / problems.len() as f64;

    let (mut found, mut shortest, mut unsolved) = (0.0, 0.0, 0);
    for (problem, route) in problems.iter().zip(routes) {
        let route = route.filter(|route| route.last().unwrap_or(&problem.from) == &problem.to);
        let cost = route.map(|route| price(map.grid(), problem.from, &route));
        ensure!(!solver.exact || problem.is_solved_by(cost), "{cost:?} for {problem:?}");
        match cost {
            Some(cost) => (found, shortest) = (found + cost, shortest + problem.cost),
            None => unsolved += usize::from(problem.cost > 0.0),
        }
    }
    Ok(Cell { mean_us, excess: (!solver.exact).then(|| found / shortest - 1.0), unsolved })
}

/// The cost of walking through `tiles`, step by step. It is infinite through a blocked tile.
fn price(grid: &Grid, mut at: Tile, tiles: &[Tile]) -> f64 {
    let (mut total, cost) = (0.0, |tile| grid.cost(tile).map_or(f64::INFINITY, f64::from));
    for &tile in tiles {
        while at != tile {
            let (dx, dy) = ((tile.x - at.x).signum(), (tile.y - at.y).signum());
            total += f64::from(dx).hypot(dy.into()) * (cost(at) + cost(at.offset(dx, dy))) / 2.0;
            at = at.offset(dx, dy);
        }
    }
    total
}

/// What a sealed goal costs.
fn sealed_goals() -> anyhow::Result<String> {
    let grid = Grid::from_fn(1024, 1024, |tile| match tile.x {
        1000 => None,
        x => Some(if x % 64 < 8 { 2.0 } else { 1.0 }),
    })?;
    let map = Snapshot::of(&grid);
    map.is_reachable(Tile::new(0, 0), Tile::new(1, 1));
    let started = Instant::now();
    for y in 0..1000 {
        let route = map.route(Tile::new(0, y), black_box(Tile::new(1023, y)));
        ensure!(route.is_err(), "a route crosses the wall");
    }
    Ok(format!("Refusing a sealed goal takes {:.0?}.", started.elapsed() / 1000))
}
