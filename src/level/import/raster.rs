//! Which tiles a shape covers.

use glam::{IVec2, Vec2, Vec2Swizzles};
use std::ops::Range;

/// The most tiles that a map's shapes may cover between them, so that loading always ends soon.
const MAX_WORK: u64 = 1 << 29;
/// What finding and sorting one crossing of a shape's edge costs, counted in tiles covered.
const CROSSING_WORK: u64 = 32;

/// A map's shapes cover too much.
pub(super) struct TooMuchWork;

/// Lays shapes on a map of this size, and counts the work.
pub(super) struct Raster {
    pub size: IVec2,
    pub work: u64,
}

impl Raster {
    /// Hands over the tiles whose centres a polygon covers and, where it is thinner than a tile,
    /// those that it passes through, so that a thin wall has no gaps. Some may be off the map.
    pub fn cover(
        &mut self,
        points: &[Vec2],
        mut lay: impl FnMut(IVec2),
    ) -> Result<(), TooMuchWork> {
        self.spend(points.len() as u64 * CROSSING_WORK)?;
        // It grows by a hair, so that a centre on its edge is covered on every side alike.
        let middle = points.iter().sum::<Vec2>() / points.len() as f32;
        let points = Vec::from_iter(points.iter().map(|&it| it + (it - middle).signum() / 1024.0));
        let rows = self.stretches(&points, self.size.y)?;
        let turned: Vec<_> = points.iter().map(|point| point.yx()).collect();
        let columns = self.stretches(&turned, self.size.x)?;
        if rows.is_empty() && columns.is_empty() && !points.is_empty() {
            lay(middle.floor().as_ivec2());
        }
        for (y, stretch) in rows {
            let tiles = centres(&stretch, self.size.x);
            self.spend(tiles.len() as u64)?;
            tiles.chain(thin(&stretch)).for_each(|x| lay(IVec2::new(x, y)));
        }
        for (x, stretch) in columns {
            thin(&stretch).into_iter().for_each(|y| lay(IVec2::new(x, y)));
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

    pub fn spend(&mut self, work: u64) -> Result<(), TooMuchWork> {
        self.work += work;
        if self.work > MAX_WORK { Err(TooMuchWork) } else { Ok(()) }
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
