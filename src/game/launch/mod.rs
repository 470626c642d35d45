//! Opens the window.

use super::{
    data::{DataFolder, Progress},
    files::LevelFile,
};
use crate::{level::Level, rules::CurrentLevel};
use bevy::{
    log::{DEFAULT_FILTER, LogPlugin},
    prelude::*,
    render::RenderPlugin,
};

#[cfg(not(target_family = "wasm"))]
pub use desktop::{Launch, app};

#[cfg(target_family = "wasm")]
pub use browser::app;

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

/// The whole game but for its sound. `log` adds to the log's filter.
fn game(
    window: Window,
    (folder, progress): (DataFolder, Progress),
    (file, level): (LevelFile, Level),
    log: &str,
) -> App {
    let bevy = DefaultPlugins
        // The editor answers a request to close, since there may be edits to save.
        .set(WindowPlugin {
            primary_window: Some(Window { title: "orcstar".into(), ..window }),
            close_when_requested: false,
            ..default()
        })
        .set(ImagePlugin::default_nearest())
        .set(LogPlugin { filter: format!("warn,{DEFAULT_FILTER}{log}"), ..default() })
        // Our few shaders compile quickly, and no frame then shows half of the picture.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });

    let mut app = App::new();
    app.add_plugins(bevy);
    file.log();
    app.insert_resource(file).insert_resource(CurrentLevel(level));
    app.insert_resource(folder).insert_resource(progress);
    app.add_plugins((super::logic, super::presentation, log_ticks));
    app
}

/// Lets the same measurement be made on the desktop and in a browser.
fn log_ticks(app: &mut App) {
    #[derive(Resource)]
    struct Began(bevy::platform::time::Instant);
    let now = || Began(bevy::platform::time::Instant::now());
    app.insert_resource(now())
        .add_systems(FixedFirst, move |mut began: ResMut<Began>| *began = now())
        .add_systems(FixedLast, |began: Res<Began>| {
            trace!("tick took {} µs", began.0.elapsed().as_micros())
        });
}
