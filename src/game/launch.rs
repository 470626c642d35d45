//! Opens the window.

use super::{
    draw::Sheet,
    files::LevelFile,
    inspector::{Inspect, is_graph},
    screenshot,
    view::View,
};
use crate::rules::{CurrentLevel, run_systems_in_turn};
use bevy::{
    log::{DEFAULT_FILTER, LogPlugin},
    prelude::*,
    render::RenderPlugin,
    window::WindowResizeConstraints,
};
use std::{io, path::PathBuf};

/// How to start the game.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The level to open, in place of the first.
    pub level: Option<PathBuf>,
    /// Where to save one settled frame, and then exit.
    pub screenshot: Option<PathBuf>,
    /// The window's width and height.
    pub size: Option<UVec2>,
    /// The point in tiles to look at, and the screen pixels to a pixel of the art.
    pub camera: Option<(Vec2, f32)>,
}

/// The whole game, ready to run. It fails, before any window opens, if the screenshot can't be
/// saved.
pub fn app(mut launch: Launch) -> io::Result<App> {
    let graph = launch.level.take_if(|path| is_graph(path));
    let (file, level) = LevelFile::open_now(launch.level);
    if let Some(path) = &launch.screenshot {
        let others = Sheet::ALL.map(Sheet::path).into_iter().chain(graph.clone());
        screenshot::check(path, file.inputs().map(PathBuf::from).chain(others))?;
    }
    let window = Window {
        title: "orcstar".into(),
        resolution: launch.size.unwrap_or(UVec2::new(1280, 720)).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 640.0,
            min_height: 480.0,
            ..default()
        },
        ..default()
    };
    let bevy = DefaultPlugins
        // The editor answers a request to close, since there may be edits to save.
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(ImagePlugin::default_nearest())
        .set(LogPlugin { filter: format!("warn,{DEFAULT_FILTER}"), ..default() })
        // Our few shaders compile quickly, and no frame then shows half of the picture.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });

    let mut app = App::new();
    app.add_plugins(bevy);
    file.log();
    app.insert_resource(file).insert_resource(CurrentLevel(level));
    app.add_plugins((super::logic, super::presentation));
    app.world_mut().write_message_batch(graph.map(Inspect));
    if let Some((centre, zoom)) = launch.camera {
        app.world_mut().resource_mut::<View>().place(centre, zoom);
    }
    if let Some(path) = launch.screenshot {
        app.add_plugins(screenshot::plugin(path));
    }
    run_systems_in_turn(&mut app);
    Ok(app)
}
