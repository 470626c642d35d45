//! The inspector: real searches, recorded and played in both directions.
//!
//! `model` holds the problem and records the searches, `canvas` draws them and takes drags, and
//! `panels` lays out the rest.

mod canvas;
mod model;
mod palette;
mod panels;

use super::{
    Mode,
    draw::{Art, Unfinished},
    files::{Watch, assets},
    hud::{self, theme},
    play::Command,
    view::View,
};
use crate::{
    agents::Body,
    grid::Tile,
    jobs::{Job, Jobs, Priority},
    level::{GraphFile, Level, LevelError},
    rules::{CurrentLevel, Selected},
};
use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_egui::{EguiContexts, EguiPostUpdateSet, EguiPrimaryContextPass};
use canvas::{Canvas, Sprites};
use model::{Lesson, Scene, Session};
use std::path::{Path, PathBuf};

/// Shows a graph or a level from a file in the inspector, and watches the file.
#[derive(Message, Clone, Debug)]
pub struct Inspect(pub PathBuf);

/// What the inspector is showing.
#[derive(Resource, Default)]
pub struct Inspector {
    session: Option<Session>,
    canvas: Canvas,
    /// The file that is shown in place of the level being played.
    file: Option<OpenFile>,
    /// The files that were opened from elsewhere, which stay on offer.
    opened: Vec<PathBuf>,
    /// Where the orc stood when the game was last looked at.
    orc: Option<Tile>,
}

struct OpenFile {
    path: PathBuf,
    watch: Watch,
    reading: Option<Job<Result<Lesson, LevelError>>>,
    is_shown: bool,
    error: Option<LevelError>,
}

/// What the panels ask of the inspector itself.
enum Request {
    Open(PathBuf),
    ShowLevel,
    Leave,
}

pub(super) fn plugin(app: &mut App) {
    let update = (open_files, (follow_the_game, play).chain().run_if(in_state(Mode::Inspect)));
    app.init_resource::<Inspector>()
        .add_message::<Inspect>()
        // Otherwise a texture reaches the screen a frame late, and one that is painted anew each
        // frame never does.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(Update, update.chain().in_set(super::Frame::Draw))
        .add_systems(
            EguiPrimaryContextPass,
            show.after(hud::Prepare).run_if(in_state(Mode::Inspect).and_then(theme::is_ready)),
        );
}

impl Inspector {
    /// What is wrong with the file that it was asked to show.
    pub fn error(&self) -> Option<&LevelError> {
        self.file.as_ref()?.error.as_ref()
    }

    fn open(&mut self, path: PathBuf, jobs: &Jobs) {
        let watch = Watch::new([path.clone()]);
        let reading = Some(read(&path, jobs));
        self.file = Some(OpenFile { path, watch, reading, is_shown: false, error: None });
    }

    /// Keeps the searches that were chosen for the level, unless a lesson has been shown since.
    fn show_level(&mut self, level: &Level) {
        let scene = Scene::of_level(level, self.orc);
        let was_level = self.file.take().is_none();
        self.session = Some(match self.session.take().filter(|_| was_level) {
            Some(old) => old.with_scene(scene),
            None => Session::new(scene),
        });
        self.canvas = Canvas::default();
    }

    fn take_in_file(&mut self, jobs: &Jobs) {
        let Some(file) = &mut self.file else { return };
        if file.watch.has_changed() {
            file.reading = Some(read(&file.path, jobs));
        }
        match Job::take(&mut file.reading) {
            None => {}
            Some(Err(error)) => eprintln!("error: {}", file.error.insert(error)),
            Some(Ok(lesson)) => {
                debug!("inspecting {}", file.path.display());
                self.session = Some(match self.session.take().filter(|_| file.is_shown) {
                    Some(old) => old.with_scene(lesson.scene),
                    None => lesson.session(),
                });
                (file.is_shown, file.error, self.canvas) = (true, None, Canvas::default());
            }
        }
    }
}

/// Whether a file is one that only the inspector can show.
pub fn is_graph(path: &Path) -> bool {
    assets::read(path).is_ok_and(|bytes| GraphFile::is_graph(&bytes))
}

fn read(path: &Path, jobs: &Jobs) -> Job<Result<Lesson, LevelError>> {
    let path = path.to_owned();
    jobs.spawn(Priority::File, async move { Lesson::read(&path) })
}

fn open_files(
    jobs: Res<Jobs>,
    mut requests: MessageReader<Inspect>,
    mut inspector: ResMut<Inspector>,
    mut mode: ResMut<NextState<Mode>>,
) {
    for Inspect(path) in requests.read() {
        inspector.opened.push(path.clone());
        inspector.open(path.clone(), &jobs);
        mode.set(Mode::Inspect);
    }
}

/// Turns to the level being played if it, or the orc, has changed since the last look. A file is
/// left for that only on coming back from the game.
fn follow_the_game(
    (level, mode): (Res<CurrentLevel>, Res<State<Mode>>),
    orcs: Query<&Body, With<Selected>>,
    mut inspector: ResMut<Inspector>,
) {
    let orc = orcs.iter().next().map(Body::tile);
    let has_changed = std::mem::replace(&mut inspector.orc, orc) != orc || level.is_changed();
    let may_turn = inspector.file.as_ref().is_none_or(|file| file.is_shown && mode.is_changed());
    if has_changed && may_turn {
        inspector.show_level(&level);
    }
}

fn play(
    (time, jobs): (Res<Time<Real>>, Res<Jobs>),
    mut inspector: ResMut<Inspector>,
    mut unfinished: ResMut<Unfinished>,
) {
    inspector.take_in_file(&jobs);
    unfinished.0 |= inspector.file.as_ref().is_some_and(|file| file.reading.is_some());
    if let Some(session) = &mut inspector.session {
        session.update(time.delta_secs().min(0.25), &jobs);
        unfinished.0 |= session.is_searching() || session.playback.is_playing;
    }
}

fn show(
    mut contexts: EguiContexts,
    (theme, art, level): (Res<theme::Theme>, Res<Art>, Res<CurrentLevel>),
    (view, jobs): (Res<View>, Res<Jobs>),
    mut inspector: ResMut<Inspector>,
    mut commands: MessageWriter<Command>,
) -> Result {
    let sprites = Sprites { texture: theme.sprites, art: &art };
    match panels::show(contexts.ctx_mut()?, &mut inspector, &sprites) {
        Some(Request::Open(path)) => inspector.open(path, &jobs),
        Some(Request::ShowLevel) => inspector.show_level(&level),
        Some(Request::Leave) => _ = commands.write(Command::Toggle(Mode::Inspect)),
        None => {}
    }
    if let Some(error) = inspector.error() {
        hud::show_error(contexts.ctx_mut()?, &theme, &art, &view, error.to_string());
    }
    Ok(())
}
