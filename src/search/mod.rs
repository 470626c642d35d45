//! A* and its relatives. Take a [`Snapshot`] of a grid, and ask it for a [`Route`].

mod astar;
mod auto;
#[cfg(feature = "plugin")]
mod detour;
mod family;
mod flood;
#[cfg(feature = "plugin")]
mod floor_floods;
#[cfg(feature = "plugin")]
mod floors;
mod flow;
mod graph;
mod jumps;
#[cfg(feature = "cli")]
mod links;
mod nearest;
mod nodes;
mod open_list;
mod options;
#[cfg(feature = "plugin")]
mod plugin_queries;
mod route;
#[cfg(feature = "plugin")]
mod site;
mod snapshot;
mod space;
mod tables;
mod tiles;
#[cfg_attr(not(feature = "plugin"), expect(dead_code, reason = "only the plugin has crowds"))]
mod tolls;
mod trace;

pub use astar::AStar;
pub use family::{Distances, GraphRoute, Replanner};
#[cfg(feature = "plugin")]
pub(crate) use floors::{Floors, Hop};
pub(crate) use flow::Ground;
pub use flow::{Flow, FlowField};
pub use graph::{Graph, GraphError, Place, Road};
pub use options::{Algorithm, Diagonal, Heuristic, Moves, Options, UnknownName};
#[cfg(feature = "plugin")]
pub(crate) use plugin_queries::{AreaFlood, FEW_STARTS, tiles_of};
pub use route::{NoRoute, Route};
pub use snapshot::Snapshot;
pub use space::{Cost, Node, Observer, Outcome, Space};
pub(crate) use tables::Tables;
#[doc(hidden)]
pub use tolls::Barrier;
pub(crate) use tolls::Prices;
pub use trace::{Entry, Replay, State, Trace};
#[cfg(feature = "lesson")]
pub(crate) use trace::{Rounded, excess};
#[cfg(feature = "plugin")]
pub(crate) use {
    site::Spot,
    tolls::{Obstruction, Tolls},
};
