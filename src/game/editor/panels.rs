//! The editor's bars: the file above, and the tools and the palette below. They leave the
//! window's whole width to the level.

use super::{Action, Document, keys::TOOLS, marks::CutOff, palette, stroke::Pen, tools::Tool};
use crate::game::{
    IN_BROWSER, Mode,
    draw::{Art, Cell},
    hud::{
        key_label,
        theme::{self, DANGER, GOLD, QUIET, TEXT, Theme, pixel},
    },
    play::{Command, Switches},
    sharing::Share,
    view::{Pointer, View},
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align, Align2, Button, Layout, TextWrapMode, Ui},
};
use std::ops::Range;

const BAR: f32 = 35.0;
const PALETTE_BAR: f32 = 40.0;
/// A window narrower than this many points has no room for words that can be done without.
const ROOMY: f32 = 1160.0;
/// With less of the bar left than this, the file's buttons need it all.
const ROOM_FOR_RESTART: f32 = 500.0;

pub(super) fn show(
    mut contexts: EguiContexts,
    (theme, art, switches): (Res<Theme>, Res<Art>, Res<Switches>),
    (document, cut_off, pointer): (Res<Document>, Res<CutOff>, Res<Pointer>),
    (mut pen, mut view): (ResMut<Pen>, ResMut<View>),
    mut commands: Commands,
    mut shown: Local<usize>,
) -> Result {
    let (context, size) = (contexts.ctx_mut()?, view.size());
    let (palette_top, tools_top) = (size.y - PALETTE_BAR, size.y - PALETTE_BAR - BAR);
    view.margins = Rect { min: Vec2::new(0.0, BAR), max: Vec2::new(0.0, BAR + PALETTE_BAR) };
    let is_roomy = size.x >= ROOMY;

    dock(context, "file bar", 0.0..BAR, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            play_buttons(ui, (size.x >= 780.0).then_some(*switches), &mut commands);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                scrolling(ui, |ui| file_buttons(ui, &document, &mut commands));
                file_name(ui, &document);
            });
        });
    });
    dock(context, "tool bar", tools_top..palette_top, |ui| {
        let shows_size = size.x >= 760.0 || cut_off.markers.is_empty();
        scrolling(ui, |ui| tools(ui, &mut pen, size.x >= 1000.0, shows_size));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !cut_off.markers.is_empty()
                && warning(ui, (&theme, &art), cut_off.markers.len()).clicked()
            {
                *shown += 1;
                view.look_at(cut_off.markers[*shown % cut_off.markers.len()].tile.centre());
            }
            let text = whereabouts(&document, &pen, &pointer, is_roomy);
            fitted(ui, pixel(text, QUIET));
        });
    });
    dock(context, "palette", palette_top..size.y, |ui| {
        palette::show(ui, (&theme, &art), document.level().legend(), &mut pen);
    });
    if let Some(advice) = advice(&pen) {
        let area = theme::floating(
            "advice",
            Align2::CENTER_BOTTOM,
            Vec2::new(0.0, view.margins.max.y + 6.0),
        );
        area.interactable(false).show(context, |ui| {
            theme::plate().show(ui, |ui| ui.add(egui::Label::new(pixel(advice, GOLD)).extend()));
        });
    }
    Ok(())
}

/// What the next click does, for the tools that don't paint.
fn advice(pen: &Pen) -> Option<&'static str> {
    Some(match (pen.tool, pen.track.len()) {
        (Tool::Patrol, 0) => "Click a guard's starting tile.",
        (Tool::Patrol, 1) => "Click its first stop; or it again, for no patrol.",
        (Tool::Patrol, _) => "Click the next stop; or the guard's tile, to finish.",
        (Tool::Link, 0) => "Click where a cave begins; or a cave, to remove it.",
        (Tool::Link, _) => "Click where it comes out.",
        (Tool::Walk, _) => "Click where the orcs should go.",
        _ => return None,
    })
}

/// A bar across the window.
fn dock(
    context: &egui::Context,
    name: &'static str,
    y: Range<f32>,
    contents: impl FnOnce(&mut Ui),
) {
    let place = egui::Rect::from_x_y_ranges(context.content_rect().x_range(), y.start..=y.end);
    let area = egui::Area::new(name.into()).fixed_pos(place.min).constrain(false).fade_in(false);
    area.show(context, |ui| {
        ui.allocate_rect(place, egui::Sense::hover());
        ui.painter().rect(place, 0, theme::PANEL, (1.0, theme::RAISED), egui::StrokeKind::Middle);
        let inside = egui::UiBuilder::new().max_rect(place.shrink2(egui::vec2(6.0, 2.0)));
        let mut ui = ui.new_child(inside.layout(Layout::left_to_right(Align::Center)));
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding = egui::vec2(7.0, 3.0);
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        contents(&mut ui);
    });
}

/// Buttons that slide sideways where they don't fit.
fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.style_mut().always_scroll_the_only_direction = true;
    egui::ScrollArea::horizontal().show(ui, contents);
}

