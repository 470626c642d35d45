//! What the editor is asking or telling.

use crate::game::{files::LevelRequest, inspector::LessonDialog};
use bevy::prelude::*;
use std::path::PathBuf;

/// What the editor is asking or telling.
#[derive(Resource, Default)]
pub struct Prompt {
    /// The question on screen.
    pub dialog: Option<Dialog>,
    /// Why the last answer to it didn't work.
    pub error: Option<String>,
    /// What happens once the edits are saved or given up.
    pub(super) next: Option<Next>,
    /// A passing remark, and its age in seconds.
    pub(super) notice: Option<(String, f32)>,
}

/// A question, with what has been typed so far.
#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    /// Which level to open.
    Open,
    /// What to do next, and how loud.
    Menu,
    /// Which parts of another editor's map are its walls and markers.
    Choose {
        /// The name of the level to save that in.
        name: String,
    },
    /// Something about a lesson, which the inspector asks.
    Lesson(LessonDialog),
    /// Why something could not be done.
    Refusal {
        /// What that was.
        title: &'static str,
        /// The reason.
        cause: String,
    },
    /// Whether to take up edits that an earlier run left unsaved.
    Recover {
        /// The file that holds them.
        copy: PathBuf,
        /// The file that they are edits of.
        original: PathBuf,
    },
    /// Whether to save before leaving the level.
    Unsaved,
    /// Whether to keep the edits, now that the file has changed.
    Overtaken,
    /// Where to save.
    SaveAs {
        /// What the name is relative to.
        folder: PathBuf,
        /// The file's name.
        name: String,
        /// Why it can't be saved where it came from.
        reason: Option<&'static str>,
    },
    /// Whether to replace this file.
    Replace(PathBuf),
    /// The name and size of a new level.
    New {
        /// The file's name.
        name: String,
        /// The width and the height.
        size: [String; 2],
    },
    /// The level's new size.
    Resize {
        /// The width and the height.
        size: [String; 2],
        /// Where the old map goes: 0, 1 or 2 along each axis.
        anchor: IVec2,
    },
}

/// A way of leaving the level.
#[derive(Clone, Debug)]
pub(super) enum Next {
    Request(LevelRequest),
    Quit,
}

impl Prompt {
    pub(in crate::game) fn ask(&mut self, dialog: Dialog) {
        (self.dialog, self.error) = (Some(dialog), None);
    }

    /// Shows a passing remark.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), 0.0));
    }

    /// Closes the dialog, and drops what was waiting on it.
    pub(in crate::game) fn close(&mut self) {
        (self.dialog, self.error, self.next) = (None, None, None);
    }

    pub(super) fn is_about_a_reload(&self) -> bool {
        matches!(self.next, Some(Next::Request(LevelRequest::Reload)))
    }
}
