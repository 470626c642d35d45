//! `orcstar path`: finds one route on a level or a graph, and shows it.

mod on_graph;
mod on_level;
mod report;

use super::{
    choice_args::{self, ChoiceArgs},
    search_args::SearchArgs,
};
use crate::level::LevelOrGraph;
use crate::search::Options;
use std::{path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  orcstar path assets/lessons/five-by-five.toml --from 0,0 --to 4,4
  orcstar path assets/lessons/five-by-five.toml --from 0,0 --all
  orcstar path assets/graphs/korea.toml --from Seoul --to Busan --heuristic estimates --trace")]
pub(super) struct Args {
    /// A level of any format, or a graph
    level: PathBuf,
    /// The start: a tile, or a node's name. A graph's file may give it instead
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    from: Option<String>,
    /// The goal: a tile, or a node's name. A graph's file may give it instead
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    to: Option<String>,
    /// Print the cost from the start to everywhere, by Dijkstra's search
    #[arg(long, conflicts_with_all = ["to", "trace", "algorithm", "heuristic", "weight", "estimate"])]
    all: bool,
    /// Print the open and closed lists after each step
    #[arg(long)]
    trace: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
    /// Find the way of this kind of enemy, with its size and its terrain, and not an orc's
    #[arg(long = "as", value_name = "ENEMY")]
    enemy: Option<String>,
    /// Take every key as picked up, so that the gates are open
    #[arg(long)]
    keys: bool,
    /// Change a graph node's estimate, and search by the estimates. May be repeated
    #[arg(long, value_name = "NODE=COST", conflicts_with = "heuristic")]
    estimate: Vec<String>,
    #[command(flatten)]
    choice: ChoiceArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    match LevelOrGraph::load(&args.level, args.choice.choice().as_ref())? {
        LevelOrGraph::Level(level) => {
            choice_args::warn(&args.level, &level);
            on_level::run(&args, &level)
        }
        LevelOrGraph::Graph(_) if args.enemy.is_some() || args.keys => {
            anyhow::bail!("{}: only a level has enemies and keys", args.level.display())
        }
        LevelOrGraph::Graph(graph) => on_graph::run(&args, graph),
    }
}

impl Args {
    fn options(&self) -> Options {
        // Whoever reads a trace expects the textbook: every neighbour, one tile at a time.
        Options { prune: !self.trace, ..self.search.options() }
    }
}
