//! Bodies on the grid: following waypoints or a flow, and keeping apart and out of walls.
//!
//! Points and speeds are in tiles, with y growing downwards.

mod cells;
mod crowd;
mod current;
mod encounter;
mod follower;
mod ground;
mod size;
mod smooth;
mod walls;

// These are the plugin's own parts, and no stable API.
#[doc(hidden)]
pub use {
    crowd::{Crowd, Member, Reaction},
    current::{Drift, drift},
};

pub use follower::Follower;
pub use ground::{Effort, Ground, Plan};
pub use size::Size;
