//! Files on the disk. A path that a user named may turn out to be anything.

use super::{MAX_FILE_BYTES, Stamp, too_large};
use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf, is_separator},
    time::{Duration, UNIX_EPOCH},
};

/// Reads a whole file, unless it is larger than [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if metadata.is_dir() {
        return Err(is_a_folder());
    }
    let mut bytes = Vec::new();
    if metadata.len() <= MAX_FILE_BYTES {
        bytes.try_reserve_exact(metadata.len() as usize)?;
        // A pipe has no length to ask for.
        File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if metadata.len().max(bytes.len() as u64) > MAX_FILE_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// The paths of what is in a folder, or none if it can't be listed.
pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    entries.map(|entry| folder.join(entry.file_name())).collect()
}

pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let found = path.metadata().ok()?;
    let changed = found.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let changed = changed.unwrap_or_default();
    Some(Stamp { changed, length: found.len(), is_file: found.is_file() })
}

/// The time since 1970.
pub(crate) fn now() -> Duration {
    UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Whether anything has this name, if only a link that leads nowhere.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The path from the root.
pub(crate) fn whole_path(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

pub(crate) fn make_folders_above(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Tells other windows that a name is in use, until it is dropped or the program ends.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    pub fn on(path: &Path) -> io::Result<Self> {
        make_folders_above(path)?;
        let file = File::create(path)?;
        file.try_lock()?;
        Ok(Self { _file: file })
    }
}

/// Writes a whole new file and its folders, and returns true; or leaves what is already there,
/// and returns false.
#[cfg(feature = "game")]
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    // Asked first, because the folder of a file that is there need not be writable.
    if is_taken(path) {
        return Ok(false);
    }
    make_folders_above(path)?;
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    io::Write::write_all(&mut file, bytes)?;
    match file.persist_noclobber(path) {
        Err(refusal) if refusal.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        result => Ok(result.map(|_| true)?),
    }
}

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
    match path.metadata() {
        Ok(found) if found.is_dir() => Err(is_a_folder()),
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
            Err(_) if path.to_string_lossy().ends_with(is_separator) => Err(is_a_folder()),
            Err(_) => Ok(Some(path.into())),
        },
    }
}

fn is_a_folder() -> io::Error {
    io::Error::new(ErrorKind::IsADirectory, "it is a folder, not a file")
}
