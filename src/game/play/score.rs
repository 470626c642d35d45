//! Hearts, treasure, winning and losing.

use super::{Command, Switches};
use crate::{
    agents::{Agent, Body, Itinerary, MoveTo, NavGrid},
    game::files::LevelFile,
    rules::{Enemy, Grace, Home, Player, Restart, Treasure},
};
use bevy::prelude::*;

/// The hearts at the start of a level.
pub const MAX_HEARTS: u8 = 3;
/// The seconds after a hit in which no other counts.
const RECOVERY: f32 = 1.8;
/// The seconds between a win and the next level.
const CELEBRATION: f32 = 4.0;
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
    /// The seconds played.
    pub seconds: f32,
    /// The seconds since the verdict.
    pub since_verdict: f32,
}

impl Score {
    /// Whether all the treasure was collected.
    pub fn is_won(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::Lost)
    }

    /// The seconds until the next level opens, after a win.
    pub fn countdown(&self) -> f32 {
        CELEBRATION - self.since_verdict
    }
}

impl Default for Score {
    fn default() -> Self {
        Self {
            hearts: MAX_HEARTS,
            collected: 0,
            recovering: 0.0,
            verdict: None,
            seconds: 0.0,
            since_verdict: 0.0,
        }
    }
}

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// All treasure was collected.
    Won,
    /// All treasure was collected, and there is no further level.
    WonAll,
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
    file: Res<LevelFile>,
    mut score: ResMut<Score>,
    orcs: Query<(Entity, &Agent, &Body), With<Player>>,
    enemies: Query<(&Agent, &Body), With<Enemy>>,
    treasure: Query<(Entity, &Home), With<Treasure>>,
    mut commands: Commands,
) {
    score.recovering = (score.recovering - time.delta_secs()).max(0.0);
    if let Some(verdict) = score.verdict {
        let was_counting = score.countdown() > 0.0;
        score.since_verdict += time.delta_secs();
        if verdict == Verdict::Won && was_counting && score.countdown() <= 0.0 {
            commands.write_message(Command::Step(1));
        }
        return;
    }
    score.seconds += time.delta_secs();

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
        let (levels, open) = file.all_levels();
        score.verdict = Some(match has_won {
            true if open == Some(levels.len() - 1) => Verdict::WonAll,
            true => Verdict::Won,
            false => Verdict::Lost,
        });
        for (orc, ..) in &orcs {
            commands.entity(orc).remove::<(MoveTo, Itinerary)>();
        }
    }
}
