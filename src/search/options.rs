//! The choices that a search offers, and their names.

use super::NoRoute;
use std::{fmt, ops::RangeInclusive, str::FromStr};

/// A name that none of the choices has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` is not one of {}", .choices.join(", "))]
pub struct UnknownName {
    name: String,
    choices: &'static [&'static str],
}

/// Declares an enum whose variants parse from, and display as, their names on the command line.
macro_rules! choices {
    ($(#[$meta:meta])* $choice:ident { $($(#[$each:meta])* $variant:ident = $name:literal, $title:literal;)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $choice {
            $($(#[$each])* $variant,)*
        }

        impl $choice {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// The name that each of [`Self::ALL`] parses from.
            pub const NAMES: &[&str] = &[$($name),*];

            /// What people call it.
            pub fn title(self) -> &'static str {
                [$($title),*][self as usize]
            }
        }

        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(Self::NAMES[*self as usize])
            }
        }

        impl FromStr for $choice {
            type Err = UnknownName;

            fn from_str(text: &str) -> Result<Self, UnknownName> {
                let place = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text));
                let unknown = || UnknownName { name: text.to_owned(), choices: Self::NAMES };
                place.map(|place| Self::ALL[place]).ok_or_else(unknown)
            }
        }
    };
}

choices! {
    /// Which search runs.
    #[non_exhaustive]
    Algorithm {
        /// The quickest search that the other options allow.
        #[default]
        Auto = "auto", "Automatic";
        /// Takes the node with the lowest `g + h` first.
        AStar = "astar", "A*";
        /// A* with no heuristic.
        Dijkstra = "dijkstra", "Dijkstra";
        /// Finds the fewest steps, whatever they cost.
        Bfs = "bfs", "Breadth-first";
        /// A* with its heuristic multiplied: quicker, and at most that many times dearer.
        WeightedAStar = "weighted-astar", "Weighted A*";
        /// A* that leaps along straight lines, where all tiles cost the same.
        Jps = "jps", "Jump point search";
        /// Depth-first passes under a rising bound on `g + h`, with no open list.
        IdaStar = "ida-star", "IDA*";
        /// A* that repairs its last search after an edit.
        LpaStar = "lpa-star", "LPA*";
        /// Dijkstra from the goal that repairs itself after an edit or a move.
        DStar = "d-star", "D*";
        /// LPA* from the goal, so that the start may move too.
        DStarLite = "d-star-lite", "D* Lite";
        /// Takes the node with the lowest `h` first: quick, and easily led astray.
        Greedy = "greedy", "Greedy best-first";
        /// Dijkstra from both ends, until the two meet.
        Bidirectional = "bidirectional", "Bidirectional";
    }
}

choices! {
    /// How a search guesses the cost from a node to the goal. Distances are priced as the
    /// cheapest ground on the map.
    #[non_exhaustive]
    Heuristic {
        /// The distance by straight steps and diagonals of √2.
        #[default]
        Octile = "octile", "Octile";
        /// The distance by straight steps alone.
        Manhattan = "manhattan", "Manhattan";
        /// The distance as the crow flies.
        Euclidean = "euclidean", "Euclidean";
        /// The distance by straight steps and diagonals of 1.
        Chebyshev = "chebyshev", "Chebyshev";
        /// No guess.
        Zero = "zero", "Zero";
        /// A bound from true distances to a few tiles, worked out beforehand. Grids only.
        Landmarks = "landmarks", "Landmarks";
        /// The estimates that a graph's nodes were given. Graphs only.
        Estimates = "estimates", "The graph's estimates";
    }
}

choices! {
    /// The steps that a route on a grid may take.
    Moves {
        /// Eight ways. A diagonal needs both tiles beside it open, as a walking body does.
        #[default]
        Eight = "eight", "Eight ways";
        /// Eight ways. A diagonal needs one of the tiles beside it open.
        CutOne = "cut-one", "Cut one corner";
        /// Eight ways. A diagonal may squeeze between two walls.
        CutBoth = "cut-both", "Cut both corners";
        /// No diagonals.
        Four = "four", "Four ways";
    }
}

choices! {
    /// The length of a diagonal step.
    Diagonal {
        /// Its true length.
        #[default]
        Sqrt2 = "sqrt2", "√2";
        /// The same as a straight step.
        One = "1", "1";
    }
}

