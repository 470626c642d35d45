//! A flow field that is kept up to date for those who follow it.

use super::{
    NavGrid, Searches,
    edits::{EditMark, Edits},
    searches::Pending,
};
use crate::{
    grid::Tile,
    jobs::Priority,
    motion::Size,
    search::{FlowField, Prices, Tolls},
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
    pub field: Option<FlowField>,
    pending: Option<Pending<FlowField>>,
    /// The end and the edits as of the latest request, and its tick.
    asked: Option<(Tile, EditMark, u64)>,
    /// What stood for the barriers that it was to lead round.
    barriers: u64,
}

impl Extent {
    /// The ticks that a field is reckoned to take.
    pub fn ticks(self, grid: &NavGrid) -> u64 {
        let tiles = grid.grid().width() as usize * grid.grid().height() as usize;
        if self == Self::Whole { Searches::ticks_for(tiles) } else { 0 }
    }
}

impl SharedField {
    /// Takes up the next field if it is due.
    pub fn collect(&mut self, extent: Extent, searches: &mut Searches) {
        if let Some(field) = searches.collect(&mut self.pending) {
            let old = self.field.replace(field).filter(|_| extent == Extent::Whole);
            old.into_iter().for_each(|old| searches.free(old));
        }
    }

    /// Whether it can be asked for anew.
    pub fn is_idle(&self) -> bool {
        self.pending.is_none()
    }

    /// Where it was last asked to lead, and how many ticks ago.
    pub fn asked(&self, searches: &Searches) -> Option<(Tile, u64)> {
        self.asked.map(|(end, _, tick)| (end, searches.tick() - tick))
    }

    /// Whether it may lead round barriers that are gone. New ones show by the jams that they cause.
    pub fn has_old_barriers(&self, tolls: &Tolls, side: Option<u8>) -> bool {
        self.barriers != 0 && self.barriers != tolls.barriers_to(side)
    }

    /// Whether an edit has come near enough to change it.
    pub fn is_edited(&mut self, size: Size, edits: &Edits) -> bool {
        let Some((_, mark, _)) = &mut self.asked else { return false };
        let bounds = self.field.as_ref().and_then(FlowField::bounds);
        let covers = |area: IRect| {
            bounds.is_none_or(|(first, last)| {
                let bounds = IRect::new(first.x, first.y, last.x + 1, last.y + 1);
                !bounds.inflate(size.span().into()).intersect(area).is_empty()
            })
        };
        let is_edited =
            edits.since(*mark).is_none_or(|mut edits| edits.any(|edit| covers(edit.area)));
        if !is_edited {
            *mark = edits.mark();
        }
        is_edited
    }

    pub fn request(
        &mut self,
        (extent, size, end, prices): (Extent, Size, Tile, Prices),
        (grid, edits): (&NavGrid, &Edits),
        searches: &mut Searches,
    ) {
        let views = grid.views().clone();
        let priority = if extent == Extent::Whole { Priority::Field } else { Priority::Urgent };
        self.barriers = prices.tolls.barriers_to(prices.side);
        self.asked = Some((end, edits.mark(), searches.tick()));
        self.pending = Some(searches.search(priority, extent.ticks(grid), async move {
            let view = views.for_size(size);
            match extent {
                Extent::Whole => FlowField::whole_in_slices(view, end, &prices).await,
                Extent::Near(tiles) => FlowField::around_in_slices(view, end, tiles, &prices).await,
            }
        }));
    }
}
