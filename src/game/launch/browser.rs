//! Starts the game in a page.

use crate::game::{
    data::{DataFolder, Progress},
    files::LevelFile,
    sound,
};
use bevy::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

/// Runs the game in the page's canvas. `log` is the level of detail for the console.
#[wasm_bindgen]
pub fn play(log: &str) {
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
    super::game(window, (folder, progress), level, &format!("orcstar={log}"))
        .add_plugins(sound::plugin)
        .run();
}
