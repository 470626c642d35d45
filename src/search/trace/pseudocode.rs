//! Each search in a few lines, and which of them a step ran.

use super::{Action, Replay, State};
use crate::search::Algorithm;
use Part::*;

/// What a line does.
#[derive(Clone, Copy)]
enum Part {
    Begin,
    Resume,
    Deepen,
    Take,
    Finish,
    Look,
    Add,
    Improve,
    PutOff,
    Lower,
    Raise,
    Meet,
}

const BEGIN: (Part, &str) = (Begin, "open = [start]");
const FINISH: (Part, &str) = (Finish, "  if n is the goal: done");
const LOOK: (Part, &str) = (Look, "  for each neighbour m:");
const ADD: (Part, &str) = (Add, "    if m is new: add it");
const IMPROVE: (Part, &str) = (Improve, "    if cheaper by n: improve it");

fn lines(algorithm: Algorithm) -> Vec<(Part, &'static str)> {
    let best_first = |take| vec![BEGIN, (Take, take), FINISH, LOOK, ADD, IMPROVE];
    match algorithm {
        Algorithm::Bfs => best_first("loop: take the oldest n")[..5].into(),
        Algorithm::Greedy => best_first("loop: take n of lowest h")[..5].into(),
        Algorithm::Dijkstra => best_first("loop: take n of lowest g"),
        Algorithm::Auto | Algorithm::AStar | Algorithm::WeightedAStar => {
            best_first("loop: take n of lowest g + h")
        }
        Algorithm::Jps => {
            let mut lines = best_first("loop: take n of lowest g + h");
            lines[3].1 = "  jump each way, to a turn m:";
            lines
        }
        Algorithm::Bidirectional => vec![
            (Begin, "open = [start], [goal]"),
            (Take, "loop: take n of lowest g"),
            (Look, "  add or improve neighbours"),
            (Meet, "  if the sides meet: note it"),
            (Finish, "  if none can be better: done"),
        ],
        Algorithm::IdaStar => vec![
            (Deepen, "raise the bound; push start"),
            (Take, "loop: pop the newest n"),
            FINISH,
            LOOK,
            (PutOff, "    if f > bound: turn back"),
            (Add, "    else: push m"),
        ],
        Algorithm::LpaStar | Algorithm::DStarLite => vec![
            (Begin, if algorithm.is_backward() { "rhs(goal) = 0" } else { "rhs(start) = 0" }),
            (Resume, "on a change: redo rhs nearby"),
            (Take, "loop: take n of lowest key"),
            (Lower, "  if g > rhs: g = rhs"),
            (Raise, "  else: g = ∞"),
            (Look, "  redo its neighbours' rhs"),
        ],
        Algorithm::DStar => vec![
            (Begin, "open = [goal]"),
            (Resume, "on a change: reopen nearby"),
            (Take, "loop: take n of lowest key"),
            (Raise, "  if dearer: pass the rise on"),
            (Lower, "  else: offer ways through n"),
        ],
    }
}

impl Replay {
    /// The search's lines, each with whether this step ran it.
    pub(crate) fn pseudocode(&self) -> Vec<(&'static str, bool)> {
        let (trace, step) = (&self.trace, self.step());
        let (action, taken) = (trace.steps[step].action, self.current());
        let wrote = |state, improved| {
            let mut changes = trace.changes[trace.changes_of(step)].iter();
            taken.is_some() && changes.any(|it| (it.state, it.improved) == (state, improved))
        };
        let is_meeting = trace.algorithm == Algorithm::Bidirectional;
        let is_found = if is_meeting { !trace.meetings.is_empty() } else { taken == trace.target };
        let is_done = taken.is_some() && is_found && step == trace.last_step();
        let has_run = |part| match part {
            Begin => action == Action::Begin,
            Resume => action == Action::Resume,
            Deepen => matches!(action, Action::Deepen { .. }),
            Take => taken.is_some(),
            Finish => is_done,
            Look => taken.is_some() && (!is_done || is_meeting || trace.algorithm.has_rhs()),
            Add => wrote(State::Open, false),
            Improve => wrote(State::Open, true),
            PutOff => wrote(State::PastBound, false),
            Lower => matches!(action, Action::Close(_)),
            Raise => matches!(action, Action::Raise(_)),
            Meet => trace.meeting_at(step).is_some(),
        };
        let applies = |(part, _): &(Part, &str)| {
            !matches!(part, Finish) || trace.target.is_some() || is_meeting
        };
        lines(trace.algorithm)
            .into_iter()
            .filter(applies)
            .map(|(part, line)| (line, has_run(part)))
            .collect()
    }
}
