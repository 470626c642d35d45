//! The problem: a map, a start and a goal. Walls painted here never reach the game's level.

use crate::grid::{Grid, Tile, Unpadded};
use crate::level::{GraphFile, Level, Look, MarkerKind};
use crate::search::{Graph, Node, Snapshot};
use glam::Vec2;
use std::sync::Arc;

/// The first goal is within this many tiles, across and down, so that on a huge level the first
/// searches still end at once.
const REACH: i32 = 256;

#[derive(Clone)]
pub enum Map {
    /// The snapshot holds the level's grid with the painted walls.
    Tiles(Arc<Level>, Snapshot),
    Graph(Arc<Graph>),
}

#[derive(Clone)]
pub struct Scene {
    pub title: Option<String>,
    pub hint: Option<String>,
    pub map: Map,
    /// The start and the goal, numbered as a trace numbers them.
    pub ends: [Node; 2],
    /// Counts the changes to the map.
    pub revision: u64,
    /// Counts the drags and clicks, each of which may make many changes.
    pub gesture: u64,
}

impl Scene {
    /// From `start`, or the level's first orc, to a treasure that is neither near nor far.
    pub fn of_level(level: &Level, start: Option<Tile>) -> Self {
        let (grid, map) = (level.grid(), Snapshot::of(level.grid()));
        let markers = || level.spawns().into_iter();
        let orc = || markers().find(|marker| marker.kind == MarkerKind::Player).map(|orc| orc.tile);
        let start = start.filter(|&tile| grid.is_open(tile)).or_else(orc).unwrap_or_default();

        let treasure = level.markers().iter().filter(|marker| marker.kind == MarkerKind::Treasure);
        let mut goals: Vec<Tile> = treasure.map(|marker| marker.tile).collect();
        let near = |tile: Tile| {
            let within = |far: i32| far.clamp(-REACH, REACH);
            start.offset(within(tile.x - start.x), within(tile.y - start.y))
        };
        goals.retain(|&goal| goal != start && near(goal) == goal && map.is_reachable(start, goal));
        goals.sort_by_key(|goal| goal.centre().distance(start.centre()) as u32);
        let far_side = || {
            let across =
                |at: i32, size: u32| size as i32 * if 2 * at < size as i32 { 7 } else { 1 } / 8;
            let far = Tile::new(across(start.x, grid.width()), across(start.y, grid.height()));
            map.regions().nearest(map.regions().at(start)?, near(far)).pop()
        };
        let goal = goals.get(goals.len() / 2).copied().or_else(far_side).unwrap_or(start);
        let ends = [start, goal].map(|tile| node_of(grid, tile));
        let map = Map::Tiles(Arc::new(level.clone()), map);
        Self { title: level.name.clone(), hint: None, map, ends, revision: 0, gesture: 0 }
    }

    pub fn of_graph(file: GraphFile) -> Self {
        let last = file.graph.places().len() as Node - 1;
        let ends = [file.start.unwrap_or(0), file.goal.unwrap_or(last)];
        let map = Map::Graph(Arc::new(file.graph));
        Self { title: file.name, hint: file.hint, map, ends, revision: 0, gesture: 0 }
    }

    pub fn grid(&self) -> Option<&Grid> {
        match &self.map {
            Map::Tiles(_, snapshot) => Some(snapshot.grid()),
            Map::Graph(_) => None,
        }
    }

    /// The tile of a node of a grid.
    #[inline]
    pub fn tile(&self, node: Node) -> Tile {
        self.grid().map_or(Tile::default(), |grid| numbering(grid).tile(node))
    }

    /// The node of a tile, if it is on the grid.
    #[inline]
    pub fn node(&self, tile: Tile) -> Option<Node> {
        self.grid().filter(|grid| grid.contains(tile)).map(|grid| node_of(grid, tile))
    }

    pub fn name(&self, node: Node) -> String {
        match &self.map {
            Map::Tiles(..) => format!("({})", self.tile(node)),
            Map::Graph(graph) => graph.places()[node as usize].name.chars().take(32).collect(),
        }
    }

    #[inline]
    pub fn position(&self, node: Node) -> Vec2 {
        match &self.map {
            Map::Tiles(..) => self.tile(node).centre(),
            Map::Graph(graph) => graph.places()[node as usize].position,
        }
    }

    /// Moves the start (0) or the goal (1), unless onto a blocked tile.
    pub fn move_end(&mut self, end: usize, node: Node) {
        if self.grid().is_none_or(|grid| grid.is_open(self.tile(node))) {
            self.ends[end] = node;
        }
    }

    /// Blocks or opens the tiles along a stroke, except the start and the goal.
    pub fn paint(&mut self, from: Tile, to: Tile, blocks: bool) {
        let Map::Tiles(level, snapshot) = &mut self.map else { return };
        let (mut grid, mut changed) = (snapshot.grid().clone(), false);
        for tile in from.line_to(to) {
            let open_cost = level.grid().cost(tile).unwrap_or(level.costs().grass);
            let cost = (!blocks).then_some(open_cost);
            if grid.contains(tile)
                && grid.cost(tile) != cost
                && !self.ends.contains(&node_of(&grid, tile))
            {
                changed |= grid.set(tile, cost).is_ok();
            }
        }
        if changed {
            *snapshot = Snapshot::of(&grid);
            self.revision += 1;
        }
    }

    pub fn is_painted(&self) -> bool {
        self.revision > 0
            && matches!(&self.map, Map::Tiles(level, map) if level.grid().differences(map.grid()).next().is_some())
    }

    /// Undoes all painting, except where a wall would come back under the start or the goal.
    pub fn clear_paint(&mut self) {
        let ends = self.ends.map(|end| self.tile(end));
        let Map::Tiles(level, snapshot) = &mut self.map else { return };
        let mut grid = level.grid().clone();
        ends.into_iter().for_each(|end| _ = grid.set(end, snapshot.grid().cost(end)));
        *snapshot = Snapshot::of(&grid);
        self.revision += 1;
        self.gesture += 1;
    }

    pub fn set_estimate(&mut self, node: Node, estimate: f64) {
        if let Map::Graph(graph) = &mut self.map {
            self.revision += u64::from(Arc::make_mut(graph).set_estimate(node, estimate).is_ok());
        }
    }

    /// What a tile looks like once painted.
    #[inline]
    pub fn look(&self, tile: Tile) -> Option<Look> {
        let Map::Tiles(level, snapshot) = &self.map else { return None };
        match (level.grid().is_open(tile), snapshot.grid().is_open(tile)) {
            (true, false) => Some(Look::Wall),
            (false, true) => Some(Look::Grass),
            _ => level.terrain_kind(tile).map(|kind| kind.look),
        }
    }
}

#[inline]
pub(super) fn node_of(grid: &Grid, tile: Tile) -> Node {
    numbering(grid).node(tile)
}

#[inline]
fn numbering(grid: &Grid) -> Unpadded {
    Unpadded::new(grid.width(), grid.height())
}
