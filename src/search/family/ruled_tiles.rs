//! The grid as a space under any movement rule and heuristic.

use super::{TwoWay, weighted};
use crate::grid::{Layout, Tile};
use crate::search::{Cost, Diagonal, Heuristic, Moves, Node, Options, Space, tables::Landmarks};

pub struct RuledTiles<'a> {
    layout: &'a Layout,
    /// How many of the two tiles beside a diagonal must be open. Three never are.
    open_sides: u8,
    diagonal: Cost,
    heuristic: Heuristic,
    weight: f64,
    reopens: bool,
    target: Tile,
    /// Without them, [`Heuristic::Landmarks`] is the octile distance.
    pub(in crate::search) landmarks: Option<&'a Landmarks>,
}

impl<'a> RuledTiles<'a> {
    pub fn new(layout: &'a Layout, target: Tile, options: &Options) -> Self {
        Self {
            layout,
            open_sides: match options.moves {
                Moves::CutBoth => 0,
                Moves::CutOne => 1,
                Moves::Eight => 2,
                Moves::Four => 3,
            },
            diagonal: match options.diagonal {
                Diagonal::Sqrt2 => Layout::DIAGONAL,
                Diagonal::One => Layout::STRAIGHT,
            },
            heuristic: options.grid_heuristic(),
            weight: options.heuristic_weight(),
            // Weighted A* keeps its bound without reopening, and is far quicker so.
            reopens: options.algorithm.is_incremental() && !never_overestimates(options),
            target,
            landmarks: None,
        }
    }
}

/// Whether the weighted heuristic is admissible on every grid under the movement rule.
pub fn never_overestimates(options: &Options) -> bool {
    let straight_only = options.moves == Moves::Four;
    let diagonal = options.diagonal;
    let fits = match options.grid_heuristic() {
        Heuristic::Zero => return true,
        Heuristic::Chebyshev => true,
        Heuristic::Octile | Heuristic::Euclidean => straight_only || diagonal == Diagonal::Sqrt2,
        Heuristic::Manhattan => straight_only,
        Heuristic::Landmarks => straight_only || options.walks(),
        Heuristic::Estimates => false,
    };
    fits && options.heuristic_weight() <= 1.0
}

impl Space for RuledTiles<'_> {
    fn node_count(&self) -> usize {
        self.layout.weights.len()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, _parent: Node, mut visit: impl FnMut(Node, Cost)) {
        let here = self.layout.weights[node as usize];
        if here == 0 {
            return;
        }
        let nodes = self.layout.offsets.map(|offset| node.wrapping_add(offset));
        let around = nodes.map(|next| self.layout.weights[next as usize]);
        let is_open = |direction: usize| u8::from(around[direction % 8] != 0);
        let mut mask = (0..8).fold(0, |mask, way| {
            let fits = way % 2 == 0 || is_open(way + 7) + is_open(way + 1) >= self.open_sides;
            mask | (is_open(way) & u8::from(fits)) << way
        });
        while mask != 0 {
            let way = mask.trailing_zeros() as usize % 8;
            mask &= mask - 1;
            let length = [Layout::STRAIGHT, self.diagonal][way % 2];
            visit(nodes[way], length * Cost::from(here + around[way]));
        }
    }

    #[inline]
    fn estimate(&self, node: Node) -> Cost {
        let tile = self.layout.tile(node);
        let (dx, dy) = (tile.x.abs_diff(self.target.x), tile.y.abs_diff(self.target.y));
        let (long, short) = (Cost::from(dx.max(dy)), Cost::from(dx.min(dy)));
        let length = match self.heuristic {
            Heuristic::Zero | Heuristic::Estimates => return 0,
            Heuristic::Octile | Heuristic::Landmarks => {
                (long - short) * Layout::STRAIGHT + short * Layout::DIAGONAL
            }
            Heuristic::Manhattan => (long + short) * Layout::STRAIGHT,
            Heuristic::Chebyshev => long * Layout::STRAIGHT,
            Heuristic::Euclidean => {
                (f64::from(dx * dx + dy * dy).sqrt() * Layout::STRAIGHT as f64) as Cost
            }
        };
        let mut cost = length * 2 * Cost::from(self.layout.lightest);
        if let Some(landmarks) = self.landmarks {
            cost = cost.max(landmarks.bound_to(self.layout.node(self.target))(node));
        }
        if self.weight == 1.0 { cost } else { weighted(cost, self.weight) }
    }

    #[inline]
    fn is_goal(&self, node: Node) -> bool {
        node == self.layout.node(self.target)
    }

    fn typical_step(&self) -> Cost {
        self.layout.cheapest_step()
    }

    fn reopens(&self) -> bool {
        // The landmarks' table is rounded, so its bound can drop by a little more than a step.
        self.reopens || (self.landmarks.is_some() && self.weight <= 1.0)
    }
}

impl TwoWay for RuledTiles<'_> {
    #[inline(always)]
    fn arrivals(&self, node: Node, visit: impl FnMut(Node, Cost)) {
        self.neighbours(node, node, visit);
    }
}
