//! Turns LDtk's layers into ours.

use super::schema::{self, Definitions, Entity, Field, Heading, Tile, Tileset};
use crate::level::{
    LevelError,
    art::{Art, Block, Cell, Ink, SQUARE, Sprite, Stamp, colour},
    import::{
        images::Images,
        map::{Content, Kind, Labels, Layer, Map, Object, Shape, Sort},
        words::Words,
    },
    source::{Open, Source, beside},
};
use glam::{Affine2, IVec2, UVec2, Vec2, Vec4};
use std::{collections::HashMap, path::Path};

pub(super) struct Reader<'a> {
    map: Map,
    tilesets: HashMap<i64, &'a Tileset>,
    layers: HashMap<i64, &'a schema::LayerDefinition>,
    /// What is written on each tile, by its tileset and its id.
    labels: HashMap<(i64, u32), Labels>,
    /// The number of each rectangle of a tileset, as a tile or as an entity's picture.
    numbers: HashMap<(i64, UVec2, UVec2, bool), usize>,
    images: Images<'a>,
    has_tiles: bool,
}

impl<'a> Reader<'a> {
    pub fn new(map: Map, project: &'a Path, defs: &'a Definitions, open: Open<'a>) -> Self {
        let mut labels = HashMap::<_, Labels>::new();
        for tileset in &defs.tilesets {
            for (tag, &id) in tileset
                .enum_tags
                .iter()
                .flat_map(|tag| tag.tile_ids.iter().map(move |id| (tag, id)))
            {
                let name = String::from_iter(tag.enum_value_id.chars().take(100));
                labels.entry((tileset.uid, id)).or_default().classes.push(name);
            }
            for remark in &tileset.custom_data {
                // It is free text, in which people write JSON or lines such as `solid = true`.
                let bare =
                    |text: &str| text.trim_matches([' ', '\r', '\t', '"', '{', '}']).to_owned();
                let pairs = remark
                    .data
                    .split(['\n', ','])
                    .map(|line| line.split_once([':', '=']).unwrap_or((line, "")));
                let pairs = pairs
                    .map(|(name, value)| (bare(name), bare(value)))
                    .filter(|(name, _)| !name.is_empty());
                labels
                    .entry((tileset.uid, remark.tile_id))
                    .or_default()
                    .properties
                    .extend(pairs.take(32));
            }
        }
        let tilesets = defs.tilesets.iter().map(|it| (it.uid, it)).collect();
        let layers = defs.layers.iter().map(|it| (it.uid, it)).collect();
        Self {
            map,
            tilesets,
            layers,
            labels,
            numbers: HashMap::new(),
            images: Images::new(project, open),
            has_tiles: false,
        }
    }

    pub fn backdrop(&mut self, level: &Heading) {
        let Some((name, place)) = level.bg_rel_path.as_ref().zip(level.backdrop.as_ref()) else {
            return;
        };
        let [x, y, width, height] = place.crop_rect;
        let (corner, size) = (Vec2::new(x, y).as_uvec2(), Vec2::new(width, height));
        let sprite = self.sprite(name, corner, size.as_uvec2());
        let to = Affine2::from_scale_angle_translation(
            size * Vec2::from(place.scale),
            0.0,
            place.top_left_px.into(),
        );
        let stamps = vec![Stamp {
            sprite: self.map.add(Kind { sprite, ..Kind::default() }),
            to,
            opacity: 1.0,
        }];
        self.map
            .layers
            .push(Layer::new(Labels::default(), Content::Stamps { stamps, is_derived: true }));
    }

