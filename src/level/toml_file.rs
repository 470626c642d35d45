//! Reads our own level format.

use super::{
    Costs, Legend, Level, LevelError, Marker, Symbol,
    legend_file::{EnemyTable, KeyTable, Named, Tables, TerrainTable},
    model::Row,
    source::Source,
    tracks::List,
    values::Written,
};
use crate::grid::{Grid, Tile};
use serde::Deserialize;
use std::{collections::BTreeMap, fmt::Display, mem::take, ops::Range, sync::Arc};

const MAP_SHAPE: &str = "write map = ''' on one line, then the rows, then ''' on a line of its own";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    name: Option<String>,
    hint: Option<String>,
    hearts: Option<Written>,
    barricades: Option<Written>,
    par: Option<Written>,
    map: Option<Written>,
    pub patrols: Option<List>,
    pub links: Option<List>,
    #[serde(default)]
    costs: CostTable,
    #[serde(default)]
    terrain: Named<TerrainTable>,
    #[serde(default)]
    enemy: Named<EnemyTable>,
    #[serde(default)]
    key: Named<KeyTable>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [costs] table")]
struct CostTable {
    road: Option<Written>,
    grass: Option<Written>,
    mud: Option<Written>,
    shallows: Option<Written>,
}

pub(super) fn read(source: &Source, base: &Legend) -> Result<Level, LevelError> {
    let mut document = parse(source)?;
    let Document { terrain, enemy, key, .. } = &mut document;
    let tables = Tables { terrain: take(terrain), enemy: take(enemy), key: take(key) };
    let mut legend = tables.lay_over(base, source)?;
    document.costs.read(source, &mut legend)?;
    let (map, value) = document.map(source)?;
    let (rows, markers) = MapText::new(source, &legend, &map, value).read()?;
    let level = Level::from_rows(rows, Arc::new(legend), markers);
    let mut level = level.map_err(|error| source.error(error))?;
    level.read_tracks(source, [&document.patrols, &document.links])?;
    if let Some(hearts) = &document.hearts {
        level.hearts = source.count("`hearts`", Level::HEARTS, hearts)?;
    }
    if let Some(barricades) = &document.barricades {
        level.barricades = source.count("`barricades`", Level::BARRICADES, barricades)?;
    }
    let par = document.par.map(|par| source.number("`par`, in seconds,", Level::PARS, &par));
    Ok(Level { name: document.name, hint: document.hint, par: par.transpose()?, ..level })
}

/// The map's string as the file has it.
pub(super) struct MapString<'a> {
    pub span: Range<usize>,
    /// Quotes included.
    pub written: &'a str,
}

impl<'a> MapString<'a> {
    /// What is between the quotes, unless it has escapes and so differs from the string's value.
    pub fn inside(&self) -> Option<&'a str> {
        let text = self.written;
        let quotes = if text.starts_with("'''") || text.starts_with(r#"""""#) { 3 } else { 1 };
        let escaped = text.starts_with('"') && text.contains('\\');
        (!escaped).then(|| &text[quotes..text.len() - quotes])
    }
}

pub(super) fn parse(source: &Source) -> Result<Document, LevelError> {
    source.parse_toml().map_err(|error| {
        let line = error.position().and_then(|(line, _)| source.text().lines().nth(line - 1));
        match likely_fix(&error, line.unwrap_or_default().trim()) {
            Some(fix) => error.with_fix(fix),
            None => error,
        }
    })
}

/// What the author probably meant by a line that TOML refuses.
fn likely_fix(error: &LevelError, line: &str) -> Option<String> {
    let key = line.split('=').next().unwrap_or_default().trim();
    let unknown = error.cause().starts_with("unknown key");
    let is_row = || line.chars().all(|symbol| Legend::built_in().spelt(symbol).is_some());
    Some(match key {
        _ if line.contains('\r') => "save the file with Unix or Windows line endings".into(),
        _ if line.contains('\u{a0}') => "retype this line's spaces: one is a no-break space".into(),
        _ if error.cause().contains("duplicate") => "keep only one of the two".into(),
        "road" | "grass" | "mud" | "shallows" if unknown => "put it below a line [costs]".into(),
        "road" | "grass" | "mud" | "shallows" => cost_fix(key),
        "name" | "hint" | "map" | "hearts" | "barricades" | "par" | "patrols" | "links"
            if unknown =>
        {
            "move it above the first table, such as [costs]".into()
        }
        "patrols" | "links" => {
            format!("write each in quotes, as in {key} = [\"3,4 9,4\", \"1,1 5,5\"]")
        }
        "only" if !unknown => "write a list of names, as in only = [\"orc\", \"guard\"]".into(),
        "symbol" | "like" | "look" | "key" | "behaviour" | "sheet" | "on" | "colour"
            if !unknown =>
        {
            "write it in straight quotes, below a line such as [terrain.ice] or [enemy.wolf]".into()
        }
        "name" | "hint" => format!("write the text in straight quotes, as in {key} = 'Orc camp'"),
        _ if error.fix().is_some() => return None,
        _ if key == "map" || line.contains('\\') || is_row() => MAP_SHAPE.into(),
        _ if error.cause().contains("multi-line") => MAP_SHAPE.into(),
        _ => "outside the map, a line is key = value, a [table] or a # comment".into(),
    })
}

fn cost_fix(key: &str) -> String {
    format!("write a number without quotes, as in {key} = 1.5; to block tiles, draw # on them")
}

impl Document {
    /// The map's string, and its value.
    pub fn map<'a>(&self, source: &'a Source) -> Result<(MapString<'a>, &str), LevelError> {
        let missing = || source.error_at(0, "the key `map` is missing").with_fix(MAP_SHAPE);
        let map = self.map.as_ref().ok_or_else(missing)?;
        let wrong = || source.error_at(map.span().start, "the map is not text").with_fix(MAP_SHAPE);
        let value = map.get_ref().as_str().ok_or_else(wrong)?;
        Ok((MapString { span: map.span(), written: &source.text()[map.span()] }, value))
    }
}

impl CostTable {
    fn read(&self, source: &Source, legend: &mut Legend) -> Result<(), LevelError> {
        let written = [&self.road, &self.grass, &self.mud, &self.shallows];
        for (place, written) in written.into_iter().enumerate() {
            let Some(written) = written else { continue };
            let name = &legend.terrain(Costs::TERRAINS[place]).name;
            let cost = source.number(format_args!("the cost of {name}"), Grid::COSTS, written);
            legend.set_cost(place, cost.map_err(|error| error.with_fix(cost_fix(name)))?);
        }
        Ok(())
    }
}

/// The rows of a map, and the way back from them to the file.
struct MapText<'a> {
    source: &'a Source<'a>,
    legend: &'a Legend,
    /// From the first row to the last. A slice of the source unless `escaped`.
    text: &'a str,
    start: usize,
    escaped: bool,
}

impl<'a> MapText<'a> {
    fn new(source: &'a Source, legend: &'a Legend, map: &MapString<'a>, value: &'a str) -> Self {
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

    fn read(&self) -> Result<(Vec<Row>, Vec<Marker>), LevelError> {
        let width = self.width()?;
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
        let plural = if count == 1 { "" } else { "s" };
        self.error(y, &row[row.floor_char_boundary(width)..], cause)
            .with_fix(format_args!("{verb} {count} tile{plural}"))
    }
}
