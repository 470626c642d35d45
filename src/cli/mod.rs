//! The command line: arguments and output. Each command is a module with an `Args` and its `run`.

mod bench;
mod check;
mod search_args;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Validate levels, and warn of treasure or enemies cut off from the player
    Check(check::Args),
    /// Solve a Moving AI scenario on one thread, and compare each cost with the file's
    Bench(bench::Args),
}

/// Runs the command that the process's arguments name. The exit status is 0 when done, 1 for no
/// route or a wrong answer, and 2 for bad input.
pub fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        None => anyhow::bail!("name a command; `orcstar --help` lists them"),
    }
}
