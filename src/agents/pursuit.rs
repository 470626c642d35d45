//! How a chaser closes in on its target.

use super::{
    Body, NavGrid, Navigator,
    crossings::THRESHOLD,
    order::{Event, Place, Stage, Way},
    packs::{Pack, Packs},
    steering::Steering,
};
use crate::{grid::Grid, motion::dearest_sidestep};
use bevy::prelude::*;

/// This many tiles short of its reach, a chaser makes straight for its target if it can.
const LAST_STEPS: f32 = 1.5;
/// So does one with a long reach from this far, where its route would lead round a river.
const TO_A_BANK: f32 = 16.0;
/// From this many tiles, a few steps the wrong way matter less than standing still.
const DISTANT: f32 = 32.0;
/// A target must get this much past a chaser's reach before the chase resumes.
const REACH_SLACK: f32 = 0.3;

/// A chaser's heading and distance to go, or `None` if it should follow its own route.
#[inline]
pub(super) fn pursue(
    map: &NavGrid,
    (packs, pack): (&Packs, &Pack),
    body: &Body,
    navigator: &mut Navigator,
    steering: &mut Steering,
) -> Option<(Vec2, f32)> {
    let reach = steering.reach;
    steering.is_far = false;
    let (grid, to_target) = (map.under(body), pack.target.position - body.position);
    let gap = to_target.length() - body.size.radius() - pack.target.radius;
    let was_in_reach = *navigator.order.stage() == Stage::InReach;
    let slack = if was_in_reach { REACH_SLACK } else { 0.0 };
    let stop = match gap - reach.max(0.0) {
        _ if pack.target.floor != body.floor() => None,
        _ if gap <= reach + slack => Some(reach),
        short if short <= LAST_STEPS.max(body.size.radius() / 2.0) => {
            stop(grid, pack, reach, gap, body)
        }
        short if reach >= 1.0 && short <= TO_A_BANK => {
            has_bank_ahead(grid, pack, short, body).then_some(reach)
        }
        _ => None,
    };
    let is_there = stop.is_some_and(|stop| gap <= stop + slack);
    if is_there && !pack.target.is_carried {
        navigator.apply(Event::CameInReach);
        return Some((Vec2::ZERO, 0.0));
    } else if was_in_reach {
        navigator.apply(Event::LeftReach);
    }
    // One that a jostle has put off its last steps would otherwise turn back and forth for ever.
    let went_straight =
        matches!(navigator.order.stage(), Stage::Walking { way: Way::Straight, .. });
    steering.keeps_to_way = (steering.keeps_to_way || (went_straight && stop.is_none()))
        && !pack.is_disturbed
        && body.size.block_at(grid, body.position) != pack.end(map).tile;
    if is_there || (stop.is_some() && !steering.keeps_to_way) {
        navigator.walk(Way::Straight);
        return Some((
            if is_there { Vec2::ZERO } else { to_target.normalize_or_zero() },
            to_target.length(),
        ));
    }

    let is_joined = || map.joins(body, pack.target.location().into());
    let (field, is_far) = packs.heading(pack, grid, body);
    steering.is_far = is_far && pack.near_field(default()).is_some();
    let Some((flow, field)) = field else {
        // Its own route is no longer looked after, once a field is on its way.
        if navigator.is_cut_off() && !pack.takes_routes(steering.is_far) && is_joined() {
            navigator.apply(Event::WayLost);
        }
        navigator.fall_back_on_route();
        return None;
    };
    if field.is_at_end {
        let block = body.size.block_at(grid, body.position);
        if let Some(exit) = flow.exit_at(block) {
            let (heading, distance) =
                (body.size.centre(block) - body.position).normalize_and_length();
            steering.at_link = (distance < THRESHOLD).then_some(exit);
            navigator.walk(Way::Field { cut_off: field.cut_off });
            return Some((if distance > 0.05 { heading } else { Vec2::ZERO }, field.remaining));
        }
    }
    let has_stopped = matches!(navigator.order.stage(), Stage::Unreachable { .. });
    navigator.walk(Way::Field { cut_off: field.cut_off });
    if field.heading != Vec2::ZERO && !(has_stopped && field.is_at_end && field.cut_off) {
        return Some((field.heading, field.remaining));
    }
    // The field may be older than the map, or than the target's place.
    match field.cut_off && !is_joined() {
        true => navigator.apply(Event::WayEnded(Place { end: body.position, distance: 0.0 })),
        false => navigator.apply(Event::WayLost),
    }
    Some((Vec2::ZERO, 0.0))
}

