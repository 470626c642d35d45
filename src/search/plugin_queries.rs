//! What the plugin and the game ask of a snapshot besides routes.

use super::{AStar, Cost, Node, Observer, Outcome, Snapshot, Space, tiles::Tiles};
use crate::{grid::Tile, work::Pace};
use bevy::math::IRect;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A search from each of this many starts is quicker than one flood that reaches them all.
pub(crate) const FEW_STARTS: usize = 16;
/// In a larger area, one tile's bound is not worth looking up after another's.
const LARGEST_AREA: i32 = 4096;

impl Snapshot {
    /// Whether a tile nearer to `goal` than `end` can be reached from `from`.
    pub(crate) fn can_come_nearer(&self, from: Tile, end: Tile, goal: Tile) -> bool {
        let distance = |tile: Tile| {
            (tile.x.abs_diff(goal.x) as u64).pow(2) + (tile.y.abs_diff(goal.y) as u64).pow(2)
        };
        let nearest = self.regions().at(from).map(|region| self.regions().nearest(region, goal));
        nearest.is_none_or(|nearest| distance(nearest[0]) < distance(end))
    }

    /// Whether a way between two tiles that passes one of `areas` might cost less than `cost`.
    pub(crate) async fn may_cost_less(
        &self,
        from: Tile,
        to: Tile,
        cost: f64,
        areas: &[IRect],
    ) -> bool {
        let layout = self.layout();
        let limit = (cost / layout.real_cost(1)) as Cost;
        if limit == 0 || !self.is_reachable(from, to) {
            return limit > 0;
        }
        let landmarks = self.tables().await.and_then(|tables| tables.landmarks());
        let bounds =
            landmarks.map(|landmarks| [from, to].map(|end| self.landmark_bound(landmarks, end)));
        for area in areas {
            let (first, last) = (area.min, area.max - 1);
            let nearest = |tile: Tile| {
                Tile::new(tile.x.clamp(first.x, last.x), tile.y.clamp(first.y, last.y))
            };
            if layout.octile(from, nearest(from)) + layout.octile(nearest(to), to) >= limit {
                continue;
            }
            let is_small = (last.x - first.x + 1) * (last.y - first.y + 1) <= LARGEST_AREA;
            let Some([to_start, to_end]) = bounds.filter(|_| is_small) else { return true };
            let tiles =
                (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Tile::new(x, y)));
            let mut nodes =
                tiles.filter(|&tile| self.is_reachable(from, tile)).map(|tile| layout.node(tile));
            if nodes.any(|node| to_start(node).saturating_add(to_end(node)) < limit) {
                return true;
            }
        }
        false
    }

    /// For each start, the index of the goal that is cheapest to reach and its cost, if it can
    /// reach any.
    pub(crate) async fn nearest_goals(
        &self,
        starts: &[Tile],
        goals: &[Tile],
    ) -> Vec<Option<(usize, f64)>> {
        let (layout, regions, mut nearest) = (self.layout(), self.regions(), Vec::new());
        if starts.len() <= FEW_STARTS {
            for &start in starts {
                let route = self.route_to_nearest_in_slices(start, goals).await.ok();
                nearest.push(route.and_then(|route| {
                    Some((
                        goals.iter().position(|goal| route.waypoints.last() == Some(goal))?,
                        route.cost,
                    ))
                }));
            }
            return nearest;
        }

        let (mut origins, mut sources) = (Origins(vec![0; layout.moves.len()]), Vec::new());
        let (mut has_goal, mut pace) = (vec![false; regions.sizes().len()], Pace::default());
        for (index, &goal) in (0..).zip(goals) {
            if let Some(region) = regions.at(goal) {
                (has_goal[region as usize], origins.0[layout.node(goal) as usize]) = (true, index);
                sources.push(layout.node(goal));
            }
        }
        let (mut is_start, mut left) = (vec![false; layout.moves.len()], 0);
        let is_joined =
            |tile: Tile| regions.at(tile).is_some_and(|region| has_goal[region as usize]);
        for &start in starts {
            left += usize::from(
                is_joined(start)
                    && !std::mem::replace(&mut is_start[layout.node(start) as usize], true),
            );
            pace.after(1).await;
        }
        let (mut astar, tiles) = (AStar::lend(), Tiles { layout, goal: None, estimate: |_| 0 });
        if left > 0 {
            let flood = UntilAllClosed { space: tiles, is_start: &is_start, left: left.into() };
            astar.search_in_slices(&flood, &sources, &mut origins).await;
        }
        for &start in starts {
            nearest.push(is_joined(start).then(|| layout.node(start)).and_then(|node| {
                Some((origins.0[node as usize] as usize, layout.real_cost(astar.cost_to(node)?)))
            }));
            pace.after(1).await;
        }
        nearest
    }
}

/// For each node, the index of the source that its best way comes from.
struct Origins(Vec<u32>);

impl Observer for Origins {
    #[inline]
    fn reached(&mut self, node: Node, parent: Node, _g: Cost, _h: Cost, outcome: Outcome) {
        if outcome != Outcome::Skipped {
            self.0[node as usize] = self.0[parent as usize];
        }
    }
}

/// A space whose search ends with the last of some nodes.
struct UntilAllClosed<'a, S> {
    space: S,
    is_start: &'a [bool],
    left: AtomicUsize,
}

impl<S: Space> Space for UntilAllClosed<'_, S> {
    fn node_count(&self) -> usize {
        self.space.node_count()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, parent: Node, visit: impl FnMut(Node, Cost)) {
        self.space.neighbours(node, parent, visit);
    }

    fn estimate(&self, _node: Node) -> Cost {
        0
    }

    fn is_goal(&self, node: Node) -> bool {
        self.is_start[node as usize] && self.left.fetch_sub(1, Relaxed) == 1
    }

    fn typical_step(&self) -> Cost {
        self.space.typical_step()
    }
}
