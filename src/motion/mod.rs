//! Bodies on the grid: following waypoints or a flow, and keeping apart and out of walls.
//!
//! Points and speeds are in tiles, with y growing downwards.

#[cfg(feature = "plugin")]
mod atlas;
mod avoidance;
mod cells;
mod crowd;
#[cfg(feature = "plugin")]
mod detour;
mod field_heading;
mod follower;
mod half_planes;
mod member;
mod right_of_way;
#[cfg(feature = "plugin")]
mod site;
mod size;
mod smooth;
mod unease;
mod views;
mod walls;

// These are the plugin's own parts, and no stable API.
#[doc(hidden)]
pub use {
    avoidance::dearest_sidestep,
    crowd::Crowd,
    field_heading::FieldHeading,
    follower::Follower,
    member::{Delay, Member, Reaction, Room},
    right_of_way::GENTLE_SQUEEZE,
    smooth::Effort,
    unease::Unease,
    views::{Plan, Views},
};

#[cfg(feature = "plugin")]
pub use atlas::Leg;
pub use size::Size;
#[cfg(feature = "plugin")]
pub(crate) use {
    atlas::{Aim, Atlas, Course, Shape},
    detour::has_toll_ahead,
    site::{Site, footprint},
    views::{Dormant, Heritage, SPANS},
};
