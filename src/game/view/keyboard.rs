//! The keyboard, with typing and shortcuts left out.

use crate::game::Mode;
use bevy::{
    ecs::system::SystemParam,
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};
use bevy_egui::input::EguiWantsInput;

/// A key that both pans and bears a command's letter is that letter if it is let go within this
/// many seconds.
const TAP: f32 = 0.2;

/// The characters that were typed this frame, by the keyboard's own layout.
#[derive(Resource, Default)]
pub struct Typed {
    characters: Vec<char>,
    /// The keys of panning that may yet be a tap, each with its letter and when it went down.
    undecided: Vec<(KeyCode, char, f32)>,
}

impl Typed {
    /// Forgets them all.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

pub(super) fn read(
    (time, mode): (Res<Time<Real>>, Res<State<Mode>>),
    mut events: MessageReader<KeyboardInput>,
    typed: ResMut<Typed>,
) {
    use KeyCode::*;
    let (Typed { characters, undecided }, now) = (typed.into_inner(), time.elapsed_secs());
    characters.clear();
    // No command has these letters, which the French layout has on the keys of panning too.
    let free = if *mode.get() == Mode::Edit { "wasdz" } else { "wasdzq" };
    for event in events.read().filter(|event| !event.repeat) {
        let (code, character) = (event.key_code, character(event));
        let pans = matches!(code, KeyW | KeyA | KeyS | KeyD);
        match character.filter(|_| event.state.is_pressed()) {
            Some(it) if pans && it.is_alphabetic() && !free.contains(it) => {
                undecided.push((code, it, now))
            }
            Some(character) => characters.push(character),
            None => {
                characters.extend(undecided.extract_if(.., |key| key.0 == code).map(|key| key.1))
            }
        }
    }
    undecided.retain(|key| now - key.2 < TAP);
}

/// The character on a key. Where that is none that a command could have, as on a Russian layout or
/// the French row of digits, it is the one in its place on a US keyboard.
pub fn character(event: &KeyboardInput) -> Option<char> {
    let own =
        if let Key::Character(text) = &event.logical_key { text.chars().next() } else { None };
    let place = format!("{:?}", event.key_code);
    let (letter, digit) = (place.strip_prefix("Key"), place.strip_prefix("Digit"));
    let character = match own {
        Some(own) if own.is_ascii_alphanumeric() || "+-=[]".contains(own) => own,
        Some(own) if own.is_ascii() && digit.is_none() => return None,
        _ if event.key_code == KeyCode::BracketLeft => '[',
        _ if event.key_code == KeyCode::BracketRight => ']',
        _ => letter.or(digit)?.chars().next()?,
    };
    Some(character.to_ascii_lowercase())
}

/// The keyboard, less what is typed into a panel or pressed with Ctrl, Alt or Cmd.
#[derive(SystemParam)]
pub struct Keys<'w> {
    input: Res<'w, ButtonInput<KeyCode>>,
    typed: Res<'w, Typed>,
    egui: Option<Res<'w, EguiWantsInput>>,
}

impl Keys<'_> {
    /// Whether the key in this place went down this frame.
    pub fn pressed(&self, key: KeyCode) -> bool {
        self.input.just_pressed(key) && self.are_ours()
    }

    /// Whether this character, in lower case, was typed this frame.
    pub fn typed(&self, character: char) -> bool {
        self.typed.characters.contains(&character) && self.are_ours()
    }

    /// Whether the key in either place is down.
    pub fn held(&self, keys: [KeyCode; 2]) -> bool {
        let is_held =
            |key| self.input.pressed(key) && self.typed.undecided.iter().all(|it| it.0 != key);
        keys.into_iter().any(is_held) && self.are_ours()
    }

    /// Whether a Shift key is down, or was until this frame.
    pub fn shift(&self) -> bool {
        let keys = [KeyCode::ShiftLeft, KeyCode::ShiftRight];
        self.input.any_pressed(keys) || self.input.any_just_released(keys)
    }

    /// The right Alt key is no modifier here, since many layouts type brackets with it.
    fn are_ours(&self) -> bool {
        use KeyCode::*;
        let modifiers = [ControlLeft, ControlRight, AltLeft, SuperLeft, SuperRight];
        let is_chord = self.input.any_pressed(modifiers) || self.input.any_just_released(modifiers);
        !is_chord && !self.egui.as_ref().is_some_and(|egui| egui.wants_keyboard_input())
    }
}
