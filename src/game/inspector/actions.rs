//! What the inspector's keys, buttons and dialogs ask for.

use super::{
    Inspector, LessonDialog, Session,
    model::Origin,
    saving::{self, Export},
};
use crate::{
    game::{
        Mode,
        editor::{Dialog, Prompt},
    },
    jobs::Jobs,
    lesson::{Problem, export::Format},
    rules::CurrentLevel,
};
use bevy::prelude::*;
use std::path::PathBuf;

/// Something that a key, a button or a dialog asks of the inspector.
#[derive(Message, Clone, Debug, PartialEq)]
pub enum LessonAction {
    /// Shows a lesson, a graph or a level from a file, and watches the file.
    Open(PathBuf),
    /// Shows the level being played.
    ShowLevel,
    /// Goes back to one of the [`Inspector::drafts`].
    Resume(usize),
    /// Starts on an empty grid.
    NewGrid,
    /// Starts on a graph of two nodes.
    NewGraph,
    /// Takes back a gesture.
    Undo,
    /// Makes it again.
    Redo,
    /// Saves to the lesson's own file, or asks where if that can't be.
    Save,
    /// Asks for its name and its file's.
    AskSaveAs,
    /// Asks where to put a picture.
    AskExport(Format),
    /// Answers the dialog with a yes.
    Accept,
    /// Answers it by giving up the edits of every lesson.
    Discard,
}

pub(super) fn apply(
    mut actions: MessageReader<LessonAction>,
    (jobs, level): (Res<Jobs>, Res<CurrentLevel>),
    (mut inspector, mut prompt): (ResMut<Inspector>, ResMut<Prompt>),
    mut export: ResMut<Export>,
    mut mode: ResMut<NextState<Mode>>,
) {
    use LessonAction::*;
    let new = |problem: Problem| Session::new(problem.into(), Origin::Nowhere);
    for action in actions.read() {
        let is_leaving = prompt.dialog == Some(Dialog::Lesson(LessonDialog::Unsaved));
        if is_leaving && *action == Accept {
            mode.set(Mode::Inspect);
            if !inspector.session.as_ref().is_some_and(Session::is_unsaved) {
                inspector.resume(0);
            }
        }
        match (action, &mut inspector.session) {
            (Open(path), _) => {
                inspector.opened.push(path.clone());
                inspector.open(path, &jobs);
                (*mode).set_if_neq(Mode::Inspect);
            }
            (ShowLevel, _) => inspector.show_level(&level),
            (&Resume(draft), _) => inspector.resume(draft),
            (NewGrid, _) => inspector.show(new(Problem::new_grid())),
            (NewGraph, _) => inspector.show(new(Problem::new_graph())),
            (Discard, _) => (*inspector, prompt.dialog) = (Inspector::default(), None),
            (_, None) => {}
            (Undo, Some(session)) => session.undo(),
            (Redo, Some(session)) => session.redo(),
            (Save, Some(session)) => saving::save(session, &mut prompt),
            (Accept, Some(session)) if is_leaving => saving::save(session, &mut prompt),
            (AskSaveAs, Some(session)) => prompt.ask(saving::ask_where(session)),
            (&AskExport(format), Some(session)) => prompt.ask(saving::ask_export(session, format)),
            (Accept, Some(session)) => {
                if let Err(error) = saving::accept(session, &mut prompt, &mut export, &jobs) {
                    prompt.error = Some(error);
                }
                let saved = session.path().map(PathBuf::from);
                inspector.opened.extend(saved);
            }
        }
    }
}
