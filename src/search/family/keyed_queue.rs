//! The open list of the incremental searches, in which a key can rise as well as fall.

use crate::search::{Cost, Node};

/// Compared by its first part, and in a tie by its second.
pub type Key = (Cost, Cost);

/// A binary heap that knows where each node is, and so holds it only once.
#[derive(Clone, Debug)]
pub struct KeyedQueue {
    heap: Vec<(Key, Node)>,
    /// One more than each node's place in the heap, or 0.
    places: Vec<u32>,
}

impl KeyedQueue {
    pub fn new(node_count: usize) -> Self {
        Self { heap: Vec::new(), places: vec![0; node_count] }
    }

    #[inline]
    pub fn lowest(&self) -> Option<(Key, Node)> {
        self.heap.first().copied()
    }

    #[inline]
    pub fn key(&self, node: Node) -> Option<Key> {
        self.place(node).map(|place| self.heap[place].0)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.heap.iter().map(|&(_, node)| node)
    }

    /// Adds the node, or changes its key.
    pub fn set(&mut self, node: Node, key: Key) {
        let place = self.place(node).unwrap_or_else(|| {
            self.heap.push((key, node));
            self.heap.len() - 1
        });
        self.sift(place, (key, node));
    }

    pub fn remove(&mut self, node: Node) {
        let Some(place) = self.place(node) else { return };
        self.places[node as usize] = 0;
        if let Some(last) = self.heap.pop().filter(|last| last.1 != node) {
            self.sift(place, last);
        }
    }

    #[inline]
    fn place(&self, node: Node) -> Option<usize> {
        (self.places[node as usize] as usize).checked_sub(1)
    }

    /// Moves the gap at `place` up or down to where `entry` belongs, and fills it.
    fn sift(&mut self, mut place: usize, entry: (Key, Node)) {
        // One wide number compares without a branch.
        let rank = |((first, second), _): (Key, Node)| u128::from(first) << 64 | u128::from(second);
        while place > 0 && rank(entry) < rank(self.heap[(place - 1) / 2]) {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2);
            let child = 2 * place + 1 + usize::from(right.is_some_and(|&r| rank(r) < rank(left)));
            if rank(entry) <= rank(self.heap[child]) {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, entry);
    }

    #[inline]
    fn put(&mut self, place: usize, entry: (Key, Node)) {
        self.heap[place] = entry;
        self.places[entry.1 as usize] = place as u32 + 1;
    }
}
