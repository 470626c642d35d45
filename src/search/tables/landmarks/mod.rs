//! Landmarks (Goldberg and Harrelson): a heuristic that knows about walls and terrain.
//!
//! The table holds the true cost from a few far-flung tiles to every tile. Going from a landmark
//! to `a` and on to `b` can't beat the cheapest way from that landmark to `b`, so the way from `a`
//! to `b` costs at least the difference between their two entries.

mod entries;
mod repair;

use crate::{
    grid::{Layout, Regions},
    search::{AStar, Cost, Node, tiles::Tiles},
    work::Pace,
};
use entries::Entries;
use std::array::from_fn;

/// Landmarks come in groups that fill one vector register.
const GROUP: usize = 4;
const MOST_GROUPS: usize = 3;
/// A region of fewer tiles gets no landmarks, unless it is the largest.
const SMALLEST_REGION: u32 = 1024;
/// The entry of a tile that no landmark reaches. It is above all others, so that opening the way
/// to such a tile is repaired as any shortcut is.
const UNREACHED: i32 = 1 << 30;

/// The cost from each landmark to each node. Every large region has landmarks of its own.
#[derive(Clone, Debug)]
pub(in crate::search) struct Landmarks {
    entries: Entries,
    /// The cost that an entry of 1 stood for when it was built, and that it stands for now.
    built_unit: Cost,
    unit: Cost,
    /// The most that rounding costs to entries can have added to a difference.
    rounding: Cost,
}

impl Landmarks {
    /// Floods the map once for each landmark that fits in `bytes`, and for one group at least.
    pub async fn new(layout: &Layout, regions: &Regions, bytes: usize) -> Self {
        let nodes = layout.moves.len();
        let columns = GROUP * (bytes / (4 * GROUP * nodes)).clamp(1, MOST_GROUPS);
        let (mut costs, mut pace) =
            (Vec::with_capacity(Entries::length(nodes, columns)), Pace::default());
        let mut exact_unit = 0;
        for weights in layout.weights.chunks(1024) {
            for same in weights.chunk_by(|a, b| a == b) {
                exact_unit = common_divisor(exact_unit, same[0]);
            }
            costs.resize(costs.len() + weights.len() * columns, UNREACHED);
            pace.after(weights.len()).await;
        }
        costs.resize(Entries::length(nodes, columns), UNREACHED);

        // Each region's number among those with landmarks, and its next landmark.
        let least =
            regions.sizes().iter().fold(0, |most, &size| size.max(most)).min(SMALLEST_REGION);
        let (mut numbers, mut sources) = (vec![None; regions.sizes().len()], Vec::new());
        for (region, tile, _) in regions.runs().filter(|run| regions.sizes()[run.0] >= least) {
            let number = *numbers[region].get_or_insert(sources.len());
            sources.resize(sources.len().max(number + 1), 0);
            sources[number] = layout.node(tile);
        }

        // The first flood, from anywhere, only finds each region's rim. Each of the others
        // fills a column, and picks the next landmarks.
        let (mut astar, mut unit) = (AStar::default(), Cost::from(exact_unit.max(1)));
        let flood = Tiles { layout, goal: None, estimate: |_| 0 };
        for column in [None].into_iter().chain((0..columns).map(Some)) {
            astar.search_in_slices(&flood, &sources, &mut ()).await;
            let mut best = vec![0.0; sources.len()];
            for (region, tile, length) in regions.runs() {
                let Some(number) = numbers[region] else { continue };
                for node in (layout.node(tile)..).take(length) {
                    let cost = astar.cost_to(node).unwrap_or_default();
                    let rating = column.map_or(cost as f64, |column| {
                        record(&mut costs[node as usize * columns..][..=column], cost / unit)
                    });
                    if rating > best[number] {
                        (best[number], sources[number]) = (rating, node);
                    }
                }
                pace.after(length).await;
            }
            if column.is_none() {
                // No two tiles are farther apart than twice this, and that must fit in 30 bits.
                let radius = best.into_iter().fold(1.0, f64::max) as Cost / unit;
                unit <<= radius.max(1).ilog2().saturating_sub(28);
            }
        }
        let rounding = unit - Cost::from(exact_unit.max(1));
        Self { entries: Entries::new(costs, columns), built_unit: unit, unit, rounding }
    }

    pub fn is_unrepaired(&self) -> bool {
        self.unit == self.built_unit
    }

    /// A lower bound on the cost to `goal` from a node of its region.
    #[inline(always)]
    pub fn bound_to(&self, goal: Node) -> impl Fn(Node) -> Cost + Copy {
        let goal = self.entries.row(goal);
        #[inline(always)]
        move |node| self.widest_gap(self.entries.row(node), goal)
    }

    #[inline(always)]
    fn widest_gap(&self, a: &[i32], b: &[i32]) -> Cost {
        // Baseline x86-64 has a vector maximum for floats only. Read as floats, gaps that are
        // positive keep their order, and negative ones are negative or NaN and never win.
        let wider = |a: f32, b: f32| if a > b { a } else { b };
        let gap = |a: i32, b: i32| f32::from_bits((a - b) as u32);
        let mut widest = [0.0; GROUP];
        for (a, b) in a.as_chunks::<GROUP>().0.iter().zip(b.as_chunks::<GROUP>().0) {
            widest = from_fn(|lane| wider(gap(a[lane], b[lane]), widest[lane]));
            widest = from_fn(|lane| wider(gap(b[lane], a[lane]), widest[lane]));
        }
        let widest = Cost::from(widest.map(f32::to_bits).into_iter().fold(0, u32::max));
        widest.saturating_mul(self.unit).saturating_sub(self.rounding)
    }

    /// Whether the best bound comes from a landmark behind the start. One that lies beyond the
    /// goal guides a search far better, so the search should run the other way.
    pub fn favour_going_back(&self, start: Node, goal: Node) -> bool {
        let gaps = self
            .entries
            .row(start)
            .iter()
            .zip(self.entries.row(goal))
            .map(|(start, goal)| start - goal);
        gaps.max_by_key(|gap| gap.abs()) < Some(0)
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes()
    }
}

/// Stores a cost at the end of `row`, and rates its node as the next landmark. That should be far
/// from the nearest landmark, and on the rim, which is where the mean cost from all of them is high.
fn record(row: &mut [i32], cost: Cost) -> f64 {
    row[row.len() - 1] = cost as i32;
    let (lowest, sum) = row
        .iter()
        .fold((i32::MAX, 0), |(lowest, sum), &cost| (lowest.min(cost), sum + i64::from(cost)));
    f64::from(lowest) * (sum as f64).powi(3)
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if a == 0 { b } else { common_divisor(b % a, a) }
}
