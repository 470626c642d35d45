//! Sparks, dust and bubbles: the feedback for clicks, steps, hits and treasure.

use super::{Cell, decals::Decals, depth, units::THRONG};
use crate::{
    agents::{Body, NavGrid},
    game::{
        Mode,
        play::{KnockedOut, Score, Switches},
        view::View,
    },
    level::Look,
    rules::{Alertness, CurrentLevel, Deed, Enemy, Grace, Happening, Lookout, Player},
};
use bevy::prelude::*;
use std::f32::consts::TAU;

/// The most bubbles or arrows of one kind.
const MOST_SIGNS: usize = 60;
/// The seconds between an orc's puffs of dust.
const FOOTFALL: f32 = 0.16;
/// The enemies are alert for this many seconds before they set off.
const WARNING: f32 = 0.9;

pub(super) struct Particle {
    /// Its first frame, and the number of frames.
    look: (Cell, u32),
    position: Vec2,
    velocity: Vec2,
    tint: Color,
    depth: f32,
    age: f32,
    life: f32,
}

impl Particle {
    fn at(position: Vec2, cell: Cell, tint: Color) -> Self {
        Self {
            look: (cell, 4),
            position,
            velocity: Vec2::ZERO,
            tint,
            depth: depth::AIR,
            age: 0.0,
            life: 0.4,
        }
    }

    fn rising(position: Vec2, icon: Cell) -> Self {
        Self {
            look: (icon, 1),
            velocity: Vec2::NEG_Y * 4.0,
            life: 0.8,
            ..Self::at(position, icon, Color::WHITE)
        }
    }

    fn burst(position: Vec2, cell: Cell, tint: Color) -> impl Iterator<Item = Self> {
        (0..7).map(move |spoke| {
            let velocity = Vec2::from_angle(spoke as f32 * TAU / 7.0 + 0.4) * 4.0;
            Self { velocity, life: 0.5, ..Self::at(position, cell, tint) }
        })
    }
}

pub(super) fn play(
    (real, time): (Res<Time<Real>>, Res<Time>),
    (level, score, view): (Res<CurrentLevel>, Res<Score>, Res<View>),
    mut happenings: MessageReader<Happening>,
    orcs: Query<&Body, With<Player>>,
    mut particles: Local<Vec<Particle>>,
    mut decals: ResMut<Decals>,
) {
    for &Happening(deed, at) in happenings.read() {
        let (white, red) = (Color::WHITE, Color::srgb(1.0, 0.3, 0.3));
        let (burst, other) = match deed {
            Deed::Collected => (Some((Cell::SPARKLE, white)), Particle::rising(at, Cell::TREASURE)),
            Deed::Unlocked => (Some((Cell::SPARKLE, white)), Particle::rising(at, Cell::KEY_ICON)),
            Deed::Hit => (
                Some((Cell::SPARKLE, red)),
                Particle::rising(at - Vec2::Y * 0.4, Cell::EMPTY_HEART),
            ),
            Deed::KnockedOut => (Some((Cell::SPARKLE, white)), Particle::at(at, Cell::DUST, white)),
            Deed::Broken => (
                Some((Cell::CHIPS, white)),
                Particle {
                    look: (Cell::SPLINTERS, 1),
                    depth: depth::GROUND_MARKS,
                    life: 8.0,
                    ..Particle::at(at, Cell::CHIPS, white)
                },
            ),
            Deed::Chopped => (None, Particle::at(at, Cell::CHIPS, white)),
            Deed::Ordered | Deed::Built | Deed::Descended => {
                (None, Particle::at(at, Cell::DUST, white))
            }
            Deed::Refused | Deed::Spotted | Deed::Won | Deed::Lost => continue,
        };
        particles
            .extend(burst.into_iter().flat_map(|(cell, tint)| Particle::burst(at, cell, tint)));
        particles.push(other);
    }
    let sight = view.visible();
    if time.elapsed_secs_wrapped() % FOOTFALL < time.delta_secs() {
        for body in orcs.iter().filter(|body| sight.contains(body.position())).take(40) {
            let tint = match level.terrain_kind(body.tile()).map(|kind| kind.look) {
                Some(Look::Road) => Color::srgb(1.0, 0.95, 0.85),
                Some(Look::Mud) => Color::srgb(0.5, 0.36, 0.26),
                Some(Look::Shallows) => Color::srgb(0.8, 1.0, 1.1),
                _ => Color::NONE,
            };
            if score.is_won() {
                let around = (Vec2::new(fastrand::f32(), fastrand::f32()) - 0.6) * 2.5;
                particles.push(Particle::at(body.position() + around, Cell::SPARKLE, Color::WHITE));
            } else if body.velocity().length() > 0.5 && tint != Color::NONE {
                particles.push(Particle {
                    depth: depth::GROUND_MARKS + 0.6,
                    ..Particle::at(body.position(), Cell::DUST, tint)
                });
            }
        }
    }

    let seconds = real.delta_secs().min(0.05);
    particles.retain_mut(|particle| {
        let (first, frames) = particle.look;
        let spent = particle.age / particle.life;
        let tint = particle.tint.with_alpha((3.0 - 3.0 * spent).min(1.0));
        let cell = first.frame((spent * frames as f32) as u32);
        decals.add(cell, particle.position, particle.depth, tint);
        particle.position += particle.velocity * (1.0 - spent) * seconds;
        particle.age += seconds;
        particle.age < particle.life
    });
}

