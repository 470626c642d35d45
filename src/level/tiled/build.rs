//! Walks a map's layers from the bottom up, gathering its costs, its markers and its art.

use super::{
    cells::Cells,
    cost_map::{CostMap, TooMuchWork},
    objects::{Placed, polygon, transform},
    rules::{self, Rule},
    terms::{self, Track},
    tileset::Catalogue,
    xml::{Xml, children},
};
use crate::{
    grid::Tile,
    level::{
        Legend, Level, LevelError, Marker, MarkerKind,
        art::{Art, Block, Content, Layer, NUMBER},
        printable,
        source::Open,
    },
};
use glam::{Affine2, IVec2, UVec2, Vec2, Vec4};
use std::sync::Arc;
use tiled::{DrawOrder, LayerType, Map, Object, ObjectLayer, RenderOrder};

/// The most warnings that one map gets.
const MAX_NOTES: usize = 10;

pub(super) fn level(
    xml: &Xml,
    map: &Map,
    cells: Cells,
    open: Open,
    legend: &Legend,
) -> Result<Level, LevelError> {
    let first_numbers = children(xml.root(), "tileset").map(|node| xml.number(node, "firstgid"));
    let first_numbers: Vec<_> = first_numbers.collect::<Result<_, _>>()?;
    let tile_size = UVec2::new(map.tile_width, map.tile_height);
    let mut builder = Builder {
        catalogue: Catalogue::new(map, &first_numbers, open, legend),
        legend,
        tracks: Vec::new(),
        blocks: cells.layers.into_iter(),
        cost_map: CostMap::new(cells.size),
        tile_size: tile_size.as_vec2(),
        markers: Vec::new(),
        layers: Vec::new(),
        notes: Vec::new(),
    };
    let origin = -cells.corner.as_vec2() * builder.tile_size;
    let top = Inherited { origin, tint: Vec4::ONE, visible: true, rule: None };
    map.layers().try_for_each(|layer| builder.layer(layer, top)).map_err(|TooMuchWork| {
        (xml.source.error("the map's shapes cover its tiles too many times over"))
            .with_fix("in Tiled, remove overlapping shapes, or draw walls on a tile layer")
    })?;

    let Builder { catalogue, cost_map, markers, tracks, layers, mut notes, .. } = builder;
    let blocks_nothing = cost_map.blocks_nothing();
    let level = cost_map.into_level(markers, legend.clone());
    let mut level = level.map_err(|error| xml.source.error(error))?;
    notes.extend(terms::read(&map.properties, &mut level));
    notes.extend(tracks.iter().filter_map(|track| track.add_to(&mut level).err()));
    let missing = catalogue.images.iter().filter(|image| image.bytes.is_none());
    notes.extend(missing.map(|image| format!("the image {} can't be read", image.path.display())));
    notes.truncate(MAX_NOTES);
    if blocks_nothing {
        notes.push(
            "nothing in the map blocks: in Tiled, give wall tiles a true `blocked` property or a \
             collision shape, or put them on a layer called collision"
                .into(),
        );
    }
    let art = Art {
        tile_size,
        background: map.background_color.map(|c| [c.red, c.green, c.blue, c.alpha]),
        tile_sprites: catalogue.meanings.len(),
        images: catalogue.images,
        sprites: catalogue.sprites,
        layers,
        reversed: (
            matches!(map.render_order, RenderOrder::LeftDown | RenderOrder::LeftUp),
            matches!(map.render_order, RenderOrder::RightUp | RenderOrder::LeftUp),
        ),
    };
    Ok(Level {
        name: rules::text(&map.properties, "name"),
        hint: rules::text(&map.properties, "hint"),
        notes: notes.iter().map(printable).collect(),
        art: Some(Arc::new(art)),
        ..level
    })
}

/// What a layer has from itself and the groups that it is in.
#[derive(Clone, Copy)]
struct Inherited {
    /// Where its own 0,0 is, in pixels from the level's top left corner.
    origin: Vec2,
    tint: Vec4,
    /// Only for drawing: a hidden layer still blocks.
    visible: bool,
    rule: Option<Rule>,
}

struct Builder<'a> {
    catalogue: Catalogue<'a>,
    blocks: std::vec::IntoIter<Block>,
    cost_map: CostMap,
    tile_size: Vec2,
    legend: &'a Legend,
    markers: Vec<Marker>,
    tracks: Vec<Track>,
    layers: Vec<Layer>,
    notes: Vec<String>,
}

