//! One search of the two: what was chosen, and its recording.

use super::{Job, Map, Scene, scene::node_of};
use crate::search::{
    Algorithm, Entry, Graph, GraphRoute, Heuristic, NoRoute, Node, Options, Replanner, Replay,
    Route, Snapshot, Trace, excess,
};
use std::time::{Duration, Instant};

/// What the pickers of one pane set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub algorithm: Algorithm,
    pub heuristic: Option<Heuristic>,
    pub weight: Option<f64>,
    /// Whether Dijkstra's search of a grid goes on past the goal, to every tile.
    pub everywhere: bool,
}

pub struct Pane {
    pub choice: Choice,
    /// The latest recording. It may be of a problem that has just changed.
    pub run: Option<Run>,
    asked: Option<Question>,
    job: Option<Job<(Run, Memory)>>,
    /// Empty while a job has it.
    memory: Memory,
}

/// An incremental search's memory. Each repair starts from before the gesture, so that what shows
/// after a stroke is the work that the whole stroke caused, and not only its last tile.
#[derive(Default)]
struct Memory {
    gesture: u64,
    before: Option<Replanner>,
    latest: Option<Replanner>,
}

impl Memory {
    fn planner(&mut self, gesture: u64, options: Options) -> Option<&mut Replanner> {
        if std::mem::replace(&mut self.gesture, gesture) != gesture {
            self.before = self.latest.take();
        }
        self.latest = self.before.clone().or_else(|| Replanner::new(options).ok());
        self.latest.as_mut()
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    options: Options,
    everywhere: bool,
    ends: [Node; 2],
    revision: u64,
}

/// A search, recorded.
pub struct Run {
    pub replay: Replay,
    /// The open list at the replay's step.
    pub open: Vec<Entry>,
    pub outcome: Result<Solution, NoRoute>,
    /// What the search takes with nobody watching.
    pub time: Duration,
    /// Tells this recording from others.
    pub recorded_at: Instant,
}

pub struct Solution {
    pub route: Way,
    pub expanded: usize,
    pub is_guaranteed: bool,
    /// The shortest route, if this is not it.
    pub missed: Option<Way>,
    /// Which estimate of a graph hid it.
    pub blame: Option<String>,
}

pub struct Way {
    pub nodes: Vec<Node>,
    pub cost: f64,
}

impl Choice {
    pub fn of(algorithm: Algorithm) -> Self {
        Self { algorithm, heuristic: None, weight: None, everywhere: false }
    }

    pub fn options(&self, rule: &Options) -> Options {
        let Self { algorithm, heuristic, weight, .. } = *self;
        // A* is shown as in the textbook, and the automatic search just as the game runs it.
        Options { algorithm, heuristic, weight, prune: algorithm == Algorithm::Auto, ..*rule }
    }
}

impl Pane {
    pub fn new(choice: Choice) -> Self {
        Self { choice, run: None, asked: None, job: None, memory: Memory::default() }
    }

    pub fn is_searching(&self) -> bool {
        self.job.is_some()
    }

    pub fn searching_for(&self) -> Duration {
        self.job.as_ref().map_or(Duration::ZERO, Job::age)
    }

    /// One job runs at a time, so a drag costs no more than the searches can keep up with.
    pub(super) fn update(&mut self, scene: &Scene, rule: &Options) {
        if let Some((run, memory)) = Job::finish(&mut self.job) {
            self.memory = memory;
            let old = self.run.replace(run);
            rayon::spawn(move || drop(old));
        }
        let (options, everywhere) = (self.choice.options(rule), self.choice.everywhere);
        let question = Question { options, everywhere, ends: scene.ends, revision: scene.revision };
        if self.job.is_none() && self.asked != Some(question) {
            if self.asked.replace(question).is_some_and(|old| old.options != options) {
                self.memory = Memory::default();
            }
            let (scene, mut memory) = (scene.clone(), std::mem::take(&mut self.memory));
            self.job = Some(Job::start(move || {
                let run = match &scene.map {
                    Map::Graph(graph) => record_graph(graph, &question),
                    Map::Tiles(_, map) => {
                        record_grid(&scene, map, &question, memory.planner(scene.gesture, options))
                    }
                };
                (run, memory)
            }));
        }
    }
}

impl Run {
    fn new(trace: Trace, outcome: Result<Solution, NoRoute>, time: Duration) -> Self {
        let replay = Replay::new(trace);
        Self { open: replay.open(), replay, outcome, time, recorded_at: Instant::now() }
    }

