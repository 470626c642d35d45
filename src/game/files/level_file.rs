//! Opens levels, and reloads the open one when it is saved.

use super::{Watch, assets};
use crate::{
    jobs::{Job, Jobs, Priority},
    level::{Choice, Legend, Level, LevelError, printable},
    rules::{CurrentLevel, Restart},
    storage,
};
use bevy::prelude::*;
use std::path::{Path, PathBuf};

/// What is played while no good version of the file has been seen.
const CLEARING: &str = "map = '''\nTTTTTTT\nT.....T\nT..P..T\nT.....T\nTTTTTTT\n'''";

/// Asks for another level, or another version of this one. Every such change goes through here.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub enum LevelRequest {
    /// Starts the level in this file.
    Open(PathBuf),
    /// Reads the open file again, keeping the units' places.
    Reload,
}

/// The file behind the [`CurrentLevel`].
#[derive(Resource)]
pub struct LevelFile {
    /// Set while the level has edits that its file lacks. Requests then wait in `held`.
    pub unsaved: bool,
    /// The latest request that would have lost edits.
    pub held: Option<LevelRequest>,
    path: PathBuf,
    /// The file named on the command line, which stays among the levels to step through.
    first: PathBuf,
    /// The file that the level on screen came from, unless that is being opened afresh.
    shown: Option<PathBuf>,
    /// Whether the level on screen was read from the disk, and not from the binary.
    was_on_disk: bool,
    /// A choice that is in no file, and the file that it is for.
    choice: Option<(PathBuf, Choice)>,
    error: Option<LevelError>,
    watch: Watch,
    loading: Option<Job<Result<Level, LevelError>>>,
}

impl LevelFile {
    /// Reads a level, or the first of the assets. If it is broken, a small clearing stands in.
    pub fn open_now(path: Option<PathBuf>, choice: Option<Choice>) -> (Self, Level) {
        let path = path.or_else(|| assets::list("levels").into_iter().next()).unwrap_or_default();
        let mut file = Self {
            unsaved: false,
            held: None,
            first: path.clone(),
            shown: None,
            was_on_disk: false,
            choice: choice.map(|choice| (path.clone(), choice)),
            error: None,
            watch: Watch::new([path.clone()]),
            loading: None,
            path,
        };
        let level = file.take_in(assets::level(&file.path, file.choice()));
        let clearing = || Level::from_bytes("clearing.toml", CLEARING.as_bytes());
        (file, level.unwrap_or_else(|| clearing().expect("the clearing is a valid level")))
    }

    /// The open file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The open file, and those that reading it asked for.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.watch.paths()
    }

    /// What was chosen for it, by a flag or in the panel, and is not saved.
    pub fn choice(&self) -> Option<&Choice> {
        self.choice.as_ref().filter(|(path, _)| *path == self.path).map(|(_, choice)| choice)
    }

    /// Sets that, for the next time that it is read.
    pub fn choose(&mut self, choice: Option<Choice>) {
        self.choice = choice.map(|choice| (self.path.clone(), choice));
    }

    /// Whether it is being read.
    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// What is wrong with its latest version.
    pub fn error(&self) -> Option<&LevelError> {
        self.error.as_ref()
    }

    /// The file of the level that runs on, while another that failed to open is the open one.
    pub fn left_behind(&self) -> Option<&Path> {
        self.shown.as_deref().filter(|_| !self.is_shown())
    }

    fn is_shown(&self) -> bool {
        self.shown.as_ref() == Some(&self.path)
    }

    /// The levels to choose from, and which of them is open.
    pub fn all_levels(&self) -> (Vec<PathBuf>, Option<usize>) {
        let mut paths = assets::list("levels");
        let place = |paths: &[PathBuf], wanted: &Path| {
            let whole = storage::whole_path(wanted);
            paths.iter().position(|path| storage::whole_path(path) == whole)
        };
        if place(&paths, &self.first).is_none() {
            paths.insert(0, self.first.clone());
        }
        let open = place(&paths, &self.path);
        (paths, open)
    }

    /// The level that is `steps` after this one, going round.
    pub fn neighbour(&self, steps: isize) -> PathBuf {
        let (mut paths, open) = self.all_levels();
        let next = open.map_or(0, |index| index as isize + steps);
        paths.swap_remove(next.rem_euclid(paths.len() as isize) as usize)
    }

    /// Takes `path`, to which the level has just been written, for its file.
    pub fn adopt(&mut self, path: PathBuf) {
        self.held.take_if(|request| *request == LevelRequest::Reload);
        (self.shown, self.error, self.loading) = (Some(path.clone()), None, None);
        self.was_on_disk = storage::exists(&path);
        self.choice.take_if(|(old, _)| *old == path);
        (self.watch, self.path) = (Watch::new([path.clone(), Legend::PATH.into()]), path);
    }

    /// Says in the log how the latest load went.
    pub fn log(&self) {
        match &self.error {
            None => debug!("level loaded from {}", printable(self.path.display())),
            Some(error) => eprintln!("error: {error}"),
        }
    }

    fn take_in(&mut self, result: Result<Level, LevelError>) -> Option<Level> {
        let sources = result.as_ref().map_or_else(LevelError::sources, Level::sources);
        self.watch.extend(sources.iter().cloned());
        self.error = result.as_ref().err().cloned();
        if result.is_ok() {
            (self.shown, self.was_on_disk) = (Some(self.path.clone()), storage::exists(&self.path));
        }
        result.ok()
    }
}

pub(super) fn watch(mut file: ResMut<LevelFile>, mut requests: MessageWriter<LevelRequest>) {
    if file.bypass_change_detection().watch.has_changed() {
        requests.write(LevelRequest::Reload);
    }
}

pub(super) fn serve_requests(
    jobs: Res<Jobs>,
    mut file: ResMut<LevelFile>,
    mut requests: MessageReader<LevelRequest>,
) {
    for request in requests.read() {
        if file.unsaved {
            file.held = Some(request.clone());
            continue;
        }
        if let LevelRequest::Open(path) = request {
            file.shown.take_if(|shown| shown == path);
            file.path = path.clone();
        }
        let (path, is_reload) = (file.path.clone(), *request == LevelRequest::Reload);
        let (was_on_disk, choice) = (file.was_on_disk, file.choice().cloned());
        file.watch = Watch::new([path.clone()]);
        file.loading = Some(jobs.spawn(Priority::File, async move {
            // A file that was just deleted is news, and no cue to go back to the built-in one.
            if is_reload && was_on_disk && !storage::exists(&path) {
                Level::load(path)
            } else {
                assets::level(&path, choice.as_ref())
            }
        }));
    }
}

pub(super) fn finish_loading(
    mut file: ResMut<LevelFile>,
    mut current: ResMut<CurrentLevel>,
    mut restarts: MessageWriter<Restart>,
) {
    let Some(result) = Job::take(&mut file.bypass_change_detection().loading) else {
        return;
    };
    file.set_changed();
    if file.unsaved {
        // It was edited while the file was being read.
        let open = LevelRequest::Open(file.path.clone());
        file.held = Some(if file.is_shown() { LevelRequest::Reload } else { open });
        return;
    }
    let was_shown = file.is_shown();
    if let Some(level) = file.take_in(result) {
        current.0 = level;
        if !was_shown {
            restarts.write(Restart);
        }
    }
    file.log();
}
