//! Writes lessons and their pictures. Only a lesson's own file is ever replaced.

use super::{Session, model::Origin, shelf::LessonFile};
use crate::{
    game::{
        IN_BROWSER,
        editor::{Dialog, Prompt, path_of_kind},
        files::assets,
        sharing::Share,
    },
    jobs::{Job, Jobs, Priority},
    lesson::{Lesson, export::Format},
    level::printable,
    storage,
};
use bevy::prelude::*;
use heck::ToKebabCase;
use std::{
    io,
    path::{Path, PathBuf},
};

/// A question about a lesson, with what has been typed so far.
#[derive(Clone, Debug, PartialEq)]
pub enum LessonDialog {
    /// What to call it, and where to save it.
    Save {
        /// Its name, its hint and its task.
        words: [String; 3],
        /// What the file's name is relative to.
        folder: PathBuf,
        /// The file's name.
        name: String,
    },
    /// Where to put a picture of it.
    Export {
        /// Which kind.
        format: Format,
        /// The file's name.
        name: String,
    },
    /// Whether to save before the game closes.
    Unsaved,
}

/// The pictures that are being made.
#[derive(Resource, Default)]
pub(super) struct Export(Vec<(PathBuf, Job<io::Result<Vec<u8>>>)>);

pub(super) fn save(session: &mut Session, prompt: &mut Prompt) {
    let written = own_file(session).map(|path| write(session, session.as_shown(), path, prompt));
    if !matches!(written, Some(Ok(()))) {
        prompt.ask(ask_where(session));
        prompt.error = written.and_then(Result::err);
    }
}

/// Its file, unless a save there would lose something: a mistake half mended, or a level's enemies.
fn own_file(session: &Session) -> Option<PathBuf> {
    let file =
        session.file().filter(|file| file.error.is_none() && storage::is_file(&file.path))?;
    session.lesson.is_whole_file.then(|| file.path.clone())
}

pub(super) fn ask_where(session: &Session) -> Dialog {
    let Lesson { name, hint, task, .. } = &session.lesson;
    let words = [name, hint, task].map(|text| text.clone().unwrap_or_default());
    let own_folder = session.path().filter(|path| storage::exists(path)).and_then(Path::parent);
    let folder = own_folder.map_or_else(assets::lessons_folder, PathBuf::from);
    let name = assets::free_name(&folder, &file_stem(session), "toml");
    Dialog::Lesson(LessonDialog::Save { words, folder, name })
}

pub(super) fn ask_export(session: &Session, format: Format) -> Dialog {
    let name = assets::free_name(Path::new(""), &file_stem(session), format.extension());
    Dialog::Lesson(LessonDialog::Export { format, name })
}

/// What its files are called, before a number makes the name a free one.
pub(in crate::game) fn file_stem(session: &Session) -> String {
    let own = session.path().and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into());
    let named = || session.lesson.name.as_ref().map(|name| format!("{name:.40}").to_kebab_case());
    own.or_else(named).filter(|stem| !stem.is_empty()).unwrap_or("my-lesson".into())
}

pub(super) fn accept(
    session: &mut Session,
    prompt: &mut Prompt,
    export: &mut Export,
    jobs: &Jobs,
) -> Result<(), String> {
    let mut lesson = session.as_shown();
    let refuse_taken = |path: &Path| match storage::is_taken(path) {
        true => Err(format!("{} already exists. Type another name.", path.display())),
        false => Ok(()),
    };
    match prompt.dialog.clone() {
        Some(Dialog::Lesson(LessonDialog::Save { words, folder, name })) => {
            let path = path_of_kind(&folder, &name, "toml")?;
            if own_file(session)
                .is_none_or(|own| storage::whole_path(&own) != storage::whole_path(&path))
            {
                refuse_taken(&path)?;
            }
            let typed = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
            [lesson.name, lesson.hint, lesson.task] = words.map(typed);
            write(session, lesson, path, prompt)
        }
        Some(Dialog::Lesson(LessonDialog::Export { format, name })) => {
            let path = path_of_kind(Path::new(""), &name, format.extension())?;
            refuse_taken(&path)?;
            #[cfg(not(target_family = "wasm"))]
            storage::check(&path).map_err(|error| unwritable(&path, &error))?;
            lesson.step = Some(session.playback.step(usize::MAX));
            let picture = jobs.spawn(Priority::Paint, async move { lesson.export(format).await });
            export.0.push((path, picture));
            prompt.close();
            Ok(())
        }
        _ => Ok(()),
    }
}

fn write(
    session: &mut Session,
    lesson: Lesson,
    path: PathBuf,
    prompt: &mut Prompt,
) -> Result<(), String> {
    storage::write_anywhere(&path, lesson.to_toml().as_bytes())
        .map_err(|it| unwritable(&path, &it))?;
    debug!("lesson saved to {}", printable(path.display()));
    prompt.notify(format!("Saved {}", path.display()));
    // Whatever waited on the save goes ahead.
    prompt.dialog = None;
    session.mark_saved(lesson, Origin::File(LessonFile::at(path)));
    Ok(())
}

fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("{} can't be written: {error}", path.display())
}

pub(super) fn finish(
    (mut export, mut prompt): (ResMut<Export>, ResMut<Prompt>),
    mut shares: MessageWriter<Share>,
) {
    if let Some((path, _)) = export.0.first() {
        prompt.notify(format!("Drawing {}…", path.display()));
    }
    for (path, job) in export.0.extract_if(.., |(_, job)| job.is_done()) {
        let written = job.wait().and_then(|bytes| match IN_BROWSER {
            true => Ok(_ = shares.write(Share::File(path.clone(), bytes))),
            false => storage::write(&path, &bytes),
        });
        let whole = if IN_BROWSER { path } else { storage::whole_path(&path) };
        let news = written.map(|()| format!("Saved {}", whole.display()));
        let news = news.unwrap_or_else(|error| unwritable(&whole, &error));
        debug!("{}", printable(&news));
        prompt.notify(news);
    }
}
