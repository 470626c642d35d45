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
}

/// The corner tiles, numbered row by row.
#[derive(Debug)]
pub(super) struct Corners {
    scans: Scans,
    pub nodes: Vec<Node>,
    /// For each 64 nodes, a bit for each that is a corner, and the number of corners before them.
    numbering: Vec<(u64, u32)>,
}

impl Corners {
    /// Finds the corners, unless there are more than `most`.
    pub fn new(layout: &Layout, most: usize) -> Option<Self> {
        let mut nodes = Vec::new();
        let mut numbering = Vec::with_capacity(layout.moves.len().div_ceil(64));
        for (first, tiles) in (0..).step_by(64).zip(layout.moves.chunks(64)) {
            let mut bits =
                tiles.iter().rfold(0, |bits, &moves| bits << 1 | u64::from(is_corner(moves)));
            numbering.push((bits, nodes.len() as u32));
            while bits != 0 {
                nodes.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
            (nodes.len() <= most).then_some(())?;
        }
        nodes.shrink_to_fit();
        Some(Self { scans: Scans::new(layout, Marks::Corners), nodes, numbering })
    }

    /// Replaces `links` with the corners at which a shortest route from `tile` may first turn.
    #[inline]
    pub fn entrances(&self, layout: &Layout, tile: Tile, links: &mut Vec<Link>) {
        let node = layout.node(tile);
        links.clear();
        match is_corner(layout.moves[node as usize]) {
            true => links.push(self.link(node, 0)),
            false => self.add_links(layout, node, links),
        }
    }

    /// Adds each corner to which every way of straight and diagonal steps, in any order, is free
    /// of obstacles and of other corners.
    pub fn add_links(&self, layout: &Layout, node: Node, links: &mut Vec<Link>) {
        let (scans, tile) = (&self.scans, layout.tile(node));
        // Each row of a sweep counts only as far as all the rows before it were free.
        let mut scan = |side: usize, bit: usize, from: Node, length: u64, free: &mut usize| {
            let run = scans.run_within(bit, *free);
            if run < *free {
                *free = run;
                if scans.is_marked(bit + run) {
                    let end = layout.ahead(from, 2 * side, run as u32);
                    links.push(self.link(end, length + Layout::STRAIGHT * run as u64));
                }
            }
        };
        let (first_bits, mut first_free) = ([0, 1, 2, 3].map(|side| scans.bit(side, tile)), [!0; 4]);
        for side in 0..4 {
            scan(side, first_bits[side], node, 0, &mut first_free[side]);
        }
        let ends = [1, 3, 5, 7].map(|direction| {
            let sides = [direction / 2, (direction / 2 + 1) % 4];
            let steps = sides.map(|side| scans.step(side, MOVES[direction]));
            let (mut bits, mut free) = (sides.map(|s| first_bits[s]), sides.map(|s| first_free[s]));
            let (mut at, mut length) = (node, 0);
            while layout.moves[at as usize] >> direction & 1 != 0 {
                (at, length) = (layout.ahead(at, direction, 1), length + Layout::DIAGONAL);
                if is_corner(layout.moves[at as usize]) {
                    return Some(self.link(at, length));
                }
                for hand in 0..2 {
                    bits[hand] = bits[hand].wrapping_add(steps[hand]);
                    scan(sides[hand], bits[hand], at, length, &mut free[hand]);
                }
            }
            None
        });
        links.extend(ends.into_iter().flatten());
    }

    #[inline(always)]
    fn link(&self, node: Node, length: u64) -> Link {
        let (bits, before) = self.numbering[node as usize / 64];
        let corner = before + (bits & ((1 << (node % 64)) - 1)).count_ones();
        Link { corner, length: length as u32 }
    }

    pub fn bytes(&self) -> usize {
        self.scans.bytes() + size_of_val(&self.nodes[..]) + size_of_val(&self.numbering[..])
    }
}

/// Whether some diagonal is blocked though the straight moves on both sides of it are open.
#[inline(always)]
fn is_corner(moves: u8) -> bool {
    moves.rotate_left(1) & moves.rotate_right(1) & !moves & 0b1010_1010 != 0
}
