//! The questions about a lesson.

use crate::game::{
    editor::{Action, Dialog, Prompt},
    hud::{
        forms,
        theme::{QUIET, TEXT, pixel},
    },
    inspector::{Inspector, LessonAction, LessonDialog},
};
use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui::Ui};
use std::path::Path;

const WIDTH: f32 = 520.0;

pub(in crate::game) fn ask(
    mut contexts: EguiContexts,
    inspector: Res<Inspector>,
    prompt: ResMut<Prompt>,
    mut commands: Commands,
) -> Result {
    let Prompt { dialog: Some(Dialog::Lesson(dialog)), error, .. } = prompt.into_inner() else {
        return Ok(());
    };
    let mut choices = vec![("Save", Some(LessonAction::Accept)), ("Cancel", None)];
    let title = match dialog {
        LessonDialog::Save { .. } => "Save the lesson",
        LessonDialog::Export { .. } => "Save a picture",
        LessonDialog::Unsaved => {
            choices.insert(1, ("Don't save", Some(LessonAction::Discard)));
            "Save your lesson?"
        }
    };
    let question = |ui: &mut Ui| match dialog {
        LessonDialog::Save { words, folder, name } => {
            ui.spacing_mut().item_spacing.y = 4.0;
            for (place, label) in
                ["Its name", "What it shows", "Something to try"].into_iter().enumerate()
            {
                ui.label(pixel(label, QUIET));
                forms::field(ui, &mut words[place], f32::INFINITY, place == 0);
                ui.add_space(6.0);
            }
            ui.label(pixel("Its file", QUIET));
            forms::file_field(ui, folder, name, "toml", false);
        }
        LessonDialog::Export { format, name } => {
            forms::file_field(ui, Path::new(""), name, format.extension(), true)
        }
        LessonDialog::Unsaved => {
            let names = Vec::from_iter(inspector.unsaved().take(6).map(|it| it.title())).join(", ");
            ui.label(pixel(format!("Closing the game would lose your edits of {names}."), TEXT));
        }
    };
    match forms::dialog(
        contexts.ctx_mut()?,
        title,
        WIDTH,
        question,
        error.as_deref(),
        choices,
        None,
    ) {
        Some(Some(action)) => _ = commands.write_message(action),
        Some(None) => _ = commands.write_message(Action::Cancel),
        None => {}
    }
    Ok(())
}