    pub fn layer(&mut self, source: &Source, layer: &schema::Layer) -> Result<(), LevelError> {
        let offset = IVec2::new(layer.offset_x, layer.offset_y).as_vec2();
        let opacity = layer.opacity.unwrap_or(1.0).clamp(0.0, 1.0);
        let tint = (layer.visible != Some(false)).then_some(Vec4::ONE.with_w(opacity));
        let tiles = layer.grid_tiles.iter().chain(&layer.auto_layer_tiles);
        let stamps = Vec::from_iter(tiles.filter_map(|tile| self.tile(layer, tile, offset)));
        self.has_tiles |= tint.is_some() && !stamps.is_empty();
        let mut contents = Vec::new();
        match &*layer.kind {
            "IntGrid" => {
                let block = self.values(source, layer, offset)?;
                // Its colours show only if it has no tiles to stand for them.
                contents.push((
                    Content::Cells { origin: Vec2::ZERO, block },
                    tint.filter(|_| stamps.is_empty()),
                ));
            }
            "Entities" => {
                let objects = layer
                    .entity_instances
                    .iter()
                    .flat_map(|it| self.entity(it, layer.grid as f32, offset));
                contents.push((Content::Objects(objects.collect()), tint));
            }
            _ => {}
        }
        if !stamps.is_empty() {
            contents.push((Content::Stamps { stamps, is_derived: layer.kind != "Tiles" }, tint));
        }
        let layers = contents.into_iter().map(|(content, tint)| Layer {
            tint,
            ..Layer::new(Labels::named(&layer.name), content)
        });
        self.map.layers.extend(layers);
        Ok(())
    }

