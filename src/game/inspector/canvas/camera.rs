//! Which part of the map the panes show.

use crate::game::hud::theme::pos;
use crate::lesson::{
    Problem,
    sketch::{LARGEST_TILE, Lens},
};
use bevy_egui::egui::{PointerButton, Pos2, Rect, Response, Vec2};

/// A level with more tiles than this on a side opens on the start and the goal.
const LARGEST_WHOLE: f32 = 600.0;
/// How much further and nearer than all of it a graph can be seen from.
const GRAPH_ZOOMS: [f32; 2] = [0.25, 500.0];

/// Shows the whole map until it is steered.
#[derive(Default)]
pub struct Camera {
    /// The point in the middle, and the points on screen to one unit of the map.
    steered: Option<(Pos2, f32)>,
    /// The map as it was when last fitted, so that a graph holds still while it is built.
    bounds: Option<Rect>,
}

impl Camera {
    pub fn is_steered(&self) -> bool {
        self.steered.is_some()
    }

    pub fn fit(&mut self, problem: &Problem) {
        (self.steered, self.bounds) = (None, Some(problem.bounds()));
    }

    /// Zooms and pans as the pointer or two fingers ask. The left button pans only if `left_pans`.
    pub fn steer(&mut self, response: &Response, problem: &Problem, left_pans: bool) -> Lens {
        let (is_new, is_grid) = (self.bounds.is_none(), problem.grid().is_some());
        let (rect, bounds) = (response.rect, *self.bounds.get_or_insert_with(|| problem.bounds()));
        let lens = |view| Lens::new(rect, bounds, view, is_grid, response.ctx.pixels_per_point());
        let whole = lens(None).exact_scale;
        if is_new && is_grid && bounds.size().max_elem() > LARGEST_WHOLE {
            let [start, goal] = problem.ends.map(|end| problem.position(end));
            let scale = whole.max(rect.size().min_elem() / LARGEST_WHOLE);
            self.steered = Some((pos(start.midpoint(goal)), scale));
        }
        let (mut centre, mut scale) = self.steered.unwrap_or((bounds.center(), whole));
        let [least, most] =
            if is_grid { [whole, LARGEST_TILE] } else { GRAPH_ZOOMS.map(|it| it * whole) };

        let (wheel, fingers) = response.ctx.input(|input| {
            ((input.smooth_scroll_delta.y / 200.0).exp() * input.zoom_delta(), input.multi_touch())
        });
        let is_dragged =
            response.dragged() && (left_pans || !response.dragged_by(PointerButton::Primary));
        let (pointer, pan) = match fingers {
            Some(it) if rect.contains(it.start_pos) => (Some(it.center_pos), it.translation_delta),
            Some(_) => (None, Vec2::ZERO),
            None => (response.hover_pos(), response.drag_delta() * f32::from(is_dragged)),
        };
        if pan != Vec2::ZERO {
            centre -= pan / scale;
            self.steered = Some((centre, scale));
        }
        if let Some(from_middle) = pointer.filter(|_| wheel != 1.0).map(|at| at - lens(None).middle)
        {
            let point = centre + from_middle / scale;
            scale = (scale * wheel).clamp(least, most);
            self.steered =
                (scale > whole || !is_grid).then_some((point - from_middle / scale, scale));
        }
        let reach = if is_grid { bounds } else { bounds.expand2(rect.size() / least) };
        self.steered.iter_mut().for_each(|(centre, _)| *centre = reach.clamp(*centre));
        lens(self.steered)
    }
}
