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
    /// Each member's sorted position and radius, which are quicker to sort by themselves.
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
        let centre = self.cells.entries[place].0;
        self.cells.around(centre, me.radius + notice(me, seconds), |stretch, range| {
            let last_start = stretch.end.saturating_sub(MOST_PER_STRETCH).max(stretch.start);
            let start = place.saturating_sub(MOST_PER_STRETCH / 2).clamp(stretch.start, last_start);
            let entries = &self.cells.entries[start..stretch.end.min(start + MOST_PER_STRETCH)];
            // A mask of those in range, since a branch on each would often be mispredicted.
            let is_near = |position: Vec2| position.distance_squared(centre) < range * range;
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

    /// Whether a body like `newcomer` has to wait before it can be put there: for a solid one that
    /// stops it, or for a heap to come apart.
    pub fn is_taken(&self, newcomer: &Member) -> bool {
        let overlap = |a: &Member, b: &Member| {
            (a.radius + b.radius - a.position.distance(b.position)) / (2.0 * a.radius.min(b.radius))
        };
        let mut near: Vec<&Member> = Vec::new();
        self.cells.around(newcomer.sorted_position(), newcomer.radius, |stretch, _| {
            let others = self.cells.entries[stretch].iter().map(|it| &self.members[it.1 as usize]);
            let touches = |it: &&Member| it.plane == newcomer.plane && overlap(newcomer, it) > 0.0;
            near.extend(others.filter(touches).take(MOST_PER_STRETCH));
        });
        near.iter().enumerate().any(|(index, one)| {
            (one.barrier.stops(newcomer.side) && overlap(newcomer, one) > 0.2)
                || near[..index].iter().any(|other| overlap(one, other) > 0.3)
        })
    }
}
