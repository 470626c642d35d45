//! What a press and a drag on the map do.

use crate::game::inspector::Session;
use crate::grid::Tile;
use crate::lesson::{GraphEdit, Problem, sketch::Lens};
use crate::level::Terrain;
use crate::search::Node;
use bevy::math::Vec2;
use bevy_egui::egui::{CursorIcon, Event, Id, PointerButton, Pos2, Response};

/// An end can be grabbed from this many points away, however small its tile.
const GRAB_REACH: f32 = 12.0;
/// A node stays put until it is dragged this many points, so that a click only selects it.
const SLACK: f32 = 4.0;

pub struct Hand {
    /// What a grid is painted with.
    pub brush: Terrain,
    pub tool: Tool,
    pub selection: Option<Selection>,
    /// The drag, and the map on which it began.
    drag: Option<(Drag, Id)>,
}

/// What a drag on a graph does.
#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Ends,
    Nodes,
    Roads,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    Node(Node),
    Road(usize),
}

#[derive(Clone, Copy)]
enum Drag {
    End(usize),
    Paint { last: Tile, terrain: Terrain },
    Move { node: Node, grabbed_at: Option<Pos2> },
    Join(Node),
    Pan,
}

impl Default for Hand {
    fn default() -> Self {
        Self { brush: Terrain::Wall, tool: Tool::Ends, selection: None, drag: None }
    }
}

impl Hand {
    pub(super) fn pans(&self) -> bool {
        matches!(self.drag, Some((Drag::Pan, _)))
    }

    /// The node that a new road is being drawn from.
    pub(super) fn joining(&self) -> Option<Node> {
        if let Some((Drag::Join(from), _)) = self.drag { Some(from) } else { None }
    }

