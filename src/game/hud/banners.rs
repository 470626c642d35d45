//! Messages over the level: the hint, the pause, and what is wrong with a file.

use super::{
    minimap,
    theme::{self, DANGER, GOLD, QUIET, TEXT, Theme, pixel},
};
use crate::{
    game::{
        draw::{Art, Cell, OtherArt},
        files::LevelFile,
        play::{Score, Switches},
        view::View,
    },
    level::Level,
    rules::CurrentLevel,
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText, TextFormat, text::LayoutJob},
};

/// The seconds for which a level's hint lingers once it has begun.
const HINT_TIME: f32 = 1.5;

pub(super) fn announce(
    mut contexts: EguiContexts,
    (level, file, view): (Res<CurrentLevel>, Res<LevelFile>, Res<View>),
    (score, switches): (Res<Score>, Res<Switches>),
    mut reading: Local<Option<String>>,
) -> Result {
    let hint = level.hint.as_deref().filter(|_| score.seconds < HINT_TIME);
    // A map with a hint was made for this game, and needs no account of how it was read.
    if level.is_changed() {
        *reading = how_it_was_read(&level).filter(|_| level.hint.is_none());
    }
    let reading = reading.as_deref().filter(|_| switches.waiting);
    let (note, prompt, opacity) = match *switches {
        Switches { building: false, .. } if reading.is_some() && level.import().is_some() => {
            (reading, Some("C shows the walls, and lets you choose others. A click starts."), 1.0)
        }
        Switches { building: true, .. } => (None, Some("Click where the barricade goes."), 1.0),
        Switches { waiting: true, .. } => {
            (hint.or(reading), Some("Nothing moves until your first click, or Space."), 1.0)
        }
        Switches { paused: true, .. } => (Some("Paused. You can still give orders."), None, 1.0),
        _ => (hint, None, 2.0 * (HINT_TIME - score.seconds)),
    };
    if note.or(prompt).is_none() || file.error().is_some() || score.verdict.is_some() {
        return Ok(());
    }
    let mut text = LayoutJob::default();
    for (line, colour) in [(note, TEXT), (prompt, GOLD)] {
        let Some(line) = line else { continue };
        let line = "\n".chars().filter(|_| !text.is_empty()).chain(line.chars().take(600));
        text.append(
            &String::from_iter(line),
            0.0,
            TextFormat::simple(theme::pixel_font(16.0), colour),
        );
    }
    let minimap =
        if view.shows_all() { 0.0 } else { minimap::SHARE * view.size().min_element() + 10.0 };
    let (whole, is_upright) = (view.size().x - 60.0, view.size().x < view.size().y);
    // It goes beside the minimap or, on an upright phone, below it.
    let (width, top) =
        if is_upright { (whole, 54.0 + minimap) } else { (whole - 2.0 * minimap, 44.0) };
    (text.wrap.max_width, text.halign) = (width, egui::Align::Center);
    // Clicks go through it: it lies over the level just as the player starts.
    let area = theme::floating("note", Align2::CENTER_TOP, Vec2::new(0.0, top));
    area.interactable(false).show(contexts.ctx_mut()?, |ui| {
        ui.set_opacity(opacity.min(1.0));
        let text = ui.painter().layout_job(text);
        theme::plate().show(ui, |ui| {
            let (area, _) = ui.allocate_exact_size(text.size(), egui::Sense::hover());
            ui.painter().galley(area.center_top(), text, TEXT);
        });
    });
    Ok(())
}

/// What was taken for an imported map's walls and markers, and what is doubtful, in a few lines.
fn how_it_was_read(level: &Level) -> Option<String> {
    let lines = level.import().map(|import| import.lines(level.legend())).unwrap_or_default();
    let is_telling =
        |line: &&String| !["grass", "cost", "ignore"].iter().any(|start| line.starts_with(start));
    let lines = level.notes().iter().take(1).chain(lines.iter().filter(is_telling)).take(5);
    let short =
        |line: &String| format!("{line:.110}{}", if line.chars().count() > 110 { "…" } else { "" });
    Some(Vec::from_iter(lines.map(short)).join("\n")).filter(|text| !text.is_empty())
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
