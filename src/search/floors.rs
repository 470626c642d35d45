//! Routes over several grids that links join.
//!
//! The links are the nodes of a small graph, whose edges are routes within one floor. A* runs on
//! that graph with lower bounds for the edges, and finds an edge's real route only when it comes up.
//! So a journey takes about one search for each floor that it crosses.

use super::{Prices, Route, Snapshot, tables::Landmarks};
use crate::{
    grid::{Floor, Location, Passage, Tile},
    work::Pace,
};
use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap, HashMap},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

/// Bounds to more goals than this go by distance alone.
const FEW_GOALS: usize = 40;

/// The floors as one kind and width of body sees them.
#[derive(Debug)]
pub(crate) struct Floors {
    pub views: Vec<Snapshot>,
    pub hops: Vec<Hop>,
    /// The regions at the two ends of each hop.
    regions: OnceLock<Vec<[Region; 2]>>,
    /// The regions that can be reached from each that has been asked about.
    reach: Mutex<HashMap<Region, Arc<BTreeSet<Region>>>>,
}

/// A link in one direction, between two open blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hop {
    pub passage: Passage,
    pub from: Location,
    pub to: Location,
    pub cost: f32,
    pub toll: f32,
}

impl Hop {
    pub(super) fn price(&self) -> f64 {
        f64::from(self.cost) + f64::from(self.toll)
    }
}

pub(crate) type Region = (Floor, u32);

/// A route on each floor that a way passes, with the hop that leaves it.
pub(crate) struct Journey {
    pub legs: Vec<(Floor, Route, Option<Hop>)>,
    pub expanded: usize,
}

/// What the search does next, at a start or at the end of the hop with that index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    LookAround(usize),
    Walk { from: usize, to: usize },
}

impl Floors {
    pub fn new(views: Vec<Snapshot>, hops: Vec<Hop>) -> Self {
        Self { views, hops, regions: OnceLock::new(), reach: Mutex::default() }
    }

    /// The same floors with a toll on each hop that a solid body holds, if there is any.
    pub fn with_held_hops(&self, prices: &[Prices]) -> Option<Self> {
        let toll = |hop: &Hop| {
            let barring = |end: Location| {
                prices.get(end.floor.index()).map_or(0.0, |it| it.barring(end.tile))
            };
            barring(hop.from).max(barring(hop.to))
        };
        self.hops.iter().any(|hop| toll(hop) > 0.0).then(|| {
            Self::new(
                self.views.clone(),
                self.hops.iter().map(|hop| Hop { toll: toll(hop), ..*hop }).collect(),
            )
        })
    }

    pub fn region(&self, at: Location) -> Option<Region> {
        Some((at.floor, self.views.get(at.floor.index())?.regions().at(at.tile)?))
    }

    pub(super) fn hop_regions(&self) -> &[[Region; 2]] {
        let region = |end| self.region(end).expect("a hop's ends are open");
        self.regions
            .get_or_init(|| self.hops.iter().map(|it| [it.from, it.to].map(region)).collect())
    }

    /// The regions that can be reached from one, itself included.
    fn regions_from(&self, start: Region) -> Arc<BTreeSet<Region>> {
        let known = || self.reach.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known().get(&start) {
            return found.clone();
        }
        let mut edges = self.hop_regions().to_vec();
        edges.sort_unstable();
        let (mut found, mut open) = (BTreeSet::from([start]), vec![start]);
        while let Some(region) = open.pop() {
            let leaving = edges[edges.partition_point(|ends| ends[0] < region)..].iter();
            let next = leaving.take_while(|ends| ends[0] == region).map(|ends| ends[1]);
            open.extend(next.filter(|&next| found.insert(next)));
        }
        known().entry(start).or_insert(Arc::new(found)).clone()
    }

    /// Whether any of `goals` can be reached. It takes no search.
    pub fn joins(&self, from: Location, goals: impl IntoIterator<Item = Location>) -> bool {
        let Some(start) = self.region(from) else { return false };
        let mut reached = None;
        goals.into_iter().filter_map(|goal| self.region(goal)).any(|goal| {
            goal == start
                || (!self.hops.is_empty()
                    && reached.get_or_insert_with(|| self.regions_from(start)).contains(&goal))
        })
    }

