//! The editor's keys.

use super::{Action, Document, Prompt, palette, stroke::Pen, tools::Tool};
use crate::game::{
    Mode,
    inspector::LessonAction,
    play::Command,
    view::{Keys, Pointer, Typed, character},
};
use bevy::{input::keyboard::KeyboardInput, prelude::*};

/// Each tool with its key and its name.
pub(super) const TOOLS: [(Tool, char, &str); 8] = [
    (Tool::Brush, 'b', "brush"),
    (Tool::Line, 'l', "line"),
    (Tool::Rectangle, 'r', "rectangle"),
    (Tool::Outline, 'o', "outline"),
    (Tool::Fill, 'g', "fill"),
    (Tool::Patrol, 'p', "patrol"),
    (Tool::Link, 'c', "cave"),
    (Tool::Walk, 'v', "walk"),
];

pub(super) fn press(
    keys: Keys,
    pointer: Res<Pointer>,
    mut pen: ResMut<Pen>,
    mut document: ResMut<Document>,
    mut commands: MessageWriter<Command>,
) {
    if keys.pressed(KeyCode::Escape) {
        if pen.anchor.is_none() && pen.track.is_empty() {
            commands.write(Command::Menu);
        }
        pen.take_up(None);
        document.cancel_stroke();
    }
    if keys.pressed(KeyCode::Space) {
        commands.write(Command::Pause);
    }
    TOOLS.into_iter().filter(|tool| keys.typed(tool.1)).for_each(|tool| pen.take_up(Some(tool.0)));
    let keyed = palette::keyed().find(|&(_, key)| keys.typed(key));
    let under_pointer = || document.level().symbol(pointer.tile().filter(|_| keys.typed('q'))?);
    if let Some(symbol) = keyed.map(|(symbol, _)| symbol).or_else(under_pointer) {
        pen.dip(symbol);
    }
    pen.resize(isize::from(keys.typed(']')) - isize::from(keys.typed('[')));
    if document.level().legend().spelling(pen.symbol).is_none() {
        pen.symbol = Pen::default().symbol;
    }
}

/// Ctrl or Cmd with a letter. It goes by events, so that a chord within one slow frame counts, a
/// held one repeats, and Z is wherever the layout has it.
pub(super) fn chord(
    mut events: MessageReader<KeyboardInput>,
    input: Res<ButtonInput<KeyCode>>,
    mode: Res<State<Mode>>,
    prompt: Res<Prompt>,
    (mut actions, mut lesson_actions): (MessageWriter<Action>, MessageWriter<LessonAction>),
    mut held: Local<(bool, bool)>,
) {
    use KeyCode::*;
    let (controls, shifts) =
        ([ControlLeft, ControlRight, SuperLeft, SuperRight], [ShiftLeft, ShiftRight]);
    let (control, shift) = &mut *held;
    let is_editing = *mode.get() == Mode::Edit;
    for event in events.read() {
        let is_down = event.state.is_pressed();
        match event.key_code {
            key if controls.contains(&key) => *control = is_down,
            key if shifts.contains(&key) => *shift = is_down,
            _ if !is_down || !*control || prompt.dialog.is_some() => {}
            _ if *mode.get() == Mode::Inspect => {
                lesson_actions.write_batch(match (character(event), *shift) {
                    (Some('z'), false) => Some(LessonAction::Undo),
                    (Some('z' | 'y'), _) => Some(LessonAction::Redo),
                    (Some('s'), false) => Some(LessonAction::Save),
                    (Some('s'), true) => Some(LessonAction::AskSaveAs),
                    _ => None,
                });
            }
            _ => {
                actions.write_batch(match (character(event), *shift) {
                    (Some('z'), false) if is_editing => Some(Action::Undo),
                    (Some('z' | 'y'), _) if is_editing => Some(Action::Redo),
                    (Some('n'), _) if is_editing => Some(Action::AskNew),
                    (Some('s'), false) => Some(Action::Save),
                    (Some('s'), true) => Some(Action::AskSaveAs),
                    (Some('o'), _) => Some(Action::AskOpen),
                    _ => None,
                });
            }
        }
    }
    // A key let go while another window has the focus sends no event.
    *held = (input.any_pressed(controls), input.any_pressed(shifts));
}

/// A dialog reads its keys through egui, and the game must not act on them too.
pub(super) fn mute_behind_dialogs(
    prompt: Res<Prompt>,
    mut input: ResMut<ButtonInput<KeyCode>>,
    mut typed: ResMut<Typed>,
) {
    if prompt.dialog.is_some() {
        input.reset_all();
        typed.clear();
    }
}
