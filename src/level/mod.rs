//! Level files, read into a validated [`Level`] and written back.

#[cfg(feature = "tiled")]
mod art;
mod edit;
mod error;
pub(crate) mod graph_file;
mod kinds;
mod legend;
mod legend_file;
mod model;
mod moving_ai;
mod read;
mod scenario;
pub(crate) mod source;
mod symbol;
#[cfg(feature = "tiled")]
#[doc(hidden)] // It is public only for drawing, which is the game's own part.
pub mod tiled;
mod toml_file;
mod tracks;
mod values;
mod warnings;
mod write;

pub use edit::Span;
pub use error::LevelError;
#[cfg(feature = "tiled")]
pub(crate) use error::printable;
pub use graph_file::GraphFile;
#[cfg(feature = "cli")]
pub(crate) use graph_file::LevelOrGraph;
pub use kinds::{Behaviour, Colour, EnemyKind, Look, Role, TerrainKind};
pub use legend::Legend;
pub use model::{Costs, Level, Marker};
pub use read::Format;
pub use scenario::{Patch, Problem, Scenario};
pub use source::{MAX_FILE_BYTES, read_file};
pub use symbol::{MarkerKind, Symbol, Terrain};
