//! Which lesson is shown, its file, and the ways out.

use super::presses;
use crate::game::{
    IN_BROWSER, Mode,
    hud::{
        key_label,
        theme::{self, GOLD, TEXT},
    },
    inspector::{Inspector, LessonAction, catalogue, model::Origin},
    play::Command,
    sharing::Share,
};
use crate::lesson::export::Format;
use bevy::prelude::Commands;
use bevy_egui::egui::{self, Align, Button, Key, Layout, Ui};

const LEVEL: &str = "The level being played";

pub fn show(ui: &mut Ui, inspector: &Inspector, is_presenting: &mut bool, commands: &mut Commands) {
    let width = ui.available_width();
    if width > 800.0 {
        ui.label(theme::pixel("Inspector", GOLD));
        ui.add_space(8.0);
    }
    pick_lesson(ui, inspector, (width - 300.0).clamp(100.0, 240.0), commands);
    ui.menu_button("File", |ui| file_menu(ui, commands));
    if ui.button("Tour").on_hover_text("New to A*? Eight short stops").clicked() {
        commands.write_message(Command::Tour);
    }
    let present = ui.add(Button::new("Present").selected(*is_presenting));
    *is_presenting ^=
        present.on_hover_text("Large text, and no tables (P)").clicked() || presses(ui, Key::P) > 0;
    *is_presenting &= presses(ui, Key::Escape) == 0;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let label = if width > 700.0 {
            key_label("Tab", "back to the game", TEXT)
        } else {
            key_label("", "play", TEXT)
        };
        if ui.button(label).on_hover_text("Back to the game").clicked() {
            commands.write_message(Command::Toggle(Mode::Inspect));
        }
    });
}

fn pick_lesson(ui: &mut Ui, inspector: &Inspector, width: f32, commands: &mut Commands) {
    let session = inspector.session.as_ref();
    let is_level = session.is_some_and(|session| matches!(session.origin, Origin::Game));
    let title = session.filter(|_| !is_level).map_or(LEVEL.into(), |session| session.title());
    let mark = if session.is_some_and(|session| session.is_unsaved()) { "• " } else { "" };
    let list = egui::ComboBox::from_id_salt("map").width(width).truncate();
    let listed = egui::Id::new("lessons");
    let entries = |ui: &mut Ui| {
        let mut entry = |ui: &mut Ui, is_open, title: &str, action| {
            if ui.selectable_label(is_open, title).clicked() {
                commands.write_message(action);
            }
        };
        entry(ui, is_level, LEVEL, LessonAction::ShowLevel);
        for (place, draft) in inspector.drafts.iter().enumerate() {
            entry(
                ui,
                false,
                &format!("• {} (not saved)", draft.title()),
                LessonAction::Resume(place),
            );
        }
        ui.separator();
        let read = || catalogue::list(&inspector.opened);
        for (path, name) in
            ui.data_mut(|data| data.get_temp_mut_or_insert_with(listed, read).clone())
        {
            entry(
                ui,
                session.and_then(|it| it.path()) == Some(&path),
                &name,
                LessonAction::Open(path),
            );
        }
    };
    ui.allocate_ui(egui::vec2(width, 22.0), |ui| {
        let shown = list.selected_text(format!("{mark}{title}")).show_ui(ui, entries);
        shown.response.on_hover_text("The level being played, a lesson, or a graph");
        if shown.inner.is_none() {
            ui.data_mut(|data| data.remove::<Vec<(std::path::PathBuf, String)>>(listed));
        }
    });
}

fn file_menu(ui: &mut Ui, commands: &mut Commands) {
    use LessonAction::*;
    let groups = [
        vec![("New grid", "", NewGrid), ("New graph", "", NewGraph)],
        vec![("Save", "Ctrl+S", Save), ("Name and save as…", "", AskSaveAs)],
        vec![
            ("This step as SVG…", "", AskExport(Format::Svg)),
            ("This step as PNG…", "", AskExport(Format::Png)),
            ("The whole run as GIF…", "", AskExport(Format::Gif)),
        ],
    ];
    for (place, group) in groups.into_iter().enumerate() {
        if place > 0 {
            ui.separator();
        }
        for (label, keys, action) in group {
            if ui.add(Button::new(label).shortcut_text(keys)).clicked() {
                commands.write_message(action);
            }
        }
    }
    if IN_BROWSER {
        ui.separator();
        for (label, share) in Share::OFFERED {
            if ui.button(label).clicked() {
                commands.write_message(share);
            }
        }
    }
}
