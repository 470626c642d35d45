//! Draws any part of a map's art, at full size or shrunk, as Tiled's renderer does.

use super::{
    Art, Block, Content, Ink, NUMBER, SQUARE, Sprite,
    picture::{Picture, Pixel, blend},
};
use glam::{Affine2, IVec2, UVec2, Vec2, Vec4};
use std::sync::{Arc, OnceLock};

/// A map's art with its images decoded. Any number of threads can draw with one.
pub struct Painter {
    art: Arc<Art>,
    images: Vec<Picture>,
    /// Each sprite at full size, half size and so on, cut out when it is first drawn.
    sprites: Vec<OnceLock<Vec<Picture>>>,
    /// The furthest that any tile strays outside its cell, in pixels.
    overhang: f32,
}

/// A picture being drawn, and where on the map it is.
struct Canvas {
    picture: Picture,
    /// The map's pixel at its top left corner.
    corner: Vec2,
    /// How many of the map's pixels each of its own spans.
    scale: f32,
    tint: Vec4,
}

impl Painter {
    /// `images` are those of [`Art::images`], decoded, in the same order.
    pub fn new(art: Arc<Art>, images: Vec<Picture>) -> Self {
        let tile = art.tile_size.as_vec2();
        let overhang = |sprite: &Sprite| {
            // A diagonal flip swaps the sides.
            let excess = (sprite.drawn_size.max_element() - tile.min_element()).max(0.0);
            excess + sprite.offset.abs().max_element()
        };
        let mut is_in_cell = vec![false; art.sprites.len()];
        for layer in &art.layers {
            let Content::Tiles { block, .. } = &layer.content else { continue };
            block.cells.iter().for_each(|cell| is_in_cell[(cell & NUMBER) as usize] = true);
        }
        let in_cells = art.sprites.iter().zip(is_in_cell).filter(|&(_, is_in_cell)| is_in_cell);
        let overhang = in_cells.flat_map(|(sprite, _)| sprite).map(overhang).fold(0.0, f32::max);
        Self { sprites: vec![OnceLock::new(); art.sprites.len()], art, images, overhang }
    }

    /// A picture of `size` whose top left corner is the map's pixel `corner`, and each of whose
    /// pixels stands for `scale`×`scale` of the map's. Where the map has nothing it is clear.
    pub fn draw(&self, corner: UVec2, size: UVec2, scale: u32) -> Picture {
        let (corner, scale) = (corner.as_vec2(), scale.max(1) as f32);
        let mut canvas = Canvas { picture: Picture::clear(size), corner, scale, tint: Vec4::ONE };
        for layer in &self.art.layers {
            let tint = (layer.tint.truncate() * layer.tint.w).extend(layer.tint.w);
            canvas.tint = tint;
            match &layer.content {
                Content::Tiles { origin, block } => self.tiles(&mut canvas, *origin, block),
                Content::Stamps(stamps) => {
                    for stamp in stamps {
                        canvas.tint = tint * stamp.opacity;
                        self.stamp(&mut canvas, stamp.sprite, stamp.to);
                    }
                }
                &Content::Image { sprite, origin, repeats } => {
                    self.image(&mut canvas, sprite, origin, repeats);
                }
            }
        }
        canvas.picture.unmultiplied()
    }

    fn tiles(&self, canvas: &mut Canvas, origin: Vec2, block: &Block) {
        let tile = self.art.tile_size.as_vec2();
        let visible = |axis: usize, reversed: bool| {
            // Shrunk far enough, most cells lie between two pixels and need no visit.
            let mut cells: Vec<i32> = Vec::new();
            for pixel in 0..canvas.picture.size[axis] {
                let at = canvas.corner[axis] + (pixel as f32 + 0.5) * canvas.scale - origin[axis];
                let cell = |reach: f32| ((at + reach) / tile[axis]).floor() as i32;
                let next = cells.last().map_or(0, |last| last + 1);
                let last = cell(self.overhang + 0.5).min(block.size[axis] - 1);
                cells.extend(cell(-self.overhang - 0.5).max(next)..=last);
            }
            if reversed {
                cells.reverse();
            }
            cells
        };
        let columns = visible(0, self.art.reversed.0);
        for y in visible(1, self.art.reversed.1) {
            for &x in &columns {
                let cell = block.cells[(y * block.size.x + x) as usize];
                let number = (cell & NUMBER) as usize;
                let Some(sprite) = &self.art.sprites[number] else { continue };
                let mut to = sprite.in_cell(cell);
                to.translation += origin + IVec2::new(x, y + 1).as_vec2() * tile;
                self.stamp(canvas, number, to);
            }
        }
    }

