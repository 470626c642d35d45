//! Bodies that keep apart, take turns and get past each other.
//!
//! Of two bodies going the same way, the one behind gives way: it walks no faster than the gap
//! allows, or goes around. So a queue builds no pressure, and its head is never held up. Bodies
//! going different ways never stop each other. They step aside, and where walls leave no room
//! they squeeze past.

use super::cells::Cells;
use crate::grid::{Grid, Tile};
use glam::{Vec2, Vec4};
use rayon::prelude::*;

/// The gap in tiles at which bodies start to mind each other.
const NOTICE: f32 = 0.45;
/// A body closes the gap to the one ahead in no fewer than this many seconds.
const HEADWAY: f32 = 0.08;
/// Overlap below this is left alone, so that a crowd comes fully to rest.
const SLOP: f32 = 0.015;
/// The fastest that overlap moves a body, in tiles a second.
const PUSH_SPEED: f32 = 6.0;
/// Caps the work for bodies in a heap, such as thousands spawned on one point.
const MOST_PER_STRETCH: usize = 40;
const MOST_NEIGHBOURS: usize = 64;
/// A crowd this large is worth sharing between cores.
const PARALLEL_FROM: usize = 20_000;

/// The turns that a held-up body tries, to either side: 20°, 40°, 60° and 78°.
const TURN_COS: Vec4 = Vec4::new(0.94, 0.766, 0.5, 0.208);
const TURN_SIN: Vec4 = Vec4::new(0.342, 0.643, 0.866, 0.978);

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
    /// Its radius.
    pub radius: f32,
    /// How far it has to go. In a group, the nearer goes first.
    pub remaining: f32,
    /// The same for bodies with the same goal, and 0 for one with none.
    pub group: u64,
    /// Whether it shoulders through those of its group who have stopped.
    pub wades: bool,
    /// Whether it has given up queueing behind other groups.
    pub impatient: bool,
}

/// What a body should do, given those around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reaction {
    /// The velocity to walk at, if not the one that it wanted.
    pub detour: Option<Vec2>,
    /// The velocity that takes it out of overlaps.
    pub push: Vec2,
    /// Whether it touches one of its group who has stopped.
    pub meets_settled: bool,
}

/// Works out a crowd's reactions. It keeps its memory between steps.
#[derive(Debug, Default)]
pub struct Crowd {
    cells: Cells,
    sorted: Vec<Member>,
    positions: Vec<Vec2>,
    sorted_reactions: Vec<Reaction>,
    reactions: Vec<Reaction>,
    largest_radius: f32,
}

impl Crowd {
    /// Each member's reaction for a step of `seconds`, in the members' order.
    pub fn react(&mut self, grid: &Grid, members: &[Member], seconds: f32) -> &[Reaction] {
        self.cells.sort(members.iter().map(|member| member.position));
        self.sorted.clear();
        self.sorted.extend(self.cells.order.iter().map(|&index| members[index as usize]));
        self.positions.clear();
        self.positions.extend(self.sorted.iter().map(|member| member.position));
        self.largest_radius = self.sorted.iter().fold(0.0, |most, member| member.radius.max(most));

        let mut reactions = std::mem::take(&mut self.sorted_reactions);
        let react = |index| self.reaction(grid, index, seconds);
        if members.len() >= PARALLEL_FROM {
            (0..members.len()).into_par_iter().map(react).collect_into_vec(&mut reactions);
        } else {
            reactions.clear();
            reactions.extend((0..members.len()).map(react));
        }
        self.reactions.resize(members.len(), Reaction::default());
        for (&index, &reaction) in self.cells.order.iter().zip(&reactions) {
            self.reactions[index as usize] = reaction;
        }
        self.sorted_reactions = reactions;
        &self.reactions
    }

    #[inline]
    fn reaction(&self, grid: &Grid, index: usize, seconds: f32) -> Reaction {
        let me = &self.sorted[index];
        let range = me.radius + self.largest_radius + NOTICE;
        let (mut near, mut count) = ([0u32; MOST_NEIGHBOURS], 0);
        self.cells.around(me.position, range, |stretch| {
            let last_start = stretch.end.saturating_sub(MOST_PER_STRETCH).max(stretch.start);
            let start = index.saturating_sub(MOST_PER_STRETCH / 2).clamp(stretch.start, last_start);
            let end = stretch.end.min(start + MOST_PER_STRETCH);
            for (other, position) in (start..).zip(&self.positions[start..end]) {
                // Written every time and kept only if near, which spares a branch.
                near[count] = other as u32;
                let is_near = position.distance_squared(me.position) < range * range;
                count += usize::from(is_near & (other != index) & (count < MOST_NEIGHBOURS - 1));
            }
        });
        if count == 0 {
            return Reaction::default();
        }
        let mut encounter = Encounter::new(me);
        for &other in &near[..count] {
            encounter.meet(&self.sorted[other as usize], index, other as usize);
        }
        encounter.conclude(grid, seconds)
    }
}

/// What one body's neighbours add up to.
struct Encounter<'a> {
    me: &'a Member,
    /// The speed allowed straight on, and on each turn to the right and to the left.
    straight: f32,
    turns: [Vec4; 2],
    /// How hard to veer to the right, to miss those going another way.
    veer: f32,
    push: Vec2,
    contacts: f32,
    meets_settled: bool,
}

impl<'a> Encounter<'a> {
    fn new(me: &'a Member) -> Self {
        Self {
            me,
            straight: me.speed,
            turns: [Vec4::splat(me.speed); 2],
            veer: 0.0,
            push: Vec2::ZERO,
            contacts: 0.0,
            meets_settled: false,
        }
    }

