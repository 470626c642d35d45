//! In a large crowd each agent decides only every few ticks, and keeps its velocity in between.
//!
//! A new order, an edit or a teleport ends that at once.

use super::{Body, Navigator, order::Stage};
use crate::{
    grid::{Grid, Tile},
    motion::Member,
};
use bevy::prelude::*;

/// From each of these numbers of agents on, decisions are one more tick apart.
const LARGE_CROWDS: [usize; 3] = [2000, 4000, 20_000];
/// A walker this near the end of its way decides on every tick.
const NEAR_THE_END: f32 = 4.0;
/// So does one that would otherwise go this many tiles blindly.
const FURTHEST: f32 = 0.32;

/// Counts ticks from different starts, so that the agents don't all do a thing on one tick. Those
/// that lie together in memory do.
#[inline]
pub(super) fn turn(tick: u64, agent: Entity) -> u64 {
    tick + u64::from(agent.index_u32() / 64)
}

/// For how many ticks after this one an agent's decision may stand.
#[inline]
pub(super) fn ticks_ahead(
    navigator: &Navigator,
    member: &Member,
    reach: f32,
    crowd: usize,
    turn: u64,
    seconds: f32,
) -> u8 {
    let is_steady = || match navigator.order.stage() {
        Stage::Walking { .. } => {
            let is_clear_of =
                |next: &Vec2| next.distance_squared(member.position) > FURTHEST * FURTHEST;
            member.remaining - reach > NEAR_THE_END
                && navigator.waypoints().first().is_none_or(is_clear_of)
        }
        Stage::Idle | Stage::Arrived { .. } | Stage::InReach => true,
        _ => false,
    };
    let period = 1 + LARGE_CROWDS.iter().filter(|&&large| crowd >= large).count() as u64;
    let may_coast = period > 1
        && member.speed * seconds * period as f32 <= FURTHEST
        && member.position.is_finite()
        && navigator.request.is_none()
        && is_steady();
    if may_coast { (period - 1 - turn % period) as u8 } else { 0 }
}

/// How many ticks longer one that stands in a queue that is going nowhere may sleep.
#[inline]
pub(super) fn ticks_asleep(crowd: usize) -> u8 {
    1 + LARGE_CROWDS.iter().filter(|&&large| crowd >= large).count() as u8
}

/// Whether a body can keep its velocity for `seconds`, and meet neither a wall nor other ground.
#[inline]
pub(super) fn is_safe(grid: &Grid, body: &Body, seconds: f32) -> bool {
    let end = body.position + body.velocity * seconds;
    body.velocity == Vec2::ZERO
        || (body.size.is_clear_between(grid, body.position, end)
            && grid.cost(Tile::containing(end)) == Some(body.ground_cost))
}
