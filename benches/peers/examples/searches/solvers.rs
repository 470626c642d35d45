//! Each library behind one signature: given a map, a function from two tiles to a route.

use orcstar::{
    Grid, Snapshot, Tile,
    search::{Algorithm, Options},
};

/// Gives tiles along a route, each straight or at 45° from the last, with or without the start.
pub type Solve = Box<dyn Fn(Tile, Tile) -> Option<Vec<Tile>>>;

/// A column of the table.
pub struct Solver {
    pub title: &'static str,
    /// Whether a cost other than the shortest, higher or lower, is a fault.
    pub exact: bool,
    pub takes_costs: bool,
    /// Does what the library does once for a map. It is not timed.
    pub load: fn(&Snapshot) -> Solve,
}

/// The first is the baseline.
pub const SOLVERS: &[Solver] = &[
    Solver { title: "`pathfinding`", exact: true, takes_costs: true, load: pathfinding },
    Solver {
        title: "`grid_pathfinding`",
        exact: false,
        takes_costs: false,
        load: grid_pathfinding,
    },
    #[cfg(feature = "northstar")]
    Solver { title: "`bevy_northstar`", exact: false, takes_costs: true, load: northstar },
    Solver {
        title: "`astar`",
        exact: true,
        takes_costs: true,
        load: |map| ours(map, Algorithm::AStar),
    },
    Solver {
        title: "`jps`",
        exact: true,
        takes_costs: false,
        load: |map| ours(map, Algorithm::Jps),
    },
    Solver {
        title: "`auto`",
        exact: true,
        takes_costs: true,
        load: |map| ours(map, Algorithm::Auto),
    },
];

fn ours(map: &Snapshot, algorithm: Algorithm) -> Solve {
    let options = Options::from(algorithm);
    // Only `auto` sees the prepared snapshot.
    let map = if algorithm == Algorithm::Auto { map.clone() } else { Snapshot::of(map.grid()) };
    map.prepare_for(&options);
    Box::new(move |from, to| Some(map.route_with(from, to, &options).ok()?.waypoints))
}

fn cheapest(grid: &Grid) -> f32 {
    grid.tiles().filter_map(|tile| grid.cost(tile)).fold(f32::INFINITY, f32::min)
}

/// Its `astar` at its best: whole-number costs, a flat padded array, and no allocation for a
/// node's successors.
fn pathfinding(map: &Snapshot) -> Solve {
    const STRAIGHT: u64 = 13_860;
    const DIAGONAL: u64 = 19_601;
    const MOVES: [(i32, i32); 8] =
        [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
    let (grid, whole) = (map.grid(), |cost: f32| (cost * 65_536.0).round() as u32);
    let stride = grid.width() as i32 + 2;
    let padded = (-1..=grid.height() as i32).flat_map(|y| (-1..stride - 1).map(move |x| (x, y)));
    let weights: Vec<u32> = padded.map(|xy| grid.cost(xy.into()).map_or(0, whole)).collect();
    let lightest = u64::from(whole(cheapest(grid)));

    Box::new(move |from, to| {
        let weight = |x: i32, y: i32| u64::from(weights[((y + 1) * stride + x + 1) as usize]);
        let successors = |&Tile { x, y }: &Tile| {
            MOVES.into_iter().filter_map(move |(dx, dy)| {
                let there = weight(x + dx, y + dy);
                let length = if dx != 0 && dy != 0 { DIAGONAL } else { STRAIGHT };
                (there > 0 && weight(x + dx, y) > 0 && weight(x, y + dy) > 0)
                    .then(|| (Tile::new(x + dx, y + dy), length * (weight(x, y) + there)))
            })
        };
        let octile = |tile: &Tile| {
            let (dx, dy) = (u64::from(tile.x.abs_diff(to.x)), u64::from(tile.y.abs_diff(to.y)));
            2 * lightest * (dx.max(dy) * STRAIGHT + dx.min(dy) * (DIAGONAL - STRAIGHT))
        };
        Some(pathfinding::prelude::astar(&from, successors, octile, |&tile| tile == to)?.0)
    })
}

/// Jump point search that cuts corners, so its routes can be shorter than the shortest legal one.
fn grid_pathfinding(map: &Snapshot) -> Solve {
    use grid_util::{grid::ValueGrid, point::Point};
    let (width, height) = (map.grid().width() as usize, map.grid().height() as usize);
    let mut grid = grid_pathfinding::PathingGrid::new(width, height, true);
    for tile in map.grid().tiles().filter(|&tile| map.grid().is_open(tile)) {
        grid.set(tile.x, tile.y, false);
    }
    grid.initialize();
    grid.generate_components();
    Box::new(move |from, to| {
        let [from, to] = [from, to].map(|tile| Point::new(tile.x, tile.y));
        let points = grid.get_waypoints_single_goal(from, to, false)?;
        Some(points.into_iter().map(|point| Tile::new(point.x, point.y)).collect())
    })
}

/// Refined HPA* in chunks of 16, with no corners cut.
#[cfg(feature = "northstar")]
fn northstar(map: &Snapshot) -> Solve {
    use bevy_northstar::prelude::{GridSettingsBuilder, Nav, OrdinalGrid, PathfindArgs, filter};
    let (ours, cell) = (map.grid(), |tile: Tile| (tile.x as u32, tile.y as u32, 0).into());
    let [width, height] = [ours.width(), ours.height()].map(|side| side.next_multiple_of(16));
    let settings = GridSettingsBuilder::new_2d(width, height).chunk_size(16).default_impassable();
    let mut grid =
        OrdinalGrid::new(&settings.add_neighbor_filter(filter::NoCornerCuttingFlat).build());
    let cheapest = cheapest(ours);
    for (tile, cost) in ours.tiles().filter_map(|tile| Some((tile, ours.cost(tile)?))) {
        grid.set_nav(cell(tile), Nav::Passable((cost / cheapest).round() as u32));
    }
    grid.build();
    Box::new(move |from, to| {
        let path = grid.pathfind(&mut PathfindArgs::new(cell(from), cell(to)).refined())?;
        Some(path.path().iter().map(|cell| Tile::new(cell.x as i32, cell.y as i32)).collect())
    })
}
