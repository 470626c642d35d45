//! Writes a file whole or not at all.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf, is_separator},
};

/// Puts `bytes` in the file that `path` leads to. A failure leaves what was there. A pipe or a
/// device can't be replaced, and is written to as it is.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match file_to_replace(path)? {
        #[cfg(not(target_family = "wasm"))]
        Some(target) => {
            let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
            io::Write::write_all(&mut file, bytes)?;
            file.commit()
        }
        _ => fs::write(path, bytes),
    }
}

/// Fails now where [`write()`] would fail later, and changes nothing.
#[cfg(feature = "game")]
pub(crate) fn check(path: &Path) -> io::Result<()> {
    match file_to_replace(path)? {
        #[cfg(not(target_family = "wasm"))]
        Some(target) => atomic_write_file::AtomicWriteFile::open(target)?.discard(),
        _ => Ok(()),
    }
}

/// The name that a rename must take, or `None` for what has to be written in place. A rename
/// alone would replace a link, a pipe or a device, and overrule a read-only file.
fn file_to_replace(path: &Path) -> io::Result<Option<PathBuf>> {
    let folder = || io::Error::new(ErrorKind::IsADirectory, "it is a folder, not a file");
    match path.metadata() {
        Ok(found) if found.is_dir() => Err(folder()),
        Ok(found) if !found.is_file() => Ok(None),
        Ok(found) if found.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        // An open file that has been deleted, such as `/dev/stdout` may be, has no name.
        Ok(_) => Ok(path.canonicalize().ok()),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) => match path.read_link() {
            // This ends, because links in a circle give another error.
            Ok(target) => file_to_replace(&path.with_file_name(target)),
            Err(_) if path.to_string_lossy().ends_with(is_separator) => Err(folder()),
            Err(_) => Ok(Some(path.into())),
        },
    }
}
