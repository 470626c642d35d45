//! Straight lines over the grid: what they touch and what they cost.

use super::{BLOCKED, Grid, Tile, floor};
use glam::Vec2;

impl Grid {
    /// Whether the line between two tiles' centres touches no blocked tile, not even at a corner.
    pub fn line_of_sight(&self, from: Tile, to: Tile) -> bool {
        if !self.is_open(from) || !self.is_open(to) {
            return false;
        }
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let (mut tile, mut error) = (from, dx.abs() - dy.abs());
        while tile != to {
            let (across, down) = (tile.offset(dx.signum(), 0), tile.offset(0, dy.signum()));
            let (goes_across, goes_down) = (error >= 0, error <= 0);
            if goes_across {
                tile.x = across.x;
                error -= 2 * dy.abs();
            }
            if goes_down {
                tile.y = down.y;
                error += 2 * dx.abs();
            }
            let grazes = goes_across && goes_down && !(self.is_open(across) && self.is_open(down));
            if grazes || !self.is_open(tile) {
                return false;
            }
        }
        true
    }

    /// Whether a body of `radius` can go straight between two points and touch no blocked tile.
    /// The body is taken as the square around its circle, which errs on the safe side.
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        if !(from.x + from.y + to.x + to.y + radius).is_finite() {
            return false;
        }
        let (top, bottom) = if from.y <= to.y { (from, to) } else { (to, from) };
        let (left, right) = (from.x.min(to.x), from.x.max(to.x));
        let height = bottom.y - top.y;
        let slope = (bottom.x - top.x) / height;
        (floor(top.y - radius)..=floor(bottom.y + radius)).all(|y| {
            let (mut low, mut high) = (left, right);
            if height > 1e-4 {
                let x_at = |y: f32| top.x + slope * (y - top.y).max(0.0).min(height);
                let (enters, leaves) = (x_at(y as f32 - radius), x_at(y as f32 + 1.0 + radius));
                (low, high) = if slope < 0.0 { (leaves, enters) } else { (enters, leaves) };
            }
            let columns = floor(low - radius) as usize..=floor(high + radius) as usize;
            let span = self.rows().row(y).get(columns);
            span.is_some_and(|span| !span.is_empty() && !span.contains(&BLOCKED))
        })
    }

    /// The width, up to `tiles`, of the passage that `tile` lies in: the fewer of the open tiles on
    /// end in its row and in its column that cost no more than `dearest`.
    pub(crate) fn passage_width(&self, tile: Tile, tiles: i32, dearest: f32) -> i32 {
        let run = |dx: i32, dy: i32| {
            let costs = (1..tiles).map(|n| self.cost(tile.offset(n * dx, n * dy)));
            costs.take_while(|cost| cost.is_some_and(|cost| cost <= dearest)).count() as i32
        };
        (run(1, 0) + run(-1, 0) + 1).min(run(0, 1) + run(0, -1) + 1).min(tiles)
    }

    /// The cost of going straight between two points: each stretch's length times its tile's
    /// cost. It is infinite through a blocked tile, and to or from a point that is not on the grid.
    pub fn line_cost(&self, from: Vec2, to: Vec2) -> f32 {
        self.scaled_line_cost(from, to, |_| 1.0)
    }

    /// The same, with each tile's cost multiplied by its `scale`.
    #[inline]
    pub(crate) fn scaled_line_cost(
        &self,
        from: Vec2,
        to: Vec2,
        scale: impl Fn(Tile) -> f32,
    ) -> f32 {
        let size = Vec2::new(self.width() as f32, self.height() as f32);
        if ![from, to].iter().all(|point| (point.cmpge(Vec2::ZERO) & point.cmple(size)).all()) {
            return f32::INFINITY;
        }
        let (start, line) = (from.as_dvec2(), to.as_dvec2() - from.as_dvec2());
        let mut tile = Tile::containing(from);
        // The share of the line at which it leaves a column or a row.
        let exit = |cell: i32, start: f64, span: f64| match span {
            0.0 => f64::INFINITY,
            _ => (f64::from(cell) + f64::from(span > 0.0) - start) / span,
        };
        let (mut done, mut total) = (0.0, 0.0);
        while done < 1.0 {
            let (column, row) = (exit(tile.x, start.x, line.x), exit(tile.y, start.y, line.y));
            let next = column.min(row).min(1.0);
            if next - done > 1e-9 {
                let Some(cost) = self.cost(tile) else { return f32::INFINITY };
                total += f64::from(cost * scale(tile)) * (next - done);
            }
            done = next;
            tile = match column < row {
                true => tile.offset(line.x.signum() as i32, 0),
                false => tile.offset(0, line.y.signum() as i32),
            };
        }
        (total * line.length()) as f32
    }
}
