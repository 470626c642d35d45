//! Builds the search tables in the background, whenever the grid has come to rest.

use super::{Delivery, NavGrid, Searches};
use crate::motion::Ground;
use bevy::prelude::*;
use std::sync::Arc;

/// An edited grid gets tables after this many ticks with no further edit.
const QUIET_TICKS: u64 = 20;

/// The grid as last seen.
pub(super) struct Seen {
    revision: u64,
    ground: Ground,
    build_at: u64,
    /// The build goes on only while this lives.
    wanted: Arc<()>,
}

pub(super) fn keep_prepared(
    grid: Res<NavGrid>,
    delivery: Res<Delivery>,
    mut searches: ResMut<Searches>,
    mut seen: Local<Option<Seen>>,
) {
    let (tick, is_first) = (searches.tick(), seen.is_none());
    if let Some(Seen { ground, .. }) = seen.take_if(|seen| seen.revision != grid.revision())
        && ground.snapshot().is_prepared()
    {
        // Freeing tables takes longer than a frame should give.
        searches.in_background(move || drop(ground));
    }
    let seen = seen.get_or_insert_with(|| Seen {
        revision: grid.revision(),
        ground: grid.ground().clone(),
        build_at: if is_first { tick } else { tick + QUIET_TICKS },
        wanted: Arc::new(()),
    });
    if seen.build_at != tick {
        return;
    }
    let (snapshot, wanted) = (seen.ground.snapshot().clone(), Arc::downgrade(&seen.wanted));
    match *delivery {
        Delivery::WhenReady => {
            searches.in_background(move || snapshot.prepare_while(&|| wanted.strong_count() > 0));
        }
        // Tables may pick another of two equal routes, so they must not appear at a chance moment.
        Delivery::AfterTicks(_) if is_first => searches.wait(|| snapshot.prepare()),
        Delivery::AfterTicks(_) => {}
    }
}
