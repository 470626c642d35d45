//! Clicks, keys, hearts and treasure.

use super::headless::Game;
use bevy::{input::ButtonState, prelude::*};
use orcstar::{
    game::{
        files::LevelFile,
        play::{Score, Verdict},
        view::View,
    },
    rules::{Enemy, Player, Selected},
};

#[test]
fn the_orc_moves_in_the_frame_after_the_click() {
    let mut game = Game::of("P....");
    game.app.insert_resource(orcstar::agents::Delivery::AfterTicks(1));
    game.click(4, 0);
    game.app.update();
    let body =
        game.app.world_mut().query::<&orcstar::agents::Body>().single(game.app.world()).copied();
    assert!(body.unwrap().position().x > 0.5);
}

#[test]
fn enemies_wait_then_take_hearts_until_a_restart() {
    let mut game = Game::of("P...#E/......");
    game.run(20.0);
    game.tap(KeyCode::Space);
    game.run(2.5);
    assert_eq!(game.tiles::<Enemy>(), [(5, 0)]);
    game.run(2.5);
    assert_eq!(game.resource::<Score>().hits, 1);
    game.run(4.0);
    assert_eq!(game.resource::<Score>().verdict, Some(Verdict::Lost));
    game.click(3, 1);
    game.run(1.0);
    assert_eq!(game.tiles::<Player>(), [(0, 0)]);
    game.tap(KeyCode::KeyR);
    game.run(20.0);
    assert_eq!((game.resource::<Score>().hits, game.tiles::<Enemy>()), (0, vec![(5, 0)]));
}

#[test]
fn an_invulnerable_orc_keeps_its_hearts_and_a_paused_world_stands() {
    let mut game = Game::of("P.......E");
    game.tap(KeyCode::KeyI);
    game.tap(KeyCode::Space);
    game.run(6.0);
    assert_eq!(game.tiles::<Enemy>(), [(8, 0)]);
    game.tap(KeyCode::Space);
    game.run(8.0);
    assert_eq!((game.resource::<Score>().hits, game.tiles::<Enemy>()), (0, vec![(1, 0)]));
}

#[test]
fn enemies_hunt_the_nearest_orc_that_they_can_reach() {
    let mut game = Game::of("P#E.....P......P");
    game.tap(KeyCode::Enter);
    game.run(5.0);
    assert_eq!(game.tiles::<Enemy>(), [(7, 0)]);
}

#[test]
fn all_the_treasure_leads_to_the_next_level() {
    let mut game = Game::of("P.*.*");
    game.click(2, 0);
    game.run(1.0);
    assert_eq!((game.resource::<Score>().collected, game.resource::<Score>().verdict), (1, None));
    game.click(4, 0);
    game.run(1.0);
    assert_eq!(game.resource::<Score>().verdict, Some(Verdict::Won));
    game.wait_until(|game| game.resource::<Score>().verdict.is_none());
    assert!(game.resource::<LevelFile>().path().ends_with("01-camp.toml"));
}

#[test]
fn a_box_or_a_click_selects_and_shift_queues_a_stop() {
    let mut game = Game::of("P......../P......../........./P........");
    assert_eq!(game.tiles::<Selected>().len(), 3);
    game.drag(Vec2::new(2.0, 2.0), Vec2::ZERO);
    assert_eq!(game.tiles::<Selected>(), [(0, 0), (0, 1)]);
    game.click(0, 3);
    assert_eq!(game.tiles::<Selected>(), [(0, 3)]);

    game.click(8, 3);
    game.key(KeyCode::ShiftLeft, ButtonState::Pressed);
    game.click(8, 0);
    game.run(1.7);
    assert_eq!(game.tiles::<Selected>(), [(8, 3)]);
    game.run(1.0);
    assert_eq!(game.tiles::<Player>(), [(0, 0), (0, 1), (8, 0)]);
}

#[test]
fn a_key_adds_a_thousand_chasers() {
    let mut game = Game::of(&vec![".".repeat(60); 60].join("/"));
    game.tap(KeyCode::KeyH);
    let enemies = game.tiles::<Enemy>();
    assert_eq!(enemies.len(), 1000);
    assert!(enemies.iter().all(|(x, y)| (x - 30).abs().max((y - 30).abs()) > 4));
}

#[test]
fn a_small_level_opens_centred_and_a_large_one_follows_the_orc() {
    let small = Game::of("P......./......../........");
    let view = small.resource::<View>();
    assert!(view.shows_all());
    assert_eq!(view.to_screen(Vec2::new(4.0, 1.5)), view.size() / 2.0);

    let mut large = Game::of(&vec![".".repeat(300); 200].join("/"));
    large.click(165, 100);
    large.run(5.0);
    let view = large.resource::<View>();
    assert!(!view.shows_all() && view.visible().center().distance(Vec2::new(165.5, 100.5)) < 4.0);
}

#[test]
fn no_two_systems_of_the_game_have_an_ambiguous_order() {
    let (mut app, (file, level)) = (App::new(), LevelFile::open_now(None, None));
    app.insert_resource(file).insert_resource(orcstar::rules::CurrentLevel(level));
    app.add_plugins((bevy::state::app::StatesPlugin, orcstar::game::logic));
    crate::agents::interface::assert_unambiguous(&mut app);
}

#[test]
fn time_stands_still_behind_the_level_picker() {
    let mut game = Game::of("P.......E");
    game.tap(KeyCode::Space);
    game.tap(KeyCode::KeyL);
    game.run(8.0);
    assert_eq!(game.tiles::<Enemy>(), [(8, 0)]);
}