impl Builder<'_> {
    fn layer(&mut self, layer: tiled::Layer, outer: Inherited) -> Result<(), TooMuchWork> {
        let tint = layer.tint_color.map_or([255; 4], |c| [c.red, c.green, c.blue, c.alpha]);
        let opacity = Vec4::ONE.with_w(layer.opacity.clamp(0.0, 1.0));
        let own = Inherited {
            origin: outer.origin + Vec2::new(layer.offset_x, layer.offset_y),
            tint: outer.tint * Vec4::from(tint.map(f32::from)) / 255.0 * opacity,
            visible: outer.visible && layer.visible,
            rule: Rule::within(Rule::of_layer(&layer), outer.rule),
        };
        let content = match layer.layer_type() {
            LayerType::Group(group) => return group.layers().try_for_each(|l| self.layer(l, own)),
            LayerType::Tiles(_) => self.tiles(&layer.name, own),
            LayerType::Objects(objects) => self.objects(objects, own)?,
            LayerType::Image(layer) => {
                let Some(image) = layer.image.as_ref().filter(|_| own.visible) else {
                    return Ok(());
                };
                let repeats = IVec2::new(layer.repeat_x.into(), layer.repeat_y.into());
                Content::Image {
                    sprite: self.catalogue.add_image(image),
                    origin: own.origin,
                    repeats,
                }
            }
        };
        self.layers.extend(own.visible.then_some(Layer { tint: own.tint, content }));
        Ok(())
    }

    fn tiles(&mut self, name: &str, own: Inherited) -> Content {
        let mut block = self.blocks.next().unwrap_or_default();
        let origin = own.origin + block.corner.as_vec2() * self.tile_size;
        let shift = (origin / self.tile_size).round().as_ivec2();
        block.corner = IVec2::ZERO;
        let mut unknown = None;
        block.filled().for_each(|(tile, cell)| {
            let (tile, number) = (tile.saturating_add(shift), cell & NUMBER);
            let meaning = self.catalogue.meanings.get(number as usize).copied().flatten();
            let meaning = meaning.unwrap_or_else(|| {
                unknown.get_or_insert((number, tile));
                Default::default()
            });
            let is_wall = |kind: &MarkerKind| {
                kind.index() > MarkerKind::Treasure.index() && own.rule.is_some_and(Rule::blocks)
            };
            if let Some(kind) = meaning.marker.filter(|kind| !is_wall(kind)) {
                self.mark(kind, tile);
            } else if let Some(rule) = Rule::within(meaning.rule, own.rule) {
                self.cost_map.lay(tile, rule);
            }
        });
        if let Some((number, IVec2 { x, y })) = unknown {
            self.notes.push(format!(
                "the layer `{name}` has tiles that are in no tileset, such as {number} at {x},{y}"
            ));
        }
        Content::Tiles { origin, block }
    }

    fn objects(&mut self, layer: ObjectLayer, own: Inherited) -> Result<Content, TooMuchWork> {
        let mut objects: Vec<_> = layer.objects().collect();
        if layer.draw_order == DrawOrder::TopDown {
            objects.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        let mut stamps = Vec::new();
        for object in objects {
            stamps.extend(self.object(object, own)?.filter(|_| object.visible));
        }
        Ok(Content::Stamps(stamps))
    }

    /// Adds what an object means, and gives its picture if it has one.
    fn object(
        &mut self,
        object: Object,
        own: Inherited,
    ) -> Result<Option<(usize, Affine2)>, TooMuchWork> {
        let to_pixels = Affine2::from_translation(own.origin) * transform(&object);
        let to_tiles = Affine2::from_scale(self.tile_size.recip()) * to_pixels;
        let placed = Placed::new(&object, &mut self.catalogue);
        let tile = object.get_tile().and_then(|tile| tile.get_tile());
        let outline = placed.as_ref().map_or_else(|| polygon(&object.shape), Placed::outline);

        let of_tile = tile.as_ref().and_then(|tile| Rule::of_properties(&tile.properties));
        let rule = Rule::within(Rule::of_properties(&object.properties), of_tile);
        let rule = Rule::within(rule, own.rule);
        let solidity =
            Rule::within(rule, tile.as_ref().and_then(|it| Rule::of_tile(it, self.legend)));
        if let Some(track) =
            Track::of(&object, to_tiles).filter(|_| !rule.is_some_and(Rule::blocks))
        {
            self.tracks.push(track);
            return Ok(None);
        }
        let names = [&object.user_type, &object.name].into_iter();
        let mut names = names.chain(tile.as_ref().map(|tile| &tile.user_type));
        if let Some(kind) = names.find_map(|name| rules::marker(name, solidity, self.legend)) {
            let middle = outline.iter().sum::<Vec2>() / outline.len().max(1) as f32;
            // A point on a tile's very edge belongs to that tile, despite rounding.
            self.mark(kind, (to_tiles.transform_point2(middle) + 1e-4).floor().as_ivec2());
            return Ok(None);
        }
        if let Some(rule) = rule {
            self.lay(&outline, to_tiles, rule)?;
        }
        let Some(placed) = placed else { return Ok(None) };
        let shapes = tile.iter().flat_map(|tile| &tile.collision);
        for shape in shapes.flat_map(|shapes| shapes.object_data()) {
            let to_tiles = to_tiles * placed.tile_to_object() * transform(shape);
            self.lay(&polygon(&shape.shape), to_tiles, Rule::WALL)?;
        }
        Ok(Some((placed.sprite, to_pixels * placed.square)))
    }

    fn lay(&mut self, points: &[Vec2], to_tiles: Affine2, rule: Rule) -> Result<(), TooMuchWork> {
        let points: Vec<_> = points.iter().map(|&point| to_tiles.transform_point2(point)).collect();
        self.cost_map.lay_polygon(&points, rule)
    }

    fn mark(&mut self, kind: MarkerKind, IVec2 { x, y }: IVec2) {
        if self.cost_map.contains(IVec2::new(x, y)) {
            self.markers.push(Marker { kind, tile: Tile::new(x, y) });
        } else if self.notes.len() < MAX_NOTES {
            let name = self.legend.noun(kind);
            self.notes.push(format!("the {name} at {x},{y} is outside the map, and is left out"));
        }
    }
}
