//! Asks for routes when they are needed, and takes up the answers.

use super::{
    AgentState, Body, NavGrid, Navigator, Packs, SearchReport, Searches, Urgent,
    navigator::{Answer, Order, Request},
    searches::Lane,
};
use crate::{
    grid::Tile,
    motion::{Effort, Follower},
};
use bevy::prelude::*;
use std::time::Instant;

/// The most requests in one tick, which keeps a mass order from stalling a frame.
const MOST_PER_TICK: u32 = 2500;
/// With this many searches under way, further routes are left unsmoothed. Each is asked for again
/// once there is time.
const BUSY: u32 = 64;

pub(super) fn collect_and_request(
    grid: Res<NavGrid>,
    packs: Res<Packs>,
    mut searches: ResMut<Searches>,
    mut agents: Query<(&Body, &mut Navigator, Has<Urgent>)>,
    mut under_way: Local<u32>,
) {
    let (revision, tick) = (grid.revision(), searches.tick());
    let (mut requests, backlog) = (0, std::mem::take(&mut *under_way));
    for (body, mut navigator, urgent) in &mut agents {
        let goal = match (navigator.order, packs.get(navigator.pack)) {
            (Order::Go(goal), _) => goal,
            (_, Some(pack)) if !pack.shares_fields() => Tile::containing(pack.quarry.position),
            _ => {
                (navigator.pending, navigator.request) = (None, None);
                continue;
            }
        };
        if let Some(answer) = searches.collect(&mut navigator.pending) {
            take_up(answer, &grid, body, &mut navigator);
        }
        *under_way += u32::from(navigator.pending.is_some());
        let has_time = urgent || backlog + requests < BUSY;
        let effort = if has_time { Effort::Thorough } else { Effort::Quick };
        let request = Request { goal, revision, tick, effort };
        let remaining = || navigator.follower.remaining(body.position);
        let is_due = navigator.pending.is_none()
            && navigator.request.is_none_or(|last| is_outdated(last, request, remaining));
        if !is_due || !body.has_room || (requests >= MOST_PER_TICK && !urgent) {
            continue;
        }
        requests += 1;
        let lane = if urgent { Lane::Urgent } else { Lane::Normal };
        let (ground, size, from) = (grid.ground().clone(), body.size, body.position);
        navigator.request = Some(request);
        navigator.pending = Some(searches.submit(lane, move || {
            let began = Instant::now();
            (ground.plan(size, from, goal, effort), began.elapsed())
        }));
    }
}

/// Whether to search again: at once after an edit, when there is time to smooth a rough route,
/// and after a moving target the sooner the nearer it is.
fn is_outdated(last: Request, now: Request, remaining: impl Fn() -> f32) -> bool {
    last.revision != now.revision
        || (last.effort == Effort::Quick && now.effort == Effort::Thorough && remaining() > 0.0)
        || (last.goal != now.goal && (now.tick - last.tick) as f32 >= (remaining() / 2.0).min(60.0))
}

fn take_up((plan, time): Answer, grid: &NavGrid, body: &Body, navigator: &mut Navigator) {
    let is_stale = navigator.request.is_none_or(|request| request.revision != grid.revision());
    let Ok(plan) = plan else {
        // Its own physics holds the body in a wall. It asks again until it is out.
        navigator.request = None;
        return;
    };
    let (start, end) = (plan.points[0], plan.points.last().copied());
    let mut follower = Follower::new(plan.points);
    let on_the_way =
        start == body.position || follower.rejoin(grid.grid(), body.size, body.position);
    // An answer about an older map serves only if it still leads all the way. That keeps an agent
    // going while the map is edited every tick.
    if is_stale
        && !(plan.reaches_goal && follower.is_walkable(grid.grid(), body.size, body.position))
    {
        return;
    }
    let no_nearer = !plan.reaches_goal && end == navigator.follower.end();
    if navigator.outcome == Some(AgentState::Unreachable) && no_nearer {
        return;
    }
    navigator.follower = follower;
    navigator.route_is_current = true;
    navigator.cut_off = !plan.reaches_goal;
    navigator.jostled = !on_the_way;
    navigator.outcome.take_if(|outcome| *outcome == AgentState::Unreachable);
    navigator.report = Some(SearchReport { cost: plan.cost, expanded: plan.expanded, time });
}