    /// The regions of a floor that can be reached from one.
    pub(super) fn regions_on(&self, floor: Floor, start: Region) -> Vec<Region> {
        match self.hops.is_empty() {
            true => Vec::from_iter((start.0 == floor).then_some(start)),
            false => {
                self.regions_from(start).range((floor, 0)..=(floor, u32::MAX)).copied().collect()
            }
        }
    }

    /// The places that come as near to `target` as any that can be reached: on its floor if need be
    /// by links, and else where the start is.
    pub fn nearest_places(&self, from: Location, target: Location) -> Vec<Location> {
        let Some(start) = self.region(from) else { return Vec::new() };
        let mut regions = self.regions_on(target.floor, start);
        regions.extend(regions.is_empty().then_some(start));
        let mut places = Vec::from_iter(regions.into_iter().flat_map(|(floor, region)| {
            let tiles = self.views[floor.index()].regions().nearest(region, target.tile);
            tiles.into_iter().map(move |tile| floor.at(tile))
        }));
        let least = places.iter().map(|at| at.tile.distance_squared(target.tile)).min();
        places.retain(|at| Some(at.tile.distance_squared(target.tile)) == least);
        // The regions' numbers, and so their order, depend on which thread patched them.
        places.sort_unstable();
        places
    }

    /// The cheapest way to any of `goals`.
    pub async fn journey(&self, from: Location, goals: &[Location]) -> Option<Journey> {
        let walk = async |from: Location, goals: &[Location]| {
            let tiles = goals.iter().filter(|goal| goal.floor == from.floor).map(|goal| goal.tile);
            let view = self.views.get(from.floor.index())?;
            view.route_to_nearest_in_slices(from.tile, &Vec::from_iter(tiles)).await.ok()
        };
        if self.hops.is_empty() {
            let route = walk(from, goals).await?;
            return Some(Journey {
                expanded: route.expanded,
                legs: vec![(from.floor, route, None)],
            });
        }

        let (start, end) = (self.hops.len(), self.hops.len() + 1);
        let bounds = Bounds::new(self, &[from], goals).await;
        let h = |node: usize| if node == end { 0.0 } else { bounds.onward[node] };
        let place = |node: usize| self.hops.get(node).map_or(from, |hop| hop.to);
        let (first, regions) = (self.region(from)?, self.hop_regions());
        // The least that the walk and the hop from one node to another can cost.
        let least = |node: usize, to: usize| {
            let region = regions.get(node).map_or(first, |ends| ends[1]);
            match self.hops.get(to) {
                None => bounds.to_goals(place(node), region),
                Some(_) if regions[to][0] != region => f64::INFINITY,
                Some(hop) => bounds.between(place(node), hop.from) + hop.price(),
            }
        };

        let mut g = vec![f64::INFINITY; end + 1];
        let mut ways: Vec<Option<(usize, Route)>> = vec![None; end + 1];
        // Costs are not negative, so their bits are in their order.
        let mut open = BinaryHeap::from([Reverse((0, Step::LookAround(start)))]);
        let (mut expanded, mut pace) = (0, Pace::default());
        g[start] = 0.0;
        loop {
            let Reverse((f, step)) = open.pop()?;
            match step {
                Step::LookAround(node) if node == end => break,
                Step::LookAround(node) => {
                    for to in (0..start).chain([end]) {
                        let cost = g[node] + least(node, to);
                        if cost < g[to] && h(to).is_finite() {
                            let step = Step::Walk { from: node, to };
                            open.push(Reverse(((cost + h(to)).to_bits(), step)));
                        }
                    }
                    pace.after(start).await;
                }
                Step::Walk { from, to } if f < (g[to] + h(to)).to_bits() => {
                    let hop = self.hops.get(to);
                    let ends = hop.map_or(goals, |hop| std::slice::from_ref(&hop.from));
                    let Some(route) = walk(place(from), ends).await else { continue };
                    expanded += route.expanded;
                    let cost = g[from] + route.cost + hop.map_or(0.0, Hop::price);
                    if cost < g[to] {
                        (g[to], ways[to]) = (cost, Some((from, route)));
                        open.push(Reverse(((cost + h(to)).to_bits(), Step::LookAround(to))));
                    }
                }
                Step::Walk { .. } => {}
            }
        }

        let (mut legs, mut node) = (Vec::new(), end);
        while let Some((before, route)) = ways[node].take() {
            legs.push((place(before).floor, route, self.hops.get(node).copied()));
            node = before;
        }
        legs.reverse();
        Some(Journey { legs, expanded })
    }

