//! How one body reacts to its neighbours.
//!
//! Of two bodies going the same way, the one behind gives way: it walks no faster than the gap
//! allows, or goes around. So a queue builds no pressure, and its head is never held up. Bodies
//! going different ways never stop each other. They step aside, and where walls leave no room
//! they squeeze past.

use super::{Delay, Member, Reaction};
use crate::grid::{Grid, Tile};
use glam::{Vec2, Vec4};

/// The gap in tiles at which bodies start to mind each other.
pub(super) const NOTICE: f32 = 0.45;
/// The gap at which one body is right behind another.
const CLOSE: f32 = 0.15;
/// A body closes the gap to the one ahead in no fewer than this many seconds.
const HEADWAY: f32 = 0.08;
/// Overlap below this is left alone, so that a crowd comes fully to rest.
const SLOP: f32 = 0.015;
/// The share of an overlap that one step removes.
const STIFFNESS: f32 = 0.7;
/// The fastest that overlap moves a body, in tiles a second.
const PUSH_SPEED: f32 = 6.0;

/// A heading this nearly at right angles to a body only grazes it.
const GRAZE: f32 = 0.05;
/// A body this many times as swift as another gets past it rather than queue behind it.
const OVERTAKING: f32 = 1.4;

/// The turns that a held-up body tries, to either side: 25°, 50°, 75° and 90°.
const TURN_COS: Vec4 = Vec4::new(0.906, 0.643, 0.259, 0.0);
const TURN_SIN: Vec4 = Vec4::new(0.423, 0.766, 0.966, 1.0);
/// A step straight sideways gains no ground. Behind a body that stands dead ahead, it counts as
/// gaining this share of its length, or a file would never fan out.
const SIDESTEP: f32 = 0.25;

/// What one body's neighbours add up to.
pub(super) struct Avoidance<'a> {
    me: &'a Member,
    /// The fewest seconds that a tile may take straight on, and on each turn to the right and to
    /// the left. Kept this way up, a neighbour costs one division.
    straight: f32,
    turns: [Vec4; 2],
    /// The side, 0 for right and 1 for left, on which to step round a body that stands dead ahead.
    sidestep: Option<usize>,
    /// How hard to veer to the right, to miss those going another way.
    veer: f32,
    /// How far they push it to the right.
    squeeze: f32,
    push: Vec2,
    contacts: f32,
    meets_settled: bool,
    delay_ahead: Option<Delay>,
}

impl<'a> Avoidance<'a> {
    pub fn new(me: &'a Member) -> Self {
        Self {
            me,
            straight: 0.0,
            turns: [Vec4::ZERO; 2],
            sidestep: None,
            veer: 0.0,
            squeeze: 0.0,
            push: Vec2::ZERO,
            contacts: 0.0,
            meets_settled: false,
            delay_ahead: None,
        }
    }

    #[inline]
    pub fn meet(&mut self, other: &Member, my_index: usize, other_index: usize) {
        let me = self.me;
        let offset = other.position - me.position;
        let (distance, contact) = (offset.length(), me.radius + other.radius);
        let gap = distance - contact;
        if gap > NOTICE {
            return;
        }
        let towards =
            if distance > 1e-4 { offset * distance.recip() } else { apart(my_index, other_index) };
        let (i_walk, it_walks) = (me.heading != Vec2::ZERO, other.heading != Vec2::ZERO);
        let mates = me.is_mate_of(other);
        // A fast body finds the last of a gap not worth a step.
        self.meets_settled |= mates && other.settled && gap < CLOSE.max(0.2 * me.speed * HEADWAY);

        let gives_way = match (i_walk, it_walks) {
            (false, false) => return self.shove(other, towards, gap, 0.5),
            (true, false) | (false, true) => mates.then_some(i_walk),
            _ if me.base_speed.max(other.base_speed)
                > OVERTAKING * me.base_speed.min(other.base_speed) =>
            {
                None
            }
            _ if mates => Some((other.rank(), other_index) < (me.rank(), my_index)),
            _ => (me.heading.dot(other.heading) > -0.5 && me.takes_turns() && other.takes_turns())
                .then(|| (me.heading + other.heading).dot(towards) > 0.0),
        };
        match gives_way {
            Some(true) => {
                self.limit(towards, gap / HEADWAY + other.velocity.dot(towards).max(0.0));
                self.shove(other, towards, gap, 0.8);
                if gap < CLOSE && me.heading.dot(towards) > 0.05 {
                    self.delay_ahead =
                        self.delay_ahead.filter(|&least| least < other.delay).or(Some(other.delay));
                }
                if gap < 0.08
                    && me.heading.dot(towards) > 0.97
                    && other.velocity.length_squared() < 0.1
                {
                    self.sidestep = Some(usize::from(me.heading.perp().dot(towards) > 0.0));
                }
            }
            Some(false) if me.is_impatient() => {}
            Some(false) => {
                // With the right of way it still slows, to give those in its path time to yield.
                if gap < 0.0 {
                    self.limit(towards, me.speed * (0.6 + 4.0 * gap).max(0.25));
                }
                self.shove(other, towards, gap, 0.2);
            }
            None => {
                // Both move only across the walker's line, so neither can hold the other back.
                let right = if i_walk { me.heading.perp() } else { -other.heading.perp() };
                let across = offset.dot(right);
                let side = if across > 0.01 { 1.0 } else { -1.0 };
                if me.heading.dot(offset) > 0.0 && (it_walks || me.remaining > distance + contact) {
                    self.veer -= side * (1.0 - across.abs() / contact).max(0.0);
                }
                if i_walk {
                    self.squeeze += side * self.share_of(other, gap, 0.35);
                } else {
                    self.shove(other, right * side, gap, 0.65);
                }
            }
        }
    }

