//! Maps a map to a part of the screen.

use crate::lesson::{Map, Problem};
use egui::{Pos2, Rect, pos2, vec2};
use glam::Vec2;

/// The most points on a tile's side.
pub const LARGEST_TILE: f32 = 110.0;
/// The room that the numbers of a grid's axes take, at the left and the top.
pub(super) const AXES: egui::Vec2 = vec2(24.0, 15.0);

/// Where a map lies on screen.
#[derive(Clone, Copy)]
pub struct Lens {
    /// The part of the screen that it is seen in.
    pub rect: Rect,
    /// Where the map's 0,0 is on screen.
    origin: Pos2,
    /// The points on screen to one unit of the map.
    pub scale: f32,
    /// The same before it was rounded to whole pixels.
    pub exact_scale: f32,
    /// Where on screen the point that is looked at lies.
    pub middle: Pos2,
    /// How many times nearer this is than the view of the whole map.
    pub zoom: f32,
}

impl Problem {
    /// All that is on the map, in its own units.
    pub fn bounds(&self) -> Rect {
        match &self.map {
            Map::Tiles(level) => {
                let size = vec2(level.grid().width() as f32, level.grid().height() as f32);
                Rect::from_min_size(Pos2::ZERO, size)
            }
            Map::Graph(graph) => {
                let points = graph.places().iter().map(|it| pos2(it.position.x, it.position.y));
                Rect::from_points(&Vec::from_iter(points))
            }
        }
    }
}

impl Lens {
    /// Shows all of `bounds` in `rect`, or else `view`: the point in the middle, and the scale.
    pub fn new(
        rect: Rect,
        bounds: Rect,
        view: Option<(Pos2, f32)>,
        is_grid: bool,
        pixels_per_point: f32,
    ) -> Self {
        // A graph's labels reach past its nodes.
        let margin = if is_grid { AXES + vec2(8.0, 8.0) } else { vec2(130.0, 64.0) };
        let room = (rect.size() - margin).max(vec2(20.0, 20.0));
        // A graph may be all in one point.
        let whole =
            Some((room / bounds.size()).min_elem()).filter(|it| it.is_finite()).unwrap_or(40.0);
        let whole = if is_grid { whole.min(LARGEST_TILE) } else { whole };
        let (centre, exact) = view.unwrap_or((bounds.center(), whole));
        // Tiles of a whole number of pixels keep their lines even.
        let pixels = exact * pixels_per_point;
        let scale = if is_grid && pixels > 8.0 { pixels.floor() / pixels_per_point } else { exact };
        let middle = rect.center() + if is_grid { AXES / 2.0 } else { egui::Vec2::ZERO };
        let origin = (middle - centre.to_vec2() * scale).round();
        Self { rect, origin, scale, exact_scale: exact, middle, zoom: exact / whole }
    }

    /// Where a point of the map is on screen.
    #[inline]
    pub fn to_screen(self, point: Vec2) -> Pos2 {
        self.origin + vec2(point.x, point.y) * self.scale
    }

    /// The other way round.
    pub fn to_map(self, screen: Pos2) -> Vec2 {
        Vec2::new(screen.x - self.origin.x, screen.y - self.origin.y) / self.scale
    }
}
