//! Keeps each body and its `Transform` in step.

use super::{
    Agent, Body, Failure, Formation, NavGrid, Navigator, OwnPhysics, Searches,
    columns::{Cell, Tracked, for_each_row, tables, unmarked},
    corridor::Fitness,
    edits::{Edits, News},
    layers::Layer,
    order::Event,
    steering::Steering,
    tables::TableUpkeep,
};
use crate::{
    grid::{Floor, Tile},
    motion::Size,
};
use bevy::{ecs::change_detection::ContiguousMut, prelude::*};

const PARALLEL_FROM: usize = 30_000;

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
        let is_as_it_was = size == body.size
            && is_ghost == body.is_ghost
            && body.next_kind == Some(body.layer.kind);
        upkeep.serve(body.next_kind.unwrap_or(0), size);
        if body.is_crossing
            || (is_valid && is_number && is_as_it_was && !is_moved && edits.news == News::None)
        {
            body.previous = body.position;
            return;
        }
        (steering.coasting, body.is_ghost) = (0, is_ghost);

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
