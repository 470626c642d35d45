//! The editor's keys.

use super::{Action, Document, Prompt, stroke::Pen, tools::Tool};
use crate::{
    game::{Mode, play::Command, view::Keys, view::Pointer},
    level::Symbol,
};
use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};

/// Each tool with its key, that key's label and its name.
pub(super) const TOOLS: [(Tool, KeyCode, &str, &str); 6] = [
    (Tool::Brush, KeyCode::KeyB, "B", "brush"),
    (Tool::Line, KeyCode::KeyL, "L", "line"),
    (Tool::Rectangle, KeyCode::KeyR, "R", "rectangle"),
    (Tool::Outline, KeyCode::KeyO, "O", "outline"),
    (Tool::Fill, KeyCode::KeyG, "G", "fill"),
    (Tool::Walk, KeyCode::KeyV, "V", "walk"),
];

/// The key of each of [`Symbol::ALL`], and its label.
pub(super) const PALETTE: [(KeyCode, &str); Symbol::ALL.len()] = [
    (KeyCode::Digit1, "1"),
    (KeyCode::Digit2, "2"),
    (KeyCode::Digit3, "3"),
    (KeyCode::Digit4, "4"),
    (KeyCode::Digit5, "5"),
    (KeyCode::Digit6, "6"),
    (KeyCode::Digit7, "7"),
    (KeyCode::Digit8, "8"),
    (KeyCode::Digit9, "9"),
    (KeyCode::Digit0, "0"),
    (KeyCode::KeyT, "T"),
];

pub(super) fn press(
    keys: Keys,
    pointer: Res<Pointer>,
    mut pen: ResMut<Pen>,
    mut document: ResMut<Document>,
    mut commands: MessageWriter<Command>,
) {
    if keys.pressed(KeyCode::Escape) {
        pen.anchor = None;
        document.cancel_stroke();
    }
    if keys.pressed(KeyCode::Space) {
        commands.write(Command::Pause);
    }
    for (tool, ..) in TOOLS.into_iter().filter(|&(_, key, ..)| keys.pressed(key)) {
        (pen.tool, pen.anchor) = (tool, None);
    }
    let keyed = Symbol::ALL.into_iter().zip(PALETTE).find(|&(_, (key, _))| keys.pressed(key));
    let under_pointer =
        || document.level().symbol(pointer.tile().filter(|_| keys.pressed(KeyCode::KeyQ))?);
    if let Some(symbol) = keyed.map(|(symbol, _)| symbol).or_else(under_pointer) {
        pen.dip(symbol);
    }
    pen.resize(
        isize::from(keys.pressed(KeyCode::BracketRight))
            - isize::from(keys.pressed(KeyCode::BracketLeft)),
    );
}

/// Ctrl or Cmd with a letter. It goes by events, so that a chord within one slow frame counts, a
/// held one repeats, and Z is wherever the layout has it.
pub(super) fn chord(
    mut events: MessageReader<KeyboardInput>,
    input: Res<ButtonInput<KeyCode>>,
    mode: Res<State<Mode>>,
    prompt: Res<Prompt>,
    mut actions: MessageWriter<Action>,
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
            _ if is_down && *control && prompt.dialog.is_none() => {
                actions.write_batch(match (letter(event), *shift) {
                    (Some('z'), false) if is_editing => Some(Action::Undo),
                    (Some('z' | 'y'), _) if is_editing => Some(Action::Redo),
                    (Some('n'), _) if is_editing => Some(Action::AskNew),
                    (Some('s'), false) => Some(Action::Save),
                    (Some('s'), true) => Some(Action::AskSaveAs),
                    (Some('o'), _) => Some(Action::AskOpen),
                    _ => None,
                });
            }
            _ => {}
        }
    }
    // A key let go while another window has the focus sends no event.
    *held = (input.any_pressed(controls), input.any_pressed(shifts));
}

/// The Latin letter of a key or, on a layout that has none, the one in its place on a US keyboard.
fn letter(event: &KeyboardInput) -> Option<char> {
    match &event.logical_key {
        Key::Character(text) if text.is_ascii() => text.to_ascii_lowercase().chars().next(),
        _ => {
            format!("{:?}", event.key_code).strip_prefix("Key")?.to_ascii_lowercase().chars().next()
        }
    }
}

/// A dialog reads its keys through egui, and the game must not act on them too.
pub(super) fn mute_behind_dialogs(prompt: Res<Prompt>, mut input: ResMut<ButtonInput<KeyCode>>) {
    if prompt.dialog.is_some() {
        input.reset_all();
    }
}
