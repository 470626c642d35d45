//! The bottom of the window: the keys, each of which is also a button.

use super::theme::{self, GOLD, QUIET, TEXT};
use crate::game::{
    Mode,
    play::{Command, Switches},
    view::View,
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, text::LayoutJob},
};

/// A window narrower than this many points gets two rows.
const ROOM_FOR_ONE_ROW: f32 = 1200.0;

pub(super) fn show(
    mut contexts: EguiContexts,
    view: Res<View>,
    switches: Res<Switches>,
    mut commands: MessageWriter<Command>,
) -> Result {
    let keys = [
        ("Tab", "watch A*", Command::Toggle(Mode::Inspect), false),
        ("E", "edit", Command::Toggle(Mode::Edit), false),
        ("L", "levels", Command::Pick, false),
        ("Space", "pause", Command::Pause, switches.paused),
        ("R", "restart", Command::Restart, false),
        ("P", "previous", Command::Step(-1), false),
        ("N", "next", Command::Step(1), false),
        ("I", "invulnerable", Command::Shield, switches.shielded),
        ("H", "horde", Command::Horde, false),
        ("O", "routes", Command::Overlay, switches.overlay),
    ];
    let per_row = if view.size().x >= ROOM_FOR_ONE_ROW { keys.len() } else { 5 };
    let area = theme::floating("keys", Align2::CENTER_BOTTOM, Vec2::new(0.0, 8.0));
    area.show(contexts.ctx_mut()?, |ui| {
        theme::plate().show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for row in keys.chunks(per_row) {
                ui.horizontal(|ui| {
                    for &(key, action, command, is_on) in row {
                        let text = key_label(key, action, if is_on { TEXT } else { QUIET });
                        if ui.add(egui::Button::selectable(is_on, text)).clicked() {
                            commands.write(command);
                        }
                    }
                });
            }
        });
    });
    Ok(())
}

/// A key in gold, and what it does.
pub fn key_label(key: &str, action: &str, colour: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    job.append(key, 0.0, egui::TextFormat::simple(theme::pixel_font(16.0), GOLD));
    job.append(action, 8.0, egui::TextFormat::simple(theme::pixel_font(16.0), colour));
    job
}
