//! Notices when files change.

use crate::storage::{Stamp, stamp};
use bevy::platform::time::Instant;
use std::{
    path::{Path, PathBuf},
    time::Duration,
};

const INTERVAL: Duration = Duration::from_millis(80);

/// Watches a few files by path. Asking the path, unlike subscribing to the file, survives every
/// way of saving: in place, by renaming over it, or by deleting it or its folder first.
#[derive(Debug)]
pub struct Watch {
    /// Each path, as it was when last reported, and as it was when last asked.
    files: Vec<(PathBuf, Option<Stamp>, Option<Stamp>)>,
    asked_at: Instant,
}

impl Watch {
    /// Watches `paths` for changes from now on.
    pub fn new(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut watch = Self { files: Vec::new(), asked_at: Instant::now() };
        watch.extend(paths);
        watch
    }

    /// Watches more files.
    pub fn extend(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.files.extend(paths.into_iter().map(|path| {
            let now = stamp(&path);
            (path, now, now)
        }));
    }

    /// The files that it watches.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, ..)| path.as_path())
    }

    /// True once for each change, as soon as the writing has paused.
    pub fn has_changed(&mut self) -> bool {
        if self.asked_at.elapsed() < INTERVAL {
            return false;
        }
        self.asked_at = Instant::now();
        let mut changed = false;
        for (path, reported, asked) in &mut self.files {
            let now = stamp(path);
            if std::mem::replace(asked, now) == now {
                changed |= std::mem::replace(reported, now) != now;
            }
        }
        changed
    }
}
