//! The fields that both versions of a scenario have.

use crate::{
    grid::Tile,
    level::{LevelError, source::Source},
};
use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

/// Reads the fields of one kind of line.
pub(super) struct Fields<'a> {
    pub source: &'a Source<'a>,
    /// How such a line is written, which is the fix for most faults in it.
    pub form: &'a str,
}

impl Fields<'_> {
    pub fn whole<T: FromStr>(&self, field: &str) -> Result<T, LevelError> {
        let cause = format_args!("`{field}` is not a whole number that fits here");
        field.parse().map_err(|_| self.source.error_in(field, cause).with_fix(self.form))
    }

    /// A tile on a map of this width and height.
    pub fn tile(&self, x: &str, y: &str, (width, height): (u32, u32)) -> Result<Tile, LevelError> {
        let tile = Tile::new(self.whole(x)?, self.whole(y)?);
        ((tile.x as u32) < width && (tile.y as u32) < height).then_some(tile).ok_or_else(|| {
            let fix = format_args!("the map is {width}×{height}, and tiles are counted from 0,0");
            self.source.error_in(x, format_args!("tile {tile} is outside the map")).with_fix(fix)
        })
    }

    /// A cost, or the number that this version writes for no route.
    pub fn cost(&self, field: &str, no_route: f64) -> Result<f64, LevelError> {
        let is_cost = |cost: &f64| (0.0..f64::INFINITY).contains(cost) || *cost == no_route;
        field.parse().ok().filter(is_cost).ok_or_else(|| {
            self.source.error_in(field, format_args!("`{field}` is not a cost")).with_fix(
                format_args!("write it with a point, such as 3.41, or {no_route} for no route"),
            )
        })
    }

    pub fn miscounted(&self, line: &str, wanted: usize) -> LevelError {
        let cause = match line.split_whitespace().count() {
            count if count < wanted => format!("this line has {count} of its {wanted} fields"),
            count => format!("this line has {count} fields, not {wanted}"),
        };
        self.source.error_in(line, cause).with_fix(self.form)
    }
}

/// Where the file is that a scenario calls `name`. `kind` says what it holds.
pub(super) fn find_file(source: &Source, kind: &str, name: &str) -> Result<PathBuf, LevelError> {
    let folder = source.path().parent().unwrap_or(Path::new(""));
    let relative = name.trim_matches('"').replace('\\', "/");
    let file_name = relative.rsplit('/').next().unwrap_or_default();
    let places = [folder.join(file_name), folder.join(&relative), PathBuf::from(&relative)];
    places.into_iter().find(|place| place.is_file()).ok_or_else(|| {
        source
            .error_in(name, format_args!("there is no {kind} `{name}`"))
            .with_fix(format_args!("put `{file_name}` beside this file"))
    })
}
