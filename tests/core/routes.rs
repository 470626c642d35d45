//! The default search against the reference.

use crate::reference::{assert_route, dijkstra, random_grid, random_tile};
use fastrand::Rng;
use orcstar::{Snapshot, Tile};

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
