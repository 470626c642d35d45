//! The route that an agent walks, and whether it still serves.

use super::{
    Body, NavGrid,
    crossings::THRESHOLD,
    edits::{Change, EditMark, Edits},
};
use crate::{
    grid::{Floor, Grid, LinkId, Passage},
    motion::{Aim, Course, Effort, Follower, Leg},
};
use bevy::prelude::*;
use std::collections::VecDeque;

/// A route is walked until another comes, unless it is blocked within this many tiles.
const BLOCKED_AHEAD: f32 = 6.0;

pub(super) struct Corridor {
    pub follower: Follower,
    pub floor: Floor,
    /// What comes after this floor's leg.
    onward: Option<Box<Onward>>,
    /// Whether it ends short of the goal.
    pub is_cut_off: bool,
    /// What the route answers. With none it is left from an earlier order, or leads astray.
    pub question: Option<Question>,
    /// The edits up to here don't spoil it.
    checked: EditMark,
    /// The edits up to here offer no shortcut.
    pub reviewed: EditMark,
    pub fitness: Fitness,
    /// Whether the body has been pushed off its line since it last checked the way.
    pub off_course: bool,
    /// Whether it has never been.
    pub is_on_line: bool,
    /// How often it has lately looked in vain for a way round the bodies ahead.
    pub fruitless_looks: u8,
}

struct Onward {
    /// The link that the present leg ends at.
    exit: Passage,
    legs: VecDeque<Leg>,
    /// Their length.
    length: f32,
}

/// What a search was asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Question {
    pub goal: Aim,
    pub tick: u64,
    pub edits: EditMark,
    pub effort: Effort,
}

/// How well a route serves, from the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fitness {
    #[default]
    Good,
    /// It leads there, but another may be better.
    Improvable,
    /// It is blocked, or the body can't get back to it.
    Broken,
}

impl Corridor {
    /// A route that was found for where the body stood when it asked.
    pub fn new(course: Course, question: Question, grid: &Grid, body: &Body) -> Self {
        let mut corridor = Self {
            follower: default(),
            floor: body.floor(),
            onward: None,
            is_cut_off: !course.reaches_goal,
            question: Some(question),
            checked: question.edits,
            reviewed: question.edits,
            fitness: Fitness::Good,
            off_course: false,
            is_on_line: true,
            fruitless_looks: 0,
        };
        let points = corridor.take_first(course.legs.into());
        corridor.follow(points, grid, body);
        corridor
    }

    /// Keeps all but the first of some legs for later, and returns its points.
    fn take_first(&mut self, mut legs: VecDeque<Leg>) -> Vec<Vec2> {
        let Leg { floor, points, exit, .. } = legs.pop_front().expect("a link leads to a leg");
        let length = legs.iter().flat_map(stretches).map(|(from, to)| from.distance(to)).sum();
        self.onward = exit.map(|exit| Box::new(Onward { exit, legs, length }));
        self.floor = floor;
        points
    }

    fn follow(&mut self, points: Vec<Vec2>, grid: &Grid, body: &Body) {
        (self.is_on_line, self.follower) = (points[0] == body.position, Follower::new(points));
        (self.off_course, self.fruitless_looks) = (!self.is_on_line, 0);
        if self.off_course {
            self.follower.catch_up(grid, body.size, body.position);
        }
    }

    /// Goes on to the leg beyond its link, if it has one.
    pub fn take_next_leg(&mut self) -> bool {
        let Some(onward) = self.onward.take() else { return false };
        self.follower = Follower::new(self.take_first(onward.legs));
        (self.off_course, self.is_on_line) = (true, false);
        true
    }

    /// Takes another line to the same end, which was drawn on the map as of `edits`.
    pub fn redraw(&mut self, points: Vec<Vec2>, edits: EditMark, grid: &Grid, body: &Body) {
        let is_its = self.follower.end() == points.last().copied() && self.floor == body.floor();
        if is_its
            && self.question.is_some()
            && !self.follower.ahead().is_empty()
            && !body.is_crossing
        {
            self.checked = edits;
            self.follow(points, grid, body);
        }
    }

    #[inline]
    pub fn is_last_leg(&self) -> bool {
        self.onward.is_none()
    }

    /// The link that the present leg ends at.
    pub fn link(&self) -> Option<LinkId> {
        Some(self.onward.as_ref()?.exit.link)
    }

