//! Reads a lesson: a level or a graph, and the `[lesson]` table at its end.

use super::{Lesson, Problem, Search};
use crate::{
    grid::Tile,
    level::{
        Choice, Format, GraphFile, Level, LevelError, MarkerKind, Symbol,
        source::{Open, Source, read_bytes},
        toml_text,
        tracks::tiles_in,
        values::Written,
    },
    search::{Algorithm, Options, UnknownName},
};
use serde::Deserialize;
use std::{collections::BTreeMap, path::Path, str::FromStr};
use toml::Spanned;

const VERSION: i64 = 1;

/// What a file turned out to hold.
pub enum Contents {
    /// A level of any format.
    Level(Level),
    /// A graph.
    Graph(GraphFile),
}

#[derive(Deserialize)]
struct Document {
    lesson: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [lesson] table")]
struct Table {
    version: Option<Written>,
    task: Option<String>,
    start: Option<Written>,
    goal: Option<Written>,
    moves: Option<Written>,
    diagonal: Option<Written>,
    searches: Option<Spanned<Vec<SearchLine>>>,
    side_by_side: Option<Written>,
    step: Option<Written>,
    before: Option<Before>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a search, such as { algorithm = 'astar' }")]
struct SearchLine {
    algorithm: Written,
    heuristic: Option<Written>,
    weight: Option<Written>,
    everywhere: Option<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { terrain = { grass = '3,4 3,5' } }")]
struct Before {
    start: Option<Written>,
    goal: Option<Written>,
    #[serde(default)]
    terrain: BTreeMap<String, Written>,
}

/// Whether a file's contents are for the inspector: a graph, or a level with a `[lesson]` table.
pub fn is_lesson(bytes: &[u8]) -> bool {
    GraphFile::is_graph(bytes) || with_table(Path::new(""), bytes).is_some()
}

/// The `name` in a TOML file, whatever else it holds.
pub fn name_in(bytes: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Named {
        name: Option<String>,
    }
    Source::decode(Path::new(""), bytes).ok()?.parse_toml::<Named>().ok()?.name
}

fn with_table<'a>(path: &'a Path, bytes: &'a [u8]) -> Option<Source<'a>> {
    Source::decode(path, bytes).ok().filter(toml_text::is_lesson)
}

impl Contents {
    /// Reads a file, and its lesson if it has a `[lesson]` table.
    pub fn load(
        path: &Path,
        choice: Option<&Choice>,
    ) -> Result<(Self, Option<Lesson>), LevelError> {
        Self::read(path, &read_bytes(path)?, &crate::storage::read_file, choice)
    }

    /// The same from its bytes, with any other files coming from `open`.
    pub fn read(
        path: &Path,
        bytes: &[u8],
        open: Open,
        choice: Option<&Choice>,
    ) -> Result<(Self, Option<Lesson>), LevelError> {
        let contents = match GraphFile::is_graph(bytes) {
            true => Self::Graph(GraphFile::from_bytes(path, bytes)?),
            false => Self::Level(Level::with_assets(path, bytes, open, choice)?),
        };
        let lesson = with_table(path, bytes).map(|source| contents.lesson().with_table(&source));
        Ok((contents, lesson.transpose()?))
    }

    /// The lesson that it is with no table.
    pub fn lesson(&self) -> Lesson {
        let (name, hint, problem) = match self {
            Self::Level(level) => (&level.name, &level.hint, Problem::of_level(level, None)),
            Self::Graph(file) => (&file.name, &file.hint, Problem::of_graph(file)),
        };
        Lesson { name: name.clone(), hint: hint.clone(), ..problem.into() }
    }
}

impl Lesson {
    /// Reads any level or graph as a lesson.
    pub fn read(path: &Path, bytes: &[u8], open: Open) -> Result<Self, LevelError> {
        let (contents, lesson) = Contents::read(path, bytes, open, None)?;
        let original = Source::decode(path, bytes).ok().map(|source| source.text().into());
        let is_whole_file = match &contents {
            Contents::Graph(_) => true,
            Contents::Level(level) => {
                let count =
                    |kind| level.markers().iter().filter(|it| it.kind == kind).count().min(1);
                let ends = count(MarkerKind::Player) + count(MarkerKind::Treasure);
                let is_toml = Format::of(path) == Some(Format::Toml) && level.import().is_none();
                is_toml && level.markers().len() == ends && level.links().is_empty()
            }
        };
        Ok(Self { original, is_whole_file, ..lesson.unwrap_or_else(|| contents.lesson()) })
    }

