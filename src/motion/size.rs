//! How large a body is, and so which tiles it needs.

use crate::{
    grid::{Grid, Tile},
    search::Route,
};
use glam::Vec2;

/// The size of a round body.
///
/// A body wider than a tile plans its way over square blocks of tiles, each named by its top left
/// tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    radius: f32,
    span: u8,
}

impl Default for Size {
    fn default() -> Self {
        Self::new(0.0)
    }
}

impl Size {
    /// The widest gap, in tiles, that a body can need.
    pub const MAX_SPAN: u8 = 8;

    /// A body of this radius, kept from 0.05 to 4 tiles.
    #[inline]
    pub fn new(radius: f32) -> Self {
        let radius = if radius > 0.05 { radius.min(f32::from(Self::MAX_SPAN) / 2.0) } else { 0.05 };
        let span = (2.0 * radius + 0.999) as u8;
        // A body exactly as wide as a gap needs a little play to pass it.
        Self { radius: radius.min(f32::from(span) / 2.0 - 0.02), span }
    }

    /// The radius in tiles.
    #[inline]
    pub fn radius(self) -> f32 {
        self.radius
    }

    /// The width in tiles of the narrowest gap that it passes.
    #[inline]
    pub fn span(self) -> u8 {
        self.span
    }

    /// The place of its span among all spans.
    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.span) - 1
    }

    /// The middle of the block named by `tile`.
    #[inline]
    pub fn centre(self, tile: Tile) -> Vec2 {
        Vec2::new(tile.x as f32, tile.y as f32) + f32::from(self.span) / 2.0
    }

    /// The line from a point on a route's first block through the middles of its turns.
    pub(super) fn line(self, from: Vec2, route: &Route) -> Vec<Vec2> {
        [from].into_iter().chain(route.waypoints.iter().map(|&tile| self.centre(tile))).collect()
    }

    /// The block that a body at `point` stands on: the nearest open one that holds the point, if
    /// there is one.
    #[inline(always)]
    pub fn block_at(self, grid: &Grid, point: Vec2) -> Tile {
        if self.span == 1 { Tile::containing(point) } else { self.wide_block_at(grid, point) }
    }

    fn wide_block_at(self, grid: &Grid, point: Vec2) -> Tile {
        let nearest = self.block_around(point);
        if self.is_open(grid, nearest) {
            return nearest;
        }
        let (tile, back) = (Tile::containing(point), 1 - i32::from(self.span));
        let holders = self.block(tile.offset(back, back));
        self.nearest_open(grid, holders, point).unwrap_or(nearest)
    }

    /// The block whose middle is nearest to `point`.
    #[inline]
    pub(crate) fn block_around(self, point: Vec2) -> Tile {
        Tile::containing(point - f32::from(self.span - 1) / 2.0)
    }

    pub(super) fn nearest_open(
        self,
        grid: &Grid,
        blocks: impl Iterator<Item = Tile>,
        point: Vec2,
    ) -> Option<Tile> {
        let distance = |block: Tile| self.centre(block).distance_squared(point);
        let open = blocks.filter(|&block| self.is_open(grid, block));
        open.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// The tiles of the block named by `corner`.
    pub(super) fn block(self, corner: Tile) -> impl Iterator<Item = Tile> {
        let span = i32::from(self.span);
        (0..span).flat_map(move |dy| (0..span).map(move |dx| corner.offset(dx, dy)))
    }

    fn is_open(self, grid: &Grid, corner: Tile) -> bool {
        self.block(corner).all(|tile| grid.is_open(tile))
    }

    /// The radius for planning, which leaves a visible gap to walls.
    pub(super) fn roomy(self) -> f32 {
        (self.radius + 0.05).min(f32::from(self.span) / 2.0 - 0.01)
    }

    /// The radius for lines that may brush a corner, which the body then slides around. It still
    /// passes no gap that the body can't.
    #[inline]
    pub fn brushing(self) -> f32 {
        (0.68 * self.radius).max(f32::from(self.span - 1) / 2.0 + 0.02)
    }
}
