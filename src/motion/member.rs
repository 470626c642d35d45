//! What a body tells the crowd, and what it is told back.

use glam::Vec2;

/// The tiles that a body will lose by waiting before it pushes on through others.
const PATIENCE: f32 = 8.0;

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
    /// Its radius.
    pub radius: f32,
    /// How far it has to go or, if it has settled, how far from its goal it stands.
    pub remaining: f32,
    /// The same for bodies with the same goal, and 0 for one with none.
    pub group: u64,
    /// Whether it is done with its walk.
    pub settled: bool,
    /// Whether it stands through this step whatever is around it, and needs no reaction.
    pub asleep: bool,
    /// Whether it has given up looking for a way round those ahead.
    pub waits_in_place: bool,
    /// How long it has been held up.
    pub delay: Delay,
}

/// How a body's wait stands. The lesser of two is the likelier to be worth waiting behind.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Delay {
    /// It has settled, or is in a queue behind one that has, which tells other groups that this
    /// queue is going nowhere. The number grows as that news is passed back.
    Parked(f32),
    /// It could have walked this many tiles since it last made headway.
    Lost(f32),
}

impl Default for Delay {
    fn default() -> Self {
        Self::Lost(0.0)
    }
}

/// What a body should do, given those around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reaction {
    /// The velocity to walk at, if not the one that it wanted.
    pub detour: Option<Vec2>,
    /// The velocity that takes it out of overlaps.
    pub push: Vec2,
    /// Whether it touches one of its group who has settled.
    pub meets_settled: bool,
    /// The least delay among those that it waits close behind, which tells a queue that moves
    /// from a ring of bodies that wait for each other.
    pub delay_ahead: Option<Delay>,
    /// Whether it has lost patience, and is still among those that it pushes through.
    pub pushes_through: bool,
    /// How many bodies were near enough to matter.
    pub neighbours: u8,
}

impl Member {
    #[inline]
    pub(super) fn takes_turns(&self) -> bool {
        matches!(self.delay, Delay::Lost(..=PATIENCE))
    }

    #[inline]
    pub(super) fn is_impatient(&self) -> bool {
        matches!(self.delay, Delay::Lost(tiles) if tiles > PATIENCE)
    }

    /// Whether two bodies that touch belong together. One that has settled may have done so before
    /// an edit, so it counts only for a walker whose own way from there is about as short.
    #[inline]
    pub(super) fn is_mate_of(&self, other: &Self) -> bool {
        let (walker, settled) = if self.settled { (other, self) } else { (self, other) };
        let is_far =
            || walker.remaining > settled.remaining + 1.5 * (self.radius + other.radius) + 1.0;
        self.group == other.group && self.group != 0 && (self.settled == other.settled || !is_far())
    }

    /// Of two mates on the move, the lower goes first: the settled who make room, from the front,
    /// and then the walkers, from the nearest.
    #[inline]
    pub(super) fn rank(&self) -> (bool, f32) {
        match self.settled {
            true => (false, -self.position.dot(self.heading)),
            false => (true, self.remaining),
        }
    }
}
