//! The map in each pane: one camera for both, the drags on it, and what grids and graphs share.

mod graph;
mod lens;
mod tiles;

use super::model::{Map, Run, Scene, Session};
use super::palette::{self, BRIGHT, INK, SHORTEST};
use crate::game::draw::{Art, Cell, Sheet};
use crate::game::hud::theme;
use crate::grid::{Tile, bend};
use crate::search::{Heuristic, Node, Rounded};
use bevy_egui::egui::{
    self, Color32, CursorIcon, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, Stroke,
    Ui, Vec2, vec2,
};
use lens::{Camera, Lens};

/// The pictures of the start and the goal.
const END_CELLS: [Cell; 2] = [Cell(Sheet::Tiles, 4, 1), Cell::TREASURE];
/// An end can be grabbed from this many points away, however small its tile.
const GRAB_REACH: f32 = 12.0;

/// The game's art, for egui.
pub struct Sprites<'a> {
    pub texture: egui::TextureId,
    pub art: &'a Art,
}

#[derive(Default)]
pub struct Canvas {
    pub camera: Camera,
    /// The node under the pointer, on a map or in a table, as of the last frame and of this one.
    pointed: [Option<Node>; 2],
    drag: Option<Drag>,
    /// The map on which the drag began.
    owner: Option<egui::Id>,
    layers: tiles::Layers,
}

#[derive(Clone, Copy)]
enum Drag {
    End(usize),
    Paint { last: Tile, blocks: bool },
    Pan,
}

/// What one pane draws with.
struct Sketch<'a> {
    painter: Painter,
    lens: Lens,
    scene: &'a Scene,
    run: Option<&'a Run>,
    pointed: Option<Node>,
    sprites: &'a Sprites<'a>,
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
        let pans = matches!(self.drag, Some(Drag::Pan));
        let lens = self.camera.steer(&response, &session.scene, pans);
        let before = (session.scene.ends, session.scene.revision);
        let hovered = self.obey(&response, &lens, &mut session.scene);

        let (scene, pane) = (&session.scene, &session.panes[side]);
        let painter = ui.painter_at(rect);
        let sketch = Sketch {
            painter,
            lens,
            scene,
            run: pane.run.as_ref(),
            pointed: self.pointed(),
            sprites,
        };
        let mut new_estimate = None;
        match &scene.map {
            Map::Tiles(..) => self.layers.draw(&sketch, side),
            Map::Graph(graph) => {
                let heuristic = pane.choice.options(&session.rule()).graph_heuristic();
                new_estimate = graph::draw(ui, &sketch, graph, heuristic == Heuristic::Estimates);
            }
        }
        if let Some(node) = hovered.filter(|_| self.drag.is_none()) {
            self.point_at(node);
            sketch.describe(node);
        }
        if let Some((node, estimate)) = new_estimate {
            session.scene.set_estimate(node, estimate);
        }
        // Whoever changes the problem wants to see the answer change with it.
        if before != (session.scene.ends, session.scene.revision) {
            session.playback.go_to_end();
        }
    }

    /// Drags an end or paints, and returns the node under the pointer.
    fn obey(&mut self, response: &Response, lens: &Lens, scene: &mut Scene) -> Option<Node> {
        let context = &response.ctx;
        let tile_at = |at: Pos2| Tile::containing(lens.to_map(at));
        let node_at = |scene: &Scene, at: Pos2| match &scene.map {
            Map::Tiles(..) => scene.node(tile_at(at)),
            Map::Graph(graph) => graph::node_at(lens, graph, at),
        };
        let end_at = |scene: &Scene, at: Pos2| {
            let gap = |end: usize| lens.to_screen(scene.position(scene.ends[end])).distance(at);
            let end = usize::from(gap(1) <= gap(0));
            (gap(end) <= GRAB_REACH || node_at(scene, at) == Some(scene.ends[end])).then_some(end)
        };

        // Events are taken in order, so that a whole stroke within one slow frame still counts.
        for event in context.input(|input| input.events.clone()) {
            let at = match event {
                egui::Event::PointerButton {
                    pos, button: PointerButton::Primary, pressed, ..
                } => {
                    let is_ours = response.rect.contains(pos)
                        && (response.is_pointer_button_down_on() || response.hovered());
                    if !pressed {
                        self.drag.take_if(|_| self.owner == Some(response.id));
                    } else if is_ours {
                        let last = tile_at(pos);
                        let blocks = scene
                            .grid()
                            .filter(|grid| grid.contains(last))
                            .map(|grid| grid.is_open(last));
                        let stroke =
                            blocks.map_or(Drag::Pan, |blocks| Drag::Paint { last, blocks });
                        self.drag = Some(end_at(scene, pos).map_or(stroke, Drag::End));
                        self.owner = Some(response.id);
                        scene.gesture += 1;
                    }
                    pos
                }
                egui::Event::PointerMoved(pos) => pos,
                _ => continue,
            };
            match self.drag.as_mut().filter(|_| self.owner == Some(response.id)) {
                Some(Drag::End(end)) => {
                    node_at(scene, at).into_iter().for_each(|node| scene.move_end(*end, node))
                }
                Some(Drag::Paint { last, blocks }) => {
                    let tile = tile_at(response.rect.clamp(at));
                    scene.paint(std::mem::replace(last, tile), tile, *blocks);
                }
                Some(Drag::Pan) | None => {}
            }
        }
        self.drag.take_if(|_| {
            self.owner == Some(response.id) && !context.input(|input| input.pointer.primary_down())
        });

        let at = response.hover_pos()?;
        context.set_cursor_icon(match self.drag {
            Some(Drag::End(_) | Drag::Pan) => CursorIcon::Grabbing,
            None if end_at(scene, at).is_some() => CursorIcon::Grab,
            _ => CursorIcon::Default,
        });
        node_at(scene, at)
    }
}

