//! What part of the level is on screen, and what the pointer and the keys do to it.

mod camera;
mod keyboard;
mod pointer;
mod projection;

pub use keyboard::Keys;
pub use pointer::Pointer;
pub use projection::View;

use super::{Frame, Mode};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let obey = camera::obey_input.run_if(not(in_state(Mode::Inspect)));
    let look = (camera::measure, camera::frame_level, obey, camera::follow, camera::aim);
    app.init_resource::<View>()
        .init_resource::<Pointer>()
        .add_systems(PreUpdate, pointer::read.in_set(Frame::Sense))
        .add_systems(Update, look.chain().in_set(Frame::Look));
}
