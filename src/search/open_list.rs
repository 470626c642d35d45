//! A*'s open list: a priority queue that is quick while f grows slowly.

use super::{Cost, Node};
use std::{cmp::Reverse, collections::BinaryHeap, mem::replace};

const BUCKETS: u64 = 1024;
const BUCKETS_PER_STEP: u64 = 32;
/// The link after the last entry of a list.
const END: u32 = u32::MAX;

/// Entries wait unsorted in a ring of buckets, each a narrow range of f, and a bucket is sorted
/// only when its turn comes. Among equal f in that bucket the newest entry leaves first, which
/// drives the search on towards the goal instead of across a plateau.
#[derive(Debug)]
pub(super) struct OpenList {
    /// The entries up to the end of bucket `turn`, highest f first.
    front: Vec<(Cost, Node)>,
    /// For each bucket, its newest entry in `waiting`.
    ring: Box<[u32; BUCKETS as usize]>,
    /// The entries of all buckets, each with a link to the next older of its own.
    waiting: Vec<(Cost, Node, u32)>,
    /// The first unused place in `waiting`, which links to the next.
    unused: u32,
    /// One bit for each bucket of the ring that holds entries.
    occupied: [u64; BUCKETS as usize / 64],
    /// The entries too far ahead for the ring.
    far: BinaryHeap<Reverse<(Cost, Node)>>,
    turn: u64,
    /// An entry's bucket is `f >> shift`.
    shift: u32,
}

impl Default for OpenList {
    fn default() -> Self {
        Self {
            front: Vec::new(),
            ring: Box::new([END; _]),
            waiting: Vec::new(),
            unused: END,
            occupied: Default::default(),
            far: BinaryHeap::new(),
            turn: 0,
            shift: 0,
        }
    }
}

impl OpenList {
    pub fn reset(&mut self, typical_step: Cost) {
        for (word, bits) in self.occupied.iter_mut().enumerate() {
            while *bits != 0 {
                self.ring[word * 64 + bits.trailing_zeros() as usize] = END;
                *bits &= *bits - 1;
            }
        }
        self.front.clear();
        self.waiting.clear();
        self.unused = END;
        self.far.clear();
        self.turn = 0;
        self.shift = (typical_step / BUCKETS_PER_STEP).max(2).ilog2();
    }

    #[inline(always)]
    pub fn push(&mut self, f: Cost, node: Node) {
        let bucket = f >> self.shift;
        if bucket <= self.turn {
            match self.front.last() {
                Some(&(lowest, _)) if lowest < f => {
                    let place = self.front.partition_point(|entry| entry.0 >= f);
                    self.front.insert(place, (f, node));
                }
                _ => self.front.push((f, node)),
            }
        } else if bucket - self.turn < BUCKETS {
            let slot = (bucket % BUCKETS) as usize;
            let (entry, mut place) = ((f, node, self.ring[slot]), self.unused);
            match self.waiting.get_mut(place as usize) {
                Some(unused) => (_, _, self.unused) = replace(unused, entry),
                None => {
                    place = self.waiting.len() as u32;
                    self.waiting.push(entry);
                }
            }
            self.ring[slot] = place;
            self.occupied[slot / 64] |= 1 << (slot % 64);
        } else {
            self.far.push(Reverse((f, node)));
        }
    }

    #[inline]
    pub fn pop_lowest_f(&mut self) -> Option<Node> {
        if self.front.is_empty() {
            self.take_next_bucket()?;
        }
        self.front.pop().map(|(_, node)| node)
    }

    fn take_next_bucket(&mut self) -> Option<()> {
        let far = self.far.peek().map(|entry| entry.0.0 >> self.shift);
        self.turn = self.next_occupied().into_iter().chain(far).min()?;
        let slot = (self.turn % BUCKETS) as usize;
        let mut place = replace(&mut self.ring[slot], END);
        while let Some((f, node, link)) = self.waiting.get_mut(place as usize) {
            self.front.push((*f, *node));
            place = replace(link, replace(&mut self.unused, place));
        }
        self.front.reverse();
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        while self.far.peek().is_some_and(|entry| entry.0.0 >> self.shift == self.turn) {
            self.front.extend(self.far.pop().map(|entry| entry.0));
        }
        self.front.sort_unstable_by_key(|entry| Reverse(entry.0));
        Some(())
    }

    fn next_occupied(&self) -> Option<u64> {
        let mut bucket = self.turn;
        while bucket - self.turn < BUCKETS {
            let bits = self.occupied[(bucket % BUCKETS / 64) as usize] >> (bucket % 64);
            if bits != 0 {
                return Some(bucket + u64::from(bits.trailing_zeros()));
            }
            bucket += 64 - bucket % 64;
        }
        None
    }
}
