//! Fingers on the level.

use super::headless::Game;
use bevy::{
    input::touch::TouchPhase::{self, *},
    prelude::*,
    window::WindowEvent,
};
use orcstar::{game::view::View, rules::Player};

/// Each is a finger, what it does, and where in tiles. They all happen in one frame.
fn touch(game: &mut Game, touches: &[(u64, TouchPhase, f32, f32)]) {
    for &(id, phase, x, y) in touches {
        let position = game.resource::<View>().to_screen(Vec2::new(x, y));
        let input = TouchInput { id, phase, position, window: game.window, force: None };
        game.app.world_mut().write_message(WindowEvent::TouchInput(input));
    }
    game.app.update();
}

#[test]
fn a_tap_orders_a_hold_steers_and_a_drag_or_a_pinch_only_moves_the_view() {
    let mut game = Game::of("P......./........");
    touch(&mut game, &[(1, Started, 3.5, 0.5), (1, Ended, 3.5, 0.5)]);
    game.run(2.0);
    touch(&mut game, &[(2, Started, 5.5, 1.5)]);
    game.run(1.0);
    touch(&mut game, &[(2, Moved, 6.5, 0.5)]);
    touch(&mut game, &[(2, Ended, 6.5, 0.5)]);
    game.run(2.0);
    assert_eq!(game.tiles::<Player>(), [(6, 0)]);

    let before = game.resource::<View>().clone();
    touch(&mut game, &[(3, Started, 1.5, 0.5), (3, Moved, 2.5, 0.5), (3, Ended, 2.5, 0.5)]);
    let moved = game.resource::<View>().to_screen(Vec2::ZERO) - before.to_screen(Vec2::ZERO);
    assert_eq!(moved.round(), Vec2::new(before.tile_size(), 0.0));
    touch(&mut game, &[(4, Started, 1.5, 0.5), (5, Started, 2.5, 0.5), (5, Moved, 3.5, 0.5)]);
    touch(&mut game, &[(5, Ended, 3.5, 0.5), (4, Ended, 1.5, 0.5)]);
    game.run(2.0);
    assert!(game.resource::<View>().zoom() > 1.5 * before.zoom());
    assert_eq!(game.tiles::<Player>(), [(6, 0)]);
}

#[test]
fn in_the_editor_a_drag_paints_and_a_pinch_does_not() {
    let mut game = Game::of("P......./........");
    game.tap(KeyCode::KeyE);
    touch(&mut game, &[(1, Started, 2.5, 1.5), (1, Moved, 4.5, 1.5), (1, Ended, 4.5, 1.5)]);
    touch(&mut game, &[(2, Started, 5.5, 0.5), (3, Started, 6.5, 0.5), (3, Moved, 7.5, 0.5)]);
    touch(&mut game, &[(3, Ended, 7.5, 0.5), (2, Ended, 5.5, 0.5)]);
    assert_eq!(game.rows(), "P......./..###...");
}
