//! Turns clicks into selections and orders.

use super::Switches;
use crate::{
    agents::{Body, Goal, Itinerary, MoveTo},
    game::view::{Keys, Pointer, View},
    grid::Tile,
    rules::{Deed, Happening, Player, Selected},
};
use bevy::prelude::*;

/// A press that moves this many points is a drag.
const DRAG: f32 = 8.0;
/// A press that stays put for this many seconds starts to steer.
const HOLD: f32 = 0.3;
/// From an orc's position to the middle of its picture, and the radius that a click may miss by.
const TORSO: Vec2 = Vec2::new(0.0, -0.3);
const TORSO_RADIUS: f32 = 0.55;

/// What the held button is doing.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Gesture {
    /// Nothing.
    #[default]
    None,
    /// With several orcs, a press may still become a click, a hold or a drag.
    Undecided {
        /// The point in tiles at which it went down.
        at: Vec2,
        /// The time at which it did.
        since: f32,
    },
    /// The selection heads for the pointer.
    Steering {
        /// The tile last ordered to.
        goal: Tile,
        /// The time at which the button went down.
        since: f32,
    },
    /// A box is being drawn from this point in tiles.
    Boxing(Vec2),
}

pub(super) fn point_and_click(
    time: Res<Time<Real>>,
    view: Res<View>,
    pointer: Res<Pointer>,
    keys: Keys,
    (mut gesture, mut switches): (ResMut<Gesture>, ResMut<Switches>),
    orcs: Query<(Entity, &Body), With<Player>>,
    mut selection: Query<(Entity, Option<&mut Itinerary>, Option<&MoveTo>), With<Selected>>,
    mut commands: Commands,
) {
    let (now, screen) = (time.elapsed_secs(), pointer.screen.unwrap_or_default());
    let (mut goal, mut picked) = (pointer.right_clicked.map(Tile::containing), None);
    let was_steering = matches!(*gesture, Gesture::Steering { .. }) && pointer.pressed.is_none();
    match (pointer.pressed, orcs.iter().len()) {
        (Some(at), 0 | 1) => {
            goal = Some(Tile::containing(at));
            *gesture = if keys.shift() {
                Gesture::None
            } else {
                Gesture::Steering { goal: Tile::containing(at), since: now }
            };
        }
        (Some(at), _) => *gesture = Gesture::Undecided { at, since: now },
        (None, _) => {}
    }
    if let Some(point) = pointer.point {
        if let Gesture::Undecided { at, since } = *gesture {
            let miss = |body: &Body| (body.position() + TORSO).distance(at);
            let nearest = orcs.iter().min_by(|a, b| miss(a.1).total_cmp(&miss(b.1)));
            let clicked = nearest.filter(|(_, body)| miss(body) < TORSO_RADIUS);
            if view.to_screen(at).distance(screen) > DRAG.max(view.tile_size() / 2.0) {
                *gesture = Gesture::Boxing(at);
            } else if let Some((orc, _)) = clicked {
                picked = pointer.released.then(|| vec![orc]);
            } else if pointer.released || (now - since > HOLD && !keys.shift()) {
                goal = Some(Tile::containing(at));
                *gesture = Gesture::Steering { goal: Tile::containing(at), since };
            }
        }
        match *gesture {
            // A click's goal must not slip as the hand or the camera moves on.
            Gesture::Steering { goal: last, since }
                if pointer.held && now - since > HOLD / 2.0 && Some(last) != pointer.tile() =>
            {
                goal = pointer.tile();
                *gesture = Gesture::Steering { goal: Tile::containing(point), since };
            }
            Gesture::Boxing(from) if pointer.released => {
                let area = Rect::from_corners(from, point).inflate(0.3);
                let inside = orcs.iter().filter(|(_, body)| area.contains(body.position() + TORSO));
                picked = Some(inside.map(|(orc, _)| orc).collect());
            }
            _ => {}
        }
    }
    if !pointer.held {
        *gesture = Gesture::None;
    }

    if let Some(picked) = picked.filter(|picked| !picked.is_empty()) {
        for (orc, _) in &orcs {
            if picked.contains(&orc) {
                commands.entity(orc).insert(Selected);
            } else if !keys.shift() {
                commands.entity(orc).remove::<Selected>();
            }
        }
    }
    let Some(goal) = goal else { return };
    switches.begin();
    if !was_steering {
        commands.write_message(Happening(Deed::Ordered, goal.centre()));
    }
    for (orc, itinerary, order) in &mut selection {
        match (itinerary, order) {
            (Some(mut itinerary), _) if keys.shift() => itinerary.stops.push_back(goal.into()),
            (_, Some(&MoveTo(first))) if keys.shift() => {
                commands.entity(orc).insert(Itinerary::to(first).then(goal));
            }
            _ => _ = commands.entity(orc).insert(MoveTo(goal)),
        }
    }
}

/// The tiles that an orc has been sent to, the next one first.
pub fn stops(order: Option<&MoveTo>, itinerary: Option<&Itinerary>) -> impl Iterator<Item = Tile> {
    let queued = itinerary.into_iter().flat_map(|itinerary| &itinerary.stops);
    let queued =
        queued.filter_map(|stop| if let Goal::Tile(at) = stop { Some(at.tile) } else { None });
    order.map(|order| order.0).into_iter().chain(queued)
}

/// All orcs are selected at the start, and whenever the selected ones are gone.
pub(super) fn keep_a_selection(
    orcs: Query<Entity, With<Player>>,
    selection: Query<(), With<Selected>>,
    mut commands: Commands,
) {
    if selection.is_empty() {
        orcs.iter().for_each(|orc| _ = commands.entity(orc).insert(Selected));
    }
}
