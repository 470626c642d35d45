//! Notices when an agent is getting nowhere, and how hard it should then press on.

use super::Body;
use crate::motion::{Delay, GENTLE_SQUEEZE, Member, Reaction, Room};
use bevy::prelude::*;

/// Gaining ground at less than this share of its speed, an agent is held up.
const CRAWL: f32 = 0.25;
/// Held up for this many seconds, it is waiting.
const PAUSE: f32 = 0.15;
/// Held up by nobody for this many seconds, it has met a wall.
const STUCK: f32 = 0.5;
/// It has made headway when it is this many tiles from where it last did.
const HEADWAY: f32 = 0.8;
/// It mills about once it has lost this many tiles without.
const MILLING: f32 = 3.0;
/// Once it has lost this many tiles, there is no room, whatever the walls say.
const PATIENCE: f32 = 14.0;
/// The most seconds that it waits for its group to make room at its goal.
const MOST_EDGING: f32 = 2.0;
/// News of a settled body is passed back this far, so that a ring of bodies forgets it in the end.
const LONGEST_QUEUE: u16 = 2000;

/// Whether a walker is held up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hold {
    /// It is no walker.
    #[default]
    Standing,
    Free,
    /// It moves, and gets nowhere.
    Milling,
    Waiting,
    /// It waits behind those who will not move on.
    Parked,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Progress {
    /// Where it last made headway or set off, and whether it has made any.
    anchor: Option<Vec2>,
    has_moved: bool,
    /// The tiles that it could have walked since it, or the queue that it is in, made headway.
    lost: f32,
    /// For how many seconds it has been held up.
    stalled: f32,
    squeeze: f32,
    /// Its last step of its own, and how often it has lately turned back.
    course: Vec2,
    dithering: f32,
    /// For how many seconds since its last headway it has touched those who reached its goal first.
    edging: f32,
    /// Its place in a queue that is going nowhere.
    parked: Option<u16>,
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
        let (was_stuck, effort) = (self.stalled > STUCK, member.speed * seconds);
        let gain = body.velocity.dot(member.heading);
        self.stalled = if gain < CRAWL * member.speed { self.stalled + seconds } else { 0.0 };

        self.edging += seconds * f32::from(reaction.meets_settled);
        self.parked = None;
        match reaction.delay_ahead {
            Some(Delay::Parked(ahead @ ..LONGEST_QUEUE)) => self.parked = Some(ahead + 1),
            Some(Delay::Lost(ahead)) => {
                self.lost = self.lost.min(f32::from(ahead) / 100.0) + effort
            }
            _ => self.lost += effort,
        }
        if body.position.distance_squared(*self.anchor.get_or_insert(body.position))
            > HEADWAY * HEADWAY
        {
            (self.anchor, self.lost, self.dithering) = (Some(body.position), 0.0, 0.0);
            (self.has_moved, self.edging) = (true, 0.0);
        }

        self.squeeze = match reaction.passing.filter(|_| self.parked.is_none()) {
            None => (self.squeeze - effort).max(0.0),
            Some(Room::TooLittle) => (self.squeeze + 2.0 * effort).min(1.0),
            Some(Room::Enough) if self.lost > PATIENCE => (self.squeeze + 0.1 * effort).min(1.0),
            Some(Room::Enough) if self.squeeze > GENTLE_SQUEEZE => {
                (self.squeeze - 0.3 * effort).max(GENTLE_SQUEEZE)
            }
            Some(Room::Enough) if gain > 0.5 * member.speed => self.squeeze,
            Some(Room::Enough) => (self.squeeze + 0.4 * effort).min(GENTLE_SQUEEZE),
        };

        if self.parked.is_none() {
            self.dithering = (self.dithering - seconds).max(0.0);
        }
        if body.velocity != Vec2::ZERO {
            let has_turned = body.velocity.dot(self.course) < 0.0;
            self.dithering = (self.dithering + f32::from(has_turned)).min(2.0);
            self.course = body.velocity;
        }
        self.stalled > STUCK && !was_stuck && reaction.detour.is_none()
    }

    /// Tells the crowd how it fares.
    #[inline]
    pub fn describe(&self, member: &mut Member) {
        member.delay = self.parked.map_or(Delay::Lost((100.0 * self.lost) as u16), Delay::Parked);
        member.is_new = !self.has_moved && self.parked.is_none();
        (member.squeeze, member.waits_in_place) = (self.squeeze, self.dithering > 1.5);
    }

    /// Lets it try once more to slide round those ahead, now that there is another way to follow.
    #[inline]
    pub fn take_heart(&mut self) {
        self.dithering = self.dithering.min(1.0);
    }

    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.stalled >= PAUSE
    }

    #[inline]
    pub fn hold(&self) -> Hold {
        match self.parked {
            _ if !self.is_waiting() && self.lost < MILLING => Hold::Free,
            _ if !self.is_waiting() => Hold::Milling,
            None => Hold::Waiting,
            Some(_) => Hold::Parked,
        }
    }

    pub fn is_done_edging(&self) -> bool {
        self.edging > MOST_EDGING
    }
}
