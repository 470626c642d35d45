//! The life of an order: its stages, and what leads from one to the next. Nothing here touches the
//! world.

use super::{AgentState, Failure, progress::Progress};
use crate::motion::{Aim, Shape};
use bevy::prelude::*;

/// An agent's latest order, and how far it has got.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Order {
    id: OrderId,
    /// `None` once the order is over or withdrawn.
    goal: Option<Destination>,
    stage: Stage,
    /// What the game was last told of this order.
    announced: Option<Outcome>,
}

/// Tells one order of an agent from the next, so that ending one never touches another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct OrderId(u32);

impl OrderId {
    pub fn number(self) -> u32 {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Destination {
    Place(Aim),
    Entity(Entity),
    /// Its post in a formation.
    Post,
    /// A stop of an itinerary that names no place, or none yet.
    Undecided,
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
        goal: Option<Aim>,
        place: Place,
    },
    /// It is as near as it can get, or with the group that is.
    Unreachable {
        place: Place,
    },
    /// It is within reach of its target, or at its post.
    InReach,
    /// It is on a link.
    Crossing,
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
    /// Its stop is over, wherever it is.
    Done(Place),
    /// It is on a link, until it is [`Free`](Self::Free).
    Crossing,
    /// It was teleported, resized, enabled again or given another profile.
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
    fn after(self, event: Event, goal: Option<Destination>) -> Self {
        use {
            Destination::{Entity, Post, Undecided},
            Stage::*,
        };
        let start = if goal.is_some() { Searching } else { Idle };
        match (self, event, goal) {
            (_, Event::Crossing, _) => Crossing,
            (_, Event::TargetGone, Some(Entity(_) | Undecided)) => TargetLost,
            (_, Event::Hindered(cause), _) => Hindered(cause),
            (_, Event::TargetDisabled, Some(Entity(_) | Undecided)) => Suspended,
            (_, Event::Done(place), Some(Undecided)) => Arrived { goal: None, place },
            (Hindered(_) | Suspended | Crossing, Event::Free, _) => start,
            (Hindered(_) | Suspended | Crossing, ..) => self,

            (Walking { .. } | Unreachable { .. } | Arrived { .. }, Event::Displaced, _) => start,
            (_, _, None) => self,
            (_, Event::CameInReach, Some(Entity(_) | Post)) => InReach,
            (InReach, Event::LeftReach, _) => Searching,
            (InReach, ..) => self,

            (Walking { progress, .. }, Event::WayFound(way), _) => Walking { way, progress },
            (_, Event::WayFound(way), _) => Walking { way, progress: Progress::default() },
            (_, Event::WayLost, _) => Searching,
            (Walking { way, .. }, Event::WayEnded(place), Some(goal)) => match goal {
                _ if way.is_cut_off() => Unreachable { place },
                Destination::Place(goal) => Arrived { goal: Some(goal), place },
                // The target has moved on.
                _ => Searching,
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
    pub fn goal(&self) -> Option<Destination> {
        self.goal
    }

    #[inline]
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Begins a new order, or withdraws this one. Repeating the one that stands changes nothing.
    pub fn give(&mut self, goal: Option<Destination>) {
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

    /// The place that it is to go to, or has reached.
    #[inline]
    pub fn aim(&self) -> Option<Aim> {
        match (self.goal, &self.stage) {
            (Some(Destination::Place(aim)), _) => Some(aim),
            (None, &Stage::Arrived { goal, .. }) => goal,
            _ => None,
        }
    }

    /// Names its target or its tile, to tell those who share it. With neither it is 0: any other
    /// place must be reached in person.
    #[inline]
    pub fn group(&self) -> u32 {
        let coordinate = |value: i32| (value.clamp(-1, (1 << 15) - 3) + 2) as u32;
        match (self.goal, self.aim()) {
            (Some(Destination::Entity(target)), _) => 1 << 31 | target.index_u32(),
            (_, Some(Aim { tile, shape: Shape::Tile, .. })) => {
                coordinate(tile.x) << 15 | coordinate(tile.y)
            }
            _ => 0,
        }
    }

    pub fn is_under_way(&self) -> bool {
        matches!(self.stage, Stage::Searching | Stage::Walking { .. } | Stage::Crossing)
    }

    /// Whether it waits for [`Event::Free`].
    #[inline]
    pub fn is_held(&self) -> bool {
        matches!(self.stage, Stage::Hindered(_) | Stage::Suspended | Stage::Crossing)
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
            (Stage::InReach, Some(Destination::Entity(target))) => Some(Outcome::Caught(target)),
            (Stage::Unreachable { .. }, _) => Some(Outcome::Failed(Failure::Unreachable)),
            (Stage::TargetLost, _) => Some(Outcome::Failed(Failure::TargetLost)),
            (Stage::Hindered(cause), _) => Some(Outcome::Failed(cause)),
            _ => None,
        };
        let known = std::mem::replace(&mut self.announced, outcome);
        outcome.filter(|_| outcome != known)
    }

    /// Has it announced once more that its goal can't be reached.
    pub fn retell_if_unreachable(&mut self) {
        self.announced.take_if(|told| *told == Outcome::Failed(Failure::Unreachable));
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
            Stage::InReach if self.goal == Some(Destination::Post) => AgentState::Arrived,
            Stage::InReach => AgentState::InReach,
            Stage::Crossing => AgentState::Crossing,
            Stage::Suspended => AgentState::TargetDisabled,
            Stage::TargetLost => AgentState::TargetLost,
            Stage::Hindered(cause) => cause.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Event::*, *};
    use crate::grid::{Floor, Tile};

    const GO: Option<Destination> = Some(Destination::Place(Aim {
        tile: Tile::new(3, 2),
        floor: Floor::GROUND,
        shape: Shape::Tile,
    }));
    const CHASE: Option<Destination> = Some(Destination::Entity(Entity::PLACEHOLDER));
    const ALL_THE_WAY: Event = WayFound(Way::Route { cut_off: false });
    const PART_OF_THE_WAY: Event = WayFound(Way::Route { cut_off: true });
    const END: Event = WayEnded(Place { end: Vec2::ZERO, distance: 0.0 });
    const NO_ROOM: Event = Hindered(Failure::NoRoom);
    const EVENTS: [Event; 13] = [
        Crossing,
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
    fn life(goal: Option<Destination>, events: &[Event]) -> (AgentState, Vec<Outcome>) {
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
            [GO, CHASE].into_iter().flat_map(|goal| (0..13usize.pow(4)).map(move |run| (goal, run)))
        {
            let mut order = Order::default();
            order.give(goal);
            for event in [1, 13, 169, 2197].map(|digit| EVENTS[run / digit % 13]) {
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
