//! Groups that have reached their goal.
//!
//! Newcomers stop where they meet the group, so it would grow back along their way. While they
//! keep coming, it shuffles on until the goal is in its middle.

use super::{AgentState, Body, Navigator, order::Stage, steering::Steering};
use bevy::{platform::collections::HashMap, prelude::*};

/// A group makes room for this many seconds after each arrival.
const WELCOME: f32 = 0.6;
/// A group whose middle is within this many tiles of its goal stays put.
const CENTRED: f32 = 0.45;

/// Each group's gathering, as of the last tick.
#[derive(Resource, Default)]
pub(super) struct Gatherings(HashMap<u64, Gathering>);

#[derive(Clone, Copy, Default)]
struct Gathering {
    count: f32,
    /// The sum of the members' ways to the goal.
    to_goal: Vec2,
    has_newcomer: bool,
}

pub(super) fn count(
    time: Res<Time>,
    mut gatherings: ResMut<Gatherings>,
    mut agents: Query<(&AgentState, &Body, &Steering, &mut Navigator)>,
) {
    gatherings.0.clear();
    let arrived = agents.iter_mut().filter(|(state, ..)| **state == AgentState::Arrived);
    for (_, body, steering, mut navigator) in arrived {
        let Stage::Arrived { place, seconds, .. } = *navigator.order.stage() else { continue };
        let gathering = gatherings.0.entry(steering.member.group).or_default();
        gathering.count += 1.0;
        gathering.to_goal += place.end - body.position;
        gathering.has_newcomer |= seconds < WELCOME;
        navigator.order.rest(time.delta_secs());
    }
}

impl Gatherings {
    /// How far a member should still move to make room, or zero.
    #[inline]
    pub fn shuffle(&self, group: u64, goal: Vec2, body: &Body) -> Vec2 {
        let growing = self.0.get(&group).filter(|gathering| gathering.has_newcomer);
        let Some(gathering) = growing else { return Vec2::ZERO };
        let (offset, outwards) = (gathering.to_goal / gathering.count, body.position - goal);
        // The front stops at the disc's edge, so that those behind fan out.
        let is_at_edge = outwards.dot(offset) > 0.0
            && outwards.length() > self.radius(group, body.size.radius());
        if offset.length() > CENTRED && !is_at_edge { offset } else { Vec2::ZERO }
    }

    /// The radius of the disc that the group and one more would fill.
    pub fn radius(&self, group: u64, body_radius: f32) -> f32 {
        let count = self.0.get(&group).map_or(0.0, |gathering| gathering.count);
        body_radius * (1.0 + (count / 0.8).sqrt())
    }
}
