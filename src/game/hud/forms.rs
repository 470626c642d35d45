//! The parts that dialogs are made of.

use super::theme::{self, DANGER, QUIET, TEXT, pixel};
use crate::game::editor::path_of_kind;
use bevy_egui::egui::{
    Button, Context, Key, TextEdit, Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditOutput,
};
use std::path::Path;

/// Asks a question, and returns the answer once there is one. Enter gives the first of the
/// `choices`, and Escape gives `escape`.
pub fn dialog<T>(
    context: &Context,
    title: &str,
    width: f32,
    question: impl FnOnce(&mut Ui),
    error: Option<&str>,
    choices: Vec<(&str, T)>,
    escape: T,
) -> Option<T> {
    // The key that opened the dialog must not also answer it.
    let is_entered =
        theme::was_shown(context, title) && context.input(|it| it.key_pressed(Key::Enter));
    let mut answer = None;
    let is_escaped = theme::modal(context, title, width, |ui| {
        question(ui);
        error.into_iter().for_each(|error| _ = ui.label(pixel(error, DANGER)));
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            for (index, (label, choice)) in choices.into_iter().enumerate() {
                let button = ui.add(Button::new(pixel(label, TEXT)).selected(index == 0));
                if button.clicked() || (index == 0 && is_entered) {
                    answer = Some(choice);
                }
            }
        });
    });
    answer.or(is_escaped.then_some(escape))
}

/// A file's name, and under it the path that this stands for.
pub fn file_field(ui: &mut Ui, folder: &Path, name: &mut String, extension: &str, is_first: bool) {
    field(ui, name, f32::INFINITY, is_first);
    let path = path_of_kind(folder, name, extension);
    ui.label(pixel(path.map_or(" ".into(), |path| path.display().to_string()), QUIET));
}

/// A line of text, selected whole on getting the focus so that typing replaces it. The first of a
/// dialog takes the focus whenever nothing has it.
pub fn field(ui: &mut Ui, text: &mut String, width: f32, is_first: bool) {
    let edit =
        TextEdit::singleline(text).font(theme::pixel_font(16.0)).desired_width(width).margin(6);
    let mut output = edit.return_key(None).show(ui);
    let takes_focus = is_first && ui.memory(|memory| memory.focused().is_none());
    if takes_focus {
        output.response.request_focus();
    }
    if takes_focus || output.response.gained_focus() {
        select_all(ui, &mut output, text);
    }
}

/// Selects all of a field's text.
pub fn select_all(ui: &Ui, output: &mut TextEditOutput, text: &str) {
    let whole = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    output.state.cursor.set_char_range(Some(whole));
    output.state.clone().store(ui.ctx(), output.response.id);
}
