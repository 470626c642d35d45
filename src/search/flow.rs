//! Flow fields: one search outwards from a target that shows every tile the way to it.

use super::{AStar, Cost, Node, Observer, Prices, Snapshot, Space};
use crate::grid::{Layout, MOVES, Tile};
use crate::work::{Pace, finish};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The cheapest way to one target from many tiles at once.
#[derive(Debug)]
pub struct FlowField {
    target: Tile,
    corner: Tile,
    width: u32,
    height: u32,
    cells: Vec<Option<Flow>>,
}

/// What a [`FlowField`] says at one tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow {
    /// The cost of the rest of the way.
    pub cost: f32,
    /// Whether the way ends at the tile nearest the target, because the target is sealed off.
    pub cut_off: bool,
    pub(crate) ground: Ground,
    /// The mask of the moves that begin a cheapest way.
    pub(crate) moves: u8,
}

/// What lies around a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    /// All eight neighbours are open, and cost the same as it.
    Open,
    /// Those that are open do.
    ByAWall,
    Uneven,
}

impl Flow {
    /// The `(dx, dy)` of each step that begins a cheapest way. There are none at the way's end.
    pub fn steps(self) -> impl Iterator<Item = (i32, i32)> {
        (0..8).filter(move |bit| self.moves >> bit & 1 != 0).map(|bit| MOVES[bit])
    }
}

impl FlowField {
    /// A field over every open tile. Those that can't reach `target` lead as near as they can.
    pub fn whole(map: &Snapshot, target: Tile) -> Self {
        finish(Self::whole_in_slices(map, target, &Prices::default()))
    }

    /// A field over the `tiles` tiles from which `target` is cheapest to reach. Its time does not
    /// grow with the map.
    pub fn around(map: &Snapshot, target: Tile, tiles: usize) -> Self {
        finish(Self::around_in_slices(map, target, tiles, &Prices::default()))
    }

    pub(crate) async fn whole_in_slices(map: &Snapshot, target: Tile, prices: &Prices) -> Self {
        Self::flood(map, target, &map.regions().nearest_in_each(target), usize::MAX, prices).await
    }

    pub(crate) async fn around_in_slices(
        map: &Snapshot,
        target: Tile,
        tiles: usize,
        prices: &Prices,
    ) -> Self {
        let source = map.grid().is_open(target).then_some(target);
        Self::flood(map, target, source.as_slice(), tiles, prices).await
    }

    /// The tile that the field leads to.
    pub fn target(&self) -> Tile {
        self.target
    }

    /// The first and the last tile of the rectangle that holds the field, unless it is empty.
    pub fn bounds(&self) -> Option<(Tile, Tile)> {
        let last = self.corner.offset(self.width as i32 - 1, self.height as i32 - 1);
        (!self.cells.is_empty()).then_some((self.corner, last))
    }

    /// The flow at a tile, or `None` where the field doesn't reach.
    #[inline]
    pub fn at(&self, tile: Tile) -> Option<Flow> {
        self.cells[self.index(tile)?]
    }

    #[inline]
    fn index(&self, tile: Tile) -> Option<usize> {
        let x = tile.x.wrapping_sub(self.corner.x) as u32;
        let y = tile.y.wrapping_sub(self.corner.y) as u32;
        (x < self.width && y < self.height).then(|| (y * self.width + x) as usize)
    }

    async fn flood(
        map: &Snapshot,
        target: Tile,
        sources: &[Tile],
        budget: usize,
        prices: &Prices,
    ) -> Self {
        let layout = map.layout();
        let starts: Vec<Node> = sources.iter().map(|&tile| layout.node(tile)).collect();
        let (low, high) = (Tile::new(i32::MAX, i32::MAX), Tile::new(0, 0));
        let mut bounds = Bounds { layout, low, high, dearest: 0 };
        let (mut astar, flood) = (AStar::lend(), Flood { layout, prices, budget: budget.into() });
        astar.search_in_slices(&flood, &starts, &mut bounds).await;
        let Bounds { low, high, dearest, .. } = bounds;
        let span = |low: i32, high: i32| (high - low + 1).max(0) as u32;
        let (width, height) = (span(low.x, high.x), span(low.y, high.y));
        let home = map.regions().at(target);
        let all_joined = sources == [target];

        let mut cells = Vec::with_capacity(width as usize * height as usize);
        let mut pace = Pace::default();
        for y in low.y..=high.y {
            cells.extend((low.x..=high.x).map(|x| {
                let (tile, node) = (Tile::new(x, y), layout.node(Tile::new(x, y)));
                let g = astar.cost_to(node).filter(|&g| g <= dearest)?;
                let allowed = layout.moves[node as usize];
                let (mut moves, mut level) = (0, true);
                layout.steps(node, allowed, |direction, next, step| {
                    let begins_way = astar.cost_to(next).is_some_and(|rest| {
                        rest + step <= g && rest + prices.charge(next)(step) == g
                    });
                    moves |= u8::from(begins_way) << direction;
                    level &= layout.weights[next as usize] == layout.weights[node as usize];
                });
                Some(Flow {
                    cost: layout.real_cost(g) as f32,
                    cut_off: !all_joined && map.regions().at(tile) != home,
                    ground: match (level, allowed) {
                        (false, _) => Ground::Uneven,
                        (true, u8::MAX) => Ground::Open,
                        (true, _) => Ground::ByAWall,
                    },
                    moves,
                })
            }));
            pace.after(width as usize).await;
        }
        let mut field = Self { target, corner: low, width, height, cells };
        // A body that cut the corner of a barred tile would walk into the one who stands there.
        for tile in prices.barred().flat_map(|tile| MOVES.map(|(dx, dy)| tile.offset(dx, dy))) {
            if let Some(flow) = field.index(tile).and_then(|index| field.cells[index].as_mut()) {
                flow.ground = Ground::Uneven;
            }
        }
        field
    }
}

/// Dijkstra's search, which stops when it has closed `budget` tiles.
pub(super) struct Flood<'a> {
    pub layout: &'a Layout,
    pub prices: &'a Prices,
    pub budget: AtomicUsize,
}

impl Space for Flood<'_> {
    fn node_count(&self) -> usize {
        self.layout.moves.len()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, _parent: Node, mut visit: impl FnMut(Node, Cost)) {
        // Bodies walk the other way, into this node.
        let charge = self.prices.charge(node);
        self.layout
            .steps(node, self.layout.moves[node as usize], |_, to, step| visit(to, charge(step)));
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
        self.layout.cheapest_step()
    }
}

/// The rectangle around the closed tiles, and the highest of their costs.
struct Bounds<'a> {
    layout: &'a Layout,
    low: Tile,
    high: Tile,
    dearest: Cost,
}

impl Observer for Bounds<'_> {
    #[inline]
    fn closed(&mut self, node: Node, g: Cost) {
        let tile = self.layout.tile(node);
        self.low = Tile::new(self.low.x.min(tile.x), self.low.y.min(tile.y));
        self.high = Tile::new(self.high.x.max(tile.x), self.high.y.max(tile.y));
        self.dearest = g;
    }
}
