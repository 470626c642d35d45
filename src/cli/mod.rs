//! The command line: arguments and output. Each command is a module with an `Args` and its `run`.

mod bench;
mod check;
mod choice_args;
mod convert;
#[cfg(feature = "game")]
mod init;
mod path;
#[cfg(feature = "game")]
mod play;
mod search_args;
#[cfg(feature = "plugin")]
mod simulate;

use crate::level::spelt_out;
use clap::{Parser, Subcommand};
use std::{io, process::ExitCode};

const EXAMPLES: &str = "\
Examples:
  orcstar                      Play
  orcstar init mine            Write the art and levels to mine/assets, to edit
  orcstar my-level.toml        Play a level, which reloads as you save it
  orcstar town.tmx             Play a Tiled or LDtk map, a text grid or a picture
  orcstar check assets/levels/01-camp.toml
  orcstar path assets/levels/03-river.toml --from 3,9 --to 34,9
  orcstar path assets/graphs/korea.toml --from Seoul --to Busan --trace
  orcstar simulate assets/levels/07-hunt.toml --chasers 1000
  orcstar bench arena.map.scen --algorithm jps";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[cfg(feature = "game")]
    #[command(flatten)]
    play: play::Args,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Find a route on a level or a graph, and show it
    Path(Box<path::Args>),
    /// Validate levels, say what was taken for their walls, and warn of what is cut off
    Check(check::Args),
    /// Write a level of any format as our TOML
    Convert(convert::Args),
    /// Solve a benchmark scenario on one thread, and compare each cost with the file's
    Bench(bench::Args),
    /// Run the game's systems with no window, as fast as they go
    #[cfg(feature = "plugin")]
    Simulate(simulate::Args),
    /// Write the built-in art, levels and lessons to DIR/assets, overwriting nothing
    #[cfg(feature = "game")]
    Init(init::Args),
}

/// Runs the command that the process's arguments name. The exit status is 0 when done, 1 for no
/// route or a wrong answer, and 2 for bad input.
pub fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        // A reader such as `head` has seen all that it wants.
        if error
            .downcast_ref()
            .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        // A file's name may hold anything, and any message may hold a name.
        let lines = Vec::from_iter(format!("{error:#}").split('\n').map(spelt_out));
        eprintln!("error: {}", lines.join("\n"));
        ExitCode::from(2)
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        Some(Command::Path(args)) => path::run(*args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Convert(args)) => convert::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        #[cfg(feature = "plugin")]
        Some(Command::Simulate(args)) => simulate::run(args),
        #[cfg(feature = "game")]
        Some(Command::Init(args)) => init::run(args),
        #[cfg(feature = "game")]
        None => play::run(cli.play),
        #[cfg(not(feature = "game"))]
        None => anyhow::bail!(
            "this build has no window, so name a command; `orcstar --help` lists them"
        ),
    }
}
