//! What both searches share: the tools that change the map, and the movement rule.

use super::{pick, selection};
use crate::game::{
    hud::theme::{GOLD, RAISED},
    inspector::{
        Session,
        canvas::{Hand, Tool},
    },
};
use crate::lesson::{Lesson, sketch::Sprites};
use crate::level::{Level, Look, Terrain};
use crate::search::{Diagonal, Moves};
use bevy::prelude::Commands;
use bevy_egui::egui::{Button, Image, ScrollArea, Ui, vec2};

pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    hand: &mut Hand,
    sprites: &Sprites,
    commands: &mut Commands,
) {
    ui.painter().hline(ui.clip_rect().x_range(), ui.clip_rect().top() + 0.5, (1.0, RAISED));
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let [can_undo, can_redo] = session.can_go_back_and_on();
        if ui.add_enabled(can_undo, Button::new("Undo")).on_hover_text("Ctrl+Z").clicked() {
            session.undo();
        }
        if ui.add_enabled(can_redo, Button::new("Redo")).on_hover_text("Ctrl+Y").clicked() {
            session.redo();
        }
        ui.separator();
        match session.lesson.problem.level() {
            Some(level) => pick_brush(ui, level, &mut hand.brush, sprites),
            None => pick_tool(ui, &mut hand.tool),
        }
        ui.separator();
        if session.lesson.problem.grid().is_some() && pick_rules(ui, &mut session.lesson) {
            session.playback.play_from_the_start();
        }
        ui.checkbox(&mut session.lesson.compares, "Side by side");
        let help = "Forget the search before the last change";
        if session.runs().any(|run| run.first_time.is_some())
            && ui.button("From scratch").on_hover_text(help).clicked()
        {
            session.start_from_scratch();
        }
        selection::show(ui, session, &mut hand.selection, commands);
    });
}

/// One kind of obstacle is enough, and a search sees nothing of keys or of hiding.
fn pick_brush(ui: &mut Ui, level: &Level, brush: &mut Terrain, sprites: &Sprites) {
    let mut terrains = Vec::from_iter(level.legend().terrains().filter(|&(terrain, kind)| {
        let is_plain = kind.key.is_none() && kind.only.is_none() && kind.look != Look::Bush;
        terrain == Terrain::Wall || (is_plain && kind.cost.is_some())
    }));
    terrains.sort_by(|a, b| a.1.cost.unwrap_or(0.0).total_cmp(&b.1.cost.unwrap_or(0.0)));
    for (terrain, kind) in terrains.into_iter().take(12) {
        let picture =
            Image::new((sprites.texture(), vec2(16.0, 16.0))).uv(sprites.look(kind.look).0);
        let label = kind
            .cost
            .map_or(format!("{:.12}", kind.name), |cost| format!("{:.12} ×{cost}", kind.name));
        let button = Button::new((picture, label)).selected(*brush == terrain);
        let button = if *brush == terrain { button.stroke((1.0, GOLD)) } else { button };
        if ui
            .add(button)
            .on_hover_text("Draw with it. A stroke that begins on it rubs out")
            .clicked()
        {
            *brush = terrain;
        }
    }
}

fn pick_tool(ui: &mut Ui, tool: &mut Tool) {
    for (choice, label, help) in [
        (Tool::Ends, "Ends", "Drag the start and the goal"),
        (Tool::Nodes, "Nodes", "Click to add a node, and drag to move one"),
        (Tool::Roads, "Roads", "Drag from one node to another to join them"),
    ] {
        if ui.add(Button::new(label).selected(*tool == choice)).on_hover_text(help).clicked() {
            *tool = choice;
        }
    }
}

/// Returns whether the rule changed.
fn pick_rules(ui: &mut Ui, lesson: &mut Lesson) -> bool {
    let (all, title) = (Moves::ALL.iter().copied(), |moves: Moves| moves.title().into());
    let moves = pick(ui, "The steps allowed", &mut lesson.moves, all, title);
    let diagonal = ui.add_enabled_ui(lesson.moves != Moves::Four, |ui| {
        let (all, title) =
            (Diagonal::ALL.iter().copied(), |it: Diagonal| format!("Diagonal {}", it.title()));
        pick(ui, "The length of a diagonal step", &mut lesson.diagonal, all, title)
    });
    moves || diagonal.inner
}
