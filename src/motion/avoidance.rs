//! How one body reacts to its neighbours.
//!
//! Each neighbour, wall and stretch of dear ground caps the speed at which the body may approach
//! it. The body takes the allowed velocity that is nearest to the one that it wants, and so slides
//! round what is in its way. Overlap comes only from the leave that a body has to brush or squeeze
//! past another, and only overlap pushes.

use super::{
    Delay, Member, Reaction, Room,
    half_planes::HalfPlanes,
    right_of_way::{BRUSH, Conduct},
};
use crate::grid::{Grid, Tile};
use glam::Vec2;

/// The gap in tiles at which bodies start to mind each other.
const NOTICE: f32 = 0.45;
/// The gap at which one body is right behind another.
const CLOSE: f32 = 0.15;
/// A body closes a gap in no fewer than this many seconds.
const HEADWAY: f32 = 0.08;
/// Overlap below this is left alone, so that a crowd comes fully to rest.
const SLOP: f32 = 0.015;
/// The share of an overlap that one step removes.
const STIFFNESS: f32 = 0.7;
/// The fastest that overlap moves a body, in tiles a second.
const PUSH_SPEED: f32 = 6.0;
/// No push takes a body further into another than this share of its width.
const DEEPEST: f32 = 0.2;
/// Past this share more, the two lie in a heap.
const CRUSH: f32 = 0.1;
/// A body asks for this many times its speed, so that it doesn't dawdle as it slides round another.
const EAGERNESS: f32 = 2.0;
/// Once it has lost this many tiles, veering is getting it nowhere.
const VEERING: f32 = 6.0;
/// Avoidance takes a body onto ground that costs at most this much more than that under it.
const SIDESTEP_COST: f32 = 1.0;

/// What one body's neighbours add up to.
pub(super) struct Avoidance<'a> {
    me: &'a Member,
    /// The direction that has the right of way.
    turn: Vec2,
    /// The inverse of the time in which it may close a gap.
    haste: f32,
    notice: f32,
    limits: HalfPlanes,
    /// The limits that hold even when it is pushed.
    hard_limits: Option<HalfPlanes>,
    /// How hard to veer to the right, to miss those going another way.
    veer: f32,
    push: Vec2,
    contacts: f32,
    /// The body that it is up against and need not wait for, and whether their ways cross.
    obstacle: Option<(&'a Member, bool)>,
    meets_solid: bool,
    reaction: Reaction,
}

/// The gap at which a body starts to mind another. A fast one could otherwise jump it.
#[inline]
pub(super) fn notice(body: &Member, seconds: f32) -> f32 {
    (2.0 * body.speed * seconds).clamp(NOTICE, 4.0)
}

/// The dearest ground that a body on ground of this cost steps aside onto, or is pushed onto.
#[inline]
pub fn dearest_sidestep(ground: f32) -> f32 {
    ground + SIDESTEP_COST
}

impl<'a> Avoidance<'a> {
    #[inline]
    pub fn new(me: &'a Member, turn: Vec2, seconds: f32) -> Self {
        Self {
            me,
            turn,
            haste: HEADWAY.max(2.0 * seconds).recip(),
            notice: notice(me, seconds),
            limits: HalfPlanes::NONE,
            hard_limits: None,
            veer: 0.0,
            push: Vec2::ZERO,
            contacts: 0.0,
            obstacle: None,
            meets_solid: false,
            reaction: Reaction::default(),
        }
    }

