//! Sends walkers round the jams and the solid bodies on their routes.

use super::{
    Body, LongestDetour, Navigator, Searches,
    corridor::{Fitness, Question},
    edits::{EditMark, Edits},
    searches::Pending,
    steering::{Steering, Surroundings},
};
use crate::{grid::Location, jobs::Priority, motion::has_toll_ahead};
use bevy::prelude::*;

/// A walker looks ahead once in this many ticks.
const LOOK_TICKS: u64 = 16;
/// Each search that finds nothing better doubles that, up to this many times.
const MOST_DOUBLINGS: u8 = 3;
/// One whose link a solid body holds searches for another once in this many ticks.
const HELD_TICKS: u64 = 64;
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

pub(super) fn collect_and_request(
    (surroundings, edits): (Surroundings, Res<Edits>),
    mut searches: ResMut<Searches>,
    mut agents: Query<(Entity, &Body, &mut Navigator, &mut Steering)>,
    limits: Query<&LongestDetour>,
    mut requests: Local<Vec<Request>>,
) {
    let (tick, Surroundings { map, traffic, .. }) = (searches.tick(), &surroundings);
    let due: Vec<_> = requests.extract_if(.., |it| searches.is_due(&it.answer)).collect();
    for Request { walker, route, edits, answer } in due {
        let points = searches.wait(answer);
        if let Ok((_, body, navigator, mut steering)) = agents.get_mut(walker)
            && let Some(corridor) = &mut navigator.into_inner().corridor
            && corridor.question == Some(route)
        {
            corridor.fruitless_looks = (corridor.fruitless_looks + 1).min(MOST_DOUBLINGS);
            if let Some(points) = points {
                corridor.redraw(points, edits, map.under(body), body);
                (corridor.fruitless_looks, steering.coasting) = (1, 0);
            }
        }
    }
    if traffic.is_empty() || traffic.is_at_rest() {
        return;
    }

    let most = MOST_SEARCHES.1.min(requests.len() + MOST_SEARCHES.0);
    for (walker, body, mut navigator, steering) in &mut agents {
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
        if !is_due || navigator.request.is_some() || body.is_crossing {
            continue;
        }
        let prices = |floor| surroundings.prices(floor, body, &navigator.order, &steering);
        let link =
            corridor.link().and_then(|id| map.link(id)).filter(|_| turn.is_multiple_of(HELD_TICKS));
        let is_held = |end: &Location| prices(end.floor).barring(end.tile) > 0.0;
        if link.is_some_and(|link| [link.from, link.to].iter().any(is_held)) {
            navigator.doubt(Fitness::Improvable);
            continue;
        }
        let prices = prices(body.floor());
        if has_toll_ahead(corridor.follower.legs(body.position), &prices) {
            let (views, size) = (map.layer(body.layer).views().clone(), body.size);
            let way = [&[body.position], navigator.waypoints()].concat();
            let longest = LongestDetour::of(walker, &limits);
            let search = async move { Box::pin(views.detour(size, &way, &prices, longest)).await };
            let answer = searches.search(Priority::Refine, 0, search);
            requests.push(Request { walker, route, edits: edits.mark(), answer });
        }
    }
}
