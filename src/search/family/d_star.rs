//! The original D* (Stentz, 1994): Dijkstra from the goal, able to repair itself.
//!
//! A node's key on the open list is the lowest cost that it has had since it joined. If its cost
//! is now above its key, it is a RAISE state, and passes the rise on to the nodes that rely on
//! it. Otherwise it is a LOWER state, and offers its neighbours a better way, as in Dijkstra.

use super::keyed_queue::KeyedQueue;
use super::{Costs, Found, INFINITE, Standing, TwoWay, Watcher, way_back};
use crate::search::{Cost, Node, Outcome};
use crate::work::NODES_PER_SLICE;
use std::{future::poll_fn, task::Poll};

#[derive(Clone, Debug)]
pub struct DStar {
    costs: Costs,
    /// Each node's next step to the source. A node with none is its own parent.
    parents: Vec<Node>,
    open: KeyedQueue,
    source: Node,
}

impl DStar {
    pub fn new(space: &impl TwoWay, source: Node, watcher: &mut impl Watcher) -> Self {
        let count = space.node_count();
        let (costs, open) = (Costs::new(count), KeyedQueue::new(count));
        let mut search = Self { costs, parents: vec![0; count], open, source };
        search.insert(source, source, 0);
        watcher.reached(source, source, 0, 0, Outcome::Added);
        search
    }

    /// Works until the cost of `target` is certain.
    pub async fn search(
        &mut self,
        space: &impl TwoWay,
        target: Node,
        watcher: &mut impl Watcher,
    ) -> Option<Found> {
        let mut expanded = 0;
        poll_fn(|_| self.expand(space, target, &mut expanded, watcher)).await;
        (self.costs.of(target) < INFINITE).then(|| Found {
            way_back: way_back(target, |node| self.parents[node as usize]),
            expanded,
        })
    }

    /// Takes nodes from the open list until the search ends, or it is time to pause.
    #[inline(never)]
    fn expand(
        &mut self,
        space: &impl TwoWay,
        target: Node,
        expanded: &mut usize,
        watcher: &mut impl Watcher,
    ) -> Poll<()> {
        while let Some(((key, _), current)) = self.open.lowest() {
            if key >= self.costs.of(target) && self.open.key(target).is_none() {
                break;
            }
            *expanded += 1;
            self.open.remove(current);
            if key < self.costs.of(current) {
                self.raise(space, current, key, watcher);
            } else {
                watcher.closed(current, key);
                self.lower(space, current, watcher);
            }
            if expanded.is_multiple_of(NODES_PER_SLICE) {
                return Poll::Pending;
            }
        }
        Poll::Ready(())
    }

    fn lower(&mut self, space: &impl TwoWay, current: Node, watcher: &mut impl Watcher) {
        let here = self.costs.of(current);
        space.neighbours(current, current, |next, step| {
            let (cost, known) = (here + step, self.costs.of(next));
            if cost < known {
                self.insert(next, current, cost);
                let outcome = if known == INFINITE { Outcome::Added } else { Outcome::Improved };
                watcher.reached(next, current, cost, 0, outcome);
            } else if cost > known && self.parents[next as usize] == current {
                self.insert(next, current, cost);
                self.report(next, watcher);
            } else {
                watcher.reached(next, current, cost, 0, Outcome::Skipped);
            }
        });
    }

    fn raise(&mut self, space: &impl TwoWay, current: Node, key: Cost, watcher: &mut impl Watcher) {
        watcher.raised(current);
        // Costs up to the key are certain, so a neighbour with one is a safe way out.
        space.arrivals(current, |before, step| {
            let offered = self.costs.of(before);
            if offered <= key && offered + step < self.costs.of(current) {
                self.costs.set(current, offered + step);
                self.parents[current as usize] = before;
            }
        });
        let here = self.costs.of(current);
        if here == key {
            self.report(current, watcher);
            return self.lower(space, current, watcher);
        }
        space.neighbours(current, current, |next, step| {
            let (cost, known) = (here.saturating_add(step), self.costs.of(next));
            if self.parents[next as usize] == current && cost != known {
                self.insert(next, current, cost);
                self.report(next, watcher);
            } else if cost < known {
                // It can help that neighbour, but only once its own cost is certain.
                self.reopen(current);
            }
        });
        space.arrivals(current, |before, step| {
            let offered = self.costs.of(before);
            if offered > key && offered.saturating_add(step) < here && self.reopen(before) {
                self.report(before, watcher);
            }
        });
        self.report(current, watcher);
    }

    /// Puts a node back on the open list after the steps to and from it have changed.
    pub fn reconsider(&mut self, space: &impl TwoWay, node: Node) {
        if node != self.source && self.costs.of(node) < INFINITE {
            let (parent, mut way) = (self.parents[node as usize], (node, INFINITE));
            space.arrivals(node, |before, step| {
                if before == parent {
                    way = (parent, self.costs.of(parent).saturating_add(step));
                }
            });
            self.insert(node, way.0, way.1);
        }
        self.reopen(node);
    }

    /// Tells `watcher` where a node stands.
    pub fn report(&self, node: Node, watcher: &mut impl Watcher) {
        let cost = self.costs.of(node);
        let (cost, standing) = match self.open.key(node) {
            None => (cost, Standing::Settled),
            Some((key, _)) if key < cost => (key, Standing::Stale),
            Some(_) => (cost, Standing::Open),
        };
        watcher.revised(node, self.parents[node as usize], [cost; 2], 0, standing);
    }

    /// Returns whether the node was closed and had a cost to pass on.
    fn reopen(&mut self, node: Node) -> bool {
        let cost = self.costs.of(node);
        let reopens = cost < INFINITE && self.open.key(node).is_none();
        if reopens {
            self.open.set(node, (cost, 0));
        }
        reopens
    }

    fn insert(&mut self, node: Node, parent: Node, cost: Cost) {
        let lowest_so_far = self.open.key(node).map_or(self.costs.of(node), |(key, _)| key);
        self.open.set(node, (lowest_so_far.min(cost), 0));
        self.costs.set(node, cost);
        self.parents[node as usize] = parent;
    }
}
