//! The files that the game plays from, and noticing when they change.

pub mod assets;
mod level_file;
mod watch;

pub use level_file::{LevelFile, LevelRequest};
pub use watch::Watch;

use super::Frame;
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let load = (level_file::watch, level_file::serve_requests, level_file::finish_loading);
    app.add_message::<LevelRequest>().add_systems(PreUpdate, load.chain().in_set(Frame::Load));
}
