//! What is searched: a map, a start and a goal.

use crate::grid::{Grid, Tile, Unpadded};
use crate::level::{GraphFile, Level, MarkerKind, TerrainKind};
use crate::search::{Graph, Node, Snapshot};
use glam::Vec2;
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

/// The first goal is within this many tiles, across and down, so that on a huge level the first
/// searches still end at once.
const REACH: i32 = 256;

/// What a route leads over.
#[derive(Clone)]
pub enum Map {
    /// A level's ground, with nobody on it.
    Tiles(Arc<Level>),
    /// A graph of one node at least.
    Graph(Arc<Graph>),
}

/// A map and the two ends of a route. Cloning one is instant.
#[derive(Clone)]
pub struct Problem {
    /// What the route leads over.
    pub map: Map,
    /// The start and the goal, numbered as a trace numbers them.
    pub ends: [Node; 2],
    /// Tells this state of the map from every other.
    pub revision: u64,
}

impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        (self.revision, self.ends) == (other.revision, other.ends)
    }
}

/// A number that it has not given before.
pub(super) fn serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Problem {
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
        let ends = [start, goal].map(|tile| numbering(grid).node(tile));
        Self { map: Map::Tiles(Arc::new(level.bare())), ends, revision: serial() }
    }

    /// Between the file's ends, or its first node and its last.
    pub fn of_graph(file: &GraphFile) -> Self {
        let last = file.graph.places().len() as Node - 1;
        let ends = [file.start.unwrap_or(0), file.goal.unwrap_or(last)];
        Self { map: Map::Graph(Arc::new(file.graph.clone())), ends, revision: serial() }
    }

    /// Its level, unless it is on a graph.
    #[inline]
    pub fn level(&self) -> Option<&Level> {
        if let Map::Tiles(level) = &self.map { Some(level) } else { None }
    }

    /// That level's costs.
    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        self.level().map(Level::grid)
    }

    /// Its graph, unless it is on tiles.
    pub fn graph(&self) -> Option<&Graph> {
        if let Map::Graph(graph) = &self.map { Some(graph) } else { None }
    }

    /// How many nodes it has, blocked tiles included.
    pub fn node_count(&self) -> usize {
        match &self.map {
            Map::Tiles(level) => level.grid().width() as usize * level.grid().height() as usize,
            Map::Graph(graph) => graph.places().len(),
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
        self.grid().filter(|grid| grid.contains(tile)).map(|grid| numbering(grid).node(tile))
    }

    /// What a node is called in a sentence or a table.
    pub fn name(&self, node: Node) -> String {
        match &self.map {
            Map::Tiles(..) => format!("({})", self.tile(node)),
            Map::Graph(graph) => graph.places()[node as usize].name.chars().take(32).collect(),
        }
    }

    /// Where a node is drawn.
    #[inline]
    pub fn position(&self, node: Node) -> Vec2 {
        match &self.map {
            Map::Tiles(..) => self.tile(node).centre(),
            Map::Graph(graph) => graph.places()[node as usize].position,
        }
    }

    /// What covers a tile.
    #[inline]
    pub fn terrain(&self, tile: Tile) -> Option<&TerrainKind> {
        self.level()?.terrain_kind(tile)
    }
}

#[inline]
fn numbering(grid: &Grid) -> Unpadded {
    Unpadded::new(grid.width(), grid.height())
}
