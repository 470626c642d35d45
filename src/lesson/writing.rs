//! Writes a lesson's file. The comments and other keys of the one that it came from stay.

use super::{Lesson, Map, Problem, Search};
use crate::{
    grid::Tile,
    level::{GraphFile, Level, MarkerKind, Symbol, Terrain},
    search::{Diagonal, Graph, Moves},
};
use std::{collections::BTreeMap, path::Path};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

impl Lesson {
    /// The text of its file.
    pub fn to_toml(&self) -> String {
        let mut document = match &self.problem.map {
            Map::Tiles(level) => self.level_document(level),
            Map::Graph(graph) => self.graph_document(graph),
        };
        set(&mut document, "name", self.name.as_deref());
        set(&mut document, "hint", self.hint.as_deref());
        let first = |key: &str| !["name", "hint"].contains(&key);
        document.sort_values_by(|a, _, b, _| first(a).cmp(&first(b)));
        let old = document.remove("lesson").and_then(|item| item.into_table().ok());
        document["lesson"] = self.table(old.unwrap_or_default()).into();
        let text = document.to_string().replace("\r\n", "\n");
        let is_crlf = self.original.as_ref().is_some_and(|text| text.contains("\r\n"));
        if is_crlf { text.replace('\n', "\r\n") } else { text }
    }

    /// The ends are drawn on the map too, where a marker doesn't change the ground.
    fn level_document(&self, level: &Level) -> DocumentMut {
        let mut level = level.clone();
        for (end, kind) in [(1, MarkerKind::Treasure), (0, MarkerKind::Player)] {
            let tile = self.problem.tile(self.problem.ends[end]);
            if level.terrain(tile) == Some(Terrain::Grass) {
                level.paint([tile], Symbol::Marker(kind));
            }
        }
        let spliced = |original: &str| {
            let bytes = level.splice(Path::new(""), original.as_bytes()).ok()?;
            String::from_utf8(bytes).ok()?.parse().ok()
        };
        let fresh = || level.to_toml().parse().expect("a level's text is TOML");
        self.original.as_deref().and_then(spliced).unwrap_or_else(fresh)
    }

    fn graph_document(&self, graph: &Graph) -> DocumentMut {
        let original = self.original.as_deref().unwrap_or_default();
        let old = GraphFile::from_bytes("", original.as_bytes()).map(|file| file.graph);
        let old = old.unwrap_or_default();
        let mut document: DocumentMut = original.parse().unwrap_or_default();
        let name = |node| Value::from(&graph.places()[node as usize].name);
        set(&mut document, "start", Some(name(self.problem.ends[0])));
        set(&mut document, "goal", Some(name(self.problem.ends[1])));
        if old.places() != graph.places() {
            let nodes = graph.places().iter().map(|place| {
                // The shortest decimal that stands for the same `f32`.
                let [x, y] =
                    place.position.to_array().map(|it| it.to_string().parse().ok().map(number));
                let (name, estimate) = (Some((&place.name).into()), place.estimate.map(number));
                inline([("name", name), ("x", x), ("y", y), ("estimate", estimate)])
            });
            set(&mut document, "nodes", Some(lines(nodes)));
        }
        let names = |graph: &Graph| Vec::from_iter(graph.places().iter().map(|it| it.name.clone()));
        if old.roads() != graph.roads() || names(&old) != names(graph) {
            let roads = graph.roads().iter().map(|road| {
                inline([
                    ("from", Some(name(road.from))),
                    ("to", Some(name(road.to))),
                    ("cost", Some(number(road.cost))),
                    ("one_way", road.one_way.then(|| true.into())),
                ])
            });
            set(&mut document, "roads", Some(lines(roads)));
        }
        document
    }

    fn table(&self, mut table: Table) -> Table {
        let [start, goal] = ends(&self.problem);
        let (moves, diagonal) = (self.moves.to_string(), self.diagonal.to_string());
        let step = self
            .step
            .map(|step| i32::try_from(step).map_or("end".into(), |it| i64::from(it).into()));
        let repairs = self.searches.iter().any(|search| search.algorithm.is_incremental());
        let before = self.before.as_ref().filter(|_| repairs);
        table.set_implicit(false);
        table.set_dotted(false);
        set(&mut table, "task", self.task.as_deref());
        set(&mut table, "start", start);
        set(&mut table, "goal", goal);
        set(&mut table, "moves", (self.moves != Moves::default()).then_some(moves));
        set(&mut table, "diagonal", (self.diagonal != Diagonal::default()).then_some(diagonal));
        set(&mut table, "searches", Some(lines(self.searches.iter().map(search))));
        set(&mut table, "side_by_side", (!self.compares).then_some(false));
        set::<Value>(&mut table, "step", step);
        set(&mut table, "before", before.and_then(|before| difference(before, &self.problem)));
        table
    }
}

/// The ends of a problem on tiles.
fn ends(problem: &Problem) -> [Option<Value>; 2] {
    problem.ends.map(|end| problem.grid().map(|_| problem.tile(end).to_string().into()))
}

fn search(search: &Search) -> InlineTable {
    inline([
        ("algorithm", Some(search.algorithm.to_string().into())),
        ("heuristic", search.heuristic.map(|heuristic| heuristic.to_string().into())),
        ("weight", search.weight.map(number)),
        ("everywhere", search.everywhere.then(|| true.into())),
    ])
}

/// What was otherwise before.
fn difference(before: &Problem, now: &Problem) -> Option<InlineTable> {
    let (old, mut terrains) = (before.level()?, BTreeMap::<&str, Vec<Tile>>::new());
    for tile in old.terrain_differences(now.level()?) {
        terrains.entry(&old.terrain_kind(tile)?.name).or_default().push(tile);
    }
    let list = |tiles: Vec<Tile>| Vec::from_iter(tiles.iter().map(Tile::to_string)).join(" ");
    let terrain = InlineTable::from_iter(terrains.into_iter().map(|(name, it)| (name, list(it))));
    let [start, goal] = ends(before);
    Some(inline([("start", start), ("goal", goal), ("terrain", Some(terrain.into()))]))
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

fn inline<const N: usize>(pairs: [(&str, Option<Value>); N]) -> InlineTable {
    pairs.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// A list with a line for each entry.
fn lines(entries: impl Iterator<Item = InlineTable>) -> Array {
    let mut list = Array::from_iter(entries);
    list.iter_mut().for_each(|entry| entry.decor_mut().set_prefix("\n    "));
    list.set_trailing_comma(true);
    list.set_trailing("\n");
    list
}

/// Sets a key and keeps the comment beside it, or removes it.
fn set<T: Into<Value>>(table: &mut Table, key: &str, value: Option<T>) {
    match value {
        Some(value) => crate::level::toml_text::set(table, key, Item::Value(value.into())),
        None => _ = table.remove(key),
    }
}
