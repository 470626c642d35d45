//! The default search against the reference.

use crate::reference::{assert_route, dijkstra, random_grid, random_tile};
use fastrand::Rng;
use orcstar::{Grid, Snapshot, Tile};

#[test]
fn routes_cost_what_dijkstra_says() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..400 {
        // Some are wider than a word of bits.
        let grid = random_grid(rng, if round % 20 == 0 { 150 } else { 40 });
        let (map, from) = (Snapshot::of(&grid), random_tile(rng, &grid));
        let costs = dijkstra(&grid, from);
        for query in 0..40 {
            if query == 20 {
                map.prepare();
            }
            let to = random_tile(rng, &grid);
            match costs.get(&to) {
                Some(&cost) => assert_route(&grid, &map.route(from, to).unwrap(), from, to, cost),
                None => assert!(map.route(from, to).is_err()),
            }
        }
    }
}

#[test]
fn an_unreachable_goal_leads_to_the_cheapest_of_the_nearest_tiles() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..300 {
        let grid = random_grid(rng, 20);
        let from = random_tile(rng, &grid);
        let to = random_tile(rng, &grid).offset(rng.i32(-3..3), rng.i32(-3..3));
        let gap = |tile: Tile| (tile.x - to.x).pow(2) + (tile.y - to.y).pow(2);
        let costs = dijkstra(&grid, from);
        let best = costs.iter().map(|(&tile, cost)| (gap(tile), cost.to_bits())).min();
        let route = Snapshot::of(&grid).route_towards(from, to);
        assert_eq!(route.is_ok(), best.is_some());
        if let (Ok(route), Some((nearest, cost))) = (route, best) {
            let end = *route.waypoints.last().unwrap();
            assert_eq!(gap(end), nearest);
            assert_route(&grid, &route, from, end, f64::from_bits(cost));
        }
    }
}

#[test]
fn the_nearest_of_several_goals_is_the_cheapest_to_reach() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..300 {
        let grid = random_grid(rng, 30);
        let (map, from) = (Snapshot::of(&grid), random_tile(rng, &grid));
        let costs = dijkstra(&grid, from);
        for count in [0, 1, 2, 5, 60, 3, 40] {
            if count == 3 {
                map.prepare();
            }
            let goals: Vec<_> = (0..count).map(|_| random_tile(rng, &grid).offset(1, 0)).collect();
            let best = goals.iter().filter_map(|goal| costs.get(goal).copied()).reduce(f64::min);
            let route = map.route_to_nearest(from, &goals);
            assert_eq!(route.is_ok(), best.is_some());
            if let (Ok(route), Some(cost)) = (route, best) {
                let end = *route.waypoints.last().unwrap();
                assert!(goals.contains(&end));
                assert_route(&grid, &route, from, end, cost);
            }
        }
    }
}

#[test]
fn a_batch_gives_each_trip_its_own_answer_in_order() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..10 {
        let grid = random_grid(rng, 60);
        let trips: Vec<_> =
            (0..100).map(|_| (random_tile(rng, &grid), random_tile(rng, &grid))).collect();
        let map = Snapshot::of(&grid);
        let together = map.routes(&trips);
        assert_eq!(together, Vec::from_iter(trips.iter().map(|&(from, to)| map.route(from, to))));
    }
}

#[test]
fn the_longest_maps_are_crossed_at_the_extreme_costs() {
    for (width, height) in [(Grid::MAX_SIDE, 3), (3, Grid::MAX_SIDE)] {
        for [first, rest] in [[1000.0, 1000.0], [0.01, 0.01], [0.01, 1000.0]] {
            let (from, to) = (Tile::new(0, 0), Tile::new(width as i32 - 1, height as i32 - 1));
            let grid = Grid::from_fn(width, height, |tile| match (tile.x, tile.y) {
                (0, 0) => Some(first),
                (1, 1) => None,
                _ => Some(rest),
            });
            let map = Snapshot::of(&grid.unwrap());
            let cost = dijkstra(map.grid(), from)[&to];
            assert_route(map.grid(), &map.route(from, to).unwrap(), from, to, cost);
            map.prepare();
            assert_route(map.grid(), &map.route(from, to).unwrap(), from, to, cost);
        }
    }
}

#[test]
fn costs_that_nearly_tie_beside_huge_ones_give_the_cheapest_route_at_its_true_cost() {
    let rng = &mut Rng::with_seed(5);
    for costs in [[0.01, 0.011, 1000.0, 999.99], [0.01, 0.010_01, 0.012_345, 1000.0]] {
        let grid = Grid::from_fn(40, 40, |_| rng.choice(costs)).unwrap();
        let (map, from) = (Snapshot::of(&grid), random_tile(rng, &grid));
        for (to, cost) in dijkstra(&grid, from) {
            assert_route(&grid, &map.route(from, to).unwrap(), from, to, cost);
            map.prepare();
        }
    }
}

#[test]
fn a_search_that_has_not_reached_a_node_knows_no_way_to_it() {
    let astar = orcstar::search::AStar::default();
    assert!(astar.cost_to(7).is_none() && astar.way_back(7).next().is_none());
}
