//! Playing: the keys, selecting and ordering the orcs, and the score.

mod keys;
mod orders;
mod score;

pub use keys::{Command, Switches};
pub use orders::Gesture;
pub use score::{Happening, MAX_HEARTS, Score, Verdict};

use super::{Frame, Mode};
use crate::{agents::NavSet, rules::ApplyLevel};
use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let act = (
        keys::press,
        keys::obey,
        orders::point_and_click.run_if(may_order),
        drop_gesture.run_if(not(may_order)),
    );
    app.init_resource::<Switches>()
        .init_resource::<Score>()
        .init_resource::<Gesture>()
        .add_message::<Command>()
        .add_message::<Happening>()
        .add_systems(PreUpdate, act.chain().in_set(Frame::Act))
        .add_systems(PreUpdate, (score::start_afresh, orders::keep_a_selection).after(ApplyLevel))
        .add_systems(FixedUpdate, score::count.run_if(in_state(Mode::Play)).after(NavSet::Move));
}

fn may_order(mode: Res<State<Mode>>, score: Res<Score>) -> bool {
    *mode.get() == Mode::Play && score.verdict.is_none()
}

fn drop_gesture(mut gesture: ResMut<Gesture>) {
    *gesture = Gesture::None;
}
