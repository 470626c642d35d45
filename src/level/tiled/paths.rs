//! The paths by which Tiled's files name one another.

use std::path::{Path, PathBuf};

/// A path as Tiled resolves it: `..` undoes the folder before it, whatever is on the disk.
pub(super) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part.as_os_str() == ".." && tidy.file_name().is_some() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}
