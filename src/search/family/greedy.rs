//! Greedy best-first search: it takes the node that seems nearest the goal, whatever the way there
//! has cost, and keeps the first way that it finds to each.

use super::{Costs, Found, INFINITE, way_back};
use crate::search::{Node, Observer, Outcome, Space};
use crate::work::{NODES_PER_SLICE, pause};
use std::{cmp::Reverse, collections::BinaryHeap};

pub async fn search(
    space: &impl Space,
    start: Node,
    observer: &mut impl Observer,
) -> Option<Found> {
    let (mut g, mut parents) = (Costs::new(space.node_count()), vec![0; space.node_count()]);
    let mut open = BinaryHeap::from([Reverse((space.estimate(start), start))]);
    g.set(start, 0);
    parents[start as usize] = start;
    observer.reached(start, start, 0, space.estimate(start), Outcome::Added);

    for expanded in 1_usize.. {
        let Reverse((_, current)) = open.pop()?;
        observer.closed(current, g.of(current));
        if space.is_goal(current) {
            let way_back = way_back(current, |node| parents[node as usize]);
            return Some(Found { way_back, expanded });
        }
        space.neighbours(current, parents[current as usize], |next, step| {
            let cost = g.of(current) + step;
            if g.of(next) < INFINITE {
                return observer.reached(next, current, cost, 0, Outcome::Skipped);
            }
            let h = space.estimate(next);
            g.set(next, cost);
            parents[next as usize] = current;
            open.push(Reverse((h, next)));
            observer.reached(next, current, cost, h, Outcome::Added);
        });
        if expanded.is_multiple_of(NODES_PER_SLICE) {
            pause().await;
        }
    }
    None
}
