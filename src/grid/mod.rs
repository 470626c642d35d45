//! Tiles, their costs, the moves between them and what can be seen from where.

mod costs;
mod layout;
mod moves;
mod numbering;
mod regions;
mod rows;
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
pub(crate) use scans::{Marks, Scans};
pub(crate) use tile::{MOVES, floor};
pub use tile::{ParseTileError, Tile};
pub(crate) use versions::{Derived, Version, Versions};
