//! `orcstar [LEVEL]`: opens the window.

use super::choice_args::ChoiceArgs;
use crate::{
    game::{self, Launch, files::assets},
    grid::Tile,
};
use anyhow::Context;
use bevy::{app::AppExit, math::UVec2};
use std::{path::PathBuf, process::ExitCode};

const NO_DRIVER: &str = "no graphics driver was found (on Linux, install Mesa's Vulkan drivers)";

#[derive(clap::Args)]
pub struct Args {
    /// A level of any format, a lesson or a graph, to open and watch [default: the level last played]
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
    #[command(flatten)]
    choice: ChoiceArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.level {
        assets::read(path)
            .with_context(|| format!("{} is no command, and can't be read", path.display()))?;
    }
    let choice = args.choice.choice();
    anyhow::ensure!(choice.is_none() || args.level.is_some(), "name the map to choose from");
    explain_missing_display();
    let camera = args.look.map(|tile| (tile.centre(), args.zoom));
    let name = args.screenshot.clone().unwrap_or_default();
    let launch =
        Launch { level: args.level, choice, screenshot: args.screenshot, size: args.size, camera };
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
        let Some(cause) = missing_part(message) else { return usual(panic) };
        eprintln!(
            "error: {cause}. These commands need no window: path, check, convert, bench, simulate, init."
        );
        std::process::exit(2);
    }));
}

/// What the machine lacks, if that is what a panic's message is about.
fn missing_part(message: &str) -> Option<String> {
    let has_no_window =
        message.contains("Failed to build event loop") || message.contains("xkbcommon");
    let mut words = message.split(|it: char| !it.is_ascii_alphanumeric() && !"-._".contains(it));
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    Some(match words.find(|word| word.starts_with("lib") && word.contains(".so")) {
        Some(library) if has_no_window => {
            format!("the window needs the library {library}, which is not installed")
        }
        _ if has_no_window && is_set("WAYLAND_DISPLAY") => {
            "there is no display for X11: on Wayland, the window needs XWayland".into()
        }
        _ if has_no_window => {
            "there is no display to open a window on (on Linux, X11 or XWayland)".into()
        }
        _ if message.contains("Unable to find a GPU")
            || message.contains("create wgpu surface") =>
        {
            NO_DRIVER.into()
        }
        _ => return None,
    })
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