/// From right to left. `switches` is `None` where the pause has no room.
fn play_buttons(ui: &mut Ui, switches: Option<Switches>, commands: &mut Commands) {
    if ui.button(key_label("E", "play", TEXT)).clicked() {
        commands.write_message(Command::Toggle(Mode::Edit));
    }
    if let Some(Switches { paused, waiting, .. }) = switches
        && ui
            .add(Button::selectable(
                paused,
                key_label("Space", if waiting { "start" } else { "pause" }, QUIET),
            ))
            .clicked()
    {
        commands.write_message(Command::Pause);
    }
    if ui.available_width() < ROOM_FOR_RESTART {
        return;
    }
    let restart = ui.add(Button::selectable(false, pixel("restart", QUIET)));
    if restart.on_hover_text(pixel("Puts every unit back on its marker", TEXT)).clicked() {
        commands.write_message(Command::Restart);
    }
}

fn file_buttons(ui: &mut Ui, document: &Document, commands: &mut Commands) {
    let history = document.history();
    let buttons = [
        ("New", "Ctrl+N", Action::AskNew, true),
        ("Open", "Ctrl+O, or drop a file on the window", Action::AskOpen, true),
        ("Save", "Ctrl+S", Action::Save, true),
        ("Save as", "Ctrl+Shift+S", Action::AskSaveAs, true),
        ("Resize", "Changes the map's width and height", Action::AskResize, true),
        ("Undo", "Ctrl+Z", Action::Undo, history.can_undo()),
        ("Redo", "Ctrl+Y", Action::Redo, history.can_redo()),
    ];
    for (name, tip, action, is_enabled) in buttons {
        if action == Action::Undo {
            ui.add_space(8.0);
        }
        let is_due = action == Action::Save && document.is_unsaved();
        let button = Button::new(pixel(name, if is_due { GOLD } else { TEXT })).selected(is_due);
        if ui.add_enabled(is_enabled, button).on_hover_text(pixel(tip, TEXT)).clicked() {
            commands.write_message(action);
        }
    }
    // The level picker has the first of them.
    for (name, share) in Share::OFFERED.into_iter().skip(1).filter(|_| IN_BROWSER) {
        if ui.button(pixel(name, TEXT)).clicked() {
            commands.write_message(share);
        }
    }
}

fn file_name(ui: &mut Ui, document: &Document) {
    let name = document.path.file_name().unwrap_or_default().to_string_lossy();
    let text =
        if document.is_unsaved() { pixel(format!("* {name}"), GOLD) } else { pixel(name, QUIET) };
    ui.add_space(8.0);
    fitted(ui, text);
}

/// A label that is cut short to fit, and left out if next to nothing would.
fn fitted(ui: &mut Ui, text: egui::RichText) {
    if ui.available_width() >= 44.0 {
        ui.add(egui::Label::new(text).truncate());
    }
}

fn tools(ui: &mut Ui, pen: &mut Pen, shows_keys: bool, shows_size: bool) {
    ui.spacing_mut().button_padding.x = if shows_keys { 7.0 } else { 3.0 };
    for (tool, key, name) in TOOLS {
        let colour = if pen.tool == tool { TEXT } else { QUIET };
        let label: egui::WidgetText = if shows_keys {
            key_label(&key.to_uppercase().to_string(), name, colour).into()
        } else {
            pixel(name, colour).into()
        };
        let mut response = ui.add(Button::selectable(pen.tool == tool, label));
        if tool == Tool::Walk {
            response = response.on_hover_text(pixel(
                "Sends the orcs to a tile, to try a route as you paint",
                TEXT,
            ));
        }
        if response.clicked() {
            pen.take_up(Some(tool));
        }
    }
    if !shows_size {
        return;
    }
    ui.separator();
    ui.add_enabled_ui(pen.is_sized(), |ui| {
        let less = ui.button(pixel("-", TEXT)).on_hover_text(pixel("Smaller: [", TEXT)).clicked();
        ui.label(pixel(format!("size {}", pen.size()), TEXT));
        let more = ui.button(pixel("+", TEXT)).on_hover_text(pixel("Larger: ]", TEXT)).clicked();
        pen.resize(isize::from(more) - isize::from(less));
    });
}

fn warning(ui: &mut Ui, (theme, art): (&Theme, &Art), count: usize) -> egui::Response {
    let text = pixel(format!("{count} cut off"), DANGER);
    let button = Button::image_and_text(theme.icon(art, Cell::WARNING, 16.0), text);
    let tip = "Treasure, keys or enemies with no way to an orc, or none that is wide enough. Click to look at the next.";
    ui.add(button.fill(theme::PANEL).stroke((1.0, DANGER))).on_hover_text(pixel(tip, TEXT))
}

/// The size of the shape being dragged, the tile under the pointer, or else the level's size.
fn whereabouts(document: &Document, pen: &Pen, pointer: &Pointer, is_roomy: bool) -> String {
    let level = document.level();
    let hovered = pointer.tile().and_then(|tile| Some((tile, level.symbol(tile)?)));
    match (pen.anchor.filter(|_| pen.tool != Tool::Brush).zip(pointer.tile()), hovered) {
        (Some((from, to)), _) => {
            format!("{}×{}", from.x.abs_diff(to.x) + 1, from.y.abs_diff(to.y) + 1)
        }
        (_, Some((tile, symbol))) if is_roomy => {
            format!("{} at {tile} · Q picks it", level.legend().name(symbol))
        }
        (_, Some((tile, _))) => tile.to_string(),
        _ if is_roomy => format!(
            "right-drag pans · wheel zooms · {}×{}",
            level.grid().width(),
            level.grid().height()
        ),
        _ => format!("{}×{}", level.grid().width(), level.grid().height()),
    }
}
