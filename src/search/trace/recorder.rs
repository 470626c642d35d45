//! The observer that writes a trace.

use super::{Action, Change, State, Step, Trace};
use crate::grid::{Grid, Padded, Tile, Unpadded};
use crate::search::family::{INFINITE, Standing, Watcher};
use crate::search::{Algorithm, Cost, Node, Observer, Outcome};

/// Enough for Dijkstra's search of every tile of 512×512, twice over.
const MOST_CHANGES: usize = 2_000_000;
const MOST_SKIPS: usize = 4 * MOST_CHANGES;
/// Room is set aside for a search of all of a map of up to this many nodes.
const ROOMY_UP_TO: usize = 512 * 512;

pub struct Recorder {
    trace: Trace,
    /// The step that is being written.
    action: Action,
    /// Each node's last change.
    latest: Vec<u32>,
    /// The first change of IDA*'s current pass.
    pass_start: usize,
    /// A grid, with its searches' numbering and the trace's.
    grid: Option<(Grid, Padded, Unpadded)>,
}

impl Recorder {
    pub fn on_graph(node_count: usize) -> Self {
        // Moving a list of megabytes as it grows would make one slice take a whole frame.
        let room = node_count.min(ROOMY_UP_TO);
        let mut changes = Vec::with_capacity(4 * room);
        changes.push(Change::default());
        let trace = Trace {
            algorithm: Algorithm::Auto,
            target: None,
            node_count,
            unit: 1.0,
            steps: Vec::with_capacity(room),
            changes,
            skips: Vec::with_capacity(8 * room),
            meetings: Vec::new(),
            cut_short: false,
        };
        Self {
            trace,
            action: Action::Begin,
            latest: vec![0; node_count],
            pass_start: 1,
            grid: None,
        }
    }

    pub fn on_grid(grid: &Grid) -> Self {
        let (width, height) = (grid.width(), grid.height());
        let (padded, unpadded) = (Padded::new(width, height), Unpadded::new(width, height));
        Self { grid: Some((grid.clone(), padded, unpadded)), ..Self::on_graph(unpadded.count()) }
    }

    /// The number that the trace gives a tile of the grid.
    pub fn node(&self, tile: Tile) -> Option<Node> {
        let (grid, _, unpadded) = self.grid.as_ref()?;
        grid.contains(tile).then(|| unpadded.node(tile))
    }

    /// `unit` is the real cost of one of the search's whole units.
    pub fn finish(mut self, algorithm: Algorithm, target: Option<Node>, unit: f64) -> Trace {
        self.next_step(Action::Begin);
        self.trace.steps.shrink_to_fit();
        self.trace.changes.shrink_to_fit();
        self.trace.skips.shrink_to_fit();
        let unit = if algorithm == Algorithm::Bfs { 1.0 } else { unit };
        Trace { algorithm, target, unit, ..self.trace }
    }

    #[inline]
    fn renumbered(&self, node: Node) -> Node {
        self.grid.as_ref().map_or(node, |(_, padded, unpadded)| unpadded.node(padded.tile(node)))
    }

    /// Ends the step being written. Returns whether there is room for another.
    fn next_step(&mut self, action: Action) -> bool {
        let Trace { steps, changes, skips, cut_short, .. } = &mut self.trace;
        if !*cut_short {
            let (changes_end, skips_end) = (changes.len() as u32, skips.len() as u32);
            steps.push(Step { action: self.action, changes_end, skips_end });
            self.action = action;
            let is_full = changes.len() > MOST_CHANGES || skips.len() > MOST_SKIPS;
            *cut_short = is_full && action != Action::Begin;
        }
        !*cut_short
    }

    #[inline]
    fn write(&mut self, change: Change) {
        let next = self.trace.changes.len() as u32;
        let previous = std::mem::replace(&mut self.latest[change.node as usize], next);
        self.trace.changes.push(Change { previous, ..change });
    }

    #[inline]
    fn note(&mut self, [node, parent]: [Node; 2], g: Cost, h: Cost, state: State, improved: bool) {
        if !self.trace.cut_short {
            let (node, parent) = (self.renumbered(node), self.renumbered(parent));
            // An offer lowers only the rhs, and leaves the g that the node had.
            let higher = match self.line_of(node) {
                Change { state: State::Unseen, .. } => INFINITE,
                Change { state: State::Open, higher, .. } => higher,
                Change { g, .. } => g,
            };
            self.write(Change { node, parent, g, h, higher, previous: 0, state, improved });
        }
    }

    fn line_of(&self, node: Node) -> Change {
        Change { node, improved: false, ..self.trace.changes[self.latest[node as usize] as usize] }
    }
}

impl Observer for Recorder {
    fn closed(&mut self, node: Node, g: Cost) {
        let node = self.renumbered(node);
        if self.next_step(Action::Close(node)) {
            self.write(Change { g, state: State::Closed, ..self.line_of(node) });
        }
    }

    #[inline]
    fn reached(&mut self, node: Node, parent: Node, g: Cost, h: Cost, outcome: Outcome) {
        match outcome {
            Outcome::Skipped if self.trace.cut_short => {}
            Outcome::Skipped => self.trace.skips.push(self.renumbered(node)),
            _ => self.note([node, parent], g, h, State::Open, outcome == Outcome::Improved),
        }
    }
}

impl Watcher for Recorder {
    fn met(&mut self, node: Node, cost: Cost) {
        self.trace.meetings.push((self.trace.steps.len(), self.renumbered(node), cost));
    }

    fn deepened(&mut self, bound: Cost) {
        if self.action == Action::Begin {
            self.action = Action::Deepen { bound };
        } else if self.next_step(Action::Deepen { bound }) {
            for index in self.pass_start..self.trace.changes.len() {
                let line = self.line_of(self.trace.changes[index].node);
                if line.state != State::Kept {
                    self.write(Change { state: State::Kept, ..line });
                }
            }
            self.pass_start = self.trace.changes.len();
        }
    }

    fn put_off(&mut self, node: Node, parent: Node, g: Cost, h: Cost) {
        self.note([node, parent], g, h, State::PastBound, false);
    }

    fn resumed(&mut self, report: impl Fn(Node, &mut Self)) {
        self.action = Action::Resume;
        if let Some((grid, padded, _)) = self.grid.clone() {
            grid.tiles().for_each(|tile| report(padded.node(tile), self));
        }
    }

    fn raised(&mut self, node: Node) {
        self.next_step(Action::Raise(self.renumbered(node)));
    }

    fn revised(&mut self, node: Node, parent: Node, costs: [Cost; 2], h: Cost, standing: Standing) {
        let [g, higher] = costs;
        let state = match standing {
            Standing::Open => State::Open,
            Standing::Stale => State::Stale,
            Standing::Settled if g < INFINITE => State::Kept,
            Standing::Settled if self.latest[self.renumbered(node) as usize] == 0 => return,
            Standing::Settled => return self.note([node, node], 0, 0, State::Unseen, false),
        };
        self.note([node, parent], g, h, state, false);
        if !self.trace.cut_short {
            self.trace.changes.last_mut().expect("it was just noted").higher = higher;
        }
    }
}
