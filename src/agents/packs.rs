//! Many chasers of one target share flow fields in place of a search each.
//!
//! A small field around the target follows it within a tick or two. A field over the whole map
//! brings in those beyond that one's edge, and can lag, since its end lies inside the small one.

use super::{
    NavGrid, Searches,
    edits::{EditMark, Edits, News},
    order::Event,
    searches::Pending,
};
use crate::{
    grid::{Grid, Tile},
    jobs::Priority,
    motion::{FieldHeading, Size},
    search::FlowField,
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

/// The chasers, grouped by their target and their width.
#[derive(Resource, Default)]
pub struct Packs {
    packs: Vec<Pack>,
    index: HashMap<(Entity, u8), u32>,
    /// The pack last joined. The next chaser usually joins the same.
    latest: u32,
}

/// A chased body.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    pub position: Vec2,
    pub radius: f32,
}

pub(super) struct Pack {
    pub entity: Entity,
    size: Size,
    members: u32,
    pub target: Target,
    near: SharedField,
    far: SharedField,
}

/// A field, and the search for the next.
#[derive(Default)]
struct SharedField {
    field: Option<FlowField>,
    pending: Option<Pending<FlowField>>,
    /// The target and the edits as of the latest request.
    asked: Option<(Tile, EditMark)>,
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

    pub(super) fn recount(&mut self) {
        if self.packs.iter().any(|pack| pack.members == 0) {
            self.packs.retain(|pack| pack.members > 0);
            self.index = (0..).zip(&self.packs).map(|(index, pack)| (pack.key(), index)).collect();
        }
        self.packs.iter_mut().for_each(|pack| pack.members = 0);
    }

    /// Counts a chaser in and returns its pack, or why `locate` can't find the target.
    #[inline]
    pub(super) fn join(
        &mut self,
        target: Entity,
        size: Size,
        locate: impl Fn(Entity) -> Result<Target, Event>,
    ) -> Result<u32, Event> {
        let key = (target, size.span());
        if self.get(Some(self.latest)).is_none_or(|pack| pack.key() != key) {
            self.latest = *self.index.entry(key).or_insert_with(|| {
                let (entity, (target, near, far)) = (target, default());
                self.packs.push(Pack { entity, size, members: 0, target, near, far });
                self.packs.len() as u32 - 1
            });
        }
        let pack = &mut self.packs[self.latest as usize];
        if pack.members == 0 {
            pack.target = locate(target)?;
        }
        pack.members += 1;
        Ok(self.latest)
    }
}

impl Pack {
    fn drop_fields(&mut self, searches: &mut Searches) {
        self.far.field.take().into_iter().for_each(|field| searches.free(field));
        (self.near, self.far) = default();
    }

    fn key(&self) -> (Entity, u8) {
        (self.entity, self.size.span())
    }

    #[inline]
    pub fn target_tile(&self) -> Tile {
        Tile::containing(self.target.position)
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
    pub fn heading(&self, grid: &Grid, position: Vec2) -> Option<FieldHeading> {
        for (shared, handicap) in [(&self.near, 0.0), (&self.far, 100.0)] {
            if let Some(field) = &shared.field
                && let Some(heading) = FieldHeading::at(field, grid, self.size, position)
            {
                // Whoever is in the near field goes first.
                return Some(FieldHeading { remaining: heading.remaining + handicap, ..heading });
            }
        }
        None
    }
}

impl SharedField {
    /// Whether it leads to `target`, and no edit has come near enough to change it.
    fn is_current(&self, target: Tile, size: Size, edits: &Edits) -> bool {
        let covers = |area: IRect| {
            let Some((first, last)) = self.field.as_ref().and_then(FlowField::bounds) else {
                return true;
            };
            let bounds = IRect::new(first.x, first.y, last.x + 1, last.y + 1);
            !bounds.inflate(size.span().into()).intersect(area).is_empty()
        };
        self.asked.is_some_and(|(asked, mark)| {
            asked == target
                && edits.since(mark).is_some_and(|mut edits| !edits.any(|edit| covers(edit.area)))
        })
    }
}

pub(super) fn refresh(
    (grid, edits): (Res<NavGrid>, Res<Edits>),
    mut packs: ResMut<Packs>,
    mut searches: ResMut<Searches>,
) {
    let far_ticks =
        Searches::ticks_for(grid.grid().width() as usize * grid.grid().height() as usize);
    for pack in &mut packs.packs {
        if !pack.shares_fields() || edits.news == News::Replaced {
            pack.drop_fields(&mut searches);
        }
        if !pack.shares_fields() {
            continue;
        }
        for (shared, is_far) in [(&mut pack.near, false), (&mut pack.far, true)] {
            if let Some(field) = searches.collect(&mut shared.pending) {
                let old = shared.field.replace(field);
                old.filter(|_| is_far).into_iter().for_each(|old| searches.free(old));
            }
        }
        let (size, target) =
            (pack.size, pack.size.block_at(grid.grid(), pack.target_tile().centre()));
        let rest = searches.tick() - pack.far.asked_at;
        let far_is_due = pack.far.asked.is_none_or(|(end, mark)| {
            let joins_near = pack.near.field.as_ref().is_some_and(|near| near.at(end).is_some());
            let strayed = !joins_near || end.centre().distance(target.centre()) > FAR_SLACK;
            let pressing = strayed || mark != edits.mark();
            rest >= (2 * far_ticks + 4) * if pressing { 1 } else { 8 }
        });

        for (shared, is_far) in [(&mut pack.near, false), (&mut pack.far, true)] {
            if shared.pending.is_some() || (is_far && !far_is_due) {
                continue;
            }
            let is_current = shared.is_current(target, size, &edits);
            shared.asked = Some((target, edits.mark()));
            if is_current {
                continue;
            }
            let views = grid.views().clone();
            let (priority, ticks) =
                if is_far { (Priority::Field, far_ticks) } else { (Priority::Urgent, 0) };
            shared.asked_at = searches.tick();
            shared.pending = Some(searches.search(priority, ticks, async move {
                match is_far {
                    true => FlowField::whole_in_slices(views.for_size(size), target).await,
                    false => {
                        FlowField::around_in_slices(views.for_size(size), target, NEAR_TILES).await
                    }
                }
            }));
        }
    }
}
