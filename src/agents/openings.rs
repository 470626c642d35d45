//! Places where the grid has opened or become cheaper, and the most that each can save a walker.

use super::{edits::EditMark, layers::Layer};
use crate::{
    grid::{Grid, Tile},
    motion::{SPANS, Size, Views},
    work::pause,
};
use bevy::prelude::*;
use std::collections::VecDeque;

/// The way round an opening is looked for this many tiles from it, and then that many.
const MARGINS: [i32; 2] = [3, POCKET];
/// What lies within this many tiles of an opening, and leads no further, is a closed pocket.
pub(super) const POCKET: i32 = 20;
/// An area with more tiles than this on a side is taken to save any amount.
const LARGEST_SIDE: i32 = 6;
const MOST_REMEMBERED: usize = 1024;

/// An edit that made an area cheaper.
pub(super) struct Opening {
    pub mark: EditMark,
    pub layer: Layer,
    pub area: IRect,
    /// The grid before and after, unless the area is the end of a new link.
    pub grids: Option<[Grid; 2]>,
}

/// An opening, measured.
pub(super) struct Shortcut {
    pub mark: EditMark,
    pub layer: Layer,
    pub area: IRect,
    /// For each width of body, the most that it saves.
    savings: [f64; SPANS],
    /// The first of the shortcuts that it touches, as the tiles of a new road do, and all that they
    /// save together.
    chain: (EditMark, [f64; SPANS]),
}

/// The recent shortcuts, oldest first.
#[derive(Default)]
pub(super) struct Shortcuts {
    known: VecDeque<Shortcut>,
    /// Those before this are forgotten.
    pub first: EditMark,
}

impl Shortcuts {
    /// Measures an opening for bodies of these sizes. For others it may save any amount.
    pub async fn add(&mut self, opening: Opening, sizes: impl Iterator<Item = Size>) {
        let mut savings = [f64::INFINITY; SPANS];
        for size in sizes {
            for margin in MARGINS {
                if savings[size.index()].is_infinite() {
                    savings[size.index()] = opening.most_saved(size, margin).await;
                }
            }
        }
        let Opening { mark, layer, area, .. } = opening;
        let touches = |earlier: &&Shortcut| {
            earlier.layer == layer && !earlier.area.inflate(1).intersect(area).is_empty()
        };
        let chain = self.known.iter().rfind(touches).map_or((mark, savings), |earlier| {
            (earlier.chain.0, std::array::from_fn(|index| earlier.chain.1[index] + savings[index]))
        });
        self.known.push_back(Shortcut { mark, layer, area, savings, chain });
        if self.known.len() > MOST_REMEMBERED {
            self.known.pop_front();
            self.first = self.known[0].mark;
        }
    }

    pub fn since(&self, mark: EditMark) -> impl Iterator<Item = &Shortcut> {
        self.known.range(self.known.partition_point(|shortcut| shortcut.mark < mark)..)
    }

    /// The most that a shortcut saves, with those of its chain that came after `mark`, unless that
    /// is no more than `least`.
    pub fn saving(
        &self,
        shortcut: &Shortcut,
        size: Size,
        mark: EditMark,
        least: f64,
    ) -> Option<f64> {
        (shortcut.chain.1[size.index()] > least).then_some(())?;
        let chain = self.since(mark).filter(|other| other.chain.0 == shortcut.chain.0);
        Some(chain.map(|other| other.savings[size.index()]).sum()).filter(|&sum| sum > least)
    }
}

/// The blocks of a body's view that hold any tile of `area`.
pub(super) fn blocks_over(area: IRect, size: Size) -> IRect {
    IRect { min: area.min + 1 - i32::from(size.span()), max: area.max }
}

impl Opening {
    /// A way through the area enters and leaves by the ring of blocks around it, so it saves no more
    /// than some pair of those do.
    async fn most_saved(&self, size: Size, margin: i32) -> f64 {
        let Some(grids) =
            self.grids.as_ref().filter(|_| self.area.size().max_element() <= LARGEST_SIDE)
        else {
            return f64::INFINITY;
        };
        let inner = blocks_over(self.area, size);
        let (corner, sides) =
            (inner.min - margin, inner.size() + 2 * margin + i32::from(size.span()) - 1);
        let [before, after] = grids.each_ref().map(|grid| {
            let cost = |tile: Tile| grid.cost(tile.offset(corner.x, corner.y));
            let window = Grid::from_fn(sides.x as u32, sides.y as u32, cost)
                .expect("it is a small part of a grid");
            Views::of(&window).for_size(size).clone()
        });
        let last = inner.size() + 2 * margin - 1;
        let ring = |inset: i32| -> Vec<Tile> {
            let depth = |Tile { x, y }| x.min(y).min(last.x - x).min(last.y - y);
            after
                .grid()
                .tiles()
                .filter(|&tile| depth(tile) == inset && after.grid().is_open(tile))
                .collect()
        };
        // No way leads on from a closed pocket.
        let (mut ends, rim) = (ring(margin - 1), ring(0));
        ends.retain(|&end| {
            !before.grid().is_open(end) || rim.iter().any(|&far| before.is_reachable(end, far))
        });
        let mut most = 0.0;
        for (done, &from) in ends.iter().enumerate() {
            for &to in &ends[..done] {
                let [old, new] =
                    [&before, &after].map(|map| map.route(from, to).map(|route| route.cost));
                most = new.map_or(0.0, |new| old.unwrap_or(f64::INFINITY) - new).max(most);
            }
            pause().await;
        }
        most
    }
}
