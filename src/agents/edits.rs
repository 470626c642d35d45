//! A log of where the grid has changed, so that an edit troubles only those whom it concerns.

use super::{NavGrid, openings::Opening};
use crate::{
    grid::{Grid, Tile},
    motion::Heritage,
};
use bevy::prelude::*;
use std::collections::VecDeque;

/// The most entries kept. Whoever is further behind than that starts anew.
const LONGEST_LOG: usize = 8192;

/// The recent edits.
#[derive(Resource, Default)]
pub(super) struct Edits {
    /// The map as of the last tick: its revision, its tiles and what was worked out from them.
    seen: Option<(u64, Grid, Heritage)>,
    log: VecDeque<Edit>,
    end: EditMark,
    /// The place just after the last edit that made anything cheaper.
    pub last_cheaper: EditMark,
    /// Those edits, until they are taken to be measured.
    pub openings: Vec<Opening>,
    /// The most that happened in this tick.
    pub news: News,
}

/// A place in the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EditMark(u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum News {
    #[default]
    None,
    Edited,
    /// It is another map, or so much has changed that it may as well be.
    Replaced,
}

/// Tiles that changed in one way. `area.max` is one past the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edit {
    pub area: IRect,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Blocked,
    Dearer,
    /// Opened, or cheaper than it was.
    Cheaper,
}

impl Edits {
    #[inline]
    pub fn mark(&self) -> EditMark {
        self.end
    }

    /// The edits after a mark, unless some of them are forgotten.
    #[inline]
    pub fn since(&self, mark: EditMark) -> Option<impl Iterator<Item = &Edit>> {
        Some(self.log.range(self.log.len().checked_sub((self.end.0 - mark.0) as usize)?..))
    }

    fn record(&mut self, old: &Grid, new: &Grid, tiles: &[Tile]) {
        let change = |tile: Tile| match (old.cost(tile), new.cost(tile)) {
            (_, None) => Change::Blocked,
            (Some(old), Some(new)) if new > old => Change::Dearer,
            _ => Change::Cheaper,
        };
        // Past so many areas of one kind, one around them all is quicker to hold against routes.
        for (kind, most) in [(Change::Blocked, 16), (Change::Dearer, 256), (Change::Cheaper, 256)] {
            let tiles: Vec<Tile> =
                tiles.iter().copied().filter(|&tile| change(tile) == kind).collect();
            let mut areas: Vec<IRect> = Vec::new();
            for run in tiles.chunk_by(|a, b| *b == a.offset(1, 0)) {
                let Tile { x, y } = run[0];
                let run = IRect::new(x, y, x + run.len() as i32, y + 1);
                let continues =
                    |area: &&mut IRect| (area.min.x, area.max) == (x, run.max - IVec2::Y);
                match areas.iter_mut().rev().take(most).find(continues) {
                    Some(area) => area.max = run.max,
                    None => areas.push(run),
                }
            }
            if areas.len() > most {
                areas = Vec::from_iter(areas.into_iter().reduce(|all, area| all.union(area)));
            }
            for area in areas {
                let mark = self.end;
                self.end.0 += 1;
                self.log.push_back(Edit { area, change: kind });
                if kind == Change::Cheaper {
                    self.openings.push(Opening { mark, area, grids: [old.clone(), new.clone()] });
                    self.last_cheaper = self.end;
                }
            }
        }
        self.log.drain(..self.log.len().saturating_sub(LONGEST_LOG));
    }
}

pub(super) fn record(mut grid: ResMut<NavGrid>, mut edits: ResMut<Edits>) {
    let (grid, seen) = (grid.bypass_change_detection(), edits.seen.take());
    edits.news = match &seen {
        Some((revision, ..)) if *revision == grid.revision() => News::None,
        Some((_, old, heritage)) => {
            // A game may have inserted a new resource in place of editing the old.
            grid.inherit(old, heritage);
            let tiles = grid.grid().rows().edits_since(old.rows());
            tiles
                .map(|tiles| edits.record(old, grid.grid(), &tiles))
                .map_or(News::Replaced, |()| News::Edited)
        }
        None => News::Replaced,
    };
    if edits.news == News::Replaced {
        edits.log.clear();
        edits.openings.clear();
        edits.end.0 += 1;
    }
}

/// Comes after the tables have been swapped, so as not to hold on to the old ones.
pub(super) fn remember(grid: Res<NavGrid>, mut edits: ResMut<Edits>) {
    edits.seen = Some((grid.revision(), grid.grid().clone(), grid.heritage().clone()));
}
