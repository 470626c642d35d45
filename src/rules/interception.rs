//! Hunters that run to where an orc is going, and not to where it is.

use super::{CurrentLevel, Grace, Home, Intent, Lookout, Player, Purpose};
use crate::{
    agents::{Agent, Body, Location, NavGrid, Navigator},
    grid::Tile,
};
use bevy::{platform::collections::HashMap, prelude::*};

/// The seconds between one hunter's plans, at the least.
const RETHINK: f32 = 0.4;
/// It looks this many seconds ahead, but over no more than this many of its cheapest tiles.
const FORESIGHT: (f32, f32) = (9.0, 80.0);
/// Within this many tiles of an orc it goes straight for it.
const POUNCE: f32 = 3.0;
/// It watches the routes of this many of the nearest orcs.
const WATCHED: usize = 4;

/// An enemy that heads the orcs off.
#[derive(Component, Default)]
pub(super) struct Interceptor {
    since_plan: f32,
}

/// One plans in each step, so that many cost no more than a few.
pub(super) fn head_off(
    (time, grace, map): (Res<Time>, Res<Grace>, Res<NavGrid>),
    level: Res<CurrentLevel>,
    orcs: Query<(&Agent, &Body, &Navigator), With<Player>>,
    mut hunters: Query<(&mut Interceptor, &Agent, &Body, &mut Intent, &Home), Without<Lookout>>,
) {
    hunters.iter_mut().for_each(|mut hunter| hunter.0.since_plan += time.delta_secs());
    let due = hunters.iter_mut().filter(|it| it.0.since_plan >= RETHINK && grace.is_finished());
    let Some((mut hunter, agent, body, mut intent, home)) =
        due.max_by(|a, b| a.0.since_plan.total_cmp(&b.0.since_plan))
    else {
        return;
    };
    hunter.since_plan = 0.0;
    let distance = |orc: &Body| orc.position().distance(body.position());
    let mut orcs = Vec::from_iter(&orcs);
    orcs.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
    let is_close = orcs.first().is_some_and(|orc| distance(orc.1) < POUNCE);
    orcs.retain(|orc| !is_close && !orc.2.waypoints().is_empty() && intent.breach.is_none());

    let mut ambush = None;
    if !orcs.is_empty() {
        let costs = level
            .legend()
            .terrains()
            .filter_map(|it| level.legend().cost_for(home.kind, &[], it.0));
        let furthest = FORESIGHT.1 * costs.fold(1.0, f32::min);
        let range = map.within(*body, (FORESIGHT.0 * agent.speed).min(furthest).into());
        let seconds = |(at, cost): (Location, f64)| (at.tile, cost as f32 / agent.speed);
        let arrivals = HashMap::<Tile, f32>::from_iter(range.into_iter().map(seconds));
        let meetings = orcs.iter().take(WATCHED).filter_map(|&orc| meeting(&map, orc, &arrivals));
        ambush = meetings.min_by(|a, b| a.1.total_cmp(&b.1));
    }
    let purpose = ambush.map_or(Purpose::Hunt, |(tile, _)| Purpose::Go(tile));
    intent.set_if_neq(intent.with(purpose));
}

/// The first tile of an orc's route that the hunter gets to before it, and the orc's seconds to
/// there. Failing that it is the route's end, where the orc has to turn.
fn meeting(
    map: &NavGrid,
    (orc, body, navigator): (&Agent, &Body, &Navigator),
    arrivals: &HashMap<Tile, f32>,
) -> Option<(Tile, f32)> {
    let (mut at, mut seconds) = (body.position(), 0.0);
    for &waypoint in navigator.waypoints() {
        while at != waypoint && seconds < FORESIGHT.0 {
            let next = at.move_towards(waypoint, 0.5);
            let tile = Tile::containing(next);
            seconds += at.distance(next) * map.grid().cost(tile).unwrap_or(1.0) / orc.speed;
            if arrivals.get(&tile).is_some_and(|&arrival| arrival <= seconds) {
                return Some((tile, seconds));
            }
            at = next;
        }
    }
    let end = Tile::containing(at);
    arrivals.get(&end).map(|&arrival| (end, arrival))
}
