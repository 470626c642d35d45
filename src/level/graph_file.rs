//! Reads a graph of named nodes and roads.

use super::LevelError;
use super::source::{Source, nearest, read_bytes};
use crate::search::{Graph, Node, Road};
use serde::Deserialize;
use std::path::Path;
use toml::Spanned;

/// Parsing TOML takes some fifty times a file's size in memory.
const MAX_BYTES: usize = 16 << 20;

/// A graph, and the problem that its file poses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphFile {
    /// Its title.
    pub name: Option<String>,
    /// A sentence for the reader.
    pub hint: Option<String>,
    /// Its nodes, of which there is at least one, and roads.
    pub graph: Graph,
    /// Where a search starts unless told otherwise.
    pub start: Option<Node>,
    /// Where a search ends unless told otherwise, and what the estimates are to.
    pub goal: Option<Node>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    name: Option<String>,
    hint: Option<String>,
    start: Option<Spanned<String>>,
    goal: Option<Spanned<String>>,
    nodes: Spanned<Vec<NodeLine>>,
    #[serde(default)]
    roads: Vec<RoadLine>,
    /// The inspector reads this.
    #[serde(rename = "lesson")]
    _lesson: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a node, such as { name = 'Camp', x = 0, y = 0 }")]
struct NodeLine {
    name: Spanned<String>,
    x: Number,
    y: Number,
    estimate: Option<Number>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a road, such as { from = 'Camp', to = 'Ford', cost = 6 }"
)]
struct RoadLine {
    from: Spanned<String>,
    to: Spanned<String>,
    cost: Number,
    #[serde(default)]
    one_way: bool,
}

/// Any value, so that what is not a number gets a message that names its node or road.
type Number = Spanned<toml::Value>;

impl GraphFile {
    /// Whether a file's contents are meant as a graph rather than as a level: whether they
    /// have the key `nodes` or `roads`. The file may still be broken.
    pub fn is_graph(bytes: &[u8]) -> bool {
        Source::decode(Path::new(""), bytes).is_ok_and(|source| super::toml_text::is_graph(&source))
    }

    /// Reads a graph file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        Self::from_bytes(&path, &read_bytes(path.as_ref())?)
    }

    /// Reads a graph from the contents of the file at `path`.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, LevelError> {
        if bytes.len() > MAX_BYTES {
            let cause = format!("a graph file may have at most {} MiB", MAX_BYTES >> 20);
            return Err(LevelError::new(path.as_ref(), cause));
        }
        let source = Source::decode(path.as_ref(), bytes)?;
        let document: Document = source.parse_toml().map_err(|error| match error.fix() {
            Some(_) => error,
            None => error.with_fix(
                "write nodes = [{ name = 'Camp', x = 0, y = 0 }, …] and \
                 roads = [{ from = 'Camp', to = 'Ford', cost = 6 }, …]",
            ),
        })?;
        if document.nodes.get_ref().is_empty() {
            return Err(source.error_at(document.nodes.span().start, "the graph has no nodes"));
        }

        let mut reader = Reader { source: &source, graph: Graph::default() };
        for node in document.nodes.get_ref() {
            reader.add_node(node, document.goal.is_some())?;
        }
        document.roads.iter().try_for_each(|road| reader.add_road(road))?;
        let start = document.start.map(|name| reader.node(&name)).transpose()?;
        let goal = document.goal.map(|name| reader.node(&name)).transpose()?;
        Ok(Self { name: document.name, hint: document.hint, graph: reader.graph, start, goal })
    }
}

/// The node that a person means by a name: the exact one, or else the only one that differs in
/// letter case alone. The error is the likely fix.
pub(crate) fn find_node(graph: &Graph, name: &str) -> Result<Node, String> {
    let names = || graph.places().iter().map(|place| place.name.as_str());
    let loosely = || {
        let lower = name.trim().to_lowercase();
        let mut alike = (0..).zip(names()).filter(|(_, name)| name.to_lowercase() == lower);
        alike.next().filter(|_| alike.next().is_none()).map(|(node, _)| node)
    };
    graph.node(name.trim()).or_else(loosely).ok_or_else(|| match nearest(name, names()) {
        Some(right) => format!("did you mean {right}?"),
        None => format!("the nodes begin {}", names().take(10).collect::<Vec<_>>().join(", ")),
    })
}

struct Reader<'a> {
    source: &'a Source<'a>,
    graph: Graph,
}

impl Reader<'_> {
    fn add_node(&mut self, line: &NodeLine, has_goal: bool) -> Result<(), LevelError> {
        let name = line.name.get_ref().trim();
        let x = self.number(&line.x, format_args!("the x of {name}"))?;
        let y = self.number(&line.y, format_args!("the y of {name}"))?;
        let node = self.graph.add_node(name, [x as f32, y as f32]);
        let node = node.map_err(|error| self.source.error_at(line.name.span().start, error))?;
        let Some(written) = &line.estimate else { return Ok(()) };
        let at = written.span().start;
        if !has_goal {
            let error = self.source.error_at(at, "there is an estimate, but no goal that it is to");
            return Err(error.with_fix("add goal = '…' at the top of the file"));
        }
        let estimate = self.number(written, format_args!("the estimate of {name}"))?;
        self.graph.set_estimate(node, estimate).map_err(|error| self.source.error_at(at, error))
    }

    fn add_road(&mut self, line: &RoadLine) -> Result<(), LevelError> {
        let (from, to) = (self.node(&line.from)?, self.node(&line.to)?);
        let ends = (line.from.get_ref(), line.to.get_ref());
        let cost =
            self.number(&line.cost, format_args!("the cost from {} to {}", ends.0, ends.1))?;
        self.graph.add_road(Road { from, to, cost, one_way: line.one_way }).map_err(|error| {
            let fix =
                "these searches rely on every road adding to the cost; to close one, remove it";
            self.source.error_at(line.cost.span().start, error).with_fix(fix)
        })
    }

    /// Names in the file must match exactly: looking for each loosely would take quadratic time.
    fn node(&self, name: &Spanned<String>) -> Result<Node, LevelError> {
        let written = name.get_ref().trim();
        self.graph.node(written).ok_or_else(|| {
            let right =
                |node: Node| format!("did you mean {}?", self.graph.places()[node as usize].name);
            let fix = find_node(&self.graph, written).map_or_else(|fix| fix, right);
            self.source
                .error_at(name.span().start, format_args!("no node is called {written}"))
                .with_fix(fix)
        })
    }

    fn number(&self, value: &Number, what: std::fmt::Arguments) -> Result<f64, LevelError> {
        let number = value.get_ref();
        number.as_float().or(number.as_integer().map(|whole| whole as f64)).ok_or_else(|| {
            let error =
                self.source.error_at(value.span().start, format_args!("{what} is not a number"));
            error.with_fix("write it without quotes, as in 2.5")
        })
    }
}
