//! Notices when an agent is getting nowhere.

use super::Body;
use crate::motion::{Delay, Member, Reaction};
use bevy::prelude::*;

/// Gaining ground at less than this share of its speed, an agent is held up.
const CRAWL: f32 = 0.25;
/// Held up for this many seconds, it is waiting.
const PAUSE: f32 = 0.15;
/// Held up by nobody for this many seconds, it has met a wall.
const STUCK: f32 = 0.5;
/// It has made headway when it is this many tiles nearer its goal or, since the goal may move,
/// that many from where it was.
const HEADWAY: (f32, f32) = (0.8, 3.0);
/// Behind a body that has made headway more lately, its delay grows at this share of the usual rate.
const IN_A_MOVING_QUEUE: f32 = 0.2;
/// After this many tiles of detour that brought it no nearer, it waits where it is.
const MOST_WANDERING: f32 = 1.5;
/// The most seconds that it spends looking for a better place in the group at its goal.
const MOST_EDGING: f32 = 1.5;
/// News of a settled body is passed back this far, so that a ring of bodies forgets it in the end.
const LONGEST_QUEUE: f32 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Progress {
    /// The tiles that it could have walked since it last made headway.
    lost: f32,
    /// What was passed back to it, while it is in a queue behind a settled body.
    parked: Option<f32>,
    /// Its place and its distance to go when it last made headway.
    headway: Option<(Vec2, f32)>,
    /// For how many seconds it has been held up.
    stalled: f32,
    /// Its distance to go when a detour last paid, and the tiles of detour since.
    wandering: (f32, f32),
    /// For how many seconds it has touched those who reached its goal before it.
    edging: f32,
}

impl Progress {
    /// Takes in a step. Returns true once when a wall, and no body, has stopped the agent.
    #[inline]
    pub fn note(
        &mut self,
        body: &Body,
        member: &Member,
        reaction: &Reaction,
        seconds: f32,
    ) -> bool {
        let was_stuck = self.stalled > STUCK;
        let is_held_up = body.velocity.dot(member.heading) < CRAWL * member.speed;
        self.stalled = if is_held_up { self.stalled + seconds } else { 0.0 };
        self.edging += seconds * f32::from(reaction.meets_settled);

        let effort = member.speed * seconds;
        self.parked = match reaction.delay_ahead {
            Some(Delay::Parked(ahead @ ..LONGEST_QUEUE)) => Some(ahead + effort),
            _ => None,
        };
        // Speed can't tell this: a body that is turned back again and again never slows down.
        let has_headway = self.headway.is_none_or(|(place, remaining)| {
            (member.speed > 0.0 && member.remaining < remaining - HEADWAY.0)
                || body.position.distance_squared(place) > HEADWAY.1 * HEADWAY.1
        });
        if has_headway && !reaction.pushes_through {
            (self.headway, self.lost) = (Some((body.position, member.remaining)), 0.0);
        } else if self.parked.is_none() {
            let moves_on =
                matches!(reaction.delay_ahead, Some(Delay::Lost(ahead)) if ahead < self.lost);
            self.lost += effort * if moves_on { IN_A_MOVING_QUEUE } else { 1.0 };
        }

        let is_no_nearer = (-0.15..1.0).contains(&(member.remaining - self.wandering.0));
        match reaction.detour {
            Some(detour) if is_no_nearer => self.wandering.1 += detour.length() * seconds,
            _ => self.wandering = (member.remaining, 0.0),
        }
        self.stalled > STUCK && !was_stuck && reaction.detour.is_none()
    }

    pub fn delay(&self) -> Delay {
        self.parked.map_or(Delay::Lost(self.lost), Delay::Parked)
    }

    pub fn is_waiting(&self) -> bool {
        self.stalled >= PAUSE
    }

    pub fn is_done_wandering(&self) -> bool {
        self.wandering.1 > MOST_WANDERING
    }

    pub fn is_done_edging(&self) -> bool {
        self.is_waiting() || self.edging > MOST_EDGING
    }
}
