//! Saving the level file while it is played.

use super::headless::{Game, level_text};
use orcstar::{
    game::files::LevelFile,
    rules::{CurrentLevel, Enemy, Player, Treasure},
};
use std::fs;

fn width(game: &Game) -> u32 {
    game.resource::<CurrentLevel>().grid().width()
}

fn error(game: &Game) -> Option<String> {
    game.resource::<LevelFile>().error().map(ToString::to_string)
}

/// Saves a level of another width, and waits for it.
fn save(game: &mut Game, rows: &str) {
    fs::write(&game.path, level_text(rows)).unwrap();
    game.wait_until(|game| width(game) as usize == rows.find('/').unwrap_or(rows.len()));
    assert_eq!(error(game), None);
}

#[test]
fn units_keep_their_places_while_changed_markers_take_effect() {
    let mut game = Game::of("P*...*#E#E");
    game.click(3, 0);
    game.run(1.0);
    save(&mut game, "P*..*.#.#EE");
    assert_eq!(game.tiles::<Player>(), [(3, 0)]);
    assert_eq!(game.tiles::<Treasure>(), [(4, 0)], "the one collected stays collected");
    assert_eq!(game.tiles::<Enemy>(), [(9, 0), (10, 0)]);
    save(&mut game, "..P.*.");
    assert_eq!((game.tiles::<Player>(), game.tiles::<Enemy>()), (vec![(2, 0)], vec![]));
}

#[test]
fn a_level_with_no_orc_gets_one_until_it_has_its_own() {
    let mut game = Game::of("...#.....");
    assert_eq!(game.tiles::<Player>(), [(4, 0)]);
    save(&mut game, "...#.........");
    assert_eq!(game.tiles::<Player>(), [(4, 0)]);
    save(&mut game, "P..#..");
    assert_eq!(game.tiles::<Player>(), [(0, 0)]);
}

#[test]
fn the_last_good_level_outlasts_an_emptied_or_deleted_file() {
    let mut game = Game::of("P..");
    fs::write(&game.path, "").unwrap();
    game.wait_until(|game| error(game).is_some_and(|error| error.contains("empty")));
    assert_eq!(width(&game), 3);
    save(&mut game, "P...");

    fs::remove_file(&game.path).unwrap();
    game.wait_until(|game| error(game).is_some());
    assert_eq!(width(&game), 4);
    save(&mut game, "P....");
}

#[test]
fn a_file_renamed_over_the_level_loads() {
    let mut game = Game::of("P..");
    for rows in ["P...", "P...."] {
        let temporary = game.path.with_extension("tmp");
        fs::write(&temporary, level_text(rows)).unwrap();
        fs::rename(temporary, &game.path).unwrap();
        game.wait_until(|game| width(game) as usize == rows.len());
    }
}

#[test]
fn a_level_broken_at_the_start_loads_when_mended() {
    let mut game = Game::of("P.?");
    assert!(error(&game).unwrap().contains("level.toml:2:3"));
    save(&mut game, "..P");
    assert_eq!(game.tiles::<Player>(), [(2, 0)]);
}

#[test]
fn restarting_goes_back_from_a_file_that_failed_to_open() {
    let mut game = Game::of("P..");
    let missing = game.path.with_file_name("missing.toml");
    game.app.world_mut().write_message(orcstar::game::files::LevelRequest::Open(missing));
    game.wait_until(|game| error(game).is_some());
    game.tap(bevy::prelude::KeyCode::KeyR);
    game.wait_until(|game| error(game).is_none());
    save(&mut game, "P...");
}
