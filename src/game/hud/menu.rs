//! The menu: the commands that the key bar leaves out, the sound, and the controls.

use super::{
    key_label,
    theme::{self, GOLD, QUIET, TEXT, Theme, pixel},
};
use crate::{
    game::{
        IN_BROWSER, Mode,
        data::Progress,
        draw::{Art, Cell},
        editor::{Action, Dialog, Prompt},
        play::{Command, Switches},
        sharing::Share,
    },
    rules::{CurrentLevel, Deed, Happening},
};
use bevy::{prelude::*, window::WindowCloseRequested};
use bevy_egui::{
    EguiContexts,
    egui::{self, Button, Ui},
};

const ROOM_FOR_TWO_COLUMNS: f32 = 470.0;
const CONTROLS: [(&str, &str); 7] = [
    ("Click", "move"),
    ("Hold", "steer"),
    ("Shift-click", "queue a stop"),
    ("Drag", "select orcs"),
    ("B", "barricade"),
    ("Right drag", "pan, as WASD"),
    ("Wheel", "zoom"),
];
const TOUCHES: [(&str, &str); 5] = [
    ("Tap", "move"),
    ("Hold", "steer"),
    ("Hold, drag", "select"),
    ("Drag", "pan"),
    ("Pinch", "zoom"),
];

pub(super) fn show(
    mut contexts: EguiContexts,
    (theme, art): (Res<Theme>, Res<Art>),
    (prompt, switches, level): (Res<Prompt>, Res<Switches>, Res<CurrentLevel>),
    window: Single<Entity, With<Window>>,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) -> Result {
    if prompt.dialog != Some(Dialog::Menu) {
        return Ok(());
    }
    let choices = [
        ("Esc", "resume", None, false),
        ("R", "restart", Some(Command::Restart), false),
        ("L", "levels", Some(Command::Pick), false),
        ("N", "next level", Some(Command::Step(1)), false),
        ("P", "previous level", Some(Command::Step(-1)), false),
        ("Tab", "watch A*", Some(Command::Toggle(Mode::Inspect)), false),
        ("T", "tour of A*", Some(Command::Tour), false),
        ("E", "edit the level", Some(Command::Toggle(Mode::Edit)), false),
        ("C", "choose the walls", Some(Command::Choose), false),
        ("I", "cheat: invulnerable", Some(Command::Shield), switches.shielded),
        ("H", "cheat: 1,000 knights", Some(Command::Horde), false),
    ];
    let context = contexts.ctx_mut()?;
    let is_escaped = theme::modal(context, "orcstar", 540.0, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        ui.spacing_mut().button_padding.y = 3.0;
        let last = usize::from(ui.available_width() >= ROOM_FOR_TWO_COLUMNS);
        ui.columns(last + 1, |columns| {
            columns[0].with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                for (key, name, command, is_on) in choices
                    .into_iter()
                    .filter(|it| it.2 != Some(Command::Choose) || level.import().is_some())
                {
                    let is_keyed = command.is_some() && is_pressed(ui, key);
                    if ui.add(Button::new(key_label(key, name, TEXT)).selected(is_on)).clicked()
                        || is_keyed
                    {
                        commands.write_message(Action::Cancel);
                        command.into_iter().for_each(|command| _ = commands.write_message(command));
                    }
                }
                for (label, share) in Share::OFFERED.into_iter().filter(|_| IN_BROWSER) {
                    if ui.button(pixel(label.to_lowercase(), TEXT)).clicked() {
                        commands.write_message(Action::Cancel);
                        commands.write_message(share);
                    }
                }
                if !IN_BROWSER && ui.button(pixel("quit", TEXT)).clicked() {
                    commands.write_message(WindowCloseRequested { window: *window });
                }
            });
            columns[last].indent("controls", |ui| {
                let speaker = theme.icon(
                    &art,
                    if progress.muted { Cell::MUTED } else { Cell::SPEAKER },
                    32.0,
                );
                if sound(ui, speaker, &mut progress) {
                    commands.write_message(Happening(Deed::Ordered, Vec2::NEG_ONE * 1e6));
                }
                ui.add_space(12.0);
                egui::Grid::new("keys").spacing([10.0, 6.0]).show(ui, |ui| {
                    let is_touched = ui.input(|input| input.has_touch_screen());
                    for &(input, effect) in if is_touched { &TOUCHES[..] } else { &CONTROLS } {
                        ui.label(pixel(input, GOLD));
                        ui.label(pixel(effect, QUIET));
                        ui.end_row();
                    }
                });
            });
        });
    });
    if is_escaped {
        commands.write_message(Action::Cancel);
    }
    Ok(())
}

fn is_pressed(ui: &Ui, key: &str) -> bool {
    egui::Key::from_name(key).is_some_and(|key| ui.input(|input| input.key_pressed(key)))
}

/// Says whether a setting was just made, which should then be heard.
fn sound(ui: &mut Ui, speaker: egui::Image, progress: &mut Progress) -> bool {
    let label = key_label("M", if progress.muted { "muted" } else { "sound" }, TEXT);
    let is_toggled = ui.button((speaker, label)).clicked() || is_pressed(ui, "M");
    ui.spacing_mut().slider_width = ui.available_width() - 8.0;
    let slider = ui.add(
        egui::Slider::new(&mut progress.volume, 0.0..=1.0).show_value(false).trailing_fill(true),
    );
    progress.muted = (progress.muted ^ is_toggled) && !slider.changed();
    is_toggled || slider.drag_stopped()
}
