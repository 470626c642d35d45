//! The level editor, the level picker, and the guard over unsaved work.
//!
//! The pointer paints (`stroke`), and keys and buttons send an [`Action`]. Both change the
//! [`Document`], which hands its level to the running game.

mod actions;
mod dialogs;
mod document;
mod guard;
mod history;
mod keys;
mod marks;
mod palette;
mod panels;
mod picker;
mod prompt;
mod recovery;
mod saving;
mod stroke;
mod tools;
mod tracks;

pub use actions::Action;
pub use document::Document;
pub use prompt::{Dialog, Prompt};
pub(super) use {
    marks::shade_blocked,
    saving::{path_for, path_of_kind},
};

use super::{
    Frame, Mode,
    hud::{Prepare, theme},
    play::{Score, Switches, Trial},
    view::View,
};
use crate::rules::{ApplyLevel, Frozen, Restart};
use bevy::{input::keyboard::KeyboardInput, prelude::*, window::WindowCloseRequested};
use bevy_egui::EguiPrimaryContextPass;

/// Everything but the panels, which also runs with no window.
pub(super) fn plugin(app: &mut App) {
    let edit = (keys::press, stroke::paint, tracks::draw).chain().run_if(in_state(Mode::Edit));
    let act = (
        edit,
        keys::chord,
        saving::finish,
        guard::intercept,
        actions::apply_actions,
        recovery::answer,
        recovery::back_up,
        guard::report_unsaved,
    );
    app.add_message::<Action>()
        .add_message::<FileDragAndDrop>()
        .add_message::<KeyboardInput>()
        .add_message::<WindowCloseRequested>()
        .init_resource::<Document>()
        .init_resource::<Prompt>()
        .init_resource::<recovery::Backup>()
        .add_systems(Startup, recovery::offer)
        .init_resource::<saving::Saving>()
        .init_resource::<stroke::Pen>()
        .add_systems(
            PreUpdate,
            (keys::mute_behind_dialogs, stop_time_behind_dialogs)
                .after(Frame::Sense)
                .before(Frame::Act),
        )
        .add_systems(PreUpdate, act.chain().in_set(Frame::Edit))
        .add_systems(PreUpdate, document::exchange.after(Frame::Load).before(ApplyLevel))
        .add_systems(OnEnter(Mode::Edit), call_a_truce)
        .add_systems(OnExit(Mode::Edit), (stroke::lift, start_afresh));
}

/// The panels, and the marks over the level.
pub(super) fn panels(app: &mut App) {
    let editing = (marks::draw, panels::show).chain().run_if(in_state(Mode::Edit));
    let shown = (editing, picker::show, dialogs::show, dialogs::notify).chain();
    app.init_resource::<marks::CutOff>()
        .add_systems(Update, marks::find_cut_off.run_if(in_state(Mode::Edit)))
        .add_systems(OnExit(Mode::Edit), |mut view: ResMut<View>| view.margins = View::PLAY_MARGINS)
        .add_systems(EguiPrimaryContextPass, shown.after(Prepare).run_if(theme::is_ready));
}

/// The score stands still in the editor, so a hit's flash or a finished game would never pass.
fn call_a_truce(mut score: ResMut<Score>, mut restarts: MessageWriter<Restart>) {
    score.recovering = 0.0;
    restarts.write_batch(score.verdict.map(|_| Restart));
}

/// The enemies have had all the time of the edit to surround the orcs.
fn start_afresh(
    mut restarts: MessageWriter<Restart>,
    mut frozen: ResMut<Frozen>,
    (document, mut trial): (Res<Document>, ResMut<Trial>),
) {
    trial.0 = Some(document.path.clone());
    restarts.write(Restart);
    // Or the old world would be scored for a step, before the restart.
    frozen.0 = true;
}

fn stop_time_behind_dialogs(prompt: Res<Prompt>, mut switches: ResMut<Switches>) {
    switches.interrupted = prompt.dialog.is_some();
}
