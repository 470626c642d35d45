//! Turns a Tiled map's layers into ours.

use super::{
    catalogue::Catalogue,
    cells,
    element::Element,
    projection::{Projection, View, tile_size},
    tileset::Image,
};
use crate::level::{
    LevelError,
    art::{Art, Block, NUMBER, SQUARE, Stamp, colour},
    formats::READABLE,
    import::{
        map::{Content, Kind, Layer, MAX_CELLS, MAX_OBJECTS, Map, Object, Shape},
        too_many_objects,
    },
    read::Reading,
};
use glam::{Affine2, IVec2, Vec2, Vec4};

pub(super) fn read<'a>(root: &Element<'a>, reading: Reading<'a>) -> Result<Map, LevelError> {
    match &*root.tag {
        "map" if root.get("tilewidth").is_some() || root.get("orientation").is_some() => {}
        tag @ ("tileset" | "template") => {
            return Err(root
                .error(format_args!("this is a Tiled {tag}, not a map"))
                .with_fix("open the map that uses it"));
        }
        tag => {
            return Err(root
                .error(format_args!("this is XML that holds a <{tag}>, and no Tiled map"))
                .with_fix(READABLE));
        }
    }
    let cell = tile_size(root, "Map > Map Properties")?.as_vec2();
    let (view, cells) = (View::of(root, cell)?, cells::read(root)?);
    let projection = Projection::new(root, view, cell, cells.corner, cells.size)?;
    if matches!(view, View::Staggered { .. })
        && cells.layers.len() as u64 * projection.size.element_product() as u64 > MAX_CELLS
    {
        return Err(cells::too_many(root));
    }
    let mut map = Map::new(projection.size, projection.tile_size);
    map.outline = projection.outline(cells.corner, cells.size);
    let catalogue = Catalogue::new(root, cell, reading)?;
    let mut reader = Reader {
        map,
        projection,
        catalogue,
        blocks: cells.layers.into_iter(),
        room: 16 * MAX_OBJECTS,
    };
    reader.group(root, None, Vec2::ZERO, Some(Vec4::ONE))?;

    let Reader { mut map, mut catalogue, .. } = reader;
    map.properties = catalogue.classes.labels(root).properties;
    map.notes.extend(catalogue.notes());
    (map.kinds, map.doubt, map.lack) = (catalogue.kinds, catalogue.classes.doubt, catalogue.lack);
    if view == View::Above {
        let (order, background) = (
            root.get("renderorder").unwrap_or_default(),
            root.get("backgroundcolor").and_then(colour),
        );
        let reversed = (order.starts_with("left"), order.ends_with("up"));
        let has_pictures = !catalogue.images.files.is_empty();
        map.art = has_pictures.then(|| Art {
            background,
            reversed,
            images: catalogue.images.files,
            ..Art::default()
        });
    } else {
        map.kinds.iter_mut().for_each(|kind| kind.sprite = None);
    }
    Ok(map)
}

struct Reader<'a> {
    map: Map,
    projection: Projection,
    catalogue: Catalogue<'a>,
    blocks: std::vec::IntoIter<Block>,
    /// How many more corners and properties objects may have. Templates and classes multiply them.
    room: usize,
}

