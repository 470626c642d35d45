//! Hub labels: shortest routes that are looked up instead of searched for, on maps where all open
//! tiles cost the same.
//!
//! Each obstacle corner has a *label*: a list of some other corners, its *hubs*, with the distance
//! to each. The labels are made so that any two corners share a hub on a shortest route between
//! them. A query joins the start and the goal to the corners around them, and takes the shared hub
//! with the lowest total.

mod corners;
mod labelling;
mod sample;

use crate::{
    grid::{Layout, Tile},
    search::Route,
    work::pause,
};
use corners::{Corners, Link};
use std::cell::RefCell;

/// A hub in a corner's label. Hubs are numbered by importance, and a label lists them in order.
#[derive(Clone, Copy, Debug)]
struct Entry {
    hub: u32,
    distance: u32,
}

/// A corner and a place in its label, packed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place(u32);

impl Place {
    const LONGEST_LABEL: usize = 1 << 10;
    const MOST_CORNERS: usize = 1 << 22;

    fn new(corner: u32, index: usize) -> Self {
        Self(corner * Self::LONGEST_LABEL as u32 + index as u32)
    }

    fn corner(self) -> usize {
        self.0 as usize / Self::LONGEST_LABEL
    }

    fn index(self) -> usize {
        self.0 as usize % Self::LONGEST_LABEL
    }
}

/// The labels of all corners, end to end.
#[derive(Debug)]
struct Labels {
    /// Where each corner's label begins, and where the last ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    /// For each entry, the same hub's entry at the next corner on the way to it. At the hub, that
    /// is the entry itself.
    onward: Vec<Place>,
    /// For each corner, its [`through_bearings`](corners::through_bearings).
    through: Vec<u16>,
}

#[derive(Debug)]
pub(in crate::search) struct Hubs {
    corners: Corners,
    labels: Labels,
}

const ENTRY_BYTES: usize = size_of::<Entry>() + size_of::<Place>();
const CORNER_BYTES: usize = size_of::<u32>() + size_of::<u16>();
/// Even a maze needs labels about this long, so a map with room for less is not worth trying.
const SHORTEST_MEAN_LABEL: usize = 14;

impl Hubs {
    /// Builds the labels. It returns `None` as soon as they pass `bytes` or take too long,
    /// as they do among scattered obstacles.
    pub async fn new(layout: &Layout, bytes: usize) -> Option<Self> {
        let most_corners = (bytes / ENTRY_BYTES / SHORTEST_MEAN_LABEL).min(Place::MOST_CORNERS);
        let corners = Corners::new(layout, most_corners)?;
        let spare =
            bytes.checked_sub(corners.bytes() + CORNER_BYTES * (corners.nodes.len() + 1))?;
        pause().await;
        let labels = labelling::label(layout, &corners, spare / ENTRY_BYTES).await?;
        Some(Self { corners, labels })
    }

    /// The shortest route between two joined tiles that have no direct way between them, where
    /// each tile has this `cost`.
    pub fn route(&self, layout: &Layout, cost: f32, from: Tile, to: Tile) -> Option<Route> {
        thread_local!(static QUERY: RefCell<Query> = RefCell::default());
        QUERY.with_borrow_mut(|query| {
            self.corners.entrances(layout, from, &mut query.near_start);
            self.corners.entrances(layout, to, &mut query.near_goal);
            let (length, start, goal) = query.meet(&self.labels)?;

            let corners = &mut query.corners;
            corners.clear();
            corners.extend(self.labels.way_to_hub(start));
            let outward = corners.len();
            corners.extend(self.labels.way_to_hub(goal));
            corners[outward..].reverse();
            let tiles = corners.iter().rev().map(|&corner| layout.tile(self.corners.nodes[corner]));
            let way_back = [to].into_iter().chain(tiles).chain([from]);
            let labels_read = query.near_start.len() + query.near_goal.len();
            Some(Route::from_way_back(way_back, labels_read).of_length(length, cost))
        })
    }

