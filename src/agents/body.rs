//! An agent's place on the grid, and its link to the `Transform`.

use super::{Agent, NavGrid, Navigator, OwnPhysics};
use crate::{grid::Tile, motion::Size};
use bevy::prelude::*;

/// Where an agent is, in tiles with y growing downwards, as of the last fixed step.
#[derive(Component, Clone, Copy, Debug)]
pub struct Body {
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    pub(super) size: Size,
    pub(super) has_room: bool,
    previous: Vec2,
    /// The translation that was last read or written. Any other is a teleport.
    shown: Option<Vec2>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            size: Size::new(0.0),
            has_room: true,
            previous: Vec2::ZERO,
            shown: None,
        }
    }
}

impl Body {
    /// An imagined body of this radius in the middle of a tile, to ask a [`NavGrid`] about.
    pub fn at(tile: Tile, radius: f32) -> Self {
        Self { position: tile.centre(), size: Size::new(radius), ..default() }
    }

    /// Its centre.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The tile under its centre.
    pub fn tile(&self) -> Tile {
        Tile::containing(self.position)
    }

    /// How it really moved, in tiles a second.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }
}

/// Makes a new agent's body true at once, for systems that read it before the next fixed step.
pub(super) fn introduce(
    added: On<Add, Agent>,
    grid: If<Res<NavGrid>>,
    mut agents: Query<(&Agent, &Transform, &mut Body)>,
) {
    if let Ok((agent, transform, mut body)) = agents.get_mut(added.entity) {
        body.position = grid.from_world(transform.translation.xy());
        body.size = Size::new(agent.radius);
    }
}

/// Takes in spawns and teleports, and digs out bodies that an edit has buried.
pub(super) fn place(
    grid: Res<NavGrid>,
    time: Res<Time>,
    mut agents: Query<(&Agent, &Transform, &mut Body, &mut Navigator, Has<OwnPhysics>)>,
    mut revision: Local<u64>,
) {
    let edited = std::mem::replace(&mut *revision, grid.revision()) != grid.revision();
    for (agent, transform, mut body, mut navigator, own_physics) in &mut agents {
        let (translation, size) = (transform.translation.truncate(), Size::new(agent.radius));
        let resized = std::mem::replace(&mut body.size, size) != size;
        let was_shown = body.shown.replace(translation);
        let teleported = !own_physics && was_shown != Some(translation);
        if own_physics || teleported {
            let position = grid.from_world(translation);
            let moved = own_physics && was_shown.is_some();
            body.velocity =
                if moved { (position - body.position) / time.delta_secs() } else { Vec2::ZERO };
            body.position = position;
        }
        if teleported || resized {
            navigator.start_over();
        }
        if !own_physics && (teleported || resized || edited) {
            let room = size.nearest_room(grid.grid(), body.position);
            body.has_room = room.is_some();
            match room {
                Some(room) => body.position = room,
                None => navigator.start_over(),
            }
        }
        body.previous = body.position;
    }
}

/// Shows each body between its last two steps, so that it moves smoothly at any frame rate.
pub(super) fn draw(
    grid: Res<NavGrid>,
    time: Res<Time<Fixed>>,
    mut agents: Query<(&mut Transform, &mut Body), Without<OwnPhysics>>,
) {
    let fraction = time.overstep_fraction();
    for (mut transform, mut body) in &mut agents {
        let shown = transform.translation.truncate();
        let point = grid.to_world(body.previous + (body.position - body.previous) * fraction);
        // A teleport that no fixed step has seen yet must stand.
        if body.shown == Some(shown) && point != shown {
            transform.translation = point.extend(transform.translation.z);
            body.shown = Some(point);
        }
    }
}
