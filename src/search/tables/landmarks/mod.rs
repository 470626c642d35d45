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
    work::{Pace, pause},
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
    /// Floods the map once for each landmark that fits in `bytes`, and for one group at least. It
    /// returns `None` if routes cost less than `least_detour` times what the octile distance says.
    pub async fn new(
        layout: &Layout,
        regions: &Regions,
        bytes: usize,
        least_detour: f64,
    ) -> Option<Self> {
        let nodes = layout.moves.len();
        let columns = GROUP * (bytes / (4 * Entries::length(nodes, GROUP))).clamp(1, MOST_GROUPS);
        let (mut costs, mut pace, mut exact_unit) = (Vec::new(), Pace::default(), 0);
        for weights in layout.weights.chunks(1024) {
            for same in weights.chunk_by(|a, b| a == b) {
                exact_unit = common_divisor(exact_unit, same[0]);
            }
            pace.after(weights.len()).await;
        }

        // Each region's number among those with landmarks, and its next landmark.
        let least =
            regions.sizes().iter().fold(0, |most, &size| size.max(most)).min(SMALLEST_REGION);
        let (mut numbers, mut sources) = (vec![None; regions.sizes().len()], Vec::new());
        for (region, tile, _) in regions.runs().filter(|run| regions.sizes()[run.0] >= least) {
            let number = *numbers[region].get_or_insert(sources.len());
            sources.resize(sources.len().max(number + 1), 0);
            sources[number] = layout.node(tile);
        }

        // The first flood, from anywhere, finds each region's rim.
        let (mut astar, flood) = (AStar::lend(), Tiles { layout, goal: None, estimate: |_| 0 });
        let origins: Vec<_> = sources.iter().map(|&source| layout.tile(source)).collect();
        let (mut total, mut octile_total) = (0.0, 0.0);
        let mut picker = Picker { layout, regions, numbers, sources };
        astar.search_in_slices(&flood, &picker.sources, &mut ()).await;
        let radius = picker.pick(|region, node| {
            let cost = astar.cost_to(node).unwrap_or_default() as f64;
            total += cost;
            octile_total += layout.octile(origins[region], layout.tile(node)) as f64;
            cost
        });
        // No two tiles are farther apart than twice the radius, and that must fit in 30 bits.
        let exact_unit = Cost::from(exact_unit.max(1));
        let unit =
            exact_unit << (radius.await as Cost / exact_unit).max(1).ilog2().saturating_sub(28);
        (total >= least_detour * octile_total).then_some(())?;

        let length = Entries::length(nodes, columns);
        costs.reserve_exact(length);
        while costs.len() < length {
            costs.resize(length.min(costs.len() + (1 << 14)), UNREACHED);
            pause().await;
        }
        // Each of the others fills a column, and picks the next landmarks.
        for column in 0..columns {
            astar.search_in_slices(&flood, &picker.sources, &mut ()).await;
            let rate = |_, node| {
                let cost = astar.cost_to(node).unwrap_or_default() / unit;
                record(&mut costs[node as usize * columns..][..=column], cost)
            };
            picker.pick(rate).await;
        }
        let entries = Entries::new(costs, columns);
        Some(Self { entries, built_unit: unit, unit, rounding: unit - exact_unit })
    }

    /// Whether one group of them fits in `bytes`.
    pub fn fit(layout: &Layout, bytes: usize) -> bool {
        bytes >= 4 * Entries::length(layout.moves.len(), GROUP)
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

/// Picks the next landmark of each region that has them.
struct Picker<'a> {
    layout: &'a Layout,
    regions: &'a Regions,
    /// Each region's place in `sources`.
    numbers: Vec<Option<usize>>,
    sources: Vec<Node>,
}

impl Picker<'_> {
    /// Moves each source to the node that rates highest, given its source's place. Returns the
    /// highest rating of all.
    async fn pick(&mut self, mut rate: impl FnMut(usize, Node) -> f64) -> f64 {
        let (mut best, mut pace) = (vec![0.0; self.sources.len()], Pace::default());
        for (region, tile, length) in self.regions.runs() {
            let Some(number) = self.numbers[region] else { continue };
            for node in (self.layout.node(tile)..).take(length) {
                let rating = rate(number, node);
                if rating > best[number] {
                    (best[number], self.sources[number]) = (rating, node);
                }
            }
            pace.after(length).await;
        }
        best.into_iter().fold(0.0, f64::max)
    }
}

/// Stores a cost at the end of `row`, and rates its node as the next landmark. That should be far
/// from the nearest landmark, and on the rim, which is where the mean cost from all of them is high.
fn record(row: &mut [i32], cost: Cost) -> f64 {
    row[row.len() - 1] = cost as i32;
    let (lowest, sum) = row
        .iter()
        .fold((i32::MAX, 0), |(lowest, sum), &cost| (lowest.min(cost), sum + i64::from(cost)));
    f64::from(lowest) * sum as f64 * sum as f64 * sum as f64
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if a == 0 { b } else { common_divisor(b % a, a) }
}
