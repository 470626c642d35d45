//! What the game keeps in the user's data folder.

mod progress;

pub use progress::{Progress, Record};

use bevy::prelude::*;
use std::path::PathBuf;

/// The game's own folder for progress and unsaved edits. With none, nothing is kept.
#[derive(Resource, Clone, Debug, Default)]
pub struct DataFolder(pub Option<PathBuf>);

impl DataFolder {
    /// The place that the system has for it.
    pub fn of_user() -> Self {
        cfg_select! {
            target_family = "wasm" => Self(Some("data".into())),
            _ => {
                use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
                Self(choose_native_strategy().ok().map(|folders| folders.data_dir().join("orcstar")))
            }
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DataFolder>()
        .init_resource::<Progress>()
        .add_systems(Last, (progress::note_level, progress::keep).chain());
}
