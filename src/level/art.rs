//! How a Tiled map looks. Positions are in pixels from the level's top left corner.

use glam::{Affine2, IVec2, UVec2, Vec2, Vec4};
use std::{fmt, path::PathBuf, sync::Arc};

/// A Tiled map's own look. A [`Painter`](super::tiled::Painter) draws it.
#[derive(PartialEq)]
pub struct Art {
    pub(super) tile_size: UVec2,
    pub(super) background: Option<[u8; 4]>,
    pub(super) images: Vec<ImageFile>,
    /// A cell's number is its sprite's place here. Objects' and image layers' sprites follow.
    pub(super) sprites: Vec<Option<Sprite>>,
    /// How many of the sprites are cells'.
    pub(super) tile_sprites: usize,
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

/// A rectangle of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sprite {
    pub image: usize,
    pub corner: UVec2,
    pub size: UVec2,
    /// The colour that stands for nothing.
    pub transparent: Option<[u8; 3]>,
    /// Its size in a tile layer.
    pub drawn_size: Vec2,
    /// From its cell's bottom left corner to its own.
    pub offset: Vec2,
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
    Tiles { origin: Vec2, block: Block },
    /// Sprites placed freely, each by the transform that its unit square undergoes.
    Stamps(Vec<(usize, Affine2)>),
    /// One sprite, repeated along the axes where `repeats` is 1.
    Image { sprite: usize, origin: Vec2, repeats: IVec2 },
}

/// A tile's number among all of the map's tilesets, with its flips in the top bits. 0 is empty.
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
