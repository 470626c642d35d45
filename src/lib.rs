//! Fast, optimal grid pathfinding.

pub mod grid;
pub mod level;
pub mod motion;
pub mod search;

#[cfg(feature = "plugin")]
pub mod agents;

#[cfg(feature = "cli")]
pub mod cli;

pub use grid::{Grid, Tile};
pub use search::{NoRoute, Route, Snapshot};
