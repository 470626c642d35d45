//! Flow fields and ranges that follow links.

use super::{
    Cost, FlowField, Prices,
    flood::Flood,
    floors::{Floors, Hop, Region},
};
use crate::{
    grid::{Floor, Location, Tile},
    work::Pace,
};
use std::collections::HashMap;

impl Floors {
    /// A field for each floor, over the `tiles` tiles from which `target` is cheapest to reach.
    /// With no such limit they hold every open tile, and those that are cut off lead as near as
    /// they can.
    pub async fn fields(
        &self,
        target: Location,
        tiles: Option<usize>,
        prices: Vec<Prices>,
    ) -> Vec<FlowField> {
        let home = self.region(target);
        // Where the ways from each region that has a link end.
        let mut lasts: HashMap<Region, Region> = HashMap::new();
        let mut sources = Vec::from_iter(home.map(|_| target));
        if tiles.is_none() {
            let (mut nearest, mut pace) = (HashMap::<_, Tile>::new(), Pace::default());
            sources.clear();
            for (floor, view) in (0..=u8::MAX).map(Floor).zip(&self.views) {
                sources.extend(
                    view.regions().nearest_in_each(target.tile).iter().map(|&it| floor.at(it)),
                );
            }
            if !self.hops.is_empty() {
                nearest.extend(sources.iter().map(|&at| (self.region(at), at.tile)));
            }
            for &region in self.hop_regions().as_flattened() {
                lasts.entry(region).or_insert_with(|| {
                    let tile = |region: &Region| nearest[&Some(*region)];
                    let there = self.regions_on(target.floor, region).into_iter();
                    there
                        .min_by_key(|it| (tile(it).distance_squared(target.tile), tile(it)))
                        .unwrap_or(region)
                });
                pace.after(16).await;
            }
            let is_last = |region: Region| lasts.get(&region).is_none_or(|&last| last == region);
            sources.retain(|&at| lasts.is_empty() || self.region(at).is_some_and(is_last));
        }
        let leads_on = |ends: &[Region; 2]| lasts.get(&ends[0]) == lasts.get(&ends[1]);
        let hops = self.hops.iter().zip(self.hop_regions()).filter(|(_, ends)| leads_on(ends));
        let hops: Vec<&Hop> = hops.map(|(hop, _)| hop).collect();

        let ends = hops.iter().map(|hop| (hop.to, hop.from, hop.price()));
        let flood = self.flood(prices, ends, tiles.unwrap_or(usize::MAX));
        let node = |at: Location| flood.node(at.floor.index(), at.tile);
        let all_joined = sources == [target];
        let is_cut_off = |part: usize, tile| {
            let last = |region| lasts.get(&region).copied().unwrap_or(region);
            !all_joined && self.region(Floor(part as u8).at(tile)).map(last) != home
        };
        let sources: Vec<_> = sources.iter().map(|&at| node(at)).collect();
        let (mut fields, astar) = FlowField::flood(&flood, target.tile, &sources, is_cut_off).await;
        for (field, floor) in fields.iter_mut().zip(0..=u8::MAX) {
            field.floor = Floor(floor);
        }
        // Of two links between the same places, the cheaper is the one that the flood took.
        let mut taken: Vec<_> = (hops.into_iter())
            .filter(|hop| astar.way_back(node(hop.from)).nth(1) == Some(node(hop.to)))
            .collect();
        taken.sort_by(|a, b| a.price().total_cmp(&b.price()));
        for hop in taken {
            fields[hop.from.floor.index()].exits.push((hop.from.tile, hop.passage));
        }
        fields
    }

    /// The places that can be reached from any of some, at a cost of at most `budget`, from the cheapest on, and no
    /// more than `most` of them.
    pub async fn within(
        &self,
        from: &[Location],
        budget: f64,
        most: usize,
    ) -> Vec<(Location, f64)> {
        let ends = self.hops.iter().map(|hop| (hop.from, hop.to, hop.price()));
        let flood = self.flood(vec![Prices::default(); self.views.len()], ends, most);
        let is_open = |at: &&Location| {
            self.views.get(at.floor.index()).is_some_and(|it| it.grid().is_open(at.tile))
        };
        let sources = Vec::from_iter(
            from.iter().filter(is_open).map(|at| flood.node(at.floor.index(), at.tile)),
        );
        let (closed, _) = flood.within(&sources, budget).await;
        closed.into_iter().map(|(part, tile, cost)| (Floor(part as u8).at(tile), cost)).collect()
    }

    /// A flood that may leap from the first of two places to the second, at a cost.
    fn flood(
        &self,
        prices: Vec<Prices>,
        leaps: impl Iterator<Item = (Location, Location, f64)>,
        budget: usize,
    ) -> Flood<'_> {
        let mut flood = Flood::new(self.views.iter().zip(prices), budget);
        let node = |at: Location| flood.node(at.floor.index(), at.tile);
        let units = |cost: f64| (cost / flood.real_cost(1)).round() as Cost;
        let mut leaps: Vec<_> = leaps.map(|it| (node(it.0), node(it.1), units(it.2))).collect();
        leaps.sort_unstable();
        flood.leaps = leaps;
        flood
    }
}
