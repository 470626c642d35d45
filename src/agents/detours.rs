//! Sends walkers round the jams and the solid bodies on their routes.

use super::{
    Body, NavGrid, Navigator, Packs, Searches,
    corridor::Question,
    edits::{EditMark, Edits},
    gatherings::Gatherings,
    order::Order,
    searches::Pending,
    steering::Steering,
    traffic::Traffic,
};
use crate::{jobs::Priority, motion::has_toll_ahead, search::Prices};
use bevy::prelude::*;

/// A walker looks ahead once in this many ticks.
const LOOK_TICKS: u64 = 16;
/// Each search that finds nothing better doubles that, up to this many times.
const MOST_DOUBLINGS: u8 = 3;
/// The most searches that are begun in a tick, and under way at once.
const MOST_SEARCHES: (usize, usize) = (12, 48);

/// A search for a way round.
pub(super) struct Request {
    walker: Entity,
    /// What the route that it would change answers.
    route: Question,
    edits: EditMark,
    answer: Pending<Option<Vec<Vec2>>>,
}

/// The tolls as this agent pays them.
pub(super) fn prices(
    (traffic, packs, gatherings): (&Traffic, &Packs, &Gatherings),
    body: &Body,
    order: &Order,
    steering: &Steering,
) -> Prices {
    match packs.get(steering.pack) {
        Some(pack) => pack.prices(&traffic.tolls),
        None => {
            let (tolls, side) = (traffic.tolls.clone(), steering.side);
            Prices { tolls, side, span: body.size.span(), free: gatherings.disc(order.group()) }
        }
    }
}

pub(super) fn collect_and_request(
    (grid, edits, traffic, packs): (Res<NavGrid>, Res<Edits>, Res<Traffic>, Res<Packs>),
    gatherings: Res<Gatherings>,
    mut searches: ResMut<Searches>,
    mut agents: Query<(Entity, &Body, &mut Navigator, &mut Steering)>,
    mut requests: Local<Vec<Request>>,
) {
    let tick = searches.tick();
    let due: Vec<_> = requests.extract_if(.., |it| searches.is_due(&it.answer)).collect();
    for Request { walker, route, edits, answer } in due {
        let points = searches.wait(answer);
        if let Ok((_, body, navigator, mut steering)) = agents.get_mut(walker)
            && let Some(corridor) = &mut navigator.into_inner().corridor
            && corridor.question == Some(route)
        {
            corridor.fruitless_looks = (corridor.fruitless_looks + 1).min(MOST_DOUBLINGS);
            if let Some(points) = points {
                corridor.redraw(points, edits, grid.grid(), body);
                (corridor.fruitless_looks, steering.coasting) = (1, 0);
            }
        }
    }
    if traffic.tolls.is_empty() || traffic.is_at_rest() {
        return;
    }

    let most = MOST_SEARCHES.1.min(requests.len() + MOST_SEARCHES.0);
    for (walker, body, navigator, steering) in &agents {
        let turn = tick + u64::from(walker.index_u32());
        if !turn.is_multiple_of(LOOK_TICKS) || requests.len() >= most {
            continue;
        }
        let Some((route, corridor)) = navigator.question().zip(navigator.corridor.as_ref()) else {
            continue;
        };
        // Until then, the tolls may show its own group where that stood.
        let is_due = tick - route.tick >= 2 * LOOK_TICKS
            && turn.is_multiple_of(LOOK_TICKS << corridor.fruitless_looks);
        if !is_due || navigator.request.is_some() || navigator.waypoints().is_empty() {
            continue;
        }
        let prices = prices((&traffic, &packs, &gatherings), body, &navigator.order, steering);
        if has_toll_ahead(corridor.follower.legs(body.position), &prices) {
            let (views, size) = (grid.views().clone(), body.size);
            let way = [&[body.position], navigator.waypoints()].concat();
            let search = async move { Box::pin(views.detour(size, &way, &prices)).await };
            let answer = searches.search(Priority::Refine, 0, search);
            requests.push(Request { walker, route, edits: edits.mark(), answer });
        }
    }
}
