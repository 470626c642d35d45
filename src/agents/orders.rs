//! Notices new, changed and withdrawn orders.

use super::{
    AgentState, Body, Chase, MoveTo, NavGrid, Navigator, Packs, navigator::Order, packs::Quarry,
};
use bevy::prelude::*;

/// An agent has one order at a time.
pub(super) fn replace<New: Component, Old: Component>(
    inserted: On<Insert, New>,
    holders: Query<(), With<Old>>,
    mut commands: Commands,
) {
    if holders.contains(inserted.entity) {
        commands.entity(inserted.entity).try_remove::<Old>();
    }
}

pub(super) fn read(
    grid: Res<NavGrid>,
    mut packs: ResMut<Packs>,
    mut agents: Query<(&Body, &mut Navigator, Option<&MoveTo>, Option<&Chase>)>,
    targets: Query<(&Transform, Option<&Body>)>,
) {
    let locate = |target: Entity| {
        let (transform, body) = targets.get(target).ok()?;
        let point =
            || Quarry { position: grid.from_world(transform.translation.xy()), radius: 0.0 };
        Some(body.map_or_else(point, |body| Quarry {
            position: body.position,
            radius: body.size.radius(),
        }))
    };
    packs.begin_roll_call();
    for (body, mut navigator, move_to, chase) in &mut agents {
        let order = match (move_to, chase) {
            (Some(move_to), _) => Order::Go(move_to.0),
            (_, Some(chase)) => Order::Chase(chase.target),
            _ => Order::None,
        };
        if order != navigator.order {
            navigator.take_order(order);
        }
        // Bodies of different widths take different ways, so they make different groups.
        let span = u64::from(body.size.span());
        navigator.pack = None;
        match order {
            Order::None => {}
            Order::Go(goal) => {
                let place = (u64::from(goal.x as u16) << 16) | u64::from(goal.y as u16);
                navigator.group = (place << 8) | span;
            }
            Order::Chase(target) => {
                navigator.group = (1 << 63) | (u64::from(target.index_u32()) << 8) | span;
                navigator.pack = packs.enrol(target, body.size, locate);
                if navigator.pack.is_none() {
                    navigator.finish(AgentState::TargetLost);
                }
            }
        }
    }
}
