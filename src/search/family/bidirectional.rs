//! Bidirectional search: one of Dijkstra's from each end, until they meet.
//!
//! The first meeting need not be the best. A better one would have to join a node that is still
//! open on each side, so the search ends once the two lowest g add up to the best meeting's cost.

use super::{Costs, Found, INFINITE, TwoWay, Watcher, way_back};
use crate::search::{Cost, Node, Outcome};
use crate::work::{NODES_PER_SLICE, pause};
use std::{cmp::Reverse, collections::BinaryHeap};

/// The search from one end.
struct Side {
    g: Costs,
    parents: Vec<Node>,
    open: BinaryHeap<Reverse<(Cost, Node)>>,
}

struct Search {
    /// From the start, and from the goal.
    sides: [Side; 2],
    /// The cost of the cheapest route so far, and the node at which its halves meet.
    best: (Cost, Node),
}

pub async fn search(
    space: &impl TwoWay,
    ends: [Node; 2],
    watcher: &mut impl Watcher,
) -> Option<Found> {
    let count = space.node_count();
    let side = |_| Side { g: Costs::new(count), parents: vec![0; count], open: BinaryHeap::new() };
    let mut search = Search { sides: ends.map(side), best: (INFINITE, 0) };
    (0..2).for_each(|side| search.offer(side, ends[side], ends[side], 0, watcher));

    let mut expanded = 0_usize;
    while let [Some(ahead), Some(back)] = search.sides.each_mut().map(Side::lowest)
        && ahead.0 + back.0 < search.best.0
    {
        let (side, (g, current)) = if ahead.0 <= back.0 { (0, ahead) } else { (1, back) };
        search.sides[side].open.pop();
        watcher.closed(current, g);
        let offer = |next, step| search.offer(side, next, current, g + step, watcher);
        match side {
            0 => space.neighbours(current, current, offer),
            _ => space.arrivals(current, offer),
        }
        expanded += 1;
        if expanded.is_multiple_of(NODES_PER_SLICE) {
            pause().await;
        }
    }
    let Search { sides, best: (cost, meeting) } = search;
    (cost < INFINITE).then(|| {
        let [to_start, to_goal] =
            sides.map(|side| way_back(meeting, |node| side.parents[node as usize]));
        let way_back = to_goal.into_iter().skip(1).rev().chain(to_start).collect();
        Found { way_back, expanded }
    })
}

impl Side {
    fn lowest(&mut self) -> Option<(Cost, Node)> {
        // Improving a node leaves its old entry behind.
        while self.open.peek().is_some_and(|&Reverse((g, node))| g > self.g.of(node)) {
            self.open.pop();
        }
        self.open.peek().map(|entry| entry.0)
    }
}

impl Search {
    #[inline]
    fn offer(
        &mut self,
        side: usize,
        node: Node,
        parent: Node,
        g: Cost,
        watcher: &mut impl Watcher,
    ) {
        let (known, other) = (self.sides[side].g.of(node), self.sides[1 - side].g.of(node));
        if g < known {
            let own = &mut self.sides[side];
            own.g.set(node, g);
            own.parents[node as usize] = parent;
            own.open.push(Reverse((g, node)));
        }
        // A watcher sees one line for each node: that of the side which is nearer to it.
        let outcome = match known.min(other) {
            INFINITE => Outcome::Added,
            shown if g < shown => Outcome::Improved,
            _ => Outcome::Skipped,
        };
        watcher.reached(node, parent, g, 0, outcome);
        if g.saturating_add(other) < self.best.0 {
            self.best = (g + other, node);
            watcher.met(node, g + other);
        }
    }
}
