//! What the plugin and the game ask of a snapshot besides routes.

use super::{AStar, Cost, Node, Observer, Outcome, Route, Snapshot, Space, tiles::Tiles};
use crate::{
    grid::Tile,
    work::{Lent, Pace},
};
use bevy::math::IRect;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A search from each of this many starts is quicker than one flood that reaches them all.
pub(crate) const FEW_STARTS: usize = 16;
/// In a larger area, one tile's bound is not worth looking up after another's.
const LARGEST_AREA: i32 = 4096;

impl Snapshot {
    /// Whether a tile nearer to `goal` than `end` can be reached from `from`.
    pub(crate) fn can_come_nearer(&self, from: Tile, end: Tile, goal: Tile) -> bool {
        let nearest = self.regions().at(from).map(|region| self.regions().nearest(region, goal));
        nearest.is_none_or(|nearest| nearest[0].distance_squared(goal) < end.distance_squared(goal))
    }

    /// Whether a way between two tiles that passes `area` might cost less than `cost`.
    pub(crate) async fn may_cost_less(&self, from: Tile, to: Tile, cost: f64, area: IRect) -> bool {
        let (layout, last) = (self.layout(), area.max - 1);
        let limit = (cost / layout.real_cost(1)) as Cost;
        let nearest = |tile: Tile| {
            Tile::new(tile.x.clamp(area.min.x, last.x), tile.y.clamp(area.min.y, last.y))
        };
        if layout.octile(from, nearest(from)) + layout.octile(nearest(to), to) >= limit {
            return false;
        }
        let landmarks = self.tables().await.and_then(|tables| tables.landmarks());
        let can_tell = area.width() * area.height() <= LARGEST_AREA && self.is_reachable(from, to);
        let Some(landmarks) = landmarks.filter(|_| can_tell) else { return true };
        let [to_start, to_end] = [from, to].map(|end| self.landmark_bound(landmarks, end));
        let mut nodes = tiles_of(area)
            .filter(|&tile| self.is_reachable(from, tile))
            .map(|tile| layout.node(tile));
        nodes.any(|node| to_start(node).saturating_add(to_end(node)) < limit)
    }

    /// The cheapest ways from `areas` to every tile: one search that serves many walkers.
    pub(crate) async fn flood_from(&self, areas: &[IRect]) -> AreaFlood<'_> {
        let (layout, mut astar) = (self.layout(), AStar::lend());
        let open =
            areas.iter().flat_map(|&area| tiles_of(area)).filter(|&tile| self.grid().is_open(tile));
        let sources: Vec<Node> = open.map(|tile| layout.node(tile)).collect();
        astar
            .search_in_slices(&Tiles { layout, goal: None, estimate: |_| 0 }, &sources, &mut ())
            .await;
        AreaFlood { map: self, astar }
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

pub(crate) fn tiles_of(area: IRect) -> impl Iterator<Item = Tile> {
    (area.min.y..area.max.y)
        .flat_map(move |y| (area.min.x..area.max.x).map(move |x| Tile::new(x, y)))
}

/// See [`Snapshot::flood_from`].
pub(crate) struct AreaFlood<'a> {
    map: &'a Snapshot,
    astar: Lent<AStar>,
}

impl AreaFlood<'_> {
    /// The cheapest route from a tile to the areas.
    pub fn route_from(&self, tile: Tile) -> Option<Route> {
        let layout = self.map.layout();
        let node = self.map.grid().is_open(tile).then(|| layout.node(tile))?;
        let cost = layout.real_cost(self.astar.cost_to(node)?);
        let mut route =
            Route::from_way_back(self.astar.way_back(node).map(|node| layout.tile(node)), 0);
        route.waypoints.reverse();
        Some(Route { cost, ..route })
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
