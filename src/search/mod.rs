//! A* and its relatives. Take a [`Snapshot`] of a grid, and ask it for a [`Route`].

mod astar;
mod auto;
mod family;
mod flow;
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

pub use astar::AStar;
pub use family::Replanner;
pub use flow::{Flow, FlowField};
pub use options::{Algorithm, Diagonal, Heuristic, Moves, Options, UnknownName};
pub use route::{NoRoute, Route};
pub use snapshot::Snapshot;
use snapshot::Wanted;
pub use space::{Cost, Node, Observer, Outcome, Space};
