//! Reads the `.patch` file of a version 2 scenario: numbered maps in Moving AI's symbols.

use super::{Patch, fields::Fields};
use crate::{
    grid::Tile,
    level::{
        LevelError, Terrain, moving_ai,
        source::{Source, first_word, read_bytes},
    },
};
use std::path::Path;

const MAX_PATCHES: usize = 1 << 20;

const FORM: &str = "a patch file begins with the lines `type patch` and `patches COUNT`, and \
    each patch with `patch NUMBER`, `height N`, `width N` and `map`";

/// The patches in the order of their numbers, each at `0,0`.
pub(super) fn read(path: &Path) -> Result<Vec<Patch>, LevelError> {
    let bytes = read_bytes(path)?;
    let source = &Source::decode(path, &bytes)?;
    let (fields, mut lines) = (Fields { source, form: FORM }, source.lines());
    value_of(source, lines.next(), "type")?;
    let stated = value_of(source, lines.next(), "patches")?;
    let count: usize = fields.whole(stated)?;
    if count > MAX_PATCHES {
        let cause = format_args!("there are more patches than the limit of {MAX_PATCHES}");
        return Err(source.error_in(stated, cause).with_fix("split the scenario"));
    }
    let mut patches = Vec::new();
    while let Some(line) = lines.next() {
        let (number, next) = (value_of(source, Some(line), "patch")?, patches.len());
        if fields.whole::<usize>(number)? != next {
            let cause = format_args!("patch {next} comes next, not {number}");
            return Err(source.error_in(number, cause).with_fix("number them in order, from 0"));
        }
        if next == count {
            let cause = format_args!("there are more patches than the {count} stated");
            return Err(source.error_in(line, cause).with_fix("correct `patches`"));
        }
        let mut open = Vec::new();
        let (width, _) = moving_ai::read_map(source, &mut lines, FORM, |row| {
            open.extend(row.iter().map(|&terrain| terrain == Terrain::Grass));
        })?;
        patches.push(Patch { corner: Tile::default(), width, open: open.into() });
    }
    if patches.len() < count {
        let cause = format_args!("the file has {} of its {count} patches", patches.len());
        return Err(source.error_in(stated, cause).with_fix("add the rest, or correct `patches`"));
    }
    Ok(patches)
}

/// What follows `key` on a line that must begin with it.
fn value_of<'a>(
    source: &'a Source,
    line: Option<&'a str>,
    key: &str,
) -> Result<&'a str, LevelError> {
    let line = line.unwrap_or(&source.text()[source.text().len()..]);
    let (found, value) = first_word(line);
    found.eq_ignore_ascii_case(key).then_some(value).ok_or_else(|| {
        source.error_in(line, format_args!("a line `{key}` belongs here")).with_fix(FORM)
    })
}