    /// No way from any of `starts` to any of `goals` costs less than this.
    pub async fn least_cost(&self, starts: &[Location], goals: &[Location]) -> f64 {
        Bounds::new(self, starts, goals).await.onward[self.hops.len()]
    }
}

/// Lower bounds on the costs to some goals.
struct Bounds<'a> {
    floors: &'a Floors,
    landmarks: Vec<Option<&'a Landmarks>>,
    goals: Vec<(Location, Region)>,
    /// From the end of each hop, and last from the starts.
    onward: Vec<f64>,
}

impl<'a> Bounds<'a> {
    /// Dijkstra's search back from the goals over the hops, until it comes to the starts.
    async fn new(floors: &'a Floors, starts: &[Location], goals: &[Location]) -> Self {
        let open = |places: &[Location]| -> Vec<_> {
            places.iter().filter_map(|&at| Some((at, floors.region(at)?))).collect()
        };
        let mut landmarks = Vec::new();
        for view in &floors.views {
            landmarks.push(view.tables().await.and_then(|tables| tables.landmarks()));
        }
        let mut bounds = Self { floors, landmarks, goals: open(goals), onward: Vec::new() };
        let (hops, regions) = (&floors.hops, floors.hop_regions());
        let exits = hops.iter().zip(regions).map(|(hop, ends)| (hop.to, ends[1]));
        let places: Vec<_> = exits.chain(open(starts)).collect();

        let (mut costs, mut pace) = (Vec::new(), Pace::default());
        for &(place, region) in &places {
            costs.push(bounds.to_goals(place, region));
            pace.after(goals.len() / 8 + 1).await;
        }
        let mut left: Vec<usize> = (0..places.len()).collect();
        let radius = loop {
            let lowest = (0..left.len()).min_by(|&a, &b| costs[left[a]].total_cmp(&costs[left[b]]));
            let Some(node) = lowest.map(|place| left.swap_remove(place)) else {
                break f64::INFINITY;
            };
            let Some(hop) = hops.get(node).filter(|_| costs[node].is_finite()) else {
                break costs[node];
            };
            let cost = costs[node] + hop.price();
            for &other in left.iter().filter(|&&other| places[other].1 == regions[node][0]) {
                costs[other] = costs[other].min(cost + bounds.between(places[other].0, hop.from));
            }
            pace.after(left.len()).await;
        };
        left.into_iter().for_each(|node| costs[node] = radius);
        costs.truncate(hops.len());
        costs.push(radius);
        bounds.onward = costs;
        bounds
    }

    /// Between two places of one region.
    fn between(&self, from: Location, to: Location) -> f64 {
        self.by(self.landmarks[from.floor.index()], from, to.tile)
    }

    /// By no hop.
    fn to_goals(&self, from: Location, region: Region) -> f64 {
        let landmarks =
            self.landmarks[from.floor.index()].filter(|_| self.goals.len() <= FEW_GOALS);
        let goals = self.goals.iter().filter(|goal| goal.1 == region);
        goals.map(|goal| self.by(landmarks, from, goal.0.tile)).fold(f64::INFINITY, f64::min)
    }

    fn by(&self, landmarks: Option<&Landmarks>, from: Location, to: Tile) -> f64 {
        let view = &self.floors.views[from.floor.index()];
        let node = view.layout().node(from.tile);
        view.layout().real_cost(match landmarks {
            Some(landmarks) => view.landmark_bound(landmarks, to)(node),
            None => view.octile_bound(to)(node),
        })
    }
}
