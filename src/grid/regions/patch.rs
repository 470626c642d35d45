//! Joins and splits regions where tiles open and close, at a cost that follows the smaller part.

use super::{Regions, Run};
use crate::grid::{MOVES, Rows, Tile};

/// Gives up once that has been more work than finding all regions anew.
pub(super) fn apply(regions: &mut Regions, rows: &Rows, edited: &[Tile]) -> Option<()> {
    let mut patcher = Patcher { work_left: regions.run_count + 64, regions };
    // Opening first spares splits that the same edit would mend.
    for &tile in edited.iter().filter(|&&tile| rows.cost(tile).is_some()) {
        patcher.open(tile)?;
    }
    for &tile in edited.iter().filter(|&&tile| rows.cost(tile).is_none()) {
        patcher.block(tile)?;
    }
    Some(())
}

struct Patcher<'a> {
    regions: &'a mut Regions,
    work_left: usize,
}

/// A run's row, and its place in that row.
type Place = (usize, usize);

/// A breadth-first search over the runs of region `from`, which moves them to region `to`.
struct Flood {
    from: u32,
    to: u32,
    reached: Vec<Place>,
    expanded: usize,
}

impl Patcher<'_> {
    fn open(&mut self, tile: Tile) -> Option<()> {
        if self.regions.at(tile).is_some() {
            return Some(());
        }
        let sides = [0, 2, 4, 6].map(|side| tile.offset(MOVES[side].0, MOVES[side].1));
        let around = sides.map(|side| self.regions.at(side));
        let largest = around.into_iter().flatten().max_by_key(|&r| self.regions.sizes[r as usize]);
        let region = largest.unwrap_or_else(|| self.new_region());
        for (side, other) in sides.into_iter().zip(around) {
            if other.is_some_and(|other| other != region) && self.regions.at(side) == other {
                let mut flood = self.flood(side, region);
                while !flood.is_over() {
                    self.expand(&mut flood, None)?;
                }
                self.transfer(&flood);
            }
        }

        let (x, row) = (tile.x as u16, &mut self.regions.rows[tile.y as usize]);
        let first = row.partition_point(|run| run.end < x);
        let touching = row[first..].iter().take_while(|run| run.start <= x + 1);
        let (mut joined, mut last) = (Run { start: x, end: x + 1, region }, first);
        for run in touching {
            (joined.start, joined.end) = (joined.start.min(run.start), joined.end.max(run.end));
            last += 1;
        }
        row.splice(first..last, [joined]);
        self.regions.sizes[region as usize] += 1;
        Some(())
    }

    fn block(&mut self, tile: Tile) -> Option<()> {
        let Some(region) = self.regions.at(tile) else { return Some(()) };
        let ((y, index), x) = (self.place(tile), tile.x as u16);
        let row = &mut self.regions.rows[y];
        let (left, right) = (Run { end: x, ..row[index] }, Run { start: x + 1, ..row[index] });
        match (left.start < left.end, right.start < right.end) {
            (true, true) => {
                row[index] = left;
                row.insert(index + 1, right);
            }
            (true, false) => row[index] = left,
            (false, true) => row[index] = right,
            (false, false) => _ = row.remove(index),
        }
        self.shrink(region, 1);

        // One side stands for each group of sides that the tiles around still join.
        let ring = |side: usize| tile.offset(MOVES[side].0, MOVES[side].1);
        let open: [bool; 8] = std::array::from_fn(|side| self.regions.at(ring(side)).is_some());
        let leads = |&side: &usize| open[side] && !(open[side + 1] && open[(side + 2) % 8]);
        let sides = [0, 2, 4, 6].into_iter().filter(leads);
        for a in sides.clone() {
            for b in sides.clone().filter(|&b| b < a) {
                if self.regions.at(ring(a)) == self.regions.at(ring(b)) {
                    self.split(ring(a), ring(b))?;
                }
            }
        }
        Some(())
    }

    /// Floods from two tiles in turn, until the floods meet or one has a region to itself.
    fn split(&mut self, a: Tile, b: Tile) -> Option<()> {
        let mut floods = [a, b].map(|tile| {
            let region = self.new_region();
            self.flood(tile, region)
        });
        let mut have_met = false;
        while !have_met && !floods[0].is_over() {
            floods.swap(0, 1);
            let other = floods[1].to;
            have_met = self.expand(&mut floods[0], Some(other))?;
        }
        for flood in &floods[usize::from(!have_met)..] {
            for &(y, index) in &flood.reached {
                self.regions.rows[y][index].region = flood.from;
            }
            self.regions.unused.push(flood.to);
        }
        if !have_met {
            self.transfer(&floods[0]);
        }
        Some(())
    }

    fn flood(&mut self, tile: Tile, to: u32) -> Flood {
        let (y, index) = self.place(tile);
        let from = std::mem::replace(&mut self.regions.rows[y][index].region, to);
        Flood { from, to, reached: vec![(y, index)], expanded: 0 }
    }

    /// Takes in the runs that touch the flood's next one. Returns whether any is of region `sought`.
    fn expand(&mut self, flood: &mut Flood, sought: Option<u32>) -> Option<bool> {
        self.work_left = self.work_left.checked_sub(1)?;
        let (y, index) = flood.reached[flood.expanded];
        let (Run { start, end, .. }, mut is_found) = (self.regions.rows[y][index], false);
        flood.expanded += 1;
        for y in [y.wrapping_sub(1), y + 1] {
            let Some(row) = self.regions.rows.get_mut(y) else { continue };
            let first = row.partition_point(|run| run.end <= start);
            for (index, run) in (first..).zip(&mut row[first..]).take_while(|it| it.1.start < end) {
                is_found |= Some(run.region) == sought;
                if run.region == flood.from {
                    run.region = flood.to;
                    flood.reached.push((y, index));
                }
            }
        }
        Some(is_found)
    }

    /// Counts the tiles of a finished flood for their new region.
    fn transfer(&mut self, flood: &Flood) {
        let runs = flood.reached.iter().map(|&(y, index)| self.regions.rows[y][index]);
        let tiles = runs.map(|run| u32::from(run.end - run.start)).sum();
        self.regions.sizes[flood.to as usize] += tiles;
        self.shrink(flood.from, tiles);
    }

    fn shrink(&mut self, region: u32, tiles: u32) {
        self.regions.sizes[region as usize] -= tiles;
        if self.regions.sizes[region as usize] == 0 {
            self.regions.unused.push(region);
        }
    }

    fn new_region(&mut self) -> u32 {
        self.regions.unused.pop().unwrap_or_else(|| {
            self.regions.sizes.push(0);
            self.regions.sizes.len() as u32 - 1
        })
    }

    /// The run of an open tile.
    fn place(&self, tile: Tile) -> Place {
        let row = &self.regions.rows[tile.y as usize];
        (tile.y as usize, row.partition_point(|run| i32::from(run.end) <= tile.x))
    }
}

impl Flood {
    fn is_over(&self) -> bool {
        self.expanded == self.reached.len()
    }
}
