//! Drawn over the level while editing: the grid, the markers, what is cut off, and the pen.

use super::{palette, stroke::Pen, tools::Tool};
use crate::{
    game::{
        draw::{Art, Cell, link_colour},
        hud::theme::{self, DANGER, GOLD, TEXT, Theme},
        view::{Pointer, View},
    },
    grid::Tile,
    jobs::{Job, Jobs, Priority},
    level::{Level, Marker, Span, Symbol},
    rules::CurrentLevel,
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, Painter, StrokeKind},
};

/// The least side of a tile on screen at which the grid is drawn, and the markers' pictures.
const GRID_FROM: f32 = 14.0;
/// The most markers of each kind of mark that are drawn.
const MOST_MARKS: usize = 1500;

/// The markers that the player can't reach, found in the background after each change.
#[derive(Resource, Default)]
pub(super) struct CutOff {
    pub markers: Vec<Marker>,
    search: Option<Job<Vec<Marker>>>,
    is_stale: bool,
}

pub(super) fn find_cut_off(jobs: Res<Jobs>, level: Res<CurrentLevel>, mut cut_off: ResMut<CutOff>) {
    if let Some(markers) = Job::take(&mut cut_off.search) {
        cut_off.markers = markers;
    }
    cut_off.is_stale |= level.is_changed();
    if cut_off.is_stale && cut_off.search.is_none() {
        let level = level.0.clone();
        cut_off.search = Some(jobs.spawn(Priority::Paint, async move { level.cut_off() }));
        cut_off.is_stale = false;
    }
}

pub(super) fn draw(
    mut contexts: EguiContexts,
    (theme, art, view): (Res<Theme>, Res<Art>, Res<View>),
    (level, cut_off): (Res<CurrentLevel>, Res<CutOff>),
    (pen, pointer): (Res<Pen>, Res<Pointer>),
) -> Result {
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    let area =
        |tile: Tile| theme::on_screen(&view, Rect::from_center_size(tile.centre(), Vec2::ONE));
    let swatch = |symbol, area, opacity| {
        palette::swatch(&painter, (&theme, &art), level.legend(), symbol, area, opacity);
    };
    let sight = view.visible_tiles();
    let is_seen = |marker: &&Marker| sight.contains(IVec2::new(marker.tile.x, marker.tile.y));
    if level.art().is_some() {
        shade_blocked(&painter, &view, &level, 0.3);
    }
    if view.tile_size() >= GRID_FROM {
        draw_grid(&painter, &view);
        // Units wander off, but it is their starting places that are edited.
        for marker in level.markers().iter().filter(is_seen).take(MOST_MARKS) {
            let corner = area(marker.tile).left_top();
            let badge = egui::Rect::from_min_size(
                corner,
                egui::Vec2::splat((view.tile_size() / 2.0).max(12.0)),
            );
            painter.rect_stroke(
                area(marker.tile),
                2,
                (1.0, TEXT.gamma_multiply(0.6)),
                StrokeKind::Inside,
            );
            swatch(Symbol::Marker(marker.kind), badge, 0.9);
        }
    }
    for marker in cut_off.markers.iter().filter(is_seen).take(MOST_MARKS) {
        let ring = egui::Rect::from_center_size(
            area(marker.tile).center(),
            egui::Vec2::splat(view.tile_size().max(8.0)),
        );
        painter.rect(ring, 2, DANGER.gamma_multiply(0.25), (2.0, DANGER), StrokeKind::Outside);
        let sign = egui::Rect::from_center_size(ring.right_top(), egui::Vec2::splat(16.0));
        painter.image(theme.sprites, sign, theme::rect(art.uv(Cell::WARNING)), Color32::WHITE);
    }
    for (index, mouths) in level.links().iter().enumerate() {
        let [r, g, b, _] = link_colour(index).to_srgba().to_u8_array();
        painter.line_segment(mouths.map(|it| area(it).center()), (2.0, Color32::from_rgb(r, g, b)));
    }
    if let Some(&last) = pen.track.last() {
        painter.rect(
            area(pen.track[0]),
            0,
            theme::veil(GOLD, 0.4),
            (3.0, GOLD),
            StrokeKind::Outside,
        );
        if pen.tool == Tool::Link {
            painter.image(
                theme.sprites,
                area(last),
                theme::rect(art.uv(Cell::CAVE)),
                Color32::WHITE,
            );
        }
        let next = pointer.tile().unwrap_or(last);
        painter.line_segment([last, next].map(|it| area(it).center()), (2.0, GOLD));
    }

    let Some(tile) =
        pointer.tile().filter(|&tile| pen.anchor.is_some() || level.grid().contains(tile))
    else {
        return Ok(());
    };
    let spans = pen.reach(tile);
    let tiles = || spans.iter().flat_map(|span| span.x.clone().map(|x| Tile::new(x, span.y)));
    let is_small = view.tile_size() >= GRID_FROM && tiles().nth(MOST_MARKS).is_none();
    if is_small && pen.tool.paints() {
        tiles()
            .filter(|&tile| level.grid().contains(tile))
            .for_each(|tile| swatch(pen.symbol, area(tile), 0.7));
    } else if pen.tool.paints() {
        // One mesh has no seams between the rows, as smoothed rectangles would.
        let mut mesh = egui::Mesh::default();
        spans.iter().for_each(|span| {
            mesh.add_colored_rect(theme::on_screen(&view, extent(span)), GOLD.gamma_multiply(0.4))
        });
        painter.add(mesh);
    }
    let whole = spans
        .iter()
        .map(extent)
        .reduce(|a, b| a.union(b))
        .filter(|_| pen.tool != Tool::Line || pen.anchor.is_none());
    let outline = whole.map_or(area(tile), |whole| theme::on_screen(&view, whole));
    painter.rect_stroke(outline, 0, (2.0, GOLD), StrokeKind::Outside);
    Ok(())
}

fn extent(span: &Span) -> Rect {
    IRect::new(span.x.start, span.y, span.x.end, span.y + 1).as_rect()
}

/// A map's own art doesn't tell which tiles block.
pub(in crate::game) fn shade_blocked(painter: &Painter, view: &View, level: &Level, opacity: f32) {
    let (IRect { min, max }, mut mesh) = (view.visible_tiles(), egui::Mesh::default());
    // From afar, one tile stands for a square of them.
    let step = (3.0 / view.tile_size()).ceil() as i32;
    let steps = |from: i32, to| (from - from % step..to).step_by(step as usize);
    for y in steps(min.y, max.y) {
        let blocked =
            Vec::from_iter(steps(min.x, max.x).filter(|&x| !level.grid().is_open(Tile::new(x, y))));
        for run in blocked.chunk_by(|a, b| a + step == *b) {
            let area = IRect::new(run[0], y, run[run.len() - 1] + step, y + step)
                .intersect(IRect { min, max });
            mesh.add_colored_rect(
                theme::on_screen(view, area.as_rect()),
                theme::veil(Color32::from_rgb(0xe8, 0x30, 0x30), opacity),
            );
        }
    }
    painter.add(mesh);
}

fn draw_grid(painter: &Painter, view: &View) {
    let (tiles, stroke) = (view.visible_tiles(), (1.0, Color32::from_black_alpha(36)));
    let whole = theme::on_screen(view, tiles.as_rect());
    for x in tiles.min.x..=tiles.max.x {
        painter.vline(view.to_screen(Vec2::splat(x as f32)).x, whole.y_range(), stroke);
    }
    for y in tiles.min.y..=tiles.max.y {
        painter.hline(whole.x_range(), view.to_screen(Vec2::splat(y as f32)).y, stroke);
    }
}
