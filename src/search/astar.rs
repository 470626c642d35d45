//! A*, as in the textbook.
//!
//! Each node has a cost `g` of the best known way to it, an estimate `h` of the way on to the
//! goal, and a parent. The *open list* holds the nodes that were reached but not yet looked
//! around from. A* takes the one with the lowest `f = g + h`, moves it to the *closed list*, and
//! offers each neighbour a way through it. When the node taken is the goal, the parents lead back
//! along the cheapest route.

use super::{Cost, Node, Observer, Outcome, Space, nodes::Nodes, open_list::OpenList};
use crate::work::{Lent, NODES_PER_SLICE, Spares, finish};
use std::{future::poll_fn, task::Poll};

/// A* and its working memory. Once that has grown to fit, a search allocates nothing.
#[derive(Debug, Default)]
pub struct AStar {
    open: OpenList,
    /// Each node's g and parent, and whether it is on the closed list.
    nodes: Nodes,
    expanded: usize,
}

impl AStar {
    /// Searches from `starts` and returns the goal that it reached, or `None` if there is no way.
    pub fn search(
        &mut self,
        space: &impl Space,
        starts: &[Node],
        observer: &mut impl Observer,
    ) -> Option<Node> {
        finish(self.search_in_slices(space, starts, observer))
    }

    /// The same search, which pauses now and then so that other work can go first.
    pub(crate) async fn search_in_slices(
        &mut self,
        space: &impl Space,
        starts: &[Node],
        observer: &mut impl Observer,
    ) -> Option<Node> {
        self.open.reset(space.typical_step());
        self.nodes.reset(space.node_count());
        self.expanded = 0;

        for &start in starts {
            let h = space.estimate(start);
            self.nodes.open(start, 0, start);
            self.open.push(h, start);
            observer.reached(start, start, 0, h, Outcome::Added);
        }
        poll_fn(|_| self.expand(space, observer)).await
    }

    /// Takes nodes from the open list until the search ends, or it is time to pause.
    #[inline(never)]
    fn expand(&mut self, space: &impl Space, observer: &mut impl Observer) -> Poll<Option<Node>> {
        let Self { open, nodes, expanded } = self;
        while let Some(current) = open.pop_lowest_f() {
            // Improving a node leaves its old entry behind, to come up after it has closed.
            let Some((g_current, parent)) = nodes.close(current) else { continue };
            *expanded += 1;
            observer.closed(current, g_current);
            if space.is_goal(current) {
                return Poll::Ready(Some(current));
            }

            space.neighbours(current, parent, |next, step| {
                let g = g_current.saturating_add(step);
                let outcome = match nodes.g(next) {
                    None => Outcome::Added,
                    Some(known) if g < known && (space.reopens() || !nodes.is_closed(next)) => {
                        Outcome::Improved
                    }
                    Some(_) => return observer.reached(next, current, g, 0, Outcome::Skipped),
                };
                let h = space.estimate(next);
                nodes.open(next, g, current);
                open.push(g.saturating_add(h), next);
                observer.reached(next, current, g, h, outcome);
            });
            if expanded.is_multiple_of(NODES_PER_SLICE) {
                return Poll::Pending;
            }
        }
        Poll::Ready(None)
    }

    /// The cost of the best way to `node` that the last search found, if it found one.
    #[inline]
    pub fn cost_to(&self, node: Node) -> Option<Cost> {
        self.nodes.has(node).then(|| self.nodes.g(node))?
    }

    /// The way from `node` back to its start, both included. It is empty unless the last search
    /// reached `node`.
    pub fn way_back(&self, node: Node) -> impl Iterator<Item = Node> + Clone {
        std::iter::successors(self.cost_to(node).map(|_| node), |&node| {
            Some(self.nodes.parent(node)).filter(|&parent| parent != node)
        })
    }

    /// How many nodes the last search closed.
    pub fn expanded(&self) -> usize {
        self.expanded
    }

    /// Working memory that earlier searches have grown.
    pub(crate) fn lend() -> Lent<Self> {
        static SPARES: Spares<AStar> = Spares::new();
        SPARES.lend()
    }
}
