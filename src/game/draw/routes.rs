//! Marks the orcs' routes, their goals, and who is selected.

use super::{Cell, Sheet, decals::Decals, depth};
use crate::{
    agents::{AgentState, Body, Itinerary, Leg, MoveTo, NavGrid, Navigator},
    game::{play::stops, view::View},
    grid::Tile,
    jobs::{Job, Jobs, Priority},
    rules::{Player, Selected},
};
use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

/// The tiles between a route's dots.
const SPACING: f32 = 0.5;
/// The most orcs whose routes are drawn.
const MOST_ROUTES: usize = 24;
const REACHES: Color = Color::srgb(1.0, 0.96, 0.8);
const FALLS_SHORT: Color = Color::srgb(1.0, 0.62, 0.5);

/// The ways between queued stops, each found in the background when it is first drawn.
#[derive(Default)]
pub(super) struct Onward {
    revision: u64,
    /// Each with whether this frame has used it.
    ways: HashMap<(Tile, Tile), (Option<Job<Vec<Leg>>>, Vec<Leg>, bool)>,
}

impl Onward {
    fn between(&mut self, (from, to): (Tile, Tile), map: &NavGrid, jobs: &Jobs) -> &[Leg] {
        let (search, legs, is_used) = self.ways.entry((from, to)).or_insert_with(|| {
            let map = map.clone();
            let search =
                async move { map.preview_legs(Body::at(from, 0.35), to).unwrap_or_default() };
            (Some(jobs.spawn(Priority::Refine, search)), Vec::new(), true)
        });
        *is_used = true;
        legs.extend(Job::take(search).into_iter().flatten());
        legs
    }

    /// Drops those that the last frame didn't use, and all after an edit.
    fn tidy(&mut self, revision: u64) {
        let is_current = std::mem::replace(&mut self.revision, revision) == revision;
        self.ways.retain(|_, way| std::mem::take(&mut way.2) && is_current);
    }
}

pub(super) fn mark(
    time: Res<Time<Real>>,
    grid: Res<NavGrid>,
    (view, jobs): (Res<View>, Res<Jobs>),
    mut onward: Local<Onward>,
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
    let (mut routes, mut joined) = (0, HashSet::new());
    onward.tidy(grid.revision());
    for (transform, navigator, state, order, itinerary, is_selected) in &orcs {
        let position = grid.from_world(transform.translation.xy());
        if is_selected && is_squad {
            decals.add(Cell::RING, position + Vec2::Y * 0.125, depth::GROUND_MARKS + 0.5, REACHES);
        }
        let mut stops = stops(order, itinerary);
        let Some(goal) = stops.next() else { continue };
        let falls_short = navigator.is_cut_off() || !grid.grid().is_open(goal);
        let is_done = *state == AgentState::Unreachable;
        flag(&mut decals, goal.centre(), falls_short, if is_done { 0.55 } else { 1.0 });
        let mut from = goal;
        for stop in stops {
            flag(&mut decals, stop.centre(), !grid.grid().is_open(stop), 0.85);
            let ends = (std::mem::replace(&mut from, stop), stop);
            for leg in joined
                .insert(ends)
                .then(|| onward.between(ends, &grid, &jobs))
                .into_iter()
                .flatten()
            {
                dot(&mut decals, &view, &leg.points, REACHES.with_alpha(0.6));
            }
        }
        if let Some(&end) =
            navigator.legs().flat_map(|(_, points)| points).last().filter(|_| routes < MOST_ROUTES)
        {
            routes += 1;
            let tint = if falls_short { FALLS_SHORT } else { REACHES };
            if falls_short {
                decals.add(Cell::RING, end, depth::GROUND_MARKS, tint);
            }
            let tint = tint.with_alpha(if is_squad { 0.55 } else { 1.0 });
            dot(&mut decals, &view, &[&[position], navigator.waypoints()].concat(), tint);
            navigator.legs().skip(1).for_each(|(_, points)| dot(&mut decals, &view, points, tint));
        }
    }
}

/// Dots are spaced from the far end, so that they lie still as the orc walks over them.
fn dot(decals: &mut Decals, view: &View, points: &[Vec2], tint: Color) {
    let (sight, spacing) = (view.visible().inflate(1.0), SPACING.max(6.0 / view.tile_size()));
    let mut along = spacing;
    for &[start, end] in points.array_windows().rev() {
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
