//! What the enemies see, and where they patrol.

use super::theme::{self, DANGER, GOLD, TEXT};
use crate::{
    agents::NavGrid,
    game::{Mode, view::View},
    rules::{Alertness, CurrentLevel, FoundKeys, Frozen, Home, Intent, Lookout, sight_line},
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32},
};

/// The most cones, and the most patrols, that are drawn.
const MOST: usize = 100;
/// The radians between two rays of a cone.
const RAY_ANGLE: f32 = 0.025;

pub(super) fn draw(
    mut contexts: EguiContexts,
    (view, map, level): (Res<View>, Res<NavGrid>, Res<CurrentLevel>),
    (keys, frozen, mode): (Res<FoundKeys>, Res<Frozen>, Res<State<Mode>>),
    lookouts: Query<(&Home, &Transform, &Lookout, &Intent)>,
) -> Result {
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    let on_screen = |point| theme::pos(view.to_screen(point));
    let cones =
        lookouts.iter().filter(|it| !it.3.is_out).filter_map(|(home, place, lookout, _)| {
            let (range, half_angle) = lookout.field_of_view(level.legend().enemy(home.kind)?);
            let eye = map.from_world(place.translation.xy());
            view.visible().inflate(range).contains(eye).then_some((eye, lookout, range, half_angle))
        });
    for (eye, lookout, range, half_angle) in cones.take(MOST) {
        let (colour, strength) = match lookout.alertness {
            Alertness::Calm => (Color32::from_rgb(255, 240, 150), 0.26),
            Alertness::Searching(_) | Alertness::Looking => (Color32::from_rgb(255, 160, 50), 0.34),
            Alertness::Startled(..) => (DANGER, 0.5),
            Alertness::Chasing(..) => (DANGER, 0.2),
        };
        // All round, it covers so much that it must be fainter.
        let strength = strength * if half_angle > 2.0 { 0.35 } else { 1.0 };
        let (mut fan, rays) = (egui::Mesh::default(), (half_angle / RAY_ANGLE).ceil() as i32);
        fan.colored_vertex(on_screen(eye), theme::veil(colour, 0.5 * strength));
        for ray in -rays..=rays {
            let direction =
                Vec2::from_angle(half_angle * ray as f32 / rays as f32).rotate(lookout.facing);
            let end = eye + direction * sight_line((&level, &keys), eye, direction, range);
            fan.colored_vertex(on_screen(end), theme::veil(colour, 0.9 * strength));
        }
        (1..=2 * rays as u32).for_each(|ray| fan.add_triangle(0, ray, ray + 1));
        let rim = Vec::from_iter(fan.vertices[1..].iter().map(|vertex| vertex.pos));
        painter.add(fan);
        painter.line(rim, (1.0, theme::veil(colour, 0.4)));
    }

    let is_editing = *mode.get() == Mode::Edit;
    let colour = if is_editing { GOLD } else { theme::veil(TEXT, 0.45) };
    let patrols = level.patrols().iter().filter(|_| frozen.0 || is_editing);
    let is_seen =
        |stops: &&Vec<crate::Tile>| stops.iter().any(|it| view.visible().contains(it.centre()));
    for stops in patrols.filter(is_seen).take(MOST) {
        let back = stops.first().filter(|_| stops.len() > 2);
        let line =
            Vec::from_iter(stops.iter().chain(back).take(MOST).map(|it| on_screen(it.centre())));
        painter.extend(egui::Shape::dashed_line(&line, (2.0, colour), 6.0, 6.0));
        line.iter().for_each(|&stop| _ = painter.circle_filled(stop, 3.0, colour));
    }
    Ok(())
}
