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
const SLACK: Cost = 64;
/// The nodes that any repair may visit: a fraction of a millisecond.
const LEAST_WORK: usize = 20_000;

impl Landmarks {
    /// Takes in that the `cheaper` tiles have opened or cost less. It gives up after `most_work`
    /// further nodes, and is then of no use.
    pub async fn repair(
        &mut self,
        layout: &Layout,
        cheaper: &[Tile],
        most_work: usize,
    ) -> Option<()> {
        if cheaper.is_empty() {
            return Some(());
        }
        // Entries were rounded, which the slack must take up too.
        (layout.cheapest_step() / (2 * SLACK) >= self.rounding).then_some(())?;
        let unit = self.built_unit - self.built_unit / SLACK;
        (unit < self.built_unit).then_some(())?;

        // A tile is also a side of the diagonals that pass it.
        let around = |&tile: &Tile| {
            let node = layout.node(tile);
            layout.offsets.map(|offset| node.wrapping_add(offset)).into_iter().chain([node])
        };
        let mut seeds: Vec<Node> = cheaper.iter().flat_map(around).collect();
        seeds.sort_unstable();
        seeds.dedup();

        static OPEN_LISTS: Spares<OpenList> = Spares::new();
        let (mut open, mut pace) = (OPEN_LISTS.lend(), Pace::default());
        let mut work_left = LEAST_WORK + most_work;
        for column in 0..self.entries.columns {
            open.reset(layout.cheapest_step() / unit);
            for &seed in &seeds {
                self.lower_neighbours(layout, seed, column, unit, &mut open);
                pace.after(8).await;
            }
            while let Some(node) = open.pop_lowest_f() {
                work_left = work_left.checked_sub(1)?;
                self.lower_neighbours(layout, node, column, unit, &mut open);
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
        unit: Cost,
        open: &mut OpenList,
    ) {
        let here = self.entries.row(node)[column];
        layout.steps(node, layout.moves[node as usize], |_, next, step| {
            let rise = self.entries.row(next)[column] - here;
            if rise > 0 && (rise as Cost).saturating_mul(self.unit) > step {
                // Until here the table was read with no slack, which a wall that came and went
                // doesn't call for.
                self.unit = unit;
                let most_rise = step / unit;
                if rise as Cost > most_rise {
                    self.entries.set(next, column, here + most_rise as i32);
                    open.push(here as Cost + most_rise, next);
                }
            }
        });
    }
}
