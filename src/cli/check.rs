//! `orcstar check`: validates levels, and warns of what is probably a mistake.

use crate::level::{Level, LevelError, LevelOrGraph, MarkerKind, printable};
use serde::Serialize;
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The level files: .toml, Moving AI .map or Tiled .tmx
    #[arg(required = true, value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    levels: Vec<Summary>,
    graphs: Vec<serde_json::Value>,
    errors: Vec<Fault>,
}

#[derive(Serialize)]
struct Summary {
    file: String,
    name: Option<String>,
    width: u32,
    height: u32,
    open: usize,
    players: usize,
    /// Ogres included.
    enemies: usize,
    ogres: usize,
    treasure: usize,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Fault {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    cause: String,
    fix: Option<String>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    // A closed pipe must not stop the checking: the exit status is the answer.
    let mut printed = Ok(());
    for path in &args.levels {
        match LevelOrGraph::load(path) {
            Ok(LevelOrGraph::Graph(file)) => {
                let (nodes, roads) = (file.graph.places().len(), file.graph.roads().len());
                let file = path.display().to_string();
                if !args.json {
                    let line = format!("{}: ok, {nodes} nodes, {roads} roads", printable(&file));
                    printed = printed.and_then(|()| writeln!(io::stdout(), "{line}"));
                }
                report
                    .graphs
                    .push(serde_json::json!({"file": file, "nodes": nodes, "roads": roads}));
            }
            Ok(LevelOrGraph::Level(level)) => {
                let summary = Summary::new(path, &level);
                if !args.json {
                    printed = printed.and_then(|()| writeln!(io::stdout(), "{}", summary.line()));
                }
                for warning in &summary.warnings {
                    _ = writeln!(io::stderr(), "warning: {}: {warning}", printable(&summary.file));
                }
                report.levels.push(summary);
            }
            Err(error) => {
                _ = writeln!(io::stderr(), "error: {error}");
                report.errors.push(Fault::new(&error));
            }
        }
    }
    if args.json {
        printed = writeln!(io::stdout(), "{}", serde_json::to_string(&report)?);
    }
    if !report.errors.is_empty() {
        return Ok(ExitCode::from(2));
    }
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

impl Summary {
    fn new(path: &Path, level: &Level) -> Self {
        let grid = level.grid();
        let count = |kind| level.markers().iter().filter(|marker| marker.kind == kind).count();
        Self {
            file: path.display().to_string(),
            name: level.name.clone(),
            width: grid.width(),
            height: grid.height(),
            open: grid.tiles().filter(|&tile| grid.is_open(tile)).count(),
            players: count(MarkerKind::Player),
            enemies: count(MarkerKind::Enemy) + count(MarkerKind::Ogre),
            ogres: count(MarkerKind::Ogre),
            treasure: count(MarkerKind::Treasure),
            warnings: level.warnings(),
        }
    }

    fn line(&self) -> String {
        let Self { width, height, open, players, enemies, treasure, .. } = *self;
        let orcs = if players == 1 { "orc" } else { "orcs" };
        let foes = if enemies == 1 { "enemy" } else { "enemies" };
        format!(
            "{}: ok, {width}×{height}, {open} open, {players} {orcs}, {enemies} {foes}, {treasure} treasure",
            printable(&self.file)
        )
    }
}

impl Fault {
    fn new(error: &LevelError) -> Self {
        let (line, column) = error.position().unzip();
        let (cause, fix) = (error.cause().into(), error.fix().map(Into::into));
        Self { file: error.file().display().to_string(), line, column, cause, fix }
    }
}
