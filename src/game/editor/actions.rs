//! What the editor's keys, buttons and dialogs ask for.

use super::{
    Dialog, Document, Prompt,
    history::History,
    saving::{self, Saving},
};
use crate::{
    game::files::{LevelFile, LevelRequest, assets},
    grid::Tile,
    level::{Format, Level, MarkerKind, Symbol},
    storage,
};
use bevy::prelude::*;
use std::{
    error::Error,
    path::{Path, PathBuf},
};

/// Something that a key, a button or a dialog asks for.
#[derive(Message, Clone, Debug, PartialEq)]
pub enum Action {
    /// Takes back a step.
    Undo,
    /// Takes it again.
    Redo,
    /// Saves to the level's own file, or asks where if that can't be.
    Save,
    /// Opens a level.
    Open(PathBuf),
    /// Shows the level picker.
    AskOpen,
    /// Shows the menu.
    AskMenu,
    /// Takes up the edits that were left unsaved.
    Restore,
    /// Deletes them.
    Forget,
    /// Asks where to save.
    AskSaveAs,
    /// Asks for the name and size of a new level.
    AskNew,
    /// Asks for the level's new size.
    AskResize,
    /// Answers the dialog with a yes.
    Accept,
    /// Answers the dialog by giving up the edits.
    Discard,
    /// Closes the dialog, keeping the edits.
    Cancel,
}

pub(super) fn apply_actions(
    mut actions: MessageReader<Action>,
    file: Res<LevelFile>,
    mut document: ResMut<Document>,
    mut prompt: ResMut<Prompt>,
    mut saving: ResMut<Saving>,
    mut requests: MessageWriter<LevelRequest>,
) {
    for action in actions.read() {
        let mut editor = Editor {
            file: &file,
            document: &mut document,
            prompt: &mut prompt,
            saving: &mut saving,
        };
        match editor.act(action) {
            Ok(opened) => _ = requests.write_batch(opened.map(LevelRequest::Open)),
            Err(error) => prompt.error = Some(error.to_string()),
        }
    }
}

struct Editor<'a> {
    file: &'a LevelFile,
    document: &'a mut Document,
    prompt: &'a mut Prompt,
    saving: &'a mut Saving,
}

/// The level to open next, if any; or what to tell whoever answered the dialog.
type Outcome = Result<Option<PathBuf>, Box<dyn Error>>;

