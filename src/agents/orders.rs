//! Notices new, changed and withdrawn orders, and announces what became of them.

use super::{
    AgentState, Arrived, Body, Caught, Chase, Failed, Failure, InFormation, Itinerary, MoveTo,
    NavGrid, Navigator, Packs, Reached, Side, Solid,
    errands::{Conclusion, Errand},
    order::{Destination, Event, OrderId, Outcome},
    steering::Steering,
    targets::Targets,
};
use crate::{
    grid::{Location, Tile},
    search::Barrier,
};
use bevy::{
    ecs::{component::ComponentIdFor, entity_disabling::Disabled, query::Allow},
    prelude::*,
};

type Holders<'w, 's> = Query<
    'w,
    's,
    (
        Option<&'static MoveTo>,
        Has<Itinerary>,
        Option<&'static Chase>,
        Option<&'static mut Navigator>,
    ),
    Allow<Disabled>,
>;

/// An agent has one order at a time. Of those that are given together a `MoveTo` stands, and else an
/// `Itinerary`.
pub(super) fn take(
    inserted: On<Insert, (MoveTo, Itinerary, Chase)>,
    ids: (ComponentIdFor<MoveTo>, ComponentIdFor<Itinerary>),
    mut holders: Holders,
    mut commands: Commands,
) {
    let Ok((move_to, has_itinerary, chase, navigator)) = holders.get_mut(inserted.entity) else {
        return;
    };
    let is_new = |id| inserted.trigger().components.contains(&id);
    let (moves, travels) = (is_new(ids.0.get()), is_new(ids.1.get()));
    let goal = match (move_to.filter(|_| moves), chase.filter(|_| !travels)) {
        (Some(order), _) => Some(order.destination()),
        (None, chase) => chase.map(|order| Destination::Entity(order.target)),
    };
    if let Some((mut navigator, goal)) = navigator.zip(goal) {
        navigator.give(Some(goal));
    }
    let mut agent = commands.entity(inserted.entity);
    if move_to.is_some() && !moves {
        agent.try_remove::<MoveTo>();
    }
    if has_itinerary && (moves || !travels) {
        agent.try_remove::<Itinerary>();
    }
    if chase.is_some() && (moves || travels) {
        agent.try_remove::<Chase>();
    }
}

pub(super) fn drop_errand(
    removed: On<Remove, Itinerary>,
    mut errands: Query<&mut Errand, Allow<Disabled>>,
) {
    errands.get_mut(removed.entity).into_iter().for_each(|mut errand| *errand = default());
}

impl MoveTo {
    #[inline]
    fn destination(self) -> Destination {
        Destination::Place(Location::from(self.0).into())
    }
}

pub(super) fn read(
    (map, posts): (Res<NavGrid>, Res<super::posts::Posts>),
    mut packs: ResMut<Packs>,
    mut agents: Query<(
        (Entity, &Body, &mut Navigator, &mut Steering),
        (Option<&MoveTo>, Option<(&Itinerary, &Errand)>, Option<&Chase>, Has<InFormation>),
        (Option<&Side>, Has<Solid>),
    )>,
    targets: Targets,
) {
    packs.recount();
    for ((entity, body, mut navigator, steering), orders, (side, is_solid)) in &mut agents {
        let (steering, side) = (steering.into_inner(), side.map(|side| side.0));
        let barrier =
            if is_solid { side.map_or(Barrier::Shut, Barrier::OpenTo) } else { Barrier::Open };
        (steering.side, steering.barrier) = (side, barrier);
        let (mut pack, mut event) = (None, None);
        let goal = match orders {
            (Some(order), ..) => Some(order.destination()),
            (_, Some((_, errand)), ..) => {
                event = errand.event;
                errand.destination
            }
            (_, _, Some(&Chase { target, reach }), _) => {
                steering.reach = reach;
                match packs.join(target, body, steering, |it| targets.locate(&map, it)) {
                    Ok(_) if reach.is_nan() => {
                        event = Some(Event::Hindered(Failure::InvalidTarget))
                    }
                    Ok(index) => pack = Some(index),
                    Err(cause) => event = Some(cause),
                }
                Some(Destination::Entity(target))
            }
            (.., is_member) => {
                (is_member && posts.0.contains_key(&entity)).then_some(Destination::Post)
            }
        };
        steering.pack = pack;
        if pack.is_none() {
            steering.reach = 0.0;
        }
        if steering.goal != goal || event.is_some() {
            (steering.goal, steering.coasting) = (goal, 0);
        }
        if steering.coasting > 0 {
            continue;
        }
        navigator.give(goal);
        let event = match (event, body.fault) {
            _ if body.is_crossing => Event::Crossing,
            (Some(Event::TargetGone), _) => Event::TargetGone,
            (_, Some(cause)) => Event::Hindered(cause),
            (Some(event), _) => event,
            _ if navigator.order.is_held() => Event::Free,
            _ => continue,
        };
        navigator.apply(event);
    }
}

/// What became of an order in this tick.
pub(super) struct News {
    pub entity: Entity,
    pub order: OrderId,
    pub outcome: Outcome,
    pub tile: Tile,
}

/// Removes all the orders that are over before telling anyone, so that an observer can give any
/// agent its next.
pub(super) fn announce(news: Vec<News>) -> impl Command {
    move |world: &mut World| {
        let conclusions: Vec<_> = news.iter().map(|news| conclude(world, news)).collect();
        for (News { entity, outcome, tile, .. }, (reached, is_told)) in
            news.into_iter().zip(conclusions)
        {
            // An observer's commands may have despawned it.
            let is_there = |world: &mut World| {
                world.flush();
                world.get_entity(entity).is_ok()
            };
            if let Some(goal) = reached.filter(|_| is_there(world)) {
                world.trigger(Reached { entity, goal });
            }
            match outcome {
                _ if !is_told || !is_there(world) => {}
                Outcome::Arrived => world.trigger(Arrived { entity, tile }),
                Outcome::Caught(target) => world.trigger(Caught { entity, target }),
                Outcome::Failed(cause) => world.trigger(Failed { entity, cause }),
            }
        }
    }
}

/// Ends an order, or moves it on. Returns the stop that was reached, and whether the game is to be
/// told of the outcome itself.
fn conclude(world: &mut World, news: &News) -> (Option<super::Goal>, bool) {
    let Ok(mut agent) = world.get_entity_mut(news.entity) else { return (None, false) };
    if agent.get::<Navigator>().is_none_or(|now| now.order.id() != news.order) {
        return (None, true);
    }
    let Ok((mut itinerary, mut errand, mut state)) =
        agent.get_components_mut::<(&mut Itinerary, &mut Errand, &mut AgentState)>()
    else {
        match news.outcome {
            Outcome::Arrived => _ = agent.remove::<MoveTo>(),
            Outcome::Failed(Failure::TargetLost) => _ = agent.remove::<Chase>(),
            _ => {}
        }
        return (None, true);
    };
    let reached = match errand.conclude(&mut itinerary, news.outcome) {
        Conclusion::None => return (None, news.outcome != Outcome::Arrived),
        Conclusion::Silent => None,
        Conclusion::Ended(reached) => reached,
    };
    let is_over = itinerary.stops.is_empty();
    match is_over {
        true => _ = agent.remove::<Itinerary>(),
        false => *state = AgentState::Searching,
    }
    (reached, is_over || news.outcome != Outcome::Arrived)
}
