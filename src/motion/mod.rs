//! Bodies on the grid: following waypoints or a flow, and keeping apart and out of walls.
//!
//! Points and speeds are in tiles, with y growing downwards.

mod avoidance;
mod cells;
mod crowd;
mod field_heading;
mod follower;
mod member;
mod size;
mod smooth;
mod views;
mod walls;

// These are the plugin's own parts, and no stable API.
#[doc(hidden)]
pub use {
    crowd::Crowd,
    field_heading::FieldHeading,
    member::{Delay, Member, Reaction},
};

pub use follower::Follower;
pub use size::Size;
pub use smooth::Effort;
#[cfg(feature = "plugin")]
pub(crate) use views::{Dormant, Heritage, SPANS};
pub use views::{Plan, Views};
