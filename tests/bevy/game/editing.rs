//! The editor: painting, saving, and never losing work.

use super::headless::{Game, level_text, rows};
use bevy::{input::ButtonState, prelude::*, window::WindowCloseRequested};
use orcstar::{
    game::{
        editor::{Action, Dialog, Document, Prompt},
        files::LevelFile,
        play::Score,
    },
    level::Level,
    prelude::*,
    rules::{CurrentLevel, Enemy},
};
use std::{fs, path::PathBuf};

impl Game {
    /// The editor on `P../...`, with a wall painted at the top right.
    fn edited() -> Self {
        let mut game = Self::of("P../...");
        game.tap(KeyCode::KeyE);
        game.click(2, 0);
        game
    }

    fn answer(&mut self, fill_in: impl FnOnce(&mut Dialog)) {
        fill_in(self.app.world_mut().resource_mut::<Prompt>().dialog.as_mut().unwrap());
        self.send(Action::Accept);
    }

    fn answer_name(&mut self, typed: &str) {
        self.answer(|dialog| match dialog {
            Dialog::SaveAs { name, .. } | Dialog::New { name, .. } => *name = typed.into(),
            other => panic!("{other:?} asks for no name"),
        });
    }

    fn wait_until_saved(&mut self) {
        self.wait_until(|game| !game.resource::<LevelFile>().unsaved);
    }

    fn drop_file(&mut self, name: &str, text: &str) -> PathBuf {
        let path_buf = self.path.with_file_name(name);
        fs::write(&path_buf, text).unwrap();
        let window = Entity::PLACEHOLDER;
        self.send(FileDragAndDrop::DroppedFile { window, path_buf: path_buf.clone() });
        path_buf
    }
}

#[test]
fn each_stroke_reaches_the_game_and_is_one_step_of_undo() {
    let mut game = Game::of("P..../...../.....");
    game.tap(KeyCode::KeyE);
    game.point_at(Vec2::new(2.5, 0.5));
    game.button(ButtonState::Pressed);
    game.app.update();
    game.point_at(Vec2::new(2.5, 2.5));
    game.app.update();
    assert!(
        !game.resource::<NavGrid>().grid().is_open(Tile::new(2, 1)),
        "it waited for the release"
    );
    game.button(ButtonState::Released);
    game.app.update();
    for key in [KeyCode::KeyG, KeyCode::Digit3] {
        game.tap(key);
    }
    game.click(0, 2);
    for key in [KeyCode::KeyR, KeyCode::Digit9] {
        game.tap(key);
    }
    game.drag(Vec2::new(4.5, 1.5), Vec2::new(3.5, 0.5));
    assert_eq!((game.rows().as_str(), game.tiles::<Enemy>().len()), ("P,#EE/,,#EE/,,#..", 4));

    for expected in ["P,#../,,#../,,#..", "P.#../..#../..#..", "P..../...../....."] {
        game.control(KeyCode::KeyZ);
        assert_eq!(game.rows(), expected);
    }
    assert!(!game.resource::<Document>().is_unsaved() && game.tiles::<Enemy>().is_empty());
    game.control(KeyCode::KeyY);
    assert_eq!(game.rows(), "P.#../..#../..#..");
}

#[test]
fn our_own_save_is_not_taken_for_a_change_on_disk() {
    let mut game = Game::edited();
    game.control(KeyCode::KeyS);
    game.click(2, 1);
    game.wait_until(|game| fs::read_to_string(&game.path).unwrap() == level_text("P.#/..."));
    let began = std::time::Instant::now();
    game.wait_until(|_| began.elapsed().as_millis() > 400);
    assert_eq!((game.dialog(), game.rows().as_str()), (None, "P.#/..#"));
    assert!(game.resource::<Document>().is_unsaved());
}

#[test]
fn closing_the_window_waits_for_the_edits_to_be_saved() {
    let close = WindowCloseRequested { window: Entity::PLACEHOLDER };
    let mut game = Game::edited();
    game.send(close.clone());
    assert_eq!((game.dialog(), game.app.should_exit()), (Some(Dialog::Unsaved), None));
    game.send(Action::Cancel);
    assert_eq!((game.dialog(), game.app.should_exit()), (None, None));
    game.send(close);
    game.app.world_mut().write_message(Action::Accept);
    game.wait_until(|game| game.app.should_exit().is_some());
    assert_eq!(fs::read_to_string(&game.path).unwrap(), level_text("P.#/..."));
}

