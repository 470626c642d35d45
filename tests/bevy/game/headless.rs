//! The game on a level file of its own, driven by pretend input.

use crate::agents::world::shuffled;
use bevy::{
    input::{
        ButtonState, InputPlugin,
        keyboard::{Key, KeyboardInput},
        mouse::MouseButtonInput,
    },
    prelude::*,
    state::app::StatesPlugin,
    time::TimeUpdateStrategy,
    window::WindowEvent,
};
use orcstar::{
    game::{
        self,
        data::{DataFolder, Progress},
        editor::{Dialog, Prompt},
        files::LevelFile,
        view::View,
    },
    prelude::*,
    rules::CurrentLevel,
};
use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};
use tempfile::TempDir;

pub struct Game {
    pub app: App,
    pub path: PathBuf,
    pub window: Entity,
    _folder: Option<TempDir>,
}

/// A level file from rows separated by `/`.
pub fn level_text(rows: &str) -> String {
    format!("map = '''\n{}\n'''\n", rows.replace('/', "\n"))
}

/// The other way round.
pub fn rows(level: &orcstar::Level) -> String {
    level.to_toml().split("'''").nth(1).unwrap().trim().replace('\n', "/")
}

impl Game {
    pub fn of(rows: &str) -> Self {
        Self::with(rows, Jobs::default())
    }

    /// With more of the file after the map.
    pub fn keyed(rows: &str, keys: &str) -> Self {
        Self::written(&(level_text(rows) + keys), Jobs::default())
    }

    pub fn with(rows: &str, jobs: Jobs) -> Self {
        Self::written(&level_text(rows), jobs)
    }

    /// On a file that is not its own.
    pub fn on(path: PathBuf) -> Self {
        Self::start(Some(path), None, Jobs::default(), DataFolder(None))
    }

    /// As the binary starts, with its progress in `data`.
    pub fn with_data(path: Option<PathBuf>, data: &Path) -> Self {
        Self::start(path, None, Jobs::default(), DataFolder(Some(data.into())))
    }

    fn written(text: &str, jobs: Jobs) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("level.toml");
        fs::write(&path, text).unwrap();
        Self::start(Some(path), Some(folder), jobs, DataFolder(None))
    }

    fn start(path: Option<PathBuf>, folder: Option<TempDir>, jobs: Jobs, data: DataFolder) -> Self {
        let progress = Progress::load(&data);
        let (file, level) = LevelFile::open_now(path.or_else(|| progress.resume()), None);
        let path = file.path().to_owned();
        let mut app = App::new();
        let windows = WindowPlugin { close_when_requested: false, ..default() };
        app.add_plugins((MinimalPlugins, StatesPlugin, InputPlugin, windows))
            .insert_resource(data)
            .insert_resource(progress)
            .insert_resource(file)
            .insert_resource(CurrentLevel(level))
            .add_plugins(game::logic)
            .insert_resource(jobs)
            .insert_resource(shuffled(6))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.finish();
        orcstar::rules::run_systems_in_turn(&mut app);
        app.update();
        app.update();
        let window =
            app.world_mut().query_filtered::<Entity, With<Window>>().single(app.world()).unwrap();
        Self { app, path, window, _folder: folder }
    }

    pub fn resource<T: Resource>(&self) -> &T {
        self.app.world().resource()
    }

    pub fn rows(&self) -> String {
        rows(self.resource::<CurrentLevel>())
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.resource::<Prompt>().dialog.clone()
    }

    pub fn send(&mut self, message: impl Message) {
        self.app.world_mut().write_message(message);
        self.app.update();
        self.app.update();
    }

    /// Saves the file anew, and waits for the game to have it.
    pub fn rewrite(&mut self, rows: &str, keys: &str) {
        let old = self.resource::<CurrentLevel>().to_toml();
        fs::write(&self.path, level_text(rows) + keys + &" ".repeat(old.len())).unwrap();
        self.wait_until(|game| game.resource::<CurrentLevel>().to_toml() != old);
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds * 60.0).ceil() as u32).for_each(|_| self.app.update());
    }

    /// Runs frames until `test` passes. Files and tasks take real time, whatever the game's.
    #[track_caller]
    pub fn wait_until(&mut self, test: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        while !test(self) {
            assert!(began.elapsed() < Duration::from_secs(30), "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.app.update();
        }
    }

    /// The tiles of all units with the component `T`, sorted.
    pub fn tiles<T: Component>(&mut self) -> Vec<(i32, i32)> {
        let mut units = self.app.world_mut().query_filtered::<&Transform, With<T>>();
        let tiles = units
            .iter(self.app.world())
            .map(|at| self.resource::<NavGrid>().tile_at(at.translation.xy()));
        let mut tiles: Vec<_> = tiles.map(|tile| (tile.x, tile.y)).collect();
        tiles.sort_unstable();
        tiles
    }

    pub fn point_at(&mut self, point: Vec2) {
        let position = self.resource::<View>().to_screen(point);
        let moved = CursorMoved { window: self.window, position, delta: None };
        self.app.world_mut().write_message(WindowEvent::CursorMoved(moved));
    }

    pub fn button(&mut self, state: ButtonState) {
        let input = MouseButtonInput { button: MouseButton::Left, state, window: self.window };
        self.app.world_mut().write_message(WindowEvent::MouseButtonInput(input));
    }

    /// Presses at one point in tiles and lets go at another, all in one frame.
    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.point_at(from);
        self.button(ButtonState::Pressed);
        self.point_at(to);
        self.button(ButtonState::Released);
        self.app.update();
    }

    pub fn click(&mut self, x: i32, y: i32) {
        self.drag(Tile::new(x, y).centre(), Tile::new(x, y).centre());
    }

    pub fn key(&mut self, key_code: KeyCode, state: ButtonState) {
        self.key_as(key_code, "", state);
    }

    /// A key that has this character on it.
    pub fn key_as(&mut self, key_code: KeyCode, character: &str, state: ButtonState) {
        let (logical_key, window) = (Key::Character(character.into()), self.window);
        let input =
            KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
        self.app.world_mut().write_message(input);
        self.app.update();
    }

    /// Ctrl with a letter.
    pub fn control(&mut self, key: KeyCode) {
        self.key(KeyCode::ControlLeft, ButtonState::Pressed);
        self.tap(key);
        self.key(KeyCode::ControlLeft, ButtonState::Released);
    }

    pub fn tap(&mut self, key: KeyCode) {
        self.key(key, ButtonState::Pressed);
        self.key(key, ButtonState::Released);
    }
}
