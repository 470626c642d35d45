//! Records one search of a problem.

use super::{Map, Problem, problem::serial};
use crate::search::{
    Entry, Graph, GraphRoute, Heuristic, NoRoute, Node, Options, Replanner, Replay, Route,
    Snapshot, Trace, excess,
};
use crate::work::pause;

/// All that decides what a search does.
#[derive(Clone, PartialEq)]
pub struct Question {
    /// What is searched.
    pub problem: Problem,
    pub(super) before: Option<Problem>,
    pub(super) everywhere: bool,
    /// Which search it is.
    pub options: Options,
}

/// A search, recorded.
pub struct Run {
    /// The lists, at the step that is shown.
    pub replay: Replay,
    /// The open list at that step.
    pub open: Vec<Entry>,
    /// What came of it.
    pub outcome: Result<Solution, NoRoute>,
    /// For a repair, how many nodes the search before it expanded.
    pub first_time: Option<usize>,
    /// The problem that it is of.
    pub problem: Problem,
    /// Tells this recording from others.
    pub id: u64,
}

/// A search's answer.
pub struct Solution {
    /// The route that it found.
    pub route: Way,
    /// How many nodes it took from the open list.
    pub expanded: usize,
    /// Whether it guarantees that none is cheaper.
    pub is_guaranteed: bool,
    /// The shortest route, if this is not it.
    pub missed: Option<Way>,
    /// Which estimate of a graph hid it.
    pub blame: Option<String>,
}

/// A route on either kind of map.
pub struct Way {
    /// Its nodes, both ends included.
    pub nodes: Vec<Node>,
    /// What it costs.
    pub cost: f64,
}

/// An incremental search as it stood before the change, and what that first search expanded.
pub type Primed = Option<(Replanner, Option<usize>)>;

impl Question {
    /// Does the search that an incremental one is to repair.
    pub async fn prime(&self) -> Primed {
        let mut planner = self.problem.grid().and(Replanner::new(self.options).ok())?;
        let Some(before) = &self.before else { return Some((planner, None)) };
        let [from, to] = before.ends.map(|end| before.tile(end));
        let first = planner.route_in_slices(before.grid()?, from, to).await;
        Some((planner, first.ok().map(|route| route.expanded)))
    }

    /// Records the search.
    pub async fn record(&self, primed: Primed) -> Run {
        let first_time = primed.as_ref().and_then(|primed| primed.1);
        let (outcome, trace) = match &self.problem.map {
            Map::Graph(graph) => self.on_graph(graph).await,
            Map::Tiles(level) => self.on_grid(&Snapshot::of(level.grid()), primed).await,
        };
        pause().await;
        let (replay, problem) = (Replay::new(trace), self.problem.clone());
        Run { open: replay.open(), replay, outcome, first_time, problem, id: serial() }
    }

    /// Does it with nobody watching, to be timed. `primed` is left to be dropped afterwards.
    pub async fn rehearse(&self, map: Option<&Snapshot>, primed: &mut Primed) {
        let (options, ends) = (&self.options, self.problem.ends);
        let [from, to] = ends.map(|end| self.problem.tile(end));
        let is_found = match (self.problem.graph(), map, primed) {
            (Some(graph), ..) => graph.route_in_slices(ends[0], ends[1], options).await.is_ok(),
            (_, Some(map), Some((it, _))) => it.route_in_slices(map.grid(), from, to).await.is_ok(),
            (_, Some(map), _) if self.everywhere => {
                map.distances_in_slices(from, options).await.is_ok()
            }
            (_, Some(map), _) => map.route_with_in_slices(from, to, options).await.is_ok(),
            _ => false,
        };
        std::hint::black_box(is_found);
    }

    async fn on_grid(&self, map: &Snapshot, primed: Primed) -> (Result<Solution, NoRoute>, Trace) {
        let (options, [from, to]) =
            (&self.options, self.problem.ends.map(|it| self.problem.tile(it)));
        let flood = match self.everywhere {
            true => map.trace_distances_in_slices(from, options).await.ok(),
            false => None,
        };
        let (route, trace) = match (primed, flood) {
            (Some((mut planner, _)), _) => planner.trace_in_slices(map.grid(), from, to).await,
            (None, Some(trace)) => {
                let mut route = map.route_with_in_slices(from, to, options).await;
                route.iter_mut().for_each(|route| route.expanded = trace.last_step());
                (route, trace)
            }
            (None, None) => map.trace_in_slices(from, to, options).await,
        };
        let best = match &route {
            Ok(route) if !route.shortest => {
                map.route_with_in_slices(from, to, &options.exact()).await.ok()
            }
            _ => None,
        };
        let way = |route: &Route| Way {
            nodes: route.tiles().filter_map(|tile| self.problem.node(tile)).collect(),
            cost: route.cost,
        };
        let solution = |route: Route| {
            Solution::new(way(&route), route.expanded, route.shortest, best.as_ref().map(way))
        };
        (route.map(solution), trace)
    }

    async fn on_graph(&self, graph: &Graph) -> (Result<Solution, NoRoute>, Trace) {
        let (options, [from, to]) = (&self.options, self.problem.ends);
        let (route, trace) = graph.trace_in_slices(from, to, options).await;
        let best = match &route {
            Ok(route) if !route.shortest => {
                graph.route_in_slices(from, to, &options.exact()).await.ok()
            }
            _ => None,
        };
        let way = |route: &GraphRoute| Way { nodes: route.nodes.clone(), cost: route.cost };
        let is_to_blame = options.graph_heuristic() == Heuristic::Estimates
            && options.algorithm != crate::search::Algorithm::Greedy;
        let solution = |route: GraphRoute| Solution {
            blame: best.as_ref().filter(|_| is_to_blame).and_then(|best| graph.blame(&route, best)),
            ..Solution::new(way(&route), route.expanded, route.shortest, best.as_ref().map(way))
        };
        (route.map(solution), trace)
    }
}

impl Solution {
    fn new(route: Way, expanded: usize, is_guaranteed: bool, best: Option<Way>) -> Self {
        let missed = best.filter(|best| excess(route.cost, best.cost).is_some());
        Self { route, expanded, is_guaranteed, missed, blame: None }
    }
}

impl Run {
    /// Shows a step, or the last if there are fewer.
    pub fn seek(&mut self, step: usize) {
        if step.min(self.last_step()) != self.replay.step() {
            self.replay.seek(step);
            self.open = self.replay.open();
        }
    }

    /// The number of its last step.
    pub fn last_step(&self) -> usize {
        self.replay.trace().last_step()
    }

    /// Whether that is the one shown.
    pub fn is_at_end(&self) -> bool {
        self.replay.step() == self.last_step()
    }

    /// The node that the shown step took, unless the search is over.
    pub fn current(&self) -> Option<Node> {
        self.replay.current().filter(|_| !self.is_at_end())
    }

    /// The shortest route, if the search missed it.
    pub fn missed(&self) -> Option<&Way> {
        self.outcome.as_ref().ok()?.missed.as_ref()
    }
}
