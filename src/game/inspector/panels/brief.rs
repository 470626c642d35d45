//! What a lesson shows and what to try, and on the tour the way on.

use super::{GAP, cut_right, cut_top, presses};
use crate::game::{
    Mode,
    hud::theme::{GOLD, QUIET, TEXT},
    inspector::{LessonAction, Session, TOUR},
    play::Command,
};
use bevy::prelude::Commands;
use bevy_egui::egui::{
    Align, Button, FontId, Key, Layout, Rect, RichText, TextFormat, Ui, UiBuilder, text::LayoutJob,
    vec2,
};

const BUTTONS_WIDTH: f32 = 170.0;

/// Takes the room that it needs from the top of `rest`.
pub fn show(ui: &mut Ui, rest: &mut Rect, session: &Session, commands: &mut Commands) {
    let (lesson, stop) = (&session.lesson, session.stop);
    let mut text = LayoutJob::default();
    for (lead, words, colour) in [("", &lesson.hint, GOLD), ("Try: ", &lesson.task, TEXT)] {
        let Some(words) = words else { continue };
        let line = format!("{}{lead}{words:.400}", if text.is_empty() { "" } else { "\n" });
        text.append(&line, 0.0, TextFormat::simple(FontId::proportional(14.0), colour));
    }
    if text.is_empty() && stop.is_none() {
        return;
    }
    let is_beside = stop.is_some() && rest.width() > 600.0;
    text.wrap.max_width = rest.width() - 16.0 - if is_beside { BUTTONS_WIDTH } else { 0.0 };
    text.wrap.max_rows = 8;
    let text = ui.painter().layout_job(text);
    let mut band = cut_top(rest, text.size().y.max(if is_beside { 24.0 } else { 0.0 }) + GAP + 2.0);
    ui.painter().galley(band.min + vec2(8.0, 0.0), text, GOLD);
    if let Some(stop) = stop {
        let place =
            if is_beside { cut_right(&mut band, BUTTONS_WIDTH) } else { cut_top(rest, 30.0) };
        let builder = UiBuilder::new().max_rect(place.with_max_y(place.max.y - GAP));
        show_way_on(
            &mut ui.new_child(builder.layout(Layout::right_to_left(Align::Center))),
            stop,
            commands,
        );
    }
}

fn show_way_on(ui: &mut Ui, stop: usize, commands: &mut Commands) {
    let open = |stop: usize| TOUR.get(stop).map(|path| LessonAction::Open(path.into()));
    let next = Button::new(if open(stop + 1).is_some() { "Next" } else { "Play" }).selected(true);
    if ui.add(next).on_hover_text("Page Down").clicked() || presses(ui, Key::PageDown) > 0 {
        match open(stop + 1) {
            Some(action) => commands.write_message(action),
            None => commands.write_message(Command::Toggle(Mode::Inspect)),
        };
    }
    let back = ui.add_enabled(stop > 0, Button::new("Back")).on_hover_text("Page Up");
    if let Some(action) = stop.checked_sub(1).and_then(open)
        && (back.clicked() || presses(ui, Key::PageUp) > 0)
    {
        commands.write_message(action);
    }
    ui.label(RichText::new(format!("{} of {}", stop + 1, TOUR.len())).color(QUIET));
}
