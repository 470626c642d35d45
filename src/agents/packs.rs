//! Many chasers of one target share flow fields in place of a search each.
//!
//! A small field around the target follows it within a tick or two. A field over the whole map
//! brings in those beyond that one's edge, and can lag, since its end lies inside the small one.

use super::{
    NavGrid, Searches,
    searches::{Lane, Pending},
};
use crate::{
    grid::{Grid, Tile},
    motion::{Drift, Size, drift},
    search::{FlowField, Snapshot},
};
use bevy::{platform::collections::HashMap, prelude::*};

/// This many chasers of one target share fields.
const FIELD_FROM: u32 = 16;
/// This many are a horde, whose members think less often.
const HORDE_FROM: u32 = 300;
/// The tiles in the near field: out to about 30 tiles on open ground.
const NEAR_TILES: usize = 3000;
/// How many tiles the target may stray from the far field's end before that is renewed.
const FAR_SLACK: f32 = 6.0;
/// The tiles of a far field that one tick's time is reckoned to pay for.
const FAR_TILES_PER_TICK: u32 = 65_536;

/// The chasers, grouped by their target and their width.
#[derive(Resource, Default)]
pub struct Packs {
    packs: Vec<Pack>,
    index: HashMap<(Entity, u8), u32>,
    /// The pack last enrolled in. The next chaser usually joins the same.
    latest: u32,
}

/// A chased body.
#[derive(Clone, Copy, Default)]
pub(super) struct Quarry {
    pub position: Vec2,
    pub radius: f32,
}

pub(super) struct Pack {
    target: Entity,
    size: Size,
    members: u32,
    pub quarry: Quarry,
    near: Shared,
    far: Shared,
}

/// A field, and the search for the next.
#[derive(Default)]
struct Shared {
    field: Option<FlowField>,
    pending: Option<Pending<FlowField>>,
    /// The target and the revision of the latest request.
    asked: Option<(Tile, u64)>,
    asked_at: u64,
}

impl Packs {
    /// The fields that lead chasers of one tile's width, each pack's freshest first. They are for
    /// drawing.
    pub fn fields(&self) -> impl Iterator<Item = &FlowField> {
        let narrow = self.packs.iter().filter(|pack| pack.size.span() == 1);
        narrow.flat_map(|pack| pack.near.field.iter().chain(&pack.far.field))
    }

    #[inline]
    pub(super) fn get(&self, index: Option<u32>) -> Option<&Pack> {
        self.packs.get(index? as usize)
    }

    pub(super) fn begin_roll_call(&mut self) {
        if self.packs.iter().any(|pack| pack.members == 0) {
            self.packs.retain(|pack| pack.members > 0);
            self.index = (0..).zip(&self.packs).map(|(index, pack)| (pack.key(), index)).collect();
        }
        self.packs.iter_mut().for_each(|pack| pack.members = 0);
    }

    /// Counts a chaser in and returns its pack, or `None` if `locate` can't find the target.
    #[inline]
    pub(super) fn enrol(
        &mut self,
        target: Entity,
        size: Size,
        locate: impl Fn(Entity) -> Option<Quarry>,
    ) -> Option<u32> {
        let key = (target, size.span());
        if self.get(Some(self.latest)).is_none_or(|pack| pack.key() != key) {
            self.latest = *self.index.entry(key).or_insert_with(|| {
                let (quarry, near, far) = default();
                self.packs.push(Pack { target, size, members: 0, quarry, near, far });
                self.packs.len() as u32 - 1
            });
        }
        let pack = &mut self.packs[self.latest as usize];
        if pack.members == 0 {
            pack.quarry = locate(target)?;
        }
        pack.members += 1;
        Some(self.latest)
    }
}

impl Pack {
    fn key(&self) -> (Entity, u8) {
        (self.target, self.size.span())
    }

    #[inline]
    pub fn is_horde(&self) -> bool {
        self.members >= HORDE_FROM
    }

    #[inline]
    pub fn shares_fields(&self) -> bool {
        self.members >= FIELD_FROM
    }

    #[inline]
    pub fn drift(&self, grid: &Grid, position: Vec2) -> Option<Drift> {
        for (shared, handicap) in [(&self.near, 0.0), (&self.far, 100.0)] {
            if let Some(field) = &shared.field
                && let Some(drift) = drift(field, grid, self.size, position)
            {
                // Whoever is in the near field goes first.
                return Some(Drift { remaining: drift.remaining + handicap, ..drift });
            }
        }
        None
    }
}

pub(super) fn refresh(
    grid: Res<NavGrid>,
    mut packs: ResMut<Packs>,
    mut searches: ResMut<Searches>,
) {
    let far_ticks = grid.grid().width() * grid.grid().height() / FAR_TILES_PER_TICK;
    for pack in &mut packs.packs {
        if !pack.shares_fields() {
            (pack.near, pack.far) = default();
            continue;
        }
        for shared in [&mut pack.near, &mut pack.far] {
            if let Some(field) = searches.collect(&mut shared.pending) {
                shared.field = Some(field);
            }
        }
        let (size, target) = (pack.size, pack.size.block_at(grid.grid(), pack.quarry.position));
        let rest = searches.tick() - pack.far.asked_at;
        let far_is_due = pack.far.asked.is_none_or(|(end, revision)| {
            let joins_near = pack.near.field.as_ref().is_some_and(|near| near.at(end).is_some());
            let strayed = !joins_near || end.centre().distance(target.centre()) > FAR_SLACK;
            let pressing = strayed || revision != grid.revision();
            rest >= u64::from(2 * far_ticks + 4) * if pressing { 1 } else { 8 }
        });

        let mut renew = |shared: &mut Shared, lane, build: fn(&Snapshot, Tile) -> FlowField| {
            let question = Some((target, grid.revision()));
            if shared.pending.is_none() && shared.asked != question {
                let ground = grid.ground().clone();
                (shared.asked, shared.asked_at) = (question, searches.tick());
                shared.pending =
                    Some(searches.submit(lane, move || build(ground.for_size(size), target)));
            }
        };
        renew(&mut pack.near, Lane::Urgent, |map, target| {
            FlowField::around(map, target, NEAR_TILES)
        });
        if far_is_due {
            renew(&mut pack.far, Lane::Long(far_ticks), FlowField::whole);
        }
    }
}
