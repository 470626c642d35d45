//! The small field around a pack's target, which follows it within a tick or two.

use super::{
    NavGrid, Packs, Searches,
    edits::{Edits, News},
    shared_field::Extent,
    traffic::Traffic,
};
use bevy::prelude::*;

/// The target may stray from the field's end by this share of its distance from the nearest chaser.
const SLACK: f32 = 0.1;
/// A field takes in new tolls once in this many ticks at most.
const PRICING_TICKS: u64 = 20;

pub(super) fn refresh(
    (time, grid, edits, traffic): (Res<Time>, Res<NavGrid>, Res<Edits>, Res<Traffic>),
    mut packs: ResMut<Packs>,
    mut searches: ResMut<Searches>,
) {
    // Many packs take turns, so that they are no more work than a few.
    let pricing = packs.packs.iter().filter(|pack| pack.shares_fields() && pack.needs_new_prices());
    let pricing_ticks = PRICING_TICKS.max(3 * pricing.count() as u64);
    for pack in &mut packs.packs {
        pack.review(&traffic.tolls, time.delta_secs());
        let near = pack.near.take().filter(|_| edits.news != News::Replaced);
        if !pack.shares_fields() {
            continue;
        }
        let (mut near, end) = (near.unwrap_or_default(), pack.end(grid.grid()));
        near.collect(Extent::Near, &mut searches);
        let is_due = near.is_idle()
            && near.asked(&searches).is_none_or(|(asked, age)| {
                let slack = (SLACK * pack.census.nearest).min(4.0);
                asked.centre().distance(end.centre()) > slack
                    || near.is_edited(pack.size, &edits)
                    || (age >= pricing_ticks && pack.needs_new_prices())
            });
        if is_due {
            let question = (Extent::Near, pack.size, end, pack.prices(&traffic.tolls));
            near.request(question, (&grid, &edits), &mut searches);
        }
        pack.near = Some(near);
    }
}
