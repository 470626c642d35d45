//! What the inspector shows, with no drawing in it: one lesson, two searches and a playhead.

mod pane;
mod playback;

pub use pane::Pane;
pub use playback::Playback;

use super::{catalogue, shelf::LessonFile};
use crate::{
    jobs::Jobs,
    lesson::{Lesson, Problem, Run},
};
use std::path::Path;

/// How many gestures can be taken back.
const UNDO_DEPTH: usize = 1000;

/// A lesson as it is being watched and edited.
pub struct Session {
    /// What a save keeps, but for the step.
    pub lesson: Lesson,
    /// The playhead.
    pub playback: Playback,
    pub(super) panes: [Pane; 2],
    pub(super) origin: Origin,
    /// Its place in the tour, which a save under another name keeps.
    pub(super) stop: Option<usize>,
    past: Vec<Version>,
    future: Vec<Version>,
    /// Whether the gesture under way has changed anything, and so has its place in `past`.
    is_mid_gesture: bool,
    saved_revision: u64,
}

/// A problem, and the one before it.
type Version = (Problem, Option<Problem>);

/// Where a lesson came from.
#[derive(Default)]
pub enum Origin {
    /// It is the level being played.
    Game,
    File(LessonFile),
    #[default]
    Nowhere,
}

impl Session {
    pub(super) fn new(lesson: Lesson, origin: Origin) -> Self {
        Self {
            playback: Playback::at(lesson.step),
            panes: Default::default(),
            stop: if let Origin::File(file) = &origin {
                catalogue::stop_of(&file.path)
            } else {
                None
            },
            past: Vec::new(),
            future: Vec::new(),
            is_mid_gesture: false,
            saved_revision: lesson.problem.revision,
            lesson,
            origin,
        }
    }

    pub(super) fn file(&self) -> Option<&LessonFile> {
        if let Origin::File(file) = &self.origin { Some(file) } else { None }
    }

    /// Its file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.file().map(|file| file.path.as_path())
    }

    /// What it is called in a list.
    pub fn title(&self) -> String {
        catalogue::title(self.lesson.name.as_deref(), self.path())
    }

    /// Whether its map has edits that no file has. Trying other ends and searches is no edit.
    pub fn is_unsaved(&self) -> bool {
        self.lesson.problem.revision != self.saved_revision
    }

    /// The lesson with the step that it is paused at.
    pub fn as_shown(&self) -> Lesson {
        let mut lesson = self.lesson.clone();
        lesson.step = (!self.playback.is_playing).then(|| self.playback.step(usize::MAX));
        lesson
    }

    pub(super) fn mark_saved(&mut self, lesson: Lesson, origin: Origin) {
        (self.saved_revision, self.lesson, self.origin) = (lesson.problem.revision, lesson, origin);
        self.lesson.is_whole_file = true;
    }

    /// Makes the next change the first of a new gesture, which is what undo and repair go by.
    pub fn begin_gesture(&mut self) {
        self.is_mid_gesture = false;
    }

    /// Takes back what the gesture under way has done.
    pub(super) fn cancel_gesture(&mut self) {
        if self.is_mid_gesture {
            self.undo();
            self.future.pop();
        }
    }

    /// Changes the problem.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Problem) -> T) -> T {
        let old = self.lesson.problem.clone();
        let result = change(&mut self.lesson.problem);
        if old != self.lesson.problem {
            if !std::mem::replace(&mut self.is_mid_gesture, true) {
                let before = self.lesson.before.replace(old.clone());
                self.remember((old, before));
            }
            // Whoever changes the problem wants to see the answer change with it.
            self.playback.go_to_end();
        }
        result
    }

    /// Makes an incremental search forget what it knew.
    pub(super) fn start_from_scratch(&mut self) {
        let before = self.lesson.before.take();
        self.remember((self.lesson.problem.clone(), before));
        self.playback.play_from_the_start();
    }

    fn remember(&mut self, version: Version) {
        self.past.push(version);
        self.past.drain(..self.past.len().saturating_sub(UNDO_DEPTH));
        self.future.clear();
    }

    /// Whether there is anything to undo, and to redo.
    pub(super) fn can_go_back_and_on(&self) -> [bool; 2] {
        [!self.past.is_empty(), !self.future.is_empty()]
    }

    pub(super) fn undo(&mut self) {
        let left = self.past.pop().map(|version| self.swap_in(version));
        self.future.extend(left);
    }

    pub(super) fn redo(&mut self) {
        let left = self.future.pop().map(|version| self.swap_in(version));
        self.past.extend(left);
    }

    fn swap_in(&mut self, (problem, before): Version) -> Version {
        self.begin_gesture();
        self.playback.go_to_end();
        let lesson = &mut self.lesson;
        (
            std::mem::replace(&mut lesson.problem, problem),
            std::mem::replace(&mut lesson.before, before),
        )
    }

    /// The latest recordings of the searches that are shown.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.panes[self.lesson.sides()].iter().filter_map(|pane| pane.run.as_ref())
    }

    /// The last step of the longer search.
    pub fn last_step(&self) -> usize {
        self.runs().map(Run::last_step).max().unwrap_or(0)
    }

    pub(super) fn is_searching(&self) -> bool {
        self.panes[self.lesson.sides()].iter().any(Pane::is_searching)
    }

    /// Starts the searches that are out of date, takes in those that have ended, and plays on.
    pub(super) fn update(&mut self, seconds: f32, jobs: &Jobs) {
        for side in self.lesson.sides() {
            self.panes[side].update(self.lesson.question(side), jobs);
        }
        if !self.is_searching() {
            self.playback.advance(seconds, self.last_step());
        }
        let step = self.playback.step(usize::MAX);
        for run in self.panes[self.lesson.sides()].iter_mut().filter_map(|it| it.run.as_mut()) {
            run.seek(step);
        }
    }
}
