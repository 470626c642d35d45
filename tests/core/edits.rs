//! A snapshot takes over the work of those before it, and is as right as one made from nothing.

use crate::{
    reference::{dijkstra, random_grid, random_tile},
    tables::{assert_routes_from, landscape},
};
use fastrand::Rng;
use orcstar::{
    Grid, Snapshot, Tile,
    motion::{Size, Views},
    search::{Algorithm, FlowField},
};

/// Blocks, opens, reprices or restores a tile, a box, or a line across the map.
fn edit(rng: &mut Rng, grid: &mut Grid, original: &Grid, costs: &[Option<f32>]) {
    let corner = random_tile(rng, grid);
    let (across, down) = match rng.u32(..12) {
        0 => (200, 0),
        1 => (0, 200),
        2..6 => (rng.i32(0..3), rng.i32(0..3)),
        _ => (0, 0),
    };
    let new = rng.bool().then(|| costs[rng.usize(..costs.len())]);
    for tile in grid.tiles() {
        if (tile.x - corner.x).abs() <= across && (tile.y - corner.y).abs() <= down {
            grid.set(tile, new.unwrap_or(original.cost(tile))).unwrap();
        }
    }
}

/// Some maps are only built on, some dug too, and some get other costs.
fn scene(rng: &mut Rng, round: usize) -> (Grid, &'static [Option<f32>]) {
    let grid = match round % 3 {
        0 => random_grid(rng, 70),
        kind => landscape(rng, 70, kind == 2),
    };
    let costs: [&[Option<f32>]; 4] = [
        &[None],
        &[None, Some(1.0)],
        &[None, Some(3.0)],
        &[None, Some(1.0), Some(0.2), Some(0.77), Some(9.0)],
    ];
    (grid, costs[round / 3 % 4])
}

#[test]
fn routes_stay_the_cheapest_through_edits_of_every_kind() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..48 {
        let (mut grid, costs) = scene(rng, round);
        let (original, mut held) = (grid.clone(), Snapshot::of(&grid));
        held.prepare();
        for _ in 0..25 {
            (0..rng.usize(1..4)).for_each(|_| edit(rng, &mut grid, &original, costs));
            let map = Snapshot::of(&grid);
            if rng.u32(..20) == 0 {
                map.prepare();
            }
            assert_routes_from(
                &map,
                random_tile(rng, &grid),
                (0..30).map(|_| random_tile(rng, &grid)),
            );
            if rng.u32(..6) == 0 {
                assert_routes_from(
                    &held,
                    random_tile(rng, &grid),
                    (0..10).map(|_| random_tile(rng, &grid)),
                );
                held = map;
            }
        }
    }
}

#[test]
fn regions_fields_and_jumps_follow_edits() {
    let rng = &mut Rng::with_seed(2);
    for round in 0..36 {
        let (mut grid, costs) = scene(rng, round);
        let original = grid.clone();
        for _ in 0..20 {
            edit(rng, &mut grid, &original, costs);
            let (map, from) = (Snapshot::of(&grid), random_tile(rng, &grid));
            let (truth, field) = (dijkstra(&grid, from), FlowField::whole(&map, from));
            for tile in grid.tiles() {
                assert_eq!(map.is_reachable(from, tile), truth.contains_key(&tile));
                assert_eq!(field.at(tile).is_some(), grid.is_open(tile));
                let is_right = |&cost: &f64| {
                    (f64::from(field.at(tile).unwrap().cost) - cost).abs() <= 1e-6 * cost
                };
                assert!(truth.get(&tile).is_none_or(is_right));
            }
            // Jump point search runs just where all open tiles cost the same.
            let anew = Grid::from_fn(grid.width(), grid.height(), |tile| grid.cost(tile)).unwrap();
            let to = random_tile(rng, &grid);
            let [patched, fresh] = [map, Snapshot::of(&anew)]
                .map(|map| map.route_with(from, to, &Algorithm::Jps.into()));
            assert_eq!(patched, fresh);
        }
    }
}

