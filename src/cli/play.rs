//! `orcstar [LEVEL]`: opens the window.

use crate::{
    game::{self, Launch, files::assets},
    grid::Tile,
};
use anyhow::Context;
use bevy::{app::AppExit, math::UVec2};
use std::{path::PathBuf, process::ExitCode};

/// What Bevy's panic says when the machine can't show a window, and what we say instead.
const MISSING: [(&str, &str); 4] = [
    ("Failed to build event loop", "there is no display to open a window on"),
    ("xkbcommon", "the window needs the library libxkbcommon-x11, which is not installed"),
    ("Unable to find a GPU", NO_DRIVER),
    ("Failed to create wgpu surface", NO_DRIVER),
];
const NO_DRIVER: &str = "no graphics driver was found (on Linux, install Mesa's Vulkan drivers)";

#[derive(clap::Args)]
pub struct Args {
    /// A level (.toml, .map or .tmx) or a graph to open and watch [default: the first level]
    level: Option<PathBuf>,
    /// Save one settled frame, and exit. With `-` it goes to standard output
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// The window's size
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = window_size)]
    size: Option<UVec2>,
    /// Start with the camera on this tile
    #[arg(long, value_name = "X,Y")]
    look: Option<Tile>,
    /// With --look: screen pixels to a pixel of the art
    #[arg(long, default_value_t = 2.0, requires = "look", value_parser = zoom)]
    zoom: f32,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.level {
        assets::read(path)
            .with_context(|| format!("{} is no command, and can't be read", path.display()))?;
    }
    explain_missing_display();
    let camera = args.look.map(|tile| (tile.centre(), args.zoom));
    let name = args.screenshot.clone().unwrap_or_default();
    let launch = Launch { level: args.level, screenshot: args.screenshot, size: args.size, camera };
    Ok(match game::app(launch).with_context(|| name.display().to_string())?.run() {
        AppExit::Success => ExitCode::SUCCESS,
        AppExit::Error(code) => code.get().into(),
    })
}

/// Bevy has no way to report these but a panic.
fn explain_missing_display() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        let Some((_, cause)) = MISSING.iter().find(|(sign, _)| message.contains(sign)) else {
            return usual(panic);
        };
        eprintln!(
            "error: {cause}. These commands need no window: path, check, bench, simulate, init."
        );
        std::process::exit(2);
    }));
}

fn window_size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (480..=8192).contains(side));
    (text.split_once(['x', 'X', '×']))
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)))
        .ok_or("write two sides of 480 to 8192 pixels, such as 1280x720")
}

fn zoom(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|zoom| (0.001..=12.0).contains(zoom))
        .ok_or("write a number from 0.001 to 12")
}