    /// Caps the speed of approach along `towards`.
    #[inline]
    fn limit(&mut self, towards: Vec2, allowed: f32) {
        let slowness = self.limit_turns(towards, allowed);
        self.straight = self.straight.max((self.me.heading.dot(towards) - GRAZE) * slowness);
    }

    /// Caps it for the turns only, and returns the cap in seconds a tile.
    #[inline]
    fn limit_turns(&mut self, towards: Vec2, allowed: f32) -> f32 {
        let slowness = allowed.max(1e-4).recip();
        let along = TURN_COS * self.me.heading.dot(towards) - GRAZE;
        let across = TURN_SIN * self.me.heading.perp().dot(towards);
        self.turns[0] = self.turns[0].max((along + across) * slowness);
        self.turns[1] = self.turns[1].max((along - across) * slowness);
        slowness
    }

    #[inline]
    fn shove(&mut self, other: &Member, towards: Vec2, gap: f32, share: f32) {
        if gap < -SLOP {
            // A walker in a tight spot would bounce between its sides if it were pushed all the way.
            let left = if self.me.heading == Vec2::ZERO { 0.0 } else { 0.75 * SLOP };
            self.push += towards * self.share_of(other, gap + left, share);
            self.contacts += 1.0;
        }
    }

    /// This body's `share` of an overlap; more of it if the other body is the larger.
    #[inline]
    fn share_of(&self, other: &Member, gap: f32, share: f32) -> f32 {
        let mine = share * other.radius * other.radius;
        let theirs = (1.0 - share) * self.me.radius * self.me.radius;
        gap.min(0.0) * mine / (mine + theirs)
    }

    #[inline]
    pub fn conclude(mut self, grid: &Grid, seconds: f32) -> Reaction {
        let me = self.me;
        let detour = if self.straight * me.speed > 1.0 {
            Some(self.best_way_round(grid))
        } else if self.veer != 0.0 && !me.is_impatient() {
            let heading = me.heading + me.heading.perp() * self.veer.clamp(-1.0, 1.0);
            Some(heading.normalize_or_zero() * me.speed)
        } else {
            None
        };
        // Many contacts at once would overshoot and shiver.
        let push = self.push * (STIFFNESS / seconds / (self.contacts / 3.0).max(1.0));
        // Slower than its walk, so that nothing in passing can keep it from its goal.
        let most = if me.is_impatient() { 0.0 } else { 0.8 * me.speed };
        let push =
            push + me.heading.perp() * (self.squeeze * STIFFNESS / seconds).clamp(-most, most);
        Reaction {
            detour,
            push: push.clamp_length_max(PUSH_SPEED.max(me.speed)),
            meets_settled: self.meets_settled,
            delay_ahead: self.delay_ahead,
            pushes_through: me.is_impatient() && self.squeeze != 0.0,
            neighbours: 0,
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
        let worthwhile = me.speed * if me.velocity.length() > 0.1 * me.speed { 0.08 } else { 0.18 };
        let (mut gain, mut best) = (self.straight.recip(), me.heading / self.straight);
        let mut is_worthwhile = gain > worthwhile;
        for (index, (slowness, side)) in self.turns.into_iter().zip([right, -right]).enumerate() {
            let speeds = slowness.recip().min(Vec4::splat(me.speed));
            let habit = if me.velocity.dot(side) > 0.05 * me.speed { 1.0 } else { 0.75 };
            let gains =
                speeds * TURN_COS.with_w(SIDESTEP * f32::from(self.sidestep == Some(index)));
            if gains.max_element() * habit > gain && !me.waits_in_place {
                let turn = gains.max_position();
                (gain, is_worthwhile) = (gains[turn] * habit, gains[turn] > worthwhile);
                best = (me.heading * TURN_COS[turn] + side * TURN_SIN[turn]) * speeds[turn];
            }
        }
        if is_worthwhile { best } else { Vec2::ZERO }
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
