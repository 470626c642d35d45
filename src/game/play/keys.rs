//! The keys of play, and what they do. The HUD's buttons send the same commands.

use super::Score;
use crate::{
    agents::{Body, NavGrid},
    game::{
        Mode,
        data::Progress,
        files::{LevelFile, LevelRequest},
        inspector::{LessonAction, TOUR},
        view::Keys,
    },
    rules::{Player, Restart, scatter_enemies},
};
use bevy::prelude::*;

const HORDE: usize = 1000;

/// Something that a key or a button asks for.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Enters a mode, or leaves it for play.
    Toggle(Mode),
    /// Stops or resumes time, or starts a level that waits.
    Pause,
    /// Starts the level afresh.
    Restart,
    /// Opens the level this many after the present one.
    Step(isize),
    /// Shows the level picker.
    Pick,
    /// Makes the orcs invulnerable, or mortal again.
    Shield,
    /// Adds a thousand enemies.
    Horde,
    /// Shows or hides the enemies' routes.
    Overlay,
    /// Makes the next click drop a barricade, or not.
    Build,
    /// Silences the game, or not.
    Mute,
    /// Shows the panel for choosing the walls of another editor's map.
    Choose,
    /// Opens the inspector at the first stop of its tour.
    Tour,
    /// Shows the menu.
    Menu,
}

/// What the player has switched on.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Switches {
    /// The level has not begun.
    pub waiting: bool,
    /// The next click drops a barricade.
    pub building: bool,
    /// Time stands still.
    pub paused: bool,
    /// Time stands still behind a dialog.
    pub interrupted: bool,
    /// A touch costs no heart.
    pub shielded: bool,
    /// The enemies' routes or field are drawn.
    pub overlay: bool,
}

impl Default for Switches {
    fn default() -> Self {
        let [building, paused, interrupted, shielded, overlay] = [false; _];
        Self { waiting: true, building, paused, interrupted, shielded, overlay }
    }
}

impl Switches {
    /// Starts the level, if it waits.
    pub fn begin(&mut self) {
        if std::mem::take(&mut self.waiting) {
            debug!("hunt began");
        }
    }
}

pub(super) fn press(
    (keys, mode, switches): (Keys, Res<State<Mode>>, Res<Switches>),
    mut commands: MessageWriter<Command>,
) {
    let always = [
        (keys.pressed(KeyCode::Tab), Command::Toggle(Mode::Inspect)),
        (keys.typed('e'), Command::Toggle(Mode::Edit)),
        (keys.typed('m'), Command::Mute),
    ];
    let in_play = [
        (
            keys.pressed(KeyCode::Escape),
            if switches.building { Command::Build } else { Command::Menu },
        ),
        (keys.pressed(KeyCode::Space), Command::Pause),
        (keys.pressed(KeyCode::Enter) && switches.waiting, Command::Pause),
        (keys.typed('r'), Command::Restart),
        (keys.typed('n'), Command::Step(1)),
        (keys.typed('p'), Command::Step(-1)),
        (keys.typed('l'), Command::Pick),
        (keys.typed('c'), Command::Choose),
        (keys.typed('t'), Command::Tour),
        (keys.typed('i'), Command::Shield),
        (keys.typed('h'), Command::Horde),
        (keys.typed('o'), Command::Overlay),
    ];
    let bindings =
        always.into_iter().chain(in_play.into_iter().filter(|_| *mode.get() == Mode::Play));
    commands.write_batch(bindings.filter_map(|(is_down, command)| is_down.then_some(command)));
}

pub(super) fn obey(
    mut asked: MessageReader<Command>,
    mode: Res<State<Mode>>,
    file: Res<LevelFile>,
    grid: Option<Res<NavGrid>>,
    orcs: Query<&Body, With<Player>>,
    (mut switches, mut score, mut progress): (ResMut<Switches>, ResMut<Score>, ResMut<Progress>),
    mut next_mode: ResMut<NextState<Mode>>,
    mut commands: Commands,
) {
    for command in asked.read() {
        match *command {
            Command::Toggle(other) => {
                next_mode.set(if *mode.get() == other { Mode::Play } else { other })
            }
            Command::Pause if switches.waiting => switches.begin(),
            Command::Pause => switches.paused ^= true,
            Command::Build => switches.building ^= true,
            Command::Mute => progress.muted ^= true,
            Command::Shield => {
                switches.shielded ^= true;
                // Whoever turns it on wants to watch the chase.
                if switches.shielded {
                    switches.begin();
                }
            }
            Command::Overlay => switches.overlay ^= true,
            Command::Restart if let Some(path) = file.left_behind() => {
                commands.write_message(LevelRequest::Open(path.into()));
            }
            Command::Restart => _ = commands.write_message(Restart),
            Command::Step(steps) => {
                _ = commands.write_message(LevelRequest::Open(file.neighbour(steps)))
            }
            Command::Tour => _ = commands.write_message(LessonAction::Open(TOUR[0].into())),
            // The editor has the dialogs.
            Command::Pick | Command::Choose | Command::Menu => {}
            Command::Horde => {
                let Some(grid) = &grid else { continue };
                let orcs: Vec<_> = orcs.iter().map(Body::tile).collect();
                scatter_enemies(&mut commands, grid, &orcs, HORDE, &mut fastrand::Rng::new());
                if score.verdict.is_none() {
                    score.cheat = Some("knights were added");
                }
                switches.begin();
            }
        }
    }
}
