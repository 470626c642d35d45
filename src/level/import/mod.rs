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
    source::{Open, Source, unreadable},
};
use std::{
    io,
    path::{Path, PathBuf},
};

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

/// Opens a file that a map names. Maps are shared without their authors' folders, so one that is
/// missing is looked for beside the map and above it, by ever less of its path.
fn find(map: &Path, path: &Path, open: Open) -> io::Result<(PathBuf, Vec<u8>)> {
    let error = match open(path) {
        Ok(bytes) => return Ok((path.into(), bytes)),
        Err(error) => error,
    };
    let names = Vec::from_iter(
        path.iter().rev().take_while(|name| *name != ".." && !Path::new(name).has_root()).take(3),
    );
    let tails =
        (1..=names.len()).rev().map(|count| PathBuf::from_iter(names[..count].iter().rev()));
    let places = tails.flat_map(|tail| {
        ["", ".."].map(|up| crate::storage::tidy(&map.with_file_name(up).join(&tail)))
    });
    let mut places =
        places.filter(|place| place != path && error.kind() == io::ErrorKind::NotFound);
    places.find_map(|place| open(&place).ok().map(|bytes| (place, bytes))).ok_or(error)
}

/// The same, with an error that says what to do.
fn needed(map: &Path, path: &Path, reading: Reading) -> Result<(PathBuf, Vec<u8>), LevelError> {
    find(map, path, reading.open).map_err(|error| {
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
