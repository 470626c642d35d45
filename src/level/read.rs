//! Picks the reader for a level file.

use super::{
    Level, LevelError, moving_ai,
    source::{Open, Source, read_bytes, read_file, unreadable},
    toml_file,
};
use std::{io, path::Path};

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
        read(path, &open(path).map_err(|error| unreadable(path, &error))?, &open)
    }

    /// Reads a level from the contents of the file at `path`.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, LevelError> {
        read(path.as_ref(), bytes, &read_file)
    }
}

fn read(path: &Path, bytes: &[u8], open: Open) -> Result<Level, LevelError> {
    let source = Source::decode(path, bytes)?;
    if source.text().trim_start().is_empty() {
        return Err(source.error("the file is empty"));
    }
    source.refuse_json()?;
    // Tiled also saves maps as .xml, and a tileset opened by mistake deserves its own message.
    let is_xml = source.text().trim_start().starts_with('<');
    match Format::of(path).unwrap_or(if is_xml { Format::Tiled } else { Format::Toml }) {
        Format::Toml => toml_file::read(&source),
        Format::MovingAi => moving_ai::read(&source),
        Format::Tiled => read_tiled(&source, open),
    }
}

#[cfg(feature = "tiled")]
use super::tiled::load::read as read_tiled;

#[cfg(not(feature = "tiled"))]
fn read_tiled(source: &Source, _: Open) -> Result<Level, LevelError> {
    Err(source.error("this build can't read Tiled maps").with_fix("turn on the `tiled` feature"))
}
