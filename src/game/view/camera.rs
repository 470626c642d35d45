//! Fits, follows, pans and zooms.

use super::{Keys, Pointer, View};
use crate::{
    agents::{Body, NavGrid},
    game::{IN_BROWSER, Mode},
    rules::{CurrentLevel, Restart, Selected},
};
use bevy::prelude::*;

/// Points a second that the keys pan by.
const PAN_SPEED: f32 = 700.0;
/// The share of the window, around its middle, in which an orc walks without moving the camera.
const CALM_ZONE: f32 = 0.16;
/// A level with this many markers is seen from further away.
const HORDE: usize = 500;
/// The fewest points across and down that the panels are laid out for.
const PHONE: Vec2 = Vec2::new(430.0, 350.0);
/// Presenting leaves at least this many, or the text would crowd the map out.
const SLIDE: Vec2 = Vec2::new(640.0, 480.0);

pub(super) fn measure(window: Single<&Window>, level: Res<CurrentLevel>, mut view: ResMut<View>) {
    let pixels = window.physical_size().as_vec2().max(Vec2::ONE);
    let halves = |scale: f32| (scale * 2.0).floor() / 2.0;
    let fitting = |size: Vec2| halves((pixels / size).min_element());
    let least_size = if IN_BROWSER { PHONE } else { Vec2::new(800.0, 600.0) };
    let own = halves(window.scale_factor() + 0.25).min(fitting(least_size));
    let usual = own.max(fitting(Vec2::new(1280.0, 720.0))).max(1.0);
    let large = (1.5 * usual).min((pixels / SLIDE).min_element()).max(usual);
    view.pixels_per_point = if view.is_presenting { large } else { usual };
    view.pixels = pixels;
    view.level_size = Vec2::new(level.grid().width() as f32, level.grid().height() as f32);
}

/// Until the player zooms, a level that fits is shown whole, and a larger one from close by.
pub(super) fn frame_level(
    level: Res<CurrentLevel>,
    mut restarts: MessageReader<Restart>,
    mut view: ResMut<View>,
) {
    if restarts.read().count() > 0 {
        view.reset();
    }
    if view.is_automatic {
        let whole = view.zoom_to_fit(view.level_size);
        let fits = whole >= view.pixels_per_point.floor();
        let close = if level.markers().len() < HORDE { 2.0 } else { 1.0 };
        view.zoom = if fits { whole } else { (close * view.pixels_per_point).floor() };
    }
}

pub(super) fn obey_input(
    time: Res<Time<Real>>,
    keys: Keys,
    pointer: Res<Pointer>,
    mut view: ResMut<View>,
    mut wheel: Local<f32>,
) {
    use KeyCode::*;
    let axis = |less, more| f32::from(keys.held(more)) - f32::from(keys.held(less));
    let keyed = Vec2::new(
        axis([KeyA, ArrowLeft], [KeyD, ArrowRight]),
        axis([KeyW, ArrowUp], [KeyS, ArrowDown]),
    );
    let pan = keyed * PAN_SPEED * time.delta_secs().min(0.1) - pointer.pan;
    if pan != Vec2::ZERO {
        let point = view.centre + pan / view.tile_size();
        view.look_at(point);
    }
    if keys.typed('f') {
        view.reset();
    }

    *wheel +=
        pointer.wheel + f32::from(keys.typed('+') || keys.typed('=')) - f32::from(keys.typed('-'));
    if wheel.abs() >= 1.0 {
        let anchor = pointer.screen.unwrap_or(view.size() / 2.0);
        view.zooming = Some((view.zoom_after(*wheel as i32), anchor));
        (view.is_automatic, view.follows, *wheel) = (false, false, wheel.fract());
    }
    if let Some((goal, anchor)) = view.zooming {
        let from_middle = anchor - view.size() / 2.0;
        let point = view.centre + from_middle / view.tile_size();
        view.zoom *= (goal / view.zoom).powf(1.0 - (-24.0 * time.delta_secs()).exp());
        if (view.zoom / goal - 1.0).abs() < 0.01 {
            (view.zoom, view.zooming) = (goal, None);
        }
        view.centre = point - from_middle / view.tile_size();
    }
}

pub(super) fn follow(
    time: Res<Time<Real>>,
    mode: Res<State<Mode>>,
    grid: Res<NavGrid>,
    mut restarts: MessageReader<Restart>,
    selected: Query<(&Transform, &Body), With<Selected>>,
    mut view: ResMut<View>,
    mut has_found_orcs: Local<bool>,
    mut resting_at: Local<Vec2>,
) {
    *has_found_orcs &= restarts.read().count() == 0;
    let count = selected.iter().len() as f32;
    let total: Vec2 = selected.iter().map(|(at, _)| grid.from_world(at.translation.xy())).sum();
    let orcs = (count > 0.0).then(|| total / count);
    let (room, offset) = (view.free_size() / view.tile_size(), view.free_offset());
    let mut middle = view.centre - offset;

    // Left to itself, the camera centres a level that fits and shows nothing past a larger one's edge.
    let (near, far) = (room / 2.0, view.level_size - room / 2.0);
    let snug = (near.min(view.level_size / 2.0), far.max(view.level_size / 2.0));

    let is_walking = selected.iter().any(|(_, body)| body.velocity() != Vec2::ZERO);
    let hands_off = view.zooming.is_none() && view.centre.abs_diff_eq(*resting_at, 1e-3);
    if let Some(orcs) = orcs.filter(|_| is_walking && hands_off) {
        view.keep_in_sight(orcs);
    }
    if let Some(orcs) = orcs.filter(|_| view.follows && *mode.get() == Mode::Play) {
        let calm = room * CALM_ZONE / 2.0;
        let goal = middle.clamp(orcs - calm, orcs + calm).clamp(snug.0, snug.1);
        middle.smooth_nudge(&goal, 5.0, time.delta_secs());
        if !std::mem::replace(&mut *has_found_orcs, true) {
            middle = orcs;
        }
    }
    // The player may look a quarter of a window past the edge, and move a small level about. Zooming
    // out to the whole of a large one centres it.
    let is_whole = view.zoom < 1.0 && view.zoom <= 1.5 * view.zoom_to_fit(view.level_size);
    let (low, high) = match view.is_automatic || (is_whole && view.zooming.is_some()) {
        true => snug,
        false => ((near / 2.0).min(far), (far + near / 2.0).max(near)),
    };
    view.centre = middle.clamp(low, high) + offset;
    *resting_at = view.centre;
}
