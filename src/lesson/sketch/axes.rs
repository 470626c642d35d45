//! Numbers a grid's columns and rows. They stay in sight as the map moves.

use super::{Sketch, lens::AXES};
use crate::lesson::palette::{BACKDROP, QUIET};
use egui::{Align2, FontId, Rect, pos2, vec2};
use glam::{IVec2, Vec2};

impl Sketch<'_> {
    /// `min` is the first tile in sight, and `max` one past the last.
    pub(super) fn draw_axes(&self, min: IVec2, max: IVec2) {
        let (lens, font) = (self.lens, FontId::proportional(10.5));
        let corner = lens.to_screen(min.as_vec2()).max(lens.rect.min + AXES);
        let end = lens.to_screen(max.as_vec2());
        for band in [pos2(end.x, corner.y), pos2(corner.x, end.y)] {
            self.painter.rect_filled(Rect::from_min_max(corner - AXES, band), 0, BACKDROP);
        }
        for axis in 0..2 {
            let digits = max[0].max(1).ilog10() as f32 + 1.0;
            let room = [6.0 * digits + 4.0, 12.0][axis];
            let strides = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000];
            let stride =
                strides.into_iter().find(|&it| it as f32 * lens.scale >= room).unwrap_or(5000);
            for number in (min[axis]..max[axis]).filter(|number| number % stride == 0) {
                let middle = lens.to_screen(Vec2::splat(number as f32 + 0.5));
                let (at, side) = match axis {
                    0 => (pos2(middle.x, corner.y - 1.0), Align2::CENTER_BOTTOM),
                    _ => (pos2(corner.x, middle.y) - vec2(3.0, 0.0), Align2::RIGHT_CENTER),
                };
                if middle[axis] >= corner[axis] {
                    self.painter.text(at, side, number, font.clone(), QUIET);
                }
            }
        }
    }
}
