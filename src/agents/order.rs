//! The life of an order: its stages, and what leads from one to the next. Nothing here touches the
//! world.

use super::{AgentState, Failure, progress::Progress};
use crate::grid::Tile;
use bevy::prelude::*;

/// An agent's latest order, and how far it has got.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Order {
    id: OrderId,
    /// `None` once the order is over or withdrawn.
    goal: Option<Goal>,
    stage: Stage,
    /// What the game was last told of this order.
    announced: Option<Outcome>,
}

/// Tells one order of an agent from the next, so that ending one never touches another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct OrderId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Tile(Tile),
    Entity(Entity),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stage {
    #[default]
    Idle,
    /// It knows no way yet. It may still be walking that of an earlier order.
    Searching,
    Walking {
        way: Way,
        progress: Progress,
    },
    /// It is at the goal, or with the group around it.
    Arrived {
        goal: Tile,
        place: Place,
    },
    /// It is as near as it can get, or with the group that is.
    Unreachable {
        place: Place,
    },
    InReach,
    /// Its target is disabled.
    Suspended,
    TargetLost,
    /// It can't walk at all, until the cause is mended.
    Hindered(Failure),
}

/// What a walker follows, and whether that ends short of its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Route {
        cut_off: bool,
    },
    Field {
        cut_off: bool,
    },
    /// The last steps to a target.
    Straight,
}

/// Where a walk ended: `distance` tiles of the way before its `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub end: Vec2,
    pub distance: f32,
}

/// Something that may move an order to another stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Event {
    WayFound(Way),
    /// What it knew of the way no longer holds.
    WayLost,
    /// It came to the end of its way, or to the group that stands there.
    WayEnded(Place),
    /// It was teleported, resized or enabled again.
    Displaced,
    CameInReach,
    LeftReach,
    TargetDisabled,
    TargetGone,
    Hindered(Failure),
    /// Nothing hinders or suspends it.
    Free,
}

/// What the game is told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Arrived,
    Caught(Entity),
    Failed(Failure),
}

impl Way {
    #[inline]
    pub fn is_cut_off(self) -> bool {
        matches!(self, Self::Route { cut_off: true } | Self::Field { cut_off: true })
    }
}

impl Stage {
    /// The stage that an order with this goal, or an agent with no order, is in after `event`.
    #[inline]
    fn after(self, event: Event, goal: Option<Goal>) -> Self {
        use Stage::*;
        let start = if goal.is_some() { Searching } else { Idle };
        match (self, event, goal) {
            (_, Event::TargetGone, Some(Goal::Entity(_))) => TargetLost,
            (_, Event::Hindered(cause), _) => Hindered(cause),
            (_, Event::TargetDisabled, Some(Goal::Entity(_))) => Suspended,
            (Hindered(_) | Suspended, Event::Free, _) => start,
            (Hindered(_) | Suspended, ..) => self,

            (Walking { .. } | Unreachable { .. } | Arrived { .. }, Event::Displaced, _) => start,
            (_, _, None) => self,
            (_, Event::CameInReach, Some(Goal::Entity(_))) => InReach,
            (InReach, Event::LeftReach, _) => Searching,
            (InReach, ..) => self,

            (Walking { progress, .. }, Event::WayFound(way), _) => Walking { way, progress },
            (_, Event::WayFound(way), _) => Walking { way, progress: Progress::default() },
            (_, Event::WayLost, _) => Searching,
            (Walking { way, .. }, Event::WayEnded(place), Some(goal)) => match goal {
                _ if way.is_cut_off() => Unreachable { place },
                Goal::Tile(goal) => Arrived { goal, place },
                // The target has moved on.
                Goal::Entity(_) => Searching,
            },
            _ => self,
        }
    }
}

impl Order {
    #[inline]
    pub fn id(&self) -> OrderId {
        self.id
    }

    #[inline]
    pub fn goal(&self) -> Option<Goal> {
        self.goal
    }

