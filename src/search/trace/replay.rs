//! The open and closed lists at any step of a trace.

use super::{Action, Change, State, Trace};
use crate::search::{Algorithm, Cost, Node, family::INFINITE};

/// A node's line in the open or the closed list.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// The node.
    pub node: Node,
    /// What the open list is ordered by: `g + h`, or for greedy search `h` alone.
    pub f: f64,
    /// The cost of the best known way to it. Breadth-first search counts steps instead.
    pub g: f64,
    /// The weighted estimate of the way on.
    pub h: f64,
    /// For LPA* and D* Lite, the cost that the node has passed on and the best that its neighbours
    /// offer it. Either may be infinite, and the lower is `g` above.
    pub g_and_rhs: Option<[f64; 2]>,
    /// The node before it on that way, unless the search began here.
    pub parent: Option<Node>,
    /// Which list it is on.
    pub state: State,
}

/// A [`Trace`] stopped at one of its steps. Moving costs only the changes in between.
///
/// ```
/// use orcstar::{Grid, Snapshot, Tile, search::{Algorithm, Replay}};
///
/// let map = Snapshot::of(&Grid::new(5, 5)?);
/// let (_, trace) = map.trace(Tile::new(0, 0), Tile::new(4, 4), &Algorithm::Dijkstra.into());
/// let mut replay = Replay::new(trace);
/// replay.seek(1);
/// assert_eq!((replay.closed().count(), replay.open().len()), (1, 3));
/// # Ok::<(), orcstar::grid::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    pub(super) trace: Trace,
    step: usize,
    /// Each node's last change up to this step.
    latest: Vec<u32>,
    /// Each node's state, apart so that drawing a whole map reads little memory.
    states: Vec<State>,
    /// A bit for each node on the open list.
    open: Vec<u64>,
    closed_count: usize,
}

impl Replay {
    /// Starts at step 0.
    pub fn new(trace: Trace) -> Self {
        let (count, setup) = (trace.node_count, trace.changes_of(0));
        let (latest, states) = (vec![0; count], vec![State::Unseen; count]);
        let open = vec![0; count.div_ceil(64)];
        let mut replay = Self { trace, step: 0, latest, states, open, closed_count: 0 };
        setup.for_each(|index| replay.show(replay.trace.changes[index].node, index));
        replay
    }

    /// What it plays.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// The step that was made last.
    pub fn step(&self) -> usize {
        self.step
    }

    /// Goes forwards or back to a step, or to the last if there are fewer.
    pub fn seek(&mut self, step: usize) {
        let step = step.min(self.trace.last_step());
        let (done, wanted) =
            (self.trace.changes_of(self.step).end, self.trace.changes_of(step).end);
        for index in done..wanted {
            self.show(self.trace.changes[index].node, index);
        }
        for index in (wanted..done).rev() {
            let Change { node, previous, .. } = self.trace.changes[index];
            self.show(node, previous as usize);
        }
        self.step = step;
    }

    #[inline]
    fn show(&mut self, node: Node, change: usize) {
        let (node, state) = (node as usize, self.trace.changes[change].state);
        let old = std::mem::replace(&mut self.states[node], state);
        self.latest[node] = change as u32;
        self.closed_count += usize::from(state == State::Closed);
        self.closed_count -= usize::from(old == State::Closed);
        let (word, bit) = (&mut self.open[node / 64], node % 64);
        *word = *word & !(1 << bit) | u64::from(matches!(state, State::Open | State::Stale)) << bit;
    }

    /// The state of every node.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// What the search knows of a node, unless it is unseen.
    pub fn entry(&self, node: Node) -> Option<Entry> {
        let change = &self.trace.changes[*self.latest.get(node as usize)? as usize];
        (change.state != State::Unseen).then(|| self.trace.entry(change))
    }

    /// The node that this step took from the open list.
    pub fn current(&self) -> Option<Node> {
        self.trace.taken_at(self.step)
    }

    /// The best known way from a node back to where the search began, both included.
    pub fn way_back(&self, node: Node) -> impl Iterator<Item = Node> {
        let parents = std::iter::successors(Some(node), |&node| self.entry(node)?.parent);
        // Half-way through a repair, parents can lead in a circle.
        let mut seen = std::collections::HashSet::new();
        parents.take_while(move |&node| seen.insert(node))
    }

    /// The lines that this step wrote, in order.
    pub fn changed(&self) -> impl Iterator<Item = Entry> {
        self.trace.changes[self.trace.changes_of(self.step)].iter().map(|c| self.trace.entry(c))
    }

    /// The neighbours to which this step found no better way.
    pub fn skipped(&self) -> &[Node] {
        self.trace.skips_of(self.step)
    }

    /// The open list: first the node that the next step takes, then the others by f.
    pub fn open(&self) -> Vec<Entry> {
        let mut lines: Vec<&Change> = Vec::new();
        for (index, &word) in self.open.iter().enumerate().filter(|(_, word)| **word != 0) {
            let nodes = (0..64).filter(|bit| word >> bit & 1 != 0).map(|bit| index * 64 + bit);
            lines.extend(nodes.map(|node| &self.trace.changes[self.latest[node] as usize]));
        }
        let next = self.trace.taken_at(self.step + 1);
        lines.sort_unstable_by_key(|line| {
            (Some(line.node) != next, self.trace.priority(line), line.h, line.node)
        });
        lines.into_iter().map(|line| self.trace.entry(line)).collect()
    }

    /// The closed list, the newest first.
    pub fn closed(&self) -> impl Iterator<Item = Entry> {
        let still_closed = (1..=self.step).rev().filter_map(|step| {
            let Action::Close(node) = self.trace.steps[step].action else { return None };
            let change = self.trace.changes_of(step).start;
            (self.latest[node as usize] as usize == change).then(|| &self.trace.changes[change])
        });
        still_closed.take(self.closed_count).map(|change| self.trace.entry(change))
    }

    /// The length of the closed list.
    pub fn closed_count(&self) -> usize {
        self.closed_count
    }
}

impl Trace {
    #[inline]
    fn priority(&self, change: &Change) -> Cost {
        if self.algorithm == Algorithm::Greedy { change.h } else { change.g + change.h }
    }

    #[inline]
    pub(super) fn entry(&self, change: &Change) -> Entry {
        let &Change { node, parent, g, h, higher, state, .. } = change;
        let real = |cost| if cost == INFINITE { f64::INFINITY } else { cost as f64 * self.unit };
        let g_and_rhs = self.algorithm.has_rhs().then(|| match state {
            State::Open => [higher, g].map(real),
            State::Stale => [g, higher].map(real),
            _ => [real(g); 2],
        });
        let [f, g, h] = [self.priority(change), g, h].map(real);
        Entry { node, f, g, h, g_and_rhs, parent: (parent != node).then_some(parent), state }
    }
}

#[cfg(feature = "lesson")]
impl Entry {
    /// The headings of a table of one algorithm's lines.
    pub(crate) fn headings(algorithm: Algorithm) -> &'static [&'static str] {
        if algorithm.has_rhs() { &["key", "g", "rhs", "h"] } else { &["f", "g", "h"] }
    }

    /// Its numbers, under those headings.
    pub(crate) fn numbers(&self) -> Vec<f64> {
        match self.g_and_rhs {
            Some([g, rhs]) => vec![self.f, g, rhs, self.h],
            None => vec![self.f, self.g, self.h],
        }
    }
}
