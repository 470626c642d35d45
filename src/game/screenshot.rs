//! Saves one settled frame, and exits.

use super::{draw::Unfinished, files::LevelFile, inspector::Inspector};
use crate::storage::{self, named};
use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use image::ImageFormat;
use std::{
    io::{self, Cursor, ErrorKind, Write},
    path::{Path, PathBuf},
};

/// Panels take a few frames to find their size and fade in.
const SETTLING_FRAMES: u32 = 20;

/// Refuses a path that can't be written, or that is one of the files that the frame is drawn from.
pub(super) fn check(path: &Path, inputs: impl Iterator<Item = PathBuf>) -> io::Result<()> {
    named::refuse_inputs(path, inputs)?;
    format_of(path)?;
    if named::is_dash(path) { Ok(()) } else { storage::check(path) }
}

pub(super) fn plugin(path: PathBuf) -> impl Plugin {
    move |app: &mut App| {
        let path = path.clone();
        let save = move |shot: On<ScreenshotCaptured>,
                         (file, inspector): (Res<LevelFile>, Res<Inspector>),
                         mut exit: MessageWriter<AppExit>| {
            let saved = write(&shot.image, &path).inspect_err(|error| {
                eprintln!("error: {}: {error}", crate::level::printable(path.display()))
            });
            let is_good = saved.is_ok() && file.error().or(inspector.error()).is_none();
            exit.write(if is_good { AppExit::Success } else { AppExit::from_code(2) });
        };
        app.add_systems(Last, capture_when_settled).add_observer(save);
    }
}

/// PNG where there is no extension, as on a pipe or a device.
fn format_of(path: &Path) -> io::Result<ImageFormat> {
    let format = path.extension().map_or(Some(ImageFormat::Png), ImageFormat::from_extension);
    let format = format.filter(ImageFormat::writing_enabled);
    format.ok_or_else(|| io::Error::other("a screenshot's name must end in .png or .jpg"))
}

fn write(frame: &Image, path: &Path) -> io::Result<()> {
    let pixels = frame.clone().try_into_dynamic().map_err(io::Error::other)?.to_rgb8();
    let mut bytes = Vec::new();
    pixels.write_to(&mut Cursor::new(&mut bytes), format_of(path)?).map_err(io::Error::other)?;
    let written = match named::is_dash(path) {
        true => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()),
        false => storage::write(path, &bytes),
    };
    // A reader such as `file` has seen all that it wants.
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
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
