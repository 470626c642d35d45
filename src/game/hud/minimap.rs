//! A map of a level that doesn't fit the window. A click or a drag on it moves the camera.

use super::theme::{self, DANGER, GOLD, TEXT};
use crate::{
    agents::NavGrid,
    game::{draw::Overview, view::View},
    level::Role,
    rules::{CurrentLevel, Home},
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiTextureHandle,
    egui::{self, Align2, Color32},
};

/// The minimap's longer side, as a share of the window's shorter side.
pub(super) const SHARE: f32 = 0.23;
/// A horde is shown by a sample of about this many.
const MOST_ENEMIES: usize = 600;

pub(super) fn show(
    mut contexts: EguiContexts,
    overview: Res<Overview>,
    (grid, level): (Res<NavGrid>, Res<CurrentLevel>),
    units: Query<(&Home, &Transform)>,
    mut view: ResMut<View>,
) -> Result {
    if view.shows_all() {
        return Ok(());
    }
    let picture = contexts.add_image(EguiTextureHandle::Weak(overview.image.id()));
    let tiles = Vec2::new(grid.grid().width() as f32, grid.grid().height() as f32);
    let size = (tiles * view.size().min_element() * SHARE / tiles.max_element())
        .round()
        .max(Vec2::splat(12.0));
    let area = theme::floating(
        "minimap",
        Align2::RIGHT_TOP,
        Vec2::new(view.margins.max.x, view.margins.min.y) + Vec2::new(8.0, 2.0),
    );
    area.show(contexts.ctx_mut()?, |ui| {
        theme::plate().inner_margin(3).show(ui, |ui| {
            let image = egui::Image::new((picture, egui::vec2(size.x, size.y)));
            let response = ui.add(image.sense(egui::Sense::click_and_drag()));
            let corner = Vec2::new(response.rect.left(), response.rect.top());
            let on_map = |point: Vec2| theme::pos(corner + point / tiles * size);
            let painter = ui.painter_at(response.rect);

            let stride = units.iter().len() / MOST_ENEMIES + 1;
            let mut dots: Vec<_> = (units.iter().enumerate())
                .filter_map(|(index, (home, transform))| {
                    let (side, colour) = match level.legend().role(home.kind) {
                        Role::Orc => (5, Color32::WHITE),
                        Role::Treasure | Role::Key(_) => (4, GOLD),
                        _ => (index % stride == 0).then_some((2, DANGER))?,
                    };
                    Some((side, colour, on_map(grid.from_world(transform.translation.xy()))))
                })
                .collect();
            dots.sort_by_key(|dot| dot.0);
            for (side, colour, at) in dots {
                let dot = egui::Rect::from_center_size(at, egui::Vec2::splat(side as f32));
                if side > 2 {
                    painter.rect_filled(dot.expand(1.0), 0, theme::PANEL);
                }
                painter.rect_filled(dot, 0, colour);
            }
            let sight =
                egui::Rect::from_min_max(on_map(view.visible().min), on_map(view.visible().max));
            painter.rect_stroke(
                sight.intersect(response.rect),
                0,
                (1.0, TEXT),
                egui::StrokeKind::Inside,
            );

            if let Some(at) = response.interact_pointer_pos() {
                view.look_at((Vec2::new(at.x, at.y) - corner) / size * tiles);
            }
        });
    });
    Ok(())
}
