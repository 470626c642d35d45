//! Picks the reader for a level file.

use super::{
    Legend, Level, LevelError, moving_ai,
    source::{Open, Source, read_bytes, read_file, unreadable},
    toml_file,
};
use std::{io, path::Path, sync::Arc};

/// A kind of level file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.toml`: our own, and the only one that we write.
    Toml,
    /// `.map`: the Moving AI benchmarks'.
    MovingAi,
    /// `.tmx`: the Tiled editor's.
    Tiled,
}

impl Format {
    /// The format that a path's extension names, in either letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "toml" => Some(Self::Toml),
            "map" => Some(Self::MovingAi),
            "tmx" => Some(Self::Tiled),
            _ => None,
        }
    }
}

impl Level {
    /// Reads a level file. Its extension gives the [`Format`]; any other is read as TOML.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        Self::from_bytes(&path, &read_bytes(path.as_ref())?)
    }

    /// Reads a level whose files, its own and any [sources](Self::sources), come from `open`
    /// instead of the disk.
    pub fn load_with(
        path: impl AsRef<Path>,
        open: impl Fn(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, LevelError> {
        let path = path.as_ref();
        read(
            path,
            &open(path).map_err(|error| unreadable(path, &error))?,
            &open,
            &Legend::built_in(),
        )
    }

    /// Reads a level as the game does: over the symbols in `assets/`, if the working directory has
    /// any. That file is then one of its sources, whether or not it exists.
    #[cfg(any(feature = "cli", feature = "game"))]
    pub(crate) fn with_assets(path: &Path, bytes: &[u8], open: Open) -> Result<Self, LevelError> {
        let symbols = Path::new(Legend::PATH);
        let legend = match open(symbols) {
            Ok(bytes) => Legend::built_in().changed_by(symbols, &bytes).map(Arc::new),
            Err(_) if !symbols.exists() => Ok(Legend::built_in()),
            Err(error) => Err(unreadable(symbols, &error)),
        };
        let with_symbols = |sources: &[std::path::PathBuf]| [sources, &[symbols.into()]].concat();
        match legend.and_then(|legend| read(path, bytes, open, &legend)) {
            Ok(level) => Ok(Self { sources: with_symbols(&level.sources), ..level }),
            Err(error) => Err(error.clone().with_sources(with_symbols(error.sources()))),
        }
    }

    /// Reads a level from the contents of the file at `path`.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, LevelError> {
        read(path.as_ref(), bytes, &read_file, &Legend::built_in())
    }
}

fn read(path: &Path, bytes: &[u8], open: Open, legend: &Arc<Legend>) -> Result<Level, LevelError> {
    let source = Source::decode(path, bytes)?;
    if source.text().trim_start().is_empty() {
        return Err(source.error("the file is empty"));
    }
    source.refuse_json()?;
    // Tiled also saves maps as .xml, and a tileset opened by mistake deserves its own message.
    let is_xml = source.text().trim_start().starts_with('<');
    match Format::of(path).unwrap_or(if is_xml { Format::Tiled } else { Format::Toml }) {
        Format::Toml => toml_file::read(&source, legend),
        Format::MovingAi => moving_ai::read(&source, legend),
        Format::Tiled => read_tiled(&source, open, legend),
    }
}

#[cfg(feature = "tiled")]
use super::tiled::load::read as read_tiled;

#[cfg(not(feature = "tiled"))]
fn read_tiled(source: &Source, _: Open, _: &Legend) -> Result<Level, LevelError> {
    Err(source.error("this build can't read Tiled maps").with_fix("turn on the `tiled` feature"))
}
