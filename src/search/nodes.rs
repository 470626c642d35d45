//! What a search knows of each node.

use super::{Cost, Node};

/// `(g, parent, stamp)`. A tuple of zeros is allocated untouched, so a short search on a huge map
/// pays only for the pages that it uses.
type Record = (Cost, Node, u32);

/// Records are stamped with their search's number, so nothing is cleared between searches.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    records: Vec<Record>,
    /// The stamp of this search's open nodes. Its closed nodes have the next.
    open_stamp: u32,
}

impl Nodes {
    pub fn reset(&mut self, count: usize) {
        if self.records.len() < count || self.open_stamp >= u32::MAX - 3 {
            *self = Self { records: vec![(0, 0, 0); count], open_stamp: 0 };
        }
        self.open_stamp += 2;
    }

    #[inline]
    pub fn has(&self, node: Node) -> bool {
        (node as usize) < self.records.len()
    }

    #[inline]
    pub fn g(&self, node: Node) -> Option<Cost> {
        let (g, _, stamp) = self.records[node as usize];
        (stamp >= self.open_stamp).then_some(g)
    }

    #[inline]
    pub fn parent(&self, node: Node) -> Node {
        self.records[node as usize].1
    }

    #[inline]
    pub fn is_closed(&self, node: Node) -> bool {
        self.records[node as usize].2 > self.open_stamp
    }

    #[inline]
    pub fn open(&mut self, node: Node, g: Cost, parent: Node) {
        self.records[node as usize] = (g, parent, self.open_stamp);
    }

    /// Closes an open node and returns its g and parent, or `None` if it was closed already.
    #[inline]
    pub fn close(&mut self, node: Node) -> Option<(Cost, Node)> {
        let (g, parent, stamp) = &mut self.records[node as usize];
        (std::mem::replace(stamp, self.open_stamp + 1) == self.open_stamp).then_some((*g, *parent))
    }
}
