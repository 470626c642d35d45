//! The route that an agent walks, and whether it still serves.

use super::{
    Body,
    edits::{Change, EditMark, Edits},
};
use crate::{
    grid::{Grid, Tile},
    motion::{Effort, Follower},
};
use bevy::prelude::*;

/// A route is walked until another comes, unless it is blocked within this many tiles.
const BLOCKED_AHEAD: f32 = 6.0;

pub(super) struct Corridor {
    pub follower: Follower,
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

/// What a search was asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Question {
    pub goal: Tile,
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
    pub fn new(points: Vec<Vec2>, question: Question, grid: &Grid, body: &Body) -> Self {
        let (start, mut follower) = (points[0], Follower::new(points));
        if start != body.position {
            follower.catch_up(grid, body.size, body.position);
        }
        let (off_course, fruitless_looks) = (start != body.position, 0);
        let (checked, reviewed, fitness) = (question.edits, question.edits, Fitness::Good);
        Self {
            follower,
            question: Some(question),
            checked,
            reviewed,
            fitness,
            off_course,
            is_on_line: !off_course,
            fruitless_looks,
        }
    }

    /// Takes another line to the same end, which was drawn on the map as of `edits`.
    pub fn redraw(&mut self, points: Vec<Vec2>, edits: EditMark, grid: &Grid, body: &Body) {
        if let Some(question) = self.question.filter(|_| !self.follower.ahead().is_empty()) {
            let Self { reviewed, fitness, .. } = *self;
            *self = Self {
                checked: edits,
                reviewed,
                fitness,
                ..Self::new(points, question, grid, body)
            };
        }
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
    pub fn check(&mut self, edits: &Edits, grid: &Grid, body: &Body) -> bool {
        let mark = std::mem::replace(&mut self.checked, edits.mark());
        if mark == edits.mark() {
            return false;
        }
        let Some(edits) = edits.since(mark) else {
            let is_clear = |(from, to)| grid.is_clear(from, to, body.size.brushing());
            let is_walkable = self.follower.legs(body.position).all(is_clear);
            self.doubt(if is_walkable { Fitness::Improvable } else { Fitness::Broken });
            return true;
        };
        let (radius, mut fitness) = (body.size.radius(), self.fitness);
        for edit in edits.filter(|edit| edit.change != Change::Cheaper) {
            let area = edit.area.as_rect().inflate(radius);
            for (from, to) in self.follower.legs(body.position).filter(|&leg| crosses(area, leg)) {
                fitness = fitness.max(match edit.change {
                    Change::Blocked if grid.is_clear(from, to, radius) => Fitness::Good,
                    Change::Blocked => Fitness::Broken,
                    _ => Fitness::Improvable,
                });
            }
        }
        self.fitness = fitness;
        true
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

/// Whether a line touches a rectangle.
#[inline]
pub(super) fn crosses(area: Rect, (from, to): (Vec2, Vec2)) -> bool {
    let normal = (to - from).perp();
    (from.min(to).cmple(area.max) & from.max(to).cmpge(area.min)).all()
        && (area.center() - from).dot(normal).abs() <= area.half_size().dot(normal.abs())
}
