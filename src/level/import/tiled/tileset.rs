//! A tileset: what is written on its tiles, their shapes and their pictures.

use super::{
    classes::Classes,
    element::Element,
    objects::{Draft, anchor},
    projection::tile_size,
};
use crate::level::{
    LevelError,
    art::{Ink, Sprite, colour},
    import::{
        images::Images,
        map::{Kind, Labels, Shape},
    },
};
use glam::{Affine2, UVec2, Vec2};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

#[derive(Default)]
pub(super) struct Tileset {
    pub name: String,
    /// Why its file can't be read.
    pub missing: Option<LevelError>,
    pub anchor: Vec2,
    pub offset: Vec2,
    sheet: Option<Sheet>,
    tiles: HashMap<u32, Tile>,
    /// Whether its tiles are drawn at the map's tile size, and whether they then keep their shape.
    fills_cell: Option<bool>,
}

struct Sheet {
    image: Image,
    tile_size: UVec2,
    margin: u32,
    spacing: u32,
    columns: Option<u32>,
}

#[derive(Default)]
struct Tile {
    labels: Labels,
    shapes: Vec<Vec<Vec2>>,
    /// Its own image, and the corner and size of the part that it shows.
    image: Option<(Image, UVec2, UVec2)>,
    first_frame: Option<u32>,
}

pub(super) struct Image {
    path: PathBuf,
    stated_size: UVec2,
    transparent: Option<[u8; 3]>,
}

impl Image {
    pub fn of(owner: &Element) -> Result<Option<Self>, LevelError> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        let path = match image.path("source") {
            Some(path) => path,
            // It can't be read, which the user is told.
            None if image.child("data").is_some() => {
                owner.source.path().join("(the image inside it)")
            }
            None => return Ok(None),
        };
        let transparent = image.get("trans").and_then(colour).map(|[r, g, b, _]| [r, g, b]);
        Ok(Some(Self { path, stated_size: image.pair("width", "height")?.as_uvec2(), transparent }))
    }

    /// A sprite of all of it. The file's own size counts, as it does in Tiled.
    pub fn whole(&self, images: &mut Images) -> Sprite {
        let (file, size) = images.get(self.path.clone());
        Sprite::new(
            Ink::Image { file, corner: UVec2::ZERO, transparent: self.transparent },
            size.unwrap_or(self.stated_size),
        )
    }
}

fn cut(mut whole: Sprite, from: UVec2, size: UVec2) -> Sprite {
    if let Ink::Image { corner, .. } = &mut whole.ink {
        *corner = from;
    }
    Sprite::new(whole.ink, size)
}

