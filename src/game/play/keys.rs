//! The keys of play, and what they do. The HUD's buttons send the same commands.

use crate::{
    agents::{Body, NavGrid},
    game::{
        Mode,
        files::{LevelFile, LevelRequest},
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
    /// Stops or resumes time.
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
}

/// What the player has switched on.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Switches {
    /// Time stands still.
    pub paused: bool,
    /// Time stands still behind a dialog.
    pub interrupted: bool,
    /// A touch costs no heart.
    pub shielded: bool,
    /// The enemies' routes or field are drawn.
    pub overlay: bool,
}

pub(super) fn press(keys: Keys, mode: Res<State<Mode>>, mut commands: MessageWriter<Command>) {
    let always = [
        (KeyCode::Tab, Command::Toggle(Mode::Inspect)),
        (KeyCode::KeyE, Command::Toggle(Mode::Edit)),
    ];
    let in_play = [
        (KeyCode::Space, Command::Pause),
        (KeyCode::KeyR, Command::Restart),
        (KeyCode::KeyN, Command::Step(1)),
        (KeyCode::KeyP, Command::Step(-1)),
        (KeyCode::KeyL, Command::Pick),
        (KeyCode::KeyI, Command::Shield),
        (KeyCode::KeyH, Command::Horde),
        (KeyCode::KeyO, Command::Overlay),
    ];
    let bindings =
        always.into_iter().chain(in_play.into_iter().filter(|_| *mode.get() == Mode::Play));
    commands
        .write_batch(bindings.filter(|(key, _)| keys.pressed(*key)).map(|(_, command)| command));
}

pub(super) fn obey(
    mut asked: MessageReader<Command>,
    mode: Res<State<Mode>>,
    file: Res<LevelFile>,
    grid: Option<Res<NavGrid>>,
    orcs: Query<&Body, With<Player>>,
    mut switches: ResMut<Switches>,
    mut next_mode: ResMut<NextState<Mode>>,
    mut time: ResMut<Time<Virtual>>,
    mut commands: Commands,
) {
    for command in asked.read() {
        match *command {
            Command::Toggle(other) => {
                next_mode.set(if *mode.get() == other { Mode::Play } else { other })
            }
            Command::Pause => switches.paused ^= true,
            Command::Shield => switches.shielded ^= true,
            Command::Overlay => switches.overlay ^= true,
            Command::Restart if let Some(path) = file.left_behind() => {
                commands.write_message(LevelRequest::Open(path.into()));
            }
            Command::Restart => _ = commands.write_message(Restart),
            Command::Step(steps) => {
                _ = commands.write_message(LevelRequest::Open(file.neighbour(steps)))
            }
            // The editor has the dialogs.
            Command::Pick => {}
            Command::Horde => {
                let Some(grid) = &grid else { continue };
                let orcs: Vec<_> = orcs.iter().map(Body::tile).collect();
                scatter_enemies(&mut commands, grid, &orcs, HORDE, &mut fastrand::Rng::new());
            }
        }
    }
    if switches.paused || switches.interrupted || *mode.get() == Mode::Inspect {
        time.pause()
    } else {
        time.unpause()
    }
}