    fn with_table(mut self, source: &Source) -> Result<Self, LevelError> {
        let table = source.parse_toml::<Document>()?.lesson;
        if let Some(version) = table.version.filter(|it| it.get_ref().as_integer() != Some(VERSION))
        {
            let error = source.must_be("`version`", VERSION, &version);
            return Err(error.with_fix("a higher one needs a later release"));
        }
        self.task = table.task;
        place_ends(source, &mut self.problem, [&table.start, &table.goal])?;
        self.moves = named(source, &table.moves)?.unwrap_or_default();
        self.diagonal = named(source, &table.diagonal)?.unwrap_or_default();
        if let Some(lines) = &table.searches {
            let count = lines.get_ref().len();
            if !(1..=2).contains(&count) {
                return Err(source.error_at(lines.span().start, "a lesson has one search or two"));
            }
            for (search, line) in self.searches[2 - count..].iter_mut().zip(lines.get_ref()) {
                *search = line.read(source, self.problem.grid().is_some())?;
            }
            (self.names_searches, self.compares) = (true, count == 2);
        }
        if let Some(flag) = &table.side_by_side {
            self.compares = source.flag("`side_by_side`", flag)?;
        }
        self.step = table.step.map(|step| read_step(source, &step)).transpose()?;
        self.before = table.before.map(|it| it.read(source, &self.problem)).transpose()?;
        Ok(self)
    }
}

impl SearchLine {
    fn read(&self, source: &Source, is_grid: bool) -> Result<Search, LevelError> {
        let algorithm = named(source, [&self.algorithm])?.unwrap_or_default();
        let weights = *Options::WEIGHTS.start() as f32..=*Options::WEIGHTS.end() as f32;
        let weight = self.weight.as_ref().map(|written| {
            // It is checked as an `f32`, which would not hold 1.1 as the file has it.
            let exact = written.get_ref().as_float();
            source.number("`weight`", weights, written).map(|it| exact.unwrap_or(it.into()))
        });
        let everywhere = self.everywhere.as_ref().map(|it| source.flag("`everywhere`", it));
        let everywhere = everywhere.transpose()?.unwrap_or(false);
        if everywhere && (algorithm != Algorithm::Dijkstra || !is_grid) {
            let cause = "only Dijkstra's search of a grid goes `everywhere`";
            return Err(source.error_at(self.algorithm.span().start, cause));
        }
        let (heuristic, weight) = (named(source, &self.heuristic)?, weight.transpose()?);
        Ok(Search { algorithm, heuristic, weight, everywhere })
    }
}

impl Before {
    fn read(&self, source: &Source, now: &Problem) -> Result<Problem, LevelError> {
        let (mut before, mut ground) = (now.clone(), Vec::new());
        for (name, written) in &self.terrain {
            let Some(Symbol::Terrain(terrain)) = now.level().and_then(|it| it.legend().named(name))
            else {
                let cause = format_args!("the map has no terrain called `{name}`");
                return Err(source.error_at(written.span().start, cause));
            };
            ground.push((tiles(source, now, written)?, terrain));
        }
        // An end may have stood on what is a wall now, or stand on what was one.
        ground.iter().for_each(|(tiles, terrain)| before.paint(tiles.clone(), *terrain));
        place_ends(source, &mut before, [&self.start, &self.goal])?;
        ground.into_iter().for_each(|(tiles, terrain)| before.paint(tiles, terrain));
        Ok(before)
    }
}

/// One of the choices that go by names on the command line.
fn named<'a, T: FromStr<Err = UnknownName>>(
    source: &Source,
    written: impl IntoIterator<Item = &'a Written>,
) -> Result<Option<T>, LevelError> {
    let read = |written: &Written| {
        let value = written.get_ref();
        let name = value.as_str().map_or_else(|| value.to_string(), |name| name.trim().into());
        name.parse().map_err(|error| source.error_at(written.span().start, error))
    };
    written.into_iter().next().map(read).transpose()
}

fn read_step(source: &Source, step: &Written) -> Result<usize, LevelError> {
    let number = step.get_ref().as_integer().and_then(|number| u64::try_from(number).ok());
    let is_end = step.get_ref().as_str().is_some_and(|word| word.eq_ignore_ascii_case("end"));
    let number = number.or(is_end.then_some(u64::MAX));
    let number =
        number.ok_or_else(|| source.must_be("`step`", "a whole number, or 'end'", step))?;
    Ok(number.try_into().unwrap_or(usize::MAX))
}

fn tiles(source: &Source, problem: &Problem, written: &Written) -> Result<Vec<Tile>, LevelError> {
    let at = |cause: String| source.error_at(written.span().start, cause);
    let text = written.get_ref().as_str();
    let text = text.ok_or_else(|| source.must_be("a tile", "in quotes, as in '3,4'", written))?;
    let tiles = tiles_in(text).map_err(at)?;
    match tiles.iter().find(|&&tile| problem.node(tile).is_none()) {
        Some(tile) => Err(at(format!("{tile} is outside the map"))),
        None => Ok(tiles),
    }
}

fn place_ends(
    source: &Source,
    problem: &mut Problem,
    ends: [&Option<Written>; 2],
) -> Result<(), LevelError> {
    for (end, written) in ends.into_iter().enumerate() {
        let Some(written) = written else { continue };
        let Some(grid) = problem.grid() else {
            let error = source.error_at(written.span().start, "a graph names its own ends");
            return Err(error.with_fix("move this line to the top of the file"));
        };
        problem.ends[end] = match tiles(source, problem, written)?[..] {
            [tile] if grid.is_open(tile) => problem.node(tile).unwrap_or_default(),
            _ => return Err(source.must_be(["`start`", "`goal`"][end], "one open tile", written)),
        };
    }
    Ok(())
}
