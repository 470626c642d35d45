//! Choosing the walls and markers of another editor's map.
//!
//! Each tick reads the map again with a new [`Choice`], so what is shown is what will be played.

mod panel;

use super::{
    Frame, Mode,
    editor::{Dialog, Document, Prompt, path_for},
    files::{LevelFile, LevelRequest, assets},
    hud::{Prepare, theme},
    play::Command,
};
use crate::{
    level::{Choice, Format, Import, source::read_bytes},
    rules::{CurrentLevel, Restart},
    storage,
};
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use std::{
    error::Error,
    path::{Path, PathBuf},
};

/// What the panel asks for. [`Command::Choose`] opens it, and closing its dialog gives up.
#[derive(Message, Clone, Debug)]
pub enum Choosing {
    /// Shows the map with this choice.
    Try(Choice),
    /// Saves the choice under the name in the dialog, and plays that level.
    Save,
}

/// The file and its choice as they were, while the panel is open.
#[derive(Resource)]
pub(super) struct Before(PathBuf, Option<Choice>);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Choosing>().add_systems(
        PreUpdate,
        (open, answer, close).chain().after(Frame::Edit).before(Frame::Load),
    );
}

pub(super) fn panels(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, panel::show.after(Prepare).run_if(theme::is_ready));
}

/// The run condition for what gives way to the panel.
pub(super) fn is_closed(before: Option<Res<Before>>) -> bool {
    before.is_none()
}

fn open(
    mut keyed: MessageReader<Command>,
    (level, document): (Res<CurrentLevel>, Res<Document>),
    (mut file, mut prompt): (ResMut<LevelFile>, ResMut<Prompt>),
    mut mode: ResMut<NextState<Mode>>,
    mut commands: Commands,
) {
    if keyed.read().filter(|&&command| command == Command::Choose).count() == 0 {
        return;
    } else if document.is_unsaved() {
        return prompt.notify("Save or undo your edits first.");
    } else if level.import().is_none() && file.error().is_none() {
        return prompt.notify("This level says what every tile is. C is for other editors' maps.");
    }
    let path = file.path().to_owned();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = match Format::of(&path) {
        Some(Format::Toml) => stem.into(),
        _ => assets::free_name(&path.with_file_name(""), &stem, "toml"),
    };
    prompt.ask(Dialog::Choose { name });
    mode.set(Mode::Play);
    commands.insert_resource(Before(path, file.choice().cloned()));
    if file.error().is_some() {
        // A map that lacks a tileset opens once there is a choice.
        let choice = file.choice().cloned().unwrap_or_default();
        file.choose(Some(choice));
        commands.write_message(LevelRequest::Reload);
    }
}

fn answer(
    mut asked: MessageReader<Choosing>,
    level: Res<CurrentLevel>,
    (mut file, mut prompt): (ResMut<LevelFile>, ResMut<Prompt>),
    mut requests: MessageWriter<LevelRequest>,
    (before, mut is_due): (Option<Res<Before>>, Local<bool>),
) {
    for asked in asked.read() {
        match asked {
            Choosing::Try(choice) => {
                file.choose(Some(choice.clone()));
                requests.write(LevelRequest::Reload);
                return;
            }
            Choosing::Save => *is_due = true,
        }
    }
    // The last tick must be in the level that is saved.
    if file.is_loading() || !std::mem::take(&mut *is_due) {
        return;
    }
    let (Some(Dialog::Choose { name }), Some(import), Some(before)) =
        (&prompt.dialog, level.import(), before)
    else {
        return;
    };
    match save(import, file.path(), name) {
        Ok(path) => {
            file.choose(before.1.clone().filter(|_| path != before.0));
            prompt.close();
            prompt.notify(format!(
                "Saved {}. That level has this choice from now on.",
                path.display()
            ));
            requests.write(LevelRequest::Open(path));
        }
        Err(error) => prompt.error = Some(error.to_string()),
    }
}

fn save(import: &Import, open: &Path, name: &str) -> Result<PathBuf, Box<dyn Error>> {
    let path = path_for(&open.with_file_name(""), name)?;
    if path != open && storage::is_taken(&path) {
        Err(format!("{} already exists. Type another name.", path.display()))?;
    }
    let original =
        (open != import.map && storage::exists(open)).then(|| read_bytes(open)).transpose()?;
    import.save(&path, original.as_deref())?;
    Ok(path)
}

/// However the panel came to be closed, what was only tried is taken back.
fn close(
    before: Option<Res<Before>>,
    prompt: Res<Prompt>,
    mut file: ResMut<LevelFile>,
    mut commands: Commands,
) {
    let Some(before) = before.filter(|_| !matches!(prompt.dialog, Some(Dialog::Choose { .. })))
    else {
        return;
    };
    commands.remove_resource::<Before>();
    commands.write_message(Restart);
    if file.path() == before.0 && file.choice() != before.1.as_ref() {
        file.choose(before.1.clone());
        commands.write_message(LevelRequest::Open(before.0.clone()));
    }
}
