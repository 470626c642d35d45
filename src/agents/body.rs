//! An agent's place on the grid, and its link to the `Transform`.

use super::{
    Agent, Failure, NavGrid, Navigator, OwnPhysics, Searches,
    columns::{Cell, Tracked, for_each_row, tables, unmarked},
    corridor::Fitness,
    edits::{Edits, News},
    order::Event,
    steering::Steering,
    tables::TableUpkeep,
};
use crate::{
    grid::{Grid, Tile},
    motion::{SPANS, Size},
};
use bevy::{ecs::change_detection::ContiguousMut, prelude::*};
use std::sync::OnceLock;

const PARALLEL_FROM: usize = 30_000;

/// Where an agent is, in tiles with y growing downwards, as of the last fixed step.
#[derive(Component, Clone, Copy, Debug)]
pub struct Body {
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    pub(super) size: Size,
    /// The cost of the tile under it. Looking that up again would miss the cache.
    pub(super) ground_cost: f32,
    /// What keeps it from walking at all.
    pub(super) fault: Option<Failure>,
    /// Where it was before the last step.
    pub(super) previous: Vec2,
    /// The last tick that it took part in, and whether it had its own physics then.
    seen: (u32, bool),
    /// The translation that was last read or written. Any other is a teleport.
    shown: Option<Vec2>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            size: Size::new(0.0),
            ground_cost: 1.0,
            fault: None,
            seen: (0, false),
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

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub(super) fn feel_ground(&mut self, grid: &Grid) {
        self.ground_cost = grid.cost(self.tile()).unwrap_or(1.0);
    }

    /// Whether its position is the one that its `Transform` gives.
    #[inline]
    pub(super) fn is_placed(&self) -> bool {
        matches!(self.fault, None | Some(Failure::NoRoom))
    }

    /// Whether it is clear of walls, as only a game's own physics can fail to keep it.
    pub(super) fn is_in_the_open(&self, grid: &Grid) -> bool {
        grid.is_clear(self.position, self.position, self.size.brushing())
    }
}

/// Makes a new agent's body true at once, for systems that read it before the next fixed step.
pub(super) fn introduce(
    added: On<Add, Agent>,
    grid: If<Res<NavGrid>>,
    mut agents: Query<(&Agent, &Transform, &mut Body)>,
) {
    if let Ok((agent, transform, mut body)) = agents.get_mut(added.entity) {
        let position = grid.from_world(transform.translation.xy());
        body.position = if position.is_finite() { position } else { Vec2::ZERO };
        body.size = Size::new(agent.radius);
    }
}

/// Takes in spawns and teleports, and digs out bodies that an edit has buried.
pub(super) fn place(
    (grid, edits, searches): (Res<NavGrid>, Res<Edits>, Res<Searches>),
    time: Res<Time>,
    mut upkeep: ResMut<TableUpkeep>,
    agents: Query<(&Agent, &Transform, &mut Body, &mut Navigator, &mut Steering, Has<OwnPhysics>)>,
) {
    let (tick, is_placed) = (searches.tick() as u32, grid.placement().is_valid());
    let tables = tables(agents);
    let tables = tables.map(|(agents, transforms, bodies, navigators, steerings, own_physics)| {
        let own = (unmarked(bodies), (unmarked(navigators), unmarked(steerings)));
        (agents.len(), (((agents, transforms), own), own_physics))
    });
    let widths: [OnceLock<Size>; SPANS] = default();
    for_each_row(tables, PARALLEL_FROM, |_, (((agent, transform), own), own_physics)| {
        let ((body, (navigator, steering)), translation) = (own, transform.translation.xy());
        // One that was disabled, or has changed hands, starts from its `Transform` like a new one.
        if std::mem::replace(&mut body.seen, (tick, own_physics))
            != (tick.wrapping_sub(1), own_physics)
        {
            body.shown = None;
        }
        let is_moved = own_physics || body.shown != Some(translation);
        let size = Size::new(agent.radius);
        let is_number = !(agent.speed.is_nan() || agent.radius.is_nan());
        widths[size.index()].get_or_init(|| size);
        if is_placed && is_number && !is_moved && size == body.size && edits.news == News::None {
            body.previous = body.position;
            return;
        }
        steering.coasting = 0;

        let position = if is_moved { grid.from_world(translation) } else { body.position };
        let invalid = match () {
            () if !is_placed => Some(Failure::InvalidGrid),
            () if !position.is_finite() => Some(Failure::InvalidPosition),
            () => (!is_number).then_some(Failure::InvalidAgent),
        };
        if invalid.is_some() {
            (body.fault, body.shown, body.velocity) = (invalid, None, Vec2::ZERO);
            return;
        }

        let is_new = body.shown.replace(translation).is_none();
        let is_teleported = is_new || (is_moved && !own_physics);
        let old_size = std::mem::replace(&mut body.size, size);
        // A route serves all bodies that need the same gaps.
        let is_displaced = old_size.span() != size.span() || is_teleported;
        let has_left_tile = is_moved && Tile::containing(position) != body.tile();
        if is_teleported {
            body.velocity = Vec2::ZERO;
        } else if own_physics {
            body.velocity = (position - body.position) / time.delta_secs();
        }
        body.position = position;
        if is_displaced {
            navigator.apply(Event::Displaced);
        }
        if is_displaced || old_size != size || has_left_tile || edits.news != News::None {
            let room = size.nearest_room(grid.grid(), position);
            body.fault = room.is_none().then_some(Failure::NoRoom);
            if let Some(room) = room.filter(|&room| room != position && !own_physics) {
                body.position = room;
                if room.distance(position) > (size.radius() - old_size.radius()).max(0.0) + 0.1 {
                    navigator.doubt(Fitness::Broken);
                }
            }
            body.feel_ground(grid.grid());
        }
        body.previous = body.position;
    });
    widths.into_iter().filter_map(OnceLock::into_inner).for_each(|size| upkeep.serve(size));
}

/// Shows each body between its last two steps, so that it moves smoothly at any frame rate.
pub(super) fn draw(
    grid: Res<NavGrid>,
    time: Res<Time<Fixed>>,
    agents: Query<(&mut Transform, &mut Body), Without<OwnPhysics>>,
) {
    let (fraction, placement) = (time.overstep_fraction(), grid.placement());
    let tables = tables(agents);
    let split = |(transforms, bodies)| (ContiguousMut::split(transforms), unmarked(bodies));
    let mut tables: Vec<_> = tables.map(split).collect();
    let tables = tables
        .iter_mut()
        .map(|(transforms, bodies)| (bodies.len(), (Tracked::new(transforms), &mut **bodies)));
    for_each_row(
        tables,
        PARALLEL_FROM,
        |_, (mut transform, body): (Cell<Transform>, &mut Body)| {
            let shown = transform.get().translation;
            let point =
                placement.to_world(body.previous + (body.position - body.previous) * fraction);
            // A teleport that no fixed step has seen yet must stand.
            if body.shown == Some(shown.xy()) && point != shown.xy() {
                transform.get_mut().translation = point.extend(shown.z);
                body.shown = Some(point);
            }
        },
    );
}
