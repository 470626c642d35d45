//! All the floors and links as one kind of mover sees them, and the ways that it plans over them.

use super::{Dormant, Effort, SPANS, Size, Views};
use crate::{
    grid::{Floor, Grid, Link, LinkId, Location, Passage, Tile},
    search::{Floors, Hop, Prices},
};
use glam::Vec2;
use std::sync::{Arc, OnceLock, Weak};

/// A map frozen at one moment. Cloning one is instant.
#[derive(Clone, Debug)]
pub(crate) struct Atlas(Arc<Frozen>);

#[derive(Debug)]
struct Frozen {
    views: Vec<Views>,
    seed: Arc<Seed>,
    by_span: [OnceLock<Floors>; SPANS],
}

#[derive(Debug)]
struct Seed {
    floors: Vec<Dormant>,
    links: Vec<(LinkId, Link)>,
}

/// An atlas for a job that may wait long in a queue: see [`Dormant`].
pub(crate) struct DormantAtlas(Weak<Frozen>, Arc<Seed>);

/// Where a walk is to end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    pub tile: Tile,
    pub floor: Floor,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// The tile's middle.
    Tile,
    /// This far from its corner.
    Point(Vec2),
    /// Against a side of the rectangle of this size whose corner it is.
    Beside(u16, u16),
}

/// The part of a way that lies on one floor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The floor.
    pub floor: Floor,
    /// The points, in tiles, to walk straight between.
    pub points: Vec<Vec2>,
    /// Its cost tile by tile, with that of the link at its end.
    pub cost: f64,
    pub(crate) exit: Option<Passage>,
}

impl Leg {
    /// The link that it ends at, unless it is the last.
    pub fn link(&self) -> Option<LinkId> {
        self.exit.map(|exit| exit.link)
    }
}

/// A way for one body.
pub(crate) struct Course {
    pub legs: Vec<Leg>,
    /// Whether it ends at its aim, not merely as near as the body can get.
    pub reaches_goal: bool,
    pub expanded: usize,
}

impl From<Location> for Aim {
    fn from(Location { floor, tile }: Location) -> Self {
        Self { tile, floor, shape: Shape::Tile }
    }
}

impl Aim {
    pub fn point(floor: Floor, point: Vec2) -> Self {
        let tile = Tile::containing(point);
        Self { tile, floor, shape: Shape::Point(point - (tile.centre() - 0.5)) }
    }

    /// The blocks on which a body of this size is there. Some may be blocked.
    pub fn blocks(self, size: Size, grid: &Grid) -> impl Iterator<Item = Tile> + use<> {
        let (span, corner) = (i32::from(size.span()), self.tile);
        let (on, [width, height]) = match self.shape {
            Shape::Beside(width, height) => (None, [width, height].map(i32::from)),
            _ => (Some(size.block_at(grid, self.middle())), [1 - span; 2]),
        };
        let sides = (1 - span..height).flat_map(move |y| [(-span, y), (width, y)]);
        let ends = (1 - span..width).flat_map(move |x| [(x, -span), (x, height)]);
        on.into_iter().chain(sides.chain(ends).map(move |(x, y)| corner.offset(x, y)))
    }

    pub fn middle(self) -> Vec2 {
        match self.shape {
            Shape::Tile => self.tile.centre(),
            Shape::Point(offset) => self.tile.centre() - 0.5 + offset,
            Shape::Beside(width, height) => {
                self.tile.centre() - 0.5 + Vec2::new(width.into(), height.into()) / 2.0
            }
        }
    }
}

impl DormantAtlas {
    pub fn wake(self) -> Atlas {
        let Self(frozen, seed) = self;
        Atlas(frozen.upgrade().unwrap_or_else(|| {
            let views = seed.floors.iter().map(Dormant::wake).collect();
            Arc::new(Frozen { views, seed, by_span: Default::default() })
        }))
    }
}

impl Atlas {
    /// Takes each floor, and the links at the costs that this kind of mover pays.
    pub fn new(views: Vec<Views>, links: Vec<(LinkId, Link)>) -> Self {
        let seed = Arc::new(Seed { floors: views.iter().map(Dormant::of).collect(), links });
        Self(Arc::new(Frozen { views, seed, by_span: Default::default() }))
    }

