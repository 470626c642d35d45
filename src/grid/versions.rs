//! Keeps what is worked out from a grid in step with its edits.

use super::{Rows, Tile};
use std::{
    ops::Deref,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// The most copies that are kept for later: a few threads each read their own version at a time.
const MOST_KEPT: usize = 4;

/// Something that is worked out from a grid, and can be patched where the grid was edited.
pub(crate) trait Derived: Clone {
    fn of(rows: &Rows) -> Self;

    /// Takes in the new costs of the `edited` tiles. If it returns `None`, it is of no further use.
    fn patch(&mut self, rows: &Rows, edited: &[Tile]) -> Option<()>;
}

/// What was worked out from one version of a grid.
#[derive(Clone, Debug)]
pub(crate) struct Version<T> {
    rows: Rows,
    value: T,
}

impl<T: Derived> Version<T> {
    pub fn of(rows: &Rows) -> Self {
        Self { rows: rows.clone(), value: T::of(rows) }
    }

    /// Catches up with `rows`, and returns the tiles that it patched. If they are too many it
    /// returns `None`, and is of no further use.
    pub fn catch_up(&mut self, rows: &Rows) -> Option<Vec<Tile>> {
        let edited = rows.edits_since(&self.rows)?;
        self.value.patch(rows, &edited)?;
        self.rows = rows.clone();
        Some(edited)
    }
}

impl<T> Deref for Version<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

/// Flat arrays are the quickest to search, but can't share their parts. So the versions of a grid
/// take turns with a few copies: one that nobody reads any more is patched for the next.
#[derive(Debug)]
pub(crate) struct Versions<T>(Mutex<Vec<Arc<Version<T>>>>);

impl<T> Default for Versions<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Derived> Versions<T> {
    /// What `rows` gives. It stays as it is while the result lives.
    pub fn at(&self, rows: &Rows) -> Arc<Version<T>> {
        let mut kept = self.lock();
        if let Some(same) = kept.iter().find(|version| version.rows.is_clone_of(rows)) {
            return same.clone();
        }
        let idle = kept.iter().rposition(|version| Arc::strong_count(version) == 1);
        let earlier = idle.map(|place| kept.remove(place)).or_else(|| kept.last().cloned());
        drop(kept);

        let patched = earlier
            .and_then(|mut version| Arc::make_mut(&mut version).catch_up(rows).map(|_| version));
        let version = patched.unwrap_or_else(|| Arc::new(Version::of(rows)));
        let mut kept = self.lock();
        kept.push(version.clone());
        let oldest = (kept.len() > MOST_KEPT).then(|| kept.remove(0));
        // Freeing it may take a while.
        drop((kept, oldest));
        version
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Arc<Version<T>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
