//! Lines over the level: the hovered tile, the selection box, the enemies' ways, the stops'
//! numbers, and a hit's flash and advice.

use super::theme::{self, DANGER, GOLD, TEXT};
use crate::{
    agents::{Itinerary, NavGrid, Navigator, Packs, Side},
    game::{
        play::{Gesture, Score, Switches, stops},
        view::{Pointer, View},
    },
    grid::Tile,
    rules::{CurrentLevel, Deed, Happening, Intent, Lookout, ORCS, Player, Purpose, Selected},
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, Painter, StrokeKind},
};

/// The least distance on screen between a field's arrows.
const ARROW_SPACING: f32 = 24.0;
/// The seconds for which a hit reddens the window's edge.
const FLASH: f32 = 0.45;
/// The seconds for which all the enemies' ways show after a barricade goes up.
const GLIMPSE: f32 = 2.5;
/// Among more enemies than this, no route is drawn unasked.
const FEW: usize = 15;

pub(super) fn draw(
    mut contexts: EguiContexts,
    (view, pointer, gesture): (Res<View>, Res<Pointer>, Res<Gesture>),
    (grid, packs, switches): (Res<NavGrid>, Res<Packs>, Res<Switches>),
    (time, level): (Res<Time<Real>>, Res<CurrentLevel>),
    mut happenings: MessageReader<Happening>,
    enemies: Query<(&Transform, &Navigator, &Intent, Has<Lookout>)>,
    (mut flash, mut glimpse): (Local<f32>, Local<f32>),
) -> Result {
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    *glimpse -= time.delta_secs();
    for Happening(deed, _) in happenings.read() {
        match deed {
            Deed::Hit => *flash = 1.0,
            Deed::Built => *glimpse = GLIMPSE,
            _ => {}
        }
    }
    let shows_all = switches.overlay || *glimpse > 0.0;
    if shows_all {
        draw_fields(&painter, &view, &packs);
    }
    let watched = if shows_all || enemies.iter().len() <= FEW { usize::MAX } else { 0 };
    for (transform, navigator, intent, is_lookout) in enemies.iter().take(watched) {
        // The player has to see a route to bend it, and an ambush to dodge it.
        let is_telling = match intent.purpose {
            Purpose::Go(_) => !is_lookout,
            Purpose::Hunt | Purpose::Chase(_) => level.barricades > 0,
            _ => false,
        };
        let start = [grid.from_world(transform.translation.xy())];
        let legs = navigator
            .legs()
            .enumerate()
            .filter(|(_, leg)| !leg.1.is_empty() && (shows_all || is_telling));
        for (index, (_, points)) in legs {
            let points = start.iter().filter(|_| index == 0).chain(points);
            let line: Vec<_> = points.map(|&point| theme::pos(view.to_screen(point))).collect();
            let strength = if shows_all { 1.0 } else { 0.7 };
            painter
                .line(line.clone(), (4.0, Color32::from_black_alpha(90).gamma_multiply(strength)));
            painter.line(line, (2.0, theme::veil(DANGER, strength)));
        }
    }

    if let (Gesture::Boxing(from), Some(to)) = (*gesture, pointer.point) {
        let area = theme::on_screen(&view, Rect::from_corners(from, to));
        painter.rect(area, 0, GOLD.gamma_multiply(0.12), (1.0, GOLD), StrokeKind::Inside);
    } else if let Some(tile) = pointer.tile().filter(|&tile| grid.grid().contains(tile)) {
        let colour = if grid.grid().is_open(tile) { TEXT } else { DANGER };
        let area = theme::on_screen(&view, Rect::from_center_size(tile.centre(), Vec2::ONE));
        painter.rect_stroke(area, 3, (2.0, colour.gamma_multiply(0.45)), StrokeKind::Inside);
    }

    if *flash > 0.0 {
        for width in [8.0, 20.0, 40.0] {
            let colour = Color32::from_rgb(200, 30, 30).gamma_multiply(0.25 * *flash);
            painter.rect_stroke(painter.clip_rect(), 0, (width, colour), StrokeKind::Inside);
        }
        *flash -= time.delta_secs() / FLASH;
    }
    Ok(())
}

/// The numbers of the first selected orc's queued stops.
pub(super) fn number_stops(
    mut contexts: EguiContexts,
    view: Res<View>,
    queues: Query<&Itinerary, With<Selected>>,
) -> Result {
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    let stops = Vec::from_iter(stops(None, queues.iter().next()).take(99));
    // Where two share a tile, the earlier is on top.
    for (index, stop) in stops.iter().enumerate().rev().filter(|_| stops.len() > 1) {
        let at = theme::pos(view.to_screen(stop.centre() + Vec2::new(-0.45, -0.55)));
        painter.circle(at, 10.0, theme::PANEL, (1.0, GOLD));
        painter.text(at, egui::Align2::CENTER_CENTER, index + 1, theme::pixel_font(16.0), GOLD);
    }
    Ok(())
}

/// After a hit, says over an orc what would help: moving on or, for a band, more of them.
pub(super) fn advise(
    mut contexts: EguiContexts,
    (view, grid, score): (Res<View>, Res<NavGrid>, Res<Score>),
    mut happenings: MessageReader<Happening>,
    orcs: Query<(&Transform, &Side), With<Player>>,
    mut struck: Local<Vec2>,
) -> Result {
    *struck = happenings.read().filter(|it| it.0 == Deed::Hit).last().map_or(*struck, |hit| hit.1);
    let (text, at) = match orcs.single() {
        _ if score.recovering == 0.0 => return Ok(()),
        Ok((_, &side)) if side != ORCS => return Ok(()),
        Ok((place, _)) => ("Click to slip free!".into(), grid.from_world(place.translation.xy())),
        Err(_) => (format!("Only {} against {}!", score.odds.0, score.odds.1), *struck),
    };
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    let text = painter.layout_no_wrap(text, theme::pixel_font(16.0), GOLD);
    let above = theme::pos(view.to_screen(at - Vec2::Y * 1.3) - Vec2::Y * 30.0);
    let area = egui::Rect::from_center_size(above, text.size());
    painter.rect_filled(area.expand(4.0), 4, theme::PANEL);
    painter.galley(area.min, text, GOLD);
    Ok(())
}

/// An arrow on each tile, or on every few from afar. Gold ones lead only as near as can be.
fn draw_fields(painter: &Painter, view: &View, packs: &Packs) {
    let stride = (ARROW_SPACING / view.tile_size()).ceil() as i32;
    let IRect { min, max } = view.visible_tiles();
    let every = |from: i32, to: i32| (from / stride * stride..to).step_by(stride as usize);
    for tile in every(min.y, max.y).flat_map(|y| every(min.x, max.x).map(move |x| Tile::new(x, y)))
    {
        let flows = packs.fields().filter_map(|field| field.at(tile));
        let Some(flow) = flows.min_by(|a, b| a.cost.total_cmp(&b.cost)) else { continue };
        let heading: Vec2 =
            flow.steps().take(2).map(|step| IVec2::from(step).as_vec2().normalize()).sum();
        let Some(heading) = heading.try_normalize() else { continue };
        let (middle, ahead) = (view.to_screen(tile.centre()), heading * 5.0);
        let chevron = [
            middle - ahead * 0.5 + ahead.perp() * 0.8,
            middle + ahead,
            middle - ahead * 0.5 - ahead.perp() * 0.8,
        ];
        let colour = if flow.cut_off { GOLD } else { TEXT };
        painter.line(chevron.map(theme::pos).to_vec(), (2.0, colour.gamma_multiply(0.8)));
    }
}
