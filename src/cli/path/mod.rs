//! `orcstar path`: finds one route on a level or a graph, and shows it.

mod export;
mod on_graph;
mod on_level;
mod report;

use super::{
    choice_args::{self, ChoiceArgs},
    search_args::SearchArgs,
};
use crate::lesson::{Contents, Lesson};
use crate::search::Options;
use std::{path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  orcstar path assets/lessons/five-by-five.toml --from 0,0 --to 4,4
  orcstar path assets/lessons/five-by-five.toml --from 0,0 --all
  orcstar path assets/graphs/korea.toml --from Seoul --to Busan --heuristic estimates --trace
  orcstar path assets/lessons/jump-points.toml --export run.gif")]
pub(super) struct Args {
    /// A level of any format, a graph, or a lesson, whose ends and search count unless --from or --to is given
    level: PathBuf,
    /// The start: a tile, or a node's name. A graph or a lesson may give it instead
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    from: Option<String>,
    /// The goal: a tile, or a node's name. A graph or a lesson may give it instead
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
    /// Draw the search in this file: one step as .svg or .png, or the whole run as .gif
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "enemy", "keys"])]
    export: Option<PathBuf>,
    /// The step to draw [default: the lesson's, or the last]
    #[arg(long, value_name = "N", requires = "export")]
    step: Option<usize>,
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
    /// The lesson that the file is, unless the flags ask about other ends.
    #[arg(skip)]
    lesson: Option<Lesson>,
}

pub(super) fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    let (contents, lesson) = Contents::load(&args.level, args.choice.choice().as_ref())?;
    args.lesson = lesson.filter(|_| args.from.is_none() && args.to.is_none());
    match contents {
        Contents::Level(level) => {
            choice_args::warn(&args.level, &level);
            on_level::run(&args, &level)
        }
        Contents::Graph(_) if args.enemy.is_some() || args.keys => {
            anyhow::bail!("{}: only a level has enemies and keys", args.level.display())
        }
        Contents::Graph(graph) => on_graph::run(&args, graph),
    }
}

impl Args {
    fn options(&self) -> Options {
        let own = self.lesson.as_ref().map(|lesson| match lesson.names_searches {
            true => lesson.options(1),
            false => lesson.options(1).exact(),
        });
        let options = self.search.over(own.unwrap_or_default());
        // Whoever reads a trace expects the textbook: every neighbour, one tile at a time.
        let is_watched = self.trace || self.export.is_some();
        let is_own = own.is_some_and(|own| !own.prune && own.algorithm == options.algorithm);
        Options { prune: !is_watched && !is_own, ..options }
    }
}
