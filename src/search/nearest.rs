//! Routes to the nearest of several goals, or to as near a goal as can be.

use super::{NoRoute, Node, Route, Snapshot};
use crate::{grid::Tile, work::finish};

/// Looking this many routes up is quicker than one search.
const FEW_GOALS: usize = 6;

impl Snapshot {
    /// The cheapest route to any of `goals`, at no more than the price of one search however many
    /// they are. Goals that are blocked or sealed off are passed over; if that leaves none, the
    /// error is [`NoRoute::Sealed`].
    pub fn route_to_nearest(&self, from: Tile, goals: &[Tile]) -> Result<Route, NoRoute> {
        finish(self.route_to_nearest_in_slices(from, goals))
    }

    /// The cheapest route to `to` or, if there is none, to the reachable tile nearest to it in a
    /// straight line. Of several as near, it takes the cheapest to reach.
    pub fn route_towards(&self, from: Tile, to: Tile) -> Result<Route, NoRoute> {
        let region = self.regions().at(from).ok_or(NoRoute::StartBlocked)?;
        match self.regions().at(to) == Some(region) {
            true => self.route(from, to),
            false => self.route_to_nearest(from, &self.regions().nearest(region, to)),
        }
    }

    pub(crate) async fn route_to_nearest_in_slices(
        &self,
        from: Tile,
        goals: &[Tile],
    ) -> Result<Route, NoRoute> {
        let region = self.regions().at(from).ok_or(NoRoute::StartBlocked)?;
        let joined = goals.iter().filter(|&&goal| self.regions().at(goal) == Some(region));
        let ends: Vec<Node> = joined.map(|&goal| self.layout().node(goal)).collect();
        let tables = if ends.len() > 1 { self.tables().await } else { None };
        let looks_up = tables.is_some_and(|tables| tables.hubs().is_some());
        if ends.len() > if looks_up { FEW_GOALS } else { 1 } {
            // Backwards, the heuristic has one tile to aim at.
            return self.search_backwards(from, &ends, tables.and_then(|t| t.landmarks())).await;
        }
        let mut best: Option<Route> = None;
        for &end in &ends {
            let route = self.route_in_slices(from, self.layout().tile(end)).await?;
            best = best.filter(|best| best.cost <= route.cost).or(Some(route));
        }
        best.ok_or(NoRoute::Sealed)
    }
}
