//! Files that the browser keeps for the site, by way of `web/site/files.js`. There are no folders,
//! only paths. Each function does what its namesake for the disk does.

use super::{MAX_FILE_BYTES, Stamp, tidy, too_large};
use std::{
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::Duration,
};

mod files {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen(raw_module = "./files.js")]
    extern "C" {
        pub fn read(path: &str) -> Option<Vec<u8>>;
        /// The milliseconds from 1970 to its last change, and its length.
        pub fn stamp(path: &str) -> Option<Vec<f64>>;
        pub fn paths() -> Vec<String>;
        pub fn write(path: &str, bytes: &[u8]);
        pub fn remove(path: &str);
        pub fn lock(path: &str) -> bool;
        pub fn unlock(path: &str);
    }
}

fn key(path: &Path) -> String {
    whole_path(path).to_string_lossy().into()
}

/// Reads a whole file, unless it is larger than [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    match stamp(path) {
        Some(stamp) if stamp.length > MAX_FILE_BYTES => Err(too_large()),
        _ => files::read(&key(path)).ok_or(ErrorKind::NotFound.into()),
    }
}

/// It goes all the way down, since nothing else could find a map that has a folder of its own.
pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let (whole, paths) = (whole_path(folder), files::paths());
    paths
        .iter()
        .filter_map(|path| Some(folder.join(Path::new(path).strip_prefix(&whole).ok()?)))
        .collect()
}

pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let [changed, length] = files::stamp(&key(path))?.try_into().ok()?;
    let changed = Duration::from_millis(changed as u64);
    Some(Stamp { changed, length: length as u64, is_file: true })
}

pub(crate) fn now() -> Duration {
    Duration::from_millis(js_sys::Date::now() as u64)
}

pub(crate) fn is_taken(path: &Path) -> bool {
    super::exists(path)
}

pub(crate) fn whole_path(path: &Path) -> PathBuf {
    tidy(&Path::new("/").join(path))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    files::write(&key(path), bytes);
    Ok(())
}

pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    if is_taken(path) { Ok(false) } else { write(path, bytes).map(|()| true) }
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    files::remove(&key(path));
    Ok(())
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    write(to, &read_file(from)?)?;
    remove(from)
}

pub(crate) fn make_folders_above(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) struct Lock(String);

impl Lock {
    pub fn on(path: &Path) -> io::Result<Self> {
        let key = key(path);
        files::lock(&key).then(|| Self(key)).ok_or(ErrorKind::WouldBlock.into())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        files::unlock(&self.0);
    }
}
