//! Bodies that keep apart, take turns and get past each other.

use super::{
    cells::Cells,
    encounter::{Encounter, NOTICE},
};
use crate::grid::Grid;
use glam::Vec2;
use rayon::prelude::*;

/// Caps the work for bodies in a heap, such as thousands spawned on one point.
const MOST_PER_STRETCH: usize = 40;
/// A step with this many bodies and meetings in all is worth sharing between cores.
const PARALLEL_FROM: usize = 25_000;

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
    pub swiftness: f32,
    /// Its radius.
    pub radius: f32,
    /// How far it has to go. In a group, the nearer goes first.
    pub remaining: f32,
    /// The same for bodies with the same goal, and 0 for one with none.
    pub group: u64,
    /// Whether it is done with its walk.
    pub settled: bool,
    /// Whether it stands through this step whatever is around it, and needs no reaction.
    pub dozes: bool,
    /// Whether it has given up looking for a way round those ahead.
    pub waits_in_place: bool,
    /// How many tiles it could have walked since it last made headway. With too many, it pushes
    /// on through others.
    pub strain: f32,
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
    /// The least strain among those that it waits close behind, which tells a queue that moves
    /// from a ring of bodies that wait for each other.
    pub strain_ahead: Option<f32>,
    /// Whether it has lost patience, and is still among those that it pushes through.
    pub pushes_through: bool,
    /// How many bodies were near enough to matter.
    pub neighbours: u8,
}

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
            (0..count).into_par_iter().map(react).collect_into_vec(&mut reactions);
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
        if me.dozes {
            return Reaction::default();
        }
        let range = me.radius + self.largest_radius + NOTICE;
        let (mut encounter, mut neighbours) = (Encounter::new(me), 0u8);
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
                encounter.meet(&self.sorted[other], index, other);
                neighbours = neighbours.saturating_add(1);
            }
        });
        if neighbours == 0 {
            Reaction::default()
        } else {
            Reaction { neighbours, ..encounter.conclude(grid, seconds) }
        }
    }
}
