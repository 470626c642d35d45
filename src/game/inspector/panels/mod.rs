//! Lays the inspector out: the lesson on top, a column for each search, and the playhead below.

mod brief;
mod column;
mod dialogs;
mod lists;
mod pickers;
mod selection;
mod tool_bar;
mod top_bar;
mod transport;

pub(super) use dialogs::ask;

use super::{
    Inspector, Session,
    canvas::{Canvas, Tool},
};
use crate::game::{
    draw::Art,
    hud::{
        self,
        theme::{PANEL, Theme},
    },
    view::View,
};
use crate::lesson::sketch::Sprites;
use bevy::prelude::{Commands, Local, Res, ResMut, Result};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align, Key, Layout, Rect, Ui, UiBuilder, vec2},
};

const GAP: f32 = 6.0;
const BAR_HEIGHT: f32 = 34.0;
const TOOLS_HEIGHT: f32 = 32.0;
/// A window lower than this many points goes without the legend.
const ROOM_FOR_LEGEND: f32 = 460.0;

/// What the panels keep from frame to frame.
#[derive(Default)]
pub(super) struct Memory {
    sprites: Option<Sprites>,
    /// The canvas, and the turn of the inspector's that it belongs to.
    canvas: (Canvas, u64),
}

pub(super) fn show(
    mut contexts: EguiContexts,
    (theme, art): (Res<Theme>, Res<Art>),
    (mut inspector, mut view): (ResMut<Inspector>, ResMut<View>),
    mut memory: Local<Memory>,
    mut commands: Commands,
) -> Result {
    let (context, Memory { sprites, canvas: (canvas, turn) }) = (contexts.ctx_mut()?, &mut *memory);
    let sprites = sprites.get_or_insert_with(|| Sprites::new(context));
    if std::mem::replace(turn, inspector.turns) != inspector.turns {
        *canvas = Canvas::default();
        let graph = inspector.session.as_ref().and_then(|it| it.lesson.problem.graph());
        if graph.is_some_and(|graph| graph.roads().is_empty()) {
            canvas.hand.tool = Tool::Nodes;
        }
    }
    let mut rest = context.content_rect();
    egui::Area::new("inspector".into()).fixed_pos(rest.min).fade_in(false).show(context, |ui| {
        ui.set_min_size(rest.size());
        style(ui.style_mut());
        let bar = &mut strip(ui, cut_top(&mut rest, BAR_HEIGHT));
        top_bar::show(bar, &inspector, &mut view.is_presenting, &mut commands);
        let Some(session) = &mut inspector.session else { return };
        if ui.input(|input| input.pointer.any_pressed()) {
            session.begin_gesture();
        }
        canvas.begin_frame();
        if !view.is_presenting {
            let bar = &mut strip(ui, cut_top(&mut rest, TOOLS_HEIGHT));
            tool_bar::show(bar, session, &mut canvas.hand, sprites, &mut commands);
        }
        transport::show(ui, &mut rest, session, canvas, view.size().y >= ROOM_FOR_LEGEND);
        rest = rest.shrink(GAP);
        brief::show(ui, &mut rest, session, &mut commands);
        for (side, rect) in places(session, rest) {
            let ui = &mut ui.new_child(UiBuilder::new().id_salt(side));
            column::show(ui, rect, (session, side), (canvas, sprites), view.is_presenting);
        }
    });
    if let Some(error) = inspector.error() {
        hud::show_error(context, &theme, &art, &view, error.to_string());
    }
    Ok(())
}

/// Where each search goes: side by side or, on an upright phone, one above the other.
fn places(session: &Session, rest: Rect) -> Vec<(usize, Rect)> {
    let along = if rest.width() < 0.8 * rest.height() { egui::Vec2::Y } else { egui::Vec2::X };
    let stride = along * (rest.size() + egui::Vec2::splat(GAP)) / 2.0;
    let first = Rect::from_min_size(rest.min, rest.size() - stride);
    if session.lesson.compares {
        vec![(0, first), (1, first.translate(stride))]
    } else {
        vec![(1, rest)]
    }
}

fn style(style: &mut egui::Style) {
    for text in [egui::TextStyle::Body, egui::TextStyle::Button] {
        style.text_styles.insert(text, egui::FontId::proportional(13.5));
    }
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.combo_height = 440.0;
    style.visuals.slider_trailing_fill = true;
    style.always_scroll_the_only_direction = true;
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

fn cut_right(rest: &mut Rect, width: f32) -> Rect {
    let right;
    (*rest, right) = rest.split_left_right_at_x((rest.max.x - width).round());
    right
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

/// How often a key was pressed that no text field or dialog has a claim to.
fn presses(ui: &Ui, key: Key) -> usize {
    let is_taken = ui.ctx().text_edit_focused() || ui.memory(|it| it.top_modal_layer().is_some());
    if is_taken { 0 } else { ui.input(|input| input.num_presses(key)) }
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
