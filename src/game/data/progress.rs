//! Stars, best times, the level to resume at, and the sound's settings.

use super::DataFolder;
use crate::{
    game::{
        editor::Prompt,
        files::{LevelFile, assets},
    },
    level::{
        LevelError,
        source::{Source, read_bytes},
    },
    storage,
};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

const FILE: &str = "progress.toml";
const VERSION: i64 = 1;
/// A dragged slider changes it on every frame, so it is written at most this often.
const INTERVAL: Duration = Duration::from_millis(500);

/// What the player has won and chosen.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    version: i64,
    /// The file name, among the assets' levels, of the one that was last open.
    resume: Option<String>,
    /// From 0 to 1.
    pub volume: f32,
    /// Whether the game is silent, whatever the volume.
    pub muted: bool,
    levels: BTreeMap<String, Record>,
}

/// The best that a level has been won.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The most stars of one win, from 1 to 3.
    pub stars: u8,
    /// The time of the quickest win.
    pub seconds: f64,
}

impl Default for Progress {
    fn default() -> Self {
        Self { version: VERSION, resume: None, volume: 0.7, muted: false, levels: default() }
    }
}

impl FromWorld for Kept {
    fn from_world(world: &mut World) -> Self {
        Self(world.resource::<Progress>().clone())
    }
}

/// The progress as it was last read or written.
pub(super) struct Kept(Progress);

impl Progress {
    /// What the folder holds, or a fresh start if that can't be read.
    pub fn load(folder: &DataFolder) -> Self {
        let path =
            folder.0.as_ref().map(|folder| folder.join(FILE)).filter(|path| storage::exists(path));
        let read =
            |path: PathBuf| Self::read(&path).inspect_err(|it| eprintln!("warning: {it}")).ok();
        path.and_then(read).unwrap_or_default()
    }

    fn read(path: &Path) -> Result<Self, LevelError> {
        let bytes = read_bytes(path)?;
        let source = Source::decode(path, &bytes)?;
        let version =
            source.parse_toml::<toml::Table>()?.get("version").and_then(|it| it.as_integer());
        if version != Some(VERSION) {
            return Err(source.error(format_args!("this release reads only `version = {VERSION}`")));
        }
        let progress: Self = source.parse_toml()?;
        Ok(Self {
            volume: if progress.volume >= 0.0 { progress.volume.min(1.0) } else { 0.0 },
            ..progress
        })
    }

    /// The level to start at, if it is still there.
    pub fn resume(&self) -> Option<PathBuf> {
        assets::list("levels").into_iter().find(|path| Some(name_of(path)) == self.resume)
    }

    /// Makes this the level to start at, if it is one of the assets'.
    pub fn resume_at(&mut self, level: &Path) {
        if Self::is_of_assets(level) {
            self.resume = Some(name_of(level));
        }
    }

    /// Whether a level is in the assets' folder of levels.
    pub fn is_of_assets(level: &Path) -> bool {
        !Path::new(&name_of(level)).has_root()
    }

    /// How well a level has been won, if it has.
    pub fn record(&self, level: &Path) -> Option<Record> {
        self.levels.get(&name_of(level)).copied()
    }

    /// Counts a win.
    pub fn add(&mut self, level: &Path, win: Record) {
        self.merge(name_of(level), win);
    }

    fn merge(&mut self, name: String, win: Record) {
        let best = self.levels.entry(name).or_insert(win);
        *best = Record { stars: best.stars.max(win.stars), seconds: best.seconds.min(win.seconds) };
    }

    /// Takes in what another window has won meanwhile. A file that can't be read, such as a later
    /// release's, is moved aside and not written over.
    fn save(&mut self, folder: &Path) -> std::io::Result<()> {
        let path = folder.join(FILE);
        match Self::read(&path) {
            Ok(other) => other.levels.into_iter().for_each(|(name, win)| self.merge(name, win)),
            Err(_) if storage::is_file(&path) => {
                let names =
                    (1..).map(|number| path.with_added_extension(format!("unread-{number}")));
                names
                    .filter(|name| !storage::exists(name))
                    .take(1)
                    .try_for_each(|it| storage::rename(&path, &it))?;
            }
            Err(_) => {}
        }
        storage::write_anywhere(
            &path,
            toml::to_string(self).map_err(std::io::Error::other)?.as_bytes(),
        )
    }
}

/// A level of the assets goes by its file's name, and any other by its whole path.
fn name_of(level: &Path) -> String {
    let [level, folder] = [level, &assets::levels_folder()].map(storage::whole_path);
    level.strip_prefix(folder).unwrap_or(&level).to_string_lossy().into()
}

pub(super) fn note_level(
    file: Res<LevelFile>,
    mut progress: ResMut<Progress>,
    mut open: Local<Option<PathBuf>>,
) {
    // A level that the game was started on is no step of progress.
    let before = open.get_or_insert_with(|| file.path().into());
    if before != file.path() && file.error().is_none() {
        *before = file.path().into();
        progress.resume_at(before);
    }
}

pub(super) fn keep(
    (folder, time): (Res<DataFolder>, Res<Time<Real>>),
    (mut progress, mut prompt): (ResMut<Progress>, ResMut<Prompt>),
    exits: MessageReader<AppExit>,
    (mut kept, mut next): (Local<Kept>, Local<Duration>),
) {
    let is_due = time.elapsed() >= *next || !exits.is_empty() || progress.levels != kept.0.levels;
    if let Some(folder) = folder.0.as_ref().filter(|_| is_due && *progress != kept.0) {
        if let Err(error) = progress.save(folder) {
            prompt.notify(format!("Your progress can't be kept in {}: {error}", folder.display()));
        }
        (kept.0, *next) = (progress.clone(), time.elapsed() + INTERVAL);
    }
}
