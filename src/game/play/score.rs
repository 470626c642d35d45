//! Hearts, treasure, stars, winning and losing.

use super::{Command, Switches};
use crate::{
    agents::{Body, Itinerary, MoveTo},
    game::{
        data::{Progress, Record},
        files::LevelFile,
    },
    level::Level,
    rules::{CurrentLevel, Deed, Happening, Home, Player, Restart, Treasure},
};
use bevy::prelude::*;

/// The seconds between a win and the next level.
const CELEBRATION: f32 = 8.0;
/// An orc collects treasure within this many tiles.
const GRAB: f32 = 0.75;

/// How the level is going.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// The hearts lost, which all the orcs share.
    pub hits: u8,
    /// The treasure collected.
    pub collected: usize,
    /// The seconds left in which a touch does no harm.
    pub recovering: f32,
    /// Of the last hit: how many orcs were there, and how many the enemies were a match for.
    pub odds: (f32, f32),
    /// How it ended, if it has.
    pub verdict: Option<Verdict>,
    /// The seconds played.
    pub seconds: f32,
    /// The seconds since the verdict.
    pub since_verdict: f32,
    /// Why a win wouldn't count.
    pub cheat: Option<&'static str>,
    /// After a win, the level's record before it.
    pub earlier: Option<Record>,
}

/// The file that the editor was last left on.
#[derive(Resource, Default)]
pub struct Trial(pub Option<std::path::PathBuf>);

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// All treasure was collected.
    Won,
    /// All treasure was collected, and there is no further level.
    WonAll,
    /// All treasure was collected, on a level that comes straight from the editor.
    WonTrial,
    /// The last heart was lost.
    Lost,
}

impl Score {
    /// The hearts that are left.
    pub fn hearts(&self, level: &Level) -> u8 {
        level.hearts.saturating_sub(self.hits)
    }

    /// Whether all the treasure was collected.
    pub fn is_won(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::Lost)
    }

    /// The stars for winning, for losing no heart, and for keeping within the par time.
    pub fn stars(&self, level: &Level) -> [bool; 3] {
        let is_quick = level.par.is_none_or(|par| self.time() <= f64::from(par));
        [true, self.hits == 0, is_quick].map(|is_earned| is_earned && self.is_won())
    }

    /// The seconds played, in whole tenths.
    pub fn time(&self) -> f64 {
        (f64::from(self.seconds) * 10.0).round() / 10.0
    }

    /// The seconds until the next level opens, after a win.
    pub fn countdown(&self) -> f32 {
        CELEBRATION - self.since_verdict
    }
}

pub(super) fn start_afresh(
    level: Res<CurrentLevel>,
    mut restarts: MessageReader<Restart>,
    (mut score, mut switches): (ResMut<Score>, ResMut<Switches>),
) {
    if restarts.read().count() > 0 {
        *score = Score::default();
        (switches.waiting, switches.paused, switches.building) = (true, false, false);
    } else if level.is_changed() && !switches.waiting && score.verdict.is_none() {
        score.cheat = Some("the level changed on the way");
    }
}

pub(super) fn count(
    (time, level): (Res<Time>, Res<CurrentLevel>),
    (switches, file, trial): (Res<Switches>, Res<LevelFile>, Res<Trial>),
    (mut score, mut progress): (ResMut<Score>, ResMut<Progress>),
    orcs: Query<(Entity, &Body), With<Player>>,
    treasure: Query<(Entity, &Home), With<Treasure>>,
    mut commands: Commands,
) {
    if let Some(verdict) = score.verdict {
        let was_counting = score.countdown() > 0.0;
        score.since_verdict += time.delta_secs();
        if verdict == Verdict::Won && was_counting && score.countdown() <= 0.0 {
            commands.write_message(Command::Step(1));
        }
        return;
    }
    score.seconds += time.delta_secs();
    let cheat = switches.shielded.then_some("the orcs were invulnerable");
    let is_foreign = file.unsaved || file.left_behind().is_some();
    score.cheat = score.cheat.or(cheat).or(is_foreign.then_some("the level is not saved"));

    let mut left = treasure.iter().len();
    for (chest, home) in &treasure {
        let at = home.tile.centre();
        if orcs.iter().any(|(_, body)| body.position().distance_squared(at) < GRAB * GRAB) {
            commands.entity(chest).despawn();
            commands.write_message(Happening(Deed::Collected, at));
            score.collected += 1;
            left -= 1;
        }
    }

    let has_won = left == 0 && score.collected > 0;
    if !has_won && score.hearts(&level) > 0 {
        return;
    }
    let (levels, open) = file.all_levels();
    let verdict = match has_won {
        true if trial.0.as_deref() == Some(file.path()) => Verdict::WonTrial,
        true if open == Some(levels.len() - 1) => Verdict::WonAll,
        true => Verdict::Won,
        false => Verdict::Lost,
    };
    debug!("{} in {:.1} s", if has_won { "won" } else { "lost" }, score.seconds);
    (score.verdict, score.earlier, score.recovering) =
        (Some(verdict), progress.record(file.path()), 0.0);
    commands.write_message(Happening(if has_won { Deed::Won } else { Deed::Lost }, Vec2::ZERO));
    orcs.iter().for_each(|(orc, _)| _ = commands.entity(orc).remove::<(MoveTo, Itinerary)>());
    if has_won && score.cheat.is_none() {
        let stars = score.stars(&level).into_iter().map(u8::from).sum();
        progress.add(file.path(), Record { stars, seconds: score.time() });
        if verdict == Verdict::Won && Progress::is_of_assets(file.path()) {
            progress.resume_at(&file.neighbour(1));
        }
    }
}
