//! Runs the chosen search on a graph.

use super::{Everywhere, TwoWay, Watcher, search, weighted};
use crate::search::trace::{Recorder, Rounded};
use crate::search::{
    AStar, Algorithm, Cost, Graph, Heuristic, NoRoute, Node, Options, Space, Trace,
};
use crate::work::finish;

/// A way from one node of a [`Graph`] to another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphRoute {
    /// Every node on the way, both ends included.
    pub nodes: Vec<Node>,
    /// The sum of the roads' costs.
    pub cost: f64,
    /// How many nodes the search closed.
    pub expanded: usize,
    /// Whether the search guarantees that no route is cheaper.
    pub shortest: bool,
}

impl Graph {
    /// A route between two nodes. Movement rules don't apply to a graph, and are ignored.
    pub fn route(&self, from: Node, to: Node, options: &Options) -> Result<GraphRoute, NoRoute> {
        finish(self.route_in_slices(from, to, options))
    }

    pub(crate) async fn route_in_slices(
        &self,
        from: Node,
        to: Node,
        options: &Options,
    ) -> Result<GraphRoute, NoRoute> {
        self.watched_route(from, to, options, &mut ()).await
    }

    /// Like [`route`](Self::route), with a record of each step.
    pub fn trace(
        &self,
        from: Node,
        to: Node,
        options: &Options,
    ) -> (Result<GraphRoute, NoRoute>, Trace) {
        finish(self.trace_in_slices(from, to, options))
    }

    pub(crate) async fn trace_in_slices(
        &self,
        from: Node,
        to: Node,
        options: &Options,
    ) -> (Result<GraphRoute, NoRoute>, Trace) {
        let mut recorder = Recorder::on_graph(self.places().len());
        let route = self.watched_route(from, to, options, &mut recorder).await;
        let target = options.algorithm.source_and_target(from, to).1;
        (route, recorder.finish(options.algorithm, Some(target), 1.0 / self.units()))
    }

    /// The cost from one node to each, or `None` where no way leads: Dijkstra's search in full.
    pub fn distances(&self, from: Node) -> Vec<Option<f64>> {
        self.flood(from, false)
    }

    /// The nodes whose estimate is above their true cost to `goal`, each with that cost. If
    /// there are none, A* by the estimates finds the cheapest route.
    pub fn overestimates(&self, goal: Node) -> Vec<(Node, f64)> {
        let costs =
            (0..).zip(self.flood(goal, true)).filter_map(|(node, cost)| Some((node, cost?)));
        costs.filter(|&(node, cost)| self.guess(Heuristic::Estimates, node, goal) > cost).collect()
    }

    /// A sentence that names the estimate which made A* return `found` instead of `best`, if one did.
    pub fn blame(&self, found: &GraphRoute, best: &GraphRoute) -> Option<String> {
        let goal = *best.nodes.last().filter(|_| found.cost > best.cost)?;
        let true_costs = self.flood(goal, true);
        best.nodes.iter().skip(1).find_map(|&node| {
            let (estimate, cost) = (self.guess(Heuristic::Estimates, node, goal), true_costs[node as usize]?);
            (best.cost - cost + estimate >= found.cost).then(|| {
                let (name, cost) = (&self.places()[node as usize].name, Rounded(cost, 3));
                format!("{name}'s estimate of {estimate} is above its true {cost}, and hid the best road.")
            })
        })
    }

    fn flood(&self, source: Node, backward: bool) -> Vec<Option<f64>> {
        let nodes = 0..self.places().len() as Node;
        let roads = Roads { backward, ..Roads::new(self, source, &Algorithm::Dijkstra.into()) };
        let (units, start) = (roads.units, nodes.contains(&source).then_some(source));
        let mut astar = AStar::lend();
        astar.search(&Everywhere(roads), start.as_slice(), &mut ());
        nodes.map(|node| astar.cost_to(node).map(|cost| cost as f64 / units)).collect()
    }

