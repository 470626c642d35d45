//! Reads maps from the Tiled editor.
//!
//! Its XML and its JSON both become a tree of `Element`s in the XML's shape, so that all the rest
//! is written once.

mod catalogue;
mod cells;
mod classes;
mod element;
mod json;
mod layers;
mod objects;
mod projection;
mod tileset;
mod xml;

use super::map::Map;
use crate::level::{LevelError, read::Reading, source::Source};
use element::Element;

pub(super) fn read_xml(source: &Source, reading: Reading) -> Result<Map, LevelError> {
    layers::read(&xml::parse(source)?, reading)
}

pub(super) fn read_json(source: &Source, reading: Reading) -> Result<Map, LevelError> {
    layers::read(&json::parse(source)?, reading)
}

/// Hands over the root of a tileset or a template, in either format.
fn with_root<T>(
    path: &std::path::Path,
    bytes: &[u8],
    take: impl FnOnce(&Element) -> Result<T, LevelError>,
) -> Result<T, LevelError> {
    let source = Source::decode(path, bytes)?;
    take(&if source.text().trim_start().starts_with('{') {
        json::parse(&source)
    } else {
        xml::parse(&source)
    }?)
}
