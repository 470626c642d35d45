//! Sprites that last one frame, for marks that are easier to redraw than to keep track of.

use super::{Art, Cell, to_world};
use bevy::prelude::*;

/// The marks of this frame.
#[derive(Resource, Default)]
pub(super) struct Decals {
    wanted: Vec<(Cell, Vec3, Color)>,
    sprites: Vec<Entity>,
}

impl Decals {
    /// Draws a cell centred on a point in tiles.
    pub fn add(&mut self, cell: Cell, point: Vec2, depth: f32, tint: Color) {
        self.wanted.push((cell, to_world(point, depth).round().with_z(depth), tint));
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
        let decal = (Sprite { color, ..art.sprite(cell) }, Transform::from_translation(place));
        match entities.get(index).and_then(|&entity| sprites.get_mut(entity).ok()) {
            Some((mut sprite, mut transform)) => (*sprite, *transform) = decal,
            None => entities.push(commands.spawn(decal).id()),
        }
    }
}
