//! Which part of the map the panes show.

use crate::game::hud::theme;
use crate::game::inspector::model::{Map, Scene};
use bevy::math::{Rect, Vec2};
use bevy_egui::egui::{self, PointerButton, Pos2, Response};

/// The most points on a tile's side.
const LARGEST_TILE: f32 = 110.0;
/// A level with more tiles than this on a side opens on the start and the goal.
const LARGEST_WHOLE: f32 = 600.0;
/// How much nearer than all of it a graph can be seen from.
const DEEPEST_ZOOM: f32 = 500.0;

/// Shows the whole map until it is steered.
#[derive(Default)]
pub struct Camera {
    /// The point in the middle, and the points on screen to one unit of the map.
    steered: Option<(Vec2, f32)>,
    bounds: Option<Rect>,
}

/// Maps the map to one pane's part of the screen.
#[derive(Clone, Copy)]
pub struct Lens {
    pub rect: egui::Rect,
    /// Where the map's 0,0 is on screen.
    origin: Pos2,
    pub scale: f32,
    /// How many times nearer this is than the view of the whole map.
    pub zoom: f32,
}

impl Camera {
    pub fn is_steered(&self) -> bool {
        self.steered.is_some()
    }

    pub fn fit(&mut self) {
        self.steered = None;
    }

    /// Zooms and pans as the pointer asks. The left button pans only if `left_pans`.
    pub fn steer(&mut self, response: &Response, scene: &Scene, left_pans: bool) -> Lens {
        let is_new = self.bounds.is_none();
        let (rect, bounds) = (response.rect, *self.bounds.get_or_insert_with(|| bounds(scene)));
        let is_grid = scene.grid().is_some();
        // A graph's labels reach past its nodes.
        let margin = if is_grid { Vec2::splat(8.0) } else { Vec2::new(130.0, 64.0) };
        let room = (Vec2::new(rect.width(), rect.height()) - margin).max(Vec2::splat(20.0));
        let whole = (room / bounds.size()).min_element();
        // A graph may be all in one point.
        let whole = if whole.is_finite() { whole } else { 1.0 };
        let whole = if is_grid { whole.min(LARGEST_TILE) } else { whole };
        let nearest = if is_grid { LARGEST_TILE } else { whole * DEEPEST_ZOOM };
        if is_new && is_grid && bounds.size().max_element() > LARGEST_WHOLE {
            let [start, goal] = scene.ends.map(|end| scene.position(end));
            self.steered =
                Some((start.midpoint(goal), whole.max(room.min_element() / LARGEST_WHOLE)));
        }
        let (mut centre, mut scale) = self.steered.unwrap_or((bounds.center(), whole));

        let wheel = response
            .ctx
            .input(|input| (input.smooth_scroll_delta.y / 200.0).exp() * input.zoom_delta());
        if let Some(pointer) = response.hover_pos().filter(|_| wheel != 1.0) {
            let from_middle = Vec2::new(pointer.x - rect.center().x, pointer.y - rect.center().y);
            let point = centre + from_middle / scale;
            scale = (scale * wheel).clamp(whole, nearest);
            centre = point - from_middle / scale;
            self.steered = (scale > whole).then_some((centre, scale));
        }
        if response.dragged() && (left_pans || !response.dragged_by(PointerButton::Primary)) {
            centre -= Vec2::new(response.drag_delta().x, response.drag_delta().y) / scale;
            self.steered = Some((centre, scale));
        }
        self.steered
            .iter_mut()
            .for_each(|(centre, _)| *centre = centre.clamp(bounds.min, bounds.max));

        let (centre, scale) = self.steered.unwrap_or((bounds.center(), whole));
        // Tiles of a whole number of pixels keep their lines even.
        let pixels = response.ctx.pixels_per_point();
        let scale =
            if is_grid && scale * pixels > 8.0 { (scale * pixels).floor() / pixels } else { scale };
        let origin = (rect.center() - theme::pos(centre * scale).to_vec2()).round();
        Lens { rect, origin, scale, zoom: scale / whole }
    }
}

fn bounds(scene: &Scene) -> Rect {
    match &scene.map {
        Map::Tiles(_, map) => {
            Rect::new(0.0, 0.0, map.grid().width() as f32, map.grid().height() as f32)
        }
        Map::Graph(graph) => {
            graph.places().iter().fold(Rect::EMPTY, |all, place| all.union_point(place.position))
        }
    }
}

impl Lens {
    #[inline]
    pub fn to_screen(self, point: Vec2) -> Pos2 {
        self.origin + egui::vec2(point.x, point.y) * self.scale
    }

    pub fn to_map(self, screen: Pos2) -> Vec2 {
        Vec2::new(screen.x - self.origin.x, screen.y - self.origin.y) / self.scale
    }
}
