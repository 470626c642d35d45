//! The arguments that choose a search, shared by the commands that run one.

use crate::search::{Algorithm, Diagonal, Heuristic, Moves, Options, UnknownName};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::str::FromStr;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "The search")]
pub struct SearchArgs {
    /// Which search runs [default: auto]
    #[arg(long, ignore_case = true, value_parser = one_of::<Algorithm>(Algorithm::NAMES))]
    algorithm: Option<Algorithm>,
    /// How it guesses the cost to the goal [default: the best distance that never overestimates]
    #[arg(long, ignore_case = true, value_parser = one_of::<Heuristic>(Heuristic::NAMES))]
    heuristic: Option<Heuristic>,
    /// Multiplies the heuristic, from 0 to 100 [default: 2 for weighted-astar, else 1]
    #[arg(long, allow_negative_numbers = true)]
    weight: Option<f64>,
    /// The steps allowed: eight ways with no, one or both corners cut, or four ways [default: eight]
    #[arg(long, ignore_case = true, value_parser = one_of::<Moves>(Moves::NAMES))]
    moves: Option<Moves>,
    /// The length of a diagonal step [default: sqrt2]
    #[arg(long, ignore_case = true, value_parser = one_of::<Diagonal>(Diagonal::NAMES))]
    diagonal: Option<Diagonal>,
    /// ida-star gives up after expanding this many nodes
    #[arg(long, value_name = "NODES", default_value_t = Options::default().budget)]
    budget: usize,
}

impl SearchArgs {
    /// What the flags choose, and for the rest what `others` do.
    pub fn over(&self, others: Options) -> Options {
        let (moves, diagonal) =
            (self.moves.unwrap_or(others.moves), self.diagonal.unwrap_or(others.diagonal));
        let search = self.algorithm.map_or(others, Options::from);
        let (heuristic, weight) =
            (self.heuristic.or(search.heuristic), self.weight.or(search.weight));
        Options {
            heuristic,
            weight,
            moves,
            diagonal,
            budget: self.budget,
            ..search.algorithm.into()
        }
    }

    pub fn options(&self) -> Options {
        self.over(Options::default())
    }
}

fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}
