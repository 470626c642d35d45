//! A lesson: a problem, the searches to watch on it, and the step to stop at. It needs no window.
//!
//! `problem` and `edits` hold the map and its ends, `file` and `writing` keep it all, `run` records a
//! search, `sketch` draws that with egui, and `export` makes pictures of the drawing.

mod edits;
pub mod export;
mod file;
pub mod fonts;
pub mod palette;
mod problem;
mod run;
pub mod sketch;
mod verdict;
mod writing;

pub use {
    edits::GraphEdit,
    file::{Contents, is_lesson, name_in},
    problem::{Map, Problem},
    run::{Primed, Question, Run, Solution, Way},
};

use crate::search::{Algorithm, Diagonal, Heuristic, Moves, Options};
use std::sync::Arc;

/// All that a lesson's file keeps.
#[derive(Clone)]
pub struct Lesson {
    /// Its title.
    pub name: Option<String>,
    /// What it shows, in a sentence or two.
    pub hint: Option<String>,
    /// Something to try.
    pub task: Option<String>,
    /// What is searched.
    pub problem: Problem,
    /// The problem before its last change, which is what an incremental search repairs from.
    pub before: Option<Problem>,
    /// The steps allowed on a grid.
    pub moves: Moves,
    /// The length of a diagonal one.
    pub diagonal: Diagonal,
    /// The second is always shown, and the first beside it while comparing.
    pub searches: [Search; 2],
    /// Whether its file named them.
    pub names_searches: bool,
    /// Whether both are shown.
    pub compares: bool,
    /// The step to stop at, which may be past the last. With none it plays from the start.
    pub step: Option<usize>,
    /// Whether it holds all that its file does, so that a save there loses nothing.
    pub is_whole_file: bool,
    /// The text that it was read from, whose comments a save keeps.
    original: Option<Arc<str>>,
}

/// One of the two searches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Search {
    /// Which it is.
    pub algorithm: Algorithm,
    /// As in [`Options`].
    pub heuristic: Option<Heuristic>,
    /// As in [`Options`].
    pub weight: Option<f64>,
    /// Whether Dijkstra's search of a grid goes on past the goal, to every tile.
    pub everywhere: bool,
}

impl From<Algorithm> for Search {
    fn from(algorithm: Algorithm) -> Self {
        Self { algorithm, heuristic: None, weight: None, everywhere: false }
    }
}

impl Search {
    /// What its algorithm is called in a list.
    pub fn title(&self) -> &'static str {
        match self.algorithm {
            Algorithm::Auto => "The game's own",
            _ if self.everywhere => "Dijkstra to every tile",
            algorithm => algorithm.title(),
        }
    }
}

impl From<Problem> for Lesson {
    /// Dijkstra against A*, which on a graph goes by the estimates if there are any.
    fn from(problem: Problem) -> Self {
        let places = problem.graph().map_or(&[][..], |graph| graph.places());
        let heuristic =
            places.iter().any(|it| it.estimate.is_some()).then_some(Heuristic::Estimates);
        Self {
            name: None,
            hint: None,
            task: None,
            problem,
            before: None,
            moves: Moves::default(),
            diagonal: Diagonal::default(),
            searches: [Algorithm::Dijkstra.into(), Search { heuristic, ..Algorithm::AStar.into() }],
            names_searches: false,
            compares: true,
            step: None,
            is_whole_file: false,
            original: None,
        }
    }
}

impl Lesson {
    /// The places in [`searches`](Self::searches) of those that are shown.
    pub fn sides(&self) -> std::ops::Range<usize> {
        usize::from(!self.compares)..2
    }

    /// Goes on with the searches and the rule of another, unless its own file names searches.
    pub fn inherit_searches(&mut self, old: &Self) {
        if !self.names_searches && self.problem.grid().is_some() == old.problem.grid().is_some() {
            (self.searches, self.compares) = (old.searches, old.compares);
            (self.moves, self.diagonal) = (old.moves, old.diagonal);
        }
    }

    /// The options of one of the two searches.
    pub fn options(&self, side: usize) -> Options {
        let (Search { algorithm, heuristic, weight, .. }, Self { moves, diagonal, .. }) =
            (self.searches[side], self);
        // A* is shown as in the textbook, and the automatic search just as the game runs it.
        let prune = algorithm == Algorithm::Auto;
        Options { heuristic, weight, prune, moves: *moves, diagonal: *diagonal, ..algorithm.into() }
    }

    /// The heuristic that one of the two searches goes by.
    pub fn heuristic(&self, side: usize) -> Heuristic {
        match self.problem.map {
            Map::Tiles(_) => self.options(side).grid_heuristic(),
            Map::Graph(_) => self.options(side).graph_heuristic(),
        }
    }

    /// What one of the two searches has to answer.
    pub fn question(&self, side: usize) -> Question {
        let options = self.options(side);
        Question {
            problem: self.problem.clone(),
            before: self.before.clone().filter(|_| options.algorithm.is_incremental()),
            everywhere: self.searches[side].everywhere,
            options,
        }
    }
}