    /// Does what the pointer did on one map, and returns the node that it rests on.
    pub(super) fn follow(
        &mut self,
        response: &Response,
        lens: &Lens,
        session: &mut Session,
    ) -> Option<Node> {
        let (context, id) = (&response.ctx, response.id);
        if context.multi_touch().is_some() {
            // The first finger of a pinch was no stroke.
            self.drag.take().inspect(|_| session.cancel_gesture());
            return None;
        }
        // Events are taken in order, so that a whole stroke within one slow frame still counts.
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton {
                    pos, button: PointerButton::Primary, pressed: true, ..
                } => {
                    let is_on_top = response.is_pointer_button_down_on()
                        || response.hovered()
                        || response.drag_stopped();
                    if response.rect.contains(pos) && is_on_top {
                        session.begin_gesture();
                        self.drag = Some((self.press(pos, lens, session), id));
                        self.pull(pos, lens, session);
                    }
                }
                _ if self.drag.is_none_or(|(_, owner)| owner != id) => {}
                Event::PointerMoved(pos) => self.pull(response.rect.clamp(pos), lens, session),
                Event::PointerButton { pos, button: PointerButton::Primary, .. } => {
                    self.release(pos, lens, session)
                }
                _ => {}
            }
        }
        self.drag
            .take_if(|(_, owner)| *owner == id && !context.input(|it| it.pointer.primary_down()));

        let (at, problem) = (response.hover_pos()?, &session.lesson.problem);
        let node = node_at(problem, lens, at);
        context.set_cursor_icon(match (self.drag, problem.graph().map(|_| self.tool)) {
            (Some((Drag::End(_) | Drag::Move { .. } | Drag::Pan, _)), _) => CursorIcon::Grabbing,
            (None, None | Some(Tool::Ends)) if end_at(problem, lens, at).is_some() => {
                CursorIcon::Grab
            }
            (None, Some(Tool::Nodes)) if node.is_some() => CursorIcon::Grab,
            (_, Some(Tool::Nodes | Tool::Roads)) => CursorIcon::Crosshair,
            _ => CursorIcon::Default,
        });
        node.filter(|_| self.drag.is_none())
    }

    fn press(&mut self, at: Pos2, lens: &Lens, session: &mut Session) -> Drag {
        let problem = &session.lesson.problem;
        let (end, node) = (end_at(problem, lens, at), node_at(problem, lens, at));
        let Some(graph) = problem.graph() else {
            let last = Tile::containing(lens.to_map(at));
            let stroke = |terrain| Drag::Paint { last, terrain };
            return end
                .map(Drag::End)
                .or(self.paint_for(problem, last).map(stroke))
                .unwrap_or(Drag::Pan);
        };
        let road = lens.road_at(graph, at).map(Selection::Road);
        self.selection = node.map(Selection::Node).or(road);
        let moving = |node| Drag::Move { node, grabbed_at: Some(at) };
        match (self.tool, node) {
            (Tool::Ends, _) => end.map_or(Drag::Pan, Drag::End),
            (Tool::Nodes, Some(node)) => moving(node),
            (Tool::Nodes, None) if road.is_none() => {
                let new = graph.places().len() as Node;
                let added = session.change(|it| it.build(GraphEdit::Add(tidy_point(lens, at))));
                self.selection = added.is_ok().then_some(Selection::Node(new));
                added.map_or(Drag::Pan, |()| moving(new))
            }
            (Tool::Roads, Some(node)) => Drag::Join(node),
            (_, None) => Drag::Pan,
        }
    }

    /// A stroke that begins on the brush's own terrain rubs out.
    fn paint_for(&self, problem: &Problem, tile: Tile) -> Option<Terrain> {
        let (level, under) =
            problem.level().and_then(|level| Some((level, level.terrain(tile)?)))?;
        let blocks = |terrain| level.legend().cost(terrain).is_none();
        let rubs_out = under == self.brush || (blocks(under) && blocks(self.brush));
        Some(if rubs_out { Terrain::Grass } else { self.brush })
    }

    fn pull(&mut self, at: Pos2, lens: &Lens, session: &mut Session) {
        match self.drag.as_mut().map(|(drag, _)| drag) {
            Some(&mut Drag::End(end)) => session.change(|problem| {
                node_at(problem, lens, at).into_iter().for_each(|node| problem.move_end(end, node))
            }),
            Some(Drag::Paint { last, terrain }) => {
                let tile = Tile::containing(lens.to_map(at));
                session
                    .change(|it| it.paint(std::mem::replace(last, tile).line_to(tile), *terrain));
            }
            Some(Drag::Move { node, grabbed_at }) => {
                grabbed_at.take_if(|start| start.distance(at) > SLACK);
                if grabbed_at.is_none() {
                    _ = session.change(|it| it.build(GraphEdit::Move(*node, tidy_point(lens, at))));
                }
            }
            Some(Drag::Join(_) | Drag::Pan) | None => {}
        }
    }

    fn release(&mut self, at: Pos2, lens: &Lens, session: &mut Session) {
        let to = node_at(&session.lesson.problem, lens, at);
        if let Some((from, to)) = self.joining().zip(to).filter(|(from, to)| from != to) {
            _ = session.change(|problem| problem.build(GraphEdit::Join(from, to)));
            self.selection = session.lesson.problem.road_between(from, to).map(Selection::Road);
        }
        self.drag = None;
    }
}

fn node_at(problem: &Problem, lens: &Lens, at: Pos2) -> Option<Node> {
    match problem.graph() {
        Some(graph) => lens.node_at(graph, at),
        None => problem.node(Tile::containing(lens.to_map(at))),
    }
}

fn end_at(problem: &Problem, lens: &Lens, at: Pos2) -> Option<usize> {
    let gap = |end: usize| lens.to_screen(problem.position(problem.ends[end])).distance(at);
    let end = usize::from(gap(1) <= gap(0));
    (gap(end) <= GRAB_REACH || node_at(problem, lens, at) == Some(problem.ends[end])).then_some(end)
}

/// The point of the map under the pointer, with no more decimals than the screen can tell apart.
fn tidy_point(lens: &Lens, at: Pos2) -> Vec2 {
    let steps = 10_f32.powf((lens.scale / 10.0).log10().ceil());
    (lens.to_map(at) * steps).round() / steps
}
