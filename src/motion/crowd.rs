//! Bodies that keep apart, take turns and get past each other.

use super::{
    Member, Reaction,
    avoidance::{Avoidance, notice},
    cells::Cells,
    right_of_way::turn,
};
use crate::grid::Grid;
use glam::Vec2;

/// Caps the work for bodies in a heap, such as thousands spawned on one point.
const MOST_PER_STRETCH: usize = 40;

/// The bodies of one step. It keeps its memory between steps.
#[derive(Debug, Default)]
pub struct Crowd {
    /// What each body wants.
    pub members: Vec<Member>,
    /// Each member's position and radius again, which are quicker to sort by themselves.
    pub discs: Vec<(Vec2, f32)>,
    cells: Cells,
    /// The seconds that it has been through, and the direction whose turn it therefore is.
    age: f64,
    turn: Vec2,
}

impl Crowd {
    /// Takes in the members as they are now, for a step of `seconds`.
    pub fn sort(&mut self, seconds: f32) {
        self.age += f64::from(seconds);
        self.turn = turn(self.age);
        self.cells.sort(&self.discs);
    }

    /// What the member at `index` should do for the next `seconds`.
    #[inline]
    pub fn react(&self, grid: &Grid, index: usize, seconds: f32) -> Reaction {
        let (me, place) = (&self.members[index], self.cells.places[index] as usize);
        let mut avoidance = Avoidance::new(me, self.turn, seconds);
        self.cells.around(me.position, me.radius + notice(me, seconds), |stretch, range| {
            let last_start = stretch.end.saturating_sub(MOST_PER_STRETCH).max(stretch.start);
            let start = place.saturating_sub(MOST_PER_STRETCH / 2).clamp(stretch.start, last_start);
            let entries = &self.cells.entries[start..stretch.end.min(start + MOST_PER_STRETCH)];
            // A mask of those in range, since a branch on each would often be mispredicted.
            let is_near = |position: Vec2| position.distance_squared(me.position) < range * range;
            let mut near =
                entries.iter().rev().fold(0u64, |mask, it| (mask << 1) | u64::from(is_near(it.0)));
            near &= !1u64.unbounded_shl(place.wrapping_sub(start) as u32);
            while near != 0 {
                let other = entries[near.trailing_zeros() as usize].1 as usize;
                near &= near - 1;
                avoidance.meet(&self.members[other], index, other);
            }
        });
        avoidance.conclude(grid, seconds)
    }
}
