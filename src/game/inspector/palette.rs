//! The colours of a search. They differ in lightness as well as hue, and avoid red against green,
//! so that the colour-blind can tell them apart.

use crate::search::State;
use bevy_egui::egui::Color32;

pub const OPEN: Color32 = Color32::from_rgb(0xff, 0xb0, 0x1f);
pub const CLOSED: Color32 = Color32::from_rgb(0x74, 0x5c, 0xf0);
/// Stale nodes, and those past IDA*'s bound.
pub const TROUBLED: Color32 = Color32::from_rgb(0xf0, 0x4c, 0x96);
pub const KEPT: Color32 = Color32::from_rgb(0x3e, 0x3a, 0x78);
/// The current node and the route.
pub const BRIGHT: Color32 = Color32::from_rgb(0xff, 0xfb, 0xee);
/// The shortest route, where the search missed it. It is also dashed.
pub const SHORTEST: Color32 = Color32::from_rgb(0x3f, 0xe0, 0xf0);
/// Outlines, and text on light fills.
pub const INK: Color32 = Color32::from_rgb(0x14, 0x15, 0x1d);

pub fn fill(state: State) -> Option<Color32> {
    match state {
        State::Unseen => None,
        State::Open => Some(OPEN),
        State::Stale | State::PastBound => Some(TROUBLED),
        State::Closed => Some(CLOSED),
        State::Kept => Some(KEPT),
    }
}

/// A colour that can be read on a state's fill.
pub fn ink(state: State) -> Color32 {
    if matches!(state, State::Open | State::Stale | State::PastBound) { INK } else { BRIGHT }
}

pub fn label(state: State) -> &'static str {
    match state {
        State::Unseen => "unseen",
        State::Open => "open",
        State::Stale => "now dearer",
        State::PastBound => "past the bound",
        State::Closed => "closed",
        State::Kept => "known before",
    }
}
