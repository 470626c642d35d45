//! Reads Moving AI's scenarios, in which each line is a problem on a map that never changes.

use super::{
    Problem, Scenario,
    fields::{Fields, find_file},
};
use crate::{
    grid::Grid,
    level::{Level, LevelError, source::Source},
};
use std::collections::HashMap;

const FORM: &str = "a scenario's lines are \
    `bucket map width height start-x start-y goal-x goal-y cost`, split by tabs or spaces";

pub(super) fn read<'a>(
    source: &Source,
    lines: impl Iterator<Item = &'a str>,
) -> Result<Vec<Scenario>, LevelError> {
    let is_header =
        |line: &&str| line.get(..7).is_some_and(|word| word.eq_ignore_ascii_case("version"));
    let fields = &Fields { source, form: FORM };
    let (mut scenarios, mut by_name) = (Vec::<Scenario>::new(), HashMap::new());
    for line in lines.filter(|line| !is_header(line)) {
        let (name, numbers) = split(fields, line)?;
        if !by_name.contains_key(name) {
            let map = find_file(source, "map", name)?;
            // Many names can lead to one file, which is loaded once.
            let known = scenarios.iter().position(|scenario| scenario.map == map);
            by_name.insert(name, known.unwrap_or(scenarios.len()));
            if known.is_none() {
                let grid = Level::load(&map)?.grid().clone();
                scenarios.push(Scenario { map, grid, problems: Vec::new() });
            }
        }
        let scenario = &mut scenarios[by_name[name]];
        scenario.problems.push(problem(fields, numbers, &scenario.grid)?);
    }
    match scenarios.is_empty() {
        true => Err(source.error("the file has no problems").with_fix(FORM)),
        false => Ok(scenarios),
    }
}

/// A line's map name and the seven fields after it. They are counted from the end, because a
/// name may hold spaces.
fn split<'a>(fields: &Fields, line: &'a str) -> Result<(&'a str, [&'a str; 7]), LevelError> {
    let too_few = || fields.miscounted(line, 9);
    let (bucket, mut rest) = line.split_once(char::is_whitespace).ok_or_else(too_few)?;
    let mut numbers = [""; 7];
    for number in numbers.iter_mut().rev() {
        (rest, *number) = rest.trim().rsplit_once(char::is_whitespace).ok_or_else(too_few)?;
    }
    fields.whole::<u32>(bucket)?;
    Ok((rest.trim(), numbers))
}

fn problem(fields: &Fields, numbers: [&str; 7], grid: &Grid) -> Result<Problem, LevelError> {
    let [width, height, from_x, from_y, to_x, to_y, cost] = numbers;
    let size = (grid.width(), grid.height());
    let stated = (fields.whole(width)?, fields.whole(height)?);
    // Some published files give the height first.
    if stated != size && stated != (size.1, size.0) {
        let cause = format_args!("the map is {}×{}, not {width}×{height}", size.0, size.1);
        let fix = "check that this is the map that the scenario was made for";
        return Err(fields.source.error_in(width, cause).with_fix(fix));
    }
    let (from, to) = (fields.tile(from_x, from_y, size)?, fields.tile(to_x, to_y, size)?);
    Ok(Problem { patches: Vec::new(), from, to, cost: fields.cost(cost, 0.0)? })
}
