//! A*, as in the textbook.
//!
//! Each node has a cost `g` of the best known way to it, an estimate `h` of the way on to the
//! goal, and a parent. The *open list* holds the nodes that were reached but not yet looked
//! around from. A* takes the one with the lowest `f = g + h`, moves it to the *closed list*, and
//! offers each neighbour a way through it. When the node taken is the goal, the parents lead back
//! along the cheapest route.

use super::{Cost, Node, Observer, Outcome, Space, nodes::Nodes, open_list::OpenList};
use std::cell::RefCell;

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
        let Self { open, nodes, expanded } = self;
        open.reset(space.typical_step());
        nodes.reset(space.node_count());
        *expanded = 0;

        for &start in starts {
            let h = space.estimate(start);
            nodes.open(start, 0, start);
            open.push(h, start);
            observer.reached(start, start, 0, h, Outcome::Added);
        }

        while let Some(current) = open.pop_lowest_f() {
            // Improving a node leaves its old entry behind, to come up after it has closed.
            let Some((g_current, parent)) = nodes.close(current) else { continue };
            *expanded += 1;
            observer.closed(current, g_current);
            if space.is_goal(current) {
                return Some(current);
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
        }
        None
    }

    /// The cost of the best way to `node` that the last search found.
    #[inline]
    pub fn cost_to(&self, node: Node) -> Option<Cost> {
        self.nodes.g(node)
    }

    /// The way from `node`, which the last search reached, back to its start, both included.
    pub fn way_back(&self, node: Node) -> impl Iterator<Item = Node> + Clone {
        std::iter::successors(Some(node), |&node| {
            Some(self.nodes.parent(node)).filter(|&parent| parent != node)
        })
    }

    /// How many nodes the last search closed.
    pub fn expanded(&self) -> usize {
        self.expanded
    }

    /// Lends this thread's working memory. Calls must not nest.
    pub(crate) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SHARED: RefCell<AStar> = RefCell::default());
        SHARED.with_borrow_mut(work)
    }
}
