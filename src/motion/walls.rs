//! Keeps a body out of blocked tiles.

use super::Size;
use crate::grid::{BLOCKED, Grid, Tile};
use glam::Vec2;

/// A body stops this far from a wall, so that rounding never puts it inside.
const SKIN: f32 = 0.002;
/// How many tiles away a buried body looks for room.
const DIGGING_RANGE: i32 = 64;
/// How many steps away a body in too narrow a place looks for a wider one.
const WRIGGLING_RANGE: u32 = 6;

impl Size {
    /// Where a body ends up if it goes from `from` towards `to`, sliding along what blocks it.
    #[inline]
    pub fn slide(self, grid: &Grid, from: Vec2, to: Vec2) -> Vec2 {
        // No stride is long enough to carry the body's centre into a wall.
        let stride = 0.9 * self.radius();
        if from.distance_squared(to) <= stride * stride {
            return self.pushed_out(grid, to).unwrap_or(from);
        }
        self.slide_in_strides(grid, from, to, stride)
    }

    #[inline(never)]
    fn slide_in_strides(self, grid: &Grid, from: Vec2, to: Vec2, stride: f32) -> Vec2 {
        let strides = (from.distance(to) / stride) as u32 + 1;
        let (mut position, mut deflection) = (from, Vec2::ZERO);
        for left in (0..strides).rev() {
            let aim = to + (from - to) * (left as f32 / strides as f32) + deflection;
            let Some(next) = self.pushed_out(grid, aim) else { break };
            deflection += next - aim;
            position = next;
        }
        position
    }

    /// The point itself if a body fits there, and else the nearest place where one does. A buried
    /// body comes out at the nearest open tile; from there on it crosses no wall.
    pub fn nearest_room(self, grid: &Grid, point: Vec2) -> Option<Vec2> {
        let size = Vec2::new(grid.width() as f32, grid.height() as f32);
        let point = if point.is_finite() { point.clamp(Vec2::ZERO, size) } else { Vec2::ZERO };
        self.pushed_out(grid, point).or_else(|| {
            let mut seen = vec![surface(grid, point)?];
            let mut ring = 0..1;
            for _ in 0..=WRIGGLING_RANGE {
                let blocks =
                    seen[ring.clone()].iter().map(|tile| self.block_at(grid, tile.centre()));
                if let Some(block) = self.nearest_open(grid, blocks, point) {
                    return Some(self.centre(block));
                }
                for index in ring.clone() {
                    for next in
                        [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| seen[index].offset(x, y))
                    {
                        if grid.is_open(next) && !seen.contains(&next) {
                            seen.push(next);
                        }
                    }
                }
                ring = ring.end..seen.len();
            }
            None
        })
    }

    /// The point moved clear of the walls that the body overlaps, or `None` if that fails.
    #[inline(always)]
    fn pushed_out(self, grid: &Grid, point: Vec2) -> Option<Vec2> {
        if self.is_clear_between(grid, point, point) {
            Some(point)
        } else {
            self.resolve_contacts(grid, point)
        }
    }

    /// Whether a glance shows that a body can go between two close points and touch no wall. One
    /// that sweeps no more than a tile's width can touch only the tiles under the corners of that.
    #[inline(always)]
    pub(crate) fn is_clear_between(self, grid: &Grid, from: Vec2, to: Vec2) -> bool {
        let (low, high) = (from.min(to) - self.radius(), from.max(to) + self.radius());
        let is_open =
            |row: &[f32], x: f32| row.get(x as i32 as usize).is_some_and(|&cost| cost != BLOCKED);
        let (top, bottom) = (grid.rows().row(low.y as i32), grid.rows().row(high.y as i32));
        ((high - low).max_element() <= 1.0) & (low.x >= 0.0) & (low.y >= 0.0)
            && (is_open(top, low.x)
                & is_open(top, high.x)
                & is_open(bottom, low.x)
                & is_open(bottom, high.x))
    }

    /// Deepest first, so that a body slides along a flat wall without catching on its seams.
    #[inline(never)]
    fn resolve_contacts(self, grid: &Grid, mut point: Vec2) -> Option<Vec2> {
        for _ in 0..4 {
            let (low, high) = self.bounds(point);
            let mut deepest: Option<Vec2> = None;
            for tile in
                (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Tile::new(x, y)))
            {
                if !grid.is_open(tile) {
                    let away = point - point.clamp(tile.centre() - 0.5, tile.centre() + 0.5);
                    let limit = deepest.map_or(self.radius().powi(2), Vec2::length_squared);
                    deepest = (away.length_squared() < limit).then_some(away).or(deepest);
                }
            }
            let Some(away) = deepest else { return Some(point) };
            point += away.try_normalize()? * (self.radius() + SKIN) - away;
        }
        None
    }

    #[inline]
    fn bounds(self, point: Vec2) -> (Tile, Tile) {
        (Tile::containing(point - self.radius()), Tile::containing(point + self.radius()))
    }
}

/// The open tile nearest to a point.
fn surface(grid: &Grid, point: Vec2) -> Option<Tile> {
    let middle = Tile::containing(point);
    let within = |reach: i32| {
        let square =
            (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| middle.offset(dx, dy)));
        Size::new(0.0).nearest_open(grid, square, point)
    };
    // A square's corner may hold the first find while a nearer one lies past its side.
    let reach = (0..=DIGGING_RANGE.ilog2()).map(|n| 1 << n).find(|&n| within(n).is_some())?;
    within(reach + reach / 2 + 1)
}
