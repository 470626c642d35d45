//! Starts the game in a page.

use crate::game::{
    data::{DataFolder, Progress},
    files::LevelFile,
    sound,
};
use bevy::prelude::*;

/// The whole game, ready to run in the page's canvas. `log` is the level of detail for the console.
pub fn app(log: &str) -> App {
    let folder = DataFolder::of_user();
    let progress = Progress::load(&folder);
    let level = LevelFile::open_now(progress.resume(), None);
    let window = Window {
        canvas: Some("canvas".into()),
        fit_canvas_to_parent: true,
        // The page holds back only the keys that the game uses, so that the browser's own still work.
        prevent_default_event_handling: false,
        ..default()
    };
    let mut app = super::game(window, (folder, progress), level, &format!("orcstar={log}"));
    app.add_plugins(sound::plugin);
    app
}
