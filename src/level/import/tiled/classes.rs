//! Properties, and the defaults that a Tiled project's classes give them.

use super::element::Element;
use crate::{
    grid::Grid,
    level::{
        LevelError,
        import::{
            json,
            map::{Labels, Properties},
            words,
        },
        read::Reading,
        source::Source,
    },
};
use serde::Deserialize;
use serde_json::Value;
use std::{collections::HashMap, path::Path};

/// How many folders above a map its project is looked for.
const MAX_ASCENT: usize = 6;
/// The most properties that a class gives, those of the classes in it included.
const MAX_DEFAULTS: usize = 256;
/// A larger file is no list of classes.
const MAX_PROJECT_BYTES: usize = 4 << 20;

#[derive(Deserialize)]
struct Project {
    #[serde(default, rename = "propertyTypes")]
    classes: Vec<Class>,
}

#[derive(Deserialize)]
struct Class {
    name: String,
    #[serde(default)]
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    name: String,
    #[serde(rename = "propertyType")]
    class: Option<String>,
    #[serde(default)]
    value: Value,
}

pub(super) struct Classes<'a> {
    map: &'a Path,
    reading: Reading<'a>,
    /// Read when a class first comes up.
    members: Option<HashMap<String, Vec<Member>>>,
    pub doubt: Option<LevelError>,
}

impl<'a> Classes<'a> {
    pub fn new(map: &'a Path, reading: Reading<'a>) -> Self {
        Self { map, reading, members: None, doubt: None }
    }

    /// What the element itself has, without its class's defaults.
    pub fn own_labels(&mut self, element: &Element) -> Labels {
        let class = element.get("class").or(element.get("type"));
        let mut labels = Labels {
            classes: Vec::from_iter(class.map(Into::into)),
            ..Labels::named(element.get("name").unwrap_or_default())
        };
        self.add_properties(element, "", &mut labels.properties);
        labels
    }

    /// Puts the defaults of its class beneath its own properties.
    pub fn complete(&mut self, mut labels: Labels) -> Labels {
        let defaults = labels.classes.first().map(|class| self.defaults(class, ""));
        labels.properties.splice(..0, defaults.into_iter().flatten());
        labels
    }

    pub fn labels(&mut self, element: &Element) -> Labels {
        let own = self.own_labels(element);
        self.complete(own)
    }

    fn add_properties(&mut self, owner: &Element, prefix: &str, properties: &mut Properties) {
        for property in owner.children("properties").flat_map(|list| list.children("property")) {
            let name = format!("{prefix}{:.100}", property.get("name").unwrap_or_default());
            let (value, before) =
                (property.get("value").unwrap_or(&property.text), properties.len());
            if property.get("type") == Some("class") || property.child("properties").is_some() {
                let prefix = format!("{name}.");
                properties.extend(
                    property
                        .get("propertytype")
                        .into_iter()
                        .flat_map(|class| self.defaults(class, &prefix)),
                );
                self.add_properties(property, &prefix, properties);
                properties.extend((properties.len() == before).then(|| (name, String::new())));
                continue;
            }
            // On an object it may well be a price.
            let is_bad_cost = name.eq_ignore_ascii_case("cost")
                && owner.tag != "object"
                && words::cost(value).is_none();
            if is_bad_cost && self.doubt.is_none() {
                let (min, max) = Grid::COSTS.into_inner();
                let error = property.error_in(
                    "value",
                    format_args!("a cost must be a number from {min} to {max}, not `{value}`"),
                );
                self.doubt = Some(error.with_fix("in Tiled, make it a float such as 1.5; to block, add a true `blocked` property"));
            }
            properties.push((name, value.replace("\r\n", "\n")));
        }
    }

    fn defaults(&mut self, class: &str, prefix: &str) -> Properties {
        if self.members.is_none() {
            let classes = self.read_project().unwrap_or_else(|error| {
                self.doubt.get_or_insert(error);
                Vec::new()
            });
            self.members =
                Some(classes.into_iter().map(|class| (class.name, class.members)).collect());
        }
        let (mut properties, mut room) = (Vec::new(), MAX_DEFAULTS);
        self.members
            .iter()
            .for_each(|classes| add_defaults(classes, class, prefix, &mut properties, &mut room));
        properties
    }

    /// The classes of the nearest project at or above the map.
    fn read_project(&self) -> Result<Vec<Class>, LevelError> {
        let folders = std::iter::successors(Some(self.map.with_file_name("")), |folder| {
            Some(crate::storage::tidy(&folder.join("..")))
        });
        let project = folders.take(MAX_ASCENT + 1).find_map(|folder| {
            (self.reading.list)(&folder)
                .into_iter()
                .filter(|path| path.extension().is_some_and(|it| it == "tiled-project"))
                .min()
        });
        let Some(path) = project else { return Ok(Vec::new()) };
        let Some(bytes) =
            (self.reading.open)(&path).ok().filter(|bytes| bytes.len() <= MAX_PROJECT_BYTES)
        else {
            return Ok(Vec::new());
        };
        let source = Source::decode(&path, &bytes)?;
        Ok(json::parse::<Project>(&source, source.text())?.classes)
    }
}

/// `room` ends classes that hold one another.
fn add_defaults(
    classes: &HashMap<String, Vec<Member>>,
    class: &str,
    prefix: &str,
    properties: &mut Properties,
    room: &mut usize,
) {
    for member in classes.get(class).into_iter().flatten() {
        let Some(left) = room.checked_sub(1) else { return };
        *room = left;
        let name = format!("{prefix:.400}{:.100}", member.name);
        if let Some(class) = member.class.as_ref().filter(|_| member.value.is_object()) {
            add_defaults(classes, class, &format!("{name}."), properties, room);
        }
        add_value(name, &member.value, properties);
    }
}

fn add_value(name: String, value: &Value, properties: &mut Properties) {
    match value {
        Value::Object(members) => members
            .iter()
            .take(MAX_DEFAULTS)
            .for_each(|(inner, value)| add_value(format!("{name}.{inner}"), value, properties)),
        // A member that nobody filled in says nothing.
        Value::String(text) => {
            properties.extend((!text.is_empty()).then(|| (name, format!("{text:.400}"))))
        }
        Value::Bool(_) | Value::Number(_) => properties.push((name, value.to_string())),
        Value::Null | Value::Array(_) => {}
    }
}
