//! Connected regions, which tell without a search whether a route exists.

mod patch;

use super::{BLOCKED, Derived, Rows, Tile};

/// An unbroken stretch of open tiles in one row.
#[derive(Clone, Copy, Debug)]
struct Run {
    start: u16,
    end: u16,
    region: u32,
}

/// The region of every open tile. A diagonal needs both tiles beside it open, so tiles that
/// touch only at a corner are not joined.
#[derive(Clone, Debug)]
pub(crate) struct Regions {
    rows: Vec<Vec<Run>>,
    sizes: Vec<u32>,
    /// The numbers that edits have left with no tiles.
    unused: Vec<u32>,
    /// How many runs there were at first: a measure of the work of starting anew.
    run_count: usize,
}

impl Derived for Regions {
    fn of(rows: &Rows) -> Self {
        // Until all rows are joined, `region` is a union-find link to an earlier run.
        let mut runs: Vec<Run> = Vec::new();
        let mut row_starts = vec![0];
        let mut above = 0..0;
        for row in rows.iter() {
            let first = runs.len();
            let mut x = 0;
            for stretch in row.split(|&cost| cost == BLOCKED) {
                let (start, end) = (x, x + stretch.len() as u16);
                x = end + 1;
                if start < end {
                    runs.push(Run { start, end, region: runs.len() as u32 });
                }
            }
            let (mut upper, mut lower) = (above.start, first);
            while upper < above.end && lower < runs.len() {
                let (a, b) = (runs[upper], runs[lower]);
                if a.start < b.end && b.start < a.end {
                    let (a, b) = (root(&mut runs, upper), root(&mut runs, lower));
                    runs[a.max(b)].region = a.min(b) as u32;
                }
                *(if a.end < b.end { &mut upper } else { &mut lower }) += 1;
            }
            above = first..runs.len();
            row_starts.push(runs.len());
        }

        let mut sizes = Vec::new();
        for index in 0..runs.len() {
            let link = runs[index].region as usize;
            let region = if link == index { sizes.len() as u32 } else { runs[link].region };
            sizes.resize(sizes.len().max(region as usize + 1), 0);
            sizes[region as usize] += u32::from(runs[index].end - runs[index].start);
            runs[index].region = region;
        }
        let rows = row_starts.windows(2).map(|row| runs[row[0]..row[1]].to_vec()).collect();
        Self { rows, sizes, unused: Vec::new(), run_count: runs.len() }
    }

    fn patch(&mut self, rows: &Rows, edited: &[Tile]) -> Option<()> {
        patch::apply(self, rows, edited)
    }
}

impl Regions {
    /// The region of a tile, or `None` if it blocks or is outside.
    #[inline]
    pub fn at(&self, tile: Tile) -> Option<u32> {
        let row = self.row(tile.y)?;
        let run = row.get(row.partition_point(|run| i32::from(run.end) <= tile.x))?;
        (i32::from(run.start) <= tile.x).then_some(run.region)
    }

    /// The number of tiles in each region, which may be none.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// Each unbroken stretch of open tiles in a row: its region, first tile and length.
    pub fn runs(&self) -> impl Iterator<Item = (usize, Tile, usize)> {
        (0..).map_while(|y| Some((y, self.row(y)?))).flat_map(|(y, row)| {
            row.iter().map(move |run| {
                (run.region as usize, Tile::new(run.start.into(), y), (run.end - run.start).into())
            })
        })
    }

    pub fn bytes(&self) -> usize {
        self.rows.iter().map(|row| size_of_val(row) + size_of_val(row.as_slice())).sum::<usize>()
            + size_of_val(self.sizes.as_slice())
    }

    /// The tiles of `region` that are nearest to `target` in a straight line: all that tie.
    pub fn nearest(&self, region: u32, target: Tile) -> Vec<Tile> {
        let height = self.rows.len() as i32;
        let middle = target.y.clamp(0, height - 1);
        let (mut best, mut tiles) = (u64::MAX, Vec::new());
        let rows = (0..height).flat_map(|reach| [middle - reach, middle + reach + 1]);
        for y in rows {
            if u64::from(y.abs_diff(middle)).saturating_sub(1).pow(2) > best {
                break;
            }
            for run in self.row(y).into_iter().flatten().filter(|run| run.region == region) {
                let (distance, tile) = run.nearest(y, target);
                if distance < best {
                    best = distance;
                    tiles.clear();
                }
                if distance == best {
                    tiles.push(tile);
                }
            }
        }
        tiles
    }

    /// For each region, one of its tiles that is nearest to `target` in a straight line.
    pub fn nearest_in_each(&self, target: Tile) -> Vec<Tile> {
        let mut best = vec![(u64::MAX, target); self.sizes.len()];
        for (y, row) in (0..).map_while(|y| Some((y, self.row(y)?))) {
            for run in row {
                let best = &mut best[run.region as usize];
                *best = run.nearest(y, target).min(*best);
            }
        }
        best.into_iter().filter(|best| best.0 < u64::MAX).map(|(_, tile)| tile).collect()
    }

    #[inline]
    fn row(&self, y: i32) -> Option<&[Run]> {
        self.rows.get(y as usize).map(Vec::as_slice)
    }
}

impl Run {
    /// The squared distance from `target` to this run's nearest tile, and that tile.
    fn nearest(self, y: i32, target: Tile) -> (u64, Tile) {
        let x = target.x.clamp(self.start.into(), i32::from(self.end) - 1);
        (Tile::new(x, y).distance_squared(target), Tile::new(x, y))
    }
}

fn root(runs: &mut [Run], mut index: usize) -> usize {
    while runs[index].region as usize != index {
        runs[index].region = runs[runs[index].region as usize].region;
        index = runs[index].region as usize;
    }
    index
}
