//! Fields over the whole map, which bring chasers in to the near fields of their packs.
//!
//! One may lag, since it only has to end inside the near field. For the same reason it serves all
//! the packs whose targets stand together. It is made only where routes would be more work.

use super::{
    NavGrid, Packs, Searches,
    edits::{Edits, News},
    packs::{Pack, PackKey},
    shared_field::{Extent, SharedField, distance},
    traffic::Traffic,
};
use crate::grid::Location;
use bevy::prelude::*;

/// The most that there are at once.
const MOST: usize = 8;
/// Targets this many tiles apart can share one.
const SHARING: f32 = 14.0;
/// How many tiles the target may stray from its end before it is renewed.
const SLACK: f32 = 8.0;
/// This many waiting chasers are a jam that is worth new tolls.
const JAM: u32 = 24;
/// A field of this many tiles is too little work to weigh.
const TRIFLE: f32 = 70_000.0;

pub(super) struct FarField {
    /// The pack that it follows.
    pub key: PackKey,
    pub shared: SharedField,
}

pub(super) fn refresh(
    (grid, edits, traffic): (Res<NavGrid>, Res<Edits>, Res<Traffic>),
    packs: ResMut<Packs>,
    mut searches: ResMut<Searches>,
) {
    let Packs { packs, far_fields, .. } = packs.into_inner();
    let mut old = std::mem::take(far_fields);
    if edits.news == News::Replaced && !old.is_empty() {
        searches.free(std::mem::take(&mut old));
    }
    let tiles = grid.tile_count() as f32;
    for group in groups(packs, &old, &grid) {
        let leader = &packs[group[0]];
        let served = || group.iter().map(|&index| &packs[index]);
        // That of a pack that is gone passes to one whose target stands near.
        let is_its = |far: &FarField| {
            let end = far.shared.asked(&searches).map(|(end, _)| end);
            far.key == leader.key || end.is_some_and(|end| can_share(leader, far.key, end))
        };
        let far = old.iter().position(is_its).map(|index| old.remove(index).shared);
        let work: f32 = served().map(|pack| pack.census.far_work).sum();
        let worth = if far.is_some() { 8.0 * work } else { work };
        if worth + TRIFLE < tiles || (far.is_none() && work == 0.0) {
            far.into_iter().for_each(|far| searches.free(far));
            continue;
        }

        let (mut shared, end) = (far.unwrap_or_default(), leader.end(&grid));
        shared.collect(Extent::Whole, &mut searches);
        let pause = 2 * Extent::Whole.ticks(&grid) + 4;
        let is_due = shared.is_idle()
            && work > 0.0
            && shared.asked(&searches).is_none_or(|(asked, age)| {
                let has_strayed = asked != end
                    && (distance(asked, end) > SLACK || !served().all(|pack| holds(pack, asked)));
                let is_jammed =
                    served().any(|pack| pack.census.far_waiting >= JAM && pack.needs_new_prices());
                (age >= pause && (has_strayed || shared.is_edited(leader, &edits)))
                    || (age >= 8 * pause
                        && (asked != end
                            || is_jammed
                            || shared.has_old_barriers(&traffic, leader.key.side)))
            });
        if is_due {
            shared.request((Extent::Whole, leader), (&grid, &edits, &traffic), &mut searches);
        }
        far_fields.push(FarField { key: leader.key, shared });
        group.iter().for_each(|&index| packs[index].far = Some(far_fields.len() as u8 - 1));
    }
    if !old.is_empty() {
        searches.free(old);
    }
}

/// The packs that could share a field, each list led by the one that it would follow.
fn groups(packs: &mut [Pack], old: &[FarField], grid: &NavGrid) -> Vec<Vec<usize>> {
    packs.iter_mut().for_each(|pack| pack.far = None);
    let mut sharing: Vec<usize> =
        (0..packs.len()).filter(|&index| packs[index].near_field(default()).is_some()).collect();
    let is_new = |index: usize| old.iter().all(|far| far.key != packs[index].key);
    let work = |index: usize| packs[index].census.far_work;
    sharing.sort_by(|&a, &b| is_new(a).cmp(&is_new(b)).then(work(b).total_cmp(&work(a))));

    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in sharing {
        let is_near = |group: &&mut Vec<usize>| {
            let leader = &packs[group[0]];
            can_share(&packs[index], leader.key, leader.end(grid))
        };
        if let Some(group) = groups.iter_mut().find(is_near) {
            group.push(index);
        } else if groups.len() < MOST {
            groups.push(vec![index]);
        }
    }
    groups
}

/// Whether a field that was made for another pack, and leads to `end`, would serve this one.
fn can_share(pack: &Pack, other: PackKey, end: Location) -> bool {
    // Those who are cut off come as near as they can to the field's end, not to their target.
    !pack.has_been_cut_off
        && PackKey { target: other.target, ..pack.key } == other
        && distance(end, pack.target.location()) <= SHARING
        && holds(pack, end)
}

fn holds(pack: &Pack, at: Location) -> bool {
    pack.near_field(at.floor).is_some_and(|near| near.at(at.tile).is_some())
}
