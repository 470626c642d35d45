//! What the editor is asking, and the guard that asks before edits would be lost.

use super::{Action, Document, saving::Saving};
use crate::{
    game::{
        files::{LevelFile, LevelRequest},
        inspector::{Inspect, is_graph},
        play::Command,
    },
    level::Format,
};
use bevy::{prelude::*, window::WindowCloseRequested};
use std::path::PathBuf;

/// Tiled's other files. Opening one says what to do with it.
const EXPLAINED: [&str; 4] = ["tmj", "json", "tsx", "xml"];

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
    pub(super) fn ask(&mut self, dialog: Dialog) {
        (self.dialog, self.error) = (Some(dialog), None);
    }

    pub(super) fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), 0.0));
    }

    /// Closes the dialog, and drops what was waiting on it.
    pub(super) fn close(&mut self) {
        (self.dialog, self.error, self.next) = (None, None, None);
    }

    pub(super) fn is_about_a_reload(&self) -> bool {
        matches!(self.next, Some(Next::Request(LevelRequest::Reload)))
    }
}

pub(super) fn intercept(
    mut closes: MessageReader<WindowCloseRequested>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut keyed: MessageReader<Command>,
    (document, saving): (Res<Document>, Res<Saving>),
    (mut file, mut prompt): (ResMut<LevelFile>, ResMut<Prompt>),
    mut actions: MessageWriter<Action>,
    mut commands: Commands,
) {
    if keyed.read().any(|command| *command == Command::Pick) {
        actions.write(Action::AskOpen);
    }
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else { continue };
        let extension = path.extension().unwrap_or_default();
        if Format::of(path) == Some(Format::Toml) && is_graph(path) {
            commands.write_message(Inspect(path.clone()));
        } else if Format::of(path).is_some()
            || EXPLAINED.iter().any(|known| extension.eq_ignore_ascii_case(known))
        {
            actions.write(Action::Open(path.clone()));
        } else {
            prompt.notify("That is not a level: drop a .toml, .tmx or .map file.");
        }
    }
    if closes.read().count() > 0 {
        if prompt.is_about_a_reload() {
            // That question has had no answer, and comes back before anything is saved.
            file.held = Some(LevelRequest::Reload);
        }
        prompt.close();
        prompt.next = Some(Next::Quit);
    }
    // A save under way is about to settle the matter, and is itself a change on disk.
    if prompt.dialog.is_some() || saving.is_busy() {
        return;
    }
    if prompt.next.is_none() && file.held.is_some() {
        prompt.next = file.held.take().map(Next::Request);
    }
    match (prompt.next.clone(), document.is_unsaved()) {
        (None, _) => return,
        (Some(Next::Request(LevelRequest::Reload)), true) => return prompt.ask(Dialog::Overtaken),
        (Some(_), true) => return prompt.ask(Dialog::Unsaved),
        (Some(Next::Request(request)), false) => _ = commands.write_message(request),
        (Some(Next::Quit), false) => _ = commands.write_message(AppExit::Success),
    }
    prompt.close();
}
