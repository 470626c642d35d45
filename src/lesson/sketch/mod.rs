//! Draws a search on its map, for the window and for pictures alike.

mod axes;
mod graph;
mod legend;
mod lens;
mod sprites;
mod tiles;

pub use {
    legend::legend,
    lens::{LARGEST_TILE, Lens},
    sprites::Sprites,
    tiles::Layers,
};

use super::palette::{self, BRIGHT, INK, SHORTEST, TEXT};
use super::{Map, Problem, Run};
use crate::grid::bend;
use crate::search::{Entry, Node, Rounded};
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

/// What one search is drawn with.
pub struct Sketch<'a> {
    /// It is clipped to the lens.
    pub painter: Painter,
    /// Where the map lies.
    pub lens: Lens,
    /// The map and its ends.
    pub problem: &'a Problem,
    /// The search, which must have the same nodes.
    pub run: Option<&'a Run>,
    /// A node to mark.
    pub pointed: Option<Node>,
    /// The art.
    pub sprites: &'a Sprites,
}

impl Sketch<'_> {
    /// Draws it all. If a graph `shows_estimates`, this returns where each of them is.
    pub fn draw(&self, layers: &mut Layers, shows_estimates: bool) -> Vec<(Node, Rect)> {
        match &self.problem.map {
            Map::Graph(graph) => return graph::draw(self, graph, shows_estimates),
            Map::Tiles(level) => layers.draw(self, level),
        }
        Vec::new()
    }

    #[inline]
    fn at(&self, node: Node) -> Pos2 {
        self.lens.to_screen(self.problem.position(node))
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
        let (problem, is_grid) = (self.problem, self.problem.grid().is_some());
        let turn = || self.lens.to_screen(bend(problem.tile(parent), problem.tile(node)).centre());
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
        let Some(missed) = self.run.filter(|run| run.is_at_end()).and_then(Run::missed) else {
            return;
        };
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
        self.painter.image(self.sprites.texture(), rect, self.sprites.end(end), Color32::WHITE);
    }

    /// The orc or the treasure on a disc, which shows on any map.
    fn draw_badge(&self, end: usize, centre: Pos2) {
        self.painter.circle(centre, 12.5, INK, (1.5, BRIGHT));
        self.draw_end(end, centre, 16.0);
    }

    /// Says in a corner what the search knows of a node.
    pub fn describe(&self, node: Node) {
        let mut text = self.problem.name(node);
        if let Some(grid) = self.problem.grid() {
            let cost = grid.cost(self.problem.tile(node));
            text += &cost.map_or("  blocked".into(), |cost| format!("  costs {cost}"));
        }
        if let Some(entry) = self.run.and_then(|run| run.replay.entry(node)) {
            text += &format!("  ·  {}  ·", palette::label(entry.state));
            let headings = self
                .run
                .into_iter()
                .flat_map(|run| Entry::headings(run.replay.trace().algorithm()));
            text.extend(
                headings
                    .zip(entry.numbers())
                    .map(|(name, it)| format!("  {name} {}", Rounded(it, 2))),
            );
        }
        let text = self.painter.layout_no_wrap(text, egui::FontId::proportional(13.0), TEXT);
        let corner = self.painter.clip_rect().left_bottom() + vec2(8.0, -text.size().y - 5.0);
        let plate = Rect::from_min_size(corner, text.size()).expand2(vec2(6.0, 3.0));
        self.painter.rect_filled(plate, 3, INK);
        self.painter.galley(corner, text, TEXT);
    }
}

/// A triangle with its tip at `tip`, pointing along the unit vector `towards`.
fn arrowhead(tip: Pos2, towards: Vec2, length: f32, colour: Color32) -> Shape {
    let (base, wing) = (tip - towards * length, towards.rot90() * length * 0.55);
    Shape::convex_polygon(vec![tip, base - wing, base + wing], colour, Stroke::NONE)
}
