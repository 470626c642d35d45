//! Gives units their sprites, and animates them.

use super::{Art, Cell, Sheet, depth};
use crate::{
    agents::{AgentState, Body, Chase, NavGrid},
    game::{
        play::{Score, Switches, Verdict},
        view::View,
    },
    grid::Tile,
    level::{MarkerKind, Terrain},
    rules::{CurrentLevel, Home},
};
use bevy::{prelude::*, sprite::Anchor};

/// The first column of each cycle, and its number of frames.
const IDLE: (u32, u32) = (0, 4);
const WALK: (u32, u32) = (4, 6);
const SWING: (u32, u32) = (10, 2);
/// The rows of a unit's sheet.
const FACINGS: [Vec2; 4] = [Vec2::Y, Vec2::NEG_Y, Vec2::NEG_X, Vec2::X];
/// Below this many tiles a second, a unit is only being nudged.
const STROLL: f32 = 0.5;

#[derive(Component)]
pub(super) struct Pose {
    facing: usize,
    /// The frames played so far.
    frames: f32,
    /// Its velocity, smoothed so that a crowd's shuffling doesn't spin it.
    velocity: Vec2,
}

fn sheet_of(kind: MarkerKind) -> (Sheet, Anchor) {
    match kind {
        MarkerKind::Player => (Sheet::Orc, Anchor(Vec2::new(0.0, -6.0 / 24.0))),
        MarkerKind::Enemy => (Sheet::Knight, Anchor(Vec2::new(0.0, -6.0 / 24.0))),
        MarkerKind::Ogre => (Sheet::Ogre, Anchor(Vec2::new(0.0, -10.0 / 48.0))),
        MarkerKind::Treasure => (Sheet::Props, Anchor::CENTER),
    }
}

pub(super) fn dress(
    art: Res<Art>,
    new: Query<(Entity, &Home), Without<Pose>>,
    mut commands: Commands,
) {
    for (entity, home) in &new {
        let (sheet, anchor) = sheet_of(home.kind);
        let pose = Pose { facing: 0, frames: fastrand::f32() * 24.0, velocity: Vec2::ZERO };
        commands.entity(entity).try_insert((art.sprite(Cell(sheet, 0, 0)), anchor, pose));
    }
}

pub(super) fn animate(
    time: Res<Time>,
    (view, grid, level): (Res<View>, Res<NavGrid>, Res<CurrentLevel>),
    score: Res<Score>,
    switches: Res<Switches>,
    bodies: Query<&Body>,
    mut units: Query<(
        &Home,
        Option<(&Body, &AgentState)>,
        Option<&Chase>,
        &mut Pose,
        &mut Sprite,
        &mut Transform,
    )>,
) {
    let (seconds, sight) = (time.delta_secs(), view.visible().inflate(4.0));
    let smoothing = 1.0 - (-25.0 * seconds).exp();
    // From afar the orcs and the treasure stay large enough to find, and the enemies to notice.
    let magnified = |least: f32| {
        Vec2::splat((least * view.pixels_per_point() / view.zoom()).max(1.0)).extend(1.0)
    };
    let (prize_scale, enemy_scale) = (magnified(0.66), magnified(0.25));

    for (home, agent, chase, mut pose, mut sprite, mut transform) in &mut units {
        let point = grid.from_world(transform.translation.xy());
        if !sight.contains(point) {
            continue;
        }
        let is_orc = home.kind == MarkerKind::Player;
        let (mut cycle, mut rate) = ((0, 8), 7.0);
        if let Some((body, state)) = agent {
            pose.velocity = pose.velocity.lerp(body.velocity(), smoothing);
            let speed = pose.velocity.length();
            let mut looks = if speed > STROLL { pose.velocity / speed } else { Vec2::ZERO };
            (cycle, rate) = if speed > STROLL { (WALK, 5.0 + 1.7 * speed) } else { (IDLE, 4.0) };
            if let (AgentState::InReach, Some(prey)) =
                (state, chase.and_then(|chase| bodies.get(chase.target).ok()))
            {
                (cycle, rate, looks) = (SWING, 5.0, (prey.position() - point).normalize_or_zero());
            }
            if is_orc && score.is_won() {
                (cycle, rate, looks) = (SWING, 5.0, Vec2::Y);
            }
            // It turns only for a clearly better facing, so a diagonal doesn't flicker.
            let best = (0..4)
                .max_by(|&a, &b| FACINGS[a].dot(looks).total_cmp(&FACINGS[b].dot(looks)))
                .unwrap_or(0);
            if FACINGS[best].dot(looks) > FACINGS[pose.facing].dot(looks) + 0.2 {
                pose.facing = best;
            }
        }
        // Every cycle's length divides 24.
        pose.frames = (pose.frames + rate * seconds) % 24.0;
        let cell =
            Cell(sheet_of(home.kind).0, cycle.0 + pose.frames as u32 % cycle.1, pose.facing as u32);
        if sprite.rect != Some(cell.rect()) {
            sprite.rect = Some(cell.rect());
        }
        if is_orc {
            sprite.color = orc_tint(&score, &switches);
        }
        let scale = if is_orc || agent.is_none() { prize_scale } else { enemy_scale };
        // What the player must find shows through a crown that would hide it.
        let is_tree = |point: Vec2| level.terrain(Tile::containing(point)) == Some(Terrain::Tree);
        let shows_through = (is_orc || agent.is_none())
            && [-0.4, 0.4].into_iter().any(|x| is_tree(point + Vec2::new(x, 1.0)));
        let row = point.y + if shows_through { 2.0 } else { 0.0 };
        let translation = transform.translation.with_z(depth::standing(row));
        transform.set_if_neq(Transform { translation, scale, ..*transform });
    }
}

fn orc_tint(score: &Score, switches: &Switches) -> Color {
    match score.verdict {
        Some(Verdict::Lost) => Color::srgb(0.55, 0.5, 0.6),
        None if score.recovering % 0.24 > 0.12 => Color::srgb(1.6, 0.45, 0.45),
        _ if switches.shielded => Color::srgb(1.25, 1.2, 0.95),
        _ => Color::WHITE,
    }
}
