//! Turns the first stop of an itinerary into a place to walk to, and moves on to the next.

use super::{
    Body, Failure, Goal, Itinerary, NavGrid, Navigator, Searches,
    choices::{self, Choice},
    movement::HasStepped,
    order::{Destination, Event, Outcome, Place},
    searches::Pending,
    targets::{Target, Targets},
};
use crate::{
    grid::{Floor, Grid, Tile},
    jobs::Priority,
    motion::{Aim, Shape, Size},
};
use bevy::{ecs::change_detection::Tick, prelude::*};

/// After a stop that failed, a patrol rests for this many seconds, in case they all do.
const REST: f32 = 0.5;
/// One that flees thinks again when the threat has moved this many tiles.
const THREAT_MOVES: f32 = 1.5;
/// An entity's tiles are at most this many a side.
const LARGEST_BUILDING: u16 = 9;

/// The work on an itinerary's first stop.
#[derive(Component, Default)]
#[component(storage = "SparseSet")]
pub(super) struct Errand {
    stop: Option<Goal>,
    /// When the itinerary was last seen to change.
    edited: Tick,
    /// What the agent is to do now, and what ends or hinders that.
    pub destination: Option<Destination>,
    pub event: Option<Event>,
    choice: Option<Choice>,
    /// The goal that it stands for, in a choice of the nearest.
    chosen: Option<Goal>,
    pending: Option<Pending<Option<Choice>>>,
    /// The map's revision and the body's displacements as of the last choice, and any threats.
    basis: (u64, u8),
    threats: Vec<Target>,
    /// Whether it has fled as far as it can, and that was not far enough.
    is_cornered: bool,
    /// The seconds that it has been at this stop. It is below 0 while a patrol rests.
    age: f32,
}

struct Scene<'a, 'w, 's> {
    map: &'a NavGrid,
    targets: &'a Targets<'w, 's>,
    entity: Entity,
    body: &'a Body,
    navigator: &'a Navigator,
}

pub(super) fn decide(
    (map, time, has_stepped): (Res<NavGrid>, Res<Time>, Res<HasStepped>),
    mut searches: ResMut<Searches>,
    targets: Targets,
    mut agents: Query<(Entity, Ref<Itinerary>, &mut Errand, &Body, &mut Navigator)>,
    mut commands: Commands,
) {
    for (entity, itinerary, errand, body, mut navigator) in &mut agents {
        let (errand, stop) = (errand.into_inner(), itinerary.stops.front());
        errand.age += has_stepped.seconds(&time);
        if errand.age < 0.0 && itinerary.repeats {
            continue;
        }
        if errand.stop.is_none() || errand.edited != itinerary.last_changed() {
            if errand.stop.as_ref() != stop {
                *errand = Errand { stop: stop.cloned(), ..default() };
            }
            errand.edited = itinerary.last_changed();
            // A stop that has already failed is passed over now that another follows it.
            if itinerary.stops.len() > 1 {
                navigator.order.retell_if_unreachable();
            }
        }
        if let Some(choice) = searches.collect(&mut errand.pending) {
            let goals = if let Some(Goal::Nearest(goals)) = stop { &goals[..] } else { &[] };
            errand.chosen = choice.and_then(|choice| places(goals).nth(choice.index)).cloned();
            errand.choice = choice;
        }
        let scene = Scene { map: &map, targets: &targets, entity, body, navigator: &navigator };
        let next = match stop {
            Some(stop) => errand.follow(stop, &scene, &mut searches),
            None => {
                commands.entity(entity).try_remove::<Itinerary>();
                Ok(None)
            }
        };
        (errand.destination, errand.event) =
            (next.unwrap_or(Some(Destination::Undecided)), next.err());
    }
}

impl Errand {
    fn follow(
        &mut self,
        stop: &Goal,
        scene: &Scene,
        searches: &mut Searches,
    ) -> Result<Option<Destination>, Event> {
        let Scene { map, body, navigator, .. } = *scene;
        let done = Event::Done(Place { end: body.position, distance: 0.0 });
        let is_repathing = navigator.request.is_some() && navigator.question().is_some();
        let is_spoiled = self.basis.1 != body.displacements
            || (self.basis.0 != map.revision()
                && (navigator.is_cut_off() || is_repathing || self.is_cornered));
        let may_ask = self.pending.is_none() && body.is_placed();
        let chooser = || choices::Chooser::of(map, body);
        let mut ask = |errand: &mut Self, choice: choices::Work| {
            errand.basis = (map.revision(), body.displacements);
            errand.pending = Some(searches.search(Priority::Order, 0, choice));
        };
        let aim = match *stop {
            Goal::Wait(seconds) => return if self.age < seconds { Ok(None) } else { Err(done) },
            Goal::Nearest(ref goals) => {
                let aim = self.chosen.as_ref().and_then(|goal| scene.aim(goal).ok());
                if may_ask && (aim.is_none() || is_spoiled) {
                    let aims = places(goals).enumerate().map(|(n, goal)| Ok((n, scene.aim(goal)?)));
                    let valid = those_found(aims)?;
                    ask(self, Box::pin(chooser().nearest(valid)));
                }
                aim
            }
            Goal::Around(home, range) => {
                if may_ask && (self.choice.is_none() || is_spoiled) {
                    let seed =
                        scene.entity.to_bits() ^ u64::from(navigator.order.id().number()) << 32;
                    ask(self, Box::pin(chooser().around(home, range, seed)));
                }
                self.choice.map(|choice| choice.aim)
            }
            Goal::AwayFrom(_, distance) if distance.is_nan() => {
                return Err(Event::Hindered(Failure::InvalidTarget));
            }
            Goal::AwayFrom(ref threats, distance) => {
                let threats = those_found(threats.iter().map(|&it| scene.targets.locate(map, it)))?;
                let apart = |threat: &Target, (floor, point): (Floor, Vec2)| {
                    (threat.floor == floor).then(|| threat.position.distance(point))
                };
                if threats.iter().all(|threat| apart(threat, body.whereabouts()) >= Some(distance))
                {
                    return Err(done);
                }
                let has_moved = |(now, then): (&Target, &Target)| {
                    apart(now, (then.floor, then.position)).is_none_or(|tiles| tiles > THREAT_MOVES)
                };
                let is_news = threats.len() != self.threats.len()
                    || threats.iter().zip(&self.threats).any(has_moved);
                if may_ask && (self.choice.is_none() || is_news || is_spoiled) {
                    self.choice.take_if(|_| std::mem::take(&mut self.is_cornered));
                    self.threats.clone_from(&threats);
                    ask(self, Box::pin(chooser().refuge(threats, distance)));
                }
                (!self.is_cornered).then_some(()).ok_or(Event::Hindered(Failure::Unreachable))?;
                self.choice.map(|choice| choice.aim)
            }
            _ => Some(scene.aim(stop)?),
        };
        Ok(Some(aim.map_or(Destination::Undecided, Destination::Place)))
    }

