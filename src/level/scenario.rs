//! Moving AI's `.scen` files: problems on a map, each with the cost of its cheapest route.

use super::{
    Level, LevelError,
    source::{Source, read_bytes},
};
use crate::grid::{Grid, Tile};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    str::FromStr,
};

const COLUMNS: &str = "bucket map width height start-x start-y goal-x goal-y cost";

/// One line of a scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    /// The start, which is on the map.
    pub from: Tile,
    /// The goal, which is on the map.
    pub to: Tile,
    /// The cost of the cheapest route, rounded.
    pub cost: f64,
}

impl Problem {
    /// Whether a route's cost, or the lack of a route, agrees with the file. Files round their
    /// costs, some to two decimals, and give 0 where there is no route.
    pub fn is_solved_by(&self, cost: Option<f64>) -> bool {
        match cost {
            Some(cost) => (cost - self.cost).abs() <= 0.02,
            None => self.cost == 0.0,
        }
    }
}

/// A map and the problems that a `.scen` file sets on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// Where the map was found.
    pub map: PathBuf,
    /// The map's tiles.
    pub grid: Grid,
    /// The problems, in the file's order.
    pub problems: Vec<Problem>,
}

impl Scenario {
    /// Reads a `.scen` file and the maps that it names, giving one scenario for each map. A map is
    /// looked for by its name beside the file, then by its path from there, then from the working
    /// folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Vec<Self>, LevelError> {
        let (path, mut scenarios) = (path.as_ref(), Vec::new());
        let bytes = read_bytes(path)?;
        let source = Source::decode(path, &bytes)?;
        let is_header =
            |line: &&str| line.get(..7).is_some_and(|word| word.eq_ignore_ascii_case("version"));
        let mut by_name = HashMap::new();
        for line in source.lines().filter(|line| !is_header(line) && !line.starts_with('#')) {
            let (name, numbers) = split(&source, line)?;
            if !by_name.contains_key(name) {
                let map = find_map(&source, path, name)?;
                // Many names can lead to one file, which is loaded once.
                let known = scenarios.iter().position(|scenario: &Self| scenario.map == map);
                by_name.insert(name, known.unwrap_or(scenarios.len()));
                if known.is_none() {
                    let grid = Level::load(&map)?.grid().clone();
                    scenarios.push(Self { map, grid, problems: Vec::new() });
                }
            }
            let scenario = &mut scenarios[by_name[name]];
            scenario.problems.push(problem(&source, numbers, &scenario.grid)?);
        }
        match scenarios.is_empty() {
            true => Err(with_columns(source.error("the file has no problems"))),
            false => Ok(scenarios),
        }
    }
}

/// A line's map name and the seven fields after it. They are counted from the end, because a
/// name may hold spaces.
fn split<'a>(source: &Source, line: &'a str) -> Result<(&'a str, [&'a str; 7]), LevelError> {
    let too_few = || {
        let count = line.split_whitespace().count();
        with_columns(source.error_in(line, format_args!("this line has {count} of its 9 fields")))
    };
    let (bucket, mut rest) = line.split_once(char::is_whitespace).ok_or_else(too_few)?;
    let mut numbers = [""; 7];
    for number in numbers.iter_mut().rev() {
        (rest, *number) = rest.trim().rsplit_once(char::is_whitespace).ok_or_else(too_few)?;
    }
    whole::<u32>(source, bucket)?;
    Ok((rest.trim().trim_matches('"'), numbers))
}

fn find_map(source: &Source, scenario: &Path, name: &str) -> Result<PathBuf, LevelError> {
    let folder = scenario.parent().unwrap_or(Path::new(""));
    let relative = name.replace('\\', "/");
    let file_name = relative.rsplit('/').next().unwrap_or_default();
    let places = [folder.join(file_name), folder.join(&relative), PathBuf::from(&relative)];
    places.into_iter().find(|place| place.is_file()).ok_or_else(|| {
        source
            .error_in(name, format_args!("there is no map `{name}`"))
            .with_fix(format_args!("put `{file_name}` beside this file"))
    })
}

fn problem(source: &Source, fields: [&str; 7], grid: &Grid) -> Result<Problem, LevelError> {
    let [width, height, from_x, from_y, to_x, to_y, cost] = fields;
    let real_size = format_args!("the map is {}×{}", grid.width(), grid.height());
    let size: (u32, u32) = (whole(source, width)?, whole(source, height)?);
    // Some published files give the height first.
    if size != (grid.width(), grid.height()) && size != (grid.height(), grid.width()) {
        return Err(source
            .error_in(width, format_args!("{real_size}, not {width}×{height}"))
            .with_fix("check that this is the map that the scenario was made for"));
    }
    let tile = |x: &str, y: &str| {
        let tile = Tile::new(whole(source, x)?, whole(source, y)?);
        grid.contains(tile).then_some(tile).ok_or_else(|| {
            source
                .error_in(x, format_args!("tile {tile} is outside the map"))
                .with_fix(format_args!("{real_size}, and tiles are counted from 0,0"))
        })
    };
    let (from, to) = (tile(from_x, from_y)?, tile(to_x, to_y)?);
    match cost.parse() {
        Ok(cost @ 0.0..f64::INFINITY) => Ok(Problem { from, to, cost }),
        _ => Err(source
            .error_in(cost, format_args!("`{cost}` is not a cost"))
            .with_fix("write a number that is not negative, with a point, such as 3.41")),
    }
}

fn whole<T: FromStr>(source: &Source, field: &str) -> Result<T, LevelError> {
    let cause = format_args!("`{field}` is not a whole number that fits here");
    field.parse().map_err(|_| with_columns(source.error_in(field, cause)))
}

fn with_columns(error: LevelError) -> LevelError {
    error.with_fix(format_args!("a scenario's lines are `{COLUMNS}`, split by tabs or spaces"))
}
