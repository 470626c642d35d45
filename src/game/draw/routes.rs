//! Marks the orcs' routes, their goals, and who is selected.

use super::{Cell, Sheet, decals::Decals, depth};
use crate::{
    agents::{AgentState, Goal, Itinerary, MoveTo, NavGrid, Navigator},
    game::view::View,
    grid::Tile,
    rules::{Player, Selected},
};
use bevy::{platform::collections::HashSet, prelude::*};

/// The tiles between a route's dots.
const SPACING: f32 = 0.5;
/// The most orcs whose routes are drawn.
const MOST_ROUTES: usize = 24;
const REACHES: Color = Color::srgb(1.0, 0.96, 0.8);
const FALLS_SHORT: Color = Color::srgb(1.0, 0.62, 0.5);

pub(super) fn mark(
    time: Res<Time<Real>>,
    grid: Res<NavGrid>,
    view: Res<View>,
    orcs: Query<
        (&Transform, &Navigator, &AgentState, Option<&MoveTo>, Option<&Itinerary>, Has<Selected>),
        With<Player>,
    >,
    mut decals: ResMut<Decals>,
) {
    let frame = (time.elapsed_secs_wrapped() * 7.0) as u32 % 4;
    let mut flagged = HashSet::new();
    let mut flag = |decals: &mut Decals, point: Vec2, is_cross: bool, alpha: f32| {
        if flagged.insert((Tile::containing(point), is_cross)) {
            let cell = Cell(Sheet::Props, frame + 4 * u32::from(is_cross), 1);
            let (lift, depth) =
                if is_cross { (0.0, depth::AIR) } else { (0.125, depth::standing(point.y + 0.05)) };
            decals.add(cell, point - Vec2::Y * lift, depth, Color::WHITE.with_alpha(alpha));
        }
    };
    let is_squad = orcs.iter().len() > 1;
    let mut routes = 0;
    for (transform, navigator, state, order, stops, is_selected) in &orcs {
        let position = grid.from_world(transform.translation.xy());
        if is_selected && is_squad {
            decals.add(Cell::RING, position + Vec2::Y * 0.125, depth::GROUND_MARKS + 0.5, REACHES);
        }
        let stops = stops.iter().flat_map(|itinerary| &itinerary.stops);
        let stops =
            stops.filter_map(|stop| if let Goal::Tile(at) = stop { Some(&at.tile) } else { None });
        let mut stops = order.map(|order| &order.0).into_iter().chain(stops);
        let Some(goal) = stops.next() else { continue };
        let falls_short = navigator.is_cut_off() || !grid.grid().is_open(*goal);
        let is_done = *state == AgentState::Unreachable;
        flag(&mut decals, goal.centre(), falls_short, if is_done { 0.55 } else { 1.0 });
        for stop in stops {
            flag(&mut decals, stop.centre(), !grid.grid().is_open(*stop), 0.85);
        }
        if let Some(&end) = navigator.waypoints().last().filter(|_| routes < MOST_ROUTES) {
            routes += 1;
            let tint = if falls_short { FALLS_SHORT } else { REACHES };
            if falls_short {
                decals.add(Cell::RING, end, depth::GROUND_MARKS, tint);
            }
            let tint = tint.with_alpha(if is_squad { 0.55 } else { 1.0 });
            dot(&mut decals, &view, position, navigator.waypoints(), tint);
        }
    }
}

/// Dots are spaced from the far end, so that they lie still as the orc walks over them.
fn dot(decals: &mut Decals, view: &View, position: Vec2, waypoints: &[Vec2], tint: Color) {
    let (sight, spacing) = (view.visible().inflate(1.0), SPACING.max(6.0 / view.tile_size()));
    let starts = waypoints.iter().rev().skip(1).chain([&position]);
    let mut along = spacing;
    for (&end, &start) in waypoints.iter().rev().zip(starts) {
        let length = end.distance(start);
        while along < length {
            let point = end.lerp(start, along / length);
            if sight.contains(point) {
                decals.add(Cell::DOT, point, depth::GROUND_MARKS, tint);
            }
            along += spacing;
        }
        along -= length;
    }
}
