//! Tiled's objects, with their templates, and their geometry.

use super::{classes::Classes, element::Element};
use crate::level::{
    LevelError,
    art::{Cell, FLIP_X, FLIP_Y, SQUARE, Sprite},
    import::map::{Labels, Shape},
};
use glam::{Affine2, Vec2};
use std::{f32::consts::TAU, rc::Rc};

const ROUND_CORNERS: u8 = 32;

/// An object as it is written, or as a template has it.
#[derive(Clone, Default)]
pub(super) struct Draft {
    pub labels: Labels,
    /// Its tile's number among the kinds in use, with its flips; or 0.
    pub cell: Cell,
    pub position: Vec2,
    pub size: Vec2,
    rotation: f32,
    pub is_hidden: bool,
    form: Form,
}

#[derive(Clone, Default)]
enum Form {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    /// Or a text.
    Point,
    Through(Shape, Rc<[Vec2]>),
}

impl Draft {
    /// This one, changed by whatever the element has but its tile.
    pub fn with(mut self, element: &Element, classes: &mut Classes) -> Result<Self, LevelError> {
        let Labels { name, classes, properties } = classes.own_labels(element);
        self.labels.name = if name.is_empty() { self.labels.name } else { name };
        self.labels.classes = if classes.is_empty() { self.labels.classes } else { classes };
        self.labels.properties.extend(properties);
        self.position = element.pair("x", "y")?;
        self.size.x = element.measure("width")?.unwrap_or(self.size.x);
        self.size.y = element.measure("height")?.unwrap_or(self.size.y);
        self.rotation = element.measure("rotation")?.unwrap_or(self.rotation);
        self.is_hidden = element.flag("visible").map_or(self.is_hidden, |is_visible| !is_visible);
        for child in &element.children {
            self.form = match &*child.tag {
                "ellipse" => Form::Ellipse,
                "capsule" => Form::Capsule,
                "point" | "text" => Form::Point,
                "polygon" => Form::Through(Shape::Polygon, points(child)?),
                "polyline" => Form::Through(Shape::Line, points(child)?),
                _ => continue,
            };
        }
        Ok(self)
    }

    /// From its own coordinates to its layer's.
    pub fn transform(&self) -> Affine2 {
        Affine2::from_angle_translation(self.rotation.to_radians(), self.position)
    }

    /// Its shape, and its corners in the coordinates that `to` leads to from its layer's.
    pub fn outline(&self, to: Affine2) -> (Shape, Vec<Vec2>) {
        let (size, half) = (self.size, self.size / 2.0);
        let directions = (0..ROUND_CORNERS).map(|corner| {
            Vec2::from_angle((f32::from(corner) + 0.5) / f32::from(ROUND_CORNERS) * TAU)
        });
        let (shape, corners): (_, Vec<_>) = match &self.form {
            Form::Through(shape, points) => (*shape, points.to_vec()),
            Form::Point => (Shape::Point, vec![half]),
            _ if size == Vec2::ZERO => (Shape::Point, vec![half]),
            Form::Rectangle => (Shape::Area, SQUARE.map(|corner| corner * size).into()),
            Form::Ellipse => (Shape::Area, directions.map(|way| half + way * half).collect()),
            Form::Capsule => {
                let radius = half.min_element();
                (
                    Shape::Area,
                    directions
                        .map(|way| half + way.signum() * (half - radius) + way * radius)
                        .collect(),
                )
            }
        };
        let to = to * self.transform();
        (shape, corners.into_iter().map(|corner| to.transform_point2(corner)).collect())
    }

    /// Where the unit square of its tile lies in its layer. `anchor` is the point of that square
    /// which its position names, and `offset` is its tileset's.
    pub fn square(
        &self,
        sprite: Option<Sprite>,
        cell: Vec2,
        anchor: Vec2,
        offset: Vec2,
    ) -> Affine2 {
        let pixels = sprite.map_or(cell, |sprite| sprite.size.as_vec2());
        let size = if self.size.element_product() == 0.0 { pixels } else { self.size };
        let corner = offset * size / pixels - size * anchor;
        let flipped =
            Vec2::new(f32::from(self.cell & FLIP_X != 0), f32::from(self.cell & FLIP_Y != 0));
        self.transform()
            * Affine2::from_scale_angle_translation(
                size * (1.0 - 2.0 * flipped),
                0.0,
                corner + size * flipped,
            )
    }
}

fn points(line: &Element) -> Result<Rc<[Vec2]>, LevelError> {
    let point = |text: &str| {
        let (x, y) = text.split_once(',')?;
        Some(Vec2::new(x.parse().ok()?, y.parse().ok()?))
            .filter(|point| point.abs().cmple(Vec2::splat(1e8)).all())
    };
    let points = line.get("points").unwrap_or_default().split_whitespace().map(point);
    points.collect::<Option<_>>().ok_or_else(|| {
        line.error_in("points", format_args!("the {} has a point that isn't two numbers", line.tag))
    })
}

/// The point of its unit square that a tile object's position names.
pub(super) fn anchor(alignment: Option<&str>) -> Vec2 {
    let Some(word) = alignment.filter(|&word| word != "unspecified") else { return Vec2::Y };
    let side = |low, high| {
        if word.contains(low) {
            0.0
        } else if word.contains(high) {
            1.0
        } else {
            0.5
        }
    };
    Vec2::new(side("left", "right"), side("top", "bottom"))
}
