//! The colours of panels, and of a search. Those differ in lightness as well as hue, and avoid red
//! against green, so that the colour-blind can tell them apart.

use crate::search::State;
use egui::Color32;

/// What lies behind the panels.
pub const BACKDROP: Color32 = Color32::from_rgb(0x1a, 0x1c, 0x24);
/// The fill of a panel.
pub const PANEL: Color32 = Color32::from_rgb(0x23, 0x26, 0x32);
/// The fill of a button, and the rim of a panel.
pub const RAISED: Color32 = Color32::from_rgb(0x39, 0x3d, 0x4f);
/// Ordinary text.
pub const TEXT: Color32 = Color32::from_rgb(0xf2, 0xea, 0xd8);
/// Text that should stay in the background.
pub const QUIET: Color32 = Color32::from_rgb(0xa2, 0xa5, 0xb6);
/// Keys, titles, and whatever is switched on.
pub const GOLD: Color32 = Color32::from_rgb(0xf4, 0xc4, 0x58);
/// Errors and harm.
pub const DANGER: Color32 = Color32::from_rgb(0xf2, 0x74, 0x68);

const OPEN: Color32 = Color32::from_rgb(0xff, 0xb0, 0x1f);
const CLOSED: Color32 = Color32::from_rgb(0x74, 0x5c, 0xf0);
/// Stale nodes, and those past IDA*'s bound.
const TROUBLED: Color32 = Color32::from_rgb(0xf0, 0x4c, 0x96);
const KEPT: Color32 = Color32::from_rgb(0x3e, 0x3a, 0x78);
/// The current node and the route.
pub const BRIGHT: Color32 = Color32::from_rgb(0xff, 0xfb, 0xee);
/// The shortest route, where the search missed it. It is also dashed.
pub const SHORTEST: Color32 = Color32::from_rgb(0x3f, 0xe0, 0xf0);
/// Outlines, and text on light fills.
pub const INK: Color32 = Color32::from_rgb(0x14, 0x15, 0x1d);

/// The colour of a node in this state.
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

/// What a state is called.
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
