//! Hub labels: shortest routes that are looked up instead of searched for, on maps where all open
//! tiles cost the same.
//!
//! Each obstacle corner has a *label*: a list of some other corners, its *hubs*, with the distance
//! to each. The labels are made so that any two corners share a hub on a shortest route between
//! them. A query joins the start and the goal to the corners around them, and takes the shared hub
//! with the lowest total.

mod bound;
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
    /// The weight that all open tiles had.
    weight: u32,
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
        let labels = labelling::label(&corners, spare / ENTRY_BYTES).await?;
        Some(Self { weight: layout.lightest, corners, labels })
    }

    /// The shortest route from corner to corner between two tiles, on the map as it was built.
    pub fn route(&self, from: Tile, to: Tile) -> Option<Route> {
        let numbering = self.corners.numbering;
        thread_local!(static QUERY: RefCell<Query> = RefCell::default());
        QUERY.with_borrow_mut(|query| {
            self.corners.entrances(numbering.node(from), &mut query.near_start);
            self.corners.entrances(numbering.node(to), &mut query.near_goal);
            let (start, goal) = query.meet(&self.labels)?;

            let corners = &mut query.corners;
            corners.clear();
            corners.extend(self.labels.way_to_hub(start));
            let outward = corners.len();
            corners.extend(self.labels.way_to_hub(goal));
            corners[outward..].reverse();
            let tiles =
                corners.iter().rev().map(|&corner| numbering.tile(self.corners.nodes[corner]));
            let way_back = [to].into_iter().chain(tiles).chain([from]);
            let labels_read = query.near_start.len() + query.near_goal.len();
            Some(Route::from_way_back(way_back, labels_read))
        })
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
    /// Notes the best way to each hub from the corners near the start.
    #[inline(always)]
    fn spread(&mut self, labels: &Labels) {
        if self.stamp == 0 || self.ways.len() < labels.starts.len() {
            self.stamp = FIRST_STAMP;
            self.ways = vec![FIRST_STAMP << (LINK_BITS + LENGTH_BITS); labels.starts.len()];
        }
        self.stamp -= 1;
        let (ways, stamp) = (&mut self.ways[..], self.stamp << (LINK_BITS + LENGTH_BITS));
        for (number, link) in (0..).zip(&self.near_start) {
            let first_leg = stamp + shifted(link.length) + number;
            for entry in labels.beyond(link) {
                let way = &mut ways[entry.hub as usize];
                *way = (first_leg + shifted(entry.distance)).min(*way);
            }
        }
    }

    /// The best way from the start through the hub of an entry, to its corner.
    #[inline(always)]
    fn through(&self, entry: &Entry) -> u64 {
        self.ways[entry.hub as usize] + shifted(entry.distance)
    }

    /// The best way from the start to a link's corner, that can go on by that link.
    #[inline(always)]
    fn way_to(&self, labels: &Labels, link: &Link) -> u64 {
        labels.beyond(link).iter().map(|entry| self.through(entry)).fold(u64::MAX >> 1, u64::min)
    }

    /// The length of a way, unless it was left from an earlier query.
    #[inline(always)]
    fn length(&self, way: u64) -> Option<u64> {
        let length = (way - (self.stamp << (LINK_BITS + LENGTH_BITS))) >> LINK_BITS;
        (length >> LENGTH_BITS == 0).then_some(length)
    }

    /// The entries of the shortest route's hub, on the start's side and on the goal's.
    fn meet(&mut self, labels: &Labels) -> Option<(Place, Place)> {
        self.spread(labels);
        let totals = self.near_goal.iter().map(|link| {
            let best = self.way_to(labels, link);
            (best + shifted(link.length), best, link.corner)
        });
        let (total, best, last) = totals.min_by_key(|&(total, ..)| total)?;
        self.length(total)?;

        let last_index = labels.of(last).iter().position(|entry| self.through(entry) == best)?;
        let hub = labels.of(last)[last_index].hub;
        let first = self.near_start[total as usize % (1 << LINK_BITS)].corner;
        let first_index = labels.of(first).partition_point(|entry| entry.hub < hub);
        Some((Place::new(first, first_index), Place::new(last, last_index)))
    }
}

#[inline(always)]
fn shifted(length: u32) -> u64 {
    u64::from(length) << LINK_BITS
}