impl Tileset {
    /// One whose file can't be read, and whose tiles are only numbers.
    pub fn lost(path: &Path, error: LevelError) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Self { name, missing: Some(error), anchor: anchor(None), ..Self::default() }
    }

    pub fn read(element: &Element, classes: &mut Classes) -> Result<Self, LevelError> {
        if element.tag != "tileset" {
            return Err(element.error(format_args!("this holds a {}, not a tileset", element.tag)));
        }
        let sheet = Image::of(element)?.map(|image| {
            let length =
                |name| Ok::<_, LevelError>(element.optional::<u16>(name)?.unwrap_or(0).into());
            let tile_size = tile_size(element, "Tileset > Tileset Properties")?;
            Ok(Sheet {
                image,
                tile_size,
                margin: length("margin")?,
                spacing: length("spacing")?,
                columns: element.optional("columns")?,
            })
        });
        let mut tileset = Self {
            name: format!("{:.100}", element.get("name").unwrap_or("tileset")),
            missing: None,
            anchor: anchor(element.get("objectalignment")),
            offset: element.child("tileoffset").map_or(Ok(Vec2::ZERO), |it| it.pair("x", "y"))?,
            sheet: sheet.transpose()?,
            tiles: HashMap::new(),
            fills_cell: (element.get("tilerendersize") == Some("grid"))
                .then(|| element.get("fillmode") == Some("preserve-aspect-fit")),
        };
        for element in element.children("tile") {
            // Old JSON has a tile's properties apart from the rest of it.
            let (tile, labels) = (
                tileset.tiles.entry(element.number("id")?).or_default(),
                classes.own_labels(element),
            );
            tile.labels.classes.extend(labels.classes);
            tile.labels.properties.extend(labels.properties);
            if let Some(image) = Image::of(element)? {
                tile.image = Some((
                    image,
                    element.pair("x", "y")?.as_uvec2(),
                    element.pair("width", "height")?.as_uvec2(),
                ));
            }
            if let Some(frame) = element.child("animation").and_then(|it| it.child("frame")) {
                tile.first_frame = Some(frame.number("tileid")?);
            }
            for shape in element.children("objectgroup").flat_map(|group| group.children("object"))
            {
                match Draft::default().with(shape, classes)?.outline(Affine2::IDENTITY) {
                    (Shape::Point, _) => {}
                    (Shape::Line, points) => tile
                        .shapes
                        .push(points.iter().chain(points.iter().rev()).copied().collect()),
                    (_, points) => tile.shapes.push(points),
                }
            }
        }
        Ok(tileset)
    }

    /// One of its tiles on a map whose cells have this size, and whether it has such a tile.
    pub fn kind(&self, id: u32, cell: Vec2, images: &mut Images) -> (Kind, bool) {
        let tile = self.tiles.get(&id);
        // An animated tile shows its first frame.
        let (mut sprite, is_known) =
            self.sprite(tile.and_then(|tile| tile.first_frame).unwrap_or(id), images);
        let pixels = sprite.map_or(cell, |sprite| sprite.drawn_size);
        if let Some(sprite) = &mut sprite {
            let mut scale = Vec2::ONE;
            if let Some(keeps_shape) = self.fills_cell {
                scale = cell / sprite.drawn_size;
                scale = if keeps_shape { Vec2::splat(scale.min_element()) } else { scale };
                sprite.drawn_size *= scale;
                sprite.offset = (cell - sprite.drawn_size) * Vec2::new(0.5, -0.5);
            }
            sprite.offset += self.offset * scale;
        }
        let shapes = tile.into_iter().flat_map(|tile| &tile.shapes);
        let kind = Kind {
            name: format!("{}/{id}", self.name),
            labels: tile.map(|tile| tile.labels.clone()).unwrap_or_default(),
            shapes: shapes
                .map(|shape| shape.iter().map(|&point| point / pixels).collect())
                .collect(),
            sprite,
            ..Kind::default()
        };
        (kind, is_known || tile.is_some() || self.missing.is_some())
    }

    fn sprite(&self, id: u32, images: &mut Images) -> (Option<Sprite>, bool) {
        if let Some((image, corner, size)) =
            self.tiles.get(&id).and_then(|tile| tile.image.as_ref())
        {
            let whole = image.whole(images);
            let size = if size.min_element() == 0 { whole.size } else { *size };
            return (Some(cut(whole, *corner, size.max(UVec2::ONE))), true);
        }
        let Some(Sheet { image, tile_size, margin, spacing, columns }) = &self.sheet else {
            return (None, false);
        };
        let whole = image.whole(images);
        let count = (whole.size.saturating_add(UVec2::splat(*spacing)))
            .saturating_sub(UVec2::splat(*margin))
            / (*tile_size + *spacing);
        let columns = Some(count.x).filter(|&columns| columns > 0).or(*columns).unwrap_or(1).max(1);
        let place = UVec2::new(id % columns, id / columns);
        let is_known = place.y < count.y || whole.size == UVec2::ZERO;
        let corner =
            place.saturating_mul(*tile_size + *spacing).saturating_add(UVec2::splat(*margin));
        (is_known.then(|| cut(whole, corner, *tile_size)), is_known)
    }
}
