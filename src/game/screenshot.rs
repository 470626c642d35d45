//! Saves one settled frame, and exits.

use super::{draw::Unfinished, files::LevelFile, inspector::Inspector};
use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use std::{error::Error, path::PathBuf};

/// Panels take a few frames to find their size and fade in.
const SETTLING_FRAMES: u32 = 20;

pub(super) fn plugin(path: PathBuf) -> impl Plugin {
    move |app: &mut App| {
        let path = path.clone();
        let save = move |shot: On<ScreenshotCaptured>,
                         (file, inspector): (Res<LevelFile>, Res<Inspector>),
                         mut exit: MessageWriter<AppExit>| {
            let write = || -> Result<(), Box<dyn Error>> {
                Ok(shot.image.clone().try_into_dynamic()?.to_rgb8().save(&path)?)
            };
            let saved =
                write().inspect_err(|error| eprintln!("error: {}: {error}", path.display()));
            let is_good = saved.is_ok() && file.error().or(inspector.error()).is_none();
            exit.write(if is_good { AppExit::Success } else { AppExit::from_code(2) });
        };
        app.add_systems(Last, capture_when_settled).add_observer(save);
    }
}

fn capture_when_settled(
    unfinished: Res<Unfinished>,
    mut frames: Local<u32>,
    mut commands: Commands,
) {
    *frames += u32::from(!unfinished.0);
    if *frames == SETTLING_FRAMES && !unfinished.0 {
        commands.spawn(Screenshot::primary_window());
    }
}
