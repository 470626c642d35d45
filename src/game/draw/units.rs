//! Gives units their sprites, and animates them.

use super::{Art, Cell, Sheet, depth};
use crate::{
    agents::{AgentState, Body, Chase, Crossing, NavGrid},
    game::{
        play::{Score, Switches, Verdict},
        view::View,
    },
    grid::Tile,
    level::{Look, Role},
    rules::{CurrentLevel, Enemy, Home, Intent, Lookout, PLACEMENT},
};
use bevy::{prelude::*, sprite::Anchor};
use std::f32::consts::FRAC_PI_2;

/// Among this many enemies, the orcs are drawn over them all.
pub(super) const THRONG: usize = 50;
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
    /// Picks which of its sheet's individuals it is.
    luck: u32,
    facing: usize,
    /// The frames played so far.
    frames: f32,
    /// Its velocity, smoothed so that a crowd's shuffling doesn't spin it.
    velocity: Vec2,
}

pub(super) fn dress(
    art: Res<Art>,
    new: Query<(Entity, &Home), Without<Pose>>,
    mut commands: Commands,
) {
    for (entity, home) in &new {
        let (luck, frames) = (super::autotile::scatter(home.tile), fastrand::f32() * 24.0);
        let pose = Pose { luck, facing: 0, frames, velocity: Vec2::ZERO };
        commands.entity(entity).try_insert((art.sprite(Cell::DOT), pose));
    }
}

impl Pose {
    /// It turns only for a clearly better facing, so a diagonal doesn't flicker.
    fn face(&mut self, direction: Vec2) {
        let fit = |facing: usize| FACINGS[facing].dot(direction);
        let best = (0..4).max_by(|&a, &b| fit(a).total_cmp(&fit(b))).unwrap_or(0);
        if fit(best) > fit(self.facing) + 0.2 {
            self.facing = best;
        }
    }

    /// The next frame of a cycle that runs at `rate` frames a second.
    fn play(&mut self, (first, length): (u32, u32), rate: f32, seconds: f32) -> u32 {
        // Every cycle's length divides 24.
        self.frames = (self.frames + rate * seconds) % 24.0;
        first + self.frames as u32 % length
    }
}

pub(super) fn animate(
    (time, art, view): (Res<Time>, Res<Art>, Res<View>),
    (grid, level): (Res<NavGrid>, Res<CurrentLevel>),
    (score, switches): (Res<Score>, Res<Switches>),
    (targets, enemies): (Query<&GlobalTransform>, Query<(), With<Enemy>>),
    mut units: Query<(
        (&Home, Option<(&Body, &AgentState)>),
        (Option<&Chase>, Option<&Intent>, Option<&Lookout>, Option<&Crossing>),
        (&mut Pose, &mut Sprite, &mut Anchor, &mut Transform),
    )>,
) {
    let (seconds, sight, legend) = (time.delta_secs(), view.visible().inflate(8.0), level.legend());
    let (smoothing, is_throng) = (1.0 - (-25.0 * seconds).exp(), enemies.iter().len() >= THRONG);
    // From afar the orcs and the treasure stay large enough to find, and the enemies to notice.
    let magnified = |least: f32| (least * view.pixels_per_point() / view.zoom()).max(1.0);
    let (prize_scale, enemy_scale) = (magnified(0.66), magnified(0.25));

    for (
        (home, agent),
        (chase, intent, lookout, crossing),
        (mut pose, mut sprite, mut anchor, mut transform),
    ) in &mut units
    {
        let point = grid.from_world(transform.translation.xy());
        if !sight.contains(point) {
            continue;
        }
        let (role, is_out) = (legend.role(home.kind), intent.is_some_and(|intent| intent.is_out));
        let (sheet, is_orc) = (Sheet::Unit(home.kind), matches!(role, Role::Orc));
        let cell = match (role, agent) {
            (Role::Key(_), _) => Cell::KEY.frame(pose.play((0, 4), 5.0, seconds)),
            (_, None) => Cell::CHEST.frame(pose.play((0, 8), 7.0, seconds)),
            (_, Some((body, state))) => {
                pose.velocity = pose.velocity.lerp(body.velocity(), smoothing);
                let (heading, speed) = pose.velocity.normalize_and_length();
                let prey = chase
                    .filter(|_| *state == AgentState::InReach)
                    .and_then(|it| targets.get(it.target).ok());
                let prey = prey.map(|prey| PLACEMENT.from_world(prey.translation().xy()));
                let (cycle, rate, looks) = match prey {
                    _ if is_out => ((0, 1), 0.0, Vec2::Y),
                    _ if is_orc && score.is_won() => (SWING, 5.0, Vec2::Y),
                    Some(prey) => (SWING, 5.0, (prey - point).normalize_or_zero()),
                    None if speed > STROLL => (WALK, 5.0 + 1.7 * speed, heading),
                    None => (IDLE, 4.0, lookout.map_or(Vec2::ZERO, |lookout| lookout.facing)),
                };
                pose.face(looks);
                let row = pose.luck % art.individuals(sheet) * 4 + pose.facing as u32;
                Cell(sheet, pose.play(cycle, rate, seconds), row)
            }
        };
        let color = match role {
            Role::Orc => orc_tint(&score, &switches),
            Role::Key(colour) => art.recolouring(Cell::KEY, *colour),
            Role::Enemy(kind) => {
                kind.colour.map_or(Color::WHITE, |[r, g, b]| Color::srgb_u8(r, g, b))
            }
            _ => Color::WHITE,
        };
        let side = art.drawn_side(cell.0);
        let look = (Some(art.rect(cell)), Some(Vec2::splat(side)), color);
        if (sprite.rect, sprite.custom_size, sprite.color) != look {
            (sprite.rect, sprite.custom_size, sprite.color) = look;
        }
        let foot = if side > 24.0 { -10.0 / 48.0 } else { -6.0 / 24.0 };
        anchor.set_if_neq(Anchor(Vec2::Y * if agent.is_some() && !is_out { foot } else { 0.0 }));

        // What the player must find shows through a crown or a horde that would hide it.
        let is_prize = is_orc || agent.is_none();
        let is_tree = |at| {
            level.terrain_kind(Tile::containing(at)).is_some_and(|kind| kind.look == Look::Tree)
        };
        let is_hidden =
            || is_throng || [-0.4, 0.4].into_iter().any(|x| is_tree(point + Vec2::new(x, 1.0)));
        let flies = matches!(role, Role::Enemy(kind) if kind.flies);
        let row =
            point.y + if flies || ((is_prize || !is_throng) && is_hidden()) { 3.0 } else { 0.0 };
        let sunk = crossing.map_or(0.0, |crossing| (3.0 * crossing.fraction()).min(1.0));
        let scale = (1.0 - sunk) * if is_prize { prize_scale } else { enemy_scale };
        transform.set_if_neq(Transform {
            translation: transform.translation.with_z(depth::standing(row - f32::from(is_out))),
            rotation: if is_out { Quat::from_rotation_z(FRAC_PI_2) } else { Quat::IDENTITY },
            scale: Vec2::splat(scale).extend(1.0),
        });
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
