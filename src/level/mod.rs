//! Level files, read into a validated [`Level`] and written back.

mod error;
mod model;
mod moving_ai;
mod read;
pub(crate) mod source;
mod symbol;
mod toml_file;

pub use error::LevelError;
pub use model::{Costs, Level, Marker};
pub use read::Format;
pub use source::{MAX_FILE_BYTES, read_file};
pub use symbol::{MarkerKind, Symbol, Terrain};
