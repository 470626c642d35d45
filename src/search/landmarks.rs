//! Landmarks (Goldberg and Harrelson): a heuristic that knows about walls and terrain.
//!
//! The table holds the true cost from a few far-flung tiles to every tile. Going from a landmark
//! to `a` and on to `b` can't beat the cheapest way from that landmark to `b`, so the way from `a`
//! to `b` costs at least the difference between their two entries.

use super::{AStar, Cost, Node, Space, Wanted};
use crate::grid::{Layout, Regions};
use std::cell::Cell;

/// Landmarks come in groups that fill one vector register.
const GROUP: usize = 4;
const MOST_GROUPS: usize = 3;

/// The cost from each landmark to each node. Every region has landmarks of its own.
#[derive(Debug)]
pub(super) struct Landmarks {
    /// `count` entries for each node.
    costs: Vec<i32>,
    count: usize,
    /// The low bits that were dropped from each cost to make it fit.
    shift: u32,
}

impl Landmarks {
    /// Floods the map once for each landmark that fits in `bytes`, and for one group at least. It
    /// returns `None` when no longer `wanted`.
    pub fn new(layout: &Layout, regions: &Regions, bytes: usize, wanted: Wanted) -> Option<Self> {
        let nodes = layout.moves.len();
        let count = GROUP * (bytes / (4 * GROUP * nodes)).clamp(1, MOST_GROUPS);
        let mut table = Self { costs: vec![0; nodes * count], count, shift: 0 };
        let (mut astar, flood) = (AStar::default(), Flood { layout, wanted, closed: Cell::new(0) });
        let mut sources = vec![0; regions.sizes().len()];
        for (region, tile, _) in regions.runs() {
            sources[region] = layout.node(tile);
        }

        // The first flood, from anywhere, only finds each region's rim. From then on the next
        // landmark is the tile farthest from all those before it.
        for column in [None].into_iter().chain((0..count).map(Some)) {
            if astar.search(&flood, &sources, &mut ()).is_some() {
                return None;
            }
            let mut farthest = vec![0; sources.len()];
            for (region, tile, length) in regions.runs() {
                wanted().then_some(())?;
                for node in (layout.node(tile)..).take(length) {
                    let cost = astar.cost_to(node).unwrap_or_default();
                    let gap = column.map_or(cost, |column| table.record(node, column, cost));
                    if gap > farthest[region] {
                        (farthest[region], sources[region]) = (gap, node);
                    }
                }
            }
            if column.is_none() {
                // No two tiles are farther apart than twice this.
                let radius = farthest.into_iter().max().unwrap_or(0);
                table.shift = radius.max(1).ilog2().saturating_sub(29);
            }
        }
        Some(table)
    }

    /// Stores a cost, and returns the node's lowest so far.
    fn record(&mut self, node: Node, column: usize, cost: Cost) -> Cost {
        let row = &mut self.costs[node as usize * self.count..][..=column];
        row[column] = (cost >> self.shift) as i32;
        row.iter().fold(i32::MAX, |lowest, &cost| lowest.min(cost)) as Cost
    }

    /// A lower bound on the cost between two nodes of one region.
    #[inline(always)]
    pub fn bound(&self, a: Node, b: Node) -> Cost {
        let row = |node: Node| self.costs[node as usize * self.count..][..self.count].as_chunks().0;
        let mut widest = [0; GROUP];
        for (a, b) in row(a).iter().zip(row(b)) {
            let (a, b): (&[i32; GROUP], &[i32; GROUP]) = (a, b);
            widest = std::array::from_fn(|lane| widest[lane].max((a[lane] - b[lane]).abs()));
        }
        let widest = widest.into_iter().fold(0, i32::max) as Cost;
        // The dropped bits may have narrowed the gap by all but one of their worth.
        (widest << self.shift).saturating_sub((1 << self.shift) - 1)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.costs.as_slice())
    }
}

/// Dijkstra's search of every tile. It meets a "goal" only when it is to give up.
struct Flood<'a> {
    layout: &'a Layout,
    wanted: Wanted<'a>,
    closed: Cell<u32>,
}

impl Space for Flood<'_> {
    fn node_count(&self) -> usize {
        self.layout.moves.len()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, parent: Node, mut visit: impl FnMut(Node, Cost)) {
        let moves = self.layout.useful_moves(node, parent);
        self.layout.steps(node, moves, |_, next, cost| visit(next, cost));
    }

    fn estimate(&self, _: Node) -> Cost {
        0
    }

    #[inline]
    fn is_goal(&self, _: Node) -> bool {
        self.closed.update(|closed| closed.wrapping_add(1));
        self.closed.get().is_multiple_of(4096) && !(self.wanted)()
    }

    fn typical_step(&self) -> Cost {
        self.layout.cheapest_step()
    }
}