    pub fn dormant(&self) -> DormantAtlas {
        DormantAtlas(Arc::downgrade(&self.0), self.0.seed.clone())
    }

    pub fn views(&self, floor: Floor) -> Option<&Views> {
        self.0.views.get(floor.index())
    }

    pub fn has_links(&self) -> bool {
        !self.0.seed.links.is_empty()
    }

    /// The floors as a body of this size sees them.
    pub fn for_size(&self, size: Size) -> &Floors {
        self.0.by_span[size.index()].get_or_init(|| {
            let views: Vec<_> = self.0.views.iter().map(|it| it.for_size(size).clone()).collect();
            let open = |end: Location| {
                let block = self.block(size, end.floor, end.tile.centre());
                views.get(end.floor.index())?.grid().is_open(block.tile).then_some(block)
            };
            let passages = self.0.seed.links.iter().flat_map(|&(id, link)| {
                let ways = [false, true].into_iter().take(1 + usize::from(link.is_two_way));
                ways.map(move |is_back| (Passage { link: id, is_back }, link))
            });
            let hops = passages.filter_map(|(passage, link)| {
                let [from, to] = link.ends(passage.is_back).map(open);
                Some(Hop { passage, from: from?, to: to?, cost: link.cost, toll: 0.0 })
            });
            let hops = hops.filter(|hop| hop.from != hop.to).collect();
            Floors::new(views, hops)
        })
    }

    /// The block that a body at this point stands on.
    pub fn block(&self, size: Size, floor: Floor, point: Vec2) -> Location {
        let block = self.views(floor).map(|views| size.block_at(views.grid(), point));
        floor.at(block.unwrap_or(Tile::containing(point)))
    }

    /// The nearest room to a point, and its block.
    pub fn room(&self, size: Size, (floor, point): (Floor, Vec2)) -> Option<(Vec2, Location)> {
        let point = size.nearest_room(self.views(floor)?.grid(), point)?;
        Some((point, self.block(size, floor, point)))
    }

    /// The blocks on which a body has reached its aim.
    pub fn ends(&self, size: Size, aim: Aim) -> impl Iterator<Item = Location> + use<> {
        let blocks = self.views(aim.floor).map(|views| aim.blocks(size, views.grid()));
        blocks.into_iter().flatten().map(move |block| aim.floor.at(block))
    }

    /// Whether a body at `from`, or the nearest room to it, can get to its aim.
    pub fn joins(&self, size: Size, from: (Floor, Vec2), aim: Aim) -> bool {
        let joins = |(_, start)| self.for_size(size).joins(start, self.ends(size, aim));
        self.room(size, from).is_some_and(joins)
    }

    /// The cheapest way from `from`, or the nearest room to it, to its aim or as near as the body can
    /// get. It takes no link that `prices`, one for each floor, show a solid body to hold, unless it
    /// has to.
    pub async fn plan(
        &self,
        size: Size,
        from: (Floor, Vec2),
        aim: Aim,
        effort: Effort,
        prices: &[Prices],
    ) -> Option<Course> {
        let (floors, (mut point, start)) = (self.for_size(size), self.room(size, from)?);
        let mut ends: Vec<Location> = self.ends(size, aim).collect();
        let reaches_goal = floors.joins(start, ends.iter().copied());
        if !reaches_goal {
            ends = floors.nearest_places(start, self.block(size, aim.floor, aim.middle()));
        }
        let held = floors.with_held_hops(prices);
        let journey = held.as_ref().unwrap_or(floors).journey(start, &ends).await?;
        let mut legs = Vec::new();
        for (floor, route, hop) in journey.legs {
            let (views, mut points) = (self.views(floor)?, size.line(point, &route));
            if hop.is_none() && reaches_goal && matches!(aim.shape, Shape::Point(_)) {
                points.extend(size.nearest_room(views.grid(), aim.middle()));
                points.dedup();
                points.resize(points.len().max(2), point);
            }
            let cost = route.cost + hop.map_or(0.0, |hop| hop.cost.into());
            let (points, exit) = (views.smooth(size, points, effort), hop.map(|hop| hop.passage));
            legs.push(Leg { floor, points, cost, exit });
            point = hop.map_or(point, |hop| size.centre(hop.to.tile));
        }
        Some(Course { legs, reaches_goal, expanded: journey.expanded })
    }
}
