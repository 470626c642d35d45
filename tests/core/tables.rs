//! Prepared tables: they change no cost, and keep to their budget.

use crate::reference::{assert_route, dijkstra, random_tile};
use fastrand::Rng;
use orcstar::{Grid, NoRoute, Route, Snapshot, Tile, search::Algorithm};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Open ground with boxes and diamonds of wall on it, and of mud if `muddy`.
pub fn landscape(rng: &mut Rng, side: u32, muddy: bool) -> Grid {
    let mut grid = Grid::new(side, side).unwrap();
    for _ in 0..rng.u32(2..side / 2) {
        let (centre, is_box) = (random_tile(rng, &grid), rng.bool());
        let (across, down) = (rng.i32(0..7), rng.i32(0..7));
        let cost = (muddy && rng.bool()).then(|| [0.3, 0.5, 2.0, 4.0][rng.usize(..4)]);
        for tile in grid.tiles() {
            let (dx, dy) = ((tile.x - centre.x).abs(), (tile.y - centre.y).abs());
            if if is_box { dx <= across && dy <= down } else { dx + dy <= across } {
                grid.set(tile, cost).unwrap();
            }
        }
    }
    grid
}

pub fn assert_routes_from(map: &Snapshot, from: Tile, goals: impl Iterator<Item = Tile>) {
    let costs = dijkstra(map.grid(), from);
    for to in goals {
        match costs.get(&to) {
            Some(&cost) => assert_route(map.grid(), &map.route(from, to).unwrap(), from, to, cost),
            None => assert!(map.route(from, to).is_err()),
        }
    }
}

#[test]
fn prepared_routes_to_every_tile_cost_what_dijkstra_says() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..90 {
        let side = rng.u32(20..70);
        let map = Snapshot::of(&landscape(rng, side, round % 3 == 0));
        map.prepare();
        assert_routes_from(&map, random_tile(rng, map.grid()), map.grid().tiles());
    }
}

#[test]
fn preparing_can_be_given_up_at_any_point_and_taken_up_again() {
    let rng = &mut Rng::with_seed(3);
    for muddy in [false, true] {
        for patience in (0..).map(|round| round * round) {
            let grid = landscape(&mut Rng::with_seed(3), if muddy { 60 } else { 200 }, muddy);
            let (map, asked) = (Snapshot::of(&grid), AtomicUsize::new(0));
            map.prepare_while(&|| asked.fetch_add(1, Relaxed) < patience);
            if map.is_prepared() {
                assert!(patience > 20, "it asked only {asked:?} times");
                break;
            }
            assert!(asked.into_inner() <= patience + 2, "it went on after being told to stop");
            map.prepare();
            assert!(map.is_prepared());
            let from = random_tile(rng, &grid);
            assert_routes_from(&map, from, (0..5).map(|_| random_tile(rng, &grid)));
        }
    }
}

#[test]
fn tables_save_most_of_the_work_within_64_bytes_a_tile() {
    let rng = &mut Rng::with_seed(4);
    let noise = Grid::from_fn(128, 128, |_| (rng.f32() > 0.2).then_some(1.0)).unwrap();
    for grid in [noise, landscape(rng, 128, false), landscape(rng, 128, true)] {
        let map = Snapshot::of(&grid);
        let trips: Vec<_> =
            (0..100).map(|_| (random_tile(rng, &grid), random_tile(rng, &grid))).collect();
        let work = |search: &dyn Fn(Tile, Tile) -> Result<Route, NoRoute>| {
            trips
                .iter()
                .filter_map(|&(from, to)| Some(search(from, to).ok()?.expanded))
                .sum::<usize>()
        };
        let plain = work(&|from, to| map.route_with(from, to, &Algorithm::AStar.into()));
        let unprepared_bytes = map.table_bytes();
        map.prepare();
        assert!(4 * work(&|from, to| map.route(from, to)) < plain);
        assert!((unprepared_bytes + 1..=64 * 128 * 128).contains(&map.table_bytes()));
    }
}

#[test]
fn a_map_of_one_cost_gets_hub_labels() {
    // A wall with a gap at one end, then one with a gap at the other, and so on.
    let is_wall = |tile: Tile| tile.x % 4 == 3 && tile.y != if tile.x % 8 == 3 { 0 } else { 99 };
    let map =
        Snapshot::of(&Grid::from_fn(400, 100, |tile| (!is_wall(tile)).then_some(1.0)).unwrap());
    map.prepare();
    let route = map.route(Tile::new(0, 50), Tile::new(398, 50)).unwrap();
    // Any search would close each of the corners on the way.
    assert!(route.waypoints.len() > 200 && route.expanded < 10, "{}", route.expanded);
}
