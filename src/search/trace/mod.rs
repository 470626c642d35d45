//! A record of a search's steps, which a [`Replay`] plays in both directions.

#[cfg(feature = "game")]
mod pseudocode;
mod recorder;
mod replay;
mod sentence;

pub(super) use recorder::Recorder;
pub use replay::{Entry, Replay};
pub(crate) use sentence::Rounded;
#[cfg(feature = "lesson")]
pub(crate) use sentence::excess;

use super::{Algorithm, Cost, Node};
use std::ops::Range;

/// All that one search did. On a grid, the node of a tile is `y * width + x`.
#[derive(Clone, Debug)]
pub struct Trace {
    algorithm: Algorithm,
    /// The node that the search was looking for.
    target: Option<Node>,
    node_count: usize,
    /// The real cost of one whole unit.
    unit: f64,
    steps: Vec<Step>,
    changes: Vec<Change>,
    skips: Vec<Node>,
    /// Where a bidirectional search's halves met: in which step, at which node and at what cost.
    meetings: Vec<(usize, Node, Cost)>,
    cut_short: bool,
}

/// Where a node is in a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// No way to it is known.
    #[default]
    Unseen,
    /// On the open list or, for IDA*, the stack.
    Open,
    /// On the open list of an incremental search, because the way to it became dearer.
    Stale,
    /// IDA* reached it, but its f is past this pass's bound.
    PastBound,
    /// On the closed list.
    Closed,
    /// Known from before: from an earlier search or, for IDA*, an earlier pass.
    Kept,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    action: Action,
    /// Where its changes and its skipped neighbours end. They begin where the last step's ended.
    changes_end: u32,
    skips_end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Begin,
    Resume,
    Deepen { bound: Cost },
    Close(Node),
    Raise(Node),
}

/// One node's new line in the lists.
#[derive(Clone, Copy, Debug, Default)]
struct Change {
    node: Node,
    parent: Node,
    g: Cost,
    h: Cost,
    /// Of an incremental search's g and rhs, the one that `g` is not.
    higher: Cost,
    /// The change to the same node that this one replaced, so that it can be undone. Change 0 is
    /// a blank, which stands for none.
    previous: u32,
    state: State,
    improved: bool,
}

impl Trace {
    /// The number of the last step. Step 0 sets the search up.
    pub fn last_step(&self) -> usize {
        self.steps.len() - 1
    }

    /// Whether the search went on after the record had reached its limit of about 110 MB.
    pub fn is_cut_short(&self) -> bool {
        self.cut_short
    }

    /// The search that it is of.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    fn meeting_at(&self, step: usize) -> Option<(Node, Cost)> {
        self.meetings.iter().rfind(|it| it.0 == step).map(|&(_, node, cost)| (node, cost))
    }

    fn changes_of(&self, step: usize) -> Range<usize> {
        let start = step.checked_sub(1).map_or(1, |before| self.steps[before].changes_end);
        start as usize..self.steps[step].changes_end as usize
    }

    fn skips_of(&self, step: usize) -> &[Node] {
        let start = step.checked_sub(1).map_or(0, |before| self.steps[before].skips_end);
        &self.skips[start as usize..self.steps[step].skips_end as usize]
    }

    /// The node that a step took from the open list.
    fn taken_at(&self, step: usize) -> Option<Node> {
        match self.steps.get(step)?.action {
            Action::Close(node) | Action::Raise(node) => Some(node),
            _ => None,
        }
    }
}
