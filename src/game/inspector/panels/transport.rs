//! Plays, steps and scrubs, and says what the colours and the mouse do.

use super::{cut_bottom, cut_right, presses, row, strip};
use crate::game::hud::theme::{QUIET, TEXT};
use crate::game::inspector::{
    Session,
    canvas::{Canvas, Tool},
    model::Playback,
};
use crate::lesson::sketch::legend;
use bevy_egui::egui::{
    Align, Align2, Button, FontId, Key, Layout, Rect, Shape, Slider, Stroke, Ui, vec2,
};

/// Takes the room that it needs from the bottom of `rest`.
pub fn show(
    ui: &mut Ui,
    rest: &mut Rect,
    session: &mut Session,
    canvas: &mut Canvas,
    has_legend: bool,
) {
    if has_legend {
        show_legend(&strip(ui, cut_bottom(rest, 22.0)), session, canvas);
    }
    let (mut controls, last) = (cut_bottom(rest, 36.0), session.last_step());
    strip(ui, controls);
    let place = cut_right(&mut controls, 58.0);
    let fit = row(ui, place).add_enabled(
        canvas.camera.is_steered() || session.lesson.problem.grid().is_none(),
        Button::new("Fit"),
    );
    if fit.on_hover_text("Show the whole map (F)").clicked() || presses(ui, Key::F) > 0 {
        canvas.camera.fit(&session.lesson.problem);
    }
    show_controls(&mut row(ui, controls), &mut session.playback, last);
}

fn show_legend(ui: &Ui, session: &Session, canvas: &Canvas) {
    let (painter, line) = (ui.painter(), ui.max_rect().translate(vec2(0.0, -3.0)));
    let end = legend(painter, line.left_center(), &Vec::from_iter(session.runs()));
    let helps: &[&str] = match (session.lesson.problem.grid(), canvas.hand.tool) {
        (Some(_), _) => &[
            "Drag the orc and the chest  ·  draw and rub out  ·  zoom in for f, g and h  ·  right button pans",
            "Drag orc and chest · draw · zoom for f, g, h",
            "Drag, draw, zoom",
        ],
        (_, Tool::Ends) => &["Drag the start and the goal  ·  circles show f", "Circles show f"],
        (_, Tool::Nodes) => &["Click to add a node  ·  drag to move one", "Click to add"],
        (_, Tool::Roads) => &["Drag from one node to another to join them", "Drag to join"],
    };
    let mut helps = helps
        .iter()
        .map(|&help| painter.layout_no_wrap(help.into(), FontId::proportional(12.0), QUIET));
    if let Some(help) = helps.find(|help| help.size().x < line.right() - end) {
        painter.galley(
            Align2::RIGHT_CENTER.anchor_size(line.right_center(), help.size()).min,
            help,
            QUIET,
        );
    }
}

fn show_controls(ui: &mut Ui, playback: &mut Playback, last: usize) {
    let play = if playback.is_playing { "||" } else { ">" };
    let buttons: [(&str, &str, Key, fn(&mut Playback, usize)); 5] = [
        ("|<", "To the beginning (Home)", Key::Home, |playback, last| playback.go_to(0, last)),
        ("<<", "One step back (Left)", Key::ArrowLeft, |playback, last| playback.nudge(-1, last)),
        (play, "Play or pause (Space)", Key::Space, Playback::toggle),
        (">>", "One step on (Right)", Key::ArrowRight, |playback, last| playback.nudge(1, last)),
        (">|", "To the end (End)", Key::End, |playback, _| playback.go_to_end()),
    ];
    ui.spacing_mut().item_spacing.x = 4.0;
    for (icon, help, key, act) in buttons {
        let button = Button::new("").min_size(vec2(32.0, 24.0)).selected(key == Key::Space);
        let button = ui.add(button).on_hover_text(help);
        draw_icon(ui, button.rect, icon);
        let clicks = usize::from(button.clicked());
        (0..clicks + presses(ui, key)).for_each(|_| act(playback, last));
    }
    ui.spacing_mut().item_spacing.x = 8.0;
    ui.add_space(6.0);

    let mut step = playback.step(last);
    let is_wide = ui.available_width() > 360.0;
    ui.spacing_mut().slider_width =
        (ui.available_width() - if is_wide { 310.0 } else { 90.0 }).max(40.0);
    if ui.add(Slider::new(&mut step, 0..=last).show_value(false).smart_aim(false)).changed() {
        playback.go_to(step, last);
    }
    if !is_wide {
        ui.label(format!("{step} of {last}"));
        return;
    }
    ui.label(format!("step {step} of {last}"));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let mut speed = playback.speed(last);
        ui.spacing_mut().slider_width = 80.0;
        let slider = Slider::new(&mut speed, Playback::SPEEDS).logarithmic(true).show_value(false);
        if ui.add(slider).on_hover_text("Steps a second").changed() {
            playback.chosen_speed = Some(speed.round());
        }
        ui.weak(format!("speed {speed:.0}"));
    });
}

/// A row of bars and arrowheads. The font that a browser gets has none.
fn draw_icon(ui: &Ui, button: Rect, marks: &str) {
    for (place, mark) in marks.chars().enumerate() {
        let middle =
            button.center() + vec2(7.0 * place as f32 - 3.5 * (marks.len() - 1) as f32, 0.0);
        let x = if mark == '<' { -4.0 } else { 4.0 };
        let corners = [vec2(x, 0.0), vec2(-x, 1.3 * x), vec2(-x, -1.3 * x)].map(|it| middle + it);
        ui.painter().add(match mark {
            '|' => Shape::rect_filled(Rect::from_center_size(middle, vec2(3.0, 10.0)), 0, TEXT),
            _ => Shape::convex_polygon(corners.into(), TEXT, Stroke::NONE),
        });
    }
}
