//! A flow field that is kept up to date for those who follow it.

use super::{
    Body, NavGrid, Searches,
    edits::{EditMark, Edits},
    packs::Pack,
    searches::Pending,
    traffic::Traffic,
};
use crate::{
    grid::{Floor, Grid, Location},
    jobs::Priority,
    motion::{FieldHeading, Size},
    search::FlowField,
};
use bevy::prelude::*;

/// How much of the map a field covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// This many tiles around its end.
    Near(usize),
    Whole,
}

/// A field, and the search for the next.
#[derive(Default)]
pub(super) struct SharedField {
    /// One for each floor, or none yet.
    pub fields: Vec<FlowField>,
    pending: Option<Pending<Vec<FlowField>>>,
    /// The end and the edits as of the latest request, and its tick.
    asked: Option<(Location, EditMark, u64)>,
    /// What stood for the barriers that it was to lead round.
    barriers: u64,
    is_linked: bool,
}

impl Extent {
    /// The ticks that a field is reckoned to take.
    pub fn ticks(self, grid: &NavGrid) -> u64 {
        if self == Self::Whole { Searches::ticks_for(grid.tile_count()) } else { 0 }
    }
}

impl SharedField {
    /// Takes up the next field if it is due.
    pub fn collect(&mut self, extent: Extent, searches: &mut Searches) {
        if let Some(fields) = searches.collect(&mut self.pending) {
            let old = std::mem::replace(&mut self.fields, fields);
            if extent == Extent::Whole && !old.is_empty() {
                searches.free(old);
            }
        }
    }

    #[inline]
    pub fn on(&self, floor: Floor) -> Option<&FlowField> {
        self.fields.get(floor.index())
    }

    /// The field under a body of this size, and where that carries it.
    #[inline(always)]
    pub fn heading(
        &self,
        grid: &Grid,
        size: Size,
        body: &Body,
    ) -> Option<(&FlowField, FieldHeading)> {
        let field = self.on(body.floor())?;
        Some((field, FieldHeading::at(field, grid, size, body.position)?))
    }

    /// Whether it can be asked for anew.
    pub fn is_idle(&self) -> bool {
        self.pending.is_none()
    }

    /// Where it was last asked to lead, and how many ticks ago.
    pub fn asked(&self, searches: &Searches) -> Option<(Location, u64)> {
        self.asked.map(|(end, _, tick)| (end, searches.tick() - tick))
    }

    /// Whether it may lead round barriers that are gone. New ones show by the jams that they cause.
    pub fn has_old_barriers(&self, traffic: &Traffic, side: Option<u8>) -> bool {
        self.barriers != 0 && self.barriers != traffic.barriers_to(side)
    }

    /// Whether an edit has come near enough to change it.
    pub fn is_edited(&mut self, pack: &Pack, edits: &Edits) -> bool {
        let Some((end, mark, _)) = &mut self.asked else { return false };
        let covers =
            |floor: Floor, area: IRect| match self.fields.get(floor.index()).map(FlowField::bounds)
            {
                Some(Some((first, last))) => {
                    let bounds = IRect { min: first.into(), max: last.offset(1, 1).into() };
                    !bounds.inflate(pack.size.span().into()).intersect(area).is_empty()
                }
                // An opening on a floor that it doesn't reach may be a link's own tile.
                Some(None) => floor == end.floor || self.is_linked,
                None => true,
            };
        let is_edited = (edits.since(*mark, pack.key.kind))
            .is_none_or(|mut edits| edits.any(|edit| covers(edit.layer.floor, edit.area)));
        if !is_edited {
            *mark = edits.mark();
        }
        is_edited
    }

    pub fn request(
        &mut self,
        (extent, pack): (Extent, &Pack),
        (map, edits, traffic): (&NavGrid, &Edits, &Traffic),
        searches: &mut Searches,
    ) {
        let (atlas, size) = (map.atlas(pack.key.kind).clone(), pack.size);
        let (end, prices) = (pack.end(map), pack.prices(map, traffic));
        let (priority, tiles) = match extent {
            Extent::Near(tiles) => (Priority::Urgent, Some(tiles)),
            Extent::Whole => (Priority::Field, None),
        };
        (self.barriers, self.is_linked) = (traffic.barriers_to(pack.key.side), atlas.has_links());
        self.asked = Some((end, edits.mark(), searches.tick()));
        let search = async move {
            let floors = atlas.for_size(size);
            floors
                .with_held_hops(&prices)
                .as_ref()
                .unwrap_or(floors)
                .fields(end, tiles, prices)
                .await
        };
        self.pending = Some(searches.search(priority, extent.ticks(map), search));
    }
}

/// The tiles between two places, which are past any measure on different floors.
pub(super) fn distance(from: Location, to: Location) -> f32 {
    if from.floor == to.floor {
        from.tile.centre().distance(to.tile.centre())
    } else {
        f32::INFINITY
    }
}
