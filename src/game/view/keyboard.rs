//! The keyboard, with typing and shortcuts left out.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::input::EguiWantsInput;

/// The keyboard, less what is typed into a panel or pressed with Ctrl, Alt or Cmd.
#[derive(SystemParam)]
pub struct Keys<'w> {
    input: Res<'w, ButtonInput<KeyCode>>,
    egui: Option<Res<'w, EguiWantsInput>>,
}

impl Keys<'_> {
    /// Whether the key went down this frame.
    pub fn pressed(&self, key: KeyCode) -> bool {
        self.input.just_pressed(key) && self.are_ours()
    }

    /// Whether either key is down.
    pub fn held(&self, keys: [KeyCode; 2]) -> bool {
        self.input.any_pressed(keys) && self.are_ours()
    }

    /// Whether a Shift key is down, or was until this frame.
    pub fn shift(&self) -> bool {
        let keys = [KeyCode::ShiftLeft, KeyCode::ShiftRight];
        self.input.any_pressed(keys) || self.input.any_just_released(keys)
    }

    fn are_ours(&self) -> bool {
        use KeyCode::*;
        let modifiers = [ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight];
        let is_chord = self.input.any_pressed(modifiers) || self.input.any_just_released(modifiers);
        !is_chord && !self.egui.as_ref().is_some_and(|egui| egui.wants_keyboard_input())
    }
}