    async fn watched_route(
        &self,
        from: Node,
        to: Node,
        options: &Options,
        watcher: &mut impl Watcher,
    ) -> Result<GraphRoute, NoRoute> {
        let (algorithm, heuristic) = (options.algorithm, options.graph_heuristic());
        options.check()?;
        self.places().get(from as usize).ok_or(NoRoute::StartBlocked)?;
        self.places().get(to as usize).ok_or(NoRoute::GoalBlocked)?;
        if heuristic == Heuristic::Landmarks {
            return Err(NoRoute::Unsuited("the landmarks heuristic needs a grid"));
        } else if heuristic == Heuristic::Estimates && algorithm.is_backward() {
            let reason = "D* Lite searches from the goal, so estimates to the goal can't guide it";
            return Err(NoRoute::Unsuited(reason));
        }

        let ends = algorithm.source_and_target(from, to);
        let found = search(&Roads::new(self, ends.1, options), ends, options, watcher).await?;
        let mut nodes = found.way_back;
        if !algorithm.is_backward() {
            nodes.reverse();
        }
        let cheapest_road = |pair: &[Node]| {
            let roads = self.leaving[pair[0] as usize].iter().filter(|road| road.0 == pair[1]);
            roads.fold(f64::INFINITY, |cheapest, road| cheapest.min(road.1))
        };
        let cost = nodes.windows(2).map(cheapest_road).fold(0.0, |sum, cost| sum + cost);
        let shortest = match heuristic {
            _ if algorithm == Algorithm::Bfs => {
                self.roads().windows(2).all(|two| two[0].cost == two[1].cost)
            }
            _ if algorithm == Algorithm::Greedy => false,
            Heuristic::Zero => true,
            _ if options.heuristic_weight() > 1.0 => false,
            Heuristic::Estimates => self.overestimates(to).is_empty(),
            _ => true,
        };
        Ok(GraphRoute { nodes, cost, expanded: found.expanded, shortest })
    }

    /// Whole-number cost units to one of the graph's. A power of ten keeps 0.1 + 0.2 equal to 0.3.
    fn units(&self) -> f64 {
        10f64.powf((1e18 / self.total_cost).log10().floor().min(9.0))
    }
}

/// The graph as a space.
struct Roads<'a> {
    graph: &'a Graph,
    /// Whether every road is turned round.
    backward: bool,
    target: Node,
    heuristic: Heuristic,
    weight: f64,
    units: f64,
}

impl<'a> Roads<'a> {
    fn new(graph: &'a Graph, target: Node, options: &Options) -> Self {
        let (heuristic, weight) = (options.graph_heuristic(), options.heuristic_weight());
        let backward = options.algorithm.is_backward();
        Self { graph, backward, target, heuristic, weight, units: graph.units() }
    }

    #[inline]
    fn follow(&self, node: Node, backward: bool, mut visit: impl FnMut(Node, Cost)) {
        let lists = if backward { &self.graph.arriving } else { &self.graph.leaving };
        for &(next, cost) in &lists[node as usize] {
            visit(next, self.whole(cost).max(1));
        }
    }

    #[inline]
    fn whole(&self, cost: f64) -> Cost {
        (cost * self.units + 0.5) as Cost
    }
}

impl Space for Roads<'_> {
    fn node_count(&self) -> usize {
        self.graph.places().len()
    }

    #[inline]
    fn neighbours(&self, node: Node, _parent: Node, visit: impl FnMut(Node, Cost)) {
        self.follow(node, self.backward, visit);
    }

    #[inline]
    fn estimate(&self, node: Node) -> Cost {
        weighted(self.whole(self.graph.guess(self.heuristic, node, self.target)), self.weight)
    }

    fn is_goal(&self, node: Node) -> bool {
        node == self.target
    }

    fn typical_step(&self) -> Cost {
        self.whole(self.graph.total_cost / self.graph.roads().len().max(1) as f64)
    }

    fn reopens(&self) -> bool {
        self.heuristic == Heuristic::Estimates
    }
}

impl TwoWay for Roads<'_> {
    fn arrivals(&self, node: Node, visit: impl FnMut(Node, Cost)) {
        self.follow(node, !self.backward, visit);
    }
}
