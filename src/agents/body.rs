//! An agent's place on the grid, and its link to the `Transform`.

use super::{
    Agent, Failure, Formation, NavGrid, Navigator, OwnPhysics, Searches,
    columns::{Cell, Tracked, for_each_row, tables, unmarked},
    corridor::Fitness,
    edits::{Edits, News},
    layers::Layer,
    order::Event,
    steering::Steering,
    tables::TableUpkeep,
};
use crate::{
    grid::{Floor, Grid, Tile},
    motion::Size,
};
use bevy::{ecs::change_detection::ContiguousMut, prelude::*};

const PARALLEL_FROM: usize = 30_000;

/// Where an agent is, in tiles with y growing downwards, as of the last fixed step.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component, Default, Clone)]
pub struct Body {
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    #[reflect(ignore)]
    pub(super) size: Size,
    /// The cost of the tile under it. Looking that up again would miss the cache.
    #[reflect(ignore)]
    pub(super) ground_cost: f32,
    /// What keeps it from walking at all.
    #[reflect(ignore)]
    pub(super) fault: Option<Failure>,
    /// Where it was before the last step.
    #[reflect(ignore)]
    pub(super) previous: Vec2,
    #[reflect(ignore)]
    pub(super) layer: Layer,
    /// The kind that its profile is of, unless there are too many.
    #[reflect(ignore, default = "no_profile")]
    pub(super) next_kind: Option<u8>,
    #[reflect(ignore)]
    pub(super) flies: bool,
    /// Whether it is a formation's, which nobody meets.
    #[reflect(ignore)]
    pub(super) is_ghost: bool,
    #[reflect(ignore)]
    pub(super) is_crossing: bool,
    /// Counts, wrapping, the times that it has lost its route to a teleport or the like.
    #[reflect(ignore)]
    pub(super) displacements: u8,
    /// The last tick that it took part in, and whether it had its own physics then.
    #[reflect(ignore)]
    seen: (u16, bool),
    /// The translation that was last read or written. Any other is a teleport.
    #[reflect(ignore)]
    shown: Option<Vec2>,
}

fn no_profile() -> Option<u8> {
    Some(0)
}

impl Default for Body {
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            size: default(),
            ground_cost: 1.0,
            fault: None,
            previous: Vec2::ZERO,
            layer: default(),
            next_kind: no_profile(),
            flies: false,
            is_ghost: false,
            is_crossing: false,
            displacements: 0,
            seen: (0, false),
            shown: None,
        }
    }
}

impl Body {
    /// An imagined body of this radius in the middle of a tile, to ask a [`NavGrid`] about.
    pub fn at(tile: Tile, radius: f32) -> Self {
        Self { position: tile.centre(), size: Size::new(radius), ..default() }
    }

    /// The same body on another floor.
    #[must_use]
    pub fn on(self, floor: Floor) -> Self {
        Self { layer: self.layer.on(floor), ..self }
    }

