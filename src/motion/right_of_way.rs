//! Which of two bodies that meet gives way.

use super::{Delay, Member};
use glam::Vec2;

/// The share of its width by which a body that goes first may brush one that follows.
pub(super) const BRUSH: f32 = 0.12;
/// The share by which it presses past one that makes way, where there is room for both.
pub const GENTLE_SQUEEZE: f32 = 0.18;
/// A body this many times as swift as another gets past it rather than queue behind it.
const OVERTAKING: f32 = 1.4;
/// A queue that has lost this much is a ring of bodies that wait for each other.
const GRIDLOCK: Delay = Delay::Lost(2400);

/// Where crowds meet head on, each direction has the right of way for this many seconds.
const TURN_SECONDS: f64 = 30.0;

/// The direction whose turn it is. It lies across no row, column or diagonal.
pub(super) fn turn(seconds: f64) -> Vec2 {
    let is_even = ((seconds / TURN_SECONDS) as u64).is_multiple_of(2);
    Vec2::new(0.88, 0.47) * if is_even { 1.0 } else { -1.0 }
}

/// What a body does about a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Conduct {
    /// It waits behind it, or goes round. So a queue builds no pressure.
    Follow,
    /// It goes first, and may brush past. So a queue's head is never held up.
    Lead,
    /// It gets past one that goes another way, or none: round it, or else by pressing it aside.
    Pass,
    /// It lets one pass.
    MakeWay,
    /// Neither is going anywhere.
    Stand,
}

impl Member {
    /// `towards` is the direction to the `other`. Of two that meet head on, the one that goes more
    /// along `turn` passes. `is_first` breaks ties.
    #[inline]
    pub(super) fn conduct(
        &self,
        other: &Self,
        towards: Vec2,
        turn: Vec2,
        is_first: bool,
    ) -> Conduct {
        let leads = |leads: bool| if leads { Conduct::Lead } else { Conduct::Follow };
        let passes = |passes: bool| if passes { Conduct::Pass } else { Conduct::MakeWay };
        let is_ahead = || match (self.heading + other.heading).dot(towards) {
            0.0 => is_first,
            order => order < 0.0,
        };
        let mates = self.is_mate_of(other);
        match (self.walks(), other.walks()) {
            (false, false) => return Conduct::Stand,
            _ if mates && self.settled != other.settled => return leads(self.settled),
            // One that only makes room disturbs nobody but its own group.
            (true, false) if self.settled => return leads(mates && !self.waits_in_place),
            (false, true) if other.settled => return leads(!mates || other.waits_in_place),
            (true, false) if self.is_parked() => return Conduct::Stand,
            (false, true) if other.is_parked() => return Conduct::Stand,
            (true, false) | (false, true) => return passes(self.walks()),
            (true, true) => {}
        }
        let is_queue_parked = self.is_parked() || other.is_parked();
        let (slow, swift) =
            (self.base_speed.min(other.base_speed), self.base_speed.max(other.base_speed));
        let alignment = self.heading.dot(other.heading);
        let takes_turns = match is_queue_parked {
            true => mates,
            false => {
                (mates || alignment > -0.5)
                    && swift <= OVERTAKING * slow
                    && self.delay < GRIDLOCK
                    && other.delay < GRIDLOCK
            }
        };
        match takes_turns {
            false if self.is_parked() && other.is_parked() => Conduct::Stand,
            false if self.is_parked() != other.is_parked() => passes(other.is_parked()),
            false if alignment > 0.5 && swift > OVERTAKING * slow => {
                passes(self.base_speed == swift)
            }
            false => match (self.heading - other.heading).dot(turn) {
                0.0 => passes(is_first),
                along => passes(along > 0.0),
            },
            true if mates && alignment < -0.5 => {
                leads((self.remaining, !is_first) < (other.remaining, is_first))
            }
            true => leads(is_ahead()),
        }
    }

    /// The share of the smaller body's width by which it may walk into the `other`.
    #[inline]
    pub(super) fn leave(&self, other: &Self, conduct: Conduct) -> f32 {
        let squeeze = self.squeeze.max(other.squeeze);
        match conduct {
            Conduct::Lead if self.settled && self.walks() && !other.settled => GENTLE_SQUEEZE,
            Conduct::Lead if self.settled && self.walks() && !self.waits_in_place => BRUSH,
            Conduct::Lead if !self.is_still() && !other.settled => self.squeeze.max(BRUSH),
            Conduct::Pass | Conduct::MakeWay if squeeze > GENTLE_SQUEEZE => squeeze,
            Conduct::Pass if other.walks() => GENTLE_SQUEEZE,
            Conduct::Pass => self.squeeze,
            _ => 0.0,
        }
    }

    /// Whether two bodies that touch belong together. One that is cut off waits for all who share
    /// its goal, but they don't wait for it. One that has settled may have done so before an edit,
    /// so it counts only for a walker whose own way from there is about as short.
    #[inline]
    pub(super) fn is_mate_of(&self, other: &Self) -> bool {
        let (walker, settled) = if self.settled { (other, self) } else { (self, other) };
        let is_far =
            || walker.remaining > settled.remaining + 1.5 * (self.radius + other.radius) + 1.0;
        self.group == other.group
            && self.group != 0
            && (self.cut_off == other.cut_off || (self.cut_off && !self.settled))
            && (self.settled == other.settled || !is_far())
    }
}