    pub(super) fn seek(&mut self, step: usize) {
        if step.min(self.replay.trace().last_step()) != self.replay.step() {
            self.replay.seek(step);
            self.open = self.replay.open();
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.replay.step() == self.replay.trace().last_step()
    }
}

fn record_grid(
    scene: &Scene,
    map: &Snapshot,
    question: &Question,
    planner: Option<&mut Replanner>,
) -> Run {
    let (grid, options, [from, to]) =
        (map.grid(), &question.options, question.ends.map(|end| scene.tile(end)));
    let flood = question.everywhere.then(|| map.trace_distances(from, options).ok()).flatten();
    let ((route, trace), time) = match (planner, flood) {
        (Some(planner), _) => {
            let time = quickest(|| planner.clone(), |twin| twin.route(grid, from, to));
            (planner.trace(grid, from, to), time)
        }
        (None, Some(trace)) => {
            let mut route = map.route_with(from, to, options);
            route.iter_mut().for_each(|route| route.expanded = trace.last_step());
            ((route, trace), quickest(|| (), |()| map.distances(from, options)))
        }
        (None, None) => {
            let recording = map.trace(from, to, options);
            // Out of budget, it would only take as long again to fail.
            let is_timed = recording.0.is_ok();
            (recording, quickest(|| (), |()| is_timed.then(|| map.route_with(from, to, options))))
        }
    };
    let way = |route: &Route| Way {
        nodes: route.tiles().map(|tile| node_of(grid, tile)).collect(),
        cost: route.cost,
    };
    let outcome = route.map(|route| {
        let best = (!route.shortest).then(|| map.route_with(from, to, &options.exact()).ok());
        let missed = best.flatten().filter(|best| excess(route.cost, best.cost).is_some());
        Solution {
            route: way(&route),
            expanded: route.expanded,
            is_guaranteed: route.shortest,
            missed: missed.as_ref().map(way),
            blame: None,
        }
    });
    Run::new(trace, outcome, time)
}

fn record_graph(graph: &Graph, question: &Question) -> Run {
    let (options, [from, to]) = (&question.options, question.ends);
    let (route, trace) = graph.trace(from, to, options);
    let way = |route: &GraphRoute| Way { nodes: route.nodes.clone(), cost: route.cost };
    let outcome = route.map(|route| {
        let best = (!route.shortest).then(|| graph.route(from, to, &options.exact()).ok());
        let missed = best.flatten().filter(|best| excess(route.cost, best.cost).is_some());
        let by_estimates = options.graph_heuristic() == Heuristic::Estimates;
        Solution {
            route: way(&route),
            expanded: route.expanded,
            is_guaranteed: route.shortest,
            blame: missed
                .as_ref()
                .filter(|_| by_estimates)
                .and_then(|best| graph.blame(&route, best)),
            missed: missed.as_ref().map(way),
        }
    });
    Run::new(trace, outcome, quickest(|| (), |()| graph.route(from, to, options)))
}

/// The best of a few timings, as one alone is mostly noise. A slow search is timed once.
fn quickest<S, T>(prepare: impl Fn() -> S, search: impl Fn(&mut S) -> T) -> Duration {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    let has_time = |&round: &u8| began.elapsed().as_millis() < if round < 3 { 120 } else { 4 };
    for _ in (0..8).take_while(|round| *round == 0 || has_time(round)) {
        let (mut state, start) = (prepare(), Instant::now());
        std::hint::black_box(search(&mut state));
        best = best.min(start.elapsed());
    }
    best
}
