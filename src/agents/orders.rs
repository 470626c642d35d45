//! Notices new, changed and withdrawn orders, and announces what became of them.

use super::{
    Arrived, Body, Caught, Chase, Failed, Failure, MoveTo, NavGrid, Navigator, Packs, Side, Solid,
    order::{Event, Goal, OrderId, Outcome},
    packs::Target,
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
    for (body, mut navigator, steering, move_to, chase, side, is_solid) in &mut agents {
        let (steering, side) = (steering.into_inner(), side.map(|side| side.0));
        let barrier =
            if is_solid { side.map_or(Barrier::Shut, Barrier::OpenTo) } else { Barrier::Open };
        let chase = chase.filter(|_| move_to.is_none());
        let goal = move_to
            .map(|order| Goal::Tile(order.0))
            .or(chase.map(|order| Goal::Entity(order.target)));
        (steering.side, steering.barrier) = (side, barrier);
        steering.reach = chase.map_or(0.0, |order| order.reach);
        let pack = chase.map(|order| {
            let index = packs.join(order.target, body, steering, locate)?;
            (!order.reach.is_nan()).then_some(index).ok_or(Event::Hindered(Failure::InvalidTarget))
        });
        steering.pack = pack.and_then(Result::ok);
        if std::mem::replace(&mut steering.goal, goal) != goal || matches!(pack, Some(Err(_))) {
            steering.coasting = 0;
        }
        if steering.coasting > 0 {
            continue;
        }
        navigator.give(goal);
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
