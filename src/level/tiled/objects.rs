//! The geometry of Tiled's objects, in pixels from the object's own position.

use super::tileset::Catalogue;
use glam::{Affine2, Vec2};
use std::f32::consts::TAU;
use tiled::{Object, ObjectAlignment, ObjectData, ObjectShape};

const ELLIPSE_CORNERS: u8 = 32;
pub(super) const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// From an object's own coordinates to its layer's.
pub(super) fn transform(object: &ObjectData) -> Affine2 {
    Affine2::from_angle_translation(object.rotation.to_radians(), Vec2::new(object.x, object.y))
}

/// The corners of a shape. A point or a text has none.
pub(super) fn polygon(shape: &ObjectShape) -> Vec<Vec2> {
    let corners = |points: &[(f32, f32)]| {
        points.iter().map(|&point| Vec2::from(point)).filter(|point| point.is_finite()).collect()
    };
    match *shape {
        ObjectShape::Rect { width: 0.0, height: 0.0 } => Vec::new(),
        ObjectShape::Rect { width, height } | ObjectShape::Capsule { width, height } => {
            SQUARE.map(|corner| corner * Vec2::new(width, height)).into()
        }
        ObjectShape::Ellipse { width, height } => (0..ELLIPSE_CORNERS)
            .map(|corner| Vec2::from_angle(f32::from(corner) / f32::from(ELLIPSE_CORNERS) * TAU))
            .map(|direction| (direction + 1.0) * Vec2::new(width, height) / 2.0)
            .collect(),
        ObjectShape::Polygon { ref points } => corners(points),
        // There and back again: a polygon with no inside.
        ObjectShape::Polyline { ref points } => {
            let there: Vec<_> = corners(points);
            there.iter().chain(there.iter().rev()).copied().collect()
        }
        ObjectShape::Point(..) | ObjectShape::Text { .. } => Vec::new(),
    }
}

/// The picture of an object that shows a tile.
pub(super) struct Placed {
    pub sprite: usize,
    /// From the sprite's unit square to the object's coordinates.
    pub square: Affine2,
    pixels: Vec2,
}

impl Placed {
    pub fn new(object: &Object, catalogue: &mut Catalogue) -> Option<Self> {
        let tile = object.get_tile()?;
        let tileset = tile.get_tileset();
        let (sprite, picture) = catalogue.add_tile(tileset, tile.id())?;
        let pixels = picture.size.as_vec2();
        let size = match object.shape {
            ObjectShape::Rect { width, height } if width * height != 0.0 => {
                Vec2::new(width, height)
            }
            _ => pixels,
        };
        let offset = Vec2::new(tileset.offset_x as f32, tileset.offset_y as f32) * size / pixels;
        let corner = offset - size * anchor(tileset.object_alignment);
        let flipped = Vec2::new(f32::from(tile.flip_h), f32::from(tile.flip_v));
        let (scale, corner) = (size * (1.0 - 2.0 * flipped), corner + size * flipped);
        let square = Affine2::from_scale_angle_translation(scale, 0.0, corner);
        Some(Self { sprite, square, pixels })
    }

    pub fn outline(&self) -> Vec<Vec2> {
        SQUARE.map(|corner| self.square.transform_point2(corner)).into()
    }

    /// From the tile's own pixels, in which its collision shapes are given.
    pub fn tile_to_object(&self) -> Affine2 {
        self.square * Affine2::from_scale(self.pixels.recip())
    }
}

/// The point of its unit square that a tile object's position names.
fn anchor(alignment: ObjectAlignment) -> Vec2 {
    use ObjectAlignment::*;
    let x = match alignment {
        Unspecified | TopLeft | Left | BottomLeft => 0.0,
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        Unspecified | BottomLeft | Bottom | BottomRight => 1.0,
    };
    Vec2::new(x, y)
}
