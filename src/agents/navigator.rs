//! What an agent remembers: its order, its route, and the search for the next.

use super::{
    corridor::{Corridor, Fitness, Question},
    order::{Event, Goal, Order, Stage, Way},
    searches::Pending,
};
use crate::{jobs::Priority, motion::Plan, search::NoRoute};
use bevy::prelude::*;
use std::time::Duration;

/// An agent's route. The plugin keeps it; read it to draw the way ahead.
#[derive(Component, Default)]
pub struct Navigator {
    pub(super) order: Order,
    pub(super) corridor: Option<Corridor>,
    // Boxed, since they are seldom read, and a tick is the quicker for a small agent.
    pub(super) request: Option<Box<Request>>,
    pub(super) report: Option<Box<SearchReport>>,
}

/// A search under way.
pub(super) struct Request {
    pub question: Question,
    pub priority: Priority,
    pub answer: Pending<(Result<Plan, NoRoute>, Duration)>,
}

/// What a search found, and what it took.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchReport {
    /// The route's cost.
    pub cost: f64,
    /// How many nodes the search closed.
    pub expanded: usize,
    /// The time on its thread, smoothing included.
    pub time: Duration,
}

impl Navigator {
    /// The waypoints still to come, in tiles. A chaser that follows a shared field has none.
    #[inline]
    pub fn waypoints(&self) -> &[Vec2] {
        self.corridor.as_ref().map_or(&[], |corridor| corridor.follower.ahead())
    }

    /// Whether its goal can't be reached, so that the route ends as near as can be.
    pub fn is_cut_off(&self) -> bool {
        self.order.is_cut_off()
    }

    /// The search that answered the present order, or the last one if that is done.
    pub fn last_search(&self) -> Option<SearchReport> {
        self.report.as_deref().copied()
    }

    /// Takes a new order, or none. It walks on meanwhile, so that a stream of orders never stops it.
    #[inline]
    pub(super) fn give(&mut self, goal: Option<Goal>) {
        if goal != self.order.goal() {
            self.begin(goal);
        }
    }

    fn begin(&mut self, goal: Option<Goal>) {
        self.order.give(goal);
        (self.request, self.report) = (None, None);
        self.corridor.take_if(|_| goal.is_none());
        self.corridor.iter_mut().for_each(|corridor| corridor.keep_for_coasting());
    }

    /// What its route answers, if it has one for this order.
    #[inline]
    pub(super) fn question(&self) -> Option<Question> {
        self.corridor.as_ref()?.question
    }

    /// Notes that its route, if it has one, serves no better than this.
    pub(super) fn doubt(&mut self, fitness: Fitness) {
        self.corridor.iter_mut().for_each(|corridor| corridor.doubt(fitness));
    }

    /// Walks by this way from now on.
    #[inline]
    pub(super) fn walk(&mut self, way: Way) {
        if !matches!(self.order.stage(), Stage::Walking { way: now, .. } if *now == way) {
            self.apply(Event::WayFound(way));
        }
    }

    /// Moves the order on, and drops what its new stage has no use for.
    pub(super) fn apply(&mut self, event: Event) {
        self.order.apply(event);
        if event == Event::Displaced || !self.order.takes_routes() {
            (self.corridor, self.request) = (None, None);
        }
        match (event, &mut self.corridor) {
            (Event::WayEnded(_), Some(corridor)) if self.order.is_cut_off() => {
                corridor.follower.finish()
            }
            (Event::WayEnded(_) | Event::WayLost, Some(corridor)) => corridor.keep_for_coasting(),
            _ => {}
        }
    }
}
