//! Lays the inspector out: the problem on top, a column for each search, and the playhead below.

mod lists;
mod pickers;
mod top_bar;
mod transport;
mod verdict;

use super::{Inspector, Request, canvas::Canvas, canvas::Sprites, model::Session};
use crate::game::hud::theme::{GOLD, PANEL, TEXT};
use bevy_egui::egui::{self, Align, Layout, Rect, Ui, UiBuilder, vec2};

const GAP: f32 = 6.0;
const BAR_HEIGHT: f32 = 38.0;
const TRANSPORT_HEIGHT: f32 = 58.0;
const HEADER_HEIGHT: f32 = 54.0;
/// The width of the lists beside a single search.
const SIDEBAR_WIDTH: f32 = 320.0;

pub fn show(
    context: &egui::Context,
    inspector: &mut Inspector,
    sprites: &Sprites,
) -> Option<Request> {
    let screen = context.content_rect();
    let area = egui::Area::new("inspector".into()).fixed_pos(screen.min).fade_in(false);
    let shown = area.show(context, |ui| {
        ui.set_min_size(screen.size());
        style(ui.style_mut());
        let mut rest = screen;
        let bar = cut_top(&mut rest, BAR_HEIGHT);
        let request = top_bar::show(&mut strip(ui, bar), inspector);
        if let Some(session) = &mut inspector.session {
            inspector.canvas.begin_frame();
            let bottom = cut_bottom(&mut rest, TRANSPORT_HEIGHT);
            transport::show(ui, bottom, session, &mut inspector.canvas);
            show_session(ui, rest.shrink(GAP), session, &mut inspector.canvas, sprites);
        }
        request
    });
    shown.inner
}

fn style(style: &mut egui::Style) {
    for text in [egui::TextStyle::Body, egui::TextStyle::Button] {
        style.text_styles.insert(text, egui::FontId::proportional(13.5));
    }
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.combo_height = 400.0;
    style.visuals.slider_trailing_fill = true;
}

fn show_session(
    ui: &mut Ui,
    mut rest: Rect,
    session: &mut Session,
    canvas: &mut Canvas,
    sprites: &Sprites,
) {
    if let Some(hint) = &session.scene.hint {
        let hint = hint.chars().take(300).collect();
        let text =
            ui.painter().layout(hint, egui::FontId::proportional(14.0), GOLD, rest.width() - 16.0);
        let line = cut_top(&mut rest, text.size().y + GAP + 2.0);
        ui.painter().galley(line.min + vec2(8.0, 0.0), text, GOLD);
    }
    if session.compares {
        let (left, right) = rest.split_left_right_at_fraction(0.5);
        let columns =
            [left.with_max_x(left.max.x - GAP / 2.0), right.with_min_x(right.min.x + GAP / 2.0)];
        for (side, mut column) in columns.into_iter().enumerate() {
            let height = (column.height() * 0.4 - 98.0).clamp(72.0, 260.0);
            let lists = cut_bottom(&mut column, height);
            show_pane(ui, column, lists, session, side, canvas, sprites);
        }
    } else {
        let (column, lists) =
            rest.split_left_right_at_x(rest.max.x - SIDEBAR_WIDTH.min(rest.width() * 0.36));
        show_pane(ui, column.with_max_x(column.max.x - GAP), lists, session, 1, canvas, sprites);
    }
}

fn show_pane(
    ui: &mut Ui,
    mut column: Rect,
    lists: Rect,
    session: &mut Session,
    side: usize,
    canvas: &mut Canvas,
    sprites: &Sprites,
) {
    let ui = &mut ui.new_child(UiBuilder::new().id_salt(side));
    let mut header = cut_top(&mut column, HEADER_HEIGHT);
    // Enough for a long sentence, so that the map keeps its size from step to step.
    let lines = (1300.0 / column.width()).ceil().clamp(2.0, 4.0);
    let sentence = cut_bottom(&mut column, 10.0 + 16.0 * lines);
    for rect in [header, sentence, lists] {
        ui.painter().rect_filled(rect, 3, PANEL);
    }
    if pickers::show(&mut row(ui, cut_top(&mut header, 33.0)), session, side) {
        session.playback.play_from_the_start();
    }
    canvas.show(ui, column, session, side, sprites);

    let pane = &session.panes[side];
    verdict::show_figures(&mut row(ui, header.translate(vec2(0.0, -2.0))), pane);
    let Some(run) = &pane.run else { return };
    let text = ui.painter().layout(
        verdict::sentence(run, &session.scene),
        egui::FontId::proportional(13.5),
        TEXT,
        sentence.width() - 16.0,
    );
    ui.painter_at(sentence).galley(sentence.min + vec2(8.0, 5.0), text, TEXT);
    lists::show(ui, lists, run, &session.scene, canvas);
}

fn cut_top(rest: &mut Rect, height: f32) -> Rect {
    let top;
    (top, *rest) = rest.split_top_bottom_at_y((rest.min.y + height).round());
    top
}

fn cut_bottom(rest: &mut Rect, height: f32) -> Rect {
    let bottom;
    (*rest, bottom) = rest.split_top_bottom_at_y((rest.max.y - height).round());
    bottom
}

/// A line of widgets, centred in the height of `rect`.
fn row(ui: &mut Ui, rect: Rect) -> Ui {
    let builder = UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 0.0)));
    let mut row = ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
    row.set_clip_rect(rect);
    row
}

/// A [`row`] on a panel.
fn strip(ui: &mut Ui, rect: Rect) -> Ui {
    ui.painter().rect_filled(rect, 0, PANEL);
    row(ui, rect)
}

/// A drop-down list. Returns whether the choice changed.
fn pick<T: Copy + PartialEq>(
    ui: &mut Ui,
    purpose: &'static str,
    value: &mut T,
    choices: impl IntoIterator<Item = T>,
    title: impl Fn(T) -> String,
) -> bool {
    let before = *value;
    let list = egui::ComboBox::from_id_salt(purpose).width(0.0).selected_text(title(before));
    let shown = list.show_ui(ui, |ui| {
        choices
            .into_iter()
            .for_each(|choice| _ = ui.selectable_value(value, choice, title(choice)));
    });
    shown.response.on_hover_text(purpose);
    *value != before
}
