//! Keeps the first window on the screen, whatever that is scaled by.

use bevy::{
    prelude::*,
    window::{Monitor, PrimaryMonitor, WindowResizeConstraints},
};

/// The share of a screen that is left by a title bar and a task bar, both scaled up.
const ROOM: f32 = 0.84;
/// The least window, in pixels.
const LEAST: Vec2 = Vec2::new(640.0, 480.0);

/// Runs until it has seen a monitor.
pub fn fit(
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut window: Single<&mut Window>,
    mut is_done: Local<bool>,
) {
    let monitor = monitors.iter().max_by_key(|monitor| monitor.1).filter(|_| !*is_done);
    let Some((monitor, _)) = monitor else { return };
    *is_done = true;
    let (screen, size) = (monitor.physical_size().as_vec2(), window.physical_size().as_vec2());
    let (room, least) = (screen * ROOM, LEAST / window.scale_factor());
    window.resize_constraints =
        WindowResizeConstraints { min_width: least.x, min_height: least.y, ..default() };
    // Unscaled, a window as large as the screen is what its owner would want.
    if size.cmpgt(if window.scale_factor() > 1.0 { room } else { screen }).any() {
        let size = (size * (room / size).min_element()).max(LEAST).as_uvec2();
        window.resolution.set_physical_resolution(size.x, size.y);
        window.position = WindowPosition::At(
            monitor.physical_position + (screen.as_ivec2() - size.as_ivec2()) / 2,
        );
    }
}
