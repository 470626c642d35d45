//! A level or a lesson, with every file that it needs.

use crate::{
    game::{
        draw::sheet_paths,
        editor::Document,
        files::assets,
        inspector::{Session, file_stem},
    },
    level::{Format, Legend},
    storage,
};
use std::path::PathBuf;

/// Files, each with the path that it had where it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Parcel(pub Vec<(PathBuf, Vec<u8>)>);

impl Parcel {
    /// The level as it stands, edits and all. Its own file comes first.
    pub fn of_level(document: &Document) -> Self {
        let (level, path) = (document.level(), &document.path);
        let read = |path: PathBuf| assets::read(&path).ok().map(|bytes| (path, bytes));
        let sheets = sheet_paths(level.legend()).filter(|path| storage::exists(path));
        let mut files = match read(path.clone()).filter(|_| !document.is_unsaved()) {
            Some(own) => {
                let needed = level.sources().iter().filter(|it| *it != path && *it != Legend::PATH);
                [own].into_iter().chain(needed.cloned().filter_map(read)).collect()
            }
            None => vec![Self::toml_of(document)],
        };
        files.extend(sheets.filter_map(read));
        Self(files)
    }

    /// The level as one file of ours, with the comments of the one that it came from.
    pub fn toml_of(document: &Document) -> (PathBuf, Vec<u8>) {
        let (level, path) = (document.level(), &document.path);
        let is_ours = Format::of(path) == Some(Format::Toml) && !document.is_imported();
        let original = is_ours.then(|| assets::read(path).ok()).flatten();
        let spliced = original.and_then(|original| level.splice(path, &original).ok());
        (path.with_extension("toml"), spliced.unwrap_or_else(|| level.to_toml().into()))
    }

    /// The lesson at the step that it shows.
    pub fn of_lesson(session: &Session) -> Self {
        let path = PathBuf::from(file_stem(session)).with_added_extension("toml");
        Self(vec![(path, session.as_shown().to_toml().into())])
    }
}