/// The signs over units' heads: what an enemy has noticed, who is knocked out, and where the orcs are.
pub(super) fn signal(
    (time, view, map): (Res<Time<Real>>, Res<View>, Res<NavGrid>),
    (grace, switches, mode): (Res<Grace>, Res<Switches>, Res<State<Mode>>),
    orcs: Query<&Transform, With<Player>>,
    enemies: Query<(), With<Enemy>>,
    hunters: Query<&Transform, (With<Enemy>, Without<Lookout>)>,
    lookouts: Query<(&Transform, &Lookout), Without<KnockedOut>>,
    sleepers: Query<(&Transform, &KnockedOut)>,
    mut decals: ResMut<Decals>,
) {
    let (sight, clock) = (view.visible().inflate(2.0), time.elapsed_secs_wrapped());
    let mut sign =
        |places: &mut dyn Iterator<Item = (&Transform, Cell)>, height: f32, scale: f32| {
            let points = places.map(|(place, cell)| (map.from_world(place.translation.xy()), cell));
            for (point, cell) in points.filter(|it| sight.contains(it.0)).take(MOST_SIGNS) {
                decals.add_scaled(cell, point - Vec2::Y * height, depth::AIR, Color::WHITE, scale);
            }
        };
    if (0.01..WARNING).contains(&grace.remaining_secs()) {
        sign(&mut hunters.iter().map(|place| (place, Cell::ALERT)), 1.6, 1.0);
    }
    let bubble = |lookout: &Lookout| match lookout.alertness {
        Alertness::Calm => None,
        Alertness::Startled(..) | Alertness::Chasing(..) => Some(Cell::ALERT),
        Alertness::Searching(_) | Alertness::Looking => Some(Cell::QUESTION),
    };
    sign(
        &mut lookouts.iter().filter_map(|(place, lookout)| Some((place, bubble(lookout)?))),
        1.6,
        1.0,
    );
    // The stars flicker just before it comes round.
    let asleep = sleepers.iter().filter(|(_, left)| left.0 > 2.5 || left.0 % 0.3 > 0.15);
    sign(
        &mut asleep.map(|(place, _)| (place, Cell::DIZZINESS.frame((clock * 8.0) as u32 % 4))),
        0.7,
        1.0,
    );
    if (switches.waiting && *mode.get() == Mode::Play && orcs.iter().len() == 1)
        || enemies.iter().len() >= THRONG
    {
        // From afar it keeps its size on screen.
        let scale = (2.0 * view.pixels_per_point() / view.zoom()).floor().max(1.0);
        let height = 1.2 + scale * (0.5 + 0.15 * (clock * 6.0).sin());
        sign(&mut orcs.iter().map(|place| (place, Cell::ARROW)), height, scale);
    }
}
