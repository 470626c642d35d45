//! The arguments that choose a search, shared by the commands that run one.

use crate::search::{Algorithm, Diagonal, Heuristic, Moves, Options, UnknownName};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::str::FromStr;

#[derive(clap::Args)]
#[command(next_help_heading = "The search")]
pub struct SearchArgs {
    /// Which search runs
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of::<Algorithm>(Algorithm::NAMES))]
    algorithm: Algorithm,
    /// How it guesses the cost to the goal [default: the best distance that never overestimates]
    #[arg(long, ignore_case = true, value_parser = one_of::<Heuristic>(Heuristic::NAMES))]
    heuristic: Option<Heuristic>,
    /// Multiplies the heuristic, from 0 to 100 [default: 2 for weighted-astar, else 1]
    #[arg(long, allow_negative_numbers = true)]
    weight: Option<f64>,
    /// The steps allowed: eight ways with no, one or both corners cut, or four ways
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of::<Moves>(Moves::NAMES))]
    moves: Moves,
    /// The length of a diagonal step
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of::<Diagonal>(Diagonal::NAMES))]
    diagonal: Diagonal,
    /// ida-star gives up after expanding this many nodes
    #[arg(long, value_name = "NODES", default_value_t = Options::default().budget)]
    budget: usize,
}

impl SearchArgs {
    pub fn options(&self) -> Options {
        let Self { algorithm, heuristic, weight, moves, diagonal, budget } = *self;
        Options { heuristic, weight, moves, diagonal, budget, ..algorithm.into() }
    }
}

fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}
