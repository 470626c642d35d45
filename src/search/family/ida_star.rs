//! Iterative-deepening A* (Korf, 1985).
//!
//! Each pass goes depth first, and turns back wherever `f = g + h` is past a bound. The next pass
//! starts afresh with the lowest f that was turned back. Plain IDA* remembers nothing, and would
//! walk each of the countless equal ways across a grid; this one keeps the best g of each node
//! (a *transposition table*), so a pass expands a node once.

use super::{Costs, Found, INFINITE, Watcher, way_back};
use crate::search::{Cost, NoRoute, Node, Outcome, Space};
use crate::work::NODES_PER_SLICE;
use std::{future::poll_fn, task::Poll};

pub async fn search(
    space: &impl Space,
    start: Node,
    budget: usize,
    watcher: &mut impl Watcher,
) -> Result<Found, NoRoute> {
    let mut best = Costs::new(space.node_count());
    let mut parents: Vec<Node> = vec![0; space.node_count()];
    // The pass in which each node was last reached at its best g.
    let mut reached_in = vec![0_usize; space.node_count()];
    let mut stack: Vec<(Cost, Cost, Node)> = Vec::new();
    let (mut bound, mut pass, mut expanded) = (space.estimate(start), 0, 0);
    best.set(start, 0);
    parents[start as usize] = start;

    while bound < INFINITE {
        pass += 1;
        let mut next_bound = INFINITE;
        watcher.deepened(bound);
        watcher.reached(start, start, 0, space.estimate(start), Outcome::Added);
        stack.push((bound, 0, start));

        let found = poll_fn(|_| {
            while let Some((_, g_current, current)) = stack.pop() {
                if g_current > best.of(current) {
                    continue;
                }
                if expanded == budget {
                    return Poll::Ready(Some(Err(NoRoute::OverBudget(budget))));
                }
                expanded += 1;
                watcher.closed(current, g_current);
                if space.is_goal(current) {
                    let way_back = way_back(current, |node| parents[node as usize]);
                    return Poll::Ready(Some(Ok(Found { way_back, expanded })));
                }

                let siblings = stack.len();
                space.neighbours(current, parents[current as usize], |next, step| {
                    let (g, known) = (g_current + step, best.of(next));
                    let again = reached_in[next as usize] == pass;
                    if g > known || (g == known && again) {
                        return watcher.reached(next, current, g, 0, Outcome::Skipped);
                    }
                    best.set(next, g);
                    (parents[next as usize], reached_in[next as usize]) = (current, pass);
                    let h = space.estimate(next);
                    let f = g.saturating_add(h).min(INFINITE - 1);
                    if f > bound {
                        next_bound = next_bound.min(f);
                        return watcher.put_off(next, current, g, h);
                    }
                    stack.push((f, g, next));
                    let outcome = if again { Outcome::Improved } else { Outcome::Added };
                    watcher.reached(next, current, g, h, outcome);
                });
                // The most promising neighbour goes on top.
                stack[siblings..].sort_unstable_by_key(|&(f, ..)| std::cmp::Reverse(f));
                if expanded.is_multiple_of(NODES_PER_SLICE) {
                    return Poll::Pending;
                }
            }
            Poll::Ready(None)
        });
        if let Some(found) = found.await {
            return found;
        }
        bound = next_bound;
    }
    Err(NoRoute::Sealed)
}
