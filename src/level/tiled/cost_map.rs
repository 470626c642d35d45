//! The cost and terrain of every tile, as layers and shapes are laid on one another.

use super::rules::Rule;
use crate::{
    grid::{BLOCKED, Grid, GridError},
    level::{Costs, Legend, Level, Marker, Terrain},
};
use glam::{IVec2, Vec2, Vec2Swizzles};
use std::ops::Range;

/// The most tiles that a map's shapes may cover between them, so that loading always ends soon.
const MAX_WORK: u64 = 1 << 29;
/// What finding and sorting one crossing of a shape's edge costs, counted in tiles covered.
const CROSSING_WORK: u64 = 32;

/// A map's shapes cover too much.
pub(super) struct TooMuchWork;

pub(super) struct CostMap {
    size: IVec2,
    costs: Vec<f32>,
    terrain: Vec<Terrain>,
    work: u64,
}

impl CostMap {
    pub fn new(size: IVec2) -> Self {
        let tiles = size.element_product() as usize;
        Self { size, costs: vec![1.0; tiles], terrain: vec![Terrain::Grass; tiles], work: 0 }
    }

    #[inline]
    pub fn contains(&self, tile: IVec2) -> bool {
        tile.cmpge(IVec2::ZERO).all() && tile.cmplt(self.size).all()
    }

    /// Lays a rule on a tile. A later cost replaces an earlier one, but nothing unblocks.
    #[inline]
    pub fn lay(&mut self, tile: IVec2, rule: Rule) {
        if self.contains(tile) {
            let index = (tile.y * self.size.x + tile.x) as usize;
            if self.costs[index] != BLOCKED {
                (self.costs[index], self.terrain[index]) =
                    (rule.cost.unwrap_or(BLOCKED), rule.terrain);
            }
        }
    }

    /// Lays a rule on the tiles whose centres a polygon covers and, where it is thinner than a
    /// tile, on those that it passes through, so that a thin wall has no gaps.
    pub fn lay_polygon(&mut self, points: &[Vec2], rule: Rule) -> Result<(), TooMuchWork> {
        self.spend(points.len() as u64 * CROSSING_WORK)?;
        let rows = self.stretches(points, self.size.y)?;
        let turned: Vec<_> = points.iter().map(|point| point.yx()).collect();
        let columns = self.stretches(&turned, self.size.x)?;
        if rows.is_empty() && columns.is_empty() && !points.is_empty() {
            let middle = points.iter().sum::<Vec2>() / points.len() as f32;
            self.lay(middle.floor().as_ivec2(), rule);
        }
        for (y, stretch) in rows {
            let tiles = centres(&stretch, self.size.x);
            self.spend(tiles.len() as u64)?;
            tiles.chain(thin(&stretch)).for_each(|x| self.lay(IVec2::new(x, y), rule));
        }
        for (x, stretch) in columns {
            thin(&stretch).into_iter().for_each(|y| self.lay(IVec2::new(x, y), rule));
        }
        Ok(())
    }

    /// Where the line through the centres of each row is inside a polygon.
    fn stretches(
        &mut self,
        points: &[Vec2],
        rows: i32,
    ) -> Result<Vec<(i32, Range<f32>)>, TooMuchWork> {
        let mut crossings = Vec::new();
        for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
            let (top, bottom) = if a.y < b.y { (a, b) } else { (b, a) };
            let crossed = centres(&(top.y..bottom.y), rows);
            self.spend(crossed.len() as u64 * CROSSING_WORK)?;
            let slope = (bottom.x - top.x) / (bottom.y - top.y);
            crossings.extend(crossed.map(|y| (y, top.x + (y as f32 + 0.5 - top.y) * slope)));
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        Ok(crossings.as_chunks().0.iter().map(|&[(y, from), (_, to)]| (y, from..to)).collect())
    }

    fn spend(&mut self, work: u64) -> Result<(), TooMuchWork> {
        self.work += work;
        if self.work > MAX_WORK { Err(TooMuchWork) } else { Ok(()) }
    }

    pub fn blocks_nothing(&self) -> bool {
        !self.costs.contains(&BLOCKED)
    }

    pub fn into_level(
        self,
        mut markers: Vec<Marker>,
        mut legend: Legend,
    ) -> Result<Level, GridError> {
        let width = self.size.x as usize;
        let grid = Grid::from_rows(self.costs.chunks(width).map(Into::into).collect())?;
        for (place, terrain) in Costs::TERRAINS.into_iter().enumerate() {
            let first = self.terrain.iter().position(|&found| found == terrain);
            let cost = first.map(|first| self.costs[first]).filter(|&cost| cost != BLOCKED);
            if let Some(cost) = cost.filter(|&cost| Some(cost) != legend.cost(terrain)) {
                legend.set_cost(place, cost);
            }
        }
        markers.sort_by_key(Marker::place);
        let rows = self.terrain.chunks(width).map(Into::into).collect();
        Ok(Level::from_parts(rows, grid, legend.into(), markers))
    }
}

/// The tiles, of the first `count`, whose centres are in a stretch.
fn centres(stretch: &Range<f32>, count: i32) -> Range<i32> {
    let first_after = |position: f32| ((position - 0.5).ceil() as i32).clamp(0, count);
    first_after(stretch.start)..first_after(stretch.end)
}

/// The tile in the middle of a stretch that is too short to be sure of covering a centre.
fn thin(stretch: &Range<f32>) -> Option<i32> {
    (stretch.end - stretch.start < 1.0).then(|| stretch.start.midpoint(stretch.end).floor() as i32)
}
