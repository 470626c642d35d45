//! `orcstar convert`: writes any level as our TOML.

use super::choice_args::{self, ChoiceArgs};
use crate::{
    lesson::Contents,
    level::printable,
    storage::{self, named},
};
use anyhow::{Context, bail, ensure};
use std::{
    io::{Write, stdout},
    path::{Path, PathBuf},
    process::ExitCode,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  orcstar convert town.tmx town.toml
  orcstar convert town.tmx town.toml --walls object:wall --link")]
pub(super) struct Args {
    /// A level of any format
    level: PathBuf,
    /// The file to write [default: standard output]
    #[arg(value_name = "OUT.toml")]
    out: Option<PathBuf>,
    /// The same, as a flag
    #[arg(long, short, value_name = "OUT.toml", conflicts_with = "out")]
    output: Option<PathBuf>,
    /// Write only the choice and where the map is, so that it keeps its art and still reloads
    #[arg(long)]
    link: bool,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    choice: ChoiceArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let name = args.level.display();
    let (contents, lesson) = Contents::load(&args.level, args.choice.choice().as_ref())?;
    let Contents::Level(level) = contents else {
        bail!("{name}: this is a graph, which is already our TOML and has no tiles");
    };
    ensure!(lesson.is_none(), "{name}: this is a lesson, and its [lesson] table would be lost");
    let out = args.out.as_deref().or(args.output.as_deref()).filter(|path| !named::is_dash(path));
    if let Some(out) = out {
        named::refuse_inputs(out, level.sources().iter().chain([&args.level]))
            .with_context(|| out.display().to_string())?;
        let is_taken = out.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        ensure!(
            args.force || !is_taken,
            "{} already exists: name another file, or add --force",
            out.display()
        );
    }
    level
        .import()
        .into_iter()
        .flat_map(|import| import.lines(level.legend()))
        .for_each(|line| eprintln!("{line}"));
    choice_args::warn(&args.level, &level);
    let text = if args.link {
        let import =
            level.import().with_context(|| format!("{name}: --link needs another editor's map"))?;
        import.to_toml(out.unwrap_or(Path::new("-")), None)?
    } else {
        let (plain, name) = (level.plain(), printable(name));
        let mut changed = plain.grid().differences(level.grid());
        if let Some(first) = changed.next() {
            let count = changed.count();
            eprintln!(
                "warning: {name}: the cost changes at {first}, and on {count} more tiles: in our format a marker stands on grass, and each cost needs a symbol"
            );
        }
        if let lost @ 1.. = level.markers().len() - plain.markers().len() {
            eprintln!("warning: {name}: {lost} markers are left out, since a tile holds only one");
        }
        plain.to_toml()
    };
    match out {
        Some(out) => storage::write(out, text.as_bytes())
            .with_context(|| format!("{} can't be written", out.display()))?,
        None => stdout().write_all(text.as_bytes())?,
    }
    Ok(ExitCode::SUCCESS)
}
