//! Level files, read into a validated [`Level`] and written back.

mod model;
mod read;

pub use model::{Costs, Level, Marker, MarkerKind, Terrain};
pub use read::LevelError;
