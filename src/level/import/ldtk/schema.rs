//! As much of LDtk's JSON as we use. Whatever some version of it leaves out has a default.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

#[derive(Deserialize)]
pub(super) struct Project<'a> {
    pub defs: Definitions,
    #[serde(borrow, default)]
    pub levels: Vec<Heading<'a>>,
    #[serde(borrow, default)]
    pub worlds: Vec<World<'a>>,
}

#[derive(Deserialize)]
pub(super) struct World<'a> {
    #[serde(borrow)]
    pub levels: Vec<Heading<'a>>,
}

/// A level, whose layers are parsed only if it is the chosen one.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Heading<'a> {
    pub identifier: String,
    pub px_wid: u32,
    pub px_hei: u32,
    #[serde(rename = "__bgColor")]
    pub background: Option<String>,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub backdrop: Option<Backdrop>,
    pub external_rel_path: Option<String>,
    #[serde(borrow)]
    pub field_instances: Option<&'a RawValue>,
    #[serde(borrow)]
    pub layer_instances: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Backdrop {
    pub top_left_px: [f32; 2],
    pub scale: [f32; 2],
    pub crop_rect: [f32; 4],
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub uid: i64,
    #[serde(default)]
    pub int_grid_values: Vec<IntValue>,
    #[serde(default)]
    pub int_grid_values_groups: Vec<IntGroup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct IntValue {
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub color: Option<String>,
    pub group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct IntGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tileset {
    pub uid: i64,
    pub identifier: String,
    pub rel_path: Option<String>,
    pub tile_grid_size: u32,
    #[serde(default)]
    pub enum_tags: Vec<Tag>,
    #[serde(default)]
    pub custom_data: Vec<Remark>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Remark {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer<'a> {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub width: u32,
    #[serde(rename = "__cHei")]
    pub height: u32,
    #[serde(rename = "__gridSize")]
    pub grid: u32,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub layer_def_uid: i64,
    pub visible: Option<bool>,
    #[serde(borrow)]
    pub int_grid_csv: Option<&'a RawValue>,
    /// Before version 0.8.
    pub int_grid: Option<Vec<OldCell>>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    #[serde(borrow, default)]
    pub entity_instances: Vec<Entity<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OldCell {
    pub coord_id: usize,
    pub v: u16,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    pub px: [i32; 2],
    pub src: [u32; 2],
    /// Its flips: 1 across, and 2 upside down.
    #[serde(default)]
    pub f: u8,
    #[serde(default)]
    pub t: u32,
    pub a: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity<'a> {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__tags", default)]
    pub tags: Vec<String>,
    #[serde(rename = "__pivot", default)]
    pub pivot: [f32; 2],
    #[serde(rename = "__tile")]
    pub tile: Option<Cutout>,
    pub px: [f32; 2],
    pub width: Option<f32>,
    pub height: Option<f32>,
    #[serde(borrow, default)]
    pub field_instances: Vec<Field<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Cutout {
    pub tileset_uid: i64,
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
    /// Before version 1.
    pub src_rect: Option<[u32; 4]>,
}

#[derive(Deserialize)]
pub(super) struct Field<'a> {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(borrow, rename = "__value")]
    value: Option<&'a RawValue>,
}

impl Field<'_> {
    /// Its name and value, unless that is a list, a point or nothing.
    pub fn property(&self) -> Option<(String, String)> {
        let text = self.value?.get();
        let value =
            match serde_json::from_str(Some(text).filter(|text| !text.starts_with(['[', '{']))?)
                .ok()?
            {
                Value::String(text) => text,
                other => other.to_string(),
            };
        Some((self.name.clone(), value))
    }

    /// The cells of the points that it holds, if it holds any.
    pub fn points(&self) -> Option<(&str, Vec<[f32; 2]>)> {
        #[derive(Deserialize)]
        struct Point {
            cx: f32,
            cy: f32,
        }
        let text = self.value?.get();
        let points: Vec<Point> = serde_json::from_str(text)
            .or_else(|_| serde_json::from_str(text).map(|it| vec![it]))
            .ok()?;
        Some((&self.name, points.iter().map(|it| [it.cx, it.cy]).collect()))
    }
}
