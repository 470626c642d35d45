//! Starts the game as the command line asks.

use crate::game::{
    data::{DataFolder, Progress},
    draw::sheet_paths,
    files::LevelFile,
    inspector::{LessonAction, is_lesson},
    screenshot, sound,
    view::{View, first_window},
};
use crate::{level::Choice, rules::run_systems_in_turn};
use bevy::{prelude::*, window::WindowResizeConstraints};
use std::{io, path::PathBuf};

/// How to start the game.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The level or the lesson to open, in place of the level that was last played.
    pub level: Option<PathBuf>,
    /// What its walls and markers are, if it is another editor's map.
    pub choice: Option<Choice>,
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
    let lesson = launch.level.take_if(|path| is_lesson(path));
    // A screenshot is the same for everyone, and leaves no trace.
    let is_played = launch.screenshot.is_none();
    let folder = if is_played { DataFolder::of_user() } else { DataFolder(None) };
    let progress = Progress::load(&folder);
    let (file, level) =
        LevelFile::open_now(launch.level.or_else(|| progress.resume()), launch.choice);
    if let Some(path) = &launch.screenshot {
        let others = sheet_paths(level.legend()).chain(lesson.clone());
        screenshot::check(path, file.inputs().map(PathBuf::from).chain(others))?;
    }
    let window = Window {
        resolution: launch.size.unwrap_or(UVec2::new(1280, 720)).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 640.0,
            min_height: 480.0,
            ..default()
        },
        ..default()
    };
    let mut app = super::game(window, (folder, progress), (file, level), "");
    if is_played {
        app.add_plugins(sound::plugin);
    }
    if launch.size.is_none() && is_played {
        app.add_systems(PreUpdate, first_window::fit);
    }
    app.world_mut().write_message_batch(lesson.map(LessonAction::Open));
    if let Some((centre, zoom)) = launch.camera {
        app.world_mut().resource_mut::<View>().place(centre, zoom);
    }
    if let Some(path) = launch.screenshot {
        app.add_plugins(screenshot::plugin(path));
    }
    run_systems_in_turn(&mut app);
    Ok(app)
}