    /// The picture of one kind of tile, as near to `width` pixels wide as it has one.
    pub fn swatch(&self, sprite: usize, width: f32) -> Option<Picture> {
        Some(self.sprite(sprite, width)?.clone().unmultiplied())
    }

    /// Draws a sprite whose unit square `to` carries onto the map.
    fn stamp(&self, canvas: &mut Canvas, sprite: usize, to: Affine2) {
        let corners = SQUARE.map(|corner| to.transform_point2(corner));
        let low = corners.into_iter().fold(Vec2::MAX, Vec2::min);
        let high = corners.into_iter().fold(Vec2::MIN, Vec2::max);
        let (first, end) = (canvas.first_pixel_after(low), canvas.first_pixel_after(high));
        if first.cmplt(end).all() {
            let length = to.matrix2.x_axis.length();
            if let Some(picture) = self.sprite(sprite, length / canvas.scale) {
                let from = to.inverse();
                canvas.cover(first, end, |point| picture.sample(from.transform_point2(point)));
            }
        }
    }

    fn image(&self, canvas: &mut Canvas, sprite: usize, origin: Vec2, repeats: IVec2) {
        let size = self.art.sprites[sprite].map_or(Vec2::ONE, |sprite| sprite.drawn_size);
        let Some(picture) = self.sprite(sprite, size.x / canvas.scale) else { return };
        canvas.cover(UVec2::ZERO, canvas.picture.size, |point| {
            let place = (point - origin) / size;
            picture.sample(place - place.floor() * repeats.as_vec2())
        });
    }

    /// The smallest copy of a sprite that is still `width` pixels wide.
    fn sprite(&self, index: usize, width: f32) -> Option<&Picture> {
        let copies = self.sprites.get(index)?.get_or_init(|| {
            let cut = self.art.sprites[index].and_then(|sprite| match sprite.ink {
                Ink::Image { file, corner, transparent } => {
                    self.images.get(file)?.cut(corner, sprite.size, transparent)
                }
                Ink::Colour(colour) => {
                    Picture::from_rgba(1, &colour).cut(UVec2::ZERO, UVec2::ONE, None)
                }
            });
            std::iter::successors(cut, Picture::halved).collect()
        });
        copies
            .iter()
            .take_while(|copy| copy.size.x as f32 >= width - 0.01)
            .last()
            .or(copies.first())
    }
}

/// Tips a pixel's centre that lies on an edge the way Tiled does.
const NUDGE: f32 = 1.0 / 64.0;

impl Canvas {
    /// The first of its pixels whose centre is past a point of the map.
    fn first_pixel_after(&self, point: Vec2) -> UVec2 {
        let pixel = (point + NUDGE - self.corner) / self.scale + 0.5;
        pixel.as_uvec2().min(self.picture.size)
    }

    /// Lays `colour`, asked at the centre of each pixel, over a rectangle.
    #[inline]
    fn cover(&mut self, first: UVec2, end: UVec2, colour: impl Fn(Vec2) -> Pixel) {
        let tinted = self.tint != Vec4::ONE;
        for y in first.y..end.y {
            let row = &mut self.picture.pixels[(y * self.picture.size.x) as usize..];
            for x in first.x..end.x {
                let centre = (UVec2::new(x, y).as_vec2() + 0.5) * self.scale - NUDGE;
                let mut over = colour(self.corner + centre);
                if tinted {
                    let product = Vec4::from(over.map(f32::from)) * self.tint + 0.5;
                    over = product.to_array().map(|channel| channel as u8);
                }
                blend(&mut row[x as usize], over);
            }
        }
    }
}
