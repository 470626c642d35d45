//! Landmarks (Goldberg and Harrelson): a heuristic that knows about walls and terrain.
//!
//! The table holds the true cost from a few far-flung tiles to every tile. Going from a landmark
//! to `a` and on to `b` can't beat the cheapest way from that landmark to `b`, so the way from `a`
//! to `b` costs at least the difference between their two entries.

use super::{AStar, Cost, Node, Wanted, tiles::Tiles};
use crate::grid::{Layout, Regions};
use std::{array::from_fn, cell::Cell};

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
        // Dijkstra's search of every tile. It meets a "goal" only when it is to give up.
        let (mut astar, closed) = (AStar::default(), Cell::new(0u32));
        let give_up = |_| closed.replace(closed.get() + 1).is_multiple_of(4096) && !wanted();
        let flood = Tiles { layout, is_goal: give_up, estimate: |_| 0 };
        let mut sources = vec![0; regions.sizes().len()];
        for (region, tile, _) in regions.runs() {
            sources[region] = layout.node(tile);
        }

        // The first flood, from anywhere, only finds each region's rim. Each of the others
        // fills a column, and picks the next landmarks.
        for column in [None].into_iter().chain((0..count).map(Some)) {
            if astar.search(&flood, &sources, &mut ()).is_some() {
                return None;
            }
            let mut best = vec![0.0; sources.len()];
            for (region, tile, length) in regions.runs() {
                wanted().then_some(())?;
                for node in (layout.node(tile)..).take(length) {
                    let cost = astar.cost_to(node).unwrap_or_default();
                    let rating = column.map_or(cost as f64, |at| table.record(node, at, cost));
                    if rating > best[region] {
                        (best[region], sources[region]) = (rating, node);
                    }
                }
            }
            if column.is_none() {
                // No two tiles are farther apart than twice this, and that must fit in 30 bits.
                let radius = best.into_iter().fold(1.0, f64::max) as Cost;
                table.shift = radius.ilog2().saturating_sub(28);
            }
        }
        Some(table)
    }

    /// Stores a cost, and rates the node as the next landmark. It should be far from the nearest
    /// landmark, and on the rim, which is where the mean cost from all of them is high.
    fn record(&mut self, node: Node, column: usize, cost: Cost) -> f64 {
        let row = &mut self.costs[node as usize * self.count..][..=column];
        row[column] = (cost >> self.shift) as i32;
        let (lowest, sum) = row
            .iter()
            .fold((i32::MAX, 0), |(lowest, sum), &cost| (lowest.min(cost), sum + i64::from(cost)));
        f64::from(lowest) * (sum as f64).powi(3)
    }

    #[inline(always)]
    fn row(&self, node: Node) -> &[i32] {
        &self.costs[node as usize * self.count..][..self.count]
    }

    /// A lower bound on the cost between two nodes of one region.
    #[inline(always)]
    pub fn bound(&self, a: Node, b: Node) -> Cost {
        // Baseline x86-64 has a vector maximum for floats only. Read as floats, gaps that are
        // positive keep their order, and negative ones are negative or NaN and never win.
        let wider = |a: f32, b: f32| if a > b { a } else { b };
        let gap = |a: i32, b: i32| f32::from_bits((a - b) as u32);
        let mut widest = [0.0; GROUP];
        for (a, b) in
            self.row(a).as_chunks::<GROUP>().0.iter().zip(self.row(b).as_chunks::<GROUP>().0)
        {
            widest = from_fn(|lane| wider(gap(a[lane], b[lane]), widest[lane]));
            widest = from_fn(|lane| wider(gap(b[lane], a[lane]), widest[lane]));
        }
        let widest = Cost::from(widest.map(f32::to_bits).into_iter().fold(0, u32::max));
        // The dropped bits may have narrowed the gap by all but one of their worth.
        (widest << self.shift).saturating_sub((1 << self.shift) - 1)
    }

    /// Whether the best bound comes from a landmark behind the start. One that lies beyond the
    /// goal guides a search far better, so the search should run the other way.
    pub fn favour_going_back(&self, start: Node, goal: Node) -> bool {
        let gaps = self.row(start).iter().zip(self.row(goal)).map(|(start, goal)| start - goal);
        gaps.max_by_key(|gap| gap.abs()) < Some(0)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.costs.as_slice())
    }
}
