//! A Tiled map's hearts, barricades, par time, patrols and links. Another game may mean something
//! else by these words, so what doesn't fit gets a warning and not an error.

use super::rules::{is, text};
use crate::{grid::Tile, level::Level};
use glam::Affine2;
use std::{fmt::Display, ops::RangeInclusive, str::FromStr};
use tiled::{ObjectData, ObjectShape, Properties};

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
    let number = text(properties, name)?.trim().parse().ok().filter(|it| range.contains(it));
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
    pub fn of(object: &ObjectData, to_tiles: Affine2) -> Option<Self> {
        let is_called = |word| is(&object.user_type, &[word]) || is(&object.name, &[word]);
        let (ObjectShape::Polyline { points } | ObjectShape::Polygon { points }) = &object.shape
        else {
            return None;
        };
        let tile =
            |&point: &(f32, f32)| Tile::containing(to_tiles.transform_point2(point.into()) + 1e-4);
        let is_track = (is_called("link") || is_called("patrol")) && points.len() > 1;
        is_track
            .then(|| Self { is_link: is_called("link"), tiles: points.iter().map(tile).collect() })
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