    #[inline]
    fn meet(&mut self, other: &Member, my_index: usize, other_index: usize) {
        let me = self.me;
        let offset = other.position - me.position;
        let (distance, contact) = (offset.length(), me.radius + other.radius);
        let gap = distance - contact;
        if gap > NOTICE {
            return;
        }
        let towards =
            if distance > 1e-4 { offset / distance } else { apart(my_index, other_index) };
        let (i_walk, it_walks) = (me.heading != Vec2::ZERO, other.heading != Vec2::ZERO);
        let mates = me.group == other.group && me.group != 0;
        self.meets_settled |= mates && !it_walks && gap < 0.1;

        let gives_way = match (i_walk, it_walks) {
            (false, false) => return self.shove(other, towards, gap, 0.5),
            (true, false) => (mates && !me.wades).then_some(true),
            (false, true) => (mates && !other.wades).then_some(false),
            _ if mates => Some((other.remaining, other_index) < (me.remaining, my_index)),
            _ => (me.heading.dot(other.heading) > 0.3 && !me.impatient && !other.impatient)
                .then(|| (me.heading + other.heading).dot(towards) > 0.0),
        };
        match gives_way {
            Some(true) => {
                self.limit(towards, gap / HEADWAY + other.velocity.dot(towards).max(0.0));
                self.shove(other, towards, gap, 0.8);
            }
            Some(false) => self.shove(other, towards, gap, 0.2),
            None => {
                // Both move only across the walker's line, so neither can hold the other back.
                let right = if i_walk { me.heading.perp() } else { -other.heading.perp() };
                let across = offset.dot(right);
                let side = if across > 0.01 { 1.0 } else { -1.0 };
                if me.heading.dot(offset) > 0.0 && (it_walks || me.remaining > distance + contact) {
                    self.veer -= side * (1.0 - across.abs() / contact).max(0.0);
                }
                self.shove(other, right * side, gap, if i_walk { 0.35 } else { 0.65 });
            }
        }
    }

    /// Caps the speed of approach along `towards`.
    #[inline]
    fn limit(&mut self, towards: Vec2, allowed: f32) {
        let (along, allowed) = (self.me.heading.dot(towards), allowed.max(0.0));
        if along > 0.05 {
            self.straight = self.straight.min(allowed / along);
        }
        self.limit_turns(towards, allowed);
    }

    #[inline]
    fn limit_turns(&mut self, towards: Vec2, allowed: f32) {
        let (along, across) = (self.me.heading.dot(towards), self.me.heading.perp().dot(towards));
        for (speeds, across) in self.turns.iter_mut().zip([across, -across]) {
            let closing = TURN_COS * along + TURN_SIN * across;
            let capped = speeds.min(allowed / closing);
            *speeds = Vec4::select(closing.cmpgt(Vec4::splat(0.05)), capped, *speeds);
        }
    }

    /// Takes this body's `share` of an overlap; more of it if the other body is the larger.
    #[inline]
    fn shove(&mut self, other: &Member, towards: Vec2, gap: f32, share: f32) {
        if gap < -SLOP {
            let mine = share * other.radius * other.radius;
            let theirs = (1.0 - share) * self.me.radius * self.me.radius;
            self.push += towards * (gap * mine / (mine + theirs));
            self.contacts += 1.0;
        }
    }

    #[inline]
    fn conclude(mut self, grid: &Grid, seconds: f32) -> Reaction {
        let me = self.me;
        let detour = if self.straight < me.speed {
            Some(self.best_way_round(grid))
        } else if self.veer != 0.0 {
            let heading = me.heading + me.heading.perp() * self.veer.clamp(-1.0, 1.0);
            Some(heading.normalize_or_zero() * me.speed)
        } else {
            None
        };
        // Many contacts at once would overshoot and shiver.
        let push = self.push * (0.6 / seconds / (self.contacts / 3.0).max(1.0));
        Reaction {
            detour,
            push: push.clamp_length_max(PUSH_SPEED.max(me.speed)),
            meets_settled: self.meets_settled,
        }
    }

    /// The velocity that gains the most ground, or zero if none gains enough to be worth a step.
    fn best_way_round(&mut self, grid: &Grid) -> Vec2 {
        let me = self.me;
        for towards in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let probe = Tile::containing(me.position + towards * (me.radius + 0.2));
            if !grid.is_open(probe) {
                let gap = (probe.centre() - me.position).dot(towards) - 0.5 - me.radius;
                self.limit_turns(towards, gap.max(0.0) / HEADWAY);
            }
        }
        let right = me.heading.perp();
        // It takes more to start than to keep going, and to change sides than to stay on one.
        let worthwhile = me.speed * if me.velocity.dot(me.heading) > 0.01 { 0.08 } else { 0.18 };
        let (mut gain, mut best) = (self.straight, me.heading * self.straight);
        for (speeds, side) in self.turns.into_iter().zip([right, -right]) {
            let habit = if me.velocity.dot(side) > 0.05 * me.speed { 1.0 } else { 0.75 };
            let gains = speeds * TURN_COS * habit;
            if gains.max_element() > gain {
                let turn = gains.max_position();
                gain = gains[turn];
                best = (me.heading * TURN_COS[turn] + side * TURN_SIN[turn]) * speeds[turn];
            }
        }
        if best.dot(me.heading) > worthwhile { best } else { Vec2::ZERO }
    }
}

/// A direction in which to part two bodies on one point: opposite ones for the two of them.
#[cold]
fn apart(mine: usize, theirs: usize) -> Vec2 {
    let mut rng =
        fastrand::Rng::with_seed(((mine.min(theirs) as u64) << 32) | mine.max(theirs) as u64);
    let direction = (Vec2::new(rng.f32(), rng.f32()) - 0.5).normalize_or(Vec2::X);
    if mine < theirs { direction } else { -direction }
}
