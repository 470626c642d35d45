//! A* and its relatives. Take a [`Snapshot`] of a grid, and ask it for a [`Route`].

mod astar;
mod auto;
mod family;
mod flow;
mod graph;
mod hubs;
mod jumps;
mod landmarks;
mod nodes;
mod open_list;
mod options;
mod route;
mod snapshot;
mod space;
mod tiles;
mod trace;

pub use astar::AStar;
pub use family::{Distances, GraphRoute, Replanner};
pub use flow::{Flow, FlowField};
pub use graph::{Graph, GraphError, Place, Road};
pub use options::{Algorithm, Diagonal, Heuristic, Moves, Options, UnknownName};
pub use route::{NoRoute, Route};
pub use snapshot::Snapshot;
use snapshot::Wanted;
pub use space::{Cost, Node, Observer, Outcome, Space};
pub use trace::{Entry, Replay, State, Trace};
#[cfg(any(feature = "cli", feature = "game"))]
pub(crate) use trace::{Rounded, excess};
