//! Does what is asked of the page, and opens what comes from it.

use super::{Parcel, Share, page};
use crate::game::{
    Mode,
    editor::{Action, Dialog, Document, Prompt},
    files::assets,
    hud::theme::Theme,
    inspector::{Inspector, LessonAction, TOUR, is_lesson},
};
use bevy::prelude::*;
use std::path::{Path, PathBuf};

pub(super) fn plugin(app: &mut App) {
    let ready = page::ready.run_if(resource_added::<Theme>);
    app.add_systems(Last, (ready, receive, send, guard).chain());
}

fn receive(
    (mode, mut next_mode): (Res<State<Mode>>, ResMut<NextState<Mode>>),
    mut prompt: ResMut<Prompt>,
    mut commands: Commands,
) {
    page::take_notice().into_iter().for_each(|notice| prompt.notify(notice));
    let unpack = |parcel: Parcel| parcel.unpack(Path::new(assets::ROOT));
    let (title, opened) = if let Some(link) = page::take_link() {
        let tour = (link == "tour").then(|| Ok(PathBuf::from(TOUR[0])));
        (
            "The link can't be opened",
            tour.unwrap_or_else(|| Parcel::from_link(&link).and_then(unpack)),
        )
    } else if let Some(files) = page::take_files() {
        let parcel = Parcel(files.iter().map(|file| (file.path().into(), file.bytes())).collect());
        ("The file can't be opened", unpack(parcel))
    } else if let Some(cause) = page::take_refusal() {
        ("That didn't work", Err(cause))
    } else {
        return;
    };
    match opened {
        Ok(path) if is_lesson(&path) => {
            commands.write_message(Action::Cancel);
            commands.write_message(LessonAction::Open(path));
        }
        Ok(path) => {
            if *mode.get() == Mode::Inspect {
                next_mode.set(Mode::Play);
            }
            commands.write_message(Action::Open(path));
        }
        Err(cause) => refuse(&mut prompt, title, cause),
    }
}

fn refuse(prompt: &mut Prompt, title: &'static str, cause: String) {
    debug!("refused: {}", crate::level::printable(&cause));
    prompt.close();
    prompt.ask(Dialog::Refusal { title, cause });
}

fn send(
    mut shares: MessageReader<Share>,
    (mode, document, inspector): (Res<State<Mode>>, Res<Document>, Res<Inspector>),
    mut prompt: ResMut<Prompt>,
) {
    let download = |path: &Path, bytes: &[u8]| {
        page::download(&path.file_name().unwrap_or_default().to_string_lossy(), bytes)
    };
    let lesson = || {
        inspector.session.as_ref().filter(|_| *mode.get() == Mode::Inspect).map(Parcel::of_lesson)
    };
    for share in shares.read() {
        match share {
            Share::Pick => page::pick(),
            Share::File(path, bytes) => download(path, bytes),
            Share::Download => {
                let file = lesson().and_then(|mut parcel| parcel.0.pop());
                let (path, bytes) = file.unwrap_or_else(|| Parcel::toml_of(&document));
                download(&path, &bytes);
            }
            Share::CopyLink => {
                match lesson().unwrap_or_else(|| Parcel::of_level(&document)).to_link() {
                    Ok(link) => page::copy_link(&link),
                    Err(cause) => refuse(&mut prompt, "There is no link", cause),
                }
            }
        }
    }
}

fn guard(document: Res<Document>, inspector: Res<Inspector>) {
    page::guard(document.is_unsaved() || inspector.unsaved().next().is_some());
}
