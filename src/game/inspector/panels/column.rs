//! One search: its pickers and figures, its map, and the step in words, in code and in tables.

use super::{GAP, cut_bottom, cut_right, cut_top, lists, pickers, row};
use crate::game::{
    hud::theme::{GOLD, PANEL, QUIET, RAISED, TEXT},
    inspector::{Session, canvas::Canvas, model::Pane},
};
use crate::lesson::{Run, sketch::Sprites};
use bevy_egui::egui::{
    Align2, FontId, Painter, Rect, RichText, Spinner, Ui, text::LayoutJob, vec2,
};
use std::time::Duration;

const HEADER_HEIGHT: f32 = 54.0;
const LINE_HEIGHT: f32 = 16.0;
const CODE_WIDTH: f32 = 200.0;
const CODE_HEIGHT: f32 = 6.0 * LINE_HEIGHT + 10.0;
const SIDEBAR_WIDTH: f32 = 320.0;

/// Where each part goes. What has no room is left out.
struct Parts {
    header: Rect,
    map: Rect,
    sentence: Rect,
    code: Option<Rect>,
    lists: Option<Rect>,
}

impl Parts {
    fn of(mut map: Rect, is_alone: bool, is_presenting: bool) -> Self {
        let header = cut_top(&mut map, HEADER_HEIGHT);
        // Enough for a long sentence, so that the map keeps its size from step to step.
        let sentence_height =
            |width: f32| 10.0 + LINE_HEIGHT * (1300.0 / width).ceil().clamp(2.0, 5.0);
        let (has_tables, width) = (!is_presenting, map.width());
        if is_alone && width >= 600.0 {
            let mut side = cut_right(&mut map, SIDEBAR_WIDTH.min(width * 0.36));
            (map.max.x, map.min.y, side.min.y) =
                (map.max.x - GAP, map.min.y + GAP, side.min.y + 1.0);
            let sentence = cut_top(&mut side, sentence_height(SIDEBAR_WIDTH));
            let code = (side.height() >= CODE_HEIGHT).then(|| cut_top(&mut side, CODE_HEIGHT));
            let lists = (has_tables && side.height() >= 72.0).then_some(side);
            return Self { header, map, sentence, code, lists };
        }
        if has_tables && map.height() >= if width < 560.0 { 420.0 } else { 330.0 } {
            let height = (map.height() * 0.4 - 80.0).clamp(CODE_HEIGHT, 260.0);
            let mut lists = cut_bottom(&mut map, height);
            let code = (width >= 2.1 * CODE_WIDTH).then(|| cut_right(&mut lists, CODE_WIDTH));
            let sentence = cut_bottom(&mut map, sentence_height(width));
            Self { header, map, sentence, code, lists: Some(lists) }
        } else if map.height() >= 240.0 && width >= 2.0 * CODE_WIDTH {
            let mut sentence = cut_bottom(&mut map, CODE_HEIGHT);
            let code = cut_right(&mut sentence, CODE_WIDTH);
            Self { header, map, sentence, code: Some(code), lists: None }
        } else {
            let height =
                sentence_height(width).min(10.0 + LINE_HEIGHT * (map.height() / 80.0).floor());
            let sentence = cut_bottom(&mut map, height);
            Self { header, map, sentence, code: None, lists: None }
        }
    }
}

pub fn show(
    ui: &mut Ui,
    rect: Rect,
    (session, side): (&mut Session, usize),
    (canvas, sprites): (&mut Canvas, &Sprites),
    is_presenting: bool,
) {
    let Parts { mut header, map, sentence, code, lists } =
        Parts::of(rect, !session.lesson.compares, is_presenting);
    for rect in [Some(header), Some(sentence), code, lists].into_iter().flatten() {
        ui.painter().rect_filled(rect, 3, PANEL);
    }
    if pickers::show(&mut row(ui, cut_top(&mut header, 33.0)), &mut session.lesson, side) {
        session.playback.play_from_the_start();
    }
    canvas.show(ui, map, session, side, sprites);

    let pane = &session.panes[side];
    show_figures(&mut row(ui, header.translate(vec2(0.0, -2.0))), pane);
    let Some(run) = &pane.run else { return };
    let mut text = LayoutJob::simple(
        run.sentence(),
        FontId::proportional(13.5),
        TEXT,
        sentence.width() - 16.0,
    );
    text.wrap.max_rows = (sentence.height() / LINE_HEIGHT) as usize;
    let text = ui.painter().layout_job(text);
    ui.painter_at(sentence).galley(sentence.min + vec2(8.0, 5.0), text, TEXT);
    code.into_iter().for_each(|code| show_code(&ui.painter_at(code), code, run));
    lists.into_iter().for_each(|lists| lists::show(ui, lists, run, canvas));
}

fn show_figures(ui: &mut Ui, pane: &Pane) {
    let repairs = pane.run.as_ref().is_some_and(|run| run.first_time.is_some());
    let is_wide = ui.available_width() > if repairs { 560.0 } else { 480.0 };
    ui.spacing_mut().item_spacing.x = if is_wide { 18.0 } else { 10.0 };
    let figures = pane.run.as_ref().map(|run| run.figures(pane.time, is_wide));
    for (text, colour) in figures.unwrap_or_else(|| vec![("Searching…".into(), QUIET)]) {
        ui.label(RichText::new(text).color(colour));
    }
    // A quick search would only make it blink.
    if pane.searching_for() > Duration::from_millis(200) {
        ui.add(Spinner::new().size(12.0));
    }
}

/// The lines that the step ran are lit.
fn show_code(painter: &Painter, mut rect: Rect, run: &Run) {
    painter.hline(rect.x_range(), rect.min.y + 0.5, (1.0, RAISED));
    rect = rect.shrink(5.0);
    for (line, has_run) in run.replay.pseudocode() {
        let (row, words) = (cut_top(&mut rect, LINE_HEIGHT), line.trim_start());
        if has_run {
            painter.rect_filled(row, 0, RAISED);
        }
        let at = row.left_center() + vec2(4.0 + 6.0 * (line.len() - words.len()) as f32, 0.0);
        painter.text(
            at,
            Align2::LEFT_CENTER,
            words,
            FontId::proportional(12.5),
            if has_run { GOLD } else { QUIET },
        );
    }
}
