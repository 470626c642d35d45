//! Playing: the keys, selecting and ordering the orcs, barricades, fights and the score.

mod building;
mod combat;
mod keys;
mod orders;
mod score;

pub use combat::KnockedOut;
pub use keys::{Command, Switches};
pub use orders::{Gesture, stops};
pub use score::{Score, Trial, Verdict};

use super::{Frame, Mode};
use crate::{
    agents::{NavGrid, NavSet},
    rules::{ApplyLevel, Frozen, is_running},
};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let act = (
        keys::press,
        keys::obey,
        (building::build, orders::point_and_click)
            .chain()
            .run_if(may_order.and_then(resource_exists::<NavGrid>)),
        drop_gesture.run_if(not(may_order)),
    );
    let after_loading = ((score::start_afresh, stop_time).chain(), orders::keep_a_selection);
    let in_play =
        (combat::fight.run_if(may_order), score::count).chain().run_if(in_state(Mode::Play));
    app.init_resource::<Switches>()
        .init_resource::<Score>()
        .init_resource::<Trial>()
        .init_resource::<Gesture>()
        .add_message::<Command>()
        .add_systems(PreUpdate, act.chain().in_set(Frame::Act))
        .add_systems(PreUpdate, after_loading.after(ApplyLevel))
        .add_systems(
            FixedUpdate,
            (combat::come_round, combat::slip_past, in_play)
                .chain()
                .run_if(is_running)
                .after(NavSet::Move),
        );
}

fn may_order(mode: Res<State<Mode>>, score: Res<Score>, switches: Res<Switches>) -> bool {
    *mode.get() == Mode::Play && !switches.interrupted && score.verdict.is_none()
}

fn drop_gesture(mut gesture: ResMut<Gesture>) {
    *gesture = Gesture::None;
}

/// In a pause the fixed steps go on, so that orders get their routes. Behind a dialog they needn't.
fn stop_time(
    (mode, switches): (Res<State<Mode>>, Res<Switches>),
    (mut frozen, mut time): (ResMut<Frozen>, ResMut<Time<Virtual>>),
) {
    let is_hidden = switches.interrupted || *mode.get() == Mode::Inspect;
    frozen.0 = is_hidden || switches.paused || switches.waiting;
    if is_hidden { time.pause() } else { time.unpause() }
}