#[test]
fn the_routes_of_each_width_of_body_stay_the_cheapest_through_edits() {
    let rng = &mut Rng::with_seed(3);
    for round in 0..24 {
        let (mut grid, costs) = scene(rng, round);
        let (original, span) = (grid.clone(), [2, 2, 3, 4, 8][round % 5]);
        let (size, mut views) = (Size::new(span as f32 / 2.0), Views::of(&grid));
        views.for_size(size).prepare();
        for _ in 0..12 {
            edit(rng, &mut grid, &original, costs);
            views = views.after_edits(&grid);
            let view = views.for_size(size);
            for block in grid.tiles() {
                let tiles = (0..span * span).map(|n| grid.cost(block.offset(n % span, n / span)));
                let mean = tiles.sum::<Option<f32>>().map(|sum| sum / (span * span) as f32);
                let miss =
                    mean.zip(view.grid().cost(block)).map(|(mean, cost)| (mean / cost - 1.0).abs());
                assert!(
                    miss.map_or(mean.or(view.grid().cost(block)).is_none(), |miss| miss < 1e-5)
                );
            }
            assert_routes_from(
                view,
                random_tile(rng, &grid),
                (0..20).map(|_| random_tile(rng, &grid)),
            );
        }
    }
}

#[test]
fn tables_still_save_most_of_the_work_after_edits() {
    let rng = &mut Rng::with_seed(4);
    for (muddy, costs) in [(false, &[None][..]), (true, &[None, Some(0.3), Some(1.0), Some(4.0)])] {
        let mut grid = landscape(rng, 200, muddy);
        // Long walls, of which the octile distance knows nothing.
        for y in 0..170 {
            [(60, y), (130, 199 - y)]
                .into_iter()
                .for_each(|tile| grid.set(tile.into(), None).unwrap());
        }
        Snapshot::of(&grid).prepare();
        let (mut with, mut without) = (0, 0);
        for _ in 0..200 {
            grid.set(random_tile(rng, &grid), costs[rng.usize(..costs.len())]).unwrap();
            let (map, from, to) =
                (Snapshot::of(&grid), random_tile(rng, &grid), random_tile(rng, &grid));
            let plain = if muddy { Algorithm::AStar } else { Algorithm::Jps };
            with += map.route(from, to).map_or(0, |route| route.expanded);
            without += map.route_with(from, to, &plain.into()).map_or(0, |route| route.expanded);
        }
        assert!(3 * with < 2 * without, "{with} against {without}");
    }
}

#[test]
fn threads_search_different_versions_of_one_grid_at_once() {
    let original = landscape(&mut Rng::with_seed(5), 60, true);
    Snapshot::of(&original).prepare();
    std::thread::scope(|scope| {
        for seed in 0..6 {
            let (mut grid, original) = (original.clone(), &original);
            scope.spawn(move || {
                let rng = &mut Rng::with_seed(seed);
                for _ in 0..30 {
                    edit(rng, &mut grid, original, &[None, Some(0.3), Some(1.0)]);
                    assert_routes_from(
                        &Snapshot::of(&grid),
                        random_tile(rng, &grid),
                        (0..10).map(|_| random_tile(rng, &grid)),
                    );
                }
            });
        }
    });
}

#[test]
fn a_grid_so_dear_that_its_weights_must_coarsen_does_so_when_an_edit_makes_it_so() {
    let mut grid =
        Grid::from_fn(400, 400, |tile| Some(if tile.y < 146 { 1000.0 } else { 0.5 })).unwrap();
    Snapshot::of(&grid).prepare();
    for y in 146..149 {
        (0..400).for_each(|x| grid.set(Tile::new(x, y), Some(1000.0)).unwrap());
        let cost = Snapshot::of(&grid).route(Tile::new(0, 0), Tile::new(0, 399)).unwrap().cost;
        assert_eq!(cost, 1000.0 * (f64::from(y) + 0.5) + 0.5 * (398.5 - f64::from(y)));
    }
}

#[test]
fn a_trial_edit_of_a_clone_leaves_the_grid_its_tables() {
    let is_wall = |tile: Tile| {
        tile.x % 20 == 19 && (tile.y + 7 * tile.x) % 100 != 0 && tile.y % 10 != 0
            || tile.x == 99 && tile.y != 0
    };
    let mut grid = Grid::from_fn(200, 100, |tile| (!is_wall(tile)).then_some(1.0)).unwrap();
    let work = |grid: &Grid| {
        Snapshot::of(grid).route(Tile::new(0, 90), Tile::new(198, 90)).unwrap().expanded
    };
    let plain = work(&grid);
    Snapshot::of(&grid).prepare();
    for x in 0..3 {
        grid.set(Tile::new(x, 50), None).unwrap();
        assert!(2 * work(&grid) < plain);
        let mut trial = grid.clone();
        trial.set(Tile::new(99, 90), Some(1.0)).unwrap();
        work(&trial);
    }
}