    /// Takes in what became of the stop.
    pub fn conclude(&mut self, itinerary: &mut Itinerary, outcome: Outcome) -> Conclusion {
        let Some(stop) = self.stop.as_ref().filter(|&it| itinerary.stops.front() == Some(it))
        else {
            return Conclusion::None;
        };
        let reached = match (outcome, self.choice) {
            (Outcome::Arrived, Some(Choice { falls_short: true, .. })) if self.event.is_none() => {
                self.is_cornered = true;
                return Conclusion::Silent;
            }
            (Outcome::Arrived, _) => Some(self.chosen.as_ref().unwrap_or(stop).clone()),
            (Outcome::Failed(Failure::TargetLost), ..) => None,
            (Outcome::Failed(Failure::Unreachable), ..) if itinerary.stops.len() > 1 => None,
            _ => return Conclusion::None,
        };
        let done = itinerary.stops.pop_front();
        if itinerary.repeats && outcome != Outcome::Failed(Failure::TargetLost) {
            itinerary.stops.extend(done);
        }
        *self = match outcome == Outcome::Failed(Failure::Unreachable) {
            true => {
                Self { age: -REST, destination: self.destination, event: self.event, ..default() }
            }
            false => default(),
        };
        Conclusion::Ended(reached)
    }
}

/// What an outcome means for an itinerary.
pub(super) enum Conclusion {
    /// Nothing: the game is told of it as it is.
    None,
    /// The game is not to be told.
    Silent,
    /// A stop is over, and was reached or not.
    Ended(Option<Goal>),
}

/// What could be found of several things, or why none could.
fn those_found<T>(things: impl Iterator<Item = Result<T, Event>>) -> Result<Vec<T>, Event> {
    let (mut found, mut cause) = (Vec::new(), Event::TargetGone);
    for thing in things {
        match thing {
            Ok(thing) => found.push(thing),
            Err(Event::TargetGone) => {}
            Err(other) => cause = other,
        }
    }
    if found.is_empty() { Err(cause) } else { Ok(found) }
}

/// The goals to choose among, with those of any [`Goal::Nearest`] within.
fn places(goals: &[Goal]) -> Box<dyn Iterator<Item = &Goal> + '_> {
    Box::new(goals.iter().flat_map(|goal| {
        let inner = if let Goal::Nearest(inner) = goal { Some(places(inner)) } else { None };
        inner.is_none().then_some(goal).into_iter().chain(inner.into_iter().flatten())
    }))
}

impl Scene<'_, '_, '_> {
    /// The place that a goal names, if it is of a kind that names one.
    fn aim(&self, goal: &Goal) -> Result<Aim, Event> {
        let side = |tiles: u32| tiles.clamp(1, Grid::MAX_SIDE) as u16;
        match *goal {
            Goal::Tile(at) => Ok(at.into()),
            Goal::Point(floor, point) if point.is_finite() => Ok(Aim::point(floor, point)),
            Goal::Beside(at, size) => {
                Ok(Aim { shape: Shape::Beside(side(size.x), side(size.y)), ..at.into() })
            }
            Goal::BesideEntity(entity) => Ok(self.beside(self.targets.locate(self.map, entity)?)),
            _ => Err(Event::Hindered(Failure::InvalidTarget)),
        }
    }

    fn beside(&self, Target { floor, position, radius, .. }: Target) -> Aim {
        let (grid, size) = (self.map.under_on(self.body, floor), Size::new(radius));
        let (corner, span) = (size.block_around(position), u16::from(size.span()));
        let square = |side: u16| {
            let back = -i32::from(side - span) / 2;
            Aim { tile: corner.offset(back, back), floor, shape: Shape::Beside(side, side) }
        };
        let is_exposed =
            |aim: &Aim| aim.blocks(Size::new(0.0), grid).any(|it: Tile| grid.is_open(it));
        (span..=LARGEST_BUILDING).step_by(2).map(square).find(is_exposed).unwrap_or(square(span))
    }
}
