//! Parses JSON a level at a time, so that a large array stays text until its reader wants it, and
//! tells whose JSON a file is.

use super::{
    ldtk,
    map::{MAX_OBJECTS, Map},
    text_grid, tiled,
};
use crate::level::{
    LevelError,
    formats::READABLE,
    read::Reading,
    source::{Source, offset_in},
};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// An object whose values are still slices of the file.
pub(super) type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// Parses `part`, a slice of the source's text.
pub(super) fn parse<'a, T: Deserialize<'a>>(
    source: &Source,
    part: &'a str,
) -> Result<T, LevelError> {
    serde_json::from_str(part).map_err(|error| {
        let lines = part.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        let cause = match error.classify() {
            serde_json::error::Category::Eof => "the file stops part of the way through".into(),
            serde_json::error::Category::Data => {
                format!("this is not what its editor writes: {message}")
            }
            _ => format!("this is not valid JSON: {message}"),
        };
        source
            .error_at(offset_in(source.text(), part) + offset, cause)
            .with_fix("save it again from its editor")
    })
}

/// Refuses text with more objects or keys than a map may have, before they take memory.
pub(super) fn check_size(source: &Source, part: &str) -> Result<(), LevelError> {
    let count = |byte| part.bytes().filter(|&it| it == byte).count();
    if part.len() > MAX_OBJECTS && (count(b'{') > MAX_OBJECTS || count(b':') > 8 * MAX_OBJECTS) {
        return Err(super::too_many_objects(source));
    }
    Ok(())
}

pub(super) fn read(source: &Source, reading: Reading) -> Result<Map, LevelError> {
    let text = source.text().trim();
    // An array in C or Java.
    if text[1..].trim_start().starts_with(|it: char| it == '{' || it.is_ascii_digit()) {
        return text_grid::read(source, text);
    }
    #[derive(Deserialize)]
    struct Signs<'a> {
        #[serde(borrow)]
        defs: Option<&'a RawValue>,
        #[serde(borrow, rename = "layerInstances")]
        ldtk_layers: Option<&'a RawValue>,
    }
    match parse(source, text)? {
        Signs { defs: Some(_), .. } => return ldtk::read(source, reading),
        Signs { ldtk_layers: Some(_), .. } => {
            return Err(source
                .error("this is one level of an LDtk project")
                .with_fix("open the .ldtk file, and choose the level"));
        }
        _ => check_size(source, text)?,
    }
    let fields: Fields = parse(source, text)?;
    let has = |key| fields.contains_key(key);
    let is_tileds = has("tilewidth") || has("orientation") || (has("type") && has("object"));
    let is_grid = |value: &&str| {
        value.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['[', '"']))
    };
    let grid =
        fields.values().map(|value| value.get()).filter(is_grid).max_by_key(|value| value.len());
    let what = match grid {
        _ if is_tileds => return tiled::read_json(source, reading),
        _ if has("ogmoVersion") => "a level of Ogmo Editor",
        _ if has("tilesetId") && has("events") => "a map of RPG Maker",
        _ if has("maps") || has("patterns") => "a Tiled world, which only lists maps",
        _ if has("folders") => "a Tiled project, which only lists maps",
        Some(grid) => return text_grid::read(source, grid),
        None => "JSON, but no map that Tiled or LDtk wrote",
    };
    Err(source.error(format_args!("this is {what}")).with_fix(READABLE))
}
