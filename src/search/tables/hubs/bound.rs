//! Hub labels on a map whose tiles have since become dearer: the old cost of a way is then a lower
//! bound, and a very close one.

use super::{Hubs, Query, corners::Link, shifted};
use crate::{
    grid::{Layout, Tile, is_direct},
    search::{Cost, Node, Route},
    work::Spares,
};
use std::cell::RefCell;

impl Hubs {
    /// Whether a route can still be walked, at the cost that it had.
    pub fn is_untouched(&self, layout: &Layout, route: &Route) -> bool {
        let is_same = |tile| layout.weights[layout.node(tile) as usize] == self.weight;
        route.waypoints.windows(2).all(|leg| layout.is_direct(leg[0], leg[1]))
            && if layout.uniform {
                layout.lightest == self.weight
            } else {
                route.tiles().all(is_same)
            }
    }

    /// Whether the canonical way between two tiles was free, so that it needs no corner.
    pub fn was_direct(&self, from: Tile, to: Tile) -> bool {
        is_direct(&self.corners.moves, self.corners.numbering, from, to)
    }

    /// The cost that the way from a node to `goal` had.
    pub fn bound_to(&self, goal: Tile) -> impl Fn(Node) -> Cost {
        static QUERIES: Spares<Query> = Spares::new();
        thread_local!(static LINKS: RefCell<Vec<Link>> = RefCell::default());
        let (numbering, mut query) = (self.corners.numbering, QUERIES.lend());
        self.corners.entrances(numbering.node(goal), &mut query.near_start);
        query.spread(&self.labels);
        move |node| {
            let way = LINKS.with_borrow_mut(|links| {
                self.corners.entrances(node, links);
                links
                    .iter()
                    .map(|link| query.way_to(&self.labels, link) + shifted(link.length))
                    .min()
            });
            let tile = numbering.tile(node);
            let length = match way.and_then(|way| query.length(way)) {
                Some(length) if self.corners.is_corner(node) || !self.was_direct(tile, goal) => {
                    length
                }
                _ => Layout::octile_length(tile, goal),
            };
            2 * Cost::from(self.weight) * length
        }
    }
}
