//! What an agent remembers of its order and its route.

use super::{AgentState, progress::Progress, searches::Pending};
use crate::{
    grid::Tile,
    motion::{Effort, Follower, Plan},
    search::NoRoute,
};
use bevy::prelude::*;
use std::time::Duration;

/// An agent's route. The plugin keeps it; read it to draw the way ahead.
#[derive(Component, Default)]
pub struct Navigator {
    pub(super) order: Order,
    /// Names the goal, to tell those who share it. It outlasts an order that was carried out.
    pub(super) group: u64,
    /// The index of its pack this tick, while it chases.
    pub(super) pack: Option<u32>,
    /// Set when the order is done with, for better or worse.
    pub(super) outcome: Option<AgentState>,
    pub(super) follower: Follower,
    /// Whether the route answers this order. An older one is walked only until the new one comes.
    pub(super) route_is_current: bool,
    pub(super) cut_off: bool,
    pub(super) request: Option<Request>,
    pub(super) pending: Option<Pending<Answer>>,
    pub(super) report: Option<SearchReport>,
    /// Whether it has left its line since it last checked the way.
    pub(super) jostled: bool,
    pub(super) progress: Progress,
    /// For how many seconds it has been at its goal.
    pub(super) arrived_for: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Order {
    #[default]
    None,
    Go(Tile),
    Chase(Entity),
}

/// The question that the latest search was asked.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub goal: Tile,
    pub revision: u64,
    pub tick: u64,
    pub effort: Effort,
}

pub(super) type Answer = (Result<Plan, NoRoute>, Duration);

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
    pub fn waypoints(&self) -> &[Vec2] {
        self.follower.ahead()
    }

    /// Whether its goal can't be reached, so that the route ends as near as can be.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off
    }

    /// The search that answered the present order, or the last one if that is done.
    pub fn last_search(&self) -> Option<SearchReport> {
        self.report
    }

    pub(super) fn take_order(&mut self, order: Order) {
        let follower = match order {
            Order::None => Follower::default(),
            _ => std::mem::take(&mut self.follower),
        };
        *self = Self { order, follower, ..default() };
    }

    /// Forgets the route, which no longer starts where the body is.
    pub(super) fn start_over(&mut self) {
        let outcome = self.outcome.filter(|outcome| *outcome == AgentState::InReach);
        *self = Self { order: self.order, outcome, ..default() };
    }

    /// Has a new route searched for, unless one is on its way.
    #[inline]
    pub(super) fn ask_again(&mut self) {
        if self.pending.is_none() {
            self.request = None;
        }
    }

    /// Drops the route, to be steered by other means.
    #[inline]
    pub(super) fn leave_route(&mut self) {
        if std::mem::take(&mut self.route_is_current) || !self.follower.ahead().is_empty() {
            self.follower = Follower::default();
        }
    }

    /// Ends the walk. An order that can't be resumed is forgotten, so giving it again is news.
    pub(super) fn finish(&mut self, outcome: AgentState) {
        self.outcome = Some(outcome);
        self.follower.pass_within(Vec2::ZERO, f32::INFINITY);
        if matches!(outcome, AgentState::Arrived | AgentState::TargetLost) {
            (self.order, self.pending) = (Order::None, None);
        }
    }
}
