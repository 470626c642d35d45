//! A map's own symbols, hearts, barricades, par time, patrols and links. Another game may mean
//! something else by these words, so what doesn't fit gets a warning and not an error.

use super::{
    map::{Object, Properties, Shape, property},
    needed,
};
use crate::{
    grid::Tile,
    level::{
        Legend, Level, LevelError, legend_file,
        read::Reading,
        source::{Source, beside},
    },
};
use glam::Affine2;
use std::{fmt::Display, ops::RangeInclusive, path::Path, str::FromStr};

/// The legend, with the file that the map's `symbols` property names laid over it.
pub(super) fn legend(
    map: &Path,
    properties: &Properties,
    reading: Reading,
) -> Result<Legend, LevelError> {
    let name = property(properties, "symbols").filter(|name| name.ends_with(".toml"));
    let Some(path) = name.map(|name| beside(map, name)) else { return Ok(reading.legend.clone()) };
    let (path, bytes) = needed(map, &path, reading)?;
    legend_file::read(reading.legend, &Source::decode(&path, &bytes)?)
}

/// Gives the level the numbers among the map's properties, and returns the warnings.
pub(super) fn read(properties: &Properties, level: &mut Level) -> Vec<String> {
    let mut notes = Vec::new();
    level.hearts = number(properties, "hearts", Level::HEARTS, &mut notes).unwrap_or(level.hearts);
    level.barricades = number(properties, "barricades", Level::BARRICADES, &mut notes).unwrap_or(0);
    level.par = number(properties, "par", Level::PARS, &mut notes);
    notes
}

fn number<T: FromStr + PartialOrd + Display>(
    properties: &Properties,
    name: &str,
    range: RangeInclusive<T>,
    notes: &mut Vec<String>,
) -> Option<T> {
    let number = property(properties, name)?.trim().parse().ok().filter(|it| range.contains(it));
    let (least, most) = (range.start(), range.end());
    let note =
        || format!("the property `{name}` is no number from {least} to {most}, and is left out");
    notes.extend(number.is_none().then(note));
    number
}

/// A line that is called a patrol or a link.
pub(super) struct Track {
    is_link: bool,
    tiles: Vec<Tile>,
}

impl Track {
    pub fn of(object: &Object, to_tiles: Affine2) -> Option<Self> {
        let names = || object.labels.classes.iter().chain([&object.labels.name]);
        let is_called = |word| names().any(|name| name.trim().eq_ignore_ascii_case(word));
        let is_line =
            matches!(object.shape, Shape::Line | Shape::Polygon) && object.corners.len() > 1;
        let tile = |&point| Tile::containing(to_tiles.transform_point2(point) + 1e-4);
        let tiles = object.corners.iter().map(tile);
        (is_line && (is_called("link") || is_called("patrol")))
            .then(|| Self { is_link: is_called("link"), tiles: tiles.collect() })
    }

    pub fn add_to(&self, level: &mut Level) -> Result<(), String> {
        let (first, last) = (self.tiles[0], self.tiles[self.tiles.len() - 1]);
        let added = match self.is_link {
            true => level.add_link([first, last]),
            false => level.set_patrol(first, &self.tiles[1..]),
        };
        added.map_err(|cause| format!("a line is left out: {cause}"))
    }
}
