//! The playhead, which both searches share.

use std::ops::RangeInclusive;

/// Until the viewer sets a speed, a search plays in about this many seconds.
const RUNNING_TIME: f64 = 8.0;

pub struct Playback {
    /// In steps. Infinite at the end, so that it stays there as the problem changes.
    position: f64,
    pub is_playing: bool,
    /// Steps a second, if the viewer has chosen.
    pub chosen_speed: Option<f64>,
}

impl Playback {
    pub const SPEEDS: RangeInclusive<f64> = 1.0..=200_000.0;

    /// Paused at a step or, with none, playing from the start.
    pub fn at(step: Option<usize>) -> Self {
        let end = |step| if step == usize::MAX { f64::INFINITY } else { step as f64 };
        Self { position: step.map_or(0.0, end), is_playing: step.is_none(), chosen_speed: None }
    }

    pub fn step(&self, last: usize) -> usize {
        (self.position as usize).min(last)
    }

    pub fn speed(&self, last: usize) -> f64 {
        let fitting = (last as f64 / RUNNING_TIME).round();
        self.chosen_speed.unwrap_or(fitting.clamp(*Self::SPEEDS.start(), *Self::SPEEDS.end()))
    }

    pub fn advance(&mut self, seconds: f32, last: usize) {
        if self.is_playing {
            self.position += self.speed(last) * f64::from(seconds);
            if self.position >= last as f64 {
                self.go_to_end();
            }
        }
    }

    /// Pauses at a step.
    pub fn go_to(&mut self, step: usize, last: usize) {
        self.position = if step < last { step as f64 } else { f64::INFINITY };
        self.is_playing = false;
    }

    pub fn go_to_end(&mut self) {
        self.go_to(0, 0);
    }

    pub fn nudge(&mut self, steps: isize, last: usize) {
        self.go_to(self.step(last).saturating_add_signed(steps), last);
    }

    pub fn play_from_the_start(&mut self) {
        (self.position, self.is_playing) = (0.0, true);
    }

    pub fn toggle(&mut self, last: usize) {
        match self.step(last) < last {
            true => self.is_playing ^= true,
            false => self.play_from_the_start(),
        }
    }
}
