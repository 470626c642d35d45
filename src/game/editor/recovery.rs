//! Keeps a copy of unsaved edits in the data folder, and offers one that a crash left behind.
//!
//! A copy is a level whose first line, a comment, names the file that it is an edit of.

use super::{Action, Dialog, Document, Prompt, prompt::Next};
use crate::{
    game::{
        Mode,
        data::DataFolder,
        files::{LevelFile, LevelRequest, assets},
    },
    jobs::{Job, Jobs, Priority},
    level::Level,
    rules::Restart,
    storage::{self, Lock},
};
use bevy::prelude::*;
use std::{
    io::{self, BufRead},
    path::{Path, PathBuf},
};

const FOLDER: &str = "unsaved";
const HEADING: &str = "# Unsaved edits of ";

/// This window's copy.
#[derive(Resource, Default)]
pub(super) struct Backup {
    claim: Option<Claim>,
    /// The state in the history that it holds, and the file that this is of.
    holds: Option<(u64, PathBuf)>,
    writing: Option<Job<io::Result<()>>>,
}

/// A copy, with a lock that tells other windows that it is in use.
struct Claim {
    path: PathBuf,
    _lock: Lock,
}

impl Claim {
    fn on(path: PathBuf) -> io::Result<Self> {
        Ok(Self { _lock: Lock::on(&path.with_extension("lock"))?, path })
    }

    fn delete(self) {
        for path in [self.path.with_extension("lock"), self.path] {
            _ = storage::remove(&path);
        }
    }
}

pub(super) fn back_up(
    (folder, document, jobs): (Res<DataFolder>, Res<Document>, Res<Jobs>),
    (mut backup, mut prompt): (ResMut<Backup>, ResMut<Prompt>),
) {
    let Some(folder) = &folder.0 else { return };
    if !document.is_unsaved() {
        if backup.holds.take().is_some() {
            backup.writing.take().map(Job::wait);
            backup.claim.take().into_iter().for_each(Claim::delete);
        }
        return;
    }
    let mut outcome = Job::take(&mut backup.writing).unwrap_or(Ok(()));
    let (history, original) = (document.history(), &document.path);
    let state = Some((history.id(), original.clone()));
    if backup.writing.is_none() && backup.holds != state {
        backup.holds = state;
        let now = storage::now().as_micros();
        let path = folder.join(FOLDER).join(format!("{now}.toml"));
        outcome = backup.claim.take().map_or_else(|| Claim::on(path), Ok).map(|claim| {
            let (path, level) = (backup.claim.insert(claim).path.clone(), history.level().clone());
            let original = storage::whole_path(original);
            let heading =
                format!("{HEADING}{}", original.display()).replace(|it: char| it.is_control(), "");
            let write = async move {
                storage::write_anywhere(&path, format!("{heading}\n{}", level.to_toml()).as_bytes())
            };
            backup.writing = Some(jobs.spawn(Priority::File, write));
        });
    }
    if let Err(error) = outcome {
        prompt.notify(format!("Save often: no copy of your edits can be kept ({error})."));
    }
}

/// At the start, and after one is given up, asks about the latest copy that no window has.
pub(super) fn offer(folder: Res<DataFolder>, mut prompt: ResMut<Prompt>) {
    let mut copies = Vec::from_iter(folder.0.iter().flat_map(|it| storage::list(&it.join(FOLDER))));
    copies.retain(|path| {
        path.extension().is_some_and(|it| it == "toml") && Claim::on(path.clone()).is_ok()
    });
    copies.sort();
    let dialog = copies.into_iter().rev().find_map(|copy| {
        let heading = storage::read_file(&copy).ok()?.lines().next()?.ok()?;
        Some(Dialog::Recover { original: heading.strip_prefix(HEADING)?.into(), copy })
    });
    dialog.into_iter().for_each(|dialog| prompt.ask(dialog));
}

pub(super) fn answer(
    mut actions: MessageReader<Action>,
    (mut file, mut document): (ResMut<LevelFile>, ResMut<Document>),
    (mut backup, mut prompt): (ResMut<Backup>, ResMut<Prompt>),
    mut mode: ResMut<NextState<Mode>>,
    mut commands: Commands,
) {
    for action in actions.read() {
        let Some(Dialog::Recover { copy, original }) = prompt.dialog.clone() else { continue };
        match (action, Claim::on(copy.clone())) {
            (Action::Restore, Ok(claim)) => {
                match restore(&copy, &original, &mut file, &mut document) {
                    Ok(()) => {
                        backup.claim = Some(claim);
                        prompt.close();
                        let modified = |path: &Path| storage::stamp(path).map(|it| it.changed);
                        if modified(&original) > modified(&copy) {
                            // The guard then asks which of the two to keep.
                            prompt.next = Some(Next::Request(LevelRequest::Reload));
                        }
                        mode.set(Mode::Edit);
                        commands.write_message(Restart);
                    }
                    Err(error) => prompt.error = Some(error.to_string()),
                }
            }
            (Action::Forget, Ok(claim)) => {
                claim.delete();
                prompt.close();
                commands.run_system_cached(offer);
            }
            (Action::Restore | Action::Forget, Err(_)) => {
                prompt.error = Some("Another window has them now.".into())
            }
            _ => {}
        }
    }
}

fn restore(
    copy: &Path,
    original: &Path,
    file: &mut LevelFile,
    document: &mut Document,
) -> Result<(), crate::level::LevelError> {
    // It is read as if it were in the original's place, where its sheets are looked for.
    let here = storage::whole_path(Path::new("."));
    let original = original.strip_prefix(here).unwrap_or(original);
    let bytes = crate::level::source::read_bytes(copy)?;
    let edited = Level::with_assets(&original.with_extension("toml"), &bytes, &assets::read, None)?;
    file.adopt(original.into());
    *document =
        Document::new(assets::level(original, None).unwrap_or_else(|_| edited.clone()), file);
    document.replace(edited);
    Ok(())
}