    #[inline]
    pub fn meet(&mut self, other: &'a Member, my_index: usize, other_index: usize) {
        let me = self.me;
        let offset = other.position - me.position;
        let (distance, contact) = (offset.length(), me.radius + other.radius);
        let gap = distance - contact;
        if gap > self.notice || other.plane != me.plane {
            return;
        }
        self.reaction.has_neighbours = true;
        let towards =
            if distance > 1e-4 { offset * distance.recip() } else { apart(my_index, other_index) };
        let conduct = me.conduct(other, towards, self.turn, my_index < other_index);
        let crosses = matches!(conduct, Conduct::Pass | Conduct::MakeWay);
        let is_in_front = me.heading.dot(towards) > 0.05;
        let is_up_against = is_in_front && gap < CLOSE;
        let receding = other.velocity.dot(towards).max(0.0);
        // A fast body finds the last of a gap not worth a step.
        self.reaction.meets_settled |=
            other.settled && gap < CLOSE.max(0.2 * me.speed * HEADWAY) && me.is_mate_of(other);
        if crosses
            && is_in_front
            && me.lost() < VEERING
            && me.squeeze < 1.0
            && me.remaining > distance + contact
        {
            let across = offset.dot(me.heading.perp());
            self.veer -= side(across) * (1.0 - across.abs() / contact).max(0.0);
        }

        if other.barrier.stops(me.side) {
            let speed = gap.max(0.0) * self.haste + receding;
            self.limits.cap(towards, speed);
            self.hard_limits.get_or_insert(HalfPlanes::NONE).cap(towards, speed);
            self.shove(towards, gap + SLOP, if me.barrier.stops(other.side) { 0.5 } else { 1.0 });
            self.meets_solid |= is_up_against;
            return;
        }

        let (width, leave) = (2.0 * me.radius.min(other.radius), me.leave(other, conduct));
        // With leave to overlap wholly it need not even slow down.
        if me.walks() && leave < 1.0 {
            let room = gap + leave * (width + leave * leave * contact) + 0.5 * SLOP;
            self.limits.cap(towards, room.max(0.0) * self.haste + receding);
        }
        if is_up_against && matches!(conduct, Conduct::Follow | Conduct::MakeWay) && !other.is_new {
            self.wait_behind(other.delay);
        }
        if crosses && me.walks() && (is_up_against || gap < 0.0) {
            self.obstacle = Some((other, true));
        }
        if gap < 0.0 {
            if conduct == Conduct::Lead && is_in_front {
                self.obstacle.get_or_insert((other, false));
            }
            self.overlap(other, conduct, (towards, -gap), width, leave > DEEPEST);
        }
    }

    /// Takes its share of an overlap of `depth`. `is_forced` says that there is no room for both.
    #[inline]
    fn overlap(
        &mut self,
        other: &Member,
        conduct: Conduct,
        (towards, depth): (Vec2, f32),
        width: f32,
        is_forced: bool,
    ) {
        let me = self.me;
        let makes_room = other.settled && other.walks() && !me.settled;
        self.reaction.unease.feel(other.unease, conduct == Conduct::MakeWay || makes_room);
        self.reaction.unease.is_crushed |= depth >= (DEEPEST + CRUSH) * width && !is_forced;
        if depth < (DEEPEST + CRUSH) * width && !is_forced && !me.unease.is_crushed {
            let speed = (DEEPEST * width - depth).max(0.0) * 3.0 * self.haste;
            self.hard_limits.get_or_insert(HalfPlanes::NONE).cap(towards, speed);
        }
        if me.barrier.stops(other.side) {
            return;
        }
        let (direction, slop, share) = if let Conduct::Pass | Conduct::MakeWay = conduct {
            // Mostly across the line of the one that passes, so that nobody is driven before it.
            let passes = conduct == Conduct::Pass;
            let right = if passes { me.heading.perp() } else { -other.heading.perp() };
            let aside = right * side(towards.dot(right));
            match (is_forced, passes) {
                // A push could keep it from the only way there is.
                (true, true) => return,
                (true, false) => (aside, 0.0, 0.9),
                (false, true) => (aside.lerp(towards, 0.4), 0.0, 0.1),
                (false, false) => (aside.lerp(towards, 0.4), 0.0, 0.9),
            }
        } else {
            // A brush between walkers passes by itself, unless room is needed for a third.
            let lasts = conduct == Conduct::Stand
                || (me.settled && other.settled)
                || (me.is_still() && other.is_still())
                || me.unease.is_pressed()
                || other.unease.is_pressed();
            let slop = if lasts { SLOP } else { BRUSH * width };
            let share = match conduct {
                // In a crush, manners would drive all the overlap to the back of the queue.
                _ if depth > slop + CRUSH * width => 0.5,
                Conduct::Follow => 0.85,
                Conduct::Lead => 0.15,
                _ => 0.5,
            };
            (towards, slop, share)
        };
        // The smaller body takes more of it.
        let mine = share * other.radius * other.radius;
        let theirs = (1.0 - share) * me.radius * me.radius;
        self.shove(direction, slop - depth, mine / (mine + theirs));
    }

    #[inline]
    fn wait_behind(&mut self, delay: Delay) {
        let ahead = &mut self.reaction.delay_ahead;
        *ahead = ahead.filter(|&least| least < delay).or(Some(delay));
    }

    #[inline]
    fn shove(&mut self, towards: Vec2, gap: f32, share: f32) {
        if gap < 0.0 {
            self.push += towards * gap * share;
            self.contacts += 1.0;
        }
    }