impl Algorithm {
    /// Whether a [`Heuristic`] guides it.
    pub fn is_guided(self) -> bool {
        !matches!(self, Self::Dijkstra | Self::Bfs | Self::DStar | Self::Bidirectional)
    }

    /// Whether it can repair its last search after an edit.
    pub fn is_incremental(self) -> bool {
        matches!(self, Self::LpaStar | Self::DStar | Self::DStarLite)
    }

    /// Whether it keeps an `rhs` beside each `g`, and orders its open list by keys.
    pub fn has_rhs(self) -> bool {
        matches!(self, Self::LpaStar | Self::DStarLite)
    }

    /// Whether it searches from the goal towards the start.
    pub fn is_backward(self) -> bool {
        matches!(self, Self::DStar | Self::DStarLite)
    }

    /// The end that it searches from, and the end that it searches for.
    pub(super) fn source_and_target<T>(self, start: T, goal: T) -> (T, T) {
        if self.is_backward() { (goal, start) } else { (start, goal) }
    }
}

/// How to search. The default is the quickest search for the shortest route that a body can walk.
/// It may get more fields, so end a literal with `..Options::default()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Which search runs.
    pub algorithm: Algorithm,
    /// `None` takes the best distance that never overestimates under the movement rule.
    pub heuristic: Option<Heuristic>,
    /// Multiplies the heuristic, within [`Self::WEIGHTS`]. `None` is 2 for weighted A*, else 1.
    pub weight: Option<f64>,
    /// The steps allowed on a grid.
    pub moves: Moves,
    /// The length of a diagonal step on a grid.
    pub diagonal: Diagonal,
    /// Lets A* on a grid leave out steps that another way makes as cheaply. Turn it off to see
    /// every neighbour offered a way, as in the textbook.
    pub prune: bool,
    /// IDA* gives up after expanding this many nodes.
    pub budget: usize,
}

impl Default for Options {
    fn default() -> Self {
        Algorithm::Auto.into()
    }
}

impl From<Algorithm> for Options {
    fn from(algorithm: Algorithm) -> Self {
        let (moves, diagonal) = Default::default();
        // IDA* gains a tile at least every second pass, so 64×64 needs at most 4096².
        let budget = 20_000_000;
        Self { algorithm, heuristic: None, weight: None, moves, diagonal, prune: true, budget }
    }
}

impl Options {
    /// The weights that a heuristic may have.
    pub const WEIGHTS: RangeInclusive<f64> = 0.0..=100.0;

    /// The heuristic that a search on a grid uses.
    pub fn grid_heuristic(&self) -> Heuristic {
        self.heuristic_or(match (self.moves, self.diagonal) {
            (Moves::Four, _) => Heuristic::Manhattan,
            (_, Diagonal::Sqrt2) => Heuristic::Octile,
            (_, Diagonal::One) => Heuristic::Chebyshev,
        })
    }

    /// The heuristic that a search on a graph uses.
    pub fn graph_heuristic(&self) -> Heuristic {
        self.heuristic_or(Heuristic::Euclidean)
    }

    fn heuristic_or(&self, best: Heuristic) -> Heuristic {
        if self.algorithm.is_guided() { self.heuristic.unwrap_or(best) } else { Heuristic::Zero }
    }

    /// What the search multiplies its heuristic by.
    pub fn heuristic_weight(&self) -> f64 {
        match self.algorithm {
            Algorithm::WeightedAStar => self.weight.unwrap_or(2.0),
            // Only the order of its estimates counts.
            Algorithm::Greedy => 1.0,
            algorithm if algorithm.is_guided() => self.weight.unwrap_or(1.0),
            _ => 1.0,
        }
    }

    /// The quickest search under the same movement rule that guarantees the shortest route.
    pub fn exact(&self) -> Self {
        Self { moves: self.moves, diagonal: self.diagonal, ..Self::default() }
    }

    /// Whether the movement rule is the default, by which bodies walk.
    pub(super) fn walks(&self) -> bool {
        (self.moves, self.diagonal) == Default::default()
    }

    pub(super) fn check(&self) -> Result<(), NoRoute> {
        match self.weight.is_none_or(|weight| Self::WEIGHTS.contains(&weight)) {
            true => Ok(()),
            false => Err(NoRoute::Unsuited("the weight must be a number from 0 to 100")),
        }
    }
}
