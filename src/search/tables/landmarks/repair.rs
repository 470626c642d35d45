//! Keeps the landmarks' bound true where tiles have become cheaper.
//!
//! The bound needs no true costs: only that no two neighbours' entries differ by more than the step
//! between them. A cheaper step breaks that, and lowering the entries behind it mends it. With true
//! costs that would go on to the edge of the map. So a repaired table is read as a little less than
//! it says, which leaves each step some slack to take up the difference, and a repair soon ends.

use super::Landmarks;
use crate::{
    grid::{Layout, Tile},
    search::{Cost, Node, open_list::OpenList},
    work::{Pace, Spares},
};

/// A repaired table gives up one part in this many of its bound.
const SLACK: Cost = 128;
/// The nodes that any repair may visit: a few milliseconds.
const LEAST_WORK: usize = 50_000;

impl Landmarks {
    /// Takes in that the `cheaper` tiles have opened or cost less. It gives up after `most_work`
    /// further nodes or, with `None`, at the first entry that must change, and is then of no use.
    pub async fn repair(
        &mut self,
        layout: &Layout,
        cheaper: &[Tile],
        most_work: Option<usize>,
    ) -> Option<()> {
        // A tile is also a side of the diagonals that pass it.
        let around = |&tile: &Tile| {
            let node = layout.node(tile);
            layout.offsets.map(|offset| node.wrapping_add(offset)).into_iter().chain([node])
        };
        let mut seeds: Vec<Node> = cheaper.iter().flat_map(around).collect();
        seeds.sort_unstable();
        seeds.dedup();
        // A wall that came and went breaks nothing, which one look at all columns tells.
        let mut pace = Pace::default();
        pace.after(8 * seeds.len()).await;
        seeds.retain(|&seed| {
            let (bound, mut is_broken) = (self.bound_to(seed), false);
            layout.steps(seed, layout.moves[seed as usize], |_, next, step| {
                is_broken |= bound(next).saturating_add(self.rounding) > step;
            });
            is_broken
        });
        if seeds.is_empty() {
            return Some(());
        }
        // Entries were rounded, which the slack must take up too.
        (layout.cheapest_step() / (2 * SLACK) >= self.rounding && self.built_unit >= SLACK)
            .then_some(())?;
        self.unit = self.built_unit - self.built_unit / SLACK;

        static OPEN_LISTS: Spares<OpenList> = Spares::new();
        let (mut open, mut work_left) = (OPEN_LISTS.lend(), most_work? + LEAST_WORK);
        for column in 0..self.entries.columns {
            open.reset(layout.cheapest_step() / self.unit);
            for &seed in &seeds {
                self.lower_neighbours(layout, seed, column, &mut open);
                pace.after(8).await;
            }
            while let Some(node) = open.pop_lowest_f() {
                work_left = work_left.checked_sub(1)?;
                self.lower_neighbours(layout, node, column, &mut open);
                pace.after(8).await;
            }
        }
        Some(())
    }

    /// Lowers and lists each neighbour whose entry is more than a step above this node's.
    fn lower_neighbours(
        &mut self,
        layout: &Layout,
        node: Node,
        column: usize,
        open: &mut OpenList,
    ) {
        let here = self.entries.row(node)[column];
        layout.steps(node, layout.moves[node as usize], |_, next, step| {
            let rise = self.entries.row(next)[column] - here;
            if rise > 0 && (rise as Cost).saturating_mul(self.unit) > step {
                let lowered = here + (step / self.unit) as i32;
                self.entries.set(next, column, lowered);
                open.push(lowered as Cost, next);
            }
        });
    }
}
