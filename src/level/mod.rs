//! Level files, read into a validated [`Level`] and written back.

#[cfg(feature = "tiled")]
#[doc(hidden)] // It is public only for drawing, which is the game's own part.
pub mod art;
mod choice;
mod edit;
mod error;
pub(crate) mod formats;
pub(crate) mod graph_file;
#[cfg(feature = "tiled")]
mod import;
mod kinds;
mod legend;
mod legend_file;
mod map_text;
mod model;
mod moving_ai;
pub(crate) mod read;
mod scenario;
pub(crate) mod source;
mod symbol;
mod toml_file;
pub(crate) mod toml_text;
pub(crate) mod tracks;
pub(crate) mod values;
mod warnings;
mod write;

pub use crate::storage::{MAX_FILE_BYTES, read_file};
pub use edit::Span;
pub use error::LevelError;
#[cfg(feature = "tiled")]
pub(crate) use error::printable;
#[cfg(feature = "cli")]
pub(crate) use error::spelt_out;
pub use graph_file::GraphFile;
#[cfg(feature = "tiled")]
pub use import::{Import, Meaning, Part, PartKind, Reason};
pub use kinds::{Behaviour, Colour, EnemyKind, Look, Role, TerrainKind};
pub use legend::Legend;
pub use model::{Costs, Level, Marker};
pub use scenario::{Patch, Problem, Scenario};
pub use symbol::{MarkerKind, Symbol, Terrain};
pub use {choice::Choice, formats::Format};