impl Editor<'_> {
    fn act(&mut self, action: &Action) -> Outcome {
        match action {
            Action::Undo => self.document.change(History::undo),
            Action::Redo => self.document.change(History::redo),
            Action::Save => self.save(),
            Action::Open(path) => {
                self.cancel();
                return Ok(Some(path.clone()));
            }
            Action::AskOpen => self.prompt.ask(Dialog::Open),
            Action::AskMenu => self.prompt.ask(Dialog::Menu),
            // `recovery` answers these.
            Action::Restore | Action::Forget => {}
            Action::AskSaveAs => self.prompt.ask(saving::ask_where(self.document, None)),
            Action::AskNew => {
                let name = assets::free_name(&assets::levels_folder(), "my-level", "toml");
                self.prompt.ask(Dialog::New { name, size: ["32".into(), "18".into()] });
            }
            Action::AskResize => {
                let grid = self.document.level().grid();
                let size = [grid.width(), grid.height()].map(|side| side.to_string());
                self.prompt.ask(Dialog::Resize { size, anchor: IVec2::ZERO });
            }
            Action::Accept => return self.accept(),
            Action::Discard => {
                self.document.revert();
                self.prompt.dialog = None;
            }
            Action::Cancel => self.cancel(),
        }
        Ok(None)
    }

    fn cancel(&mut self) {
        self.document.is_overtaken |= self.prompt.is_about_a_reload();
        self.prompt.close();
    }

    fn accept(&mut self) -> Outcome {
        match self.prompt.dialog.clone() {
            None
            | Some(
                Dialog::Open
                | Dialog::Menu
                | Dialog::Choose { .. }
                | Dialog::Lesson(_)
                | Dialog::Refusal { .. }
                | Dialog::Overtaken
                | Dialog::Recover { .. },
            ) => self.cancel(),
            Some(Dialog::Unsaved) => self.save(),
            Some(Dialog::SaveAs { folder, name, .. }) => match saving::path_for(&folder, &name)? {
                path if storage::is_file(&path) => self.prompt.ask(Dialog::Replace(path)),
                // A pipe would hold up the save for good, and a device would lose the level.
                path if storage::exists(&path) => {
                    Err(format!("{} is not a file.", path.display()))?
                }
                path => self.write(path),
            },
            Some(Dialog::Replace(path)) => self.write(path),
            Some(Dialog::New { name, size }) => {
                let path = saving::path_for(&assets::levels_folder(), &name)?;
                if !storage::write_new(&path, meadow(&path, &size)?.to_toml().as_bytes())
                    .map_err(|error| format!("{} can't be written: {error}", path.display()))?
                {
                    Err(format!("{} already exists.", path.display()))?;
                }
                self.prompt.close();
                return Ok(Some(path));
            }
            Some(Dialog::Resize { size, anchor }) => {
                let (size, level) = (parse_size(&size)?, self.document.level());
                let growth = size.as_ivec2()
                    - UVec2::new(level.grid().width(), level.grid().height()).as_ivec2();
                let corner = growth * anchor / 2;
                let resized = level.resized(size.x, size.y, Tile::new(corner.x, corner.y))?;
                if growth != IVec2::ZERO {
                    self.document.replace(resized);
                }
                self.prompt.close();
            }
        }
        Ok(None)
    }

    fn save(&mut self) {
        if self.file.held == Some(LevelRequest::Reload) {
            // The file changed behind a dialog, and the guard must ask about that first.
            return self.prompt.close();
        }
        let path = self.document.path.clone();
        let reason = if self.file.error().is_some() {
            "The open file can't be read, so this level goes in a new one."
        } else if Format::of(&path) != Some(Format::Toml) {
            "Only TOML is written, so this level goes in a new file."
        } else if self.document.is_imported() {
            "Its file only points at a map, so this level goes in a new one."
        } else if storage::is_file(&path) {
            return self.write(path);
        } else if assets::built_in(&path).is_some() {
            "This level is built in, so it goes in a new file."
        } else {
            "Its file is gone."
        };
        self.prompt.ask(saving::ask_where(self.document, Some(reason)));
    }

    fn write(&mut self, path: PathBuf) {
        let is_chosen =
            matches!(self.prompt.dialog, Some(Dialog::SaveAs { .. } | Dialog::Replace(_)));
        if self.document.level().import().is_some() {
            self.document.replace(self.document.level().plain());
        }
        self.saving.start(self.document, path, is_chosen);
        self.prompt.dialog = None;
    }
}

fn parse_size(size: &[String; 2]) -> Result<UVec2, Box<dyn Error>> {
    let side = |text: &str| {
        text.trim().parse().map_err(|_| format!("`{text}` is not a whole number of tiles."))
    };
    let size = UVec2::new(side(&size[0])?, side(&size[1])?);
    crate::Grid::check_size(size.x.into(), size.y.into())?;
    Ok(size)
}

/// A new level: grass, with an orc in the middle.
fn meadow(path: &Path, size: &[String; 2]) -> Result<Level, Box<dyn Error>> {
    let size = parse_size(size)?;
    let mut level = Level::new(size.x, size.y)?;
    level.name = path.file_stem().map(|stem| stem.to_string_lossy().into());
    level.paint(
        [Tile::new(size.x as i32 / 2, size.y as i32 / 2)],
        Symbol::Marker(MarkerKind::Player),
    );
    Ok(level)
}
