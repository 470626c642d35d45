//! A plain Dijkstra over floors, links, profiles and widths, which shares no code with the plugin.

use orcstar::prelude::*;
use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

/// The map as one body sees it. A wide body's places are the top left tiles of its blocks.
pub struct Reference<'a> {
    pub map: &'a NavGrid,
    pub profile: &'a Profile,
    pub span: i32,
}

impl Reference<'_> {
    pub fn tile_cost(&self, at: Location) -> Option<f64> {
        let own = self.map.grid_of(at.floor).cost(at.tile);
        self.profile.cost(self.map.class(at)?, own).map(f64::from)
    }

    fn cost(&self, at: Location) -> Option<f64> {
        let tiles = (0..self.span.pow(2)).map(|n| at.tile.offset(n % self.span, n / self.span));
        let sum: Option<f64> = tiles.map(|tile| self.tile_cost(at.floor.at(tile))).sum();
        Some(sum? / f64::from(self.span.pow(2)))
    }

    /// The open block that holds a point most centrally.
    pub fn block(&self, floor: Floor, point: bevy::math::Vec2) -> Option<Location> {
        let (span, half) = (self.span, (self.span - 1) as f32 / 2.0);
        let first = Tile::containing(point).offset(1 - span, 1 - span);
        let holders = (0..span * span).map(|n| first.offset(n % span, n / span));
        let blocks =
            [Tile::containing(point - half)].into_iter().chain(holders).map(|it| floor.at(it));
        let open = blocks.filter(|&block| self.cost(block).is_some());
        open.min_by_key(|block| (block.tile.centre() + half).distance(point).to_bits())
    }

    /// The cost to each block that can be reached.
    pub fn costs_from(&self, start: Location) -> HashMap<Location, f64> {
        let mut hops = Vec::new();
        for (_, link) in self.map.links() {
            let cost =
                link.class.map_or(Some(link.cost), |it| self.profile.cost(it, Some(link.cost)));
            let [from, to] = [link.from, link.to].map(|it| self.block(it.floor, it.tile.centre()));
            if let (Some(from), Some(to), Some(cost)) = (from, to, cost) {
                hops.push((from, to, f64::from(cost)));
                hops.extend(link.is_two_way.then_some((to, from, f64::from(cost))));
            }
        }
        let (mut costs, mut open) = (HashMap::new(), BinaryHeap::from([Reverse((0, start))]));
        while let Some(Reverse((g, at))) = open.pop() {
            let (g, Some(here)) = (f64::from_bits(g), self.cost(at)) else { continue };
            if costs.contains_key(&at) {
                continue;
            }
            costs.insert(at, g);
            let next = |dx, dy| at.floor.at(at.tile.offset(dx, dy));
            let steps = (0..9).map(|n| (n % 3 - 1, n / 3 - 1)).filter_map(|(dx, dy)| {
                self.cost(next(dx, 0)).and(self.cost(next(0, dy)))?;
                let length = f64::from(dx * dx + dy * dy).sqrt();
                Some((next(dx, dy), length * (here + self.cost(next(dx, dy))?) / 2.0))
            });
            let hops = hops.iter().filter(|hop| hop.0 == at).map(|hop| (hop.1, hop.2));
            open.extend(steps.chain(hops).map(|(to, cost)| Reverse(((g + cost).to_bits(), to))));
        }
        costs
    }

    /// The cost from a point to a tile.
    pub fn cost_between(
        &self,
        (floor, point): (Floor, bevy::math::Vec2),
        to: Location,
    ) -> Option<f64> {
        let goal = self.block(to.floor, to.tile.centre())?;
        self.costs_from(self.block(floor, point)?).get(&goal).copied()
    }
}

#[track_caller]
pub fn assert_same_cost(ours: Option<f64>, reference: Option<f64>) {
    let is_near = ours.zip(reference).is_some_and(|(ours, theirs)| (ours - theirs).abs() < 1e-3);
    assert!(is_near || ours == reference, "{ours:?} should be {reference:?}");
}
