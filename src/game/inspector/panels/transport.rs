//! Plays, steps and scrubs, and says what the colours and the mouse do.

use super::{cut_top, row};
use crate::game::hud::theme::{PANEL, QUIET};
use crate::game::inspector::canvas::Canvas;
use crate::game::inspector::model::{Playback, Session};
use crate::game::inspector::palette::{self, BRIGHT, SHORTEST};
use crate::search::{Algorithm, State};
use bevy_egui::egui::{self, Align, Button, Key, Layout, Rect, RichText, Slider, Ui, vec2};

pub fn show(ui: &mut Ui, mut rect: Rect, session: &mut Session, canvas: &mut Canvas) {
    ui.painter().rect_filled(rect, 0, PANEL);
    let last = session.last_step();
    let controls = cut_top(&mut rect, 36.0);
    show_controls(&mut row(ui, controls), &mut session.playback, last);

    let ui = &mut row(ui, rect.translate(vec2(0.0, -3.0)));
    show_legend(ui, session);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let fits = || ui.add(Button::new(small("F  whole map")).small()).clicked();
        if (canvas.camera.is_steered().then(fits) == Some(true)) | is_pressed(ui, Key::F) {
            canvas.camera.fit();
        }
        let helps: &[&str] = match session.scene.grid() {
            Some(_) => &[
                "Drag the orc and the chest  ·  draw and erase walls  ·  zoom in for f, g and h  ·  right button pans",
                "Drag orc and chest · draw walls · zoom for f, g, h",
                "Drag, draw, zoom",
            ],
            None => &["Drag the start and the goal  ·  circles show f"],
        };
        let width = |text: &str| ui.painter().layout_no_wrap(text.into(), egui::FontId::proportional(12.0), QUIET).size().x;
        if let Some(help) = helps.iter().find(|help| width(help) < ui.available_width()) {
            ui.label(small(help));
        }
    });
}

fn small(text: &str) -> RichText {
    RichText::new(text).size(12.0).color(QUIET)
}

fn is_pressed(ui: &Ui, key: Key) -> bool {
    !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(key))
}

fn show_controls(ui: &mut Ui, playback: &mut Playback, last: usize) {
    let play = if playback.is_playing { "⏸" } else { "▶" };
    let buttons: [(&str, &str, Key, fn(&mut Playback, usize)); 5] = [
        ("⏮", "To the beginning (Home)", Key::Home, |playback, last| playback.go_to(0, last)),
        ("⏪", "One step back (Left)", Key::ArrowLeft, |playback, last| playback.nudge(-1, last)),
        (play, "Play or pause (Space)", Key::Space, Playback::toggle),
        ("⏩", "One step on (Right)", Key::ArrowRight, |playback, last| playback.nudge(1, last)),
        ("⏭", "To the end (End)", Key::End, |playback, _| playback.go_to_end()),
    ];
    ui.spacing_mut().item_spacing.x = 4.0;
    for (icon, help, key, act) in buttons {
        let button = Button::new(icon).min_size(vec2(32.0, 24.0)).selected(key == Key::Space);
        let clicks = usize::from(ui.add(button).on_hover_text(help).clicked());
        let presses =
            if is_pressed(ui, key) { ui.input(|input| input.num_presses(key)) } else { 0 };
        (0..clicks + presses).for_each(|_| act(playback, last));
    }
    ui.spacing_mut().item_spacing.x = 8.0;
    ui.add_space(6.0);

    let mut step = playback.step(last);
    ui.spacing_mut().slider_width = (ui.available_width() - 330.0).max(40.0);
    if ui.add(Slider::new(&mut step, 0..=last).show_value(false).smart_aim(false)).changed() {
        playback.go_to(step, last);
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

fn show_legend(ui: &mut Ui, session: &Session) {
    let uses = |test: fn(Algorithm) -> bool| {
        session.shown().iter().any(|pane| test(pane.choice.algorithm))
    };
    let (repairs, deepens) =
        (uses(Algorithm::is_incremental), uses(|kind| kind == Algorithm::IdaStar));
    let mut runs = session.shown().iter().filter_map(|pane| pane.run.as_ref());
    let misses =
        runs.any(|run| run.outcome.as_ref().is_ok_and(|solution| solution.missed.is_some()));
    let states = [
        (State::Open, true),
        (State::Closed, true),
        (State::Kept, repairs || deepens),
        (State::Stale, repairs),
        (State::PastBound, deepens),
    ];
    let mut item = |label: &str, draw: &dyn Fn(&egui::Painter, Rect)| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (_, swatch) = ui.allocate_space(vec2(11.0, 11.0));
        draw(ui.painter(), swatch);
        ui.label(small(label));
        ui.add_space(8.0);
    };
    for (state, _) in states.into_iter().filter(|&(_, is_used)| is_used) {
        let fill = palette::fill(state).unwrap_or_default();
        item(palette::label(state), &|painter, swatch| _ = painter.rect_filled(swatch, 2, fill));
    }
    item("current", &|painter, swatch| {
        _ = painter.rect_stroke(swatch, 2, (1.5, BRIGHT), egui::StrokeKind::Inside)
    });
    item("parent", &|painter, swatch| {
        painter.arrow(swatch.left_center(), vec2(11.0, 0.0), (1.2, QUIET))
    });
    for (label, colour) in
        [("route", BRIGHT)].into_iter().chain(misses.then_some(("shortest", SHORTEST)))
    {
        item(label, &|painter, swatch| {
            _ = painter.hline(swatch.x_range(), swatch.center().y, (3.0, colour))
        });
    }
}