    #[inline]
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Begins a new order, or withdraws this one. Repeating the one that stands changes nothing.
    pub fn give(&mut self, goal: Option<Goal>) {
        if goal != self.goal {
            let stage = if goal.is_some() { Stage::Searching } else { Stage::Idle };
            // Withdrawing an order is no news of what hinders the agent.
            let announced = self.announced.filter(|_| goal.is_none());
            *self = Self { id: OrderId(self.id.0.wrapping_add(1)), goal, stage, announced };
        }
    }

    #[inline]
    pub fn apply(&mut self, event: Event) {
        self.stage = self.stage.after(event, self.goal);
        if matches!(self.stage, Stage::Arrived { .. } | Stage::TargetLost) {
            self.goal = None;
        }
    }

    #[inline]
    pub fn progress_mut(&mut self) -> Option<&mut Progress> {
        if let Stage::Walking { progress, .. } = &mut self.stage { Some(progress) } else { None }
    }

    /// Whether its goal can't be reached, as far as it knows.
    #[inline]
    pub fn is_cut_off(&self) -> bool {
        match self.stage {
            Stage::Walking { way, .. } => way.is_cut_off(),
            stage => matches!(stage, Stage::Unreachable { .. }),
        }
    }

    /// Names its goal, or the one that it has reached, to tell those who share it. With none it is 0.
    #[inline]
    pub fn group(&self) -> u32 {
        let coordinate = |value: i32| (value.clamp(-1, (1 << 15) - 3) + 2) as u32;
        match (self.goal, &self.stage) {
            (Some(Goal::Entity(target)), _) => 1 << 31 | target.index_u32(),
            (Some(Goal::Tile(goal)), _) | (None, &Stage::Arrived { goal, .. }) => {
                coordinate(goal.x) << 15 | coordinate(goal.y)
            }
            (None, _) => 0,
        }
    }

    /// Whether it waits for [`Event::Free`].
    #[inline]
    pub fn is_held(&self) -> bool {
        matches!(self.stage, Stage::Hindered(_) | Stage::Suspended)
    }

    /// Whether a route of its own could be of use.
    #[inline]
    pub fn takes_routes(&self) -> bool {
        use Stage::*;
        matches!(
            self.stage,
            Searching | Walking { way: Way::Route { .. }, .. } | Unreachable { .. }
        )
    }

    /// The outcome that it has come to since this was last asked, if any.
    #[inline]
    pub fn take_news(&mut self) -> Option<Outcome> {
        let outcome = match (self.stage, self.goal) {
            (Stage::Arrived { .. }, _) => Some(Outcome::Arrived),
            (Stage::InReach, Some(Goal::Entity(target))) => Some(Outcome::Caught(target)),
            (Stage::Unreachable { .. }, _) => Some(Outcome::Failed(Failure::Unreachable)),
            (Stage::TargetLost, _) => Some(Outcome::Failed(Failure::TargetLost)),
            (Stage::Hindered(cause), _) => Some(Outcome::Failed(cause)),
            _ => None,
        };
        let known = std::mem::replace(&mut self.announced, outcome);
        outcome.filter(|_| outcome != known)
    }

