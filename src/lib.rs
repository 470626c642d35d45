//! Fast, optimal grid pathfinding.

pub mod grid;
pub mod level;
pub mod motion;
pub mod search;

#[cfg(feature = "plugin")]
pub mod agents;

// The binary's own parts, which are no stable API.
#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
#[cfg(feature = "plugin")]
#[doc(hidden)]
pub mod rules;

#[cfg(feature = "cli")]
pub mod cli;

pub use grid::{Grid, Tile};
pub use level::Level;
pub use search::{NoRoute, Route, Snapshot};

/// The usual imports: `use orcstar::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "plugin")]
    pub use crate::agents::*;
    pub use crate::{Grid, NoRoute, Route, Snapshot, Tile};
}
