//! One search of the two: what was chosen, and its recording.

use super::{Map, Scene, scene::node_of};
use crate::jobs::{Job, Jobs, Priority, timed};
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
    /// The latest question, and when it was put.
    asked: Option<(Question, Instant)>,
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
        self.asked.filter(|_| self.is_searching()).map_or(Duration::ZERO, |(_, at)| at.elapsed())
    }

    /// One job runs at a time, so a drag costs no more than the searches can keep up with. Choosing
    /// another search cancels it.
    pub(super) fn update(&mut self, scene: &Scene, rule: &Options, jobs: &Jobs) {
        if let Some((run, memory)) = Job::take(&mut self.job) {
            self.memory = memory;
            jobs.free(self.run.replace(run));
        }
        let (options, everywhere) = (self.choice.options(rule), self.choice.everywhere);
        let question = Question { options, everywhere, ends: scene.ends, revision: scene.revision };
        let asked = self.asked.map(|(asked, _)| asked);
        if asked.is_some_and(|asked| asked.options != options) {
            self.job = None;
            jobs.free(std::mem::take(&mut self.memory));
        }
        if self.job.is_none() && asked != Some(question) {
            self.asked = Some((question, Instant::now()));
            let (scene, mut memory) = (scene.clone(), std::mem::take(&mut self.memory));
            self.job = Some(jobs.spawn(Priority::Field, async move {
                let run = match &scene.map {
                    Map::Graph(graph) => record_graph(graph, &question).await,
                    Map::Tiles(_, map) => {
                        let planner = memory.planner(scene.gesture, options);
                        record_grid(&scene, map, &question, planner).await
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

async fn record_grid(
    scene: &Scene,
    map: &Snapshot,
    question: &Question,
    planner: Option<&mut Replanner>,
) -> Run {
    let (grid, options, [from, to]) =
        (map.grid(), &question.options, question.ends.map(|end| scene.tile(end)));
    let flood = match question.everywhere {
        true => map.trace_distances_in_slices(from, options).await.ok(),
        false => None,
    };
    let ((route, trace), time) = match (planner, flood) {
        (Some(planner), _) => {
            let time = quickest(|| {
                let mut twin = planner.clone();
                async move { twin.route_in_slices(grid, from, to).await.map(|_| twin) }
            });
            let time = time.await;
            (planner.trace_in_slices(grid, from, to).await, time)
        }
        (None, Some(trace)) => {
            let mut route = map.route_with_in_slices(from, to, options).await;
            route.iter_mut().for_each(|route| route.expanded = trace.last_step());
            ((route, trace), quickest(|| map.distances_in_slices(from, options)).await)
        }
        (None, None) => match map.trace_in_slices(from, to, options).await {
            // Out of budget, it would only take as long again to fail.
            failure @ (Err(_), _) => (failure, Duration::ZERO),
            recording => {
                (recording, quickest(|| map.route_with_in_slices(from, to, options)).await)
            }
        },
    };
    let best = match &route {
        Ok(route) if !route.shortest => {
            map.route_with_in_slices(from, to, &options.exact()).await.ok()
        }
        _ => None,
    };
    let way = |route: &Route| Way {
        nodes: route.tiles().map(|tile| node_of(grid, tile)).collect(),
        cost: route.cost,
    };
    let outcome = route.map(|route| {
        let missed = best.filter(|best| excess(route.cost, best.cost).is_some());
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

async fn record_graph(graph: &Graph, question: &Question) -> Run {
    let (options, [from, to]) = (&question.options, question.ends);
    let (route, trace) = graph.trace_in_slices(from, to, options).await;
    let best = match &route {
        Ok(route) if !route.shortest => {
            graph.route_in_slices(from, to, &options.exact()).await.ok()
        }
        _ => None,
    };
    let way = |route: &GraphRoute| Way { nodes: route.nodes.clone(), cost: route.cost };
    let outcome = route.map(|route| {
        let missed = best.filter(|best| excess(route.cost, best.cost).is_some());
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
    Run::new(trace, outcome, quickest(|| graph.route_in_slices(from, to, options)).await)
}

/// The best of a few timings, as one alone is mostly noise. A slow search is timed once.
async fn quickest<F: Future>(search: impl Fn() -> F) -> Duration {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    let has_time = |&round: &u8| began.elapsed().as_millis() < if round < 3 { 120 } else { 4 };
    for _ in (0..8).take_while(|round| *round == 0 || has_time(round)) {
        let mut time = Duration::ZERO;
        std::hint::black_box(timed(search(), |slice| time += slice).await);
        best = best.min(time);
    }
    best
}
