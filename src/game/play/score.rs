//! Hearts, treasure, winning and losing.

use super::{Command, Stops, Switches};
use crate::{
    agents::{Agent, Body, MoveTo, NavGrid},
    rules::{Enemy, Grace, Home, Player, Restart, Treasure},
};
use bevy::prelude::*;

/// The hearts at the start of a level.
pub const MAX_HEARTS: u8 = 3;
/// The seconds after a hit in which no other counts.
const RECOVERY: f32 = 1.8;
/// The seconds between a win and the next level.
const CELEBRATION: f32 = 2.5;
/// Bodies with a gap below this many tiles touch.
const TOUCH: f32 = 0.08;
/// An orc collects treasure within this many tiles.
const GRAB: f32 = 0.75;

/// How the level is going.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Score {
    /// The hearts left, shared by all the orcs.
    pub hearts: u8,
    /// The treasure collected.
    pub collected: usize,
    /// The seconds left in which a touch does no harm.
    pub recovering: f32,
    /// How it ended, if it has.
    pub verdict: Option<Verdict>,
    /// The seconds played, or since the verdict.
    pub seconds: f32,
}

impl Default for Score {
    fn default() -> Self {
        Self { hearts: MAX_HEARTS, collected: 0, recovering: 0.0, verdict: None, seconds: 0.0 }
    }
}

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// All treasure was collected.
    Won,
    /// The last heart was lost.
    Lost,
}

/// Something worth showing, at a point in tiles.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    /// An orc picked up treasure.
    Collected(Vec2),
    /// An orc lost a heart.
    Hit(Vec2),
}

pub(super) fn start_afresh(mut restarts: MessageReader<Restart>, mut score: ResMut<Score>) {
    if restarts.read().count() > 0 {
        *score = Score::default();
    }
}

pub(super) fn count(
    time: Res<Time>,
    grid: Res<NavGrid>,
    grace: Res<Grace>,
    switches: Res<Switches>,
    mut score: ResMut<Score>,
    orcs: Query<(Entity, &Agent, &Body), With<Player>>,
    enemies: Query<(&Agent, &Body), With<Enemy>>,
    treasure: Query<(Entity, &Home), With<Treasure>>,
    mut commands: Commands,
) {
    let before = score.seconds;
    score.seconds += time.delta_secs();
    score.recovering = (score.recovering - time.delta_secs()).max(0.0);
    if let Some(verdict) = score.verdict {
        if verdict == Verdict::Won && before < CELEBRATION && score.seconds >= CELEBRATION {
            commands.write_message(Command::Step(1));
        }
        return;
    }

    let mut left = treasure.iter().len();
    for (chest, home) in &treasure {
        let at = home.tile.centre();
        if orcs.iter().any(|(_, _, body)| body.position().distance_squared(at) < GRAB * GRAB) {
            commands.entity(chest).despawn();
            commands.write_message(Happening::Collected(at));
            score.collected += 1;
            left -= 1;
        }
    }

    let can_be_hurt = !switches.shielded && score.recovering == 0.0 && grace.is_finished();
    let is_touched = |orc: &Agent, at: Vec2| {
        enemies.iter().any(|(enemy, body)| {
            body.position().distance_squared(at) < (orc.radius + enemy.radius + TOUCH).powi(2)
                && grid.grid().is_clear(at, body.position(), 0.0)
        })
    };
    if can_be_hurt
        && let Some((_, _, body)) =
            orcs.iter().find(|(_, orc, body)| is_touched(orc, body.position()))
    {
        commands.write_message(Happening::Hit(body.position()));
        score.hearts -= 1;
        score.recovering = RECOVERY;
    }

    let has_won = left == 0 && score.collected > 0;
    if has_won || score.hearts == 0 {
        score.verdict = Some(if has_won { Verdict::Won } else { Verdict::Lost });
        score.seconds = 0.0;
        for (orc, ..) in &orcs {
            commands.entity(orc).remove::<MoveTo>().insert(Stops::default());
        }
    }
}
