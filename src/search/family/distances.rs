//! Dijkstra's search in full: the cost from one tile to all the others.

use super::ruled_tiles::RuledTiles;
use crate::grid::Tile;
use crate::search::trace::Recorder;
use crate::search::{
    AStar, Algorithm, Cost, NoRoute, Node, Observer, Options, Snapshot, Space, Trace,
};
use crate::work::{Pace, finish};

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
        finish(self.distances_in_slices(from, options))
    }

    /// A record of each step of [`distances`](Self::distances).
    pub fn trace_distances(&self, from: Tile, options: &Options) -> Result<Trace, NoRoute> {
        finish(self.trace_distances_in_slices(from, options))
    }

    pub(crate) async fn distances_in_slices(
        &self,
        from: Tile,
        options: &Options,
    ) -> Result<Distances, NoRoute> {
        let (layout, mut astar) = (self.layout(), AStar::lend());
        self.flood(&mut astar, from, options, &mut ()).await?;
        let cost = |tile| astar.cost_to(layout.node(tile)).map(|cost| layout.real_cost(cost));
        let (width, height) = (self.grid().width() as usize, self.grid().height() as usize);
        let (mut costs, mut pace) = (Vec::with_capacity(width * height), Pace::default());
        for y in 0..height as i32 {
            costs.extend((0..width as i32).map(|x| cost(Tile::new(x, y)).unwrap_or(f64::INFINITY)));
            pace.after(width).await;
        }
        Ok(Distances { width, costs })
    }

    pub(crate) async fn trace_distances_in_slices(
        &self,
        from: Tile,
        options: &Options,
    ) -> Result<Trace, NoRoute> {
        let mut recorder = Recorder::on_grid(self.grid());
        self.flood(&mut AStar::lend(), from, options, &mut recorder).await?;
        Ok(recorder.finish(Algorithm::Dijkstra, None, self.layout().real_cost(1)))
    }

    async fn flood(
        &self,
        astar: &mut AStar,
        from: Tile,
        options: &Options,
        observer: &mut impl Observer,
    ) -> Result<(), NoRoute> {
        self.grid().cost(from).ok_or(NoRoute::StartBlocked)?;
        let options = Options { algorithm: Algorithm::Dijkstra, ..*options };
        let space = Everywhere(RuledTiles::new(self.layout(), from, &options));
        astar.search_in_slices(&space, &[self.layout().node(from)], observer).await;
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
