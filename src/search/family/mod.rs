//! A*'s relatives, and the choice between them. Each searches any [`Space`].

mod bfs;
mod bidirectional;
mod d_star;
mod distances;
mod greedy;
mod ida_star;
mod keyed_queue;
mod lpa_star;
mod on_graph;
mod on_grid;
mod replanner;
mod ruled_tiles;

pub use {distances::Distances, on_graph::GraphRoute, replanner::Replanner};

use super::{AStar, Algorithm, Cost, NoRoute, Node, Observer, Options, Space};
use {d_star::DStar, distances::Everywhere, lpa_star::LpaStar};

/// The cost of a node to which no way is known.
pub(super) const INFINITE: Cost = Cost::MAX;

/// A space whose steps can be followed backwards, which repairing a search needs.
pub(super) trait TwoWay: Space {
    /// Calls `visit` with each node from which one step leads to `node`, and that step's cost.
    fn arrivals(&self, node: Node, visit: impl FnMut(Node, Cost));
}

/// Where a node stands after an incremental search has thought again about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// On the open list, with a cost to pass on.
    Open,
    /// On the open list, because the way to it became dearer.
    Stale,
    /// Off the open list, with a cost that holds.
    Settled,
}

/// Watches what A* never does.
pub(super) trait Watcher: Observer {
    /// The two halves of a bidirectional search met at `node`, for the cheapest route so far.
    fn met(&mut self, _node: Node, _cost: Cost) {}

    /// IDA* starts again with a higher bound on f.
    fn deepened(&mut self, _bound: Cost) {}

    /// IDA* reached `node`, but its f is past the bound.
    fn put_off(&mut self, _node: Node, _parent: Node, _g: Cost, _h: Cost) {}

    /// An incremental search carries on. Calling `report` tells [`Self::revised`] of a node.
    fn resumed(&mut self, _report: impl Fn(Node, &mut Self)) {}

    /// An incremental search took a [`Standing::Stale`] node from the open list.
    fn raised(&mut self, _node: Node) {}

    /// An incremental search thought again about `node`. It has two costs for it, of which it goes
    /// by the first and lower. Either may be [`INFINITE`].
    fn revised(&mut self, _node: Node, _parent: Node, _costs: [Cost; 2], _h: Cost, _: Standing) {}
}

impl Watcher for () {}

/// The nodes of a route, from where the search ended back to where it began.
pub(super) struct Found {
    pub way_back: Vec<Node>,
    pub expanded: usize,
}

/// Runs the chosen algorithm from `source` to `target`, the goal of `space`. For a backward
/// algorithm the caller has turned the problem round.
pub(super) async fn search(
    space: &impl TwoWay,
    (source, target): (Node, Node),
    options: &Options,
    watcher: &mut impl Watcher,
) -> Result<Found, NoRoute> {
    let found = match options.algorithm {
        Algorithm::Bfs => bfs::search(space, source, watcher).await,
        Algorithm::Greedy => greedy::search(space, source, watcher).await,
        Algorithm::Bidirectional => bidirectional::search(space, [source, target], watcher).await,
        Algorithm::IdaStar => {
            return ida_star::search(space, source, options.budget, watcher).await;
        }
        Algorithm::LpaStar | Algorithm::DStarLite => {
            LpaStar::new(space, source, watcher).search(space, target, watcher).await
        }
        Algorithm::DStar => DStar::new(space, source, watcher).search(space, target, watcher).await,
        // These differ only in the space's estimates.
        Algorithm::Auto | Algorithm::AStar | Algorithm::WeightedAStar | Algorithm::Dijkstra => {
            astar(space, source, watcher).await
        }
        Algorithm::Jps => return Err(NoRoute::Unsuited("jump point search needs a grid")),
    };
    found.ok_or(NoRoute::Sealed)
}

async fn astar(space: &impl Space, start: Node, observer: &mut impl Observer) -> Option<Found> {
    let mut astar = AStar::lend();
    let goal = astar.search_in_slices(space, &[start], observer).await?;
    Some(Found { way_back: astar.way_back(goal).collect(), expanded: astar.expanded() })
}

/// Multiplies an estimate, in whole numbers so that equal routes still tie.
#[inline]
pub(super) fn weighted(estimate: Cost, weight: f64) -> Cost {
    let product = (u128::from(estimate) * u128::from((weight * 65_536.0) as u32)) >> 16;
    product.min(u128::from(INFINITE / 8)) as Cost
}

/// Follows parents from `node` to the one that is its own parent.
fn way_back(node: Node, parent: impl Fn(Node) -> Node) -> Vec<Node> {
    std::iter::successors(Some(node), |&node| Some(parent(node)).filter(|&next| next != node))
        .collect()
}

/// A cost for each node, [`INFINITE`] at first. They are stored inverted, because zeros are
/// allocated untouched: a short search on a huge map pays only for the pages that it uses.
#[derive(Clone, Debug)]
struct Costs(Vec<Cost>);

impl Costs {
    fn new(count: usize) -> Self {
        Self(vec![!INFINITE; count])
    }

    #[inline]
    fn of(&self, node: Node) -> Cost {
        !self.0[node as usize]
    }

    #[inline]
    fn set(&mut self, node: Node, cost: Cost) {
        self.0[node as usize] = !cost;
    }
}
