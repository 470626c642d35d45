//! What a game can ask of the map at once, with no agent.

use super::{Body, NavGrid};
use crate::{
    grid::{Location, Profile},
    motion::{Effort, Leg},
    work::finish,
};
use bevy::prelude::*;

impl NavGrid {
    /// Whether blocking a tile would take away the way to `goal` from any of `bodies` that has one
    /// now. A body on that tile is reckoned to step aside first. It takes no search, and
    /// suits a call on every frame.
    pub fn would_seal(
        &self,
        at: impl Into<Location>,
        bodies: impl IntoIterator<Item = Body>,
        goal: impl Into<Location>,
    ) -> bool {
        let (mut trial, goal) = (self.clone(), goal.into());
        let joins = |map: &Self, body: &Body| map.joins(body, goal.into());
        trial.set(at, None).is_ok()
            && bodies.into_iter().any(|body| !joins(&trial, &body) && joins(self, &body))
    }

    /// Whether a body can get to a tile. It takes no search.
    pub fn can_reach(&self, body: Body, goal: impl Into<Location>) -> bool {
        self.joins(&body, goal.into().into())
    }

    /// The points, in tiles, that a body would walk between to reach `goal`, or `None` if it
    /// can't. The search runs on the calling thread.
    pub fn preview(&self, body: Body, goal: impl Into<Location>) -> Option<Vec<Vec2>> {
        Some(self.preview_legs(body, goal)?.into_iter().flat_map(|leg| leg.points).collect())
    }

    /// The same way, cut at each link that it takes.
    pub fn preview_legs(&self, body: Body, goal: impl Into<Location>) -> Option<Vec<Leg>> {
        let (atlas, aim) = (self.atlas(body.layer.kind), goal.into().into());
        self.joins(&body, aim).then_some(())?;
        Some(finish(atlas.plan(body.size, body.whereabouts(), aim, Effort::Thorough, &[]))?.legs)
    }

    /// The tiles that a body can reach at a cost of at most `budget`, each with its cost, from the
    /// cheapest on. Its time grows with their number, and not with the map.
    pub fn within(&self, body: Body, budget: f64) -> Vec<(Location, f64)> {
        let atlas = self.atlas(body.layer.kind);
        let Some((_, start)) = atlas.room(body.size, body.whereabouts()) else { return Vec::new() };
        let mut blocks = finish(atlas.for_size(body.size).within(&[start], budget, usize::MAX));
        // The tile that would send a wide body to each block.
        let middle = i32::from(body.size.span() - 1) / 2;
        blocks.iter_mut().for_each(|(at, _)| at.tile = at.tile.offset(middle, middle));
        blocks
    }

    /// The map with the costs that a profile pays, to ask about a [`Body::at`] of that kind. It is
    /// instant while some agent has the profile, and otherwise reads every tile. Don't insert it.
    #[must_use]
    pub fn seen_by(&self, profile: &Profile) -> Self {
        let known = self.find_kind(profile).and_then(|index| self.kinds[index].clone());
        let mut seen = self.clone();
        seen.kinds[0] = known.or_else(|| Some(self.new_kind(profile)));
        seen
    }

    #[inline]
    pub(super) fn joins(&self, body: &Body, aim: crate::motion::Aim) -> bool {
        self.atlas(body.layer.kind).joins(body.size, body.whereabouts(), aim)
    }
}
