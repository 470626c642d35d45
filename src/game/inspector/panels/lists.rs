//! The open and the closed list, as tables.

use super::cut_top;
use crate::game::hud::theme::{QUIET, RAISED, TEXT};
use crate::game::inspector::canvas::Canvas;
use crate::lesson::{Run, palette};
use crate::search::{Entry, Node, Rounded, State};
use bevy_egui::egui::{
    Align2, Color32, FontId, Painter, Rect, ScrollArea, Sense, Ui, UiBuilder, pos2, vec2,
};

const ROW_HEIGHT: f32 = 16.0;
/// The shares of a row's width at which the node's name ends, and the numbers do.
const NAME_END: f32 = 0.24;
const NUMBERS_END: f32 = 0.74;

/// Shows both lists if there is room, and else the one whose title was clicked last.
pub fn show(ui: &mut Ui, rect: Rect, run: &Run, canvas: &mut Canvas) {
    ui.painter().hline(rect.x_range(), rect.min.y, (1.0, RAISED));
    let halves = match rect.size() {
        size if size.x >= 520.0 => Some(rect.split_left_right_at_fraction(0.5)),
        size if size.y >= 240.0 => Some(rect.split_top_bottom_at_fraction(0.5)),
        _ => None,
    };
    let tab = ui.id().with("tab");
    for (state, count) in
        [(State::Open, run.open.len()), (State::Closed, run.replay.closed_count())]
    {
        let is_closed = state == State::Closed;
        let mut area = halves.map_or(rect, |(open, closed)| if is_closed { closed } else { open });
        area = area.shrink2(vec2(4.0, 2.0));
        let mut title = cut_top(&mut area, 19.0);
        let mut is_shown = true;
        if halves.is_none() {
            title = Rect::from_min_size(
                title.min + vec2(f32::from(is_closed) * 104.0, 0.0),
                vec2(102.0, 19.0),
            );
            let response = ui.interact(title, tab.with(is_closed), Sense::click());
            if response.clicked() {
                ui.data_mut(|data| data.insert_temp(tab, is_closed));
            }
            is_shown = ui.data(|data| data.get_temp(tab)).unwrap_or(false) == is_closed;
            if is_shown || response.hovered() {
                ui.painter().rect_filled(title, 3, RAISED);
            }
        }
        let swatch = Rect::from_center_size(title.left_center() + vec2(9.0, 0.0), vec2(10.0, 10.0));
        ui.painter().rect_filled(swatch, 2, palette::fill(state).unwrap_or_default());
        let text = format!("{}  {count}", if is_closed { "Closed" } else { "Open" });
        let at = title.left_center() + vec2(20.0, 0.0);
        ui.painter().text(at, Align2::LEFT_CENTER, text, FontId::proportional(13.5), TEXT);
        if is_shown {
            let mut ui = ui.new_child(UiBuilder::new().max_rect(area).id_salt(is_closed));
            let rows = |first: usize, count: usize| match is_closed {
                true => run.replay.closed().skip(first).take(count).collect(),
                false => run.open.iter().skip(first).take(count).copied().collect(),
            };
            table(&mut ui, count, rows, run, canvas);
        }
    }
}

/// Only the rows in sight are asked for.
fn table(
    ui: &mut Ui,
    count: usize,
    rows: impl Fn(usize, usize) -> Vec<Entry>,
    run: &Run,
    canvas: &mut Canvas,
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (_, heading) = ui.allocate_space(size);
    let headings = Entry::headings(run.replay.trace().algorithm()).iter().map(|&it| it.into());
    draw_row(ui.painter(), heading, ["node".into(), "parent".into()], headings.collect(), QUIET);
    let written: Vec<Node> = run.replay.changed().take(64).map(|entry| entry.node).collect();
    let height = (ui.available_height() / ROW_HEIGHT).floor() * ROW_HEIGHT;
    let area =
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).max_height(height);
    area.show_rows(ui, ROW_HEIGHT, count, |ui, range| {
        for entry in rows(range.start, range.len()) {
            let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
            if response.hovered() {
                canvas.point_at(entry.node);
            }
            let fill = palette::fill(entry.state).unwrap_or_default();
            if canvas.pointed() == Some(entry.node) {
                ui.painter().rect_filled(rect, 2, RAISED);
            } else if written.contains(&entry.node) {
                ui.painter().rect_filled(
                    rect.shrink2(vec2(0.0, 0.5)),
                    2,
                    fill.gamma_multiply(0.25),
                );
            }
            let number = |cost: f64| Rounded(cost, if cost < 1000.0 { 2 } else { 0 }).to_string();
            let parent = entry.parent.map_or("–".into(), |parent| run.problem.name(parent));
            let numbers = entry.numbers().into_iter().map(number).collect();
            draw_row(ui.painter(), rect, [run.problem.name(entry.node), parent], numbers, TEXT);
        }
    });
}

fn draw_row(
    painter: &Painter,
    row: Rect,
    [node, parent]: [String; 2],
    numbers: Vec<String>,
    colour: Color32,
) {
    let x = |share: f32| row.min.x + 4.0 + share * (row.width() - 8.0);
    let write = |clip: Rect, share: f32, align: Align2, text: String| {
        let at = pos2(x(share), row.center().y);
        painter.with_clip_rect(clip).text(at, align, text, FontId::proportional(12.0), colour);
    };
    write(row.with_max_x(x(NAME_END)), 0.0, Align2::LEFT_CENTER, node);
    let stride = (NUMBERS_END - NAME_END) / numbers.len() as f32;
    for (place, number) in (1_u8..).zip(numbers) {
        write(row, NAME_END + stride * f32::from(place), Align2::RIGHT_CENTER, number);
    }
    write(row, NUMBERS_END + 0.04, Align2::LEFT_CENTER, parent);
}
