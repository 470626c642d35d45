//! Bodies that keep apart, take turns and get past each other.

use super::{
    Member, Reaction,
    avoidance::{Avoidance, notice},
    cells::Cells,
    right_of_way::turn,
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
    bodies: Vec<(Vec2, f32)>,
    /// How many neighbours the bodies had in the last step, in all.
    meetings: usize,
    /// The seconds that it has been through.
    age: f64,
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
        self.age += f64::from(seconds);
        let turn = turn(self.age);
        self.bodies.clear();
        self.bodies.extend(members.clone().map(|member| (member.position, member.radius)));
        self.cells.sort(&self.bodies);
        self.sorted.resize(count, Member::default());
        for (member, &place) in members.zip(&self.cells.places) {
            self.sorted[place as usize] = *member;
        }
        self.positions.clear();
        self.positions.extend(self.sorted.iter().map(|member| member.position));

        let mut reactions = std::mem::take(&mut self.reactions);
        let react = |index| self.look_around(grid, index, turn, seconds);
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

    /// The members of the last step and their reactions, in no useful order.
    pub fn members(&self) -> impl Iterator<Item = (&Member, &Reaction)> {
        self.sorted.iter().zip(&self.reactions)
    }

    /// The reaction of the member that came at `index`.
    #[inline]
    pub fn reaction(&self, index: usize) -> &Reaction {
        &self.reactions[self.cells.places[index] as usize]
    }

    #[inline]
    fn look_around(&self, grid: &Grid, index: usize, turn: Vec2, seconds: f32) -> Reaction {
        let me = &self.sorted[index];
        if me.asleep {
            return Reaction::default();
        }
        let mut avoidance = None;
        self.cells.around(me.position, me.radius + notice(me, seconds), |stretch, range| {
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
                let avoidance = avoidance.get_or_insert_with(|| Avoidance::new(me, turn, seconds));
                avoidance.meet(&self.sorted[other], index, other);
            }
        });
        avoidance.as_mut().map(|avoidance| avoidance.conclude(grid, seconds)).unwrap_or_default()
    }
}
