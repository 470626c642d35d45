//! How a member of a formation keeps to its post.

use super::{
    Body, Navigator,
    order::{Event, Stage, Way},
};
use crate::{
    grid::{Floor, Grid, Location, Tile},
    motion::dearest_sidestep,
};
use bevy::{ecs::entity::EntityHashMap, prelude::*};

/// From this many tiles it makes straight for its post if it can. Otherwise it takes a route.
const STRAIGHT: f32 = 10.0;
/// It has reached its post when it is this near, and has left it when it is that far.
const AT_POST: (f32, f32) = (0.06, 0.25);
/// It makes up this many times its distance from its post in a second.
const HASTE: f32 = 5.0;

/// The post of each member of a formation, as of this tick.
#[derive(Resource, Default)]
pub(super) struct Posts(pub EntityHashMap<Post>);

#[derive(Clone, Copy)]
pub(super) struct Post {
    pub floor: Floor,
    pub point: Vec2,
    pub velocity: Vec2,
    pub is_marching: bool,
    /// How much further from it the member may stand.
    pub leeway: f32,
}

impl Post {
    pub fn location(&self) -> Location {
        self.floor.at(Tile::containing(self.point))
    }

    /// The velocity that a member wants, or `None` if it should follow its own route.
    pub fn keep(&self, grid: &Grid, body: &Body, navigator: &mut Navigator) -> Option<Vec2> {
        let distance = body.position.distance(self.point);
        let dearest = dearest_sidestep(body.ground_cost.max(1.0));
        let is_in_sight = self.floor == body.floor()
            && distance <= STRAIGHT
            && grid.is_clear(body.position, self.point, body.size.brushing())
            && grid.line_cost(body.position, self.point) <= distance * dearest + 0.5;
        let was_there = *navigator.order.stage() == Stage::InReach;
        let near = self.leeway + if was_there { AT_POST.1 } else { AT_POST.0 };
        if !self.is_marching
            && distance <= near
            && (is_in_sight || self.floor == body.floor() && self.leeway > 0.0)
        {
            navigator.apply(Event::CameInReach);
            return Some(Vec2::ZERO);
        } else if was_there {
            navigator.apply(Event::LeftReach);
        }
        if !is_in_sight {
            navigator.fall_back_on_route();
            return None;
        }
        navigator.walk(Way::Straight);
        let velocity = self.velocity + (self.point - body.position) * HASTE;
        Some(if velocity.length() > 0.1 { velocity } else { Vec2::ZERO })
    }
}
