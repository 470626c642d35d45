//! Dijkstra's search outwards from some tiles, over one grid or over several that links join.

use super::{AStar, Cost, Node, Observer, Prices, Snapshot, Space};
use crate::{
    grid::{Layout, Tile},
    work::{Lent, finish},
};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The space that a flood spreads over.
pub(super) struct Flood<'a> {
    pub parts: Vec<Part<'a>>,
    /// Each step that is no walk, in the order of the nodes that it leaves.
    pub leaps: Vec<(Node, Node, Cost)>,
    /// The whole-number cost of a straight step over ground of cost 1.
    units: f64,
    /// How many more nodes it may close.
    budget: AtomicUsize,
}

/// One grid of a flood.
pub(super) struct Part<'a> {
    pub layout: &'a Layout,
    pub prices: Prices,
    /// What is added to its own nodes.
    pub first: Node,
    /// How many of its own units of cost make one of the flood's.
    finer: Cost,
}

/// The tiles of each part that a flood has closed, and what they cost, from the cheapest on.
pub(super) type Closed = Vec<(usize, Tile, f64)>;

impl<'a> Flood<'a> {
    /// Each grid comes with the tolls that those who walk to the flood's source pay there.
    pub fn new(grids: impl IntoIterator<Item = (&'a Snapshot, Prices)>, budget: usize) -> Self {
        let (mut parts, mut first) = (Vec::new(), 0);
        for (view, prices) in grids {
            parts.push(Part { layout: view.layout(), prices, first, finer: 1 });
            first += view.layout().moves.len() as Node;
        }
        let coarsest = parts.iter().map(|part| part.layout.scale).fold(f32::INFINITY, f32::min);
        parts.iter_mut().for_each(|it| it.finer = (it.layout.scale / coarsest).round() as Cost);
        let units = 2.0 * f64::from(coarsest) * Layout::STRAIGHT as f64;
        Self { parts, leaps: Vec::new(), units, budget: budget.into() }
    }

    pub fn node(&self, part: usize, tile: Tile) -> Node {
        self.parts[part].first + self.parts[part].layout.node(tile)
    }

    /// The part that a node lies in, and its tile there.
    #[inline]
    pub fn locate(&self, node: Node) -> (usize, Tile) {
        let index = self.part_of(node);
        (index, self.parts[index].layout.tile(node - self.parts[index].first))
    }

    #[inline]
    fn part_of(&self, node: Node) -> usize {
        match &self.parts[..] {
            [_] => 0,
            parts => parts.partition_point(|part| part.first <= node) - 1,
        }
    }

    /// A cost in the grids' own units.
    #[inline]
    pub fn real_cost(&self, cost: Cost) -> f64 {
        cost as f64 / self.units
    }

    pub async fn run(&self, sources: &[Node], observer: &mut impl Observer) -> Lent<AStar> {
        let mut astar = AStar::lend();
        astar.search_in_slices(self, sources, observer).await;
        astar
    }

    /// Runs until it has closed all that costs at most `limit`.
    pub async fn within(&self, sources: &[Node], limit: f64) -> (Closed, Lent<AStar>) {
        // Whole-number costs are rounded, and a tile that costs just the limit is within it.
        let mut within = Within { flood: self, limit: limit * (1.0 + 1e-6), closed: Vec::new() };
        let astar = self.run(sources, &mut within).await;
        (within.closed, astar)
    }
}

impl Part<'_> {
    /// What a step of the layout's costs the flood, at least.
    #[inline(always)]
    pub fn untolled(&self, step: Cost) -> Cost {
        if self.finer == 1 { step } else { step / self.finer }
    }

    /// What a step into one of its own nodes costs the flood, given its cost in the layout.
    #[inline(always)]
    pub fn charge(&self, node: Node) -> impl Fn(Cost) -> Cost {
        let charge = self.prices.charge(node);
        move |step| charge(self.untolled(step))
    }
}

impl Space for Flood<'_> {
    fn node_count(&self) -> usize {
        self.parts.iter().map(|part| part.layout.moves.len()).sum()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, _parent: Node, mut visit: impl FnMut(Node, Cost)) {
        let part = &self.parts[self.part_of(node)];
        // Bodies walk the other way, into this node.
        let (own, charge) = (node - part.first, part.charge(node - part.first));
        let (mut steps, mut count) = ([(0, 0); 8], 0);
        part.layout.steps(own, part.layout.moves[own as usize], |_, to, step| {
            steps[count & 7] = (part.first + to, charge(step));
            count += 1;
        });
        let leaps = &self.leaps[self.leaps.partition_point(|leap| leap.0 < node)..];
        let leaps = leaps.iter().take_while(|leap| leap.0 == node).map(|leap| (leap.1, leap.2));
        // With one call of `visit`, it is inlined.
        for (to, cost) in steps[..count].iter().copied().chain(leaps) {
            visit(to, cost);
        }
    }

    fn estimate(&self, _node: Node) -> Cost {
        0
    }

    fn is_goal(&self, _node: Node) -> bool {
        let left = self.budget.load(Relaxed);
        self.budget.store(left.saturating_sub(1), Relaxed);
        left <= 1
    }

    fn typical_step(&self) -> Cost {
        self.parts[0].layout.cheapest_step() / self.parts[0].finer
    }
}

struct Within<'a> {
    flood: &'a Flood<'a>,
    limit: f64,
    closed: Closed,
}

impl Observer for Within<'_> {
    fn closed(&mut self, node: Node, g: Cost) {
        let ((part, tile), cost) = (self.flood.locate(node), self.flood.real_cost(g));
        match cost <= self.limit {
            true => self.closed.push((part, tile, cost)),
            false => self.flood.budget.store(0, Relaxed),
        }
    }
}

impl Snapshot {
    /// The tiles that can be reached from `from` at a cost of at most `budget`, each with its cost,
    /// from the cheapest on. Its time grows with their number, and not with the map.
    pub fn within(&self, from: Tile, budget: f64) -> Vec<(Tile, f64)> {
        if !self.grid().is_open(from) {
            return Vec::new();
        }
        let flood = Flood::new([(self, Prices::default())], usize::MAX);
        let (closed, _) = finish(flood.within(&[flood.node(0, from)], budget));
        closed.into_iter().map(|(_, tile, cost)| (tile, cost)).collect()
    }
}
