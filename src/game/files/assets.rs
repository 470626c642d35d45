//! The art and levels: built into the binary, unless `assets/` in the working directory has them.

use crate::level::{Choice, Format, Level, LevelError, read_file, source::unreadable};
use include_dir::{Dir, File, include_dir};
use std::{
    collections::BTreeMap,
    fs,
    io::{self, ErrorKind, Write},
    path::{Component, Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::SystemTime,
};

/// The folder, in the working directory, whose files take precedence.
pub const ROOT: &str = "assets";

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// The folder that holds the game's levels, and the player's own.
pub fn levels_folder() -> PathBuf {
    Path::new(ROOT).join("levels")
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
    let on_disk = fs::read_dir(Path::new(ROOT).join(folder)).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = on_disk.map(|entry| entry.path()).filter(is_listed).collect();
    paths.sort();
    let files = BUILT_IN.get_dir(folder).into_iter().flat_map(Dir::files);
    let built_in = files.map(|file| Path::new(ROOT).join(file.path())).filter(is_listed);
    let mut others: Vec<PathBuf> = built_in.filter(|path| !paths.contains(path)).collect();
    others.sort();
    [paths, others].concat()
}

/// Pictures, JSON and text lie among levels as tilesets and notes too, so those must open to count.
fn is_level(path: &Path) -> bool {
    static KNOWN: Mutex<BTreeMap<PathBuf, (Option<SystemTime>, bool)>> =
        Mutex::new(BTreeMap::new());
    let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let (format, found) = (Format::of(path), path.metadata().ok());
    let is_doubtful = is_json || matches!(format, Some(Format::Picture | Format::TextGrid));
    let Some(found) = found.filter(|_| is_doubtful) else { return format.is_some() };
    let (mut known, changed) =
        (KNOWN.lock().unwrap_or_else(PoisonError::into_inner), found.modified().ok());
    if known.get(path).is_none_or(|&(then, _)| then != changed) {
        let opens = || found.is_file() && Level::load_choosing(path, &Choice::default()).is_ok();
        // Reading a large one would hold up the frame.
        known.insert(
            path.into(),
            (
                changed,
                if found.len() < 256 << 10 { opens() } else { format != Some(Format::Picture) },
            ),
        );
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

/// Writes a whole new file and its folders, and returns true; or leaves what is already there,
/// and returns false.
pub fn write_new(path: &Path, contents: &[u8]) -> io::Result<bool> {
    // Asked first, because the folder of a file that is there need not be writable.
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(contents)?;
    match file.persist_noclobber(path) {
        Err(refusal) if refusal.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        result => Ok(result.map(|_| true)?),
    }
}
