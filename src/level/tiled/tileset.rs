//! The sprite and the meaning of every tile that a map can use.

use super::{
    paths::tidy,
    rules::{self, Rule},
    vet::MAX_TILESET_TILES,
};
use crate::level::{
    Legend, MAX_FILE_BYTES, MarkerKind,
    art::{ImageFile, Sprite},
    source::Open,
};
use glam::{IVec2, UVec2, Vec2};
use std::{collections::HashMap, path::PathBuf};
use tiled::{FillMode, Image, Map, TileId, TileRenderSize, Tileset};

/// What placing a tile does.
#[derive(Clone, Copy, Default)]
pub(super) struct Meaning {
    pub rule: Option<Rule>,
    pub marker: Option<MarkerKind>,
}

pub(super) struct Catalogue<'a> {
    /// By cell number; `None` where no tileset has that tile.
    pub meanings: Vec<Option<Meaning>>,
    pub sprites: Vec<Option<Sprite>>,
    pub images: Vec<ImageFile>,
    grid: Vec2,
    open: Open<'a>,
    image_places: HashMap<PathBuf, usize>,
    image_bytes: u64,
    sprite_places: HashMap<(*const Tileset, TileId), usize>,
}

impl<'a> Catalogue<'a> {
    /// `first_numbers` has the cell number of each tileset's first tile.
    pub fn new(map: &Map, first_numbers: &[u32], open: Open<'a>, legend: &Legend) -> Self {
        let mut catalogue = Self {
            meanings: Vec::new(),
            sprites: Vec::new(),
            images: Vec::new(),
            grid: UVec2::new(map.tile_width, map.tile_height).as_vec2(),
            open,
            image_places: HashMap::new(),
            image_bytes: 0,
            sprite_places: HashMap::new(),
        };
        let mut tilesets: Vec<_> = first_numbers.iter().copied().zip(map.tilesets()).collect();
        tilesets.sort_by_key(|&(first, _)| first);
        let ends = tilesets.iter().skip(1).map(|&(first, _)| first).chain([MAX_TILESET_TILES + 1]);
        for (&(first, tileset), end) in tilesets.iter().zip(ends) {
            // A collection's ids have gaps, and the last tileset has no end.
            let last = || tileset.tiles().map(|(id, _)| id).max().unwrap_or_default();
            let count = if end > MAX_TILESET_TILES { last().saturating_add(1) } else { u32::MAX };
            catalogue.meanings.resize(first as usize, None);
            catalogue.sprites.resize(first as usize, None);
            for id in 0..count.min(end - first) {
                let meaning = tileset.get_tile(id).map(|tile| {
                    let rule = Rule::of_tile(&tile, legend);
                    Meaning { rule, marker: rules::marker(&tile.user_type, rule, legend) }
                });
                // The game draws its own markers.
                let drawn = meaning.is_some_and(|meaning| meaning.marker.is_none());
                let sprite = drawn.then(|| catalogue.tile_sprite(tileset, id)).flatten();
                catalogue.meanings.push(meaning);
                catalogue.sprites.push(sprite);
            }
        }
        catalogue
    }

    /// The sprite for an object's tile, whose tileset may be a template's and not the map's.
    pub fn add_tile(&mut self, tileset: &Tileset, id: TileId) -> Option<(usize, Sprite)> {
        let key = (std::ptr::from_ref(tileset), id);
        if !self.sprite_places.contains_key(&key) {
            let sprite = self.tile_sprite(tileset, id);
            self.sprite_places.insert(key, self.sprites.len());
            self.sprites.push(sprite);
        }
        let place = self.sprite_places[&key];
        Some((place, self.sprites[place]?))
    }

    /// The sprite for a whole image.
    pub fn add_image(&mut self, image: &Image) -> usize {
        let sprite =
            self.sprite(image, UVec2::ZERO, IVec2::new(image.width, image.height).as_uvec2());
        self.sprites.push(Some(sprite));
        self.sprites.len() - 1
    }

    /// An animated tile shows its first frame.
    fn tile_sprite(&mut self, tileset: &Tileset, id: TileId) -> Option<Sprite> {
        let id = tileset
            .get_tile(id)?
            .animation
            .iter()
            .flatten()
            .next()
            .map_or(id, |frame| frame.tile_id);
        let tile = tileset.get_tile(id)?;
        let mut sprite = match (&tile.image, tile.image_rect) {
            (Some(image), Some(rect)) => {
                let whole = IVec2::new(image.width, image.height);
                let size = IVec2::new(rect.width, rect.height).clamp(IVec2::ZERO, whole);
                self.sprite(image, IVec2::new(rect.x, rect.y).as_uvec2(), size.as_uvec2())
            }
            _ => {
                let size = UVec2::new(tileset.tile_width, tileset.tile_height);
                let place = UVec2::new(id.checked_rem(tileset.columns)?, id / tileset.columns);
                let image = tileset.image.as_ref()?;
                let corner = place.saturating_mul(size + tileset.spacing);
                self.sprite(image, corner.saturating_add(UVec2::splat(tileset.margin)), size)
            }
        };
        if sprite.size.min_element() == 0 {
            return None;
        }
        let mut scale = Vec2::ONE;
        if tileset.tile_render_size == TileRenderSize::Grid {
            scale = self.grid / sprite.drawn_size;
            if tileset.fill_mode == FillMode::PreserveAspectFit {
                scale = Vec2::splat(scale.min_element());
            }
            sprite.drawn_size *= scale;
            sprite.offset = (self.grid - sprite.drawn_size) * Vec2::new(0.5, -0.5);
        }
        sprite.offset += IVec2::new(tileset.offset_x, tileset.offset_y).as_vec2() * scale;
        Some(sprite)
    }

    fn sprite(&mut self, image: &Image, corner: UVec2, size: UVec2) -> Sprite {
        let transparent = image.transparent_colour.map(|key| [key.red, key.green, key.blue]);
        let (drawn_size, offset) = (size.as_vec2(), Vec2::ZERO);
        Sprite { image: self.image(image), corner, size, transparent, drawn_size, offset }
    }

    fn image(&mut self, image: &Image) -> usize {
        if let Some(&place) = self.image_places.get(&image.source) {
            return place;
        }
        let path = tidy(&image.source);
        let bytes = (self.image_bytes < MAX_FILE_BYTES).then(|| (self.open)(&path).ok()).flatten();
        self.image_bytes += bytes.as_ref().map_or(0, Vec::len) as u64;
        self.image_places.insert(image.source.clone(), self.images.len());
        self.images.push(ImageFile { path, bytes: bytes.map(Into::into) });
        self.images.len() - 1
    }
}
