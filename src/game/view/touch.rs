//! Tells what fingers on the level mean.
//!
//! A tap is a click, and a finger that rests is a held button. One that moves at once pans or, in
//! the editor, paints. Two pan and zoom.

use bevy::{input::touch::TouchPhase, prelude::*};

/// A finger that moves this many points is dragging.
const DRAG: f32 = 10.0;
/// One that rests for this many seconds is holding.
const HOLD: f32 = 0.35;
/// Spreading two fingers by this factor is one notch of a wheel.
const NOTCH: f32 = 1.3;

/// The same as a mouse would do it.
pub(super) enum Motion {
    Press(Vec2),
    Move(Vec2),
    Release,
    Pan(Vec2),
    Zoom(f32),
}

#[derive(Default)]
pub(super) struct Fingers {
    /// Each finger that went down on the level, and where it is.
    down: Vec<(u64, Vec2)>,
    state: State,
}

#[derive(Clone, Copy, Default)]
enum State {
    Undecided {
        start: Vec2,
        since: f32,
    },
    Holding,
    #[default]
    Panning,
}

impl Fingers {
    pub fn begin(&mut self, id: u64, at: Vec2, now: f32) -> Vec<Motion> {
        let was_holding = matches!(self.state, State::Holding);
        self.down.push((id, at));
        self.state = if self.down.len() == 1 {
            State::Undecided { start: at, since: now }
        } else {
            State::Panning
        };
        Vec::from_iter(was_holding.then_some(Motion::Release))
    }

    /// `paints` says what a drag does.
    pub fn follow(&mut self, id: u64, phase: TouchPhase, at: Vec2, paints: bool) -> Vec<Motion> {
        use Motion::*;
        let Some(finger) = self.down.iter().position(|it| it.0 == id) else { return Vec::new() };
        if phase != TouchPhase::Moved {
            self.down.remove(finger);
            return match std::mem::take(&mut self.state) {
                State::Undecided { start, .. } if phase == TouchPhase::Ended => {
                    vec![Press(start), Release]
                }
                State::Holding => vec![Release],
                _ => Vec::new(),
            };
        }
        let before = std::mem::replace(&mut self.down[finger].1, at);
        match (self.state, self.down.iter().find(|other| other.0 != id)) {
            (_, Some(&(_, other))) => {
                let spread = at.distance(other).max(1.0) / before.distance(other).max(1.0);
                vec![Move(at.midpoint(other)), Pan((at - before) / 2.0), Zoom(spread.log(NOTCH))]
            }
            (State::Undecided { start, .. }, _) if start.distance(at) <= DRAG => Vec::new(),
            (State::Undecided { start, .. }, _) if paints => {
                self.state = State::Holding;
                vec![Press(start), Move(at)]
            }
            (State::Undecided { start, .. }, _) => {
                self.state = State::Panning;
                vec![Pan(at - start)]
            }
            (State::Holding, _) => vec![Move(at)],
            (State::Panning, _) => vec![Pan(at - before)],
        }
    }

    /// The press of a finger that has now rested long enough.
    pub fn rest(&mut self, now: f32) -> Option<Motion> {
        let State::Undecided { start, since } = self.state else { return None };
        (now - since > HOLD).then(|| {
            self.state = State::Holding;
            Motion::Press(start)
        })
    }
}
