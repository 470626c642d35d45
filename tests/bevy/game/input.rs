//! The first minute's controls, on any keyboard.

use super::headless::Game;
use bevy::{
    input::{ButtonState, mouse::MouseButtonInput},
    prelude::*,
    window::WindowEvent,
};
use orcstar::{
    game::{Mode, editor::Dialog, play::Switches, view::View},
    prelude::*,
    rules::{Enemy, Player},
};

impl Game {
    fn right_drag(&mut self, from: Vec2, to: Vec2) {
        for (point, state) in [(from, ButtonState::Pressed), (to, ButtonState::Released)] {
            self.point_at(point);
            let input =
                MouseButtonInput { button: MouseButton::Right, state, window: Entity::PLACEHOLDER };
            self.app.world_mut().write_message(WindowEvent::MouseButtonInput(input));
        }
        self.app.update();
    }

    fn tap_as(&mut self, place: KeyCode, character: &str) {
        self.key_as(place, character, ButtonState::Pressed);
        self.key_as(place, character, ButtonState::Released);
        self.run(0.5);
    }
}

#[test]
fn a_right_click_orders_and_a_right_drag_only_pans() {
    let mut game = Game::of("P........");
    let corner = game.resource::<View>().to_screen(Vec2::ZERO);
    game.right_drag(Vec2::new(6.5, 0.5), Vec2::new(7.5, 0.5));
    game.run(2.0);
    assert_eq!(game.resource::<View>().to_screen(Vec2::NEG_X), corner);
    assert!(game.resource::<Switches>().waiting);
    game.right_drag(Vec2::new(6.5, 0.5), Vec2::new(6.53, 0.5));
    game.run(2.0);
    assert_eq!(game.tiles::<Player>(), [(6, 0)]);
}

#[test]
fn an_order_in_a_pause_has_its_route_and_nobody_moves() {
    let mut game = Game::of("P.#../.....");
    game.tap(KeyCode::Space);
    game.tap(KeyCode::Space);
    game.click(4, 0);
    game.run(5.0);
    let way = game
        .app
        .world_mut()
        .query::<&Navigator>()
        .single(game.app.world())
        .unwrap()
        .waypoints()
        .to_vec();
    assert_eq!((way.last(), game.tiles::<Player>()), (Some(&Vec2::new(4.5, 0.5)), vec![(0, 0)]));
}

#[test]
fn leaving_the_editor_starts_afresh_and_escape_opens_the_menu() {
    let mut game = Game::of("P.......E");
    game.tap(KeyCode::KeyE);
    game.run(6.0);
    assert_eq!(game.tiles::<Enemy>(), [(8, 0)]);
    game.tap(KeyCode::Space);
    game.run(6.0);
    assert_eq!(game.tiles::<Enemy>(), [(1, 0)]);
    game.tap(KeyCode::KeyE);
    game.run(6.0);
    assert_eq!(game.tiles::<Enemy>(), [(8, 0)]);
    game.tap(KeyCode::Escape);
    assert_eq!(game.dialog(), Some(Dialog::Menu));
}

#[test]
fn letters_and_signs_follow_the_layout_and_panning_keeps_its_place() {
    let mut game = Game::of(&vec![".".repeat(200); 200].join("/"));
    let (zoom, mode) =
        (|it: &Game| it.resource::<View>().zoom(), |it: &Game| *it.resource::<State<Mode>>().get());
    // German, and the number pad.
    for (plus, minus) in
        [(KeyCode::BracketRight, KeyCode::Slash), (KeyCode::NumpadAdd, KeyCode::NumpadSubtract)]
    {
        game.tap_as(plus, "+");
        assert_eq!(zoom(&game), 3.0);
        game.tap_as(minus, "-");
        assert_eq!(zoom(&game), 2.0);
    }
    // Dvorak has a full stop where E is, and its E where D is.
    game.tap_as(KeyCode::KeyE, ".");
    let left = game.resource::<View>().visible().min.x;
    game.key_as(KeyCode::KeyD, "e", ButtonState::Pressed);
    game.run(0.5);
    game.key_as(KeyCode::KeyD, "e", ButtonState::Released);
    game.run(0.1);
    assert!(mode(&game) == Mode::Play && game.resource::<View>().visible().min.x > left + 3.0);
    game.tap_as(KeyCode::KeyD, "e");
    assert_eq!(mode(&game), Mode::Edit);
    game.tap_as(KeyCode::KeyE, "у");
    assert_eq!(mode(&game), Mode::Play, "a Russian layout has no E");
}

#[test]
fn a_level_fills_a_small_window() {
    let mut game = Game::of(&vec![".".repeat(38); 19].join("/"));
    for (width, height) in
        [(640, 480), (800, 600), (1024, 768), (1280, 720), (1366, 768), (1920, 1080)]
    {
        let mut windows = game.app.world_mut().query::<&mut Window>();
        windows
            .single_mut(game.app.world_mut())
            .unwrap()
            .resolution
            .set_physical_resolution(width, height);
        game.run(0.1);
        let view = game.resource::<View>();
        let share = 38.0 * view.tile_size() / view.size().x;
        assert!(
            view.shows_all() && share > 0.88 && (view.zoom() * 16.0).fract() == 0.0,
            "{width}: {share}"
        );
    }
}
