//! Reads the rows of a level's map.

use super::{
    Legend, LevelError, Marker, Symbol,
    model::Row,
    source::{Source, offset_in},
    toml_file::MapString,
    toml_text::MAP_SHAPE,
};
use crate::grid::{Grid, Tile};
use std::{collections::BTreeMap, fmt::Display};

/// The rows of a map, and the way back from them to the file.
pub(super) struct MapText<'a> {
    source: &'a Source<'a>,
    legend: &'a Legend,
    /// From the first row to the last. A slice of the source unless `escaped`.
    text: &'a str,
    start: usize,
    escaped: bool,
}

impl<'a> MapText<'a> {
    pub fn new(
        source: &'a Source,
        legend: &'a Legend,
        map: &MapString<'a>,
        value: &'a str,
    ) -> Self {
        let inside = map.inside();
        let text = inside.unwrap_or(value).trim();
        Self { source, legend, text, start: map.span.start, escaped: inside.is_none() }
    }

    fn rows(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.lines().map(str::trim)
    }

    fn error(&self, y: usize, part: &str, cause: impl Display) -> LevelError {
        match self.escaped {
            true => self.source.error_at(self.start, format_args!("row {}: {cause}", y + 1)),
            false => self.source.error_in(part, cause),
        }
    }

    pub fn read(&self) -> Result<(Vec<Row>, Vec<Marker>), LevelError> {
        let width = self.width()?;
        self.refuse_commas(width)?;
        let (mut rows, mut markers, mut row) = (Vec::new(), Vec::new(), Vec::new());
        for (y, line) in self.rows().enumerate() {
            row.clear();
            // Every symbol is one byte, so up to the first fault a byte is a tile.
            for (x, byte) in line.bytes().enumerate().take(Grid::MAX_SIDE as usize + 1) {
                let symbol = self.legend.spelt(byte.into());
                let symbol = symbol.ok_or_else(|| self.unknown_symbol(y, &line[x..]))?;
                if let Symbol::Marker(kind) = symbol {
                    markers.push(Marker { kind, tile: Tile::new(x as i32, y as i32) });
                }
                row.push(self.legend.ground(symbol));
            }
            if line.len() != width {
                return Err(self.ragged(y, line, width));
            }
            rows.push(row.as_slice().into());
        }
        Ok((rows, markers))
    }

    /// Stripes of mud from top to bottom are a list with commas, unless the file speaks of mud.
    fn refuse_commas(&self, width: usize) -> Result<(), LevelError> {
        let is_list =
            |row: &str| row.bytes().enumerate().all(|(x, byte)| (byte == b',') == (x % 2 == 1));
        if width < 5
            || !self.rows().all(is_list)
            || !self.text.contains('#')
            || self.source.text().contains("mud")
        {
            return Ok(());
        }
        Err(self
            .error(0, self.text, "the tiles have commas between them, and a comma is a tile of mud")
            .with_fix(
                "remove the commas; or, if they are meant, add the comment # mud above the map",
            ))
    }

    /// Names the first row that is indented otherwise than the one above it.
    pub fn odd_indent(&self) -> Option<String> {
        let before = self
            .source
            .text()
            .get(..offset_in(self.source.text(), self.text))
            .filter(|_| !self.escaped)?;
        let first = before.rsplit('\n').next().filter(|indent| indent.trim().is_empty());
        let rest = self
            .text
            .lines()
            .skip(1)
            .map(|line| Some(&line[..line.len() - line.trim_start().len()]));
        let indents = Vec::from_iter([first].into_iter().chain(rest));
        // Nobody can say how wide a tab is.
        let differ = |[a, b]: &[Option<&str>; 2]| {
            a.zip(*b).is_some_and(|(a, b)| a != b && a.contains('\t') == b.contains('\t'))
        };
        let row = indents.array_windows().position(differ)? + 2;
        Some(format!(
            "row {row} is indented otherwise than the row above, and indentation is left out: to shift a row, fill the gap with . or #"
        ))
    }

    /// The length of most rows, so that an odd first row is the one blamed. Refuses a size past
    /// the limits.
    fn width(&self) -> Result<usize, LevelError> {
        let mut counts = BTreeMap::new();
        for (y, row) in self.rows().enumerate().filter(|(_, row)| !row.is_empty()) {
            counts.entry(row.chars().count()).or_insert((0_u64, std::cmp::Reverse(y))).0 += 1;
        }
        let Some((&width, _)) = counts.iter().max_by_key(|&(_, count)| count) else {
            return Err(self.source.error_at(self.start, "the map is empty").with_fix(MAP_SHAPE));
        };
        let height = counts.values().map(|(count, _)| count).sum();
        Grid::check_size(width as u64, height).map_err(|error| {
            self.source.error_at(self.start, error).with_fix("split it into smaller levels")
        })?;
        Ok(width)
    }

    fn unknown_symbol(&self, y: usize, rest: &str) -> LevelError {
        let symbol = rest.chars().next().unwrap_or_default();
        if symbol.is_whitespace() {
            return self.error(y, rest, "there is a space inside the row").with_fix(
                "use . for grass; comments go outside the quotes, as # in a map is a wall",
            );
        }
        let fix = match symbol {
            '@' | 'X' | 'x' | '|' => "did you mean # (wall)?",
            '0' => "did you mean O (ogre) or . (grass)?",
            'S' | 's' => "did you mean P (orc)?",
            '$' => "did you mean * (treasure)?",
            '-' | '_' => "did you mean = (road)?",
            '…' => "your editor has joined three dots into one character.",
            _ => "replace it, or define it in a table.",
        };
        let cause = match symbol.is_ascii_graphic() {
            true => format!("unknown symbol `{symbol}`"),
            false => format!("unknown symbol `{symbol}` (U+{:04X})", u32::from(symbol)),
        };
        let legend = self.legend.summary();
        self.error(y, rest, cause).with_fix(format_args!("{fix} The symbols are:  {legend}"))
    }

    fn ragged(&self, y: usize, row: &str, width: usize) -> LevelError {
        let length = row.chars().count();
        if length == 0 {
            return self
                .error(y, row, "there is a blank line inside the map")
                .with_fix("remove it");
        }
        let cause = format!("this row has {length} tiles, but the map is {width} wide");
        let (verb, count) = (if length < width { "add" } else { "remove" }, width.abs_diff(length));
        let indent = self
            .odd_indent()
            .map_or("", |_| "; the rows are indented by different amounts, and a space is no tile");
        let plural = if count == 1 { "" } else { "s" };
        self.error(y, &row[row.floor_char_boundary(width)..], cause)
            .with_fix(format_args!("{verb} {count} tile{plural}{indent}"))
    }
}