#[test]
fn a_dropped_file_opens_once_the_edits_are_given_up() {
    let mut game = Game::edited();
    game.drop_file("photo.png", "");
    assert_eq!(game.dialog(), Some(Dialog::Unsaved), "a picture may be a maze");
    game.send(Action::Cancel);
    assert_eq!((game.dialog(), game.rows().as_str()), (None, "P.#/..."));
    let path = game.drop_file("다른 레벨.TOML", &level_text("PTT"));
    assert_eq!((game.dialog(), game.rows().as_str()), (Some(Dialog::Unsaved), "P.#/..."));
    game.send(Action::Discard);
    game.wait_until(|game| game.rows() == "PTT");
    assert_eq!(game.resource::<LevelFile>().path(), path);
    assert_eq!(fs::read_to_string(&game.path).unwrap(), level_text("P../..."));
    game.send(Action::Undo);
    assert_eq!(game.rows(), "PTT", "undo crossed into another level");
}

#[test]
fn a_change_on_disk_asks_which_to_keep() {
    let theirs = format!("name = 'Theirs'\n{}", level_text("PWW/..."));
    let overtaken = || {
        let mut game = Game::edited();
        fs::write(&game.path, &theirs).unwrap();
        game.wait_until(|game| game.dialog() == Some(Dialog::Overtaken));
        assert_eq!(game.rows(), "P.#/...");
        game
    };

    let mut game = overtaken();
    game.send(Action::Discard);
    game.wait_until(|game| game.rows() == "PWW/...");
    game.send(Action::Undo);
    assert!(game.rows() == "P.#/..." && game.resource::<Document>().is_unsaved());

    let mut game = overtaken();
    game.send(Action::Accept);
    game.send(Action::Save);
    game.wait_until(|game| game.resource::<CurrentLevel>().name.is_some());
    assert_eq!(fs::read_to_string(&game.path).unwrap(), theirs.replace("PWW", "P.#"));
}

#[test]
fn a_failed_write_keeps_the_edits_and_the_window() {
    let mut game = Game::edited();
    let mut permissions = fs::metadata(&game.path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&game.path, permissions).unwrap();
    game.drop_file("next.toml", &level_text("PTT"));
    game.send(Action::Accept);
    game.wait_until(|game| game.resource::<Prompt>().error.is_some());
    assert!(game.rows() == "P.#/..." && game.resource::<Document>().is_unsaved());

    game.answer_name("next");
    assert_eq!(game.dialog(), Some(Dialog::Replace(game.path.with_file_name("next.toml"))));
    game.send(Action::AskSaveAs);
    game.answer_name("copies/v1.2");
    game.wait_until(|game| game.rows() == "PTT");
    let copy = fs::read_to_string(game.path.with_file_name("copies/v1.2.toml")).unwrap();
    assert_eq!(copy, level_text("P.#/..."));
}

#[test]
fn only_a_good_toml_file_on_disk_is_saved_in_place() {
    let files = [
        ("arena.map", "type octile\nheight 2\nwidth 3\nmap\n...\n...\n", "..#/..."),
        ("ragged.toml", "map = '''\n...\n..\n'''", "P.#/..."),
    ];
    for (name, text, expected) in files {
        let mut game = Game::of("P../...");
        let path = game.drop_file(name, text);
        game.wait_until(|game| {
            game.rows() == ".../..." || game.resource::<LevelFile>().error().is_some()
        });
        game.tap(KeyCode::KeyE);
        game.click(2, 0);
        game.send(Action::Save);
        game.answer_name("copy");
        game.wait_until_saved();
        assert_eq!(fs::read_to_string(path).unwrap(), text);
        assert_eq!(rows(&Level::load(game.resource::<LevelFile>().path()).unwrap()), expected);
    }
}

#[test]
fn a_level_is_resized_about_its_anchor_and_a_new_one_replaces_nothing() {
    let mut game = Game::edited();
    game.send(Action::AskResize);
    let resize =
        |width: &str| Dialog::Resize { size: [width.into(), "3".into()], anchor: IVec2::new(1, 2) };
    game.answer(|dialog| *dialog = resize("99999"));
    assert!(game.resource::<Prompt>().error.as_ref().unwrap().contains("limits"));
    game.answer(|dialog| *dialog = resize("5"));
    assert_eq!(game.rows(), "...../.P.#./.....");
    game.send(Action::Save);
    game.wait_until_saved();

    let path = game.path.clone();
    game.send(Action::AskNew);
    game.answer_name(path.to_str().unwrap());
    assert!(game.resource::<Prompt>().error.as_ref().unwrap().contains("already exists"));
    game.answer_name(path.with_file_name("fresh").to_str().unwrap());
    game.wait_until(|game| game.resource::<CurrentLevel>().name.as_deref() == Some("fresh"));
}