    #[inline]
    pub fn conclude(&mut self, grid: &Grid, seconds: f32) -> Reaction {
        let me = self.me;
        if !self.reaction.has_neighbours {
            return Reaction::default();
        }
        if self.meets_solid && self.is_barred(grid) {
            self.wait_behind(Delay::Parked(0));
        }
        let is_free = self.veer == 0.0 && self.limits.allow(me.heading * me.speed);
        let mut detour = (!is_free).then(|| self.best_velocity(grid));
        if self.contacts > 0.0 {
            // Many contacts at once would overshoot and shiver.
            let push = self.push * (STIFFNESS / seconds / (self.contacts / 3.0).max(1.0));
            let mut velocity = detour.unwrap_or(me.heading * me.speed)
                + push.clamp_length_max(PUSH_SPEED.max(me.speed));
            if let Some(limits) = &mut self.hard_limits {
                keep_off_terrain(limits, grid, me, self.haste);
                velocity = limits.nearest(velocity);
            }
            detour = Some(velocity);
        }
        self.reaction.detour = detour.map(|velocity| self.reaction.unease.damp(me, velocity));
        self.reaction.passing = self.obstacle.map(|(other, crosses)| match crosses {
            true => room_to_pass(grid, me, other),
            false => Room::Enough,
        });
        self.reaction
    }

    /// Whether the solid bodies that it is up against leave it no way to slide on.
    #[inline(never)]
    fn is_barred(&self, grid: &Grid) -> bool {
        let (me, mut limits) = (self.me, self.hard_limits.clone().unwrap_or(HalfPlanes::NONE));
        keep_off_terrain(&mut limits, grid, me, self.haste);
        limits.nearest(me.heading * me.speed * EAGERNESS).dot(me.heading) < 0.3 * me.speed
    }

    /// The velocity that gains the most ground, or zero if none gains enough to be worth a step.
    #[inline]
    fn best_velocity(&mut self, grid: &Grid) -> Vec2 {
        let me = self.me;
        if me.has_given_up() {
            return Vec2::ZERO;
        }
        let heading = me.heading + me.heading.perp() * self.veer.clamp(-1.0, 1.0);
        let wanted = heading.normalize_or_zero() * me.speed;
        // It takes more to start than to keep going.
        let is_moving = me.velocity.length_squared() > (0.05 * me.speed).powi(2);
        let least = (me.speed * if is_moving { 0.08 } else { 0.16 }).powi(2);
        let mut velocity = match me.waits_in_place {
            true => self.limits.shorten(wanted),
            false => self.limits.nearest(wanted * EAGERNESS),
        };
        if velocity.length_squared() > least
            && !me.waits_in_place
            && keep_off_terrain(&mut self.limits, grid, me, self.haste)
        {
            velocity = self.limits.nearest(wanted * EAGERNESS);
        }
        if velocity.length_squared() > least {
            velocity.clamp_length_max(me.speed)
        } else {
            Vec2::ZERO
        }
    }
}

/// Which side an offset `across` a body's line is on: 1 for its right. Dead ahead counts as left,
/// so that all keep right.
#[inline]
fn side(across: f32) -> f32 {
    if across > 0.01 { 1.0 } else { -1.0 }
}

/// Adds the limits of the walls beside a body, and of ground much dearer than its own.
/// Returns whether there were any.
#[inline]
fn keep_off_terrain(limits: &mut HalfPlanes, grid: &Grid, me: &Member, haste: f32) -> bool {
    let cost = |point: Vec2| grid.cost(Tile::containing(point));
    let (within, mut is_limited) = (me.position - Tile::containing(me.position).centre(), false);
    for towards in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let (reach, own_edge) = (me.radius + 0.2, 0.5 - within.dot(towards));
        if reach < own_edge {
            continue;
        }
        let edge = own_edge + (reach - own_edge) as i32 as f32;
        let gap = match cost(me.position + towards * reach) {
            None => edge - me.radius,
            Some(beside) if beside <= dearest_sidestep(me.ground) => continue,
            // Its way may lead there, or past the corner of it.
            Some(_) if me.heading.dot(towards) > 0.3 => continue,
            Some(_) => edge - 0.05,
        };
        limits.cap(towards, gap.max(0.0) * haste);
        is_limited = true;
    }
    is_limited
}

/// Whether two bodies fit side by side where each stands.
#[inline(never)]
fn room_to_pass(grid: &Grid, me: &Member, other: &Member) -> Room {
    let needed = (2.0 * (me.radius + other.radius)).ceil() as i32;
    let is_wide = |body: &Member| {
        grid.passage_width(Tile::containing(body.position), needed, dearest_sidestep(body.ground))
            == needed
    };
    if is_wide(me) && is_wide(other) { Room::Enough } else { Room::TooLittle }
}

/// A direction in which to part two bodies on one point: opposite ones for the two of them.
#[cold]
fn apart(mine: usize, theirs: usize) -> Vec2 {
    let mut rng =
        fastrand::Rng::with_seed(((mine.min(theirs) as u64) << 32) | mine.max(theirs) as u64);
    let direction = (Vec2::new(rng.f32(), rng.f32()) - 0.5).normalize_or(Vec2::X);
    if mine < theirs { direction } else { -direction }
}
