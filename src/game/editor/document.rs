//! The level being edited, and how it stands with its file.

use super::history::History;
use crate::{
    game::files::LevelFile,
    level::{Level, Span, Symbol},
    rules::{CurrentLevel, Restart},
};
use bevy::prelude::*;
use std::path::PathBuf;

/// The level being edited, with its history.
#[derive(Resource)]
pub struct Document {
    history: History,
    /// The level with a stroke that isn't finished, and about how many rows that has changed.
    draft: Option<(Level, usize)>,
    /// What was last loaded or saved.
    saved: Version,
    /// The file that the level came from. The open file is another if that one failed to load.
    pub(in crate::game) path: PathBuf,
    /// Whether the file has changed since, and the edits were kept all the same.
    pub(super) is_overtaken: bool,
    /// Whether the latest change was a revert.
    is_reverted: bool,
    /// Whether the game has yet to be given the level.
    has_news: bool,
}

/// A state in the history.
#[derive(Clone)]
pub(super) struct Version {
    pub level: Level,
    id: u64,
}

impl FromWorld for Document {
    fn from_world(world: &mut World) -> Self {
        Self::new(world.resource::<CurrentLevel>().0.clone(), world.resource::<LevelFile>())
    }
}

impl Document {
    pub(super) fn new(level: Level, file: &LevelFile) -> Self {
        let (history, path) = (History::new(level.clone()), file.path().into());
        let saved = Version { level, id: history.id() };
        Self {
            history,
            draft: None,
            saved,
            path,
            is_overtaken: false,
            is_reverted: false,
            has_news: false,
        }
    }

    /// The level, with every edit so far.
    pub fn level(&self) -> &Level {
        self.draft.as_ref().map_or(self.history.level(), |(level, _)| level)
    }

    /// Whether it has edits that its file lacks.
    pub fn is_unsaved(&self) -> bool {
        self.draft.is_some() || self.is_overtaken || self.history.id() != self.saved.id
    }

    /// Whether its file is, or points at, another editor's map.
    pub(in crate::game) fn is_imported(&self) -> bool {
        self.saved.level.import().is_some()
    }

    pub(super) fn history(&self) -> &History {
        &self.history
    }

    /// Adds to the present stroke, which [`finish_stroke`](Self::finish_stroke) makes one step.
    pub(super) fn paint(&mut self, spans: Vec<Span>, symbol: Symbol) {
        let mut level = self.level().clone();
        let rows = if level.import().is_some() { u32::MAX as usize } else { spans.len() };
        if level.paint(spans, symbol) {
            let before = self.draft.as_ref().map_or(0, |&(_, rows)| rows);
            (self.draft, self.has_news) = (Some((level, rows.saturating_add(before))), true);
        }
    }

    pub(super) fn finish_stroke(&mut self) {
        if let Some((level, rows)) = self.draft.take() {
            self.history.push(level, rows);
            self.is_reverted = false;
        }
    }

    pub(super) fn cancel_stroke(&mut self) {
        self.has_news |= self.draft.take().is_some();
    }

    /// Puts another level in its place, as one step.
    pub(super) fn replace(&mut self, level: Level) {
        self.change(|history| history.push(level, usize::MAX));
    }

    /// Moves through the history, or adds to it.
    pub(super) fn change(&mut self, change: impl FnOnce(&mut History)) {
        self.finish_stroke();
        change(&mut self.history);
        (self.has_news, self.is_reverted) = (true, false);
    }

    /// Goes back to what was last loaded or saved. Undo brings the edits back.
    pub(super) fn revert(&mut self) {
        self.start_from(self.saved.level.clone());
        self.is_reverted = true;
    }

    pub(super) fn version(&mut self) -> Version {
        self.finish_stroke();
        Version { level: self.level().clone(), id: self.history.id() }
    }

    /// Whether the file, of which saving replaces only the map and its tracks, may say more than
    /// `version` does.
    pub(super) fn lacks_the_files_keys(&self, version: &Version) -> bool {
        let keys = |level: &Level| {
            let terms = (level.hearts, level.barricades, level.par);
            (level.name.clone(), level.hint.clone(), terms, level.legend().clone())
        };
        self.is_overtaken || keys(&self.saved.level) != keys(&version.level)
    }

    pub(super) fn mark_saved(&mut self, version: Version) {
        (self.saved, self.is_overtaken) = (version, false);
    }

    fn start_from(&mut self, level: Level) {
        // What is loaded after a revert takes its place, so that one undo leads to the edits.
        if self.is_reverted {
            self.history.undo();
        }
        self.replace(level);
        let version = self.version();
        self.mark_saved(version);
    }
}

/// Takes in a level that was loaded, or hands the game one that was edited.
pub(super) fn exchange(
    file: Res<LevelFile>,
    mut document: ResMut<Document>,
    mut current: ResMut<CurrentLevel>,
    mut restarts: MessageWriter<Restart>,
) {
    // A system doesn't see its own changes.
    if current.is_changed() && !current.is_added() {
        match document.path == file.path() {
            true => document.start_from(current.0.clone()),
            false => *document = Document::new(current.0.clone(), &file),
        }
    } else if document.has_news {
        let size = |level: &Level| (level.grid().width(), level.grid().height());
        if size(&current) != size(document.level()) {
            restarts.write(Restart);
        }
        current.0 = document.level().clone();
    }
    document.has_news = false;
}
