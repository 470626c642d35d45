//! `orcstar bench`: solves a benchmark scenario on one thread, and checks every cost.

use super::search_args::SearchArgs;
use crate::{
    level::{Problem, Scenario, printable},
    search::{NoRoute, Options, Snapshot},
};
use anyhow::bail;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

/// The rest of the mismatches are only counted.
const MISMATCHES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A scenario of version 1, or of version 2, whose map changes. Its map or patch file is looked
    /// for beside it first
    #[arg(value_name = "FILE.scen")]
    scenario: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Default, Serialize)]
struct Report {
    problems: usize,
    mismatches: usize,
    /// Those that start or end on a tile that blocks, and that the file gives a cost all the same.
    skipped: usize,
    mean_us: f64,
    mean_expanded: f64,
    prepare_ms: f64,
    table_bytes: usize,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (mut scenarios, options) = (Scenario::load(&args.scenario)?, args.search.options());
    let problems = scenarios.iter().map(|scenario| scenario.problems.len()).sum();
    let mut report = Report { problems, ..Report::default() };
    for Scenario { grid, problems, .. } in &mut scenarios {
        // The Warcraft III set was made for units that cross water and trees.
        let (count, is_still) = (problems.len(), problems.iter().all(|it| it.patches.is_empty()));
        problems.retain(|it| {
            !is_still || it.cost <= 0.0 || (grid.is_open(it.from) && grid.is_open(it.to))
        });
        report.skipped += count - problems.len();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new((problems - report.skipped) as u64).with_style(style);
    for scenario in scenarios {
        report.add(scenario, &options, &progress)?;
    }
    progress.finish_and_clear();

    let text = if args.json { serde_json::to_string(&report)? } else { report.text() };
    let printed = writeln!(io::stdout(), "{text}");
    // A closed pipe must not hide a wrong answer.
    if report.mismatches > 0 {
        return Ok(ExitCode::from(1));
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

impl Report {
    fn add(
        &mut self,
        Scenario { map: file, mut grid, problems }: Scenario,
        options: &Options,
        progress: &ProgressBar,
    ) -> anyhow::Result<()> {
        progress.set_message("preparing");
        let started = Instant::now();
        let mut map = Snapshot::of(&grid);
        map.prepare_for(options);
        self.prepare_ms += started.elapsed().as_secs_f64() * 1e3;

        progress.set_message("solving");
        let (mut solving, mut expanded, mut table_bytes) = (Duration::ZERO, 0, 0);
        for problem in &problems {
            let started = Instant::now();
            if !problem.patches.is_empty() {
                // While a snapshot shares the grid's rows, an edit has to copy them.
                drop(map);
                problem.patches.iter().try_for_each(|patch| patch.lay_on(&mut grid))?;
                map = Snapshot::of(&grid);
            }
            let found = map.route_with(problem.from, problem.to, options);
            solving += started.elapsed();
            if let Err(refusal @ NoRoute::Unsuited(_)) = found {
                progress.finish_and_clear();
                bail!("{}: {refusal}", printable(file.display()));
            }
            expanded += found.as_ref().map_or(0, |route| route.expanded);
            table_bytes = map.table_bytes().max(table_bytes);
            self.judge(problem, found.map(|route| route.cost), progress);
            progress.inc(1);
        }
        let solved = (self.problems - self.skipped).max(1) as f64;
        self.mean_us += solving.as_secs_f64() * 1e6 / solved;
        self.mean_expanded += expanded as f64 / solved;
        self.table_bytes += table_bytes;
        Ok(())
    }

    fn judge(&mut self, problem: &Problem, found: Result<f64, NoRoute>, progress: &ProgressBar) {
        if problem.is_solved_by(found.ok()) {
            return;
        }
        self.mismatches += 1;
        if self.mismatches <= MISMATCHES_SHOWN {
            let Problem { from, to, cost, .. } = problem;
            let theirs = if *cost < 0.0 { "have no route".into() } else { format!("cost {cost}") };
            let ours =
                found.map_or_else(|why| why.to_string(), |ours| format!("we found {ours:.3}"));
            let line = format!("mismatch: {from} to {to} should {theirs}, but {ours}");
            _ = progress.suspend(|| writeln!(io::stderr(), "{line}"));
        }
    }

    fn text(&self) -> String {
        let Self { problems, mismatches, skipped, mean_us, mean_expanded, prepare_ms, table_bytes } =
            self;
        let skipped = match skipped {
            0 => String::new(),
            _ => format!("skipped     {skipped}, with an end that blocks\n"),
        };
        format!(
            "problems    {problems}\n\
             mismatches  {mismatches}\n\
             {skipped}\
             mean        {mean_us:.1} µs, {mean_expanded:.0} nodes\n\
             preparing   {prepare_ms:.1} ms\n\
             tables      {table_bytes} bytes"
        )
    }
}
