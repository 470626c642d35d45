//! Sparks, dust and bubbles: the feedback for clicks, steps, hits and treasure.

use super::{Cell, Sheet, decals::Decals, depth};
use crate::{
    agents::Body,
    game::{
        Mode,
        play::{Happening, Score},
        view::{Pointer, View},
    },
    level::Terrain,
    rules::{CurrentLevel, Enemy, Grace, Player},
};
use bevy::prelude::*;
use std::f32::consts::TAU;

const SPARKLE: Cell = Cell(Sheet::Props, 0, 3);
const DUST: Cell = Cell(Sheet::Props, 4, 3);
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

    fn burst(position: Vec2, tint: Color) -> impl Iterator<Item = Self> {
        (0..7).map(move |spoke| {
            let velocity = Vec2::from_angle(spoke as f32 * TAU / 7.0 + 0.4) * 4.0;
            Self { velocity, life: 0.5, ..Self::at(position, SPARKLE, tint) }
        })
    }
}

pub(super) fn play(
    (real, time): (Res<Time<Real>>, Res<Time>),
    (level, score, grace): (Res<CurrentLevel>, Res<Score>, Res<Grace>),
    (mode, pointer, view): (Res<State<Mode>>, Res<Pointer>, Res<View>),
    mut happenings: MessageReader<Happening>,
    orcs: Query<&Body, With<Player>>,
    enemies: Query<&Body, With<Enemy>>,
    mut particles: Local<Vec<Particle>>,
    mut decals: ResMut<Decals>,
) {
    for happening in happenings.read() {
        let (at, tint, icon) = match *happening {
            Happening::Collected(at) => (at, Color::WHITE, Cell::TREASURE),
            Happening::Hit(at) => {
                (at - Vec2::Y * 0.4, Color::srgb(1.0, 0.3, 0.3), Cell::EMPTY_HEART)
            }
        };
        particles.extend(Particle::burst(at, tint).chain([Particle::rising(at, icon)]));
    }
    if let Some(at) = pointer.pressed.filter(|_| *mode.get() == Mode::Play) {
        particles.push(Particle::at(at, DUST, Color::WHITE));
    }
    let sight = view.visible();
    if time.elapsed_secs_wrapped() % FOOTFALL < time.delta_secs() {
        for body in orcs.iter().filter(|body| sight.contains(body.position())).take(40) {
            let tint = match level.terrain(body.tile()) {
                Some(Terrain::Road) => Color::srgb(1.0, 0.95, 0.85),
                Some(Terrain::Mud) => Color::srgb(0.5, 0.36, 0.26),
                Some(Terrain::Shallows) => Color::srgb(0.8, 1.0, 1.1),
                _ => Color::NONE,
            };
            if score.is_won() {
                let around = (Vec2::new(fastrand::f32(), fastrand::f32()) - 0.6) * 2.5;
                particles.push(Particle::at(body.position() + around, SPARKLE, Color::WHITE));
            } else if body.velocity().length() > 0.5 && tint != Color::NONE {
                particles.push(Particle {
                    depth: depth::GROUND_MARKS + 0.6,
                    ..Particle::at(body.position(), DUST, tint)
                });
            }
        }
    }
    if (0.01..WARNING).contains(&grace.remaining_secs()) {
        for body in enemies.iter().filter(|body| sight.contains(body.position())).take(60) {
            decals.add(Cell::ALERT, body.position() - Vec2::Y * 1.6, depth::AIR, Color::WHITE);
        }
    }

    let seconds = real.delta_secs().min(0.05);
    particles.retain_mut(|particle| {
        let (Cell(sheet, column, row), frames) = particle.look;
        let spent = particle.age / particle.life;
        let tint = particle.tint.with_alpha((3.0 - 3.0 * spent).min(1.0));
        let cell = Cell(sheet, column + (spent * frames as f32) as u32, row);
        decals.add(cell, particle.position, particle.depth, tint);
        particle.position += particle.velocity * (1.0 - spent) * seconds;
        particle.age += seconds;
        particle.age < particle.life
    });
}