impl Reader<'_> {
    /// Adds the layers in `parent`, which has this place, offset and tint.
    fn group(
        &mut self,
        parent: &Element,
        group: Option<usize>,
        offset: Vec2,
        tint: Option<Vec4>,
    ) -> Result<(), LevelError> {
        for layer in parent
            .children
            .iter()
            .filter(|it| matches!(&*it.tag, "layer" | "objectgroup" | "imagelayer" | "group"))
        {
            // In an isometric map an offset stands for a height.
            let own_offset =
                layer.pair("offsetx", "offsety")? * f32::from(self.projection.view == View::Above);
            let own_tint = Vec4::from(
                layer.get("tintcolor").and_then(colour).unwrap_or([255; 4]).map(f32::from),
            ) / 255.0;
            let opacity =
                Vec4::ONE.with_w(layer.measure("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0));
            let tint = tint
                .filter(|_| layer.flag("visible") != Some(false))
                .map(|tint| tint * own_tint * opacity);
            let (offset, labels) = (offset + own_offset, self.catalogue.classes.labels(layer));
            let content = match &*layer.tag {
                "layer" => self.cells(&labels.name, offset),
                "objectgroup" => self.objects(layer, offset)?,
                "imagelayer" => match Image::of(layer)?.filter(|_| tint.is_some()) {
                    Some(image) => self.image(layer, &image, offset)?,
                    None => continue,
                },
                _ => Content::Group,
            };
            self.map.layers.push(Layer { labels, group, tint, content });
            if layer.tag == "group" {
                self.group(layer, Some(self.map.layers.len() - 1), offset, tint)?;
            }
        }
        Ok(())
    }

    fn cells(&mut self, name: &str, offset: Vec2) -> Content {
        let (mut block, known) =
            (self.blocks.next().unwrap_or_default(), self.catalogue.kinds.len());
        block.cells.iter_mut().for_each(|cell| *cell = self.catalogue.renumber(*cell));
        let new = known as u32..self.catalogue.kinds.len() as u32;
        if let Some(stray) =
            new.into_iter().find(|&number| self.catalogue.tileset_of(number).is_none())
        {
            let (IVec2 { x, y }, _) =
                block.filled().find(|&(_, cell)| cell & NUMBER == stray).unwrap_or_default();
            self.map.notes.push(format!(
                "the layer `{name}` has tiles that are in no tileset, such as the one at {x},{y}"
            ));
        }
        let (origin, block) = self.projection.lay(block);
        Content::Cells { origin: origin + offset, block }
    }

    fn image(
        &mut self,
        layer: &Element,
        image: &Image,
        offset: Vec2,
    ) -> Result<Content, LevelError> {
        let sprite = Some(image.whole(&mut self.catalogue.images));
        let repeats = IVec2::from(
            ["repeatx", "repeaty"].map(|name| i32::from(layer.flag(name) == Some(true))),
        );
        // Old versions placed it by x and y.
        let origin = self.projection.to_level.transform_point2(offset + layer.pair("x", "y")?);
        Ok(Content::Image {
            sprite: self.catalogue.add_picture(Kind { sprite, ..Kind::default() }),
            origin,
            repeats,
        })
    }

    fn objects(&mut self, layer: &Element, offset: Vec2) -> Result<Content, LevelError> {
        let (to_level, cell) = (
            self.projection.to_level * Affine2::from_translation(offset),
            self.projection.tile_size,
        );
        let mut objects = Vec::new();
        for element in layer.children("object") {
            let draft = self.catalogue.object(element)?;
            let sprite = (draft.cell & NUMBER) as usize;
            let tile = (sprite != 0).then(|| {
                let (anchor, shift) = self
                    .catalogue
                    .tileset_of(draft.cell)
                    .map_or((Vec2::Y, Vec2::ZERO), |it| (it.anchor, it.offset));
                let to = match self.projection.view {
                    View::Above => {
                        to_level
                            * draft.square(self.catalogue.kinds[sprite].sprite, cell, anchor, shift)
                    }
                    // It stands on the tile whose nearest corner is at its position.
                    _ => Affine2::from_scale_angle_translation(
                        cell,
                        0.0,
                        to_level.transform_point2(draft.position) - cell,
                    ),
                };
                Stamp { sprite, to, opacity: f32::from(!draft.is_hidden) }
            });
            let (shape, corners) = match tile {
                Some(stamp) => {
                    (Shape::Area, SQUARE.map(|corner| stamp.to.transform_point2(corner)).into())
                }
                None => draft.outline(to_level),
            };
            let text = draft
                .labels
                .properties
                .iter()
                .map(|(name, value)| 2 + (name.len() + value.len()) / 16);
            let weight = corners.len() / 2 + draft.labels.name.len() / 16 + text.sum::<usize>();
            self.room =
                self.room.checked_sub(weight).ok_or_else(|| too_many_objects(layer.source))?;
            objects.push((draft.position.y, Object { labels: draft.labels, shape, corners, tile }));
        }
        if layer.get("draworder") != Some("index") {
            objects.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok(Content::Objects(objects.into_iter().map(|(_, object)| object).collect()))
    }
}
