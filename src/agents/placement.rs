//! Where a grid lies in the world.

use bevy::math::Vec2;

/// Converts between points in tiles, where rows run down, and points of the world, where y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    origin: Vec2,
    /// World units to a tile. Its y is negative.
    scale: Vec2,
}

impl Placement {
    /// Square tiles of `tile_size` world units, with the top left corner of tile `0,0` at `origin`.
    pub const fn new(origin: Vec2, tile_size: f32) -> Self {
        Self { origin, scale: Vec2::new(tile_size, -tile_size) }
    }

    /// The same tiles, with the top left corner of tile `0,0` at `origin`.
    #[must_use]
    pub const fn with_origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// Whether points can be converted both ways.
    pub(super) fn is_valid(self) -> bool {
        self.origin.is_finite() && self.scale.x.is_normal()
    }

    /// A point in tiles as a point of the world.
    #[inline]
    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.origin + point * self.scale
    }

    /// A point of the world as a point in tiles.
    #[inline]
    pub fn from_world(self, world: Vec2) -> Vec2 {
        (world - self.origin) / self.scale
    }

    /// A velocity or an offset in tiles as one in world units.
    #[inline]
    pub fn velocity_to_world(self, velocity: Vec2) -> Vec2 {
        velocity * self.scale
    }
}