    /// Reads the labels back into the processor's cache, after other work has pushed them out.
    pub fn warm(&self) {
        // No cache holds more than this.
        let entries = self.labels.entries.iter().zip(&self.labels.onward).take(1 << 21);
        std::hint::black_box(
            entries.step_by(8).fold(0, |any, (entry, place)| any | entry.hub | place.0),
        );
    }

    pub fn bytes(&self) -> usize {
        let labels = &self.labels;
        self.corners.bytes()
            + labels.starts.len() * CORNER_BYTES
            + labels.entries.len() * ENTRY_BYTES
    }
}

impl Labels {
    #[inline]
    fn of(&self, corner: u32) -> &[Entry] {
        let corner = corner as usize;
        &self.entries[self.starts[corner] as usize..self.starts[corner + 1] as usize]
    }

    /// The entries that can matter to a route that comes by `link`. If it can't go on to another
    /// corner, that is only the last: the corner as its own hub.
    #[inline(always)]
    fn beyond(&self, link: &Link) -> &[Entry] {
        let goes_on = self.through[link.corner as usize] & Link::bearing(link.moves) != 0;
        let label = self.of(link.corner);
        &label[if goes_on { 0 } else { label.len() - 1 }..]
    }

    /// The corners from an entry's own to its hub, both included.
    fn way_to_hub(&self, first: Place) -> impl Iterator<Item = usize> {
        let onward = |&place: &Place| {
            let next = self.onward[self.starts[place.corner()] as usize + place.index()];
            (next != place).then_some(next)
        };
        std::iter::successors(Some(first), onward).map(Place::corner)
    }
}

/// A query's working memory.
#[derive(Default)]
struct Query {
    near_start: Vec<Link>,
    near_goal: Vec<Link>,
    /// For each hub, the best way to it from the start. From the high bits down: the query's
    /// stamp, the length, and the number of the link that it begins with.
    ways: Vec<u64>,
    /// It counts down, so that this query's ways are lower than all stale ones.
    stamp: u64,
    corners: Vec<usize>,
}

/// A sweep finds at most two corners a step, and the longest four have under 2¹⁵ steps in all.
const LINK_BITS: u32 = 16;
/// Room for two links and two distances.
const LENGTH_BITS: u32 = 34;
const FIRST_STAMP: u64 = (1 << (63 - LINK_BITS - LENGTH_BITS)) - 1;

impl Query {
    /// The length of the shortest route, and its hub's entries on the start's and the goal's side.
    fn meet(&mut self, labels: &Labels) -> Option<(u64, Place, Place)> {
        if self.stamp == 0 || self.ways.len() < labels.starts.len() {
            self.stamp = FIRST_STAMP;
            self.ways = vec![FIRST_STAMP << (LINK_BITS + LENGTH_BITS); labels.starts.len()];
        }
        self.stamp -= 1;
        let (ways, stamp) = (&mut self.ways[..], self.stamp << (LINK_BITS + LENGTH_BITS));
        let shifted = |length: u32| u64::from(length) << LINK_BITS;

        for (number, link) in (0..).zip(&self.near_start) {
            let first_leg = stamp + shifted(link.length) + number;
            for entry in labels.beyond(link) {
                let way = &mut ways[entry.hub as usize];
                *way = (first_leg + shifted(entry.distance)).min(*way);
            }
        }
        let through = |entry: &Entry| ways[entry.hub as usize] + shifted(entry.distance);
        let totals = self.near_goal.iter().map(|link| {
            let best = labels.beyond(link).iter().map(through).fold(u64::MAX >> 1, u64::min);
            (best + shifted(link.length), best, link.corner)
        });
        let (total, best, last) = totals.min_by_key(|&(total, ..)| total)?;
        let length =
            Some((total - stamp) >> LINK_BITS).filter(|length| length >> LENGTH_BITS == 0)?;

        let last_index = labels.of(last).iter().position(|entry| through(entry) == best)?;
        let hub = labels.of(last)[last_index].hub;
        let first = self.near_start[total as usize % (1 << LINK_BITS)].corner;
        let first_index = labels.of(first).partition_point(|entry| entry.hub < hub);
        Some((length, Place::new(first, first_index), Place::new(last, last_index)))
    }
}
