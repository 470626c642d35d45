//! The one door to files. Behind it is the disk or, for the game in a browser, that browser's storage.

#[cfg(all(target_family = "wasm", feature = "web"))]
mod browser;
#[cfg(not(all(target_family = "wasm", feature = "web")))]
mod disk;
#[cfg(all(any(feature = "game", feature = "cli"), not(target_family = "wasm")))]
pub(crate) mod named;

#[cfg(all(target_family = "wasm", feature = "web"))]
pub use browser::*;
#[cfg(not(all(target_family = "wasm", feature = "web")))]
pub use disk::*;

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

/// The size of the largest file that any reader takes.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// What tells one version of a file from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    /// The time from 1970 to its last change.
    pub changed: Duration,
    pub length: u64,
    /// Whether it is no folder, pipe or device.
    pub is_file: bool,
}

pub(crate) fn exists(path: &Path) -> bool {
    stamp(path).is_some()
}

pub(crate) fn is_file(path: &Path) -> bool {
    stamp(path).is_some_and(|stamp| stamp.is_file)
}

/// Like [`write()`], and makes the folders above it.
pub(crate) fn write_anywhere(path: &Path, bytes: &[u8]) -> io::Result<()> {
    make_folders_above(path)?;
    write(path, bytes)
}

/// A path as editors resolve it: `..` undoes the folder before it, whatever is on the disk.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part.as_os_str() == ".." && tidy.file_name().is_some() {
            tidy.pop();
        } else if part.as_os_str() != "." {
            tidy.push(part);
        }
    }
    tidy
}

fn too_large() -> io::Error {
    let cause = format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}
