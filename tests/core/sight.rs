//! Line of sight against plain geometry.

use crate::reference::{random_grid, random_tile};
use fastrand::Rng;
use orcstar::Tile;

/// Whether the line between two centres touches a tile's square, edges and corners included.
fn touches(from: Tile, to: Tile, tile: Tile) -> bool {
    let between = |a: i32, b: i32, value| (a.min(b)..=a.max(b)).contains(&value);
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let across = (tile.x - from.x) * dy - (tile.y - from.y) * dx;
    between(from.x, to.x, tile.x)
        && between(from.y, to.y, tile.y)
        && 2 * across.abs() <= dx.abs() + dy.abs()
}

#[test]
fn two_tiles_see_each_other_if_the_line_touches_no_blocked_tile() {
    let (rng, mut seen) = (&mut Rng::with_seed(1), 0);
    for _ in 0..300 {
        let grid = random_grid(rng, 14);
        for _ in 0..50 {
            let (from, to) = (random_tile(rng, &grid), random_tile(rng, &grid));
            let clear = grid.tiles().all(|tile| grid.is_open(tile) || !touches(from, to, tile));
            assert_eq!(grid.line_of_sight(from, to), clear, "{from} to {to} on {grid:?}");
            assert!(!grid.line_of_sight(from, Tile::new(i32::MIN, to.y)));
            seen += usize::from(clear);
        }
    }
    assert!((2000..13_000).contains(&seen));
}

#[test]
fn a_line_to_a_point_off_the_grid_is_blocked_however_far_that_is() {
    let (grid, inside) = (orcstar::Grid::new(5, 5).unwrap(), Tile::new(2, 2).centre());
    for far in [5.5, -0.5, 2e9, -1e12, f32::MAX, f32::INFINITY, f32::NAN] {
        for outside in [inside.with_x(far), inside.with_y(far)] {
            for (from, to) in [(inside, outside), (outside, inside)] {
                assert_eq!(
                    (grid.line_cost(from, to), grid.is_clear(from, to, 0.1)),
                    (f32::INFINITY, false),
                    "{far}"
                );
            }
        }
    }
}