impl Sketch<'_> {
    #[inline]
    fn at(&self, node: Node) -> Pos2 {
        self.lens.to_screen(self.scene.position(node))
    }

    /// The route once it is found, and until then the best way to the current node.
    fn way(&self) -> Vec<Node> {
        let Some(run) = self.run else { return Vec::new() };
        match (&run.outcome, run.replay.current()) {
            (Ok(solution), _) if run.is_at_end() => solution.route.nodes.clone(),
            (_, Some(current)) if !run.is_at_end() => run.replay.way_back(current).collect(),
            _ => Vec::new(),
        }
    }

    /// Where a jump from `parent` to `node` turns from diagonal to straight.
    fn bend(&self, node: Node, parent: Node) -> Pos2 {
        let (scene, is_grid) = (self.scene, self.scene.grid().is_some());
        let turn = || self.lens.to_screen(bend(scene.tile(parent), scene.tile(node)).centre());
        if is_grid { turn() } else { self.at(node) }
    }

    /// The corners of a line through some nodes.
    fn line(&self, nodes: &[Node]) -> Vec<Pos2> {
        let mut points: Vec<Pos2> = Vec::new();
        let legs = nodes.windows(2).flat_map(|leg| [self.bend(leg[0], leg[1]), self.at(leg[1])]);
        for point in nodes.first().map(|&node| self.at(node)).into_iter().chain(legs) {
            match &mut points[..] {
                [.., a, b] if (*b - *a).normalized().dot((point - *b).normalized()) > 0.9999 => {
                    *b = point
                }
                [.., last] if *last == point => {}
                _ => points.push(point),
            }
        }
        points
    }

    fn draw_way(&self, way: &[Node], width: f32) {
        let points = self.line(way);
        self.painter.line(points.clone(), Stroke::new(width + 2.0, INK.gamma_multiply(0.7)));
        self.painter.line(points, Stroke::new(width, BRIGHT));
    }

    /// The shortest route, if the search has ended without it.
    fn draw_missed(&self, width: f32) {
        let solution =
            self.run.filter(|run| run.is_at_end()).and_then(|run| run.outcome.as_ref().ok());
        let Some(missed) = solution.and_then(|solution| solution.missed.as_ref()) else { return };
        let sight = self.painter.clip_rect();
        for leg in self.line(&missed.nodes).windows(2) {
            if sight.intersects(Rect::from_two_pos(leg[0], leg[1])) {
                let dash = (2.5 * width).max(leg[0].distance(leg[1]) / 500.0);
                self.painter.extend(Shape::dashed_line(
                    leg,
                    Stroke::new(width, SHORTEST),
                    dash,
                    0.6 * dash,
                ));
            }
        }
    }

    /// The orc or the treasure, `side` points wide.
    fn draw_end(&self, end: usize, centre: Pos2, side: f32) {
        let rect = Rect::from_center_size(centre.round(), Vec2::splat(side));
        let uv = theme::rect(self.sprites.art.uv(END_CELLS[end]));
        self.painter.image(self.sprites.texture, rect, uv, Color32::WHITE);
    }

    /// The orc or the treasure on a disc, which shows on any map.
    fn draw_badge(&self, end: usize, centre: Pos2) {
        self.painter.circle(centre, 12.5, INK, (1.5, BRIGHT));
        self.draw_end(end, centre, 16.0);
    }

    /// Says in a corner what the search knows of a node.
    fn describe(&self, node: Node) {
        let mut text = self.scene.name(node);
        if let Some(grid) = self.scene.grid() {
            let cost = grid.cost(self.scene.tile(node));
            text += &cost.map_or("  blocked".into(), |cost| format!("  costs {cost}"));
        }
        if let Some(entry) = self.run.and_then(|run| run.replay.entry(node)) {
            let [f, g, h] = [entry.f, entry.g, entry.h].map(|cost| Rounded(cost, 2));
            text += &format!("  ·  {}  ·  f {f} = g {g} + h {h}", palette::label(entry.state));
        }
        let text = self.painter.layout_no_wrap(text, egui::FontId::proportional(13.0), theme::TEXT);
        let corner = self.painter.clip_rect().left_bottom() + vec2(8.0, -text.size().y - 5.0);
        let plate = Rect::from_min_size(corner, text.size()).expand2(vec2(6.0, 3.0));
        self.painter.rect_filled(plate, 3, INK);
        self.painter.galley(corner, text, theme::TEXT);
    }
}

/// A triangle with its tip at `tip`, pointing along the unit vector `towards`.
fn arrowhead(tip: Pos2, towards: Vec2, length: f32, colour: Color32) -> Shape {
    let (base, wing) = (tip - towards * length, towards.rot90() * length * 0.55);
    Shape::convex_polygon(vec![tip, base - wing, base + wing], colour, Stroke::NONE)
}
