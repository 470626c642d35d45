//! Bodies that keep apart, take turns and get past each other.

use super::{
    Member, Reaction,
    avoidance::{Avoidance, NOTICE},
    cells::Cells,
};
use crate::{grid::Grid, work::for_each};
use glam::Vec2;

/// Caps the work for bodies in a heap, such as thousands spawned on one point.
const MOST_PER_STRETCH: usize = 40;
/// A step with this many bodies and meetings in all is worth sharing between cores.
const PARALLEL_FROM: usize = 25_000;
/// The bodies that a core takes at a time.
const BATCH: usize = 512;

/// Works out a crowd's reactions. It keeps its memory between steps.
#[derive(Debug, Default)]
pub struct Crowd {
    cells: Cells,
    sorted: Vec<Member>,
    positions: Vec<Vec2>,
    reactions: Vec<Reaction>,
    largest_radius: f32,
    /// How many neighbours the bodies had in the last step, in all.
    meetings: usize,
}

impl Crowd {
    /// Works out each member's reaction for a step of `seconds`.
    pub fn react<'a>(
        &mut self,
        grid: &Grid,
        members: impl ExactSizeIterator<Item = &'a Member> + Clone,
        seconds: f32,
    ) {
        let count = members.len();
        self.cells.sort(members.clone().map(|member| member.position));
        self.sorted.resize(count, Member::default());
        for (member, &place) in members.zip(&self.cells.places) {
            self.sorted[place as usize] = *member;
        }
        self.positions.clear();
        self.positions.extend(self.sorted.iter().map(|member| member.position));
        self.largest_radius = self.sorted.iter().fold(0.0, |most, member| member.radius.max(most));

        let mut reactions = std::mem::take(&mut self.reactions);
        let react = |index| self.look_around(grid, index, seconds);
        if count + self.meetings >= PARALLEL_FROM {
            reactions.resize(count, Reaction::default());
            for_each(reactions.chunks_mut(BATCH).enumerate(), |(batch, reactions)| {
                (batch * BATCH..).zip(reactions).for_each(|(index, slot)| *slot = react(index));
            });
        } else {
            reactions.clear();
            reactions.extend((0..count).map(react));
        }
        self.meetings = reactions.iter().map(|reaction| usize::from(reaction.neighbours)).sum();
        self.reactions = reactions;
    }

    /// The reaction of the member that came at `index`.
    #[inline]
    pub fn reaction(&self, index: usize) -> &Reaction {
        &self.reactions[self.cells.places[index] as usize]
    }

    #[inline]
    fn look_around(&self, grid: &Grid, index: usize, seconds: f32) -> Reaction {
        let me = &self.sorted[index];
        if me.asleep {
            return Reaction::default();
        }
        let range = me.radius + self.largest_radius + NOTICE;
        let (mut avoidance, mut neighbours) = (Avoidance::new(me), 0u8);
        self.cells.around(me.position, range, |stretch| {
            let last_start = stretch.end.saturating_sub(MOST_PER_STRETCH).max(stretch.start);
            let start = index.saturating_sub(MOST_PER_STRETCH / 2).clamp(stretch.start, last_start);
            let end = stretch.end.min(start + MOST_PER_STRETCH);
            // A mask of those in range, since a branch on each would often be mispredicted.
            let is_near = |position: &Vec2| position.distance_squared(me.position) < range * range;
            let positions = self.positions[start..end].iter().rev();
            let mut near =
                positions.fold(0u64, |mask, position| (mask << 1) | u64::from(is_near(position)));
            near &= !1u64.unbounded_shl(index.wrapping_sub(start) as u32);
            while near != 0 {
                let other = start + near.trailing_zeros() as usize;
                near &= near - 1;
                avoidance.meet(&self.sorted[other], index, other);
                neighbours = neighbours.saturating_add(1);
            }
        });
        if neighbours == 0 {
            Reaction::default()
        } else {
            Reaction { neighbours, ..avoidance.conclude(grid, seconds) }
        }
    }
}
