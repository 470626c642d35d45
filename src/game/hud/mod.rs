//! The panels of play: status, keys, banners, the verdict, the menu, the minimap, and marks over the level.

mod banners;
mod fonts;
pub(super) mod forms;
mod key_bar;
mod marks;
mod menu;
mod minimap;
mod patrols;
mod status;
pub mod theme;
mod verdict;

pub(super) use {banners::show_error, key_bar::key_label};

use super::{Mode, chooser};
use crate::agents::NavGrid;
use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};

/// In the egui pass: sets the theme and the scale. Every panel comes after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Prepare;

pub(super) fn plugin(app: &mut App) {
    let in_play = (
        marks::draw,
        marks::number_stops,
        marks::advise,
        status::show,
        key_bar::show,
        banners::announce,
        verdict::show,
    );
    let panels = (
        patrols::draw.run_if(not(in_state(Mode::Inspect))),
        in_play.chain().run_if(in_state(Mode::Play).and_then(chooser::is_closed)),
        minimap::show.run_if(not(in_state(Mode::Inspect)).and_then(chooser::is_closed)),
        banners::report_errors,
        menu::show,
    );
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(fonts::borrow_when_needed);
    app.add_plugins(EguiPlugin::default())
        .add_systems(Update, status::title_window)
        .add_systems(EguiPrimaryContextPass, theme::apply.in_set(Prepare))
        .add_systems(
            EguiPrimaryContextPass,
            panels
                .chain()
                .after(Prepare)
                .run_if(resource_exists::<NavGrid>.and_then(theme::is_ready)),
        );
}