    /// What the game sees. `is_coasting` says that it still walks the way of an earlier order.
    #[inline]
    pub fn state(&self, is_coasting: bool) -> AgentState {
        match self.stage {
            Stage::Idle => AgentState::Idle,
            Stage::Searching if is_coasting => AgentState::Moving,
            Stage::Searching => AgentState::Searching,
            Stage::Walking { progress, .. } if progress.is_waiting() => AgentState::Queueing,
            Stage::Walking { way, .. } if way.is_cut_off() => AgentState::Approaching,
            Stage::Walking { .. } => AgentState::Moving,
            Stage::Arrived { .. } => AgentState::Arrived,
            Stage::Unreachable { .. } => AgentState::Unreachable,
            Stage::InReach => AgentState::InReach,
            Stage::Suspended => AgentState::TargetDisabled,
            Stage::TargetLost => AgentState::TargetLost,
            Stage::Hindered(cause) => cause.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Event::*, *};

    const GO: Option<Goal> = Some(Goal::Tile(Tile::new(3, 2)));
    const CHASE: Option<Goal> = Some(Goal::Entity(Entity::PLACEHOLDER));
    const ALL_THE_WAY: Event = WayFound(Way::Route { cut_off: false });
    const PART_OF_THE_WAY: Event = WayFound(Way::Route { cut_off: true });
    const END: Event = WayEnded(Place { end: Vec2::ZERO, distance: 0.0 });
    const NO_ROOM: Event = Hindered(Failure::NoRoom);
    const EVENTS: [Event; 12] = [
        ALL_THE_WAY,
        PART_OF_THE_WAY,
        WayFound(Way::Straight),
        WayLost,
        END,
        Displaced,
        CameInReach,
        LeftReach,
        TargetDisabled,
        TargetGone,
        NO_ROOM,
        Free,
    ];

    /// The state after the events, and all that was announced on the way.
    fn life(goal: Option<Goal>, events: &[Event]) -> (AgentState, Vec<Outcome>) {
        let mut order = Order::default();
        order.give(goal);
        let news = events.iter().filter_map(|&event| {
            order.apply(event);
            order.take_news()
        });
        let news = news.collect();
        (order.state(false), news)
    }

    #[test]
    fn each_ending_is_announced_once() {
        let (caught, failed) = (Outcome::Caught(Entity::PLACEHOLDER), Outcome::Failed);
        assert_eq!(
            life(GO, &[ALL_THE_WAY, END, END, Free]),
            (AgentState::Arrived, vec![Outcome::Arrived])
        );
        assert_eq!(
            life(GO, &[PART_OF_THE_WAY, END, END, WayLost, ALL_THE_WAY, END]).1,
            [failed(Failure::Unreachable), Outcome::Arrived]
        );
        assert_eq!(
            life(CHASE, &[CameInReach, Displaced, WayLost, LeftReach, CameInReach]).1,
            [caught; 2]
        );
        assert_eq!(
            life(CHASE, &[NO_ROOM, NO_ROOM, TargetGone]).1,
            [Failure::NoRoom, Failure::TargetLost].map(failed)
        );
    }

    #[test]
    fn an_order_outlasts_what_hinders_or_suspends_it() {
        assert_eq!(life(GO, &[ALL_THE_WAY, NO_ROOM, END, Free]).0, AgentState::Searching);
        assert_eq!(life(GO, &[ALL_THE_WAY, END, NO_ROOM, Free]).0, AgentState::Idle);
        assert_eq!(
            life(CHASE, &[TargetDisabled, CameInReach]),
            (AgentState::TargetDisabled, vec![])
        );
        assert_eq!(life(CHASE, &[TargetDisabled, Free]).0, AgentState::Searching);
    }

    #[test]
    fn only_a_new_goal_or_one_that_was_reached_makes_a_new_order() {
        let mut order = Order::default();
        order.give(GO);
        let first = order.id();
        order.give(GO);
        [ALL_THE_WAY, END].into_iter().for_each(|event| order.apply(event));
        order.give(None);
        assert_eq!((order.id(), order.state(false)), (first, AgentState::Arrived));
        order.give(GO);
        assert_ne!(order.id(), first);
        assert_eq!((order.state(false), order.take_news()), (AgentState::Searching, None));
    }

    #[test]
    fn no_run_of_events_ends_an_order_falsely_or_loses_it() {
        for (goal, run) in
            [GO, CHASE].into_iter().flat_map(|goal| (0..12usize.pow(4)).map(move |run| (goal, run)))
        {
            let mut order = Order::default();
            order.give(goal);
            for event in [1, 12, 144, 1728].map(|digit| EVENTS[run / digit % 12]) {
                let before = order;
                order.apply(event);
                assert_eq!(order.id(), before.id());
                let walks = matches!(before.stage, Stage::Walking { .. });
                match order.take_news() {
                    Some(Outcome::Arrived) => {
                        assert!(event == END && walks && !before.is_cut_off() && goal == GO)
                    }
                    Some(Outcome::Failed(Failure::Unreachable)) => {
                        assert!(event == END && before.is_cut_off())
                    }
                    Some(Outcome::Failed(Failure::TargetLost)) => {
                        assert!(event == TargetGone && goal == CHASE)
                    }
                    _ => assert_eq!(order.goal(), before.goal(), "{before:?} lost to {event:?}"),
                }
            }
        }
    }
}
