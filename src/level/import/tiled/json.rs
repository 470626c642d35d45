//! Parses Tiled's JSON, of any version, into the elements that its XML would have.

use super::element::{Attribute, Element};
use crate::level::{
    LevelError,
    import::json::{self, Fields},
    source::{Source, offset_in},
};
use serde::Deserialize;
use std::borrow::Cow;

pub(super) fn parse<'a>(source: &'a Source<'a>) -> Result<Element<'a>, LevelError> {
    json::check_size(source, source.text())?;
    let fields: Fields = json::parse(source, source.text())?;
    let tag = match () {
        _ if fields.contains_key("layers") || fields.contains_key("orientation") => "map",
        _ if fields.contains_key("object") => "template",
        _ => "tileset",
    };
    Tree { source, depth: 0 }.element(tag, fields)
}

#[derive(Clone, Copy)]
struct Tree<'a> {
    source: &'a Source<'a>,
    depth: usize,
}

impl<'a> Tree<'a> {
    fn parse<T: Deserialize<'a>>(self, text: &'a str) -> Result<T, LevelError> {
        json::parse(self.source, text)
    }

    fn offset(self, text: &str) -> usize {
        offset_in(self.source.text(), text)
    }

    fn empty(self, tag: &'static str, text: &str) -> Element<'a> {
        Element::new(self.source, tag, self.offset(text))
    }

    fn attribute(
        self,
        name: impl Into<Cow<'a, str>>,
        text: &'a str,
    ) -> Result<Attribute<'a>, LevelError> {
        let value = match text.strip_prefix('"') {
            Some(rest) if !rest.contains('\\') => rest[..rest.len() - 1].into(),
            Some(_) => self.parse::<String>(text)?.into(),
            None => text.into(),
        };
        Ok(Attribute { name: name.into(), value, offset: self.offset(text) })
    }

    fn list(self, tag: &'static str, text: &'a str) -> Result<Vec<Element<'a>>, LevelError> {
        self.parse::<Vec<Fields>>(text)?
            .into_iter()
            .map(|fields| self.element(tag, fields))
            .collect()
    }

    /// An element for each entry of an old version's object, whose keys are tiles' ids.
    fn tiles(
        self,
        text: &'a str,
        tile: impl Fn(&'a str) -> Result<Element<'a>, LevelError>,
    ) -> Result<Vec<Element<'a>>, LevelError> {
        let entry = |(id, value): (String, &'a serde_json::value::RawValue)| {
            let mut tile = tile(value.get())?;
            tile.attributes.push(Attribute {
                name: "id".into(),
                value: id.into(),
                offset: tile.offset,
            });
            Ok(tile)
        };
        self.parse::<Fields>(text)?.into_iter().map(entry).collect()
    }

    fn element(self, tag: &'static str, fields: Fields<'a>) -> Result<Element<'a>, LevelError> {
        let first = fields.values().map(|value| self.offset(value.get())).min();
        let tag = match fields.get("type").map(|it| it.get()) {
            Some("\"objectgroup\"") if tag == "layer" => "objectgroup",
            Some("\"imagelayer\"") if tag == "layer" => "imagelayer",
            Some("\"group\"") if tag == "layer" => "group",
            _ => tag,
        };
        let mut element = Element::new(self.source, tag, first.unwrap_or_default());
        element.check_depth(self.depth)?;
        let inner = Self { depth: self.depth + 1, ..self };
        let (mut data, mut image) = (
            Element::new(self.source, "data", element.offset),
            Element::new(self.source, "image", element.offset),
        );
        for (key, value) in fields {
            let (text, children) = (value.get(), &mut element.children);
            match (&*key, text.as_bytes()[0]) {
                (_, b'n') => {}
                ("layers", _) => children.extend(inner.list("layer", text)?),
                ("tilesets", _) => children.extend(inner.list("tileset", text)?),
                ("objects", _) => children.extend(inner.list("object", text)?),
                ("tiles", b'[') => children.extend(inner.list("tile", text)?),
                ("tiles", _) => children
                    .extend(self.tiles(text, |tile| inner.element("tile", self.parse(tile)?))?),
                ("tileproperties", b'{') => children.extend(self.tiles(text, |tile| {
                    Ok(Element {
                        children: vec![inner.properties(tile)?],
                        ..self.empty("tile", tile)
                    })
                })?),
                ("properties", _) => children.push(inner.properties(text)?),
                ("value", b'{') => children.push(inner.properties(text)?),
                ("animation", _) => children.push(Element {
                    children: inner.list("frame", text)?,
                    ..self.empty("animation", text)
                }),
                ("polygon", b'[') => children.push(self.line("polygon", text)?),
                ("polyline", b'[') => children.push(self.line("polyline", text)?),
                ("ellipse", b't') => children.push(self.empty("ellipse", text)),
                ("capsule", b't') => children.push(self.empty("capsule", text)),
                ("point", b't') => children.push(self.empty("point", text)),
                ("text", b'{') => children.push(self.empty("text", text)),
                ("objectgroup", b'{') => {
                    children.push(inner.element("objectgroup", self.parse(text)?)?)
                }
                ("tileoffset", b'{') => {
                    children.push(inner.element("tileoffset", self.parse(text)?)?)
                }
                ("tileset", b'{') => children.push(inner.element("tileset", self.parse(text)?)?),
                ("object", b'{') => children.push(inner.element("object", self.parse(text)?)?),
                ("chunks", _) => data.children = inner.list("chunk", text)?,
                ("data", b'[') => {
                    (data.offset, data.text) = (self.offset(text), text[1..text.len() - 1].into())
                }
                ("data", _) => {
                    (data.offset, data.text) = (self.offset(text), self.attribute("", text)?.value)
                }
                ("encoding" | "compression", _) => data.attributes.push(self.attribute(key, text)?),
                ("image", _) => image.attributes.push(self.attribute("source", text)?),
                ("imagewidth", _) => image.attributes.push(self.attribute("width", text)?),
                ("imageheight", _) => image.attributes.push(self.attribute("height", text)?),
                ("transparentcolor", _) => image.attributes.push(self.attribute("trans", text)?),
                ("type", _) if !matches!(tag, "object" | "tile" | "property") => {}
                (_, b'[' | b'{') => {}
                _ => element.attributes.push(self.attribute(key, text)?),
            }
        }
        match tag {
            "chunk" => element.text = data.text,
            "layer" => element.children.push(data),
            _ => element.children.extend((!image.attributes.is_empty()).then_some(image)),
        }
        Ok(element)
    }

    /// From a list of properties, or from an object of their values.
    fn properties(self, text: &'a str) -> Result<Element<'a>, LevelError> {
        let property = |(name, value): (String, _)| {
            let mut property = self.element("property", Fields::from([("value".into(), value)]))?;
            property.attributes.push(Attribute {
                name: "name".into(),
                value: name.into(),
                offset: property.offset,
            });
            Ok(property)
        };
        let children = match text.starts_with('[') {
            true => self.list("property", text)?,
            false => {
                self.parse::<Fields>(text)?.into_iter().map(property).collect::<Result<_, _>>()?
            }
        };
        Ok(Element { children, ..self.empty("properties", text) })
    }

    fn line(self, tag: &'static str, text: &'a str) -> Result<Element<'a>, LevelError> {
        #[derive(Deserialize)]
        struct Point {
            x: f64,
            y: f64,
        }
        let points =
            self.parse::<Vec<Point>>(text)?.into_iter().map(|Point { x, y }| format!("{x},{y} "));
        let points = Attribute {
            name: "points".into(),
            value: String::from_iter(points).into(),
            offset: self.offset(text),
        };
        Ok(Element { attributes: vec![points], ..self.empty(tag, text) })
    }
}
