//! The game in its window. In the order of a frame:
//!
//! - `files` finds the assets, and reloads the level when its file changes;
//! - `view` maps the screen to tiles, reads the pointer and moves the camera;
//! - `play` turns input into orders, and keeps the score;
//! - `editor` paints the level, saves it, and picks another;
//! - `chooser` asks which parts of another editor's map are its walls;
//! - `draw` shows the terrain, the units and their routes, and `map_art` such a map's own art;
//! - `hud` lays the panels over them, and `sound` is heard;
//! - `inspector` takes over the window to show a search step by step;
//! - `data` keeps the progress, and `sharing` takes files and links in and out of a browser.

pub mod chooser;
pub mod data;
pub mod draw;
pub mod editor;
pub mod files;
pub mod hud;
pub mod inspector;
mod launch;
mod map_art;
pub mod play;
#[cfg(not(target_family = "wasm"))]
mod screenshot;
pub mod sharing;
mod sound;
pub mod view;

pub use launch::*;

use crate::rules::{self, ApplyLevel};
use bevy::{input::InputSystems, prelude::*};
use bevy_egui::EguiPreUpdateSet;

/// Whether this is the build for a browser.
const IN_BROWSER: bool = cfg!(target_family = "wasm");

/// What the player is doing.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Ordering the orcs about.
    #[default]
    Play,
    /// Watching a search, with the world frozen.
    Inspect,
    /// Painting the level, while the world runs on and nobody is hurt.
    Edit,
}

/// The steps of a frame, in order. The fixed steps run between `Load` and `Look`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    /// In `PreUpdate`: the pointer is read.
    Sense,
    /// In `PreUpdate`: input becomes orders and requests.
    Act,
    /// In `PreUpdate`: the editor paints, and its dialogs are answered.
    Edit,
    /// In `PreUpdate`: files are read.
    Load,
    /// In `Update`: the camera moves.
    Look,
    /// In `Update`: tiles and sprites are brought up to date.
    Draw,
}

/// The game without its drawing, which also runs with no window. It needs a
/// [`LevelFile`](files::LevelFile) and a [`CurrentLevel`](rules::CurrentLevel).
pub fn logic(app: &mut App) {
    let before_the_fixed_steps =
        (Frame::Sense, Frame::Act, Frame::Edit, Frame::Load, ApplyLevel).chain();
    app.init_state::<Mode>()
        .configure_sets(
            PreUpdate,
            before_the_fixed_steps.after(InputSystems).after(EguiPreUpdateSet::ProcessInput),
        )
        .configure_sets(Update, (Frame::Look, Frame::Draw).chain())
        .add_plugins((
            rules::plugin,
            files::plugin,
            view::plugin,
            play::plugin,
            editor::plugin,
            chooser::plugin,
            inspector::plugin,
            sharing::plugin,
            data::plugin,
        ));
}

/// Everything on screen.
fn presentation(app: &mut App) {
    app.add_plugins((draw::plugin, map_art::plugin, hud::plugin, editor::panels));
    app.add_plugins((chooser::panels, inspector::panels));
}
