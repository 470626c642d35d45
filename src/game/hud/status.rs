//! The top of the window: hearts, treasure, the level's name and the last search.

use super::theme::{self, GOLD, QUIET, TEXT, Theme, pixel};
use crate::{
    agents::{Navigator, SearchReport},
    game::{
        draw::{Art, Cell},
        files::LevelFile,
        play::{MAX_HEARTS, Score},
        view::View,
    },
    rules::{CurrentLevel, Enemy, Selected, Treasure},
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2},
};

/// A window narrower than this many points has no room for both the name and the last search.
const ROOM_FOR_NAME: f32 = 1100.0;

pub(super) fn show(
    mut contexts: EguiContexts,
    (theme, art, view): (Res<Theme>, Res<Art>, Res<View>),
    (level, file, score): (Res<CurrentLevel>, Res<LevelFile>, Res<Score>),
    treasure: Query<(), With<Treasure>>,
    enemies: Query<(), With<Enemy>>,
    selected: Query<&Navigator, With<Selected>>,
    mut last_search: Local<Option<SearchReport>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    theme::floating("score", Align2::LEFT_TOP, Vec2::new(8.0, 6.0)).show(context, |ui| {
        theme::plate().inner_margin(egui::Margin::symmetric(6, 1)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for heart in 0..MAX_HEARTS {
                    let cell = if heart < score.hearts { Cell::HEART } else { Cell::EMPTY_HEART };
                    ui.add(theme.icon(&art, cell, 32.0));
                }
                let (total, enemies) = (score.collected + treasure.count(), enemies.count());
                let counts = [
                    (Cell::TREASURE, total, format!("{}/{total}", score.collected)),
                    (Cell::HELM, enemies, enemies.to_string()),
                ];
                for (icon, _, text) in counts.into_iter().filter(|count| count.1 > 0) {
                    ui.add_space(10.0);
                    ui.add(theme.icon(&art, icon, 32.0));
                    ui.add_space(3.0);
                    ui.label(pixel(text, TEXT));
                    ui.add_space(4.0);
                }
            });
        });
    });

    if view.size().x >= ROOM_FOR_NAME || last_search.is_none() {
        theme::floating("name", Align2::CENTER_TOP, Vec2::new(0.0, 10.0)).show(context, |ui| {
            let name: String = name(&level, &file).chars().take(28).collect();
            theme::plate().show(ui, |ui| ui.add(egui::Label::new(pixel(name, GOLD)).extend()));
        });
    }

    let earlier = last_search.filter(|_| !level.is_changed());
    *last_search = selected.iter().find_map(Navigator::last_search).or(earlier);
    if let Some(SearchReport { cost, expanded, time }) = *last_search {
        theme::floating("search", Align2::RIGHT_TOP, Vec2::new(8.0, 10.0)).show(context, |ui| {
            let text = format!("cost {cost:.1} · {expanded} expanded · {time:.0?}");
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