#[test]
fn a_change_on_disk_is_asked_about_again_after_a_cancelled_close() {
    let mut game = Game::edited();
    fs::write(&game.path, level_text("PWW/...")).unwrap();
    game.wait_until(|game| game.dialog() == Some(Dialog::Overtaken));
    game.send(WindowCloseRequested { window: Entity::PLACEHOLDER });
    game.send(Action::Cancel);
    assert_eq!(game.dialog(), Some(Dialog::Overtaken));
}

#[test]
fn after_undoing_a_reload_and_saving_the_game_has_the_files_costs() {
    let mut game = Game::of("P,.");
    let mud = |game: &Game| game.resource::<CurrentLevel>().costs().mud;
    fs::write(&game.path, level_text("P,#") + "[costs]\nmud = 9\n").unwrap();
    game.wait_until(|game| mud(game) == 9.0);
    game.send(Action::Undo);
    game.send(Action::Save);
    game.wait_until(|game| mud(game) == 9.0 && game.rows() == "P,.");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_no_place_to_save_a_level() {
    let mut game = Game::edited();
    let pipe = game.path.with_file_name("pipe.toml");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    game.send(Action::AskSaveAs);
    game.answer_name("pipe");
    assert!(matches!(game.dialog(), Some(Dialog::SaveAs { .. })));
    assert!(game.resource::<Prompt>().error.as_ref().unwrap().contains("is not a file"));
    assert!(game.resource::<Document>().is_unsaved() && !pipe.is_file());
}

#[test]
fn patrols_and_caves_are_drawn_with_the_mouse_walked_at_once_and_saved() {
    let mut game = Game::of("P#G.../##..../##....");
    let tracks = |game: &Game| {
        let level = game.resource::<CurrentLevel>();
        (level.patrols().concat().len(), level.links().len())
    };
    game.tap(KeyCode::KeyE);
    game.tap(KeyCode::Space);
    game.tap(KeyCode::KeyP);
    for (x, y) in [(4, 1), (2, 0), (5, 0), (5, 2), (2, 0), (3, 2)] {
        game.click(x, y);
    }
    game.wait_until(|game| game.tiles::<Enemy>() == [(5, 2)]);
    game.tap(KeyCode::KeyC);
    game.drag(Vec2::new(2.5, 2.5), Vec2::new(4.5, 1.5));
    game.click(3, 2);
    game.click(3, 1);
    assert_eq!((tracks(&game), game.resource::<NavGrid>().links().count()), ((3, 2), 2));
    game.click(4, 1);
    game.send(Action::Save);
    game.wait_until_saved();
    let saved = Level::load(&game.path).unwrap();
    assert_eq!(saved.patrols(), [[(2, 0), (5, 0), (5, 2)].map(Tile::from)]);
    assert_eq!(saved.links(), [[(3, 2), (3, 1)].map(Tile::from)]);
    (0..4).for_each(|_| game.send(Action::Undo));
    assert_eq!(tracks(&game), (2, 0));
}

#[test]
fn a_map_is_never_saved_into_a_file_that_no_longer_defines_its_symbols() {
    let mut game = Game::keyed("PX.", "[terrain.ice]\nsymbol = 'X'");
    game.tap(KeyCode::KeyE);
    game.click(2, 0);
    fs::write(&game.path, level_text("P..")).unwrap();
    game.wait_until(|game| game.dialog() == Some(Dialog::Overtaken));
    game.send(Action::Accept);
    game.send(Action::Save);
    game.wait_until(|game| game.resource::<Prompt>().error.is_some());
    game.answer_name("copy");
    game.wait_until_saved();
    let saved = [&game.path, &game.path.with_file_name("copy.toml")]
        .map(|it| rows(&Level::load(it).unwrap()));
    assert_eq!(saved, ["P..", "PX#"]);
}

#[test]
fn winning_the_level_being_edited_leads_to_no_other() {
    let mut game = Game::of("P.*");
    (0..2).for_each(|_| game.tap(KeyCode::KeyE));
    game.click(2, 0);
    game.run(15.0);
    assert!(game.resource::<Score>().is_won() && game.resource::<LevelFile>().path() == game.path);
}
