//! Picks hubs greedily: always the corner on the most of a sample of shortest ways.
//!
//! A way counts for a corner in proportion to how far along it the corner is. Otherwise the few
//! corners at which the sampled ways begin would seem the busiest.

use std::collections::BinaryHeap;

const NONE: u32 = u32::MAX;
/// What a way counts for at its far end.
const WHOLE: u64 = 1 << 36;

/// A corner in a tree of shortest ways.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub corner: u32,
    pub distance: u32,
    /// The place in the tree of the corner before it. The root is first, and its own parent.
    pub parent: u32,
}

/// A corner in one of the trees. It stands for the way to it from that tree's root.
struct Visit {
    corner: u32,
    distance: u32,
    /// The sum of `WHOLE / distance` over the uncovered ways through it; 0 if it is covered.
    weight: u64,
    parent: u32,
    first_child: u32,
    next_sibling: u32,
    /// The same corner in an earlier tree.
    earlier: u32,
}

/// Trees of shortest ways that no hub covers yet.
#[derive(Default)]
pub(super) struct Sample {
    visits: Vec<Visit>,
    /// For each corner, its score and its latest visit.
    corners: Vec<(u64, u32)>,
}

impl Sample {
    pub fn reset(&mut self, corners: usize) {
        self.visits.clear();
        self.corners.clear();
        self.corners.resize(corners, (0, NONE));
    }

    /// The number of ways.
    pub fn size(&self) -> usize {
        self.visits.len()
    }

    pub fn add(&mut self, tree: &[Branch]) {
        let root = self.visits.len() as u32;
        self.visits.extend(tree.iter().map(|branch| Visit {
            corner: branch.corner,
            distance: branch.distance.max(1),
            weight: WHOLE / u64::from(branch.distance.max(1)),
            parent: if branch.distance == 0 { NONE } else { root + branch.parent },
            first_child: NONE,
            next_sibling: NONE,
            earlier: NONE,
        }));
        for index in (root..self.visits.len() as u32).rev() {
            let visit = &mut self.visits[index as usize];
            let (score, latest) = &mut self.corners[visit.corner as usize];
            *score += visit.weight * u64::from(visit.distance);
            visit.earlier = std::mem::replace(latest, index);
            let (parent, weight) = (visit.parent, visit.weight);
            if let Some(parent) = self.visits.get_mut(parent as usize) {
                parent.weight += weight;
                let sibling = std::mem::replace(&mut parent.first_child, index);
                self.visits[index as usize].next_sibling = sibling;
            }
        }
    }

    /// The busiest corner, again and again, until no more than `leave` ways are uncovered.
    pub fn cover(&mut self, leave: usize) -> impl Iterator<Item = u32> {
        let scores = (0..).zip(&self.corners).map(|(corner, &(score, _))| (score, corner));
        let mut busiest: BinaryHeap<_> = scores.filter(|&(score, _)| score > 0).collect();
        let (mut uncovered, mut stack) = (self.size(), Vec::new());
        std::iter::from_fn(move || {
            while uncovered > leave {
                let (listed, corner) = busiest.pop()?;
                // Scores only fall, so one that is out of date can wait for its turn again.
                let (score, mut index) = self.corners[corner as usize];
                if score < listed {
                    busiest.extend((score > 0).then_some((score, corner)));
                    continue;
                }
                while let Some(visit) = self.visits.get(index as usize) {
                    let earlier = visit.earlier;
                    if visit.weight > 0 {
                        uncovered -= self.prune(index, &mut stack);
                    }
                    index = earlier;
                }
                return Some(corner);
            }
            None
        })
    }

    /// Takes out the ways through a visit, and returns how many they were.
    fn prune(&mut self, index: u32, stack: &mut Vec<u32>) -> usize {
        let Visit { weight, parent: mut above, .. } = self.visits[index as usize];
        while above != NONE {
            self.lighten(above, weight);
            above = self.visits[above as usize].parent;
        }
        let mut ways = 0;
        stack.push(index);
        while let Some(index) = stack.pop() {
            let Visit { weight, first_child: mut child, .. } = self.visits[index as usize];
            self.lighten(index, weight);
            ways += 1;
            while let Some(visit) = self.visits.get(child as usize) {
                stack.extend((visit.weight > 0).then_some(child));
                child = visit.next_sibling;
            }
        }
        ways
    }

    fn lighten(&mut self, index: u32, weight: u64) {
        let visit = &mut self.visits[index as usize];
        visit.weight -= weight;
        self.corners[visit.corner as usize].0 -= weight * u64::from(visit.distance);
    }
}
