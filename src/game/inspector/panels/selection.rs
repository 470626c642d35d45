//! The fields of a graph's selected node or road.

use super::presses;
use crate::game::{
    editor::Prompt,
    hud::{
        forms::select_all,
        theme::{DANGER, TEXT},
    },
    inspector::{
        Session,
        canvas::{Selection, edit_estimate},
    },
};
use crate::lesson::GraphEdit;
use crate::search::{Graph, Node, Road, Rounded};
use bevy::prelude::{Commands, World};
use bevy_egui::egui::{DragValue, Key, TextEdit, Ui};

pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    selection: &mut Option<Selection>,
    commands: &mut Commands,
) {
    let problem = session.lesson.problem.clone();
    let Some(graph) = problem.graph() else { return };
    ui.separator();
    let removal = match *selection {
        Some(Selection::Node(node)) if let Some(place) = graph.places().get(node as usize) => {
            edit_name(ui, session, node, &place.name, commands);
            edit_estimate(ui, session, node);
            for (end, label) in ["Start here", "Goal here"].into_iter().enumerate() {
                if problem.ends[end] != node && ui.button(label).clicked() {
                    session.change(|problem| problem.move_end(end, node));
                }
            }
            GraphEdit::Remove(node)
        }
        Some(Selection::Road(place)) if let Some(&road) = graph.roads().get(place) => {
            ui.label(format!("{} to {}", problem.name(road.from), problem.name(road.to)));
            let edited = edit_road(ui, road);
            if edited != road {
                _ = session.change(|problem| problem.build(GraphEdit::Road(place, Some(edited))));
            }
            GraphEdit::Road(place, None)
        }
        _ => {
            ui.weak("Click a node or a road to change it");
            return;
        }
    };
    if ui.button("Delete").clicked() || presses(ui, Key::Delete) + presses(ui, Key::Backspace) > 0 {
        session.begin_gesture();
        match session.change(|problem| problem.build(removal)) {
            Ok(()) => *selection = None,
            Err(cause) => notify(commands, cause),
        }
    }
}

/// The name follows the typing. While that is one which the node can't have, it has its old one.
fn edit_name(ui: &mut Ui, session: &mut Session, node: Node, name: &str, commands: &mut Commands) {
    let id = ui.id().with(("name", node));
    let typing = ui
        .data(|data| data.get_temp::<[String; 2]>(id))
        .filter(|_| ui.memory(|it| it.has_focus(id)));
    let [old, mut text] = typing.unwrap_or([name; 2].map(String::from));
    let colour = if text.trim() == name { TEXT } else { DANGER };
    let field = TextEdit::singleline(&mut text).id(id).desired_width(130.0).text_color(colour);
    let mut output = field.show(ui);
    if output.response.gained_focus() {
        select_all(ui, &mut output, &text);
    }
    let mut rename =
        |name: &str| session.change(|it| it.build(GraphEdit::Rename(node, name.into())));
    if output.response.changed()
        && let Err(cause) = rename(&text)
    {
        _ = rename(&old);
        if !text.trim().is_empty() {
            notify(commands, cause);
        }
    }
    ui.data_mut(|data| data.insert_temp(id, [old, text]));
}

fn notify(commands: &mut Commands, text: String) {
    commands.queue(|world: &mut World| world.resource_mut::<Prompt>().notify(text));
}

fn edit_road(ui: &mut Ui, mut road: Road) -> Road {
    let mut cost = road.cost;
    let field =
        DragValue::new(&mut cost).range(Graph::COSTS).speed(0.25).max_decimals(0).prefix("cost ");
    if ui.add(field.custom_formatter(|it, _| Rounded(it, 3).to_string())).changed() {
        road.cost = cost;
    }
    ui.checkbox(&mut road.one_way, "One way");
    if road.one_way && ui.button("Turn round").clicked() {
        (road.from, road.to) = (road.to, road.from);
    }
    road
}
