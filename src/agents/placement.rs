//! Where a grid lies in the world.

use crate::grid::Tile;
use bevy::prelude::*;

/// Converts between points in tiles, where rows run down, and points of the world. Those are x and
/// y, or on XZ x and z.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Placement {
    origin: Vec2,
    /// A tile's width and height in world units.
    size: Vec2,
    lie: Lie,
    height: f32,
}

#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Lie {
    Xy,
    Xz,
    Isometric,
}

impl Placement {
    /// Square tiles of `tile_size` world units on XY, with the top left corner of tile `0,0` at
    /// `origin`.
    pub const fn new(origin: Vec2, tile_size: f32) -> Self {
        Self { origin, size: Vec2::splat(tile_size), lie: Lie::Xy, height: 0.0 }
    }

    /// The same on XZ, for a 3D game. Rows run along +z.
    pub const fn xz(origin: Vec2, tile_size: f32) -> Self {
        Self { lie: Lie::Xz, ..Self::new(origin, tile_size) }
    }

    /// Diamonds of this width and height on XY, as `bevy_ecs_tilemap` draws `IsoCoordSystem::Diamond`.
    /// Tile `0,0` is at the top, with its upper corner at `origin`; x runs down to the right.
    pub const fn isometric(origin: Vec2, tile_size: Vec2) -> Self {
        Self { origin, size: tile_size, lie: Lie::Isometric, height: 0.0 }
    }

    /// The same tiles, with the top left corner of tile `0,0` at `origin`.
    #[must_use]
    pub const fn with_origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// The same tiles, moved so that a point in tiles lies at `world`.
    #[must_use]
    pub fn with_point_at(self, point: Vec2, world: Vec2) -> Self {
        self.with_origin(world - self.velocity_to_world(point))
    }

    /// The same tiles at a height: z, or on XZ y. An agent that comes to them by a link from
    /// another height keeps its own above the floor.
    #[must_use]
    pub const fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// The height that it lies at.
    pub const fn height(self) -> f32 {
        self.height
    }

    /// How far above the grid a translation is.
    pub(super) fn height_of(self, translation: Vec3) -> f32 {
        (if self.lie == Lie::Xz { translation.y } else { translation.z }) - self.height
    }

    /// Whether points can be converted both ways.
    pub(super) fn is_valid(self) -> bool {
        self.origin.is_finite() && self.size.x.is_normal() && self.size.y.is_normal()
    }

    /// A point in tiles as a point of the world.
    #[inline]
    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.origin + self.velocity_to_world(point)
    }

    /// A point of the world as a point in tiles.
    #[inline]
    pub fn from_world(self, world: Vec2) -> Vec2 {
        let Vec2 { x, y } = (world - self.origin) / self.size;
        match self.lie {
            Lie::Xy => Vec2::new(x, -y),
            Lie::Xz => Vec2::new(x, y),
            Lie::Isometric => Vec2::new(x - y, -x - y),
        }
    }

    /// A velocity or an offset in tiles as one in world units.
    #[inline]
    pub fn velocity_to_world(self, Vec2 { x, y }: Vec2) -> Vec2 {
        self.size
            * match self.lie {
                Lie::Xy => Vec2::new(x, -y),
                Lie::Xz => Vec2::new(x, y),
                Lie::Isometric => Vec2::new(x - y, -x - y) / 2.0,
            }
    }

    /// The tile under a point of the world. It may be outside the grid.
    pub fn tile_at(self, world: Vec2) -> Tile {
        Tile::containing(self.from_world(world))
    }

    /// The point in tiles under a translation.
    #[inline]
    pub fn locate(self, translation: Vec3) -> Vec2 {
        self.from_world(self.flatten(translation))
    }

    /// The translation of a point in tiles, at a height above the grid: z, or on XZ y.
    #[inline]
    pub fn translation(self, point: Vec2, height: f32) -> Vec3 {
        self.moved(Vec3::splat(self.height + height), self.to_world(point))
    }

    #[inline]
    pub(super) fn flatten(self, translation: Vec3) -> Vec2 {
        if self.lie == Lie::Xz { translation.xz() } else { translation.xy() }
    }

    /// A translation moved to a point of the world, at the same height.
    #[inline]
    pub(super) fn moved(self, translation: Vec3, Vec2 { x, y }: Vec2) -> Vec3 {
        match self.lie {
            Lie::Xz => Vec3::new(x, translation.y, y),
            _ => Vec3::new(x, y, translation.z),
        }
    }
}
