//! A log of where the map has changed, so that an edit troubles only those whom it concerns.

use super::{NavGrid, layers::Layer, openings::Opening};
use crate::{
    grid::{Grid, Link, LinkId, Location, Tile},
    motion::Heritage,
};
use bevy::prelude::*;
use std::{collections::VecDeque, sync::Arc};

/// The most entries kept. Whoever is further behind than that starts anew.
const LONGEST_LOG: usize = 8192;

/// The recent edits.
#[derive(Resource, Default)]
pub(super) struct Edits {
    seen: Option<Seen>,
    log: VecDeque<Edit>,
    end: EditMark,
    /// The place just after the last edit that made anything cheaper.
    pub last_cheaper: EditMark,
    /// Those edits, until they are taken to be measured.
    pub openings: Vec<Opening>,
    /// The most that happened in this tick.
    pub news: News,
    /// The same for each layer whose tiles changed.
    pub layers: Vec<(Layer, News)>,
}

/// The map as of the last tick.
struct Seen {
    revision: u64,
    /// In order, each with its tiles and what was worked out from them.
    layers: Vec<(Layer, Grid, Heritage)>,
    links: Arc<Vec<(LinkId, Link)>>,
}

/// A place in the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EditMark(u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
    pub layer: Layer,
    pub area: IRect,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Blocked,
    Dearer,
    /// Opened, or cheaper than it was, or the end of a new link.
    Cheaper,
    /// The end of a link that is gone.
    Unlinked(LinkId),
}

impl Edits {
    #[inline]
    pub fn mark(&self) -> EditMark {
        self.end
    }

    /// The edits after a mark that one kind of mover sees, unless some of them are forgotten.
    #[inline]
    pub fn since(&self, mark: EditMark, kind: u8) -> Option<impl Iterator<Item = &Edit>> {
        let edits = self.log.range(self.log.len().checked_sub((self.end.0 - mark.0) as usize)?..);
        Some(edits.filter(move |edit| edit.layer.kind == kind))
    }

    /// `grids` are the layer before and after, if the edit is of its tiles.
    fn push(&mut self, edit: Edit, grids: Option<[&Grid; 2]>) {
        let (Edit { layer, area, change }, mark) = (edit, self.end);
        self.end.0 += 1;
        self.log.push_back(edit);
        if change == Change::Cheaper {
            let grids = grids.map(|grids| grids.map(Grid::clone));
            self.openings.push(Opening { mark, layer, area, grids });
            self.last_cheaper = self.end;
        }
    }

    fn record_tiles(&mut self, layer: Layer, [old, new]: [&Grid; 2], tiles: &[Tile]) {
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
                self.push(Edit { layer, area, change: kind }, Some([old, new]));
            }
        }
    }

    /// Logs both ends of each of `links` that is not among the `others`.
    fn record_links(
        &mut self,
        map: &NavGrid,
        [links, others]: [&[(LinkId, Link)]; 2],
        change: fn(LinkId) -> Change,
    ) {
        let is_kept = |link: &(LinkId, Link)| {
            others
                .binary_search_by_key(&link.0, |it| it.0)
                .is_ok_and(|index| others[index] == *link)
        };
        for &(id, link) in links.iter().filter(|link| !is_kept(link)) {
            for Location { floor, tile } in [link.from, link.to] {
                let area = IRect { min: tile.into(), max: tile.offset(1, 1).into() };
                for (layer, _) in map.layers().filter(|(layer, _)| layer.floor == floor) {
                    self.push(Edit { layer, area, change: change(id) }, None);
                }
            }
        }
    }
}

pub(super) fn record(mut map: ResMut<NavGrid>, edits: ResMut<Edits>) {
    let (map, edits) = (map.bypass_change_detection(), edits.into_inner());
    let seen = edits.seen.take();
    edits.layers.clear();
    edits.news = match &seen {
        Some(seen) if seen.revision == map.revision() => return edits.news = News::None,
        Some(seen) if seen.layers.iter().all(|it| map.has_floor(it.0.floor)) => News::Edited,
        _ => News::Replaced,
    };
    for layer in Vec::from_iter(map.layers().map(|(layer, _)| layer)) {
        let earlier = seen.as_ref().and_then(|Seen { layers, .. }| {
            Some(&layers[layers.binary_search_by_key(&layer, |it| it.0).ok()?])
        });
        let Some((_, old, heritage)) = earlier else { continue };
        // A game may have inserted a new resource in place of editing the old.
        map.inherit(layer, old, heritage);
        let new = &map.layer(layer).grid;
        match new.rows().edits_since(old.rows()) {
            Some(tiles) if tiles.is_empty() => {}
            Some(tiles) => {
                edits.record_tiles(layer, [old, new], &tiles);
                edits.layers.push((layer, News::Edited));
            }
            None => {
                edits.news = News::Replaced;
                edits.layers.push((layer, News::Replaced));
            }
        }
    }
    if let Some(Seen { links, .. }) = seen.filter(|seen| !Arc::ptr_eq(&seen.links, &map.links)) {
        edits.record_links(map, [&links, &map.links], Change::Unlinked);
        edits.record_links(map, [&map.links, &links], |_| Change::Cheaper);
    }
    edits.log.drain(..edits.log.len().saturating_sub(LONGEST_LOG));
    if edits.news == News::Replaced {
        edits.log.clear();
        edits.openings.clear();
        edits.end.0 += 1;
    }
}

/// Comes after the tables have been swapped, so as not to hold on to the old ones.
pub(super) fn remember(map: Res<NavGrid>, mut edits: ResMut<Edits>) {
    let layers = map.layers().map(|(layer, it)| (layer, it.grid.clone(), it.heritage.clone()));
    let (revision, links) = (map.revision(), map.links.clone());
    edits.seen = Some(Seen { revision, layers: layers.collect(), links });
}
