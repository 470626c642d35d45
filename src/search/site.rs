//! The ground around a goal, in the order in which a group fills it.

use super::{Node, Prices, Snapshot, flood::Flood};
use crate::{
    grid::{Grid, Tile},
    work::Pace,
};
use std::collections::HashMap;

/// A passage this many tiles wide is no doorway.
const WIDE: i32 = 4;

/// A tile near a goal.
pub(crate) struct Spot {
    pub tile: Tile,
    /// Its distance in steps, with what doorways add.
    pub rank: f32,
    /// The next tile on the way to the goal.
    pub inwards: Tile,
}

impl Snapshot {
    /// The `count` tiles nearest to `goal` on foot, from the best place to stand to
    /// the worst. Doorways, and all that lies past one, count as `surcharge` steps further.
    pub(crate) async fn site(&self, goal: Tile, count: usize, surcharge: f32) -> Vec<Spot> {
        let (layout, grid) = (self.layout(), self.grid());
        let Some(ground) = grid.cost(goal) else { return Vec::new() };
        let flood = Flood::new([(self, Prices::default())], count);
        let (closed, astar) = flood.within(&[layout.node(goal)], f64::INFINITY).await;

        // The width at each tile, and the doors on the way to it.
        let mut ways: HashMap<Node, (i32, f32)> = HashMap::new();
        let (mut tiles, mut pace) = (Vec::new(), Pace::default());
        for (_, tile, cost) in closed {
            let node = layout.node(tile);
            let here = width(grid, tile);
            let parent = astar.way_back(node).nth(1);
            let way = parent.map(|parent| ways[&parent]);
            let doors = way.map_or(0.0, |(width, doors)| doors + f32::from(here < width));
            ways.insert(node, (here, doors));
            let beside = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(dx, dy)| tile.offset(dx, dy));
            let is_in_the_way = tile != goal
                && beside.into_iter().any(|next| grid.is_open(next) && width(grid, next) != here);
            let steps = cost as f32 / ground;
            let rank = steps + surcharge * (doors + f32::from(is_in_the_way));
            tiles.push(Spot {
                tile,
                rank,
                inwards: parent.map_or(tile, |parent| layout.tile(parent)),
            });
            pace.after(16).await;
        }
        tiles.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        tiles
    }
}

/// The width of the passage that a tile lies in, up to [`WIDE`]. Much dearer ground is as a wall.
fn width(grid: &Grid, tile: Tile) -> i32 {
    grid.passage_width(tile, WIDE, grid.cost(tile).map_or(0.0, |cost| 3.0 * cost.max(1.0)))
}
