//! Breadth-first search: first in, first out, so it finds the fewest steps and ignores their cost.

use super::{Found, way_back};
use crate::search::{Cost, Node, Observer, Outcome, Space};
use crate::work::NODES_PER_SLICE;
use std::{collections::VecDeque, future::poll_fn, task::Poll};

/// The `g` that `observer` is told counts steps.
pub async fn search(
    space: &impl Space,
    start: Node,
    observer: &mut impl Observer,
) -> Option<Found> {
    let mut parents: Vec<Node> = vec![0; space.node_count()];
    let mut seen = vec![false; space.node_count()];
    let mut queue: VecDeque<(Node, Cost)> = VecDeque::from([(start, 0)]);
    (parents[start as usize], seen[start as usize]) = (start, true);
    observer.reached(start, start, 0, 0, Outcome::Added);

    let mut expanded = 0;
    let goal =
        poll_fn(|_| expand(space, &mut queue, (&mut parents, &mut seen), &mut expanded, observer))
            .await?;
    Some(Found { way_back: way_back(goal, |node| parents[node as usize]), expanded })
}

/// Takes nodes from the queue until the search ends, or it is time to pause.
#[inline(never)]
fn expand(
    space: &impl Space,
    queue: &mut VecDeque<(Node, Cost)>,
    (parents, seen): (&mut [Node], &mut [bool]),
    expanded: &mut usize,
    observer: &mut impl Observer,
) -> Poll<Option<Node>> {
    while let Some((current, steps)) = queue.pop_front() {
        *expanded += 1;
        observer.closed(current, steps);
        if space.is_goal(current) {
            return Poll::Ready(Some(current));
        }
        space.neighbours(current, parents[current as usize], |next, _| {
            if std::mem::replace(&mut seen[next as usize], true) {
                return observer.reached(next, current, steps + 1, 0, Outcome::Skipped);
            }
            parents[next as usize] = current;
            queue.push_back((next, steps + 1));
            observer.reached(next, current, steps + 1, 0, Outcome::Added);
        });
        if expanded.is_multiple_of(NODES_PER_SLICE) {
            return Poll::Pending;
        }
    }
    Poll::Ready(None)
}
