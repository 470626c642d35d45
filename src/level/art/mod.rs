//! How another editor's map looks. Positions are in pixels from the level's top left corner.

mod painter;
mod picture;

pub use {painter::Painter, picture::Picture};

use glam::{Affine2, IVec2, Mat2, UVec2, Vec2, Vec2Swizzles, Vec4};
use std::{collections::HashMap, fmt, path::PathBuf, sync::Arc};

pub(super) const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// A map's own look. A [`Painter`] draws it.
#[derive(Default, PartialEq)]
pub struct Art {
    pub(super) tile_size: UVec2,
    pub(super) background: Option<[u8; 4]>,
    pub(super) images: Vec<ImageFile>,
    /// A cell's number is its sprite's place here.
    pub(super) sprites: Vec<Option<Sprite>>,
    /// The visible ones, from the bottom up.
    pub(super) layers: Vec<Layer>,
    /// Whether overlapping tiles are drawn from the right, and from the bottom.
    pub(super) reversed: (bool, bool),
}

/// An image that a map draws from, not yet decoded.
#[derive(Clone, PartialEq)]
pub struct ImageFile {
    /// Where it was read from.
    pub path: PathBuf,
    /// The file's contents, or `None` if it can't be read.
    pub bytes: Option<Arc<[u8]>>,
}

/// A picture that can be placed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sprite {
    pub ink: Ink,
    pub size: UVec2,
    /// Its size in a tile layer.
    pub drawn_size: Vec2,
    /// From its cell's bottom left corner to its own.
    pub offset: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ink {
    /// A rectangle of an image, in which one colour may stand for nothing.
    Image {
        file: usize,
        corner: UVec2,
        transparent: Option<[u8; 3]>,
    },
    Colour([u8; 4]),
}

impl Sprite {
    pub fn new(ink: Ink, size: UVec2) -> Self {
        Self { ink, size, drawn_size: size.as_vec2(), offset: Vec2::ZERO }
    }

    /// Where its unit square lies, from the bottom left corner of a cell with these flips.
    #[inline]
    pub fn in_cell(&self, cell: Cell) -> Affine2 {
        let (size, turn) = match cell & FLIP_DIAGONAL {
            0 => (self.drawn_size, Mat2::IDENTITY),
            _ => (self.drawn_size.yx(), Mat2::from_cols(Vec2::Y, Vec2::X)),
        };
        let flip = Vec2::new(f32::from(cell & FLIP_X != 0), f32::from(cell & FLIP_Y != 0));
        Affine2::from_mat2_translation(
            Mat2::from_diagonal(size * (1.0 - 2.0 * flip)) * turn,
            self.offset + size * (flip - Vec2::Y),
        )
    }
}

#[derive(PartialEq)]
pub(super) struct Layer {
    /// What each colour is multiplied by: the tint, and the opacity as alpha.
    pub tint: Vec4,
    pub content: Content,
}

#[derive(PartialEq)]
pub(super) enum Content {
    /// A grid of cells, whose top left corner is at `origin`.
    Tiles {
        origin: Vec2,
        block: Block,
    },
    Stamps(Vec<Stamp>),
    /// One sprite, repeated along the axes where `repeats` is 1.
    Image {
        sprite: usize,
        origin: Vec2,
        repeats: IVec2,
    },
}

/// A sprite placed freely.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    pub sprite: usize,
    /// Where its unit square lies.
    pub to: Affine2,
    pub opacity: f32,
}

/// A tile's number, with its flips in the top bits. 0 is empty.
pub(super) type Cell = u32;
pub(super) const FLIP_X: Cell = 1 << 31;
pub(super) const FLIP_Y: Cell = 1 << 30;
pub(super) const FLIP_DIAGONAL: Cell = 1 << 29;
pub(super) const NUMBER: Cell = (1 << 28) - 1;

/// A rectangle of cells.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Block {
    pub corner: IVec2,
    pub size: IVec2,
    pub cells: Vec<Cell>,
}

impl Block {
    /// The cells that aren't empty, each with its tile.
    pub fn filled(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        let rows = (self.corner.y..).zip(self.cells.chunks(self.size.x.max(1) as usize));
        rows.flat_map(|(y, row)| {
            (self.corner.x..).zip(row).map(move |(x, &cell)| (IVec2::new(x, y), cell))
        })
        .filter(|&(_, cell)| cell & NUMBER != 0)
    }
}

impl Art {
    /// The size of one tile, in pixels.
    pub fn tile_size(&self) -> UVec2 {
        self.tile_size
    }

    /// The map's background colour as red, green, blue and alpha, if its author chose one.
    pub fn background(&self) -> Option<[u8; 4]> {
        self.background
    }

    /// Forgets the sprites and images that no layer shows, so that none of those need exist.
    pub(super) fn drop_unused(&mut self, is_shown: &[bool]) {
        let (all, mut places) = (std::mem::take(&mut self.images), HashMap::new());
        for (sprite, &is_shown) in self.sprites.iter_mut().zip(is_shown) {
            *sprite = sprite.filter(|_| is_shown);
            if let Some(Sprite { ink: Ink::Image { file, .. }, .. }) = sprite {
                *file = *places.entry(*file).or_insert_with(|| {
                    self.images.push(all[*file].clone());
                    self.images.len() - 1
                });
            }
        }
    }

    /// The images that it draws from.
    pub fn images(&self) -> &[ImageFile] {
        &self.images
    }
}

impl fmt::Debug for Art {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Art").field("images", &self.images).finish_non_exhaustive()
    }
}

impl fmt::Debug for ImageFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// Red, green, blue and alpha, from `#rrggbb` or `#aarrggbb`.
pub(super) fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, if digits.len() > 6 { alpha } else { u8::MAX }])
}
