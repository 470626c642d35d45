//! Opens other people's maps.
//!
//! A format's reader only fills in a `Map`. Then `parts` lists its layers, properties, objects and
//! tiles, `usual` says what each is likely to mean, a [`Choice`] overrules that, and `build` lays
//! it all out as a level.

mod build;
mod choice;
mod effect;
mod ground;
mod images;
mod json;
mod laying;
mod ldtk;
mod map;
mod maze_picture;
mod parts;
mod pointer;
mod raster;
mod report;
mod symbols;
mod terms;
mod text_grid;
mod tiled;
mod usual;
mod words;

pub use report::{Import, Meaning, Part, PartKind, Reason};

use super::{
    Format, Level, LevelError,
    read::Reading,
    source::{Source, unreadable},
};
use std::path::Path;

/// Reads a map that is not our own. `format` is what it was found to be.
pub(super) fn read(
    path: &Path,
    bytes: &[u8],
    format: Format,
    reading: Reading,
) -> Result<Level, LevelError> {
    let map = match format {
        Format::Picture => maze_picture::read(path, bytes)?,
        _ => {
            let source = Source::decode(path, bytes)?;
            match source.text().trim_start().as_bytes() {
                [b'<', ..] if format == Format::Tiled => tiled::read_xml(&source, reading)?,
                [b'{', ..] if format != Format::TextGrid => json::read(&source, reading)?,
                _ => text_grid::read(&source, source.text())?,
            }
        }
    };
    build::level(path, map, reading)
}

/// The contents of a file that a map names and can't do without.
fn needed(path: &Path, reading: Reading) -> Result<Vec<u8>, LevelError> {
    (reading.open)(path).map_err(|error| {
        unreadable(path, &error)
            .with_fix("the map needs this file: put it back, or locate it in the map's editor")
    })
}

fn too_many_objects(source: &Source) -> LevelError {
    source
        .error(format_args!(
            "it has over {} objects, properties and loose tiles, which is the limit",
            map::MAX_OBJECTS
        ))
        .with_fix("split it into smaller maps")
}
