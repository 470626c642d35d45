//! Flow fields: one search outwards from a target that shows every tile the way to it.

use super::{
    AStar, Cost, Node, Observer, Prices, Snapshot,
    flood::{Flood, Part},
};
#[cfg(feature = "plugin")]
use crate::grid::{Floor, Passage};
use crate::{
    grid::{MOVES, Tile},
    work::{Lent, Pace, finish},
};

/// The cheapest way to one target from many tiles at once.
#[derive(Debug, Default)]
pub struct FlowField {
    target: Tile,
    corner: Tile,
    width: u32,
    height: u32,
    cells: Vec<Option<Flow>>,
    #[cfg(feature = "plugin")]
    pub(super) floor: Floor,
    /// The tiles at which the way goes on by a link.
    #[cfg(feature = "plugin")]
    pub(super) exits: Vec<(Tile, Passage)>,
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
    /// The `(dx, dy)` of each step that begins a cheapest way. There are none at the way's end, or
    /// where it takes a link.
    pub fn steps(self) -> impl Iterator<Item = (i32, i32)> {
        (0..8).filter(move |bit| self.moves >> bit & 1 != 0).map(|bit| MOVES[bit])
    }
}

impl FlowField {
    /// A field over every open tile. Those that can't reach `target` lead as near as they can.
    pub fn whole(map: &Snapshot, target: Tile) -> Self {
        Self::of_one(map, target, &map.regions().nearest_in_each(target), usize::MAX)
    }

    /// A field over the `tiles` tiles from which `target` is cheapest to reach. Its time does not
    /// grow with the map.
    pub fn around(map: &Snapshot, target: Tile, tiles: usize) -> Self {
        Self::of_one(map, target, map.grid().is_open(target).then_some(target).as_slice(), tiles)
    }

    fn of_one(map: &Snapshot, target: Tile, sources: &[Tile], budget: usize) -> Self {
        let (flood, home) =
            (Flood::new([(map, Prices::default())], budget), map.regions().at(target));
        let is_cut_off = |_, tile| sources != [target] && map.regions().at(tile) != home;
        let sources: Vec<Node> = sources.iter().map(|&tile| flood.node(0, tile)).collect();
        finish(Self::flood(&flood, target, &sources, is_cut_off)).0.remove(0)
    }

    /// The floor that it covers.
    #[cfg(feature = "plugin")]
    pub fn floor(&self) -> Floor {
        self.floor
    }

    /// The link by which the way goes on from a tile that has no steps.
    #[cfg(feature = "plugin")]
    pub(crate) fn exit_at(&self, tile: Tile) -> Option<Passage> {
        self.exits.iter().find(|exit| exit.0 == tile).map(|exit| exit.1)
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

    /// A field for each part of a flood, and the search that made them.
    pub(super) async fn flood(
        flood: &Flood<'_>,
        target: Tile,
        sources: &[Node],
        is_cut_off: impl Fn(usize, Tile) -> bool,
    ) -> (Vec<Self>, Lent<AStar>) {
        let empty = (Tile::new(i32::MAX, i32::MAX), Tile::new(0, 0));
        let mut bounds = Bounds { flood, corners: vec![empty; flood.parts.len()], dearest: 0 };
        let astar = flood.run(sources, &mut bounds).await;
        let (mut fields, mut pace) = (Vec::new(), Pace::default());
        for (index, (part, (low, high))) in flood.parts.iter().zip(bounds.corners).enumerate() {
            let span = |low: i32, high: i32| (high - low + 1).max(0) as u32;
            let (width, height) = (span(low.x, high.x), span(low.y, high.y));
            let mut field = Self { target, corner: low, width, height, ..Self::default() };
            field.cells.reserve_exact(width as usize * height as usize);
            for y in low.y..=high.y {
                field.cells.extend((low.x..=high.x).map(|x| {
                    let (tile, node) = (Tile::new(x, y), part.layout.node(Tile::new(x, y)));
                    let g = astar.cost_to(part.first + node).filter(|&g| g <= bounds.dearest)?;
                    let (moves, ground) = cheapest_moves(part, &astar, node, g);
                    let cost = flood.real_cost(g) as f32;
                    Some(Flow { cost, cut_off: is_cut_off(index, tile), ground, moves })
                }));
                pace.after(width as usize).await;
            }
            // A body that cut the corner of a barred tile would walk into the one who stands there.
            for tile in part.prices.barred().flat_map(|it| MOVES.map(|(x, y)| it.offset(x, y))) {
                if let Some(flow) = field.index(tile).and_then(|at| field.cells[at].as_mut()) {
                    flow.ground = Ground::Uneven;
                }
            }
            fields.push(field);
        }
        (fields, astar)
    }
}

/// The moves that begin a cheapest way from one of a part's own nodes, and what lies around it.
#[inline(always)]
fn cheapest_moves(part: &Part, astar: &AStar, node: Node, g: Cost) -> (u8, Ground) {
    let (layout, mut moves, mut level) = (part.layout, 0, true);
    let allowed = layout.moves[node as usize];
    layout.steps(
        node,
        allowed,
        #[inline(always)]
        |direction, next, step| {
            let rest = astar.cost_to(part.first + next).unwrap_or(Cost::MAX / 2);
            let begins_way = rest + part.untolled(step) <= g && rest + part.charge(next)(step) == g;
            moves |= u8::from(begins_way) << direction;
            level &= layout.weights[next as usize] == layout.weights[node as usize];
        },
    );
    let ground = match (level, allowed) {
        (false, _) => Ground::Uneven,
        (true, u8::MAX) => Ground::Open,
        (true, _) => Ground::ByAWall,
    };
    (moves, ground)
}

/// The rectangle around each part's closed tiles, and the highest of their costs.
struct Bounds<'a> {
    flood: &'a Flood<'a>,
    corners: Vec<(Tile, Tile)>,
    dearest: Cost,
}

impl Observer for Bounds<'_> {
    #[inline]
    fn closed(&mut self, node: Node, g: Cost) {
        let (part, tile) = self.flood.locate(node);
        let (low, high) = &mut self.corners[part];
        *low = Tile::new(low.x.min(tile.x), low.y.min(tile.y));
        *high = Tile::new(high.x.max(tile.x), high.y.max(tile.y));
        self.dearest = g;
    }
}
