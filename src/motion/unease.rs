//! What a body remembers of being jostled.

use super::Member;
use glam::Vec2;

/// The call to make way is passed on through this many bodies.
const PRESSURE: u8 = 6;
/// What one turning back adds to a shiver, what passes undamped, and the most that there is.
const SHIVER: (u8, u8, u8) = (8, 24, 96);
/// A body that would move slower than this, in tiles a second, stands.
const CREEP: f32 = 0.04;

/// How a body is being jostled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unease {
    /// How near it is to one that is being pressed aside.
    pressure: u8,
    /// How often it has lately turned back from one step to the next.
    shiver: u8,
    /// Whether it lies in a heap, out of which any way will do.
    pub(crate) is_crushed: bool,
}

impl Unease {
    /// Takes in a body that it overlaps, and that it `makes_way` for or not.
    #[inline]
    pub(super) fn feel(&mut self, other: Self, makes_way: bool) {
        let pressure = if makes_way { PRESSURE } else { other.pressure.saturating_sub(1) };
        self.pressure = self.pressure.max(pressure);
    }

    #[inline]
    pub(super) fn is_pressed(self) -> bool {
        self.pressure > 0
    }

    /// Slows a body that keeps turning back until it stops, whatever the cause.
    #[inline]
    pub(super) fn damp(&mut self, body: &Member, velocity: Vec2) -> Vec2 {
        let ((step, undamped, most), shiver) = (SHIVER, body.unease.shiver);
        self.shiver = match velocity.dot(body.velocity) {
            // Only overlap moves it, which settles by itself.
            _ if !body.walks() && !body.settled => 0,
            ..0.0 => most.min(shiver + step),
            turn if turn > 0.0 && !body.has_given_up() => shiver.saturating_sub(1 + shiver / 16),
            _ if !body.is_parked() => shiver.saturating_sub(1),
            _ => shiver,
        };
        let velocity =
            velocity / (1.0 + (f32::from(shiver.saturating_sub(undamped)) / 10.0).powi(2));
        if velocity.length_squared() > CREEP * CREEP { velocity } else { Vec2::ZERO }
    }
}
