//! The art and levels: built into the binary, unless `assets/` in the working directory has them.

use crate::{
    level::{Choice, Format, Level, LevelError, source::unreadable},
    storage::{self, Stamp, read_file},
};
use include_dir::{Dir, File, include_dir};
use std::{
    collections::BTreeMap,
    io::{self, ErrorKind},
    path::{Component, Path, PathBuf},
    sync::{Mutex, PoisonError},
};

/// The folder, in the working directory, whose files take precedence.
pub const ROOT: &str = "assets";

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// The folder that holds the game's levels, and the player's own.
pub fn levels_folder() -> PathBuf {
    Path::new(ROOT).join("levels")
}

/// The folder that holds the inspector's lessons, and the teacher's own.
pub fn lessons_folder() -> PathBuf {
    Path::new(ROOT).join("lessons")
}

/// Reads a file from disk or, if it is missing there and lies under [`ROOT`], from the binary.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_file(path).or_else(|error| match built_in(path) {
        Some(contents) if error.kind() == ErrorKind::NotFound => Ok(contents.to_vec()),
        _ => Err(error),
    })
}

/// Reads a level, and whatever it needs, as [`read`] does.
pub fn level(path: &Path, choice: Option<&Choice>) -> Result<Level, LevelError> {
    Level::with_assets(path, &read(path).map_err(|error| unreadable(path, &error))?, &read, choice)
}

/// The binary's own copy of a file under [`ROOT`].
pub fn built_in(path: &Path) -> Option<&'static [u8]> {
    // A Tiled map names its tileset's picture by way of `..`.
    let mut plain = PathBuf::new();
    for part in path.strip_prefix(ROOT).ok()?.components() {
        match part {
            Component::ParentDir => plain.pop().then_some(())?,
            _ => plain.push(part),
        }
    }
    BUILT_IN.get_file(plain).map(File::contents)
}

/// The level or graph files in a folder of the assets, by name: those on disk, and then the
/// other built-in ones, which saving a first level of one's own must not hide.
pub fn list(folder: &str) -> Vec<PathBuf> {
    let is_listed = |path: &PathBuf| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && is_level(path)
    };
    let mut paths = storage::list(&Path::new(ROOT).join(folder));
    paths.retain(is_listed);
    paths.sort();
    let files = BUILT_IN.get_dir(folder).into_iter().flat_map(Dir::files);
    let built_in = files.map(|file| Path::new(ROOT).join(file.path())).filter(is_listed);
    let mut others: Vec<PathBuf> = built_in.filter(|path| !paths.contains(path)).collect();
    others.sort();
    [paths, others].concat()
}

/// Pictures, JSON and text lie among levels as tilesets and notes too, so those must open to count.
fn is_level(path: &Path) -> bool {
    static KNOWN: Mutex<BTreeMap<PathBuf, (Stamp, bool)>> = Mutex::new(BTreeMap::new());
    let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let format = Format::of(path);
    let is_doubtful = is_json || matches!(format, Some(Format::Picture | Format::TextGrid));
    let Some(stamp) = storage::stamp(path).filter(|_| is_doubtful) else { return format.is_some() };
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if known.get(path).is_none_or(|&(then, _)| then != stamp) {
        // Reading a large one would hold up the frame.
        let opens = match stamp.length < 256 << 10 {
            true => stamp.is_file && Level::load_choosing(path, &Choice::default()).is_ok(),
            false => format != Some(Format::Picture),
        };
        known.insert(path.into(), (stamp, opens));
    }
    known[path].1
}

/// The path and the contents of each built-in file.
pub fn all_built_in() -> Vec<(PathBuf, &'static [u8])> {
    let (mut files, mut folders) = (Vec::new(), vec![&BUILT_IN]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(
            folder.files().map(|file| (Path::new(ROOT).join(file.path()), file.contents())),
        );
    }
    files
}

/// `stem`, or that with a number, so that no file in the folder has the name.
pub fn free_name(folder: &Path, stem: &str, extension: &str) -> String {
    let is_free = |name: &String| {
        let path = folder.join(format!("{name}.{extension}"));
        !storage::is_taken(&path) && built_in(&path).is_none()
    };
    numbered(stem).find(is_free).unwrap_or_default()
}

/// `stem`, `stem-2`, `stem-3` and so on.
pub fn numbered(stem: &str) -> impl Iterator<Item = String> {
    [stem.to_owned()].into_iter().chain((2..).map(move |number| format!("{stem}-{number}")))
}
