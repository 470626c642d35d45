//! Surveys where bodies stand and queue, so that routes and fields can price it.

use super::{
    NavGrid, Searches,
    edits::{Edits, News},
    movement::{Bodies, HasStepped},
    searches::Pending,
};
use crate::{
    grid::Floor,
    jobs::Priority,
    motion::Member,
    search::{Barrier, Obstruction, Tolls},
};
use bevy::prelude::*;

/// The seconds between surveys.
const INTERVAL: f32 = 0.25;
/// With more bodies than this to take in, it is longer in proportion.
const MOST_BODIES: f32 = 5000.0;
/// The tolls are left as they are after this many surveys in which nothing changed.
const AT_REST: u32 = 16;

#[derive(Resource, Default)]
pub(super) struct Traffic {
    /// Each floor's.
    tolls: Vec<Tolls>,
    pending: Option<Pending<Vec<Tolls>>>,
    /// The seconds since the last survey.
    age: f32,
    /// How many bodies and barriers the last survey found, and how many in a row have found nothing
    /// moving or changed.
    found: (usize, usize),
    quiet_surveys: u32,
}

impl Traffic {
    /// The tolls on a floor. There are none in the air.
    pub fn tolls(&self, floor: Floor, flies: bool) -> Tolls {
        self.tolls.get(floor.index()).filter(|_| !flies).cloned().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.tolls.iter().all(Tolls::is_empty)
    }

    /// A number that changes with the barriers that stop this side.
    pub fn barriers_to(&self, side: Option<u8>) -> u64 {
        self.tolls.iter().fold(0, |all, tolls| all.wrapping_add(tolls.barriers_to(side)))
    }

    /// Whether nothing has changed for so long that no search could find anything new.
    pub fn is_at_rest(&self) -> bool {
        self.quiet_surveys > AT_REST
    }
}

pub(super) fn survey(
    (time, grid, edits, bodies): (Res<Time>, Res<NavGrid>, Res<Edits>, Res<Bodies>),
    has_stepped: Res<HasStepped>,
    mut searches: ResMut<Searches>,
    traffic: ResMut<Traffic>,
) {
    let traffic = traffic.into_inner();
    if edits.news == News::Replaced {
        *traffic = Traffic::default();
    }
    if edits.news == News::Edited {
        traffic.quiet_surveys = 0;
    }
    searches.collect(&mut traffic.pending).into_iter().for_each(|tolls| traffic.tolls = tolls);
    traffic.age += has_stepped.seconds(&time);
    if traffic.age < INTERVAL || traffic.pending.is_some() {
        return;
    }
    traffic.age = 0.0;
    if !bodies.members.iter().any(|body| body.speed > 0.0) {
        traffic.tolls.clear();
        return;
    }
    let mut floors: Vec<_> = grid
        .floors()
        .map(|it| (traffic.tolls(it, false), grid.grid_of(it).clone(), Vec::new()))
        .collect();
    let mut counts = (0, 0);
    for (floor, body) in bodies.members.iter().filter_map(|it| Some((it.plane.0, obstruction(it)?)))
    {
        counts = (counts.0 + 1, counts.1 + usize::from(body.barrier != Barrier::Open));
        floors.get_mut(usize::from(floor)).into_iter().for_each(|floor| floor.2.push(body));
    }
    traffic.age = INTERVAL * (1.0 - counts.0 as f32 / MOST_BODIES).min(0.0);
    let is_quiet = std::mem::replace(&mut traffic.found, counts) == counts
        && bodies.members.iter().all(|body| body.velocity == Vec2::ZERO);
    traffic.quiet_surveys = if is_quiet { traffic.quiet_surveys.saturating_add(1) } else { 0 };
    if !(traffic.is_at_rest() || (counts.0 == 0 && traffic.is_empty())) {
        let ticks = Searches::ticks_for(4 * counts.0);
        let survey = async move {
            let mut all = Vec::new();
            for (tolls, grid, found) in floors {
                all.push(tolls.after(&grid, &found).await);
            }
            all
        };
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
    ((!walks || body.has_neighbours) && position.is_finite() && !body.plane.1)
        .then_some(Obstruction { position, radius, walk, barrier })
}
