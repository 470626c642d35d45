//! Writes the level in the background, and names new files.

use super::{Dialog, Document, Prompt, document::Version, prompt::Next};
use crate::{
    game::{
        IN_BROWSER,
        files::{LevelFile, LevelRequest, assets},
    },
    jobs::{Job, Jobs, Priority},
    level::{Format, Legend, Level, LevelError, printable, source::read_bytes},
    storage,
};
use bevy::{platform::time::Instant, prelude::*};
use std::path::{Path, PathBuf};

#[derive(Resource, Default)]
pub(super) struct Saving {
    running: Option<(SaveRequest, Job<Result<(), LevelError>>)>,
    /// A save that was asked for meanwhile. Two at once could land in either order.
    waiting: Option<SaveRequest>,
}

#[derive(Clone)]
struct SaveRequest {
    version: Version,
    from: PathBuf,
    to: PathBuf,
    /// Whether the user named `to`, and so agreed to replace whatever is there.
    is_chosen: bool,
}

impl Saving {
    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.waiting.is_some()
    }

    pub fn start(&mut self, document: &mut Document, to: PathBuf, is_chosen: bool) {
        self.waiting = Some(SaveRequest {
            version: document.version(),
            from: document.path.clone(),
            to,
            is_chosen,
        });
    }
}

impl SaveRequest {
    /// Keeps the comments and keys that the level's own file has now.
    fn write(&self) -> Result<(), LevelError> {
        let started = Instant::now();
        // The file may no longer define a symbol that the map uses.
        let (level, built_in) = (&self.version.level, Legend::built_in());
        let reads_alike = |path: &Path, bytes: &[u8]| {
            let file = Level::with_assets(path, bytes, &assets::read, None);
            file.is_ok_and(|file| file.import().is_none() && file.legend().reads_as(level.legend()))
        };
        let original = if self.is_chosen {
            let is_toml = Format::of(&self.from) == Some(Format::Toml);
            let bytes = is_toml.then(|| assets::read(&self.from).ok()).flatten();
            bytes.filter(|bytes| reads_alike(&self.from, bytes))
        } else {
            let bytes = read_bytes(&self.to)?;
            if !built_in.reads_as(level.legend()) && !reads_alike(&self.to, &bytes) {
                return Err(LevelError::new(
                    &self.to,
                    "it no longer defines the symbols of this map",
                ));
            }
            Some(bytes)
        };
        // If the folder can't be made, writing says why.
        _ = storage::make_folders_above(&self.to);
        self.version.level.save(&self.to, original.as_deref())?;
        debug!("level saved to {} in {:.1?}", printable(self.to.display()), started.elapsed());
        Ok(())
    }
}

pub(super) fn finish(
    jobs: Res<Jobs>,
    mut saving: ResMut<Saving>,
    mut document: ResMut<Document>,
    mut file: ResMut<LevelFile>,
    mut prompt: ResMut<Prompt>,
) {
    if saving.running.is_none() {
        if let Some(request) = saving.waiting.take() {
            saving.running =
                Some((request.clone(), jobs.spawn(Priority::File, async move { request.write() })));
        }
        return;
    }
    let Some((request, job)) = saving.running.take_if(|(_, job)| job.is_done()) else { return };
    match job.wait() {
        Ok(()) => {
            // The file may have a new name or new costs from elsewhere, which a reload brings in.
            if document.lacks_the_files_keys(&request.version) && prompt.next.is_none() {
                prompt.next = Some(Next::Request(LevelRequest::Reload));
            }
            document.mark_saved(request.version.clone());
            document.path = request.to.clone();
            file.adopt(request.to.clone());
            prompt.notify(format!("Saved {}", request.to.display()));
        }
        Err(error) => {
            eprintln!("error: {error}");
            prompt.ask(ask_where(
                &document,
                Some("The level is not saved. Try another name or folder."),
            ));
            prompt.error = Some(error.to_string());
        }
    }
}

/// The dialog that asks where to save, with a free name beside the level's own file.
pub(super) fn ask_where(document: &Document, reason: Option<&'static str>) -> Dialog {
    let folder = document.path.parent().unwrap_or(Path::new("")).to_owned();
    let stem = document.path.file_stem().unwrap_or_default().to_string_lossy();
    Dialog::SaveAs { name: assets::free_name(&folder, &stem, "toml"), folder, reason }
}

/// The TOML file that a typed name stands for. The name may be a whole path.
pub(in crate::game) fn path_for(folder: &Path, name: &str) -> Result<PathBuf, &'static str> {
    path_of_kind(folder, name, "toml")
}

/// The same for a file with any extension.
pub(in crate::game) fn path_of_kind(
    folder: &Path,
    name: &str,
    extension: &str,
) -> Result<PathBuf, &'static str> {
    let name = name.trim();
    if name.is_empty() || name.ends_with(std::path::is_separator) {
        return Err("Type a name for the file.");
    }
    let mut path = match name.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        // Nothing could open a file in another folder again.
        None if IN_BROWSER => folder.join(name.replace('/', "-")),
        None => folder.join(name),
    };
    if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
        path.add_extension(extension);
    }
    Ok(path)
}
