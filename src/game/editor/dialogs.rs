//! The editor's questions and passing remarks.

use super::{Action, Dialog, Document, Prompt, prompt::Next};
use crate::game::{
    files::assets::levels_folder,
    hud::{
        forms::{self, field, file_field},
        theme::{self, GOLD, QUIET, TEXT, pixel},
    },
    view::View,
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align, Align2, Layout, Ui},
};

const WIDTH: f32 = 460.0;
/// The seconds for which a notice shows: this many, and more for each letter.
const NOTICE_TIME: f32 = 1.5;

pub(super) fn show(
    mut contexts: EguiContexts,
    document: Res<Document>,
    prompt: ResMut<Prompt>,
    mut actions: MessageWriter<Action>,
) -> Result {
    let prompt = prompt.into_inner();
    let Some(dialog) = &mut prompt.dialog else { return Ok(()) };
    let file = document.path.file_name().unwrap_or_default().to_string_lossy();
    let (accept, discard, cancel) = (Action::Accept, Action::Discard, ("Cancel", Action::Cancel));
    let (title, choices) = match dialog {
        Dialog::Open | Dialog::Menu | Dialog::Choose { .. } | Dialog::Lesson(_) => return Ok(()),
        Dialog::Refusal { title, .. } => (*title, vec![("Close", Action::Cancel)]),
        Dialog::Recover { .. } => (
            "Unsaved edits",
            vec![
                ("Restore them", Action::Restore),
                ("Delete them", Action::Forget),
                ("Ask next time", Action::Cancel),
            ],
        ),
        Dialog::Unsaved => {
            ("Save your edits?", vec![("Save", accept), ("Don't save", discard), cancel])
        }
        Dialog::Overtaken => (
            "The file has changed",
            vec![
                ("Keep my edits", accept),
                ("Save as…", Action::AskSaveAs),
                ("Load the file", discard),
            ],
        ),
        Dialog::SaveAs { .. } => ("Save as", vec![("Save", accept), cancel]),
        Dialog::Replace(_) => {
            ("Replace it?", vec![("Another name", Action::AskSaveAs), ("Replace", accept), cancel])
        }
        Dialog::New { .. } => ("New level", vec![("Create", accept), cancel]),
        Dialog::Resize { .. } => ("Resize", vec![("Resize", accept), cancel]),
    };
    let is_quitting = matches!(prompt.next, Some(Next::Quit));
    let (context, error) = (contexts.ctx_mut()?, prompt.error.as_deref());
    let question = |ui: &mut Ui| question(ui, dialog, &file, is_quitting);
    actions.write_batch(forms::dialog(
        context,
        title,
        WIDTH,
        question,
        error,
        choices,
        Action::Cancel,
    ));
    Ok(())
}

fn question(ui: &mut Ui, dialog: &mut Dialog, file: &str, is_quitting: bool) {
    let say = |ui: &mut Ui, text: String| _ = ui.label(pixel(text, TEXT));
    match dialog {
        Dialog::Open | Dialog::Menu | Dialog::Choose { .. } | Dialog::Lesson(_) => {}
        Dialog::Refusal { cause, .. } => say(ui, format!("{cause:.600}")),
        Dialog::Recover { original, .. } => {
            say(ui, format!("The game ended while {} had unsaved edits.", original.display()))
        }
        Dialog::Unsaved => {
            let leaving = if is_quitting { "closing the game" } else { "opening another level" };
            say(ui, format!("{file} has edits that {leaving} would lose."));
        }
        Dialog::Overtaken => {
            say(ui, format!("{file} was changed on disk while you have unsaved edits."));
            ui.label(pixel("If you keep yours, saving replaces the file's map. If you load the file, undo brings yours back.", QUIET));
        }
        Dialog::SaveAs { folder, name, reason } => {
            reason.iter().for_each(|reason| say(ui, reason.to_string()));
            file_field(ui, folder, name, "toml", true);
        }
        Dialog::Replace(path) => {
            say(ui, format!("{} already exists. What it holds would be lost.", path.display()))
        }
        Dialog::New { name, size } => {
            file_field(ui, &levels_folder(), name, "toml", true);
            size_fields(ui, size, false);
        }
        Dialog::Resize { size, anchor } => {
            size_fields(ui, size, true);
            ui.horizontal(|ui| {
                anchor_picker(ui, anchor);
                ui.add(egui::Label::new(pixel("Where the present map goes. New ground is grass. Undo brings back anything that was cropped.", QUIET)).wrap());
            });
        }
    }
}

fn size_fields(ui: &mut Ui, [width, height]: &mut [String; 2], is_first: bool) {
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 28.0),
        Layout::left_to_right(Align::Center),
        |ui| {
            field(ui, width, 64.0, is_first);
            ui.label(pixel("×", TEXT));
            field(ui, height, 64.0, false);
            ui.label(pixel("tiles", TEXT));
        },
    );
}

fn anchor_picker(ui: &mut Ui, anchor: &mut IVec2) {
    let (whole, _) = ui.allocate_exact_size(egui::Vec2::splat(78.0), egui::Sense::hover());
    for place in (0..9).map(|index| IVec2::new(index % 3, index / 3)) {
        let corner = whole.min + egui::vec2(place.x as f32, place.y as f32) * 26.0;
        let cell = egui::Rect::from_min_size(corner, egui::Vec2::splat(24.0));
        let response = ui.interact(cell, ui.id().with((place.x, place.y)), egui::Sense::CLICK);
        if response.clicked() {
            *anchor = place;
        }
        let fill = if *anchor == place { GOLD } else { ui.style().interact(&response).bg_fill };
        ui.painter().rect_filled(cell, 2, fill);
    }
}

pub(super) fn notify(
    mut contexts: EguiContexts,
    (time, view): (Res<Time<Real>>, Res<View>),
    mut drags: MessageReader<FileDragAndDrop>,
    mut prompt: ResMut<Prompt>,
    mut is_hovered: Local<bool>,
) -> Result {
    if let Some(drag) = drags.read().last() {
        *is_hovered = matches!(drag, FileDragAndDrop::HoveredFile { .. });
    }
    if *is_hovered {
        prompt.notify("Drop it to open it");
    }
    let Some((text, age)) = &mut prompt.notice else { return Ok(()) };
    *age += time.delta_secs().min(0.1);
    let left = NOTICE_TIME + text.chars().count() as f32 * 0.05 - *age;
    let middle = Vec2::new(0.0, view.margins.max.y + 44.0);
    theme::floating("notice", Align2::CENTER_BOTTOM, middle)
        .order(egui::Order::Foreground)
        .interactable(false)
        .show(contexts.ctx_mut()?, |ui| {
            ui.set_opacity((3.0 * left).clamp(0.0, 1.0));
            let text = ui.painter().layout(
                text.clone(),
                theme::pixel_font(16.0),
                TEXT,
                (view.size().x - 400.0).max(280.0),
            );
            theme::plate().stroke((1.0, GOLD)).inner_margin(10).show(ui, |ui| ui.label(text));
        });
    if left <= 0.0 {
        prompt.notice = None;
    }
    Ok(())
}
