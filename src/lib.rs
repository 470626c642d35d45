//! Fast, optimal grid pathfinding, with terrain costs and edits, and a Bevy plugin that walks
//! agents along the routes.
//!
//! ```
//! use orcstar::{Grid, Snapshot, Tile};
//!
//! let mut grid = Grid::new(5, 3)?;
//! grid.set(Tile::new(2, 1), None)?;
//! let route = Snapshot::of(&grid).route(Tile::new(0, 1), Tile::new(4, 1))?;
//! assert_eq!(format!("{:.3}", route.cost), "4.828");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Moves go eight ways, and a diagonal needs both tiles beside it open. A step costs its length
//! times the mean cost of its two tiles. Start from [`Snapshot`] to search, from [`Level`] to read
//! a file, and from the `agents` module, behind the `plugin` feature, for Bevy.

pub mod grid;
pub mod level;
pub mod motion;
pub mod search;
mod work;

#[cfg_attr(
    not(feature = "game"),
    expect(dead_code, reason = "only the game keeps files of its own")
)]
mod storage;

#[cfg(feature = "plugin")]
pub mod agents;
#[cfg(feature = "plugin")]
mod jobs;

// The binary's own parts, which are no stable API.
#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
#[cfg(feature = "lesson")]
#[doc(hidden)]
pub mod lesson;
#[cfg(feature = "plugin")]
#[doc(hidden)]
pub mod rules;

#[cfg(feature = "cli")]
#[doc(hidden)]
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

/// Compiles the snippets in the README and the docs.
#[cfg(all(doctest, feature = "plugin"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/algorithms.md")]
#[doc = include_str!("../docs/levels.md")]
#[doc = include_str!("../docs/performance.md")]
#[doc = include_str!("../docs/plugin.md")]
struct Snippets;
