//! The small field around a pack's target, which follows it within a tick or two.

use super::{
    NavGrid, Packs, Searches,
    edits::{Edits, News},
    movement::HasStepped,
    shared_field::{Extent, distance},
    traffic::Traffic,
};
use bevy::prelude::*;

/// With more packs than this, each field is smaller and renewed less often, so that many are little
/// more work than a few.
const MANY_PACKS: usize = 8;
/// The tiles in a field, for few packs and for many. The first reach out about 30 tiles.
const TILES: [usize; 2] = [3000, 1200];
/// How many tiles the target may always stray from the field's end.
const LEAST_SLACK: [f32; 2] = [0.0, 1.5];
/// It may also stray by this share of its distance from the nearest chaser, up to this many tiles.
const SLACK: (f32, f32) = (0.1, 4.0);
/// A field takes in new tolls once in this many ticks, or in this many for each pack.
const PRICING_TICKS: (u64, u64) = (20, 3);

pub(super) fn refresh(
    (time, grid, edits, traffic): (Res<Time>, Res<NavGrid>, Res<Edits>, Res<Traffic>),
    has_stepped: Res<HasStepped>,
    mut packs: ResMut<Packs>,
    mut searches: ResMut<Searches>,
) {
    let count = packs.packs.iter().filter(|pack| pack.shares_fields()).count();
    let (extent, least_slack) =
        [0, 1].map(|n| (Extent::Near(TILES[n]), LEAST_SLACK[n]))[usize::from(count > MANY_PACKS)];
    let pricing_ticks = PRICING_TICKS.0.max(PRICING_TICKS.1 * count as u64);
    for pack in &mut packs.packs {
        pack.review(&traffic, has_stepped.seconds(&time));
        let near = pack.near.take().filter(|_| edits.news != News::Replaced);
        if !pack.shares_fields() {
            continue;
        }
        let (mut near, end) = (near.unwrap_or_default(), pack.end(&grid));
        near.collect(extent, &mut searches);
        let is_due = near.is_idle()
            && near.asked(&searches).is_none_or(|(asked, age)| {
                let slack = (SLACK.0 * pack.census.nearest).clamp(least_slack, SLACK.1);
                distance(asked, end) > slack
                    || near.is_edited(pack, &edits)
                    || (age >= pricing_ticks
                        && (pack.needs_new_prices()
                            || near.has_old_barriers(&traffic, pack.key.side)))
            });
        if is_due {
            near.request((extent, pack), (&grid, &edits, &traffic), &mut searches);
        }
        pack.near = Some(near);
    }
}