/// How far one that is in reach should move: round to the far side while others wait for a place,
/// and back in if it was jostled to the edge.
#[inline]
pub(super) fn close_ring(pack: &Pack, reach: f32, body: &Body) -> Vec2 {
    if !pack.is_lively() {
        return Vec2::ZERO;
    }
    let (outwards, distance) = (body.position - pack.target.position).normalize_and_length();
    let excess = distance - body.size.radius() - pack.target.radius - reach.max(0.0);
    let round = pack.far_side().map_or(0.0, |side| {
        let arc = outwards.angle_to(side) * distance;
        if arc.abs() > 0.1 { arc.clamp(-1.0, 1.0) } else { 0.0 }
    });
    let inwards = if excess > 0.0 || round != 0.0 { 4.0 * (excess + 0.02).max(0.0) } else { 0.0 };
    outwards.perp() * round - outwards * inwards
}

/// Whether a chaser is nearer to its target than it could be behind a closed ring.
#[inline]
pub(super) fn is_at_gap(pack: &Pack, reach: f32, body: &Body) -> bool {
    let nearest = pack.target.radius + reach + 1.9 * body.size.radius();
    pack.target.floor == body.floor()
        && pack.target.position.distance_squared(body.position) < nearest * nearest
}

/// The heading of a distant chaser whose way takes long to find: straight on, while that is safe.
pub(super) fn set_off(grid: &Grid, pack: &Pack, body: &Body) -> Vec2 {
    let (heading, distance) = (pack.target.position - body.position).normalize_and_length();
    let is_firm = |heading: &Vec2| {
        grid.line_cost(body.position, body.position + *heading)
            <= dearest_sidestep(body.ground_cost)
    };
    let ways = [heading, Vec2::X * heading.x.signum(), Vec2::Y * heading.y.signum()];
    let is_distant = distance > DISTANT && pack.target.floor == body.floor();
    let mut ways = ways.into_iter().filter(|way| is_distant && way.dot(heading) > 0.2);
    ways.find(is_firm).unwrap_or_default()
}

/// The gap at which going straight for the target would end the chase, if it would. Where walls
/// keep a body on the target's own tile from its reach, as near as it fits is near enough.
fn stop(grid: &Grid, pack: &Pack, reach: f32, gap: f32, body: &Body) -> Option<f32> {
    let (size, target) = (body.size, pack.target);
    let aim = body.position.move_towards(target.position, gap - reach + 0.02);
    let end = size.slide(grid, body.position, aim);
    let gap_at_end = end.distance(target.position) - size.radius() - target.radius;
    let is_on_its_tile = || {
        size.block_at(grid, body.position) == size.block_at(grid, target.location().tile.centre())
    };
    let is_firm = || {
        grid.line_cost(body.position, end)
            <= body.position.distance(end) * dearest_sidestep(body.ground_cost) + 1e-3
    };
    if gap_at_end <= reach && (gap <= reach + REACH_SLACK || is_firm()) {
        Some(reach)
    } else {
        is_on_its_tile().then_some(gap_at_end + 0.1)
    }
}

/// Whether `short` tiles straight on, over ground no worse than this, it would be in reach across
/// something that blocks.
fn has_bank_ahead(grid: &Grid, pack: &Pack, short: f32, body: &Body) -> bool {
    let bank = body.position.move_towards(pack.target.position, short);
    !grid.is_clear(bank, pack.target.position, 0.0)
        && grid.is_clear(body.position, bank, body.size.radius())
        && grid.line_cost(body.position, bank) <= 1.01 * short * body.ground_cost.max(1.0)
}