    /// The floor that it is on.
    #[inline]
    pub fn floor(&self) -> Floor {
        self.layer.floor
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
    pub(super) fn whereabouts(&self) -> (Floor, Vec2) {
        (self.layer.floor, self.position)
    }

    #[inline]
    pub(super) fn can_walk(&self) -> bool {
        self.fault.is_none() && !self.is_crossing
    }

    /// Whether this is the point of the world that its `Transform` was last seen or put at.
    pub(super) fn is_shown_at(&self, world: Vec2) -> bool {
        self.shown == Some(world)
    }

    /// Puts it at the end of a link, at a point of the world.
    pub(super) fn land(&mut self, map: &NavGrid, floor: Floor, world: Vec2) {
        let position = map.placement_of(floor).from_world(world);
        (self.layer.floor, self.position, self.previous) = (floor, position, position);
        self.is_crossing = false;
        self.shown = self.shown.and(Some(world));
        self.feel_ground(map.under(self));
    }

    /// Takes it off a link that it has not come to the end of.
    pub(super) fn leave_link(&mut self) {
        if std::mem::take(&mut self.is_crossing) {
            self.shown = None;
        }
    }

    #[inline]
    pub(super) fn feel_ground(&mut self, grid: &Grid) {
        self.ground_cost = grid.cost(self.tile()).unwrap_or(1.0);
    }

    /// Whether its position is the one that its `Transform` gives.
    #[inline]
    pub(super) fn is_placed(&self) -> bool {
        matches!(self.fault, None | Some(Failure::NoRoom)) && !self.is_crossing
    }

    /// Whether it is clear of walls, as only a game's own physics can fail to keep it.
    pub(super) fn is_in_the_open(&self, grid: &Grid) -> bool {
        grid.is_clear(self.position, self.position, self.size.brushing())
    }
}

type Newcomers<'w, 's> =
    Query<'w, 's, (&'static Agent, &'static Transform, &'static Floor, &'static mut Body)>;

/// Makes a new agent's body true at once, for systems that read it before the next fixed step.
pub(super) fn introduce(added: On<Add, Agent>, grid: If<Res<NavGrid>>, mut agents: Newcomers) {
    agents.get_mut(added.entity).into_iter().for_each(|agent| read_transform(&grid, agent));
}

/// The same for the agents that were there before the map.
pub(super) fn introduce_all(map: Res<NavGrid>, mut agents: Newcomers) {
    agents.iter_mut().filter(|it| it.3.shown.is_none()).for_each(|it| read_transform(&map, it));
}

fn read_transform(
    map: &NavGrid,
    (agent, transform, &floor, mut body): (&Agent, &Transform, &Floor, Mut<Body>),
) {
    let position = map.placement_of(floor).locate(transform.translation);
    body.position = if position.is_finite() { position } else { Vec2::ZERO };
    (body.size, body.layer.floor) = (Size::new(agent.radius), floor);
}

/// Takes in spawns and teleports, and digs out bodies that an edit has buried.
pub(super) fn place(
    (map, edits, searches): (Res<NavGrid>, Res<Edits>, Res<Searches>),
    (time, upkeep): (Res<Time>, Res<TableUpkeep>),
    agents: Query<(
        (&Agent, &Transform, &Floor),
        (&mut Body, &mut Navigator, &mut Steering),
        (Has<OwnPhysics>, Has<Formation>),
    )>,
) {
    let (tick, map) = (searches.tick() as u16, &*map);
    let is_valid = map.floors().all(|floor| map.placement_of(floor).is_valid());
    let tables = tables(agents).map(|((agents, transforms, floors), own, traits)| {
        let own = (unmarked(own.0), (unmarked(own.1), unmarked(own.2)));
        (agents.len(), (((agents, (transforms, floors)), own), traits))
    });
    for_each_row(tables, PARALLEL_FROM, |_, ((given, own), (own_physics, is_ghost))| {
        let ((agent, (transform, &floor)), (body, (navigator, steering))) = (given, own);
        // One that was disabled, or has changed hands, starts from its `Transform` like a new one.
        if std::mem::replace(&mut body.seen, (tick, own_physics))
            != (tick.wrapping_sub(1), own_physics)
        {
            body.shown = None;
        }
        let (placement, size) = (map.placement_of(floor), Size::new(agent.radius));
        let translation = placement.flatten(transform.translation);
        let is_moved = own_physics || body.shown != Some(translation) || floor != body.floor();
        let is_number = !(agent.speed.is_nan() || agent.radius.is_nan());
        let is_as_it_was = size == body.size && body.next_kind == Some(body.layer.kind);
        upkeep.serve(body.next_kind.unwrap_or(0), size);
        body.is_ghost = is_ghost;
        if body.is_crossing
            || (is_valid && is_number && is_as_it_was && !is_moved && edits.news == News::None)
        {
            body.previous = body.position;
            return;
        }
        steering.coasting = 0;

        let position = if is_moved { placement.from_world(translation) } else { body.position };
        let invalid = match () {
            () if !placement.is_valid() => Some(Failure::InvalidGrid),
            () if !position.is_finite() || !map.has_floor(floor) => Some(Failure::InvalidPosition),
            () => (!is_number || body.next_kind.is_none()).then_some(Failure::InvalidAgent),
        };
        if invalid.is_some() {
            (body.fault, body.shown, body.velocity) = (invalid, None, Vec2::ZERO);
            return;
        }

        let is_new = body.shown.replace(translation).is_none();
        let is_teleported = is_new || (is_moved && !own_physics) || floor != body.floor();
        let layer = Layer { kind: body.next_kind.unwrap_or(0), floor };
        let old_size = std::mem::replace(&mut body.size, size);
        // A route serves all bodies of one kind that need the same gaps.
        let is_displaced = std::mem::replace(&mut body.layer, layer) != layer
            || old_size.span() != size.span()
            || is_teleported;
        let has_left_tile = is_moved && Tile::containing(position) != body.tile();
        if is_teleported {
            body.velocity = Vec2::ZERO;
        } else if own_physics {
            body.velocity = (position - body.position) / time.delta_secs();
        }
        (body.position, body.flies) = (position, map.kind(layer.kind).profile.flies());
        if is_displaced {
            body.displacements = body.displacements.wrapping_add(1);
            navigator.apply(Event::Displaced);
        }
        if is_displaced || old_size != size || has_left_tile || edits.news != News::None {
            let room = size.nearest_room(map.under(body), position);
            body.fault = room.is_none().then_some(Failure::NoRoom);
            if let Some(room) = room.filter(|&room| room != position && !own_physics) {
                body.position = room;
                if room.distance(position) > (size.radius() - old_size.radius()).max(0.0) + 0.1 {
                    navigator.doubt(Fitness::Broken);
                }
            }
            body.feel_ground(map.under(body));
        }
        body.previous = body.position;
    });
}

/// Shows each body between its last two steps, so that it moves smoothly at any frame rate.
pub(super) fn draw(
    grid: Res<NavGrid>,
    time: Res<Time<Fixed>>,
    agents: Query<(&mut Transform, &mut Body), Without<OwnPhysics>>,
) {
    let fraction = time.overstep_fraction();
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
            let (placement, translation) =
                (grid.placement_of(body.floor()), transform.get().translation);
            let shown = placement.flatten(translation);
            let point =
                placement.to_world(body.previous + (body.position - body.previous) * fraction);
            // A teleport that no fixed step has seen yet must stand.
            if body.shown == Some(shown) && point != shown {
                transform.get_mut().translation = placement.moved(translation, point);
                body.shown = Some(point);
            }
        },
    );
}
