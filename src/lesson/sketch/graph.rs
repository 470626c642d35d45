//! Draws a search of a graph.

use super::{Lens, Sketch, arrowhead};
use crate::lesson::Run;
use crate::lesson::palette::{self, BRIGHT, INK, PANEL, QUIET, RAISED, TEXT};
use crate::search::{Graph, Node, Rounded};
use egui::{Align2, Color32, FontId, Mesh, Pos2, Rect, Stroke, Vec2, vec2};
use std::collections::HashMap;

const LARGEST_RADIUS: f32 = 15.0;
/// Nodes smaller than this have no room for labels.
const LABELS_FROM: f32 = 9.0;
/// With more roads than this in sight they would be a blur, and only the nodes are drawn.
const MOST_ROADS: usize = 5000;
const ESTIMATE: Vec2 = vec2(36.0, 16.0);
const ROAD: Color32 = Color32::from_rgb(0x55, 0x5a, 0x72);

fn in_sight(lens: Lens, graph: &Graph) -> impl Iterator<Item = (Node, Pos2)> {
    let places =
        (0..).zip(graph.places()).map(move |(node, place)| (node, lens.to_screen(place.position)));
    places.filter(move |&(_, at)| lens.rect.expand(LARGEST_RADIUS).contains(at))
}

impl Lens {
    /// The radius of a graph's nodes, which shrinks with the room that each has.
    pub fn radius(&self, graph: &Graph) -> f32 {
        let spacing = self.zoom * (self.rect.area() / graph.places().len() as f32).sqrt();
        (spacing / 7.5).clamp(1.0, LARGEST_RADIUS)
    }

    /// The node of a graph that a pointer is on.
    pub fn node_at(&self, graph: &Graph, pointer: Pos2) -> Option<Node> {
        let gaps = in_sight(*self, graph).map(|(node, at)| (node, at.distance_sq(pointer)));
        let (node, gap) = gaps.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (gap.sqrt() <= self.radius(graph) + 8.0).then_some(node)
    }

    /// The place among a graph's roads of the one that a pointer is on.
    pub fn road_at(&self, graph: &Graph, pointer: Pos2) -> Option<usize> {
        let at = |node: Node| self.to_screen(graph.places()[node as usize].position);
        let gaps = graph.roads().iter().map(|road| {
            let (along, off) = (at(road.to) - at(road.from), pointer - at(road.from));
            (off - along * (off.dot(along) / along.length_sq()).clamp(0.0, 1.0)).length()
        });
        let near = gaps.enumerate().filter(|&(_, gap)| gap <= 9.0);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
    }
}

