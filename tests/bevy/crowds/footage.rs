//! Where some bodies were at each tick, and what that says of them as a crowd.

use bevy::math::Vec2;

pub struct Footage {
    pub radii: Vec<f32>,
    pub frames: Vec<Vec<Vec2>>,
    pub ticks_per_second: f32,
}

impl Footage {
    pub fn last(&self) -> &[Vec2] {
        self.frames.last().expect("there is a frame")
    }

    /// The time from which all the bodies are, and stay, where `is_there` says. It takes a body's
    /// index and its place.
    pub fn seconds_until(&self, is_there: impl Fn(usize, Vec2) -> bool) -> Option<f32> {
        let is_late = |frame: &Vec<Vec2>| (0..).zip(frame).any(|(body, &at)| !is_there(body, at));
        let ticks = self.frames.iter().rposition(is_late).map_or(0, |tick| tick + 1);
        (ticks < self.frames.len()).then_some(ticks as f32 / self.ticks_per_second)
    }

    /// The time from which none moves by a hundredth of a tile, if that lasts for a second.
    pub fn seconds_to_rest(&self) -> Option<f32> {
        let rest = self.seconds_until(|body, at| at.distance(self.last()[body]) < 0.01)?;
        (rest + 1.0 < self.frames.len() as f32 / self.ticks_per_second).then_some(rest)
    }

    /// The deepest overlap in a frame, as a share of the smaller body's width.
    pub fn overlap(&self, frame: &[Vec2]) -> f32 {
        let mut bodies: Vec<(Vec2, f32)> = frame.iter().copied().zip(self.radii.clone()).collect();
        bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let range = 2.0 * self.radii.iter().copied().fold(0.0, f32::max);
        let depths = bodies.iter().enumerate().flat_map(|(index, &(at, radius))| {
            let near = bodies[index + 1..].iter().take_while(move |it| it.0.x < at.x + range);
            near.map(move |it| (radius + it.1 - at.distance(it.0)) / (2.0 * radius.min(it.1)))
        });
        depths.fold(0.0, f32::max)
    }

    /// The same over all the frames, of which every fourth is looked at.
    pub fn deepest_overlap(&self) -> f32 {
        self.frames.iter().step_by(4).map(|frame| self.overlap(frame)).fold(0.0, f32::max)
    }

    /// How often in a second the mean body turns back from one tick to the next, until all rest.
    pub fn reversals_a_second(&self) -> f32 {
        let turns = self.frames.windows(3).flat_map(|three| {
            let steps = |body: usize| [0, 1].map(|n| three[n + 1][body] - three[n][body]);
            (0..self.radii.len()).map(steps).filter(|[first, second]| first.dot(*second) < -1e-6)
        });
        let seconds =
            self.seconds_to_rest().unwrap_or(self.frames.len() as f32 / self.ticks_per_second);
        turns.count() as f32 / self.radii.len() as f32 / seconds
    }

    /// The tiles walked for each tile from where they started.
    pub fn walked_for_gained(&self) -> f32 {
        let apart = |from: &[Vec2], to: &[Vec2]| -> f32 {
            from.iter().zip(to).map(|(from, to)| from.distance(*to)).sum()
        };
        let walked: f32 = self.frames.windows(2).map(|two| apart(&two[0], &two[1])).sum();
        walked / apart(&self.frames[0], self.last())
    }
}
