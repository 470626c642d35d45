//! Where one step takes a body, given the walls and the ground.

use super::{
    Body,
    corridor::{Corridor, Fitness},
};
use crate::{
    grid::{Grid, Tile},
    motion::{Member, Reaction, dearest_sidestep},
};
use bevy::prelude::*;

/// A wait of up to this many tiles is no reason to wade.
const WADING: f32 = 12.0;
/// A body that is off its line has reached a waypoint when it is this near.
const NEAR_ENOUGH: f32 = 0.12;

/// Where the body ends this tick: along its waypoints exactly, unless something turns it aside.
#[inline]
pub(super) fn stride(
    grid: &Grid,
    body: &Body,
    mut corridor: Option<&mut Corridor>,
    member: &Member,
    reaction: &Reaction,
    step: Vec2,
    seconds: f32,
) -> Vec2 {
    if let Some(corridor) = &mut corridor
        && reaction.detour.is_none()
    {
        let effort = member.speed * seconds * body.ground_cost;
        let ahead = body.position + member.heading * (member.speed * seconds).min(0.5);
        if corridor.is_on_line || is_firm(grid, body, Some(corridor), member, ahead) {
            return corridor.follower.walk(grid, body.size, body.position, effort);
        }
        corridor.doubt(Fitness::Broken);
    }
    if step == Vec2::ZERO {
        return body.position;
    }
    let ends = [step, step.with_y(0.0), step.with_x(0.0)];
    let mut ends =
        ends.into_iter().map(|step| body.size.slide(grid, body.position, body.position + step));
    let position = ends
        .find(|&end| is_firm(grid, body, corridor.as_deref(), member, end))
        .unwrap_or(body.position);
    if let Some(corridor) = corridor {
        pass_waypoints(grid, corridor, position, step.length());
    }
    position
}

/// Whether a step ends on ground that is little dearer than the body's, or that its way leads over,
/// or that costs less than it has lost by keeping off it.
#[inline]
fn is_firm(
    grid: &Grid,
    body: &Body,
    corridor: Option<&Corridor>,
    member: &Member,
    end: Vec2,
) -> bool {
    let cost = |point: Vec2| grid.cost(Tile::containing(point)).unwrap_or(0.0);
    let intended = || match corridor {
        Some(corridor) => corridor.follower.dearest_ahead(grid, body.position),
        None => cost(body.position + member.heading * 0.75),
    };
    Tile::containing(end) == body.tile()
        || cost(end)
            <= dearest_sidestep(body.ground_cost)
                + (member.lost() - WADING).max(0.0) * body.ground_cost
        || cost(end) <= intended()
}

/// For a body that can't land on its waypoints exactly, and moves `stride` tiles in a tick.
#[inline]
pub(super) fn pass_waypoints(grid: &Grid, corridor: &mut Corridor, position: Vec2, stride: f32) {
    (corridor.off_course, corridor.is_on_line) = (true, false);
    corridor.follower.pass_within(grid, position, NEAR_ENOUGH.max(stride));
}
