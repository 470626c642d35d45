//! Refuses what we can't play, and what would make the `tiled` crate panic, hang or mislead.
//! What passes is handed on as an outline: the same text without the parts that we don't ask the
//! crate for.

use super::{
    rules,
    xml::{Xml, children},
};
use crate::level::LevelError;
use roxmltree::Node;
use std::cell::Cell;

/// The highest tile id, and the most tiles in all of a map's tilesets.
pub(super) const MAX_TILESET_TILES: u32 = 1 << 18;
/// The longest side of a tile, in pixels.
const MAX_TILE_SIDE: u32 = 4096;
/// The crate parses nested elements by recursion.
const MAX_DEPTH: usize = 32;
/// Attributes that place or size something, in pixels or tiles.
const MEASURES: [&str; 10] =
    ["x", "y", "width", "height", "offsetx", "offsety", "rotation", "opacity", "margin", "spacing"];
const MAX_MEASURE: f64 = 1e8;

/// How many tiles the tilesets so far have declared. The crate allocates for each.
pub(super) type TileBudget = Cell<u32>;

/// Vets a map, and gives its outline.
pub(super) fn map(xml: &Xml, budget: &TileBudget) -> Result<String, LevelError> {
    let root = xml.root();
    if !root.has_tag_name("map") {
        let cause = format!("this holds a <{}>, not a map", root.tag_name().name());
        return Err(xml.error(root, cause).with_fix("open the .tmx map that uses it"));
    }
    let orientation = root.attribute("orientation").unwrap_or("missing its orientation");
    if orientation != "orthogonal" {
        let cause = format!("the map is {orientation}, and only orthogonal maps can be played");
        return Err(xml
            .error_in(root, "orientation", cause)
            .with_fix("in Tiled, choose Map > Map Properties and set Orientation to Orthogonal"));
    }
    tile_size(xml, root, "Map > Map Properties")?;
    outline(xml, budget)
}

/// Vets a tileset or a template, and gives its outline.
pub(super) fn related(xml: &Xml, budget: &TileBudget) -> Result<String, LevelError> {
    // Only these links could lead in a circle.
    match xml.root().descendants().find(|node| node.has_attribute("template")) {
        Some(node) => Err(xml
            .error_in(node, "template", "only a map's own objects can use a template")
            .with_fix("in Tiled, right-click the object and choose Detach")),
        None => outline(xml, budget),
    }
}

fn outline(xml: &Xml, budget: &TileBudget) -> Result<String, LevelError> {
    let mut dropped = Vec::new();
    visit(xml, xml.root(), 0, budget, &mut dropped)?;
    let (text, root) = (xml.source.text(), xml.root().range());
    let (mut outline, mut copied) = (String::new(), root.start);
    for range in dropped {
        outline += &text[copied..range.start];
        copied = range.end;
    }
    Ok(outline + &text[copied..root.end])
}

fn visit(
    xml: &Xml,
    node: Node,
    depth: usize,
    budget: &TileBudget,
    dropped: &mut Vec<std::ops::Range<usize>>,
) -> Result<(), LevelError> {
    if depth > MAX_DEPTH {
        let cause = format!("elements are nested more than {MAX_DEPTH} deep");
        return Err(xml.error(node, cause).with_fix("in Tiled, ungroup some layers"));
    }
    let wanted = match node.tag_name().name() {
        "data" | "wangsets" => false,
        "property" => rules::vet_property(xml, node)?,
        "tileset" => tileset(xml, node, depth == 0, budget).map(|()| true)?,
        "image" => image(xml, node)?,
        _ => true,
    };
    if !wanted {
        dropped.push(node.range());
        return Ok(());
    }
    for attribute in node.attributes().filter(|found| MEASURES.contains(&found.name())) {
        let (name, value) = (attribute.name(), attribute.value());
        if !value.parse().is_ok_and(|value: f64| value.abs() <= MAX_MEASURE) {
            let cause = format!("`{name}` must be a number up to {MAX_MEASURE}, not `{value}`");
            return Err(xml.error_in(node, name, cause));
        }
    }
    let mut children = node.children().filter(Node::is_element);
    children.try_for_each(|child| visit(xml, child, depth + 1, budget, dropped))
}

fn tileset(xml: &Xml, node: Node, alone: bool, budget: &TileBudget) -> Result<(), LevelError> {
    if !alone && !(1..=MAX_TILESET_TILES).contains(&xml.number(node, "firstgid")?) {
        return Err(too_many_tiles(xml, node));
    }
    if !alone && node.has_attribute("source") && !node.has_attribute("tilecount") {
        return Ok(());
    }
    if !node.has_attribute("tilecount") {
        let name = node.attribute("name").unwrap_or_default();
        let cause = format!("the tileset `{name}` has no `tilecount`: it is from an old Tiled");
        return Err(xml.error(node, cause).with_fix("open this file in today's Tiled and save it"));
    }
    let count = xml.number::<u32>(node, "tilecount")?;
    budget.set(budget.get().saturating_add(count));
    if budget.get() > MAX_TILESET_TILES {
        return Err(too_many_tiles(xml, node));
    }
    for sheet in children(node, "image") {
        tile_size(xml, node, "Tileset > Tileset Properties")?;
        let optional = |name| node.attribute(name).map_or(Ok(0), |_| xml.number::<u32>(node, name));
        optional("spacing")?;
        if image(xml, sheet)? && optional("margin")? > xml.number(sheet, "width")? {
            return Err(xml.error_in(node, "margin", "the margin is wider than the image"));
        }
    }
    Ok(())
}

fn too_many_tiles(xml: &Xml, node: Node) -> LevelError {
    let cause = format!("a map's tilesets must number their tiles from 1 to {MAX_TILESET_TILES}");
    xml.error(node, cause).with_fix("in Tiled, remove the tilesets that the map doesn't use")
}

fn tile_size(xml: &Xml, node: Node, menu: &str) -> Result<(), LevelError> {
    for (attribute, side) in [("tilewidth", "width"), ("tileheight", "height")] {
        let pixels = xml.number::<u32>(node, attribute)?;
        if !(1..=MAX_TILE_SIDE).contains(&pixels) {
            let cause = format!("the tile {side} is {pixels}, but must be 1 to {MAX_TILE_SIDE}");
            let fix = format!("correct `{attribute}`, or set it in Tiled under {menu}");
            return Err(xml.error_in(node, attribute, cause).with_fix(fix));
        }
    }
    Ok(())
}

/// Whether the element names an image at all.
fn image(xml: &Xml, node: Node) -> Result<bool, LevelError> {
    if children(node, "data").next().is_some() {
        return Err(xml
            .error(node, "the image is stored inside this file, which isn't supported")
            .with_fix("save the image as a PNG file, and point the tileset at it in Tiled"));
    }
    let named = node.attribute("source").is_some_and(|source| !source.is_empty());
    if named {
        xml.number::<u16>(node, "width")?;
        xml.number::<u16>(node, "height")?;
    }
    Ok(named)
}
