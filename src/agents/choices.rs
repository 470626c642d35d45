//! The searches that choose a place: the nearest of many, one at random, or one out of harm's way.

use super::{Body, NavGrid, targets::Target};
use crate::{
    grid::{Floor, Location},
    motion::{Aim, Atlas, Size},
};
use bevy::{platform::collections::HashMap, prelude::*};
use std::pin::Pin;

/// No choice looks at more tiles than this.
const MOST_TILES: usize = 250_000;

/// A search for a choice. It finds none if the body has no room.
pub(super) type Work = Pin<Box<dyn Future<Output = Option<Choice>> + Send>>;

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub aim: Aim,
    /// Which of the goals it is, where there were some to choose among.
    pub index: usize,
    /// Whether it is only the best that there is.
    pub falls_short: bool,
}

/// A body, and the map as it sees it.
pub(super) struct Chooser {
    atlas: Atlas,
    size: Size,
    from: (Floor, Vec2),
}

impl Chooser {
    pub fn of(map: &NavGrid, body: &Body) -> Self {
        Self {
            atlas: map.atlas(body.layer.kind).clone(),
            size: body.size,
            from: body.whereabouts(),
        }
    }

    /// If none can be reached, it is the nearest as the crow flies.
    pub async fn nearest(self, aims: Vec<(usize, Aim)>) -> Option<Choice> {
        let Self { atlas, size, from: (floor, point) } = self;
        let (_, start) = atlas.room(size, self.from)?;
        let ends: Vec<Location> = aims.iter().flat_map(|it| atlas.ends(size, it.1)).collect();
        let journey = atlas.for_size(size).journey(start, &ends).await;
        let end = journey.and_then(|journey| {
            journey
                .legs
                .last()
                .and_then(|(floor, route, _)| Some(floor.at(*route.waypoints.last()?)))
        });
        let distance = |aim: Aim| (aim.floor != floor, aim.middle().distance(point).to_bits());
        let &(index, aim) = match end {
            Some(end) => aims.iter().find(|it| atlas.ends(size, it.1).any(|at| at == end)),
            None => aims.iter().min_by_key(|it| distance(it.1)),
        }?;
        Some(Choice { aim, index, falls_short: false })
    }

    pub async fn around(self, home: Location, range: f32, seed: u64) -> Option<Choice> {
        let places =
            self.within(&[(home.floor, home.tile.centre())], range.into(), MOST_TILES).await;
        let place = fastrand::Rng::with_seed(seed).choice(places);
        let aim = place.map_or(home.into(), |(at, _)| self.middle_of(at));
        Some(Choice { aim, index: 0, falls_short: false })
    }

    /// The nearest place that is far enough from the threats, among those that the body gets to
    /// first. All of the way there is then its own too.
    pub async fn refuge(self, threats: Vec<Target>, distance: f32) -> Option<Choice> {
        let tiles = ((16.0 * distance * distance) as usize).clamp(400, MOST_TILES);
        let ours = self.within(&[self.from], f64::INFINITY, tiles).await;
        let sources = Vec::from_iter(threats.iter().map(|it| (it.floor, it.position)));
        let most = ((1 + threats.len()) * tiles).min(2 * MOST_TILES);
        let theirs = self.within(&sources, f64::INFINITY, most).await;
        let theirs: HashMap<Location, f64> = theirs.into_iter().collect();
        let safety = |at: Location| {
            let on_foot = theirs.get(&at).map_or(f32::INFINITY, |&cost| cost as f32);
            let from = |threat: &Target| match at.floor == threat.floor {
                true => self.size.centre(at.tile).distance(threat.position),
                false => on_foot,
            };
            threats.iter().map(from).fold(f32::INFINITY, f32::min)
        };
        let is_ours =
            |(at, cost): &&(Location, f64)| theirs.get(at).is_none_or(|other| cost <= other);
        // Of those that are as safe, the last is taken, and they are listed from the dearest on.
        let enough = |at: Location| safety(at).min(distance + 2.0);
        let places = ours.iter().rev().filter(is_ours).map(|place| place.0);
        let best = places.max_by(|&a, &b| enough(a).total_cmp(&enough(b)))?;
        Some(Choice { aim: self.middle_of(best), index: 0, falls_short: safety(best) < distance })
    }

    async fn within(
        &self,
        from: &[(Floor, Vec2)],
        budget: f64,
        most: usize,
    ) -> Vec<(Location, f64)> {
        let starts =
            Vec::from_iter(from.iter().filter_map(|&it| Some(self.atlas.room(self.size, it)?.1)));
        self.atlas.for_size(self.size).within(&starts, budget, most).await
    }

    fn middle_of(&self, block: Location) -> Aim {
        Aim::point(block.floor, self.size.centre(block.tile))
    }
}
