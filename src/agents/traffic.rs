//! Surveys where bodies stand and queue, so that routes and fields can price it.

use super::{
    NavGrid, Searches,
    edits::{Edits, News},
    movement::Bodies,
    searches::Pending,
};
use crate::{
    jobs::Priority,
    motion::Member,
    search::{Barrier, Obstruction, Tolls},
};
use bevy::prelude::*;

/// The seconds between surveys.
const INTERVAL: f32 = 0.25;
/// With more bodies than this to take in, it is longer in proportion.
const MOST_BODIES: f32 = 5000.0;

#[derive(Resource, Default)]
pub(super) struct Traffic {
    pub tolls: Tolls,
    pending: Option<Pending<Tolls>>,
    /// The seconds since the last survey.
    age: f32,
}

pub(super) fn survey(
    (time, grid, edits, bodies): (Res<Time>, Res<NavGrid>, Res<Edits>, Res<Bodies>),
    mut searches: ResMut<Searches>,
    traffic: ResMut<Traffic>,
) {
    let traffic = traffic.into_inner();
    if edits.news == News::Replaced {
        *traffic = Traffic::default();
    }
    searches.collect(&mut traffic.pending).into_iter().for_each(|tolls| traffic.tolls = tolls);
    traffic.age += time.delta_secs();
    if traffic.age < INTERVAL || traffic.pending.is_some() {
        return;
    }
    traffic.age = 0.0;
    if !bodies.members.iter().any(|body| body.speed > 0.0) {
        traffic.tolls = Tolls::default();
        return;
    }
    let found: Vec<_> = bodies.members.iter().filter_map(obstruction).collect();
    traffic.age = INTERVAL * (1.0 - found.len() as f32 / MOST_BODIES).min(0.0);
    if !(found.is_empty() && traffic.tolls.is_empty()) {
        let (tolls, grid) = (traffic.tolls.clone(), grid.grid().clone());
        let ticks = Searches::ticks_for(4 * found.len());
        let survey = async move { tolls.after(&grid, &found).await };
        traffic.pending = Some(searches.start(Priority::Upkeep, ticks, survey));
    }
}

/// A walker with nobody near is in nobody's way.
#[inline]
fn obstruction(body: &Member) -> Option<Obstruction> {
    let Member { position, radius, heading, velocity, speed, .. } = *body;
    let walks = speed > 0.0 && !body.settled;
    let walk = walks.then(|| (heading, (velocity.dot(heading) / speed).clamp(0.0, 1.0)));
    let barrier = if velocity.length_squared() < 0.1 { body.barrier } else { Barrier::Open };
    ((!walks || body.has_neighbours) && position.is_finite()).then_some(Obstruction {
        position,
        radius,
        walk,
        barrier,
    })
}
