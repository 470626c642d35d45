//! The grid as bodies of each size see it, and the walks that they plan on it.

use super::{Effort, Size, smooth::Smoother};
use crate::{
    grid::{BLOCKED, Grid, Rows, Tile},
    search::{NoRoute, Prices, Snapshot, Tables},
};
use glam::Vec2;
use std::{
    ops::Range,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

pub(crate) const SPANS: usize = Size::MAX_SPAN as usize;

/// A grid frozen at one moment, with a *view* for each width of body: a grid of the square blocks
/// of tiles that it fits on. Cloning one is instant.
#[derive(Clone, Debug)]
pub struct Views(Arc<Frozen>);

#[derive(Debug)]
struct Frozen {
    grid: Grid,
    heritage: Arc<Heritage>,
    views: [OnceLock<Snapshot>; SPANS],
}

/// Views for a job that may wait long in a queue. What has been worked out for them is not held
/// meanwhile, or a backlog would keep a copy of it for each edit.
#[cfg(feature = "plugin")]
#[derive(Debug)]
pub(crate) struct Dormant(std::sync::Weak<Frozen>, Grid, Arc<Heritage>);

#[cfg(feature = "plugin")]
impl Dormant {
    pub fn of(Views(frozen): &Views) -> Self {
        Self(Arc::downgrade(frozen), frozen.grid.clone(), frozen.heritage.clone())
    }

    pub fn wake(&self) -> Views {
        let Self(frozen, grid, heritage) = self;
        Views(frozen.upgrade().unwrap_or_else(|| {
            let (grid, heritage) = (grid.clone(), heritage.clone());
            Arc::new(Frozen { grid, heritage, views: Default::default() })
        }))
    }
}

/// What the views of one version of a grid leave to those of the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heritage {
    /// Each view's tables.
    pub tables: [Option<Arc<Tables>>; SPANS],
    /// Each view's latest blocks, and the tiles that they were made from.
    blocks: Arc<[Mutex<Option<(Rows, Grid)>>; SPANS]>,
}

#[cfg(feature = "plugin")]
impl Heritage {
    /// Whether both have come down from one grid.
    pub fn is_kin_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.blocks, &other.blocks)
    }
}

/// A walk for one body.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The points to walk straight between, from where the body stands.
    pub points: Vec<Vec2>,
    /// Whether it ends at the goal, not merely as near as the body can get.
    pub reaches_goal: bool,
    /// The cost of the route, tile by tile, before it was straightened.
    pub cost: f64,
    /// How many nodes the search closed.
    pub expanded: usize,
}

impl Views {
    /// Freezes the grid as it is now.
    pub fn of(grid: &Grid) -> Self {
        Self::inheriting(grid, Heritage::default())
    }

    /// Freezes a later version of the same grid, which takes over the views and their tables.
    #[must_use]
    pub fn after_edits(&self, grid: &Grid) -> Self {
        let mut heritage = Heritage::clone(&self.0.heritage);
        for (tables, view) in heritage.tables.iter_mut().zip(&self.0.views) {
            view.get().into_iter().for_each(|view| *tables = view.latest_tables().cloned());
        }
        Self::inheriting(grid, heritage)
    }

    pub(crate) fn inheriting(grid: &Grid, heritage: Heritage) -> Self {
        Self(Arc::new(Frozen {
            grid: grid.clone(),
            heritage: Arc::new(heritage),
            views: Default::default(),
        }))
    }

    /// The grid, tile by tile.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.0.grid
    }

    /// The view of a body of this size. The first ever for a wide size reads the whole grid.
    #[inline]
    pub fn for_size(&self, size: Size) -> &Snapshot {
        self.0.views[size.index()].get_or_init(|| {
            let tables = self.0.heritage.tables[size.index()].clone();
            match size.span() {
                1 => Snapshot::with_tables(self.grid(), tables),
                _ => Snapshot::with_tables(&self.blocks(size), tables),
            }
        })
    }

    /// The cheapest walk from `from`, or the nearest room to it, to `goal` or as near as the body
    /// can get.
    pub fn plan(
        &self,
        size: Size,
        from: Vec2,
        goal: Tile,
        effort: Effort,
    ) -> Result<Plan, NoRoute> {
        let (grid, view) = (self.grid(), self.for_size(size));
        let from = size.nearest_room(grid, from).ok_or(NoRoute::StartBlocked)?;
        let goal = size.block_at(grid, goal.centre());
        let route = view.route_towards(size.block_at(grid, from), goal)?;
        Ok(Plan {
            points: self.smooth(size, size.line(from, &route), effort),
            reaches_goal: route.waypoints.last() == Some(&goal),
            cost: route.cost,
            expanded: route.expanded,
        })
    }

    /// Straightens a line that begins where a body stands.
    pub(crate) fn smooth(&self, size: Size, points: Vec<Vec2>, effort: Effort) -> Vec<Vec2> {
        let uniform = self.for_size(size).layout().uniform;
        let prices = (!uniform).then(Prices::default);
        Smoother { grid: self.grid(), size, prices: prices.as_ref() }.smooth(points, effort)
    }

    /// The blocks of a wide body: the latest that were made, patched where the grid differs.
    fn blocks(&self, size: Size) -> Grid {
        let (rows, span) = (self.grid().rows(), usize::from(size.span()));
        let latest =
            || self.0.heritage.blocks[size.index()].lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = latest().clone();
        let patched = earlier.and_then(|(old, mut blocks)| {
            for stretch in rows.edits_since(&old)?.chunk_by(|a, b| a.y == b.y && b.x - a.x <= 8) {
                let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
                let columns = (first.x as usize + 1).saturating_sub(span)..last.x as usize + 1;
                for y in (first.y + 1 - span as i32).max(0)..=first.y {
                    let costs = block_costs(rows, span, y, columns.clone());
                    blocks.row_mut(y as usize)[columns.clone()].copy_from_slice(&costs);
                }
            }
            Some(blocks)
        });
        let blocks = patched.unwrap_or_else(|| {
            let row = |y| block_costs(rows, span, y, 0..rows.width as usize).into();
            Grid::from_rows((0..rows.height as i32).map(row).collect())
                .expect("it has a grid's size")
        });
        *latest() = Some((rows.clone(), blocks.clone()));
        blocks
    }
}

/// The stored costs of the blocks that begin in these columns of row `y`: the mean of their tiles'.
fn block_costs(rows: &Rows, span: usize, y: i32, columns: Range<usize>) -> Vec<f32> {
    let mut sums = vec![0.0; columns.len() + span - 1];
    for y in y..y + span as i32 {
        let costs = rows.row(y).get(columns.start..).unwrap_or_default();
        for (sum, &cost) in sums.iter_mut().zip(costs) {
            *sum += if cost == BLOCKED { f32::INFINITY } else { cost };
        }
        sums.iter_mut().skip(costs.len()).for_each(|outside| *outside = f32::INFINITY);
    }
    let mean = |sums: &[f32]| match sums.iter().sum::<f32>() / (span * span) as f32 {
        f32::INFINITY => BLOCKED,
        mean => mean.clamp(*Grid::COSTS.start(), *Grid::COSTS.end()),
    };
    sums.windows(span).map(mean).collect()
}
