//! `orcstar path --export`.

use super::Args;
use crate::{
    lesson::{Problem, Search, export::Format},
    search::{Algorithm, Options},
    storage::{self, named},
    work::finish,
};
use anyhow::Context;
use std::path::PathBuf;

/// Draws the search if that is asked for, and beside it the lesson's other one. `inputs` are the
/// other files that were read.
pub fn run(
    args: &Args,
    name: &Option<String>,
    problem: impl FnOnce() -> Problem,
    options: Options,
    inputs: &[PathBuf],
) -> anyhow::Result<()> {
    let Some(path) = &args.export else { return Ok(()) };
    let file = || path.display().to_string();
    let format = Format::of(path).context("name a .svg, .png or .gif file").with_context(file)?;
    named::refuse_inputs(path, inputs.iter().chain([&args.level])).with_context(file)?;
    storage::check(path).with_context(file)?;

    let problem = problem();
    let mut lesson = args.lesson.clone().unwrap_or_else(|| problem.clone().into());
    let Options { algorithm, heuristic, weight, moves, diagonal, .. } = options;
    let is_own = lesson.names_searches && lesson.searches[1].algorithm == algorithm;
    let algorithm =
        if algorithm == Algorithm::Auto && !is_own { Algorithm::AStar } else { algorithm };
    let everywhere = is_own && lesson.searches[1].everywhere;
    lesson.searches[1] = Search { algorithm, heuristic, weight, everywhere };
    lesson.compares &= lesson.names_searches;
    (lesson.name, lesson.problem, lesson.step) = (name.clone(), problem, args.step.or(lesson.step));
    (lesson.moves, lesson.diagonal) = (moves, diagonal);
    finish(lesson.export(format)).and_then(|bytes| storage::write(path, &bytes)).with_context(file)
}
