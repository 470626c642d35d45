//! What part of the level is on screen, and what the pointer and the keys do to it.

mod camera;
#[cfg(not(target_family = "wasm"))]
pub(super) mod first_window;
mod keyboard;
mod pointer;
mod projection;
mod touch;

pub use keyboard::{Keys, Typed, character};
pub use pointer::Pointer;
pub use projection::View;

use super::{Frame, Mode};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let obey = camera::obey_input.run_if(not(in_state(Mode::Inspect)));
    let look = (camera::measure, camera::frame_level, obey, camera::follow);
    app.init_resource::<View>()
        .init_resource::<Pointer>()
        .init_resource::<Typed>()
        .add_systems(PreUpdate, (pointer::read, keyboard::read).in_set(Frame::Sense))
        .add_systems(Update, look.chain().in_set(Frame::Look));
}