/// Returns where each estimate is, if it `shows_estimates`.
pub(super) fn draw(sketch: &Sketch, graph: &Graph, shows_estimates: bool) -> Vec<(Node, Rect)> {
    let (painter, radius) = (&sketch.painter, sketch.lens.radius(graph));
    let entry = |node| sketch.run?.replay.entry(node);
    let all_roads =
        graph.roads().iter().map(|road| (road, sketch.at(road.from), sketch.at(road.to)));
    let seen = all_roads
        .filter(|&(_, a, b)| a != b && sketch.lens.rect.intersects(Rect::from_two_pos(a, b)));
    let mut roads: Vec<_> = seen.take(MOST_ROADS + 1).collect();
    if roads.len() > MOST_ROADS {
        roads.clear();
    }
    for &(_, from, to) in &roads {
        painter.line_segment([from, to], Stroke::new((radius / 8.0).max(1.0), ROAD));
    }
    let way = sketch.way();
    let off_the_way = |(node, _): &(Node, Pos2)| radius >= 4.0 && !way.contains(node);
    for (node, at) in in_sight(sketch.lens, graph).filter(off_the_way) {
        if let Some((parent, Some(fill))) =
            entry(node).and_then(|e| Some((e.parent?, palette::fill(e.state))))
        {
            let (to, stroke) = (sketch.at(parent), Stroke::new((radius / 6.0).max(1.0), fill));
            let towards = (to - at).normalized();
            painter.line_segment([at, to], stroke);
            painter.add(arrowhead(to - towards * radius, towards, radius * 0.8, fill));
        }
    }

    let mut dots = Mesh::default();
    let fill = |node| entry(node).and_then(|entry| palette::fill(entry.state));
    if radius < 4.0 {
        // Enough to fill the pane, however many there are.
        let stride = 1 + (graph.places().len() as f32 / sketch.lens.zoom.powi(2)) as usize / 40_000;
        for (node, at) in in_sight(sketch.lens, graph).step_by(stride) {
            dots.add_colored_rect(
                Rect::from_center_size(at, Vec2::splat(2.0 * radius)),
                fill(node).unwrap_or(ROAD),
            );
        }
        painter.add(dots);
    }
    sketch.draw_way(&way, (radius / 3.0).max(2.0));
    sketch.draw_missed((radius / 4.0).max(2.0));
    // On top of the route, and clear of the parents' arrows at the ends.
    for &(_, from, to) in roads.iter().filter(|(road, ..)| road.one_way) {
        let (towards, length) = ((to - from).normalized(), radius * 0.9);
        painter.add(arrowhead(
            from.lerp(to, 0.68) + towards * length / 2.0,
            towards,
            length,
            QUIET,
        ));
    }
    for (node, at) in in_sight(sketch.lens, graph).filter(|_| radius >= 4.0) {
        painter.circle(
            at,
            radius,
            fill(node).unwrap_or(RAISED),
            (1.5, fill(node).map_or(ROAD, |_| INK)),
        );
    }
    let mut estimates = Vec::new();
    if radius >= LABELS_FROM {
        // The directions in which roads leave each node, for its label to avoid.
        let mut spokes: HashMap<Node, Vec<f32>> = HashMap::new();
        for &(road, from, to) in &roads {
            let cost = painter.layout_no_wrap(
                Rounded(road.cost, 3).to_string(),
                FontId::proportional(12.0),
                QUIET,
            );
            let rect = Rect::from_center_size(from.lerp(to, 0.5), cost.size());
            painter.rect_filled(rect.expand2(vec2(3.0, 0.0)), 7, PANEL);
            painter.galley(rect.min, cost, QUIET);
            spokes.entry(road.from).or_default().push((to - from).angle());
            spokes.entry(road.to).or_default().push((from - to).angle());
        }
        for (node, at) in in_sight(sketch.lens, graph) {
            if let Some(entry) = entry(node) {
                let f = Rounded(entry.f, usize::from(entry.f < 100.0));
                painter.text(
                    at,
                    Align2::CENTER_CENTER,
                    f,
                    FontId::proportional(12.0),
                    palette::ink(entry.state),
                );
            }
            let estimate = graph.places()[node as usize].estimate.unwrap_or(0.0);
            let estimate =
                (shows_estimates && !sketch.problem.ends.contains(&node)).then_some(estimate);
            let away = widest_gap(spokes.remove(&node).unwrap_or_default());
            estimates
                .extend(label(sketch, node, radius + 4.0, away, estimate).map(|rect| (node, rect)));
        }
    }

    let current = sketch.run.and_then(Run::current);
    for (node, width) in [(sketch.pointed, 1.5), (current, 3.0)] {
        node.into_iter().for_each(|node| {
            _ = painter.circle_stroke(sketch.at(node), radius + 2.5, (width, BRIGHT))
        });
    }
    for (end, node) in sketch.problem.ends.into_iter().enumerate().filter(|_| radius < LABELS_FROM)
    {
        sketch.draw_badge(end, sketch.at(node));
    }
    estimates
}

/// The direction that is furthest from all of some angles.
fn widest_gap(mut angles: Vec<f32>) -> Vec2 {
    angles.sort_by(f32::total_cmp);
    angles.extend(angles.first().map(|first| first + std::f32::consts::TAU));
    let widest = angles.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    widest.map_or(Vec2::DOWN, |gap| Vec2::angled(gap[0].midpoint(gap[1])))
}

/// A node's name, `gap` from its centre in the direction `away`. With it go the orc or the
/// treasure, or an estimate, whose place is returned.
fn label(sketch: &Sketch, node: Node, gap: f32, away: Vec2, estimate: Option<f64>) -> Option<Rect> {
    let name =
        sketch.painter.layout_no_wrap(sketch.problem.name(node), FontId::proportional(13.0), TEXT);
    let end = sketch.problem.ends.iter().position(|&end| end == node);
    let icon = if end.is_some() { 20.0 } else { 0.0 };
    let size = name.size() + vec2(icon, if estimate.is_some() { ESTIMATE.y } else { 0.0 });
    let room = sketch.lens.rect.shrink2(size / 2.0 + Vec2::splat(2.0));
    let towards = |away: Vec2| sketch.at(node) + away * (Vec2::splat(gap) + size / 2.0);
    let sideways = vec2(away.x.signum(), 0.0);
    let fits = room.y_range().contains(towards(away).y);
    let centre = towards(if fits { away } else { sideways }).max(room.min).min(room.max);
    let rect = Rect::from_center_size(centre, size);
    let corner = (rect.min + vec2(icon, 0.0)).round();
    let plate = Rect::from_min_size(corner, name.size()).expand2(vec2(2.0, 0.0));
    sketch.painter.rect_filled(plate, 4, PANEL.gamma_multiply(0.8));
    sketch.painter.galley(corner, name, TEXT);
    end.into_iter().for_each(|end| sketch.draw_end(end, rect.min + vec2(8.0, 8.0), 16.0));

    let text = format!("h {}", Rounded(estimate?, 2));
    let rect = Align2::CENTER_BOTTOM.align_size_within_rect(ESTIMATE, rect);
    sketch.painter.rect_filled(rect, 2, RAISED);
    sketch.painter.text(
        rect.center(),
        Align2::CENTER_CENTER,
        text,
        FontId::proportional(13.0),
        TEXT,
    );
    Some(rect)
}
