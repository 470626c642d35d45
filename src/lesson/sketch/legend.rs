//! Says what the colours mean.

use super::arrowhead;
use crate::lesson::{
    Run,
    palette::{self, BRIGHT, QUIET, SHORTEST},
};
use crate::search::{Algorithm, State};
use egui::{Align2, FontId, Painter, Pos2, Rect, StrokeKind, Vec2, vec2};

/// Draws the marks that these searches use in a line from `left`, and returns where that ends.
pub fn legend(painter: &Painter, left: Pos2, runs: &[&Run]) -> f32 {
    let algorithms = || runs.iter().map(|run| run.replay.trace().algorithm());
    let repairs = algorithms().any(Algorithm::is_incremental);
    let deepens = algorithms().any(|algorithm| algorithm == Algorithm::IdaStar);
    let mut x = left.x;
    let mut item = |label: &str| {
        let swatch = Rect::from_center_size(Pos2::new(x + 5.5, left.y), Vec2::splat(11.0));
        let (at, font) = (swatch.right_center() + vec2(4.0, 0.0), FontId::proportional(12.0));
        x = painter.text(at, Align2::LEFT_CENTER, label, font, QUIET).right() + 12.0;
        swatch
    };
    let states = [
        (State::Open, true),
        (State::Closed, true),
        (State::Kept, repairs || deepens),
        (State::Stale, repairs),
        (State::PastBound, deepens),
    ];
    for (state, _) in states.into_iter().filter(|&(_, is_used)| is_used) {
        painter.rect_filled(
            item(palette::label(state)),
            2,
            palette::fill(state).unwrap_or_default(),
        );
    }
    painter.rect_stroke(item("current"), 2, (1.5, BRIGHT), StrokeKind::Inside);
    let parent = item("parent");
    painter.line_segment([parent.left_center(), parent.center()], (1.2, QUIET));
    painter.add(arrowhead(parent.right_center(), Vec2::RIGHT, 6.0, QUIET));
    let misses = runs.iter().any(|run| run.missed().is_some());
    for (label, colour) in
        [("route", BRIGHT)].into_iter().chain(misses.then_some(("shortest", SHORTEST)))
    {
        let swatch = item(label);
        painter.hline(swatch.x_range(), swatch.center().y, (3.0, colour));
    }
    x
}
