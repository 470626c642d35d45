//! The inspector: real searches, recorded and played in both directions.
//!
//! `model` edits one lesson and records its searches. `shelf` decides which lesson that is,
//! `catalogue` lists those on offer, and `actions` and `saving` do what keys and buttons ask.
//! `canvas` takes drags on the map, and `panels` lays out the rest.

mod actions;
mod canvas;
mod catalogue;
mod model;
mod panels;
mod saving;
mod shelf;

pub(super) use saving::file_stem;
pub use {
    actions::LessonAction,
    catalogue::{TOUR, is_lesson},
    model::Session,
    saving::LessonDialog,
    shelf::Inspector,
};

use super::{
    Frame, Mode,
    draw::Unfinished,
    hud::{Prepare, theme},
    view::View,
};
use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_egui::{EguiPostUpdateSet, EguiPrimaryContextPass};

/// Everything but the panels, which also runs with no window.
pub(super) fn plugin(app: &mut App) {
    let watch = (shelf::follow_the_game, shelf::play).chain().run_if(in_state(Mode::Inspect));
    app.init_resource::<Inspector>()
        .init_resource::<saving::Export>()
        .add_message::<LessonAction>()
        .add_systems(Update, (actions::apply, watch, saving::finish).chain().before(Frame::Look))
        .add_systems(OnExit(Mode::Inspect), |mut view: ResMut<View>| view.is_presenting = false);
}

pub(super) fn panels(app: &mut App) {
    let shown = (panels::show.run_if(in_state(Mode::Inspect)), panels::ask).chain();
    // Otherwise a texture reaches the screen a frame late, and one that is painted anew each frame
    // never does.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(Update, report_work.in_set(Frame::Draw).run_if(in_state(Mode::Inspect)))
        .add_systems(EguiPrimaryContextPass, shown.after(Prepare).run_if(theme::is_ready));
}

fn report_work(inspector: Res<Inspector>, mut unfinished: ResMut<Unfinished>) {
    let is_playing = inspector.session.as_ref().is_some_and(|it| it.playback.is_playing);
    unfinished.0 |= inspector.is_busy() || is_playing;
}