    /// An IntGrid's values, each taken from under the centre of one of our tiles.
    fn values(
        &mut self,
        source: &Source,
        layer: &schema::Layer,
        offset: Vec2,
    ) -> Result<Block, LevelError> {
        let (own, size) = (UVec2::new(layer.width, layer.height), self.map.size);
        let count = own.element_product() as usize;
        let values: Vec<u32> = match layer.int_grid_csv {
            Some(list) => {
                let text = list.get().trim_matches(['[', ']']);
                let values = text.split(',').take(count + 1).map(|it| it.trim_ascii().parse().ok());
                values
                    .collect::<Option<Vec<_>>>()
                    .filter(|values| values.len() == count)
                    .ok_or_else(|| {
                        let cause = format!(
                            "the layer `{}` should have {}×{} whole numbers",
                            layer.name, own.x, own.y
                        );
                        source.error_in(text, cause).with_fix("save it again from LDtk")
                    })?
            }
            None => {
                let mut values = vec![0; count];
                let cells = layer.int_grid.iter().flatten().filter(|cell| cell.coord_id < count);
                cells.for_each(|cell| values[cell.coord_id] = u32::from(cell.v) + 1);
                values
            }
        };
        let (mut numbers, mut last) = (HashMap::from([(0, 0)]), (0, 0));
        let mut cells = Vec::with_capacity(size.element_product() as usize);
        for tile in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
            let place = ((tile.as_vec2() + 0.5) * self.map.tile_size - offset) / layer.grid as f32;
            let place = Some(place.as_uvec2())
                .filter(|it| place.min_element() >= 0.0 && it.cmplt(own).all());
            let value = place.map_or(0, |place| values[(place.y * own.x + place.x) as usize]);
            if value != last.0 {
                if numbers.len() > 1 << 12 {
                    return Err(source.error(format_args!(
                        "the layer `{}` has over 4096 different values",
                        layer.name
                    )));
                }
                last = (value, *numbers.entry(value).or_insert_with(|| self.value(layer, value)));
            }
            cells.push(last.1);
        }
        Ok(Block { corner: IVec2::ZERO, size, cells })
    }

    fn value(&mut self, layer: &schema::Layer, value: u32) -> Cell {
        let definition = self.layers.get(&layer.layer_def_uid);
        let mut defined = (1..)
            .zip(definition.into_iter().flat_map(|it| it.int_grid_values.iter().take(1 << 12)));
        let defined =
            defined.find(|(place, it)| it.value.unwrap_or(*place) == value).map(|(_, it)| it);
        let mut groups =
            definition.into_iter().flat_map(|it| it.int_grid_values_groups.iter().take(1 << 12));
        let group = groups.find(|group| defined.is_some_and(|it| it.group_uid == Some(group.uid)));
        let names = [
            defined.and_then(|it| it.identifier.clone()),
            group.and_then(|it| it.identifier.clone()),
        ];
        let ink = defined.and_then(|it| colour(it.color.as_ref()?)).map(Ink::Colour);
        let kind = Kind {
            name: format!("{}/{value}", layer.name),
            sort: Sort::Value,
            labels: Labels { classes: names.into_iter().flatten().collect(), ..Labels::default() },
            sprite: ink.map(|ink| Sprite::new(ink, self.map.tile_size.as_uvec2())),
            ..Kind::default()
        };
        self.map.add(kind) as Cell
    }

    fn tile(&mut self, layer: &schema::Layer, tile: &Tile, offset: Vec2) -> Option<Stamp> {
        let tileset = *self.tilesets.get(&layer.tileset?)?;
        let size = UVec2::splat(tileset.tile_grid_size);
        let sprite = self.number(tileset, tile.src.into(), size, Some(tile.t));
        let (flip, size) =
            (Vec2::new((tile.f & 1).into(), (tile.f >> 1 & 1).into()), size.as_vec2());
        let corner = offset + IVec2::from(tile.px).as_vec2() + size * flip;
        let to = Affine2::from_scale_angle_translation(size * (1.0 - 2.0 * flip), 0.0, corner);
        Some(Stamp { sprite, to, opacity: tile.a.unwrap_or(1.0).clamp(0.0, 1.0) })
    }

    /// The entity, and a line for its patrol if it has one.
    fn entity(&mut self, entity: &Entity, grid: f32, offset: Vec2) -> Vec<Object> {
        let size = Vec2::new(entity.width.unwrap_or(grid), entity.height.unwrap_or(grid));
        let corner = offset + Vec2::from(entity.px) - size * Vec2::from(entity.pivot);
        let to = Affine2::from_scale_angle_translation(size, 0.0, corner);
        let tile = entity.tile.as_ref().and_then(|cutout| {
            let [x, y, w, h] = cutout.src_rect.unwrap_or([cutout.x, cutout.y, cutout.w, cutout.h]);
            let sprite = self.number(
                self.tilesets.get(&cutout.tileset_uid)?,
                UVec2::new(x, y),
                UVec2::new(w, h),
                None,
            );
            Some(Stamp { sprite, to, opacity: 1.0 })
        });
        let fields = entity.field_instances.iter();
        let properties = fields.clone().filter_map(Field::property).collect();
        let labels = Labels { name: entity.name.clone(), classes: entity.tags.clone(), properties };
        let corners = SQUARE.map(|corner| to.transform_point2(corner)).into();
        let patrols = fields
            .filter_map(Field::points)
            .filter(|(name, points)| Words::of(name).mention("patrol") && !points.is_empty());
        // Our plain enemies hunt, and only a guard keeps to a round.
        let patrols =
            patrols.filter(|_| Words::of(&entity.name).mention("guard")).map(|(_, points)| {
                let stops =
                    points.into_iter().map(|point| offset + (Vec2::from(point) + 0.5) * grid);
                let corners = [corner + size / 2.0].into_iter().chain(stops).collect();
                Object { labels: Labels::named("patrol"), shape: Shape::Line, corners, tile: None }
            });
        [Object { labels, shape: Shape::Area, corners, tile }].into_iter().chain(patrols).collect()
    }

    fn number(&mut self, tileset: &Tileset, corner: UVec2, size: UVec2, id: Option<u32>) -> usize {
        let key = (tileset.uid, corner, size, id.is_some());
        if let Some(&number) = self.numbers.get(&key) {
            return number;
        }
        let kind = Kind {
            name: id.map_or(String::new(), |id| format!("{}/{id}", tileset.identifier)),
            labels: id.and_then(|id| self.labels.remove(&(tileset.uid, id))).unwrap_or_default(),
            // LDtk's own icons are in no file.
            sprite: tileset.rel_path.as_ref().and_then(|name| self.sprite(name, corner, size)),
            ..Kind::default()
        };
        *self.numbers.entry(key).or_insert(self.map.add(kind))
    }

    fn sprite(&mut self, name: &str, corner: UVec2, size: UVec2) -> Option<Sprite> {
        let (file, _) = self.images.get(beside(self.images.map, name));
        (size.min_element() > 0)
            .then(|| Sprite::new(Ink::Image { file, corner, transparent: None }, size))
    }

    /// With no tiles to draw, a level looks better in our art than in its plain colours.
    pub fn finish(mut self, level: &Heading) -> Map {
        let is_aseprite =
            |path: &Path| path.extension().is_some_and(|it| it == "aseprite" || it == "ase");
        if let Some(image) = self.images.files.iter().find(|image| is_aseprite(&image.path)) {
            self.map.notes.push(format!(
                "{} is Aseprite's, so the level is shown in our art",
                image.path.display()
            ));
        } else if self.has_tiles {
            let background = level.background.as_deref().and_then(colour);
            self.map.art = Some(Art { background, images: self.images.files, ..Art::default() });
        }
        self.map
    }
}
