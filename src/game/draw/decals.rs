//! Sprites that last one frame, for marks that are easier to redraw than to keep track of.

use super::{Art, Cell, to_world};
use bevy::prelude::*;

/// The marks of this frame.
#[derive(Resource, Default)]
pub(super) struct Decals {
    wanted: Vec<(Cell, Transform, Color)>,
    sprites: Vec<Entity>,
}

impl Decals {
    /// Draws a cell centred on a point in tiles.
    pub fn add(&mut self, cell: Cell, point: Vec2, depth: f32, tint: Color) {
        self.add_scaled(cell, point, depth, tint, 1.0);
    }

    pub fn add_scaled(&mut self, cell: Cell, point: Vec2, depth: f32, tint: Color, scale: f32) {
        let place = Transform::from_translation(to_world(point, depth).round().with_z(depth));
        self.wanted.push((cell, place.with_scale(Vec3::new(scale, scale, 1.0)), tint));
    }
}

pub(super) fn show(
    art: Res<Art>,
    decals: ResMut<Decals>,
    mut sprites: Query<(&mut Sprite, &mut Transform)>,
    mut commands: Commands,
) {
    let Decals { wanted, sprites: entities } = decals.into_inner();
    for spare in entities.drain(wanted.len().min(entities.len())..) {
        commands.entity(spare).despawn();
    }
    for (index, (cell, place, color)) in wanted.drain(..).enumerate() {
        let decal = (Sprite { color, ..art.sprite(cell) }, place);
        match entities.get(index).and_then(|&entity| sprites.get_mut(entity).ok()) {
            Some((mut sprite, mut transform)) => (*sprite, *transform) = decal,
            None => entities.push(commands.spawn(decal).id()),
        }
    }
}
