//! What an agent remembers: its order, its route, and the search for the next.

use super::{
    corridor::{Corridor, Fitness, Question},
    order::{Destination, Event, Order, Stage, Way},
    searches::Pending,
};
use crate::{grid::Floor, jobs::Priority, motion::Course};
use bevy::prelude::*;
use std::time::Duration;

/// An agent's route. The plugin keeps it; read it to draw the way ahead.
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
pub struct Navigator {
    #[reflect(ignore)]
    pub(super) order: Order,
    #[reflect(ignore)]
    pub(super) corridor: Option<Corridor>,
    // Boxed, since they are seldom read, and a tick is the quicker for a small agent.
    #[reflect(ignore)]
    pub(super) request: Option<Box<Request>>,
    #[reflect(ignore)]
    pub(super) report: Option<Box<SearchReport>>,
}

/// A search under way.
pub(super) struct Request {
    pub question: Question,
    pub priority: Priority,
    pub answer: Pending<Answer>,
}

/// A way, unless the body has no room, and the time that it took to find.
pub(super) type Answer = (Option<Course>, Duration);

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
    /// The waypoints still to come before any link, in tiles. A chaser that follows a shared field has none.
    #[inline]
    pub fn waypoints(&self) -> &[Vec2] {
        self.corridor.as_ref().map_or(&[], |corridor| corridor.follower.ahead())
    }

    /// Those waypoints with their floor, and then the points of each later leg from its link on.
    pub fn legs(&self) -> impl Iterator<Item = (Floor, &[Vec2])> {
        self.corridor.iter().flat_map(|corridor| {
            let later = corridor.later_legs().map(|leg| (leg.floor, leg.points.as_slice()));
            [(corridor.floor, corridor.follower.ahead())].into_iter().chain(later)
        })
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
    pub(super) fn give(&mut self, goal: Option<Destination>) {
        if goal != self.order.goal() {
            self.begin(goal);
        }
    }

    fn begin(&mut self, goal: Option<Destination>) {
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

    /// Goes by its own route from now on, and waits for one if it has none.
    #[inline]
    pub(super) fn fall_back_on_route(&mut self) {
        if self.question().is_none() && *self.order.stage() != Stage::Searching {
            self.apply(Event::WayLost);
        }
    }

    /// Moves the order on, and drops what its new stage has no use for.
    pub(super) fn apply(&mut self, event: Event) {
        self.order.apply(event);
        if event == Event::Crossing {
            self.request = None;
        } else if event == Event::Displaced || !self.order.takes_routes() {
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
