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
pub use search::{NoRoute, Route, Snapshot};
