//! Notices new, changed and withdrawn orders, and announces what became of them.

use super::{
    Arrived, Body, Caught, Chase, Failed, Failure, MoveTo, NavGrid, Navigator, Packs, Side, Solid,
    order::{Event, Goal, OrderId, Outcome, Stage},
    packs::{PackKey, Target},
    steering::Steering,
};
use crate::{grid::Tile, search::Barrier};
use bevy::{
    ecs::{component::ComponentIdFor, entity_disabling::Disabled, query::Allow},
    prelude::*,
};

/// An agent has one order at a time.
pub(super) fn take_move(
    inserted: On<Insert, MoveTo>,
    mut holders: Query<(&MoveTo, Has<Chase>, Option<&mut Navigator>), Allow<Disabled>>,
    mut commands: Commands,
) {
    let Ok((order, chases, navigator)) = holders.get_mut(inserted.entity) else { return };
    navigator.into_iter().for_each(|mut navigator| navigator.give(Some(Goal::Tile(order.0))));
    if chases {
        commands.entity(inserted.entity).try_remove::<Chase>();
    }
}

/// Of two orders that are given together, the `MoveTo` stands.
pub(super) fn take_chase(
    inserted: On<Insert, Chase>,
    move_to: ComponentIdFor<MoveTo>,
    mut holders: Query<(&Chase, Has<MoveTo>, Option<&mut Navigator>), Allow<Disabled>>,
    mut commands: Commands,
) {
    let Ok((order, moves, navigator)) = holders.get_mut(inserted.entity) else { return };
    if inserted.trigger().components.contains(&move_to.get()) {
        return;
    }
    navigator
        .into_iter()
        .for_each(|mut navigator| navigator.give(Some(Goal::Entity(order.target))));
    if moves {
        commands.entity(inserted.entity).try_remove::<MoveTo>();
    }
}

pub(super) fn read(
    grid: Res<NavGrid>,
    mut packs: ResMut<Packs>,
    mut agents: Query<(
        &Body,
        &mut Navigator,
        &mut Steering,
        Option<&MoveTo>,
        Option<&Chase>,
        Option<&Side>,
        Has<Solid>,
    )>,
    targets: Query<(&Transform, Option<&Body>, Has<Disabled>), Allow<Disabled>>,
) {
    let locate = |target: Entity| match targets.get(target) {
        Err(_) => Err(Event::TargetGone),
        Ok((.., true)) => Err(Event::TargetDisabled),
        Ok((transform, body, _)) => {
            let point = grid.from_world(transform.translation.xy());
            let (position, radius) =
                body.map_or((point, 0.0), |body| (body.position, body.size.radius()));
            point
                .is_finite()
                .then_some(Target { position, radius })
                .ok_or(Event::Hindered(Failure::InvalidTarget))
        }
    };
    packs.recount();
    packs.routes = 0;
    for (body, mut navigator, mut steering, move_to, chase, side, is_solid) in &mut agents {
        let side = side.map(|side| side.0);
        steering.member.side = side;
        steering.member.barrier =
            if is_solid { side.map_or(Barrier::Shut, Barrier::OpenTo) } else { Barrier::Open };
        let chase = chase.filter(|_| move_to.is_none());
        let goal = move_to.map(|order| Goal::Tile(order.0));
        navigator.give(goal.or(chase.map(|order| Goal::Entity(order.target))));
        let pack = chase.map(|order| {
            let key = PackKey { target: order.target, span: body.size.span(), side };
            let (index, pack) = packs.find(key, body.size, steering.pack, locate)?;
            let offset = pack.target.position - body.position;
            let distance = offset.length();
            if pack.is_disturbed || distance < steering.nearest_yet - 0.5 {
                pack.census.gains |= !pack.is_disturbed;
                steering.nearest_yet = distance;
            }
            // Once it has come up to the rest, a step nearer is no news.
            if matches!(navigator.order.stage(), Stage::Walking { progress, .. } if progress.is_parked()) {
                steering.nearest_yet = 0.0;
            }
            pack.census.add((offset, distance), order.reach, &navigator.order, steering.is_far);
            match order.reach.is_nan() {
                true => Err(Event::Hindered(Failure::InvalidTarget)),
                false => Ok(index),
            }
        });
        packs.routes += u32::from(navigator.corridor.is_some());
        (steering.pack, steering.reach) =
            (pack.and_then(Result::ok), chase.map_or(0.0, |it| it.reach));
        match (pack, body.fault) {
            (Some(Err(Event::TargetGone)), _) => navigator.apply(Event::TargetGone),
            (_, Some(cause)) => navigator.apply(Event::Hindered(cause)),
            (Some(Err(event)), _) => navigator.apply(event),
            _ if navigator.order.is_held() => navigator.apply(Event::Free),
            _ => {}
        }
    }
}

/// What became of an order in this tick.
pub(super) struct News {
    pub entity: Entity,
    pub order: OrderId,
    pub outcome: Outcome,
    pub tile: Tile,
}

/// Removes all the orders that are over before telling anyone, so that an observer can give any
/// agent its next.
pub(super) fn announce(news: Vec<News>) -> impl Command {
    move |world: &mut World| {
        for &News { entity, order, outcome, .. } in &news {
            let Ok(mut agent) = world.get_entity_mut(entity) else { continue };
            let is_latest = agent.get::<Navigator>().is_some_and(|now| now.order.id() == order);
            match outcome {
                Outcome::Arrived if is_latest => _ = agent.remove::<MoveTo>(),
                Outcome::Failed(Failure::TargetLost) if is_latest => _ = agent.remove::<Chase>(),
                _ => {}
            }
        }
        for News { entity, outcome, tile, .. } in news {
            // An observer's commands may have despawned it.
            world.flush();
            match outcome {
                _ if world.get_entity(entity).is_err() => {}
                Outcome::Arrived => world.trigger(Arrived { entity, tile }),
                Outcome::Caught(target) => world.trigger(Caught { entity, target }),
                Outcome::Failed(cause) => world.trigger(Failed { entity, cause }),
            }
        }
    }
}
