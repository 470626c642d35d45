//! Choosing the walls of another editor's map, in the game.

use super::headless::Game;
use bevy::prelude::*;
use orcstar::{
    game::{
        chooser::Choosing,
        editor::{Action, Dialog},
        files::LevelFile,
    },
    level::Choice,
};
use std::fs;
use tempfile::TempDir;

/// Nothing in it says that the second tile blocks.
pub const MAP: &str = r#"<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="2"><tile id="0"/><tile id="1"/></tileset>
<layer name="Stuff" width="4" height="1"><data encoding="csv">0,2,0,0</data></layer></map>"#;

fn trying_the_layer(map: &str) -> (Game, TempDir) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("town.tmx"), map).unwrap();
    let mut game = Game::on(folder.path().join("town.tmx"));
    game.tap(KeyCode::KeyC);
    assert_eq!(game.dialog(), Some(Dialog::Choose { name: "town".into() }));
    game.send(Choosing::Try(Choice::default().with(Choice::WALLS, "layer:Stuff")));
    game.wait_until(|game| game.rows() == ".#..");
    (game, folder)
}

#[test]
fn a_choice_that_is_only_tried_is_taken_back() {
    let (mut game, folder) = trying_the_layer(MAP);
    game.send(Action::Cancel);
    game.wait_until(|game| game.rows() == "....");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_saved_choice_leaves_the_map_untouched_and_follows_it() {
    let (mut game, folder) = trying_the_layer(MAP);
    game.send(Choosing::Save);
    let pointer = folder.path().join("town.toml");
    game.wait_until(|game| game.resource::<LevelFile>().path() == pointer);
    game.wait_until(|game| !game.resource::<LevelFile>().is_loading());
    assert_eq!((game.dialog(), fs::read_to_string(&game.path).unwrap()), (None, MAP.into()));
    fs::write(&game.path, MAP.replace("0,2,0,0", "0,2,2,0 ")).unwrap();
    game.wait_until(|game| game.rows() == ".##.");
    assert_eq!(Game::on(pointer).rows(), ".##.");
}

#[test]
fn a_map_whose_tileset_is_missing_opens_once_its_walls_are_chosen() {
    let tileset = MAP.lines().nth(1).unwrap();
    let (game, _folder) =
        trying_the_layer(&MAP.replace(tileset, r#"<tileset firstgid="1" source="gone.tsx"/>"#));
    assert!(game.resource::<LevelFile>().error().is_none());
}
