//! Tiles, their costs, the moves between them and what can be seen from where.

#[cfg(feature = "plugin")]
mod classes;
mod costs;
#[cfg(feature = "plugin")]
mod floors;
mod layout;
mod moves;
mod numbering;
#[cfg(feature = "plugin")]
mod profile;
mod regions;
mod rows;
#[cfg(feature = "serde")]
mod runs;
mod scans;
mod sight;
mod tile;
mod versions;

pub use costs::{Grid, GridError};
pub(crate) use layout::Layout;
pub(crate) use moves::{bend, move_towards, onward_moves};
pub(crate) use numbering::{Padded, Unpadded};
pub(crate) use regions::Regions;
pub(crate) use rows::{BLOCKED, Rows};
#[cfg(all(feature = "plugin", feature = "serde"))]
pub(crate) use runs::Runs;
pub(crate) use scans::{Marks, Scans};
pub(crate) use tile::{MOVES, floor};
pub use tile::{ParseTileError, Tile};
pub(crate) use versions::{Derived, Version, Versions};
#[cfg(feature = "plugin")]
pub(crate) use {classes::Classes, floors::Passage};
#[cfg(feature = "plugin")]
pub use {
    floors::{Floor, Link, LinkId, Location},
    profile::{Profile, TerrainClass},
};
