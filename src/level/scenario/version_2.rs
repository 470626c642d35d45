//! Reads the Grid-based Path Planning Competition's dynamic scenarios, in which commands lay
//! patches on a map that starts all open, and ask for routes in between.

use super::{
    Patch, Problem, Scenario,
    fields::{Fields, find_file},
    patch_file,
};
use crate::{
    grid::Grid,
    level::{
        LevelError,
        source::{Source, first_word},
    },
};
use std::{mem, path::PathBuf};

const MAX_COMMANDS: usize = 1 << 22;
/// A short line can lay a huge patch, so the file's size sets no limit on the work.
const MAX_TILES_LAID: u64 = 1 << 32;

const HEADER: &str = "after `version 2` come the lines `height N`, `width N`, `cost 1 octile`, \
    `patch FILE` and `commands`";
const COMMANDS: &str = "a command is `P bucket patch x y`, or \
    `Q bucket start-x start-y goal-x goal-y` and then each cost that the line `cost` names";

struct Header {
    size: (u32, u32),
    /// How many costs end a query.
    costs: usize,
    /// Which of them is under our movement rule.
    octile: usize,
    patch_file: PathBuf,
}

/// Reads the lines after `version 2`.
pub(super) fn read<'a>(
    source: &Source,
    mut lines: impl Iterator<Item = &'a str> + Clone,
) -> Result<Scenario, LevelError> {
    let header = read_header(&Fields { source, form: HEADER }, &mut lines)?;
    if let Some(line) = lines.clone().nth(MAX_COMMANDS) {
        let cause = format_args!("there are more commands than the limit of {MAX_COMMANDS}");
        return Err(source.error_in(line, cause).with_fix("split the scenario"));
    }
    let (fields, stock) =
        (&Fields { source, form: COMMANDS }, patch_file::read(&header.patch_file)?);
    let (mut problems, mut patches, mut tiles_laid) = (Vec::new(), Vec::new(), 0);
    for line in lines {
        match first_word(line).0 {
            "P" | "p" => {
                let patch = placed(fields, line, &stock, header.size)?;
                tiles_laid += patch.open.len() as u64;
                if tiles_laid > MAX_TILES_LAID {
                    let cause = format!("the patches pass the limit of {MAX_TILES_LAID} tiles");
                    return Err(source.error_in(line, cause).with_fix("split the scenario"));
                }
                patches.push(patch);
            }
            "Q" | "q" => {
                patches.shrink_to_fit();
                problems.push(query(fields, line, &header, mem::take(&mut patches))?);
            }
            other => {
                let cause = format_args!("unknown command `{other:.40}`");
                return Err(source.error_in(line, cause).with_fix(COMMANDS));
            }
        }
    }
    let first = problems.first_mut();
    let first = first.ok_or_else(|| source.error("the file has no problems").with_fix(COMMANDS))?;
    let mut grid = Grid::new(header.size.0, header.size.1).map_err(|error| source.error(error))?;
    for patch in mem::take(&mut first.patches) {
        patch.lay_on(&mut grid).map_err(|error| source.error(error))?;
    }
    Ok(Scenario { map: header.patch_file, grid, problems })
}

/// Takes the lines up to `commands`.
fn read_header<'a>(
    fields: &Fields,
    lines: &mut impl Iterator<Item = &'a str>,
) -> Result<Header, LevelError> {
    let source = fields.source;
    let (mut width, mut height, mut costs, mut patch) = (None, None, None, None);
    for line in lines {
        let (key, value) = first_word(line);
        match key.to_ascii_lowercase().as_str() {
            "width" => width = Some(value),
            "height" => height = Some(value),
            "cost" => costs = Some(value),
            "patch" => patch = Some(value),
            "commands" if value.is_empty() => {
                let given = |value: Option<&'a str>, key| {
                    let cause = format_args!("the line `{key}` is missing");
                    value.ok_or_else(|| source.error_in(line, cause).with_fix(HEADER))
                };
                let (width, height) = (given(width, "width")?, given(height, "height")?);
                let size: (u32, u32) = (fields.whole(width)?, fields.whole(height)?);
                Grid::check_size(size.0.into(), size.1.into()).map_err(|error| {
                    source.error_in(if size.0 > size.1 { width } else { height }, error)
                })?;
                let (costs, octile) = cost_columns(fields, given(costs, "cost")?)?;
                let patch_file = find_file(source, "patch file", given(patch, "patch")?)?;
                return Ok(Header { size, costs, octile, patch_file });
            }
            _ => {
                let cause = format_args!("`{line:.40}` is no line of the header");
                return Err(source.error_in(line, cause).with_fix(HEADER));
            }
        }
    }
    Err(source.error_at(source.text().len(), "the line `commands` is missing").with_fix(HEADER))
}

/// How many costs the header names, and which of them is `octile`.
fn cost_columns(fields: &Fields, value: &str) -> Result<(usize, usize), LevelError> {
    let (count, names) = first_word(value);
    let (count, names) = (fields.whole(count)?, names.split_whitespace());
    let cause = match names.clone().position(|name| name.eq_ignore_ascii_case("octile")) {
        Some(octile) if names.count() == count => return Ok((count, octile)),
        Some(_) => format!("the number of costs named is not {count}"),
        None => "none of the costs is `octile`".into(),
    };
    let fix = "write their number and then their names, such as `cost 1 octile`";
    Err(fields.source.error_in(value, cause).with_fix(fix))
}

/// The `N` fields after a command's letter and bucket, and then the `more` that end its line.
fn split<'a, const N: usize>(
    fields: &Fields,
    line: &'a str,
    more: usize,
) -> Result<([&'a str; N], impl Iterator<Item = &'a str> + use<'a, N>), LevelError> {
    if line.split_whitespace().count() != 2 + N + more {
        return Err(fields.miscounted(line, 2 + N + more));
    }
    let mut words = line.split_whitespace().skip(1);
    fields.whole::<u32>(words.next().unwrap_or_default())?;
    Ok((std::array::from_fn(|_| words.next().unwrap_or_default()), words))
}

fn placed(
    fields: &Fields,
    line: &str,
    stock: &[Patch],
    size: (u32, u32),
) -> Result<Patch, LevelError> {
    let ([number, x, y], _) = split(fields, line, 0)?;
    let patch = stock.get(fields.whole::<usize>(number)?).ok_or_else(|| {
        let fix = format_args!("the patch file has {}, numbered from 0", stock.len());
        fields.source.error_in(number, format_args!("there is no patch {number}")).with_fix(fix)
    })?;
    let corner = fields.tile(x, y, size)?;
    let (width, height) = (patch.width, patch.open.len() / patch.width);
    if corner.x as usize + width > size.0 as usize || corner.y as usize + height > size.1 as usize {
        let cause = format_args!("patch {number} is {width}×{height}, and passes the map's edge");
        let fix = format_args!("place its top left corner so that it fits {}×{}", size.0, size.1);
        return Err(fields.source.error_in(x, cause).with_fix(fix));
    }
    Ok(Patch { corner, ..patch.clone() })
}

fn query(
    fields: &Fields,
    line: &str,
    &Header { size, costs, octile, .. }: &Header,
    patches: Vec<Patch>,
) -> Result<Problem, LevelError> {
    let ([from_x, from_y, to_x, to_y], mut costs) = split(fields, line, costs)?;
    let (from, to) = (fields.tile(from_x, from_y, size)?, fields.tile(to_x, to_y, size)?);
    let cost = fields.cost(costs.nth(octile).unwrap_or_default(), -1.0)?;
    Ok(Problem { patches, from, to, cost })
}
