//! Reads our own level format.

use super::{
    Choice, Costs, Legend, Level, LevelError,
    legend_file::{EnemyTable, KeyTable, Named, Tables, TerrainTable},
    map_text::MapText,
    read::Reading,
    source::{Source, beside, unreadable},
    toml_text::{self, MAP_SHAPE},
    tracks::List,
    values::Written,
};
use crate::grid::Grid;
use serde::Deserialize;
use std::{collections::BTreeMap, mem::take, ops::Range, sync::Arc};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    name: Option<String>,
    hint: Option<String>,
    hearts: Option<Written>,
    barricades: Option<Written>,
    par: Option<Written>,
    map: Option<Written>,
    source: Option<toml::Spanned<String>>,
    level: Option<Written>,
    choose: Option<BTreeMap<String, Written>>,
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
    /// The inspector reads this.
    #[serde(rename = "lesson")]
    _lesson: Option<serde::de::IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [costs] table")]
struct CostTable {
    road: Option<Written>,
    grass: Option<Written>,
    mud: Option<Written>,
    shallows: Option<Written>,
}

pub(super) fn read(source: &Source, reading: Reading) -> Result<Level, LevelError> {
    let mut document = parse(source)?;
    let Document { terrain, enemy, key, .. } = &mut document;
    let tables = Tables { terrain: take(terrain), enemy: take(enemy), key: take(key) };
    let mut legend = tables.lay_over(reading.legend, source)?;
    document.costs.read(source, &mut legend)?;
    let mut level = match document.source.is_some() {
        true => document.import(source, Reading { legend: &legend, ..reading })?,
        false => document.own_map(source, legend)?,
    };
    level.read_tracks(source, [&document.patrols, &document.links])?;
    if let Some(hearts) = &document.hearts {
        level.hearts = source.count("`hearts`", Level::HEARTS, hearts)?;
    }
    if let Some(barricades) = &document.barricades {
        level.barricades = source.count("`barricades`", Level::BARRICADES, barricades)?;
    }
    let par = document.par.map(|par| source.number("`par`, in seconds,", Level::PARS, &par));
    level.par = par.transpose()?.or(level.par);
    Ok(Level { name: document.name.or(level.name), hint: document.hint.or(level.hint), ..level })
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
    toml_text::check_size(source)?;
    source.parse_toml().map_err(|error| {
        if let Some(error) =
            toml_text::fault_of_map(source).or_else(|| fault_of_decimal(source, &error))
        {
            return error;
        }
        let line = error.position().and_then(|(line, _)| source.text().lines().nth(line - 1));
        let unseen = source.fix_for_unseen(&error).map(String::from);
        match unseen.or_else(|| likely_fix(&error, line.unwrap_or_default().trim())) {
            Some(fix) => error.with_fix(fix),
            None => error,
        }
    })
}

/// TOML has no decimal comma, and wants a digit on each side of the point.
fn fault_of_decimal(source: &Source, error: &LevelError) -> Option<LevelError> {
    let (key, value) = source.text().lines().nth(error.position()?.0 - 1)?.split_once('=')?;
    let value = value.split('#').next()?.trim();
    let meant: f32 = value.replace(',', ".").parse().ok()?;
    let cause = match value {
        _ if value.contains(',') => "has a decimal comma, where TOML takes a point",
        _ if value.starts_with('.') || value.ends_with('.') => {
            "needs a digit on each side of its point"
        }
        _ => return None,
    };
    Some(
        source
            .error_in(value, format_args!("`{value}` {cause}"))
            .with_fix(format_args!("write {} = {meant}", key.trim())),
    )
}

/// What the author probably meant by a line that TOML refuses.
fn likely_fix(error: &LevelError, line: &str) -> Option<String> {
    let key = line.split('=').next().unwrap_or_default().trim();
    let unknown = error.cause().starts_with("unknown key");
    let is_row = || line.chars().all(|symbol| Legend::built_in().spelt(symbol).is_some());
    Some(match key {
        _ if error.cause().contains("duplicate") => "keep only one of the two".into(),
        "road" | "grass" | "mud" | "shallows" if unknown => "put it below a line [costs]".into(),
        "road" | "grass" | "mud" | "shallows" => cost_fix(key),
        "name" | "hint" | "map" | "hearts" | "barricades" | "par" | "patrols" | "links"
        | "source" | "level"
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
        "source" => "write the path in single quotes, as in source = 'maps/town.tmx'".into(),
        "walls" | "floor" | "ignore" => {
            format!("write {key} = ['layer:Rocks'], below a line [choose]")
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
    fn own_map(&self, source: &Source, legend: Legend) -> Result<Level, LevelError> {
        if let Some(stray) =
            self.level.iter().chain(self.choose.iter().flat_map(BTreeMap::values)).next()
        {
            let error = source.error_at(stray.span().start, "there is no map to choose from");
            return Err(error.with_fix("add a line such as source = 'town.tmx' in place of `map`"));
        }
        let (map, value) = self.map(source)?;
        let text = MapText::new(source, &legend, &map, value);
        let ((rows, markers), notes) = (text.read()?, Vec::from_iter(text.odd_indent()));
        let level = Level::from_rows(rows, Arc::new(legend), markers);
        Ok(Level { notes, ..level.map_err(|error| source.error(error))? })
    }

    /// Reads the map that `source` names.
    fn import(&self, source: &Source, reading: Reading) -> Result<Level, LevelError> {
        if let Some(map) = &self.map {
            return Err(source
                .error_at(map.span().start, "the level has both a `source` and a `map`")
                .with_fix("keep only one of the two"));
        }
        let text = |value: &toml::Value| {
            value.as_str().map(String::from).or(value.as_integer().map(|number| number.to_string()))
        };
        let level = self.level.as_ref().map(|it| {
            text(it.get_ref()).ok_or_else(|| source.must_be("`level`", "a name or a number", it))
        });
        let mut own = Choice { level: level.transpose()?, ..Choice::default() };
        for (list, written) in self.choose.iter().flatten() {
            let parts = written
                .get_ref()
                .as_array()
                .map_or(std::slice::from_ref(written.get_ref()), Vec::as_slice);
            let wrong = || {
                source.must_be(format_args!("`{list}`"), "a list such as ['layer:Rocks']", written)
            };
            own = parts.iter().try_fold(own.with(list, ""), |own, part| {
                Ok(own.with(list, &text(part).ok_or_else(wrong)?))
            })?;
        }
        let choice = reading.choice.map_or(own.clone(), |newer| newer.over(own));
        let name = self.source.as_ref().expect("only a level with a source imports");
        let path = beside(source.path(), name.get_ref().trim());
        let bytes = (reading.open)(&path).map_err(|error| {
            let cause = format!("{}: {}", path.display(), unreadable(&path, &error).cause());
            source
                .error_at(name.span().start, cause)
                .with_fix("write the map's path from this file's folder")
        })?;
        Reading { choice: Some(&choice), ..reading }.read(&path, &bytes, false)
    }

    /// The map's string, and its value.
    pub fn map<'a>(&self, source: &'a Source) -> Result<(MapString<'a>, &str), LevelError> {
        let missing = || source.error_at(0, "the key `map` is missing").with_fix(MAP_SHAPE);
        let map = self.map.as_ref().ok_or_else(missing)?;
        let other = || source.error_at(map.span().start, "the map is not text").with_fix(MAP_SHAPE);
        let wrong = || toml_text::fault_of_map(source).unwrap_or_else(other);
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
