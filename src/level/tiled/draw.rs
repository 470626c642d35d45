//! Draws any part of a Tiled map's art, at full size or shrunk, as Tiled's renderer does.

use super::{
    objects::SQUARE,
    picture::{Picture, Pixel, blend},
};
use crate::level::art::{Art, Block, Content, FLIP_DIAGONAL, FLIP_X, FLIP_Y, NUMBER, Sprite};
use glam::{Affine2, IVec2, Mat2, UVec2, Vec2, Vec2Swizzles, Vec4};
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
        let overhang =
            art.sprites[..art.tile_sprites].iter().flatten().map(overhang).fold(0.0, f32::max);
        Self { sprites: vec![OnceLock::new(); art.sprites.len()], art, images, overhang }
    }

    /// A picture of `size` whose top left corner is the map's pixel `corner`, and each of whose
    /// pixels stands for `scale`×`scale` of the map's. Where the map has nothing it is clear.
    pub fn draw(&self, corner: UVec2, size: UVec2, scale: u32) -> Picture {
        let (corner, scale) = (corner.as_vec2(), scale.max(1) as f32);
        let mut canvas = Canvas { picture: Picture::clear(size), corner, scale, tint: Vec4::ONE };
        for layer in &self.art.layers {
            canvas.tint = (layer.tint.truncate() * layer.tint.w).extend(layer.tint.w);
            match &layer.content {
                Content::Tiles { origin, block } => self.tiles(&mut canvas, *origin, block),
                Content::Stamps(stamps) => {
                    stamps.iter().for_each(|&(sprite, to)| self.stamp(&mut canvas, sprite, to));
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
        let sprites = &self.art.sprites[..self.art.tile_sprites];
        let columns = visible(0, self.art.reversed.0);
        for y in visible(1, self.art.reversed.1) {
            for &x in &columns {
                let cell = block.cells[(y * block.size.x + x) as usize];
                let number = (cell & NUMBER) as usize;
                let Some(Some(sprite)) = sprites.get(number) else { continue };
                let (size, turn) = match cell & FLIP_DIAGONAL {
                    0 => (sprite.drawn_size, Mat2::IDENTITY),
                    _ => (sprite.drawn_size.yx(), Mat2::from_cols(Vec2::Y, Vec2::X)),
                };
                let flip = Vec2::new(f32::from(cell & FLIP_X != 0), f32::from(cell & FLIP_Y != 0));
                let bottom_left = origin + IVec2::new(x, y + 1).as_vec2() * tile + sprite.offset;
                let to = Affine2::from_mat2_translation(
                    Mat2::from_diagonal(size * (1.0 - 2.0 * flip)) * turn,
                    bottom_left + size * (flip - Vec2::Y),
                );
                self.stamp(canvas, number, to);
            }
        }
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
        let copies = self.sprites[index].get_or_init(|| {
            let cut = self.art.sprites[index].and_then(|sprite| {
                self.images.get(sprite.image)?.cut(sprite.corner, sprite.size, sprite.transparent)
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
