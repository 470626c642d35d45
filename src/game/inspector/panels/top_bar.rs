//! What both searches share: the map and the movement rule.

use super::pick;
use crate::game::hud::theme::{self, GOLD, TEXT};
use crate::game::inspector::{Inspector, Request, model::Session, model::list_lessons};
use crate::search::{Diagonal, Moves};
use bevy_egui::egui::{self, Align, Layout, Ui};
use std::path::Path;

const LEVEL: &str = "The level being played";

pub fn show(ui: &mut Ui, inspector: &mut Inspector) -> Option<Request> {
    let is_wide = ui.available_width() > 1000.0;
    if is_wide {
        ui.label(theme::pixel("Inspector", GOLD));
        ui.add_space(8.0);
    }
    let mut request = pick_map(ui, inspector, if is_wide { 220.0 } else { 150.0 });
    if let Some(session) = &mut inspector.session {
        pick_rules(ui, session);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let label = crate::game::hud::key_label(
            "Tab",
            if is_wide { "back to the game" } else { "back" },
            TEXT,
        );
        if ui.button(label).on_hover_text("Back to the game").clicked() {
            request = Some(Request::Leave);
        }
    });
    request
}

fn pick_map(ui: &mut Ui, inspector: &Inspector, width: f32) -> Option<Request> {
    let open = inspector.file.as_ref().map(|file| file.path.as_path());
    let title = inspector.session.as_ref().and_then(|session| session.scene.title.clone());
    let title = title.unwrap_or_else(|| open.map_or(LEVEL.into(), title_of));
    let list = egui::ComboBox::from_id_salt("map").width(width).truncate().selected_text(title);
    let mut request = None;
    ui.allocate_ui(egui::vec2(width, 22.0), |ui| {
        let shown = list.show_ui(ui, |ui| {
            if ui.selectable_label(open.is_none(), LEVEL).clicked() {
                request = Some(Request::ShowLevel);
            }
            ui.separator();
            let mut paths = list_lessons();
            for path in &inspector.opened {
                paths.extend((!paths.contains(path)).then(|| path.clone()));
            }
            for path in paths {
                if ui.selectable_label(open == Some(&path), title_of(&path)).clicked() {
                    request = Some(Request::Open(path));
                }
            }
        });
        shown.response.on_hover_text("The level being played, a lesson, or a graph");
    });
    request
}

/// "Jump points" for jump-points.toml.
fn title_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace('-', " ");
    let mut letters = stem.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn pick_rules(ui: &mut Ui, session: &mut Session) {
    let mut changed = false;
    if session.scene.grid().is_some() {
        let title = |moves: Moves| moves.title().into();
        changed |=
            pick(ui, "The steps allowed", &mut session.moves, Moves::ALL.iter().copied(), title);
        ui.add_enabled_ui(session.moves != Moves::Four, |ui| {
            let (all, title) =
                (Diagonal::ALL.iter().copied(), |d: Diagonal| format!("Diagonal {}", d.title()));
            changed |= pick(ui, "The length of a diagonal step", &mut session.diagonal, all, title);
        });
    }
    if changed {
        session.playback.play_from_the_start();
    }
    ui.checkbox(&mut session.compares, "Side by side");
    if session.scene.is_painted() && ui.button("Undo walls").clicked() {
        session.scene.clear_paint();
        session.playback.go_to_end();
    }
}
