//! The guard that asks before edits would be lost.

use super::{Action, Dialog, Document, Prompt, prompt::Next, saving::Saving};
use crate::game::{
    files::{LevelFile, LevelRequest},
    inspector::{Inspector, LessonAction, LessonDialog, is_lesson},
    play::Command,
};
use bevy::{prelude::*, window::WindowCloseRequested};

/// Tells the level's file to hold back the requests that would lose edits.
pub(super) fn report_unsaved(
    document: Res<Document>,
    saving: Res<Saving>,
    mut file: ResMut<LevelFile>,
) {
    let unsaved = document.is_unsaved() || saving.is_busy();
    if file.unsaved != unsaved {
        file.unsaved = unsaved;
    }
}

pub(super) fn intercept(
    mut closes: MessageReader<WindowCloseRequested>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut keyed: MessageReader<Command>,
    (document, saving, inspector): (Res<Document>, Res<Saving>, Res<Inspector>),
    (mut file, mut prompt): (ResMut<LevelFile>, ResMut<Prompt>),
    mut actions: MessageWriter<Action>,
    mut commands: Commands,
) {
    actions.write_batch(keyed.read().filter_map(|command| match command {
        Command::Pick => Some(Action::AskOpen),
        Command::Menu => Some(Action::AskMenu),
        _ => None,
    }));
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else { continue };
        if is_lesson(path) {
            commands.write_message(LessonAction::Open(path.clone()));
        } else {
            actions.write(Action::Open(path.clone()));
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
        (Some(Next::Quit), false) if inspector.unsaved().next().is_some() => {
            return prompt.ask(Dialog::Lesson(LessonDialog::Unsaved));
        }
        (Some(Next::Quit), false) => _ = commands.write_message(AppExit::Success),
    }
    prompt.close();
}
