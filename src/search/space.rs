//! What A* needs to know of a problem, and what it tells of its work.

/// A node's number, below [`Space::node_count`].
pub type Node = u32;

/// A cost in whole units of the space's choosing, so that sums are exact.
pub type Cost = u64;

/// A graph with a goal: anything that [`AStar`](super::AStar) can search.
pub trait Space {
    /// One more than the highest node.
    fn node_count(&self) -> usize;

    /// Calls `visit` with each node one step from `node`, and that step's cost. The search came
    /// from `parent`, which is `node` itself at a start.
    fn neighbours(&self, node: Node, parent: Node, visit: impl FnMut(Node, Cost));

    /// The heuristic h: a guess at the cost from `node` to the goal. The route found is the
    /// cheapest if the guess is never too high.
    fn estimate(&self, node: Node) -> Cost;

    /// Whether the search ends on taking `node` from the open list.
    fn is_goal(&self, node: Node) -> bool;

    /// The cost of a short step. It tunes the open list's speed and never changes a result.
    fn typical_step(&self) -> Cost;

    /// Whether a cheaper way to a closed node opens it again. That can happen only if an estimate
    /// drops by more than the cost of a step.
    fn reopens(&self) -> bool {
        true
    }
}

/// What a search did about a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It was new, and joined the open list.
    Added,
    /// This way to it is cheaper than the one known.
    Improved,
    /// The known way to it stands.
    Skipped,
}

/// Watches a search. `()` watches nothing, and compiles to nothing.
pub trait Observer {
    /// `node` left the open list for the closed list.
    fn closed(&mut self, _node: Node, _g: Cost) {}

    /// The search reached `node` from `parent` at cost `g`. A start is its own parent. The
    /// estimate `h` is 0 for a skipped node, for which none is made.
    fn reached(&mut self, _node: Node, _parent: Node, _g: Cost, _h: Cost, _outcome: Outcome) {}
}

impl Observer for () {}
