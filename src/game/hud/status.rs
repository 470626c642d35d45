//! The top of the window: hearts, treasure, the time, the level's name and the last search.

use super::theme::{self, GOLD, QUIET, TEXT, Theme, pixel};
use crate::{
    agents::{Navigator, SearchReport},
    game::{
        draw::{Art, Cell},
        files::LevelFile,
        play::{KnockedOut, Score},
        view::View,
    },
    rules::{Barricades, CurrentLevel, Enemy, Selected, Treasure},
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2},
};

/// A window narrower than this many points has no room for both the name and the last search.
const ROOM_FOR_NAME: f32 = 1100.0;
/// An upright phone is narrower than this, and has room for neither.
const ROOM_FOR_ONE: f32 = 620.0;
/// Fewer enemies than this need no counting.
const MANY: usize = 10;

pub(super) fn show(
    mut contexts: EguiContexts,
    (theme, art, view): (Res<Theme>, Res<Art>, Res<View>),
    (level, file, score): (Res<CurrentLevel>, Res<LevelFile>, Res<Score>),
    barricades: Barricades,
    treasure: Query<(), With<Treasure>>,
    enemies: Query<(), (With<Enemy>, Without<KnockedOut>)>,
    sleepers: Query<(), With<KnockedOut>>,
    selected: Query<&Navigator, With<Selected>>,
    mut last_search: Local<Option<SearchReport>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    theme::floating("score", Align2::LEFT_TOP, Vec2::new(8.0, 6.0)).show(context, |ui| {
        theme::plate().inner_margin(egui::Margin::symmetric(6, 1)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let (hearts, is_few) = (score.hearts(&level), level.hearts <= 5);
                for heart in (0..level.hearts).filter(|_| is_few) {
                    let cell = if heart < hearts { Cell::HEART } else { Cell::EMPTY_HEART };
                    ui.add(theme.icon(&art, cell, 32.0));
                }
                let (total, enemies) = (score.collected + treasure.count(), enemies.count());
                let par = level.par.filter(|&par| total > 0 && score.seconds <= par);
                let counts = [
                    (Cell::HEART, !is_few, hearts.to_string()),
                    (Cell::TREASURE, total > 0, format!("{}/{total}", score.collected)),
                    (Cell::BARRICADE, level.barricades > 0, barricades.left().to_string()),
                    (Cell::HELM, enemies + sleepers.count() >= MANY, enemies.to_string()),
                    (Cell::HOURGLASS, total > 0, (score.seconds as u32).to_string()),
                ];
                for (icon, _, text) in counts.into_iter().filter(|count| count.1) {
                    ui.add_space(10.0);
                    ui.add(theme.icon(&art, icon, 32.0));
                    ui.add_space(3.0);
                    ui.label(pixel(text, TEXT));
                    ui.add_space(4.0);
                }
                if let Some(par) = par {
                    let tip = pixel("A star for winning within this many seconds", TEXT);
                    ui.add(theme.icon(&art, Cell::STAR, 16.0));
                    ui.label(pixel(par.to_string(), QUIET)).on_hover_text(tip);
                }
            });
        });
    });

    if view.size().x < ROOM_FOR_ONE {
        return Ok(());
    }
    if view.size().x >= ROOM_FOR_NAME || last_search.is_none() {
        let is_roomy = view.size().x >= ROOM_FOR_NAME;
        let (side, inset) =
            if is_roomy { (Align2::CENTER_TOP, 0.0) } else { (Align2::RIGHT_TOP, 8.0) };
        theme::floating("name", side, Vec2::new(inset, 10.0)).show(context, |ui| {
            let name: String = name(&level, &file).chars().take(28).collect();
            theme::plate().show(ui, |ui| ui.add(egui::Label::new(pixel(name, GOLD)).extend()));
        });
    }

    let earlier = last_search.filter(|_| !level.is_changed() && score.seconds > 0.0);
    *last_search = selected.iter().find_map(Navigator::last_search).or(earlier);
    if let Some(SearchReport { cost, expanded, time }) = *last_search {
        theme::floating("search", Align2::RIGHT_TOP, Vec2::new(8.0, 10.0)).show(context, |ui| {
            let cost =
                if view.size().x < 800.0 { String::new() } else { format!("cost {cost:.1} · ") };
            // A browser's clock is too coarse for most searches.
            let time = if time.is_zero() { String::new() } else { format!(" · {time:.0?}") };
            let text = format!("{cost}{expanded} expanded{time}");
            theme::plate().show(ui, |ui| ui.add(egui::Label::new(pixel(text, QUIET)).extend()));
        });
    }
    Ok(())
}

/// The title bar can show a name in any script.
pub(super) fn title_window(
    level: Res<CurrentLevel>,
    file: Res<LevelFile>,
    mut window: Single<&mut Window>,
) {
    if level.is_changed() {
        let name: String =
            name(&level, &file).chars().filter(|c| !c.is_control()).take(100).collect();
        window.title = format!("orcstar: {name}");
    }
}

fn name(level: &CurrentLevel, file: &LevelFile) -> String {
    let stem = || file.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
    level.name.clone().unwrap_or_else(stem)
}
