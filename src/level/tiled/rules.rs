//! What the names, classes and properties in a Tiled map mean to us. Letter case never matters.

use super::xml::Xml;
use crate::{
    grid::Grid,
    level::{Costs, Legend, LevelError, MarkerKind, Symbol, Terrain},
};
use roxmltree::Node;
use tiled::{LayerData, Properties, PropertyValue, TileData};

const BLOCKING_PROPERTIES: [&str; 3] = ["blocked", "solid", "collides"];
const BLOCKING_LAYERS: [&str; 6] =
    ["collision", "collisions", "wall", "walls", "obstacle", "obstacles"];

/// What a tile, a layer or an object does to the ground beneath it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rule {
    /// `None` blocks.
    pub cost: Option<f32>,
    /// What our own art and format would show there.
    pub terrain: Terrain,
}

impl Rule {
    pub const WALL: Self = Self { cost: None, terrain: Terrain::Wall };

    pub fn of_properties(properties: &Properties) -> Option<Self> {
        let mut flags = BLOCKING_PROPERTIES.iter().filter_map(|name| text(properties, name));
        if flags.any(|flag| truth(&flag) == Some(true)) {
            return Some(Self::WALL);
        }
        let cost = cost(&text(properties, "cost")?)?;
        let legend = Legend::built_in();
        let distance = |terrain| legend.cost(terrain).map_or(0.0, |own| (cost / own).ln());
        let open = Costs::TERRAINS.into_iter();
        let terrain = open.min_by(|&a, &b| distance(a).abs().total_cmp(&distance(b).abs()))?;
        Some(Self { cost: Some(cost), terrain })
    }

    pub fn of_layer(layer: &LayerData) -> Option<Self> {
        let named = [&layer.name, &layer.user_type].iter().any(|name| is(name, &BLOCKING_LAYERS));
        named.then_some(Self::WALL).or_else(|| Self::of_properties(&layer.properties))
    }

    pub fn of_tile(tile: &TileData, legend: &Legend) -> Option<Self> {
        let shaped = tile.collision.as_ref().is_some_and(|shapes| !shapes.object_data().is_empty());
        let rule = shaped.then_some(Self::WALL).or_else(|| Self::of_properties(&tile.properties));
        let named = legend.named(&tile.user_type).filter(|it| matches!(it, Symbol::Terrain(_)));
        let named = named.map(|symbol| legend.ground(symbol));
        let own = named.map(|terrain| Self { cost: legend.cost(terrain), terrain });
        match rule {
            // A class such as "tree" keeps its look when the map is saved in our format.
            Some(rule) => own
                .filter(|own| own.cost.is_some() == rule.cost.is_some())
                .map_or(Some(rule), |own| Some(Self { cost: rule.cost, ..own })),
            // Other people's classes must not block by chance, so only the map's own terrain does.
            None => own.filter(|own| legend.is_own(own.terrain)),
        }
    }

    #[inline]
    pub fn blocks(self) -> bool {
        self.cost.is_none()
    }

    /// The rule of something inside something else: the inner one, unless only the outer blocks.
    #[inline]
    pub fn within(inner: Option<Self>, outer: Option<Self>) -> Option<Self> {
        let blocks = |rule: &Self| rule.blocks();
        inner.filter(blocks).or(outer.filter(blocks)).or(inner).or(outer)
    }
}

/// The marker that a class or a name stands for. What blocks is a marker only by the four oldest
/// words, since a wall may well be called a guard.
pub(super) fn marker(name: &str, rule: Option<Rule>, legend: &Legend) -> Option<MarkerKind> {
    match legend.named(name) {
        _ if is(name, &["player", "start"]) => Some(MarkerKind::Player),
        _ if is(name, &["enemy"]) => Some(MarkerKind::Enemy),
        // In another game, an orc or a knight may be on either side.
        Some(Symbol::Marker(MarkerKind::Player | MarkerKind::Enemy)) => None,
        Some(Symbol::Marker(kind @ (MarkerKind::Ogre | MarkerKind::Treasure))) => Some(kind),
        _ if rule.is_some_and(Rule::blocks) => None,
        Some(symbol @ Symbol::Marker(kind)) => legend.spelling(symbol).map(|_| kind),
        _ => None,
    }
}

/// A property's value as text, whichever type its author picked.
pub(super) fn text(properties: &Properties, name: &str) -> Option<String> {
    let matching = properties.iter().filter(|(key, _)| is(key, &[name]));
    match matching.min_by_key(|(key, _)| *key)?.1 {
        PropertyValue::BoolValue(value) => Some(value.to_string()),
        PropertyValue::FloatValue(value) => Some(value.to_string()),
        PropertyValue::IntValue(value) => Some(value.to_string()),
        PropertyValue::StringValue(value) | PropertyValue::FileValue(value) => Some(value.clone()),
        _ => None,
    }
}

/// Whether a `<property>` is one that we read. If so, its value must make sense.
pub(super) fn vet_property(xml: &Xml, node: Node) -> Result<bool, LevelError> {
    let name = node.attribute("name").unwrap_or_default();
    let value = node.attribute("value").or(node.text()).unwrap_or_default();
    let refuse = |cause: String, fix| Err(xml.error_in(node, "value", cause).with_fix(fix));
    if is(name, &["cost"]) && cost(value).is_none() {
        let (min, max) = Grid::COSTS.into_inner();
        return refuse(
            format!("a cost must be a number from {min} to {max}, not `{value}`"),
            "in Tiled, make it a float such as 1.5; to block, add a true `blocked` property",
        );
    }
    if is(name, &BLOCKING_PROPERTIES) && truth(value).is_none() {
        return refuse(
            format!("`{name}` must be true or false, not `{value}`"),
            "in Tiled, make the property a bool",
        );
    }
    Ok(is(name, &BLOCKING_PROPERTIES)
        || is(name, &["cost", "name", "hint", "hearts", "barricades", "par", "symbols"]))
}

fn cost(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|cost| Grid::COSTS.contains(cost))
}

fn truth(text: &str) -> Option<bool> {
    let falsehood = is(text, &["false", "no", "0", ""]).then_some(false);
    is(text, &["true", "yes", "1"]).then_some(true).or(falsehood)
}

pub(super) fn is(text: &str, names: &[&str]) -> bool {
    names.iter().any(|name| text.trim().eq_ignore_ascii_case(name))
}
