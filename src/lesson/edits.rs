//! Changing a problem. Every change leaves it valid, with both ends on open ground.

use super::problem::{Map, Problem, serial};
use crate::{
    grid::Tile,
    level::{GraphFile, Level, MarkerKind, Symbol, Terrain},
    search::{Graph, Node, Place, Road},
};
use glam::Vec2;
use std::sync::Arc;

/// One change to a graph. A road goes by its place in [`Graph::roads`].
#[derive(Clone, Debug, PartialEq)]
pub enum GraphEdit {
    /// Adds a node here, with the next free letter for its name.
    Add(Vec2),
    /// Puts a node elsewhere.
    Move(Node, Vec2),
    /// Gives it another name.
    Rename(Node, String),
    /// Gives it another estimate.
    Estimate(Node, f64),
    /// Takes it away with its roads.
    Remove(Node),
    /// Adds a road that costs about what others of its length do, unless the two have one.
    Join(Node, Node),
    /// Puts another in a road's place, or none.
    Road(usize, Option<Road>),
}

impl Problem {
    /// An empty meadow to paint on.
    pub fn new_grid() -> Self {
        let mut level = Level::new(20, 11).expect("it is small");
        level.paint([Tile::new(17, 5)], Symbol::Marker(MarkerKind::Treasure));
        Self::of_level(&level, Some(Tile::new(2, 5)))
    }

    /// A start and a goal to build a graph between.
    pub fn new_graph() -> Self {
        let mut graph = Graph::default();
        for (name, position) in [("Start", [0.0, 0.0]), ("Goal", [12.0, 5.0])] {
            graph.add_node(name, position).expect("the names differ");
        }
        Self::of_graph(&GraphFile { name: None, hint: None, graph, start: None, goal: None })
    }

    /// Moves the start (0) or the goal (1), unless onto a blocked tile.
    pub fn move_end(&mut self, end: usize, node: Node) {
        if self.grid().is_none_or(|grid| grid.is_open(self.tile(node))) {
            self.ends[end] = node;
        }
    }

    /// Lays terrain on some tiles, but none that blocks under the start or the goal.
    pub fn paint(&mut self, tiles: impl IntoIterator<Item = Tile>, terrain: Terrain) {
        let ends = self.ends.map(|end| self.tile(end));
        let Map::Tiles(level) = &mut self.map else { return };
        let is_open = level.legend().cost(terrain).is_some();
        let tiles = tiles.into_iter().filter(|tile| is_open || !ends.contains(tile));
        if Arc::make_mut(level).paint(tiles, Symbol::Terrain(terrain)) {
            self.revision = serial();
        }
    }

    /// Changes a graph, or says why it can't be changed so.
    pub fn build(&mut self, edit: GraphEdit) -> Result<(), String> {
        let Some(old) = self.graph() else { return Ok(()) };
        let (mut places, mut roads) = (old.places().to_vec(), old.roads().to_vec());
        let mut ends = self.ends;
        match edit {
            GraphEdit::Add(position) => {
                places.push(Place { name: free_letter(old), position, estimate: None })
            }
            GraphEdit::Move(node, position) => places[node as usize].position = position,
            GraphEdit::Rename(node, name) => places[node as usize].name = name.trim().into(),
            GraphEdit::Estimate(node, estimate) => places[node as usize].estimate = Some(estimate),
            GraphEdit::Remove(node) if ends.contains(&node) => {
                return Err(
                    "A route needs both its ends. Move this one to another node first.".into()
                );
            }
            GraphEdit::Remove(node) => {
                places.remove(node as usize);
                roads.retain(|road| road.from != node && road.to != node);
                let numbers = roads.iter_mut().flat_map(|road| [&mut road.from, &mut road.to]);
                numbers.chain(&mut ends).for_each(|it| *it -= Node::from(*it > node));
            }
            GraphEdit::Join(from, to) if from == to || road_between(old, from, to).is_some() => {}
            GraphEdit::Join(from, to) => {
                roads.push(Road { from, to, cost: likely_cost(old, from, to), one_way: false })
            }
            GraphEdit::Road(place, road) => _ = roads.splice(place..=place, road),
        }
        if (&*places, &*roads) != (old.places(), old.roads()) {
            let graph = assemble(&places, &roads).map_err(|error| error.to_string())?;
            *self = Self { map: Map::Graph(Arc::new(graph)), ends, revision: serial() };
        }
        Ok(())
    }

    /// The place among a graph's roads of one that joins two nodes, either way.
    pub fn road_between(&self, a: Node, b: Node) -> Option<usize> {
        road_between(self.graph()?, a, b)
    }
}

fn road_between(graph: &Graph, a: Node, b: Node) -> Option<usize> {
    graph.roads().iter().position(|road| [(a, b), (b, a)].contains(&(road.from, road.to)))
}

fn assemble(places: &[Place], roads: &[Road]) -> Result<Graph, crate::search::GraphError> {
    let mut graph = Graph::default();
    for place in places {
        let node = graph.add_node(&place.name, place.position)?;
        place.estimate.into_iter().try_for_each(|estimate| graph.set_estimate(node, estimate))?;
    }
    roads.iter().try_for_each(|&road| graph.add_road(road))?;
    Ok(graph)
}

/// A to Z, then A2 to Z2, and so on.
fn free_letter(graph: &Graph) -> String {
    let numbers = [String::new()].into_iter().chain((2..).map(|number: u32| number.to_string()));
    let mut names = numbers.flat_map(|number| ('A'..='Z').map(move |it| format!("{it}{number}")));
    names.find(|name| graph.node(name).is_none()).expect("there is no end to the names")
}

fn likely_cost(graph: &Graph, from: Node, to: Node) -> f64 {
    let at = |node: Node| graph.places()[node as usize].position;
    let length = |from, to| f64::from(at(from).distance(at(to)));
    let costs: f64 = graph.roads().iter().map(|road| road.cost).sum();
    let lengths: f64 = graph.roads().iter().map(|road| length(road.from, road.to)).sum();
    let rate = if lengths > 0.0 { costs / lengths } else { 1.0 };
    (length(from, to) * rate).round().clamp(1.0, *Graph::COSTS.end())
}
