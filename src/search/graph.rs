//! A weighted graph of named places joined by roads.

use super::{Heuristic, Node};
use glam::Vec2;
use std::{collections::HashMap, ops::RangeInclusive};

/// A node of a [`Graph`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// Its name, which no other has.
    pub name: String,
    /// Where it is drawn, with y growing downwards. Distance heuristics measure from here.
    pub position: Vec2,
    /// A guess at the cost from here to the goal, for [`Heuristic::Estimates`]. `None` counts as 0.
    pub estimate: Option<f64>,
}

/// An edge of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Road {
    /// One end.
    pub from: Node,
    /// The other end.
    pub to: Node,
    /// The cost of taking it, within [`Graph::COSTS`].
    pub cost: f64,
    /// Whether it leads only from `from` to `to`.
    pub one_way: bool,
}

/// Why a graph refuses an addition.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// The name is empty or has a control character.
    #[error("a node's name must be one line of text, not {0:?}")]
    Name(String),
    /// Another node has this name.
    #[error("two nodes are called {0}")]
    Duplicate(String),
    /// A coordinate of this node is not a number within a billion of zero.
    #[error("the x and y of {0} must be numbers from -1e9 to 1e9")]
    Position(String),
    /// The road between these nodes has a cost outside [`Graph::COSTS`].
    #[error("the road from {from} to {to} costs {cost}, but a cost must be from 0.001 to 1e9")]
    Cost {
        /// The name of one end.
        from: String,
        /// The name of the other.
        to: String,
        /// The cost refused.
        cost: f64,
    },
    /// This node's estimate is negative, too large or not a number.
    #[error("the estimate of {0} is {1}, but it must be from 0 to 1e15")]
    Estimate(String, f64),
    /// The graph has no node of this number.
    #[error("the graph has no node {0}")]
    NoNode(Node),
}

/// Named places and the roads between them. Nodes are numbered from 0 as they are added. For a
/// graph that lives in your own types, implement [`Space`](super::Space) instead.
///
/// ```
/// use orcstar::search::{Graph, Options, Road};
///
/// let mut graph = Graph::default();
/// let camp = graph.add_node("Camp", [0.0, 0.0])?;
/// let ford = graph.add_node("Ford", [4.0, 3.0])?;
/// graph.add_road(Road { from: camp, to: ford, cost: 6.0, one_way: false })?;
/// assert_eq!(graph.route(ford, camp, &Options::default())?.cost, 6.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    places: Vec<Place>,
    numbers: HashMap<String, Node>,
    roads: Vec<Road>,
    pub(super) leaving: Vec<Vec<(Node, f64)>>,
    pub(super) arriving: Vec<Vec<(Node, f64)>>,
    pub(super) total_cost: f64,
    /// For each of the [`DISTANCES`], the most of it that any road covers for a cost of 1.
    top_speeds: [f64; 4],
}

const DISTANCES: [Heuristic; 4] =
    [Heuristic::Octile, Heuristic::Manhattan, Heuristic::Euclidean, Heuristic::Chebyshev];

impl Graph {
    /// The costs that a road may have.
    pub const COSTS: RangeInclusive<f64> = 0.001..=1e9;

    /// Adds a place, and returns its number.
    pub fn add_node(&mut self, name: &str, position: impl Into<Vec2>) -> Result<Node, GraphError> {
        let (name, position) = (name.to_owned(), position.into());
        if name.is_empty() || name.contains(char::is_control) {
            return Err(GraphError::Name(name));
        } else if self.numbers.contains_key(&name) {
            return Err(GraphError::Duplicate(name));
        } else if !position.abs().cmple(Vec2::splat(1e9)).all() {
            return Err(GraphError::Position(name));
        }
        let node = self.places.len() as Node;
        self.numbers.insert(name.clone(), node);
        self.places.push(Place { name, position, estimate: None });
        self.leaving.push(Vec::new());
        self.arriving.push(Vec::new());
        Ok(node)
    }

    /// Joins two places.
    pub fn add_road(&mut self, road: Road) -> Result<(), GraphError> {
        let (from, to, cost) = (self.place(road.from)?, self.place(road.to)?, road.cost);
        if !Self::COSTS.contains(&cost) {
            return Err(GraphError::Cost { from: from.name.clone(), to: to.name.clone(), cost });
        }
        let speeds = DISTANCES.map(|kind| distance(kind, from.position, to.position) / cost);
        self.top_speeds = std::array::from_fn(|kind| self.top_speeds[kind].max(speeds[kind]));
        let back = (!road.one_way).then_some((road.to, road.from));
        // A road that leads nowhere never helps, and to a search it looks like being at the start.
        for (from, to) in [(road.from, road.to)].into_iter().chain(back).filter(|(a, b)| a != b) {
            self.leaving[from as usize].push((to, cost));
            self.arriving[to as usize].push((from, cost));
        }
        self.total_cost += cost;
        self.roads.push(road);
        Ok(())
    }

    /// Gives a place its guess at the cost to the goal.
    pub fn set_estimate(&mut self, node: Node, estimate: f64) -> Result<(), GraphError> {
        let name = &self.place(node)?.name;
        if !(0.0..=1e15).contains(&estimate) {
            return Err(GraphError::Estimate(name.clone(), estimate));
        }
        self.places[node as usize].estimate = Some(estimate);
        Ok(())
    }

    /// Every place, in the order of their numbers.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// Every road.
    pub fn roads(&self) -> &[Road] {
        &self.roads
    }

    /// The node of exactly this name.
    pub fn node(&self, name: &str) -> Option<Node> {
        self.numbers.get(name).copied()
    }

    fn place(&self, node: Node) -> Result<&Place, GraphError> {
        self.places.get(node as usize).ok_or(GraphError::NoNode(node))
    }

    /// A heuristic's guess at the cost between two nodes. A distance is priced as the road that
    /// covers it most cheaply, so it never overestimates, whatever the scale of the drawing.
    #[inline]
    pub(super) fn guess(&self, heuristic: Heuristic, from: Node, to: Node) -> f64 {
        let (here, there) = (&self.places[from as usize], &self.places[to as usize]);
        match DISTANCES.iter().position(|&kind| kind == heuristic) {
            Some(kind) if self.top_speeds[kind] > 0.0 => {
                distance(heuristic, here.position, there.position) / self.top_speeds[kind]
            }
            None if heuristic == Heuristic::Estimates && from != to => here.estimate.unwrap_or(0.0),
            _ => 0.0,
        }
    }
}

#[inline]
fn distance(kind: Heuristic, from: Vec2, to: Vec2) -> f64 {
    let span = (to.as_dvec2() - from.as_dvec2()).abs();
    match kind {
        Heuristic::Manhattan => span.element_sum(),
        Heuristic::Chebyshev => span.max_element(),
        Heuristic::Octile => span.max_element() + span.min_element() * (2f64.sqrt() - 1.0),
        _ => span.length(),
    }
}
