//! Limits on a velocity, and the nearest velocity that keeps them all.

use glam::Vec2;

/// The tightest this many are kept. Six equal bodies can touch a seventh.
const MOST: usize = 10;

/// Each limit caps the speed in one direction. Standing still keeps them all.
#[derive(Clone)]
pub(super) struct HalfPlanes {
    limits: [(Vec2, f32); MOST],
    count: usize,
}

impl HalfPlanes {
    pub const NONE: Self = Self { limits: [(Vec2::ZERO, 0.0); MOST], count: 0 };

    /// Allows at most `speed`, which is not negative, along the unit vector `direction`.
    #[inline]
    pub fn cap(&mut self, direction: Vec2, speed: f32) {
        if let Some(free) = self.limits.get_mut(self.count) {
            *free = (direction, speed);
            self.count += 1;
        } else if let Some(loosest) = self.limits.iter_mut().max_by(|a, b| a.1.total_cmp(&b.1))
            && speed < loosest.1
        {
            *loosest = (direction, speed);
        }
    }

    #[inline]
    pub fn allow(&self, velocity: Vec2) -> bool {
        self.limits[..self.count].iter().all(|&(direction, most)| velocity.dot(direction) <= most)
    }

    /// The largest share of `velocity` that is allowed.
    #[inline]
    pub fn shorten(&self, velocity: Vec2) -> Vec2 {
        self.limits[..self.count].iter().fold(velocity, |velocity, &(direction, most)| {
            let speed = velocity.dot(direction);
            if speed > most { velocity * (most / speed) } else { velocity }
        })
    }

    /// The allowed velocity nearest to `wanted`. Where a limit rules out the best so far, the new
    /// best lies on that limit's edge, between the earlier limits.
    #[inline]
    pub fn nearest(&self, wanted: Vec2) -> Vec2 {
        let mut best = wanted;
        for (index, &(direction, most)) in self.limits[..self.count].iter().enumerate() {
            if best.dot(direction) > most {
                let (foot, edge) = (direction * most, direction.perp());
                let mut along = wanted.dot(edge);
                for &(earlier, most) in &self.limits[..index] {
                    let (slope, room) = (edge.dot(earlier), most - foot.dot(earlier));
                    if slope * along > room && slope.abs() > 1e-4 {
                        along = room / slope;
                    }
                }
                best = foot + edge * along;
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_allowed_velocity_is_nearer_than_the_nearest() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut limits = HalfPlanes::NONE;
            for _ in 0..rng.usize(..=MOST) {
                limits.cap(Vec2::from_angle(rng.f32() * 7.0), (rng.f32() * 2.0 - 0.3).max(0.0));
            }
            let wanted = Vec2::from_angle(rng.f32() * 7.0) * 2.0;
            let best = limits.nearest(wanted);
            let excess = |&(direction, most): &(Vec2, f32)| best.dot(direction) - most;
            assert!(limits.limits.iter().all(|limit| excess(limit) < 1e-3));
            let samples =
                (0..1600).map(|n| Vec2::new((n % 40) as f32, (n / 40) as f32) / 10.0 - 2.0);
            for sample in samples.filter(|&sample| limits.allow(sample)) {
                assert!(best.distance(wanted) <= sample.distance(wanted) + 1e-3);
            }
        }
    }
}
