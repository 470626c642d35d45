//! The bottom of the window: the keys, each of which is also a button.

use super::theme::{self, GOLD, QUIET, TEXT};
use crate::game::{
    Mode,
    play::{Command, Switches},
    view::View,
};
use crate::rules::CurrentLevel;
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, text::LayoutJob},
};

/// A window narrower than this many points has room only for the keys of play.
const ROOM_FOR_ALL: f32 = 1000.0;
/// One that is narrower than this is a phone's, which has no keys to name.
const ROOM_FOR_KEYS: f32 = 620.0;

pub(super) fn show(
    mut contexts: EguiContexts,
    (view, level, switches): (Res<View>, Res<CurrentLevel>, Res<Switches>),
    mut commands: MessageWriter<Command>,
) -> Result {
    let (is_roomy, builds) = (view.size().x >= ROOM_FOR_ALL, level.barricades > 0);
    let pause = if switches.waiting { "start" } else { "pause" };
    let keys = [
        (true, "Esc", "menu", Command::Menu, false),
        (true, "Space", pause, Command::Pause, switches.paused),
        (builds, "B", "barricade", Command::Build, switches.building),
        (true, "R", "restart", Command::Restart, false),
        (is_roomy, "L", "levels", Command::Pick, false),
        (is_roomy, "O", "routes", Command::Overlay, switches.overlay),
        (is_roomy || !builds, "Tab", "watch A*", Command::Toggle(Mode::Inspect), false),
        (is_roomy && level.import().is_some(), "C", "walls", Command::Choose, false),
        (true, "E", "edit", Command::Toggle(Mode::Edit), false),
        (switches.shielded && is_roomy, "I", "invulnerable", Command::Shield, true),
    ];
    let area = theme::floating("keys", Align2::CENTER_BOTTOM, Vec2::new(0.0, 8.0));
    area.show(contexts.ctx_mut()?, |ui| {
        theme::plate().show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal(|ui| {
                for (_, key, action, command, is_on) in keys.into_iter().filter(|key| key.0) {
                    let key = if view.size().x < ROOM_FOR_KEYS { "" } else { key };
                    let text = key_label(key, action, if is_on { TEXT } else { QUIET });
                    if ui.add(egui::Button::selectable(is_on, text)).clicked() {
                        commands.write(command);
                    }
                }
            });
        });
    });
    Ok(())
}

/// A key in gold, and what it does.
pub fn key_label(key: &str, action: &str, colour: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    job.append(key, 0.0, egui::TextFormat::simple(theme::pixel_font(16.0), GOLD));
    job.append(
        action,
        if key.is_empty() { 0.0 } else { 8.0 },
        egui::TextFormat::simple(theme::pixel_font(16.0), colour),
    );
    job
}
