//! What the game keeps in the user's data folder.

mod progress;

pub use progress::{Progress, Record};

use crate::output::whole;
use bevy::prelude::*;
use etcetera::BaseStrategy;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// The game's own folder for progress and unsaved edits. With none, nothing is kept.
#[derive(Resource, Clone, Debug, Default)]
pub struct DataFolder(pub Option<PathBuf>);

impl DataFolder {
    /// The place that the system has for it.
    pub fn of_user() -> Self {
        let system = etcetera::base_strategy::choose_native_strategy();
        Self(system.ok().map(|folders| folders.data_dir().join("orcstar")))
    }
}

/// Writes a file whole, and the folders above it.
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    whole::write(path, text.as_bytes())
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DataFolder>()
        .init_resource::<Progress>()
        .add_systems(Last, (progress::note_level, progress::keep).chain());
}
