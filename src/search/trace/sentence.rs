//! A step in words.

use super::{Action, Change, Replay, State};
use crate::search::{Algorithm, Node};
use std::fmt;

/// The most nodes that a sentence names in one list.
const MOST_NAMED: usize = 8;

/// Shows a cost to this many decimals at most.
pub(crate) struct Rounded(pub f64, pub usize);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == f64::INFINITY {
            return f.pad("∞");
        }
        let scale = 10f64.powi(self.1 as i32);
        ((self.0 * scale).round() / scale).fmt(f)
    }
}

/// By how much a cost is above the best, as "5 (14.7%)", unless only by rounding.
#[cfg(feature = "lesson")]
pub(crate) fn excess(cost: f64, best: f64) -> Option<String> {
    let (more, percent) = (cost - best, 100.0 * (cost - best) / best);
    (more > 1e-6 * best).then(|| format!("{} ({}%)", Rounded(more, 3), Rounded(percent, 1)))
}

impl Replay {
    /// Says what this step did: which node it took and why, and what became of its neighbours.
    pub fn sentence(&self, name: impl Fn(Node) -> String) -> String {
        let trace = &self.trace;
        let changes = &trace.changes[trace.changes_of(self.step())];
        let opening = match trace.steps[self.step()].action {
            Action::Begin => match changes.first() {
                Some(_) if trace.algorithm == Algorithm::Bidirectional => {
                    "One open list holds the start, and the other the goal".into()
                }
                Some(first) => {
                    let end = if trace.algorithm.is_backward() { "goal" } else { "start" };
                    format!("The open list holds only the {end}, {}", name(first.node))
                }
                None => return "The search did not run.".into(),
            },
            Action::Resume => {
                let count = |state| changes.iter().filter(|change| change.state == state).count();
                format!(
                    "The search picks up where it stopped, with {} nodes kept, {} open, and {} whose way has become dearer",
                    count(State::Kept),
                    count(State::Open),
                    count(State::Stale),
                )
            }
            Action::Deepen { bound } => format!(
                "A new pass begins from the start, and turns back wherever f is above {}",
                Rounded(bound as f64 * trace.unit, 3)
            ),
            Action::Raise(node) => format!(
                "Took {} because the way to it has become dearer{}, and gave up its old cost{}",
                name(node),
                if trace.algorithm.has_rhs() { " (its rhs is above its g)" } else { "" },
                self.neighbours(node, changes, &name)
            ),
            Action::Close(node) if trace.algorithm == Algorithm::Bidirectional => {
                let is_back = self.way_back(node).last() == trace.target;
                let side = if is_back { "goal" } else { "start" };
                let meeting = trace.meeting_at(self.step()).map(|(node, cost)| {
                    let cost = Rounded(cost as f64 * trace.unit, 2);
                    format!("; met the other side at {}, for a route of {cost}", name(node))
                });
                let is_over = self.step() == trace.last_step() && !trace.meetings.is_empty();
                format!(
                    "From the {side}'s side took {}, {}{}{}",
                    name(node),
                    self.reason(&changes[0]),
                    meeting.unwrap_or_else(|| self.neighbours(node, changes, &name)),
                    if is_over { ". No meeting can be cheaper, so the route is found" } else { "" }
                )
            }
            Action::Close(node) => {
                let rest = match self.step() == trace.last_step() && trace.target == Some(node) {
                    true if trace.algorithm.is_backward() => {
                        "; it is the start, so the route is found"
                    }
                    true => "; it is the goal, so the route is found",
                    false => &self.neighbours(node, changes, &name),
                };
                format!("Took {}, {}{rest}", name(node), self.reason(&changes[0]))
            }
        };
        opening + "."
    }

    fn reason(&self, taken: &Change) -> String {
        let entry = self.trace.entry(taken);
        let [f, g, h] = [entry.f, entry.g, entry.h].map(|cost| Rounded(cost, 2));
        match self.trace.algorithm {
            Algorithm::Bfs => format!("which has waited longest, at depth {g}"),
            Algorithm::IdaStar => format!("the newest on the stack, with f {f} within the bound"),
            Algorithm::Dijkstra | Algorithm::DStar | Algorithm::Bidirectional => {
                format!("whose g of {g} is the lowest")
            }
            Algorithm::Greedy => format!("whose h of {h} is the lowest"),
            Algorithm::LpaStar | Algorithm::DStarLite => {
                format!(
                    "whose key of {f} (rhs {g} + h {h}) is the lowest, and set its g to its rhs"
                )
            }
            _ => format!("whose f of {f} (g {g} + h {h}) is the lowest"),
        }
    }

    fn neighbours(&self, taken: Node, changes: &[Change], name: impl Fn(Node) -> String) -> String {
        let those = |state: State, improved: bool| -> Vec<Node> {
            let wanted =
                |c: &&Change| c.node != taken && (c.state, c.improved) == (state, improved);
            changes.iter().filter(wanted).map(|change| change.node).collect()
        };
        let is_greedy = self.trace.algorithm == Algorithm::Greedy;
        let reached = if is_greedy { ", already reached" } else { ", already reached as cheaply" };
        let clauses = [
            ("added", those(State::Open, false), ""),
            ("improved", those(State::Open, true), ""),
            ("turned back at", those(State::PastBound, false), ", past the bound"),
            ("passed the rise on to", those(State::Stale, false), ""),
            ("found another way as cheap to", those(State::Kept, false), ""),
            ("dropped", those(State::Unseen, false), ", which no way reaches now"),
            ("skipped", self.skipped().to_vec(), reached),
        ];
        let mut text = String::new();
        for (verb, nodes, why) in clauses.iter().filter(|clause| !clause.1.is_empty()) {
            let mut names: Vec<String> = nodes.iter().take(MOST_NAMED).map(|&n| name(n)).collect();
            names.extend(
                (nodes.len() > MOST_NAMED).then(|| format!("{} more", nodes.len() - MOST_NAMED)),
            );
            let last = names.pop().unwrap_or_default();
            let and = if names.is_empty() { "" } else { " and " };
            text += &format!("; {verb} {}{and}{last}{why}", names.join(", "));
        }
        if text.is_empty() { "; no neighbour changed".into() } else { text }
    }
}
