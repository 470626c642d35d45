//! Walks a body along waypoints.

use super::Size;
use crate::{
    grid::{Grid, Tile},
    search::Prices,
};
use glam::Vec2;

/// How far ahead a jostled body checks that its way is still clear.
const SIGHT: f32 = 6.0;
/// How near a waypoint a jostled body must be to try for the next instead.
const CORNER_CUT: f32 = 4.0;

/// A body's progress along a list of waypoints.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    points: Vec<Vec2>,
    next: usize,
    /// The length of the way from `points[next]` on.
    beyond_next: f32,
}

impl Follower {
    /// Follows `points`, the first of which is where the body starts.
    pub fn new(points: Vec<Vec2>) -> Self {
        let beyond_next = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let mut follower = Self { points, next: 0, beyond_next };
        follower.pass_waypoint();
        follower
    }

    /// The waypoints still to come.
    #[inline]
    pub fn ahead(&self) -> &[Vec2] {
        self.points.get(self.next..).unwrap_or_default()
    }

    /// The last waypoint, reached or not.
    pub fn end(&self) -> Option<Vec2> {
        self.points.last().copied()
    }

    /// The length of the rest of the way.
    #[inline]
    pub fn remaining(&self, position: Vec2) -> f32 {
        self.ahead().first().map_or(0.0, |next| position.distance(*next) + self.beyond_next)
    }

    /// Walks as far as `effort` pays for: that many tiles of cost 1. It stops exactly on the last
    /// waypoint.
    pub fn walk(&mut self, grid: &Grid, size: Size, mut position: Vec2, mut effort: f32) -> Vec2 {
        while let Some(&waypoint) = self.ahead().first().filter(|_| effort > 1e-6) {
            let cost = grid.cost(Tile::containing(position)).unwrap_or(1.0);
            let distance = position.distance(waypoint);
            // Half a tile at most, so that a fast body still feels each tile's cost.
            let stride = distance.min(effort / cost).min(0.5);
            let aim = match stride < distance {
                true => position + (waypoint - position) * (stride / distance),
                false => waypoint,
            };
            position = size.slide(grid, position, aim);
            effort -= stride * cost;
            if position == waypoint {
                self.pass_waypoint();
            } else if position != aim {
                break;
            }
        }
        position
    }

    /// Passes the waypoints within `distance`, for a body that can't land on them exactly.
    pub fn pass_within(&mut self, grid: &Grid, position: Vec2, distance: f32) {
        // A fast body's stride may reach across a wall.
        let is_near = |&next: &Vec2| {
            next.distance(position) <= distance && grid.is_clear(position, next, 0.0)
        };
        while self.ahead().first().is_some_and(is_near) {
            self.pass_waypoint();
        }
    }

    /// Passes the waypoints that a body has left behind while this way was being found.
    pub fn catch_up(&mut self, grid: &Grid, size: Size, position: Vec2) {
        let Some(&start) = self.points.first() else { return };
        let (mut left, mut nearest) = (2.0 * start.distance(position), (f32::INFINITY, 0));
        for (passed, (from, to)) in self.legs(start).enumerate() {
            let along = (position - from).dot((to - from).normalize_or_zero());
            let beside = from.move_towards(to, along.max(0.0));
            if beside.distance(position) < nearest.0
                && grid.is_clear(position, beside, size.brushing())
            {
                nearest = (beside.distance(position), passed);
            }
            left -= from.distance(to);
            if left < 0.0 {
                break;
            }
        }
        (0..nearest.1).for_each(|_| self.pass_waypoint());
    }

    /// Picks up the way again after the body was pushed off it. Returns false if it can't.
    pub fn rejoin(&mut self, grid: &Grid, size: Size, position: Vec2) -> bool {
        self.rejoin_at(&Prices::default(), grid, size, position)
    }

    /// The same, cutting no corner that tolls make dearer.
    pub(crate) fn rejoin_at(
        &mut self,
        prices: &Prices,
        grid: &Grid,
        size: Size,
        position: Vec2,
    ) -> bool {
        let cost = |from, to| prices.line_cost(grid, from, to);
        while let [next, after, ..] = *self.ahead()
            && position.distance(next) < CORNER_CUT
            && grid.is_clear(position, after, size.brushing())
            && cost(position, after) <= cost(position, next) + cost(next, after) + 0.5
        {
            self.pass_waypoint();
        }
        self.ahead().first().is_none_or(|&next| {
            grid.is_clear(position, position.move_towards(next, SIGHT), size.brushing())
        })
    }

    /// The dearest ground that the way itself leads over, just ahead of a body that is beside it.
    #[cfg(feature = "plugin")]
    pub(crate) fn dearest_ahead(&self, grid: &Grid, position: Vec2) -> f32 {
        let Some(&[from, to]) = self.points.get(self.next.saturating_sub(1)..=self.next) else {
            return 0.0;
        };
        let along = (position - from).dot((to - from).normalize_or_zero());
        let ahead = (0..4).map(|n| from.move_towards(to, (along + 0.4 * n as f32).max(0.0)));
        ahead.filter_map(|point| grid.cost(Tile::containing(point))).fold(0.0, f32::max)
    }

    /// The two ends of each straight stretch that is left for a body at `position`.
    #[inline]
    pub fn legs(&self, position: Vec2) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.ahead().iter().scan(position, |from, &to| Some((std::mem::replace(from, to), to)))
    }

    /// Passes all the waypoints that are left.
    pub fn finish(&mut self) {
        (self.next, self.beyond_next) = (self.points.len(), 0.0);
    }

    fn pass_waypoint(&mut self) {
        if let [passed, next, ..] = *self.ahead() {
            self.beyond_next -= passed.distance(next);
        }
        self.next += 1;
    }
}
