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
    game::{self, files::LevelFile, view::View},
    prelude::*,
    rules::CurrentLevel,
};
use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};
use tempfile::TempDir;

pub struct Game {
    pub app: App,
    pub path: PathBuf,
    window: Entity,
    _folder: TempDir,
}

/// A level file from rows separated by `/`.
pub fn level_text(rows: &str) -> String {
    format!("map = '''\n{}\n'''\n", rows.replace('/', "\n"))
}

impl Game {
    pub fn of(rows: &str) -> Self {
        Self::with(rows, Jobs::default())
    }

    pub fn with(rows: &str, jobs: Jobs) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("level.toml");
        fs::write(&path, level_text(rows)).unwrap();
        Self::start(path, folder, jobs)
    }

    /// On a file that is not its own.
    pub fn on(path: PathBuf) -> Self {
        Self::start(path, TempDir::new().unwrap(), Jobs::default())
    }

    fn start(path: PathBuf, folder: TempDir, jobs: Jobs) -> Self {
        let (file, level) = LevelFile::open_now(Some(path.clone()));
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, StatesPlugin, InputPlugin, WindowPlugin::default()))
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
        let (logical_key, window) = (Key::Dead(None), self.window);
        let input =
            KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
        self.app.world_mut().write_message(input);
        self.app.update();
    }

    pub fn tap(&mut self, key: KeyCode) {
        self.key(key, ButtonState::Pressed);
        self.key(key, ButtonState::Released);
    }
}
