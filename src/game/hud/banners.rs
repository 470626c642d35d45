//! Messages over the level: the hint, the pause, the verdict, and what is wrong with a file.

use super::{
    key_bar::key_label,
    minimap,
    theme::{self, DANGER, GOLD, QUIET, TEXT, Theme, pixel},
};
use crate::{
    game::{
        draw::{Art, Cell, OtherArt},
        files::LevelFile,
        play::{Command, MAX_HEARTS, Score, Switches, Verdict},
        view::View,
    },
    rules::CurrentLevel,
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};

/// The seconds for which a level's hint shows.
const HINT_TIME: f32 = 6.0;

pub(super) fn announce(
    mut contexts: EguiContexts,
    (level, file, view): (Res<CurrentLevel>, Res<LevelFile>, Res<View>),
    (score, switches): (Res<Score>, Res<Switches>),
    mut commands: MessageWriter<Command>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if let Some(verdict) = score.verdict {
        let next = format!("next level in {:.0}", score.countdown().ceil().max(1.0));
        let (title, colour, key, action, command) = match verdict {
            Verdict::Won => ("All the loot is yours!", GOLD, "N", &*next, Command::Step(1)),
            Verdict::WonAll => {
                ("Every hoard is plundered!", GOLD, "N", "start over", Command::Step(1))
            }
            Verdict::Lost => ("Caught!", DANGER, "R", "try again", Command::Restart),
        };
        let drop = 40.0 * (1.0 - (score.since_verdict * 5.0).min(1.0)).powi(2);
        theme::floating("verdict", Align2::CENTER_TOP, Vec2::new(0.0, view.size().y * 0.2 - drop))
            .show(context, |ui| {
                theme::plate().inner_margin(20).show(ui, |ui| {
                    let title =
                        ui.painter().layout_no_wrap(title.into(), theme::pixel_font(32.0), colour);
                    ui.set_width(title.size().x.max(340.0));
                    ui.vertical_centered(|ui| {
                        ui.label(title);
                        let (loot, hearts) = (score.collected, score.hearts);
                        let tally = format!(
                            "{loot} treasure · {:.1} s · {hearts}/{MAX_HEARTS} hearts",
                            score.seconds
                        );
                        ui.add_space(4.0);
                        ui.label(pixel(tally, QUIET));
                        ui.add_space(12.0);
                        ui.spacing_mut().button_padding = egui::vec2(14.0, 6.0);
                        if ui.button(key_label(key, action, TEXT)).clicked() {
                            commands.write(command);
                        }
                    });
                });
            });
        return Ok(());
    }

    let hint = level.hint.as_deref().filter(|_| score.seconds < HINT_TIME);
    let note = if switches.paused { Some("Paused") } else { hint };
    if let Some(note) = note.filter(|_| file.error().is_none()) {
        // Clicks go through it: it lies over the level just as the player starts.
        let area = theme::floating("note", Align2::CENTER_TOP, Vec2::new(0.0, 50.0));
        area.interactable(false).show(context, |ui| {
            ui.set_opacity(if switches.paused {
                1.0
            } else {
                (2.0 * (HINT_TIME - score.seconds)).min(1.0)
            });
            let text = note.chars().take(300).collect();
            let beside_minimap =
                if view.shows_all() { 0.0 } else { 2.0 * minimap::SHARE * view.size().y + 20.0 };
            let text = ui.painter().layout(
                text,
                theme::pixel_font(16.0),
                TEXT,
                view.size().x - 60.0 - beside_minimap,
            );
            theme::plate().show(ui, |ui| ui.label(text));
        });
    }
    Ok(())
}

pub(super) fn report_errors(
    mut contexts: EguiContexts,
    (theme, art, view): (Res<Theme>, Res<Art>, Res<View>),
    (file, other): (Res<LevelFile>, Res<OtherArt>),
) -> Result {
    let Some(error) =
        file.error().map(ToString::to_string).or(art.error.clone()).or(other.error.clone())
    else {
        return Ok(());
    };
    let way_back =
        file.left_behind().map_or("", |_| "\n  R goes back to the level that is running.");
    show_error(contexts.ctx_mut()?, &theme, &art, &view, error + way_back);
    Ok(())
}

/// Says, over everything else, what is wrong with a watched file.
pub fn show_error(context: &egui::Context, theme: &Theme, art: &Art, view: &View, error: String) {
    let area = theme::floating("error", Align2::CENTER_TOP, Vec2::new(0.0, 52.0));
    area.order(egui::Order::Foreground).show(context, |ui| {
        theme::plate().stroke((1.0, DANGER)).inner_margin(12).show(ui, |ui| {
            ui.set_width((view.size().x - 80.0).min(720.0));
            ui.horizontal(|ui| {
                ui.add(theme.icon(art, Cell::WARNING, 32.0));
                ui.label(pixel("This file has a mistake", DANGER));
            });
            ui.label(RichText::new(error).monospace().size(14.0));
            ui.add_space(4.0);
            ui.label(pixel("Mend it and save: it loads by itself.", QUIET));
        });
    });
}
