//! The map in each pane, with one camera and one tool for both.

mod camera;
mod hand;

pub use hand::{Hand, Selection, Tool};

use super::Session;
use crate::lesson::{
    GraphEdit,
    palette::GOLD,
    sketch::{Layers, Lens, Sketch, Sprites},
};
use crate::search::{Graph, Heuristic, Node, Rounded};
use bevy_egui::egui::{DragValue, Painter, Rect, Sense, Ui, UiBuilder, vec2};
use camera::Camera;

#[derive(Default)]
pub struct Canvas {
    pub camera: Camera,
    pub hand: Hand,
    /// The node under the pointer, on a map or in a table, as of the last frame and of this one.
    pointed: [Option<Node>; 2],
    layers: [Layers; 2],
}

impl Canvas {
    pub fn begin_frame(&mut self) {
        self.pointed = [self.pointed[1], None];
    }

    /// Marks a node in both panes.
    pub fn point_at(&mut self, node: Node) {
        self.pointed[1] = Some(node);
    }

    pub fn pointed(&self) -> Option<Node> {
        self.pointed[0]
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        session: &mut Session,
        side: usize,
        sprites: &Sprites,
    ) {
        let response = ui.interact(rect, ui.id().with(("map", side)), Sense::drag());
        let lens = self.camera.steer(&response, &session.lesson.problem, self.hand.pans());
        let hovered = self.hand.follow(&response, &lens, session);

        // A node may have been added or removed since the search.
        let (problem, run) = (&session.lesson.problem, session.panes[side].run.as_ref());
        let run = run.filter(|run| run.problem.node_count() == problem.node_count());
        let pointed = self.pointed().filter(|&node| (node as usize) < problem.node_count());
        let sketch = Sketch { painter: ui.painter_at(rect), lens, problem, run, pointed, sprites };
        if let Some(graph) = problem.graph() {
            self.mark_selection(&sketch.painter, lens, graph);
        }
        let shows_estimates = session.lesson.heuristic(side) == Heuristic::Estimates;
        let estimates = sketch.draw(&mut self.layers[side], shows_estimates);
        if let Some(node) = hovered {
            self.point_at(node);
            sketch.describe(node);
        }
        for (node, place) in estimates {
            let mut ui = ui.new_child(UiBuilder::new().id_salt(node).max_rect(place));
            ui.set_clip_rect(rect);
            (ui.spacing_mut().interact_size, ui.spacing_mut().button_padding) =
                (place.size(), vec2(2.0, 0.0));
            edit_estimate(&mut ui, session, node);
        }
    }

    /// Lays gold under the selected node or road, and along a road that is being drawn.
    fn mark_selection(&self, painter: &Painter, lens: Lens, graph: &Graph) {
        let at = |node: Node| Some(lens.to_screen(graph.places().get(node as usize)?.position));
        let glow = GOLD.gamma_multiply(0.55);
        let line = match (self.hand.joining(), self.hand.selection) {
            (Some(from), _) => at(from).zip(painter.ctx().pointer_latest_pos()),
            (_, Some(Selection::Road(road))) => {
                graph.roads().get(road).and_then(|it| at(it.from).zip(at(it.to)))
            }
            (_, Some(Selection::Node(node))) => {
                return at(node)
                    .into_iter()
                    .for_each(|at| _ = painter.circle_filled(at, lens.radius(graph) + 6.0, glow));
            }
            (None, None) => None,
        };
        line.into_iter().for_each(|line| _ = painter.line_segment(line.into(), (8.0, glow)));
    }
}

/// A node's estimate, to drag or to type.
pub fn edit_estimate(ui: &mut Ui, session: &mut Session, node: Node) {
    let place = session.lesson.problem.graph().and_then(|graph| graph.places().get(node as usize));
    let mut estimate = place.and_then(|place| place.estimate).unwrap_or(0.0);
    let field = DragValue::new(&mut estimate).range(0.0..=*Graph::COSTS.end()).speed(0.25);
    let field =
        field.max_decimals(0).prefix("h ").custom_formatter(|it, _| Rounded(it, 2).to_string());
    if ui
        .add(field)
        .on_hover_text("The estimate of the way to the goal: drag it, or click and type")
        .changed()
    {
        _ = session.change(|problem| problem.build(GraphEdit::Estimate(node, estimate)));
        let lesson = &mut session.lesson;
        if lesson.sides().all(|side| lesson.heuristic(side) != Heuristic::Estimates) {
            lesson.searches[1].heuristic = Some(Heuristic::Estimates);
        }
    }
}
