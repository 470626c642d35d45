//! Decides which lesson is shown. One with unsaved edits is put aside, and never dropped.

use super::model::{Origin, Session};
use crate::{
    agents::Body,
    game::{
        Mode,
        editor::Prompt,
        files::{Watch, assets},
    },
    grid::Tile,
    jobs::{Job, Jobs, Priority},
    lesson::{Lesson, Problem},
    level::{Level, LevelError, printable, source::unreadable},
    rules::{CurrentLevel, Selected},
};
use bevy::prelude::*;
use std::path::{Path, PathBuf};

/// What the inspector is showing, and what it has put aside.
#[derive(Resource, Default)]
pub struct Inspector {
    /// What is shown.
    pub session: Option<Session>,
    /// Lessons that were left with unsaved edits.
    pub drafts: Vec<Session>,
    /// The files that were opened from elsewhere, which stay on offer.
    pub(super) opened: Vec<PathBuf>,
    /// Goes up whenever another map is shown.
    pub(super) turns: u64,
    /// A file that is to be shown as soon as it can be read.
    opening: Option<LessonFile>,
    /// Where the orc stood when the game was last looked at.
    orc: Option<Tile>,
}

/// A file that is read again whenever it changes.
pub struct LessonFile {
    pub path: PathBuf,
    pub error: Option<LevelError>,
    watch: Watch,
    reading: Option<Job<Result<Lesson, LevelError>>>,
}

impl LessonFile {
    /// Watches a file from now on.
    pub fn at(path: PathBuf) -> Self {
        Self { watch: Watch::new([path.clone()]), path, error: None, reading: None }
    }

    fn read(&mut self, jobs: &Jobs) {
        let path = self.path.clone();
        self.reading = Some(jobs.spawn(Priority::File, async move {
            let bytes = assets::read(&path).map_err(|error| unreadable(&path, &error))?;
            Lesson::read(&path, &bytes, &assets::read)
        }));
    }

    /// Each good version of it, once.
    fn news(&mut self, jobs: &Jobs) -> Option<Lesson> {
        if self.watch.has_changed() {
            self.read(jobs);
        }
        let result = Job::take(&mut self.reading)?;
        self.error = result.as_ref().err().cloned();
        match &self.error {
            None => debug!("inspecting {}", printable(self.path.display())),
            Some(error) => eprintln!("error: {error}"),
        }
        result.ok()
    }
}

impl Inspector {
    /// What is wrong with the file that it was asked to show.
    pub fn error(&self) -> Option<&LevelError> {
        self.file()?.error.as_ref()
    }

    /// Whether a file is being read, or a search recorded.
    pub fn is_busy(&self) -> bool {
        self.file().is_some_and(|file| file.reading.is_some())
            || self.session.as_ref().is_some_and(Session::is_searching)
    }

    /// The lessons with edits that no file has.
    pub fn unsaved(&self) -> impl Iterator<Item = &Session> {
        self.session.iter().chain(&self.drafts).filter(|session| session.is_unsaved())
    }

    fn file(&self) -> Option<&LessonFile> {
        self.opening.as_ref().or(self.session.as_ref().and_then(Session::file))
    }

    pub(super) fn open(&mut self, path: &Path, jobs: &Jobs) {
        let is_it = |session: &Session| session.path() == Some(path) && session.is_unsaved();
        self.opening = None;
        if let Some(draft) = self.drafts.iter().position(is_it) {
            self.resume(draft);
        } else if !self.session.as_ref().is_some_and(is_it) {
            self.opening.insert(LessonFile::at(path.into())).read(jobs);
        }
    }

    pub(super) fn resume(&mut self, draft: usize) {
        if draft < self.drafts.len() {
            let session = self.drafts.remove(draft);
            self.show(session);
        }
    }

    pub(super) fn show(&mut self, session: Session) {
        if let Some(mut old) = self.session.replace(session).filter(Session::is_unsaved) {
            if matches!(old.origin, Origin::Game) {
                old.origin = Origin::Nowhere;
            }
            self.drafts.push(old);
        }
        (self.opening, self.turns) = (None, self.turns + 1);
    }

    /// Keeps the searches that were chosen for the level, unless a lesson has been shown since.
    pub(super) fn show_level(&mut self, level: &Level) {
        let problem = Problem::of_level(level, self.orc);
        let mut lesson = Lesson::from(problem);
        lesson.name = level.name.clone();
        if let Some(old) = self.session.as_ref().filter(|it| matches!(it.origin, Origin::Game)) {
            lesson.inherit_searches(&old.lesson);
        }
        self.show(Session::new(lesson, Origin::Game));
    }

    /// Returns whether a file changed under unsaved edits, which are then put aside.
    fn take_in_files(&mut self, jobs: &Jobs) -> bool {
        if let Some(lesson) = self.opening.as_mut().and_then(|file| file.news(jobs)) {
            let origin = self.opening.take().map_or(Origin::Nowhere, Origin::File);
            self.show(Session::new(lesson, origin));
        }
        let Some(old) = self.session.as_mut().filter(|_| self.opening.is_none()) else {
            return false;
        };
        let Origin::File(file) = &mut old.origin else { return false };
        let Some(mut lesson) = file.news(jobs) else { return false };
        lesson.inherit_searches(&old.lesson);
        old.lesson.name = Some(old.title());
        let (origin, was_unsaved) = (std::mem::take(&mut old.origin), old.is_unsaved());
        self.show(Session::new(lesson, origin));
        was_unsaved
    }
}

/// Turns to the level being played if it, or the orc, has changed since the last look. A lesson is
/// left for that only on coming back from the game.
pub(super) fn follow_the_game(
    (level, mode): (Res<CurrentLevel>, Res<State<Mode>>),
    orcs: Query<&Body, With<Selected>>,
    mut inspector: ResMut<Inspector>,
    mut turns: Local<u64>,
) {
    let orc = orcs.iter().next().map(Body::tile);
    let has_changed = std::mem::replace(&mut inspector.orc, orc) != orc || level.is_changed();
    let is_just_chosen = inspector.opening.is_some() || *turns != inspector.turns;
    let follows = |session: &Session| matches!(session.origin, Origin::Game) || mode.is_changed();
    if has_changed && !is_just_chosen && inspector.session.as_ref().is_none_or(follows) {
        inspector.show_level(&level);
    }
    *turns = inspector.turns;
}

pub(super) fn play(
    (time, jobs): (Res<Time<Real>>, Res<Jobs>),
    (mut inspector, mut prompt): (ResMut<Inspector>, ResMut<Prompt>),
) {
    if inspector.take_in_files(&jobs) {
        prompt.notify("The file has changed. Your edits are kept in the list of lessons.");
    }
    let seconds = if prompt.dialog.is_some() { 0.0 } else { time.delta_secs().min(0.25) };
    inspector.session.iter_mut().for_each(|session| session.update(seconds, &jobs));
}
