//! Lifelong Planning A* and D* Lite (Koenig and Likhachev, 2001 and 2002).
//!
//! Beside its `g`, each node has `rhs`: the best that its neighbours' g offer it now. The open
//! list holds the nodes at which the two disagree. An edit upsets only the nodes beside it, and
//! the search spreads the news no further than it matters to the target.
//!
//! D* Lite is the same search run from the goal, so that its target is the traveller, who may move.

use super::keyed_queue::{Key, KeyedQueue};
use super::{Costs, Found, INFINITE, Standing, TwoWay, Watcher, way_back};
use crate::search::{Cost, Node, Outcome};
use crate::work::NODES_PER_SLICE;
use std::{future::poll_fn, task::Poll};

#[derive(Clone, Debug)]
pub struct LpaStar {
    source: Node,
    g: Costs,
    rhs: Costs,
    /// The neighbour that offers each node its rhs.
    parents: Vec<Node>,
    open: KeyedQueue,
    /// D* Lite's `km`: how far the target has moved. Adding it to new keys keeps the old ones
    /// from being too high, so the open list needs no sorting after a move.
    drift: Cost,
}

impl LpaStar {
    pub fn new(space: &impl TwoWay, source: Node, watcher: &mut impl Watcher) -> Self {
        let count = space.node_count();
        let (g, rhs, open) = (Costs::new(count), Costs::new(count), KeyedQueue::new(count));
        let mut search = Self { source, g, rhs, parents: vec![0; count], open, drift: 0 };
        search.offer(space, source, source, 0, watcher);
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
        (self.g.of(target) < INFINITE).then(|| Found {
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
        while let Some((key, current)) = self.open.lowest() {
            let cost = self.g.of(target);
            if cost == self.rhs.of(target) && key >= (cost.saturating_add(self.drift), !cost) {
                break;
            }
            if self.drift > 0 && key < self.key(space, current) {
                self.enqueue(space, current);
                continue;
            }
            *expanded += 1;
            let (rhs, parent) = (self.rhs.of(current), self.parents[current as usize]);
            if rhs < self.g.of(current) {
                self.g.set(current, rhs);
                self.open.remove(current);
                watcher.closed(current, rhs);
                space.neighbours(current, parent, |next, step| {
                    self.offer(space, next, current, rhs + step, watcher);
                });
            } else {
                // The way here became dearer: forget it, and tell those that relied on it.
                self.g.set(current, INFINITE);
                watcher.raised(current);
                self.enqueue(space, current);
                self.report(space, current, watcher);
                space.neighbours(current, parent, |next, _| {
                    if self.parents[next as usize] == current {
                        self.reconsider(space, next, watcher);
                    }
                });
            }
            if expanded.is_multiple_of(NODES_PER_SLICE) {
                return Poll::Pending;
            }
        }
        Poll::Ready(())
    }

    /// Works out the rhs of a node again, after the steps to it have changed.
    pub fn reconsider(&mut self, space: &impl TwoWay, node: Node, watcher: &mut impl Watcher) {
        let mut best = (if node == self.source { 0 } else { INFINITE }, node);
        space.arrivals(node, |before, step| {
            let cost = self.g.of(before).saturating_add(step);
            if cost < best.0 {
                best = (cost, before);
            }
        });
        self.rhs.set(node, best.0);
        self.parents[node as usize] = best.1;
        self.enqueue(space, node);
        self.report(space, node, watcher);
    }

    /// Notes that the target of `space` was `old_target` until now.
    pub fn target_moved(&mut self, space: &impl TwoWay, old_target: Node) {
        self.drift = self.drift.saturating_add(space.estimate(old_target));
        if space.reopens() || self.drift > INFINITE / 4 {
            self.estimates_changed(space);
        }
    }

    /// Gives every open node a new key.
    pub fn estimates_changed(&mut self, space: &impl TwoWay) {
        self.drift = 0;
        for node in self.open.nodes().collect::<Vec<_>>() {
            self.enqueue(space, node);
        }
    }

    /// Tells `watcher` where a node stands.
    pub fn report(&self, space: &impl TwoWay, node: Node, watcher: &mut impl Watcher) {
        let (g, rhs) = (self.g.of(node), self.rhs.of(node));
        let standing = match rhs.cmp(&g) {
            std::cmp::Ordering::Less => Standing::Open,
            std::cmp::Ordering::Equal => Standing::Settled,
            std::cmp::Ordering::Greater => Standing::Stale,
        };
        let parent = self.parents[node as usize];
        watcher.revised(node, parent, [g.min(rhs), g.max(rhs)], space.estimate(node), standing);
    }

    #[inline]
    fn offer(
        &mut self,
        space: &impl TwoWay,
        node: Node,
        parent: Node,
        cost: Cost,
        watcher: &mut impl Watcher,
    ) {
        let known = self.rhs.of(node);
        if cost >= known {
            return watcher.reached(node, parent, cost, 0, Outcome::Skipped);
        }
        self.rhs.set(node, cost);
        self.parents[node as usize] = parent;
        self.enqueue(space, node);
        if cost < self.g.of(node) {
            let outcome = if known == INFINITE { Outcome::Added } else { Outcome::Improved };
            watcher.reached(node, parent, cost, space.estimate(node), outcome);
        } else {
            self.report(space, node, watcher);
        }
    }

    /// Puts a node on the open list if its g and rhs disagree, and takes it off if not.
    fn enqueue(&mut self, space: &impl TwoWay, node: Node) {
        if self.g.of(node) == self.rhs.of(node) {
            self.open.remove(node);
        } else {
            self.open.set(node, self.key(space, node));
        }
    }

    /// Lowest f first. In a tie bad news goes first, and then, as in A*, the node that is
    /// furthest along.
    fn key(&self, space: &impl TwoWay, node: Node) -> Key {
        let (g, rhs) = (self.g.of(node), self.rhs.of(node));
        let f = |cost: Cost| cost.saturating_add(space.estimate(node)).saturating_add(self.drift);
        if rhs < g {
            (f(rhs), !rhs)
        } else if space.reopens() {
            // Such estimates could leave bad news unspread, and a route that no longer exists.
            (0, g)
        } else {
            (f(g), g)
        }
    }
}
