//! Dijkstra's search in full: the cost from one tile to all the others.

use super::ruled_tiles::{Ground, RuledTiles};
use crate::grid::Tile;
use crate::search::trace::Recorder;
use crate::search::{
    AStar, Algorithm, Cost, NoRoute, Node, Observer, Options, Snapshot, Space, Trace,
};

/// The cost from one tile to every tile.
#[derive(Clone, Debug, PartialEq)]
pub struct Distances {
    width: usize,
    /// Row by row, and infinite where no way leads.
    costs: Vec<f64>,
}

impl Distances {
    /// The cost of the cheapest route to a tile, or `None` if there is none.
    pub fn to(&self, tile: Tile) -> Option<f64> {
        let row = self.costs.chunks(self.width).nth(tile.y as usize)?;
        row.get(tile.x as usize).copied().filter(|cost| cost.is_finite())
    }
}

impl Snapshot {
    /// The cost from `from` to every tile. Of the options, only the movement rule counts.
    pub fn distances(&self, from: Tile, options: &Options) -> Result<Distances, NoRoute> {
        let layout = self.layout();
        AStar::with(|astar| {
            self.flood(astar, from, options, &mut ())?;
            let cost = |tile| astar.cost_to(layout.node(tile)).map(|cost| layout.real_cost(cost));
            let costs = self.grid().tiles().map(|tile| cost(tile).unwrap_or(f64::INFINITY));
            Ok(Distances { width: self.grid().width() as usize, costs: costs.collect() })
        })
    }

    /// A record of each step of [`distances`](Self::distances).
    pub fn trace_distances(&self, from: Tile, options: &Options) -> Result<Trace, NoRoute> {
        let mut recorder = Recorder::on_grid(self.grid());
        AStar::with(|astar| self.flood(astar, from, options, &mut recorder))?;
        Ok(recorder.finish(Algorithm::Dijkstra, None, self.layout().real_cost(1)))
    }

    fn flood(
        &self,
        astar: &mut AStar,
        from: Tile,
        options: &Options,
        observer: &mut impl Observer,
    ) -> Result<(), NoRoute> {
        self.grid().cost(from).ok_or(NoRoute::StartBlocked)?;
        let ground = Ground::of(self.layout());
        let options = Options { algorithm: Algorithm::Dijkstra, ..*options };
        let space = Everywhere(RuledTiles::new(ground, from, &options));
        astar.search(&space, &[ground.node(from)], observer);
        Ok(())
    }
}

/// A space with no goal, so that A* closes all that it can reach.
pub struct Everywhere<S>(pub S);

impl<S: Space> Space for Everywhere<S> {
    fn node_count(&self) -> usize {
        self.0.node_count()
    }

    #[inline(always)]
    fn neighbours(&self, node: Node, parent: Node, visit: impl FnMut(Node, Cost)) {
        self.0.neighbours(node, parent, visit);
    }

    fn estimate(&self, _: Node) -> Cost {
        0
    }

    fn is_goal(&self, _: Node) -> bool {
        false
    }

    fn typical_step(&self) -> Cost {
        self.0.typical_step()
    }
}