    pub fn later_legs(&self) -> impl Iterator<Item = &Leg> {
        self.onward.iter().flat_map(|onward| &onward.legs)
    }

    /// The length of the rest of the way, on all floors.
    #[inline]
    pub fn remaining(&self, position: Vec2) -> f32 {
        self.follower.remaining(position) + self.onward.as_ref().map_or(0.0, |it| it.length)
    }

    /// The link that a body has come to, if it still means to take it.
    #[inline]
    pub fn link_at(&self, position: Vec2) -> Option<Passage> {
        let exit = self.onward.as_ref()?.exit;
        (self.follower.remaining(position) < THRESHOLD
            && self.question.is_some()
            && self.fitness != Fitness::Broken)
            .then_some(exit)
    }

    /// Keeps the waypoints, to be walked only until others come.
    pub fn keep_for_coasting(&mut self) {
        (self.question, self.fitness) = (None, Fitness::Good);
    }

    #[inline]
    pub fn doubt(&mut self, fitness: Fitness) {
        self.fitness = self.fitness.max(fitness);
    }

    /// Holds the edits since the last check against the rest of the way. Returns whether there were
    /// any.
    #[inline]
    pub fn check(&mut self, edits: &Edits, map: &NavGrid, body: &Body) -> bool {
        let mark = std::mem::replace(&mut self.checked, edits.mark());
        if mark != edits.mark() {
            self.doubt(self.fitness_since(mark, edits, map, body));
        }
        mark != edits.mark()
    }

    fn fitness_since(&self, mark: EditMark, edits: &Edits, map: &NavGrid, body: &Body) -> Fitness {
        let on = |floor: Floor| {
            let here = (floor == self.floor).then(|| self.follower.legs(body.position));
            let later = self.later_legs().filter(move |leg| leg.floor == floor).flat_map(stretches);
            here.into_iter().flatten().chain(later)
        };
        let Some(edits) = edits.since(mark, body.layer.kind) else {
            let is_clear = |(from, to)| map.under(body).is_clear(from, to, body.size.brushing());
            let is_walkable = self.is_last_leg() && self.follower.legs(body.position).all(is_clear);
            return if is_walkable { Fitness::Improvable } else { Fitness::Broken };
        };
        let (radius, mut fitness) = (body.size.radius(), Fitness::Good);
        for edit in edits.filter(|edit| edit.change != Change::Cheaper) {
            if let Change::Unlinked(id) = edit.change {
                let mut exits = self.later_legs().filter_map(Leg::link);
                if self.link() == Some(id) || exits.any(|it| it == id) {
                    return Fitness::Broken;
                }
                continue;
            }
            let (area, grid) = (edit.area.as_rect().inflate(radius), &map.layer(edit.layer).grid);
            on(edit.layer.floor).filter(|&leg| crosses(area, leg)).for_each(|(from, to)| {
                fitness = fitness.max(match edit.change {
                    Change::Blocked if grid.is_clear(from, to, radius) => Fitness::Good,
                    Change::Blocked => Fitness::Broken,
                    _ => Fitness::Improvable,
                });
            });
        }
        fitness
    }

    /// Whether walking it would soon lead into a wall.
    pub fn is_blocked_nearby(&self, grid: &Grid, body: &Body) -> bool {
        let mut left = BLOCKED_AHEAD;
        self.fitness == Fitness::Broken
            && self.follower.legs(body.position).any(|(from, to)| {
                let (is_near, to) = (left > 0.0, from.move_towards(to, left.max(0.0)));
                left -= from.distance(to) + 1e-3;
                is_near && !grid.is_clear(from, to, body.size.brushing())
            })
    }
}

fn stretches(leg: &Leg) -> impl Iterator<Item = (Vec2, Vec2)> {
    // A leg from one link straight onto another has no length, and can still be walled in.
    let ends = leg.points.iter().skip(1).chain(leg.points.last());
    leg.points.iter().copied().zip(ends.copied())
}

/// Whether a line touches a rectangle.
#[inline]
pub(super) fn crosses(area: Rect, (from, to): (Vec2, Vec2)) -> bool {
    let normal = (to - from).perp();
    (from.min(to).cmple(area.max) & from.max(to).cmpge(area.min)).all()
        && (area.center() - from).dot(normal).abs() <= area.half_size().dot(normal.abs())
}
