//! The outer corners of obstacles, and the ways between them: a subgoal graph (Uras, Koenig and
//! Hernández). Where all open tiles cost the same, a shortest route need only go from corner to
//! corner.

use crate::grid::{Layout, MOVES, Marks, Scans, Tile};
use crate::search::Node;

/// A way over open ground to a corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub corner: u32,
    /// In the units of [`Layout::STRAIGHT`].
    pub length: u32,
    /// The mask of the one or two [`MOVES`] that it is made of.
    pub moves: u8,
}

impl Link {
    /// A bit for each of the 16 sets of moves that a link can have, or all for a link of no length.
    #[inline]
    pub fn bearing(moves: u8) -> u16 {
        match moves {
            0 => u16::MAX,
            0b1000_0001 => 1 << 15,
            _ => 1 << (2 * moves.trailing_zeros() + u32::from(moves & (moves - 1) != 0)),
        }
    }
}

/// The bearings from which a shortest route can come to a corner that allows `moves`, and go on by
/// one of its `links`. A corner in a wall that faces the route has none for it.
pub(super) fn through_bearings(moves: u8, links: &[Link]) -> u16 {
    // A link's steps can be taken in any order, so every pair of them must make a sensible turn:
    // no more than 45°, or a right angle between straight steps around an obstacle.
    let may_follow = |last: u32| {
        let walls = if last.is_multiple_of(2) { !moves.rotate_right(last) } else { 0 };
        (0b1000_0011 | (walls & 0b0000_1000) >> 1 | (walls & 0b0010_0000) << 1).rotate_left(last)
    };
    (0..16).fold(0, |bearings, bearing: u32| {
        let allowed = may_follow(bearing / 2) & may_follow(bearing.div_ceil(2) % 8);
        bearings | u16::from(links.iter().any(|link| link.moves & !allowed == 0)) << bearing
    })
}

/// A straight scan that slides along a diagonal.
#[derive(Clone, Copy)]
struct Ray {
    side: usize,
    bit: usize,
    /// Its shortest run so far. Whatever lies beyond is not reached by every order of steps.
    free: usize,
}

/// The corner tiles, numbered row by row.
#[derive(Debug)]
pub(super) struct Corners {
    scans: Scans,
    pub nodes: Vec<Node>,
    /// For each 64 nodes, a bit for each that is a corner, and the number of corners before them.
    ranks: Vec<(u64, u32)>,
}

impl Corners {
    /// Finds the corners, unless there are more than `most`.
    pub fn new(layout: &Layout, most: usize) -> Option<Self> {
        let mut nodes = Vec::new();
        let mut ranks = Vec::with_capacity(layout.moves.len().div_ceil(64));
        for (first, tiles) in (0..).step_by(64).zip(layout.moves.chunks(64)) {
            let mut bits =
                tiles.iter().rfold(0, |bits, &moves| bits << 1 | u64::from(is_corner(moves)));
            ranks.push((bits, nodes.len() as u32));
            while bits != 0 {
                nodes.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
            (nodes.len() <= most).then_some(())?;
        }
        nodes.shrink_to_fit();
        Some(Self { scans: Scans::new(layout, Marks::Corners), nodes, ranks })
    }

    /// Replaces `links` with the corners at which a shortest route from `tile` may first turn.
    #[inline]
    pub fn entrances(&self, layout: &Layout, tile: Tile, links: &mut Vec<Link>) {
        let node = layout.node(tile);
        links.clear();
        match is_corner(layout.moves[node as usize]) {
            true => links.push(self.link(node, 0, 0)),
            false => self.add_links(layout, node, links),
        }
    }

    /// Adds each corner to which every way of straight and diagonal steps, in any order, is free
    /// of obstacles and of other corners.
    pub fn add_links(&self, layout: &Layout, node: Node, links: &mut Vec<Link>) {
        let (scans, tile) = (&self.scans, layout.tile(node));
        let mut rays = [0, 1, 2, 3].map(|side| Ray { side, bit: scans.bit(side, tile), free: !0 });
        for ray in &mut rays {
            self.cast(layout, ray, node, 0, 0, links);
        }
        for direction in [1, 3, 5, 7] {
            let (mut left, mut right) = (rays[direction / 2], rays[(direction / 2 + 1) % 4]);
            let steps = [left, right].map(|ray| scans.step(ray.side, MOVES[direction]));
            let (mut at, mut length, moves) = (node, 0, 1 << direction);
            while layout.moves[at as usize] & moves != 0 {
                (at, length) = (layout.ahead(at, direction, 1), length + Layout::DIAGONAL);
                if is_corner(layout.moves[at as usize]) {
                    links.push(self.link(at, length, moves));
                    break;
                }
                left.bit = left.bit.wrapping_add(steps[0]);
                right.bit = right.bit.wrapping_add(steps[1]);
                self.cast(layout, &mut left, at, length, moves, links);
                self.cast(layout, &mut right, at, length, moves, links);
            }
        }
    }

    /// Looks along a ray from the node `from`, which a way of `length` and `moves` came to.
    #[inline(always)]
    fn cast(
        &self,
        layout: &Layout,
        ray: &mut Ray,
        from: Node,
        length: u64,
        moves: u8,
        links: &mut Vec<Link>,
    ) {
        let (run, is_corner) = self.scans.run_within(ray.bit, ray.free);
        if run < ray.free {
            ray.free = run;
            if is_corner {
                let (direction, length) = (2 * ray.side, length + Layout::STRAIGHT * run as u64);
                let corner = layout.ahead(from, direction, run as u32);
                links.push(self.link(corner, length, moves | 1 << direction));
            }
        }
    }

    #[inline(always)]
    fn link(&self, node: Node, length: u64, moves: u8) -> Link {
        let (bits, before) = self.ranks[node as usize / 64];
        let corner = before + (bits & ((1 << (node % 64)) - 1)).count_ones();
        Link { corner, length: length as u32, moves }
    }

    pub fn bytes(&self) -> usize {
        self.scans.bytes() + size_of_val(&self.nodes[..]) + size_of_val(&self.ranks[..])
    }
}

/// Whether some diagonal is blocked though the straight moves on both sides of it are open.
#[inline(always)]
fn is_corner(moves: u8) -> bool {
    moves.rotate_left(1) & moves.rotate_right(1) & !moves & 0b1010_1010 != 0
}
