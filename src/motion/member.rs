//! What a body tells the crowd, and what it is told back.

use super::Unease;
use crate::search::Barrier;
use glam::Vec2;

/// One body, and what it wants.
#[derive(Clone, Copy, Debug, Default)]
pub struct Member {
    /// Where it is.
    pub position: Vec2,
    /// How it moved in the last step.
    pub velocity: Vec2,
    /// Where it wants to go, at unit length, or zero at rest.
    pub heading: Vec2,
    /// How fast it wants to go.
    pub speed: f32,
    /// How fast it is on ground of cost 1.
    pub base_speed: f32,
    /// The cost of the tile under it.
    pub ground: f32,
    /// Its radius.
    pub radius: f32,
    /// How far it has to go or, if it has settled, how far from its goal it stands.
    pub remaining: f32,
    /// The same for bodies with the same goal, and 0 for one with none.
    pub group: u32,
    /// The number of its floor, and whether it flies. It meets only those who are alike in both.
    pub plane: (u8, bool),
    /// How its wait stands.
    pub delay: Delay,
    /// The share of the smaller body's width by which it may overlap one that it passes.
    pub squeeze: f32,
    /// What the last step left it with.
    pub unease: Unease,
    /// With no side, it is a stranger to everyone.
    pub side: Option<u8>,
    /// Who can push it, or squeeze past it.
    pub barrier: Barrier,
    /// Whether it is done with its walk. It may still move, to make room.
    pub settled: bool,
    /// Whether its goal can't be reached.
    pub cut_off: bool,
    /// Whether it has yet to make headway, so that its delay says nothing of its queue.
    pub is_new: bool,
    /// Whether it has given up looking for a way round those ahead.
    pub waits_in_place: bool,
    /// Whether any body was near it when it last looked.
    pub has_neighbours: bool,
}

/// How a body's wait stands. The lesser of two is the likelier to be worth waiting behind.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Delay {
    /// It queues this many places behind a body that will not move on.
    Parked(u16),
    /// It could have walked this many hundredths of a tile since it, or the queue that it is in,
    /// last made headway.
    Lost(u16),
}

impl Default for Delay {
    fn default() -> Self {
        Self::Lost(0)
    }
}

/// What a body should do, given those around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reaction {
    /// The velocity to move at, if not the one that it wanted.
    pub detour: Option<Vec2>,
    /// The least delay among those that it waits close behind.
    pub delay_ahead: Option<Delay>,
    /// Whether it is up against a body that it need not wait for, and has how much room to pass.
    pub passing: Option<Room>,
    /// Whether it touches one of its group who has settled.
    pub meets_settled: bool,
    /// What this step leaves it with for the next.
    pub unease: Unease,
    /// Whether any body was near enough to matter.
    pub has_neighbours: bool,
}

/// The room for two bodies to pass each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    /// They fit side by side.
    Enough,
    /// Walls or dear ground leave less than that.
    TooLittle,
}

impl Member {
    /// Where it is sorted. Planes lie apart, so that bodies above each other share no cell.
    #[inline]
    pub fn sorted_position(&self) -> Vec2 {
        let ((floor @ 1.., flies) | (floor, flies @ true)) = self.plane else {
            return self.position;
        };
        self.position
            + 1031.0
                * Vec2::new(f32::from(floor % 16), f32::from(floor / 16 + 16 * u8::from(flies)))
    }

    #[inline]
    pub(super) fn walks(&self) -> bool {
        self.heading != Vec2::ZERO
    }

    #[inline]
    pub(super) fn is_parked(&self) -> bool {
        matches!(self.delay, Delay::Parked(_))
    }

    /// The tiles that it has lost in a queue that should move.
    #[inline]
    pub fn lost(&self) -> f32 {
        if let Delay::Lost(hundredths) = self.delay { f32::from(hundredths) / 100.0 } else { 0.0 }
    }

    /// Whether it stands, or would only edge forward in a queue that is going nowhere.
    #[inline]
    pub(super) fn is_still(&self) -> bool {
        self.is_parked() && !(self.settled && self.walks())
    }

    /// Whether it takes no more steps until those ahead do.
    #[inline]
    pub(super) fn has_given_up(&self) -> bool {
        self.waits_in_place && self.is_parked() && !self.settled
    }
}
