//! `orcstar check`: validates levels, and warns of what is probably a mistake.

use super::choice_args::ChoiceArgs;
use crate::lesson::Contents;
use crate::level::{Import, Level, LevelError, MarkerKind, Role, Symbol, printable};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Levels of any format, lessons or graphs
    #[arg(required = true, value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: ChoiceArgs,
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
    /// Of every kind.
    enemies: usize,
    ogres: usize,
    treasure: usize,
    keys: usize,
    /// How many markers there are of each name.
    kinds: BTreeMap<String, usize>,
    patrols: usize,
    links: usize,
    hearts: u8,
    barricades: u8,
    par: Option<f32>,
    /// Those of an LDtk project, and the one that was read.
    levels: Vec<String>,
    level: Option<String>,
    taken: Vec<Taken>,
    passed_over: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Taken {
    part: String,
    r#as: String,
    rule: String,
    tiles: usize,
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
        match Contents::load(path, args.choice.choice().as_ref()).map(|(contents, _)| contents) {
            Ok(Contents::Graph(file)) => {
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
            Ok(Contents::Level(level)) => {
                let summary = Summary::new(path, &level);
                if !args.json {
                    let lines = level.import().into_iter().flat_map(|it| it.lines(level.legend()));
                    let text = lines.fold(summary.line(), |text, line| text + "\n  " + &line);
                    printed = printed.and_then(|()| writeln!(io::stdout(), "{text}"));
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
        let (legend, mut counts) = (level.legend(), [0; 256]);
        level.markers().iter().for_each(|marker| counts[marker.kind.index()] += 1);
        let count = |kind: MarkerKind| counts[kind.index()];
        let used = || legend.roles().filter(|&(kind, _)| count(kind) > 0);
        let total =
            |fits: fn(&Role) -> bool| used().filter(|it| fits(it.1)).map(|it| count(it.0)).sum();
        let sheets = used().filter_map(|(kind, _)| Some(&legend.enemy(kind)?.sheet));
        let faults = sheets.filter_map(|sheet| fault_of_sheet(sheet));
        let taken = level.import().into_iter().flat_map(|import| import.taken(legend));
        let taken = taken.map(|(part, meaning, reason)| Taken {
            part: part.to_string(),
            r#as: meaning.name(legend),
            rule: reason.to_string(),
            tiles: part.gave,
        });
        let levels = level.import().and_then(|import| import.levels.as_ref());
        Self {
            file: path.display().to_string(),
            name: level.name.clone(),
            width: grid.width(),
            height: grid.height(),
            open: grid.tiles().filter(|&tile| grid.is_open(tile)).count(),
            players: count(MarkerKind::Player),
            enemies: total(|role| matches!(role, Role::Enemy(_))),
            ogres: count(MarkerKind::Ogre),
            treasure: count(MarkerKind::Treasure),
            keys: total(|role| matches!(role, Role::Key(_))),
            kinds: used()
                .map(|it| (legend.name(Symbol::Marker(it.0)).into(), count(it.0)))
                .collect(),
            patrols: level.patrols().len(),
            links: level.links().len(),
            hearts: level.hearts,
            barricades: level.barricades,
            par: level.par,
            levels: levels.map(|(names, _)| names.clone()).unwrap_or_default(),
            level: levels.map(|(names, place)| names[*place].clone()),
            taken: taken.collect(),
            passed_over: level.import().map(Import::passed_over).unwrap_or_default(),
            warnings: level.warnings().into_iter().chain(faults).collect(),
        }
    }

    fn line(&self) -> String {
        let Self { width, height, open, players, enemies, treasure, .. } = *self;
        let orcs = if players == 1 { "orc" } else { "orcs" };
        let foes = if enemies == 1 { "enemy" } else { "enemies" };
        let extras = [(self.keys, "key"), (self.patrols, "patrol"), (self.links, "link")];
        let extras = String::from_iter(extras.map(|(count, noun)| match count {
            0 => String::new(),
            1 => format!(", 1 {noun}"),
            _ => format!(", {count} {noun}s"),
        }));
        format!(
            "{}: ok, {width}×{height}, {open} open, {players} {orcs}, {enemies} {foes}, {treasure} treasure{extras}",
            printable(&self.file)
        )
    }
}

/// Only a build that draws can tell.
fn fault_of_sheet(sheet: &Path) -> Option<String> {
    let fault: Option<String> = cfg_select! {
        feature = "game" => crate::game::draw::fault_of_sheet(sheet),
        _ => None,
    };
    Some(printable(format_args!("the sheet {}: {}", sheet.display(), fault?)))
}

impl Fault {
    fn new(error: &LevelError) -> Self {
        let (line, column) = error.position().unzip();
        let (cause, fix) = (error.cause().into(), error.fix().map(Into::into));
        Self { file: error.file().display().to_string(), line, column, cause, fix }
    }
}
