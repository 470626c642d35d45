//! What it costs, on top of the ground, to get past the bodies that stand or queue on a tile.

use super::{Cost, Node};
use crate::{
    grid::{Grid, Padded, Tile},
    work::Pace,
};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// The nodes in a page. Only pages with a toll take room.
const PAGE: usize = 64;
/// A tile that is packed with bodies takes this many times its cost more to cross.
const JAM: f32 = 10.0;
/// A tile's toll rises from nothing to [`JAM`] as bodies cover between these shares of it.
const COVER: (f32, f32) = (0.2, 0.6);
/// The same for a tile that a solid body bars. It is finite, so that a line with no way round is
/// still walked up to.
const BARRED: f32 = 400.0;
/// A solid body bars the tiles whose middles are this near its edge. A line of them then has no
/// gap for a diagonal step.
const BARRING: f32 = 0.6;
/// A road is full when walkers cover this share of it, and then costs this many times what its
/// verges cost more. That is above them, or a crowd would keep trying to get on.
const FULL_ROAD: (f32, f32) = (0.15, 1.2);
/// It counts as full for this many tiles ahead of them.
const FULL_AHEAD: i32 = 32;
/// Verges are looked for this many tiles to the sides, and are of no use if this many times as dear.
const VERGES: (i32, f32) = (3, 6.0);
/// The share of what it knew of the walkers that a survey keeps. Forgetting slowly keeps a crowd
/// from swinging between two doors.
const MEMORY: f32 = 0.6;

/// A body that is in the way of others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Obstruction {
    pub position: Vec2,
    pub radius: f32,
    /// Its heading and the share of its speed at which it gains ground, unless it means to stand.
    pub walk: Option<(Vec2, f32)>,
    pub barrier: Barrier,
}

/// Whom a body, or a tile, lets pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Barrier {
    /// Everyone.
    #[default]
    Open,
    /// Those of one side.
    OpenTo(u8),
    /// Nobody.
    Shut,
}

impl Barrier {
    /// Whether it stops a body of this side.
    #[inline]
    pub fn stops(self, side: Option<u8>) -> bool {
        match self {
            Self::Open => false,
            Self::OpenTo(own) => side != Some(own),
            Self::Shut => true,
        }
    }
}

/// The tolls of one map at one time. Cloning them is instant.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tolls(Option<Arc<Pages>>);

#[derive(Debug)]
struct Pages {
    numbering: Padded,
    /// Where each page of nodes lies in `pages`. The first of those is blank.
    places: Vec<u32>,
    pages: Vec<[Toll; PAGE]>,
    /// Which page of nodes each of them is.
    numbers: Vec<u32>,
    /// For each kind of barrier, a sum that changes when one comes, goes or moves.
    barriers: Vec<(Barrier, u64)>,
    barred: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Toll {
    /// How many times its cost more the tile takes to cross.
    rate: f32,
    /// The share of it that standing bodies cover.
    standing: f32,
    /// The shares that walkers have lately covered; the same, each times its headway; and each
    /// times how much dearer the verges are.
    walking: Vec3,
    /// The same, each times its heading.
    stream: Vec2,
    barrier: Barrier,
}

impl Toll {
    #[inline(always)]
    fn is_charged(&self) -> bool {
        (self.rate > 0.0) | (self.barrier != Barrier::Open)
    }

    /// A queue costs what it slows those in it. That is no less for standing on a road.
    fn queueing(&self, ground: f32) -> f32 {
        let cover = self.walking.x + self.standing;
        let most = JAM * ground.recip().clamp(1.0, 2.0);
        let delay = (cover / self.walking.y.max(1e-3) - 1.0).clamp(0.0, most);
        delay * ((cover - COVER.0) / (COVER.1 - COVER.0)).clamp(0.0, 1.0)
    }

    /// A road that is full is worth no more than its verges, since whoever gets onto it takes the
    /// place of another.
    fn fullness(&self) -> f32 {
        FULL_ROAD.1 * self.walking.z / self.walking.x.max(FULL_ROAD.0)
    }
}

impl Tolls {
    /// The tolls after a survey of the bodies on a map of the same size.
    pub async fn after(&self, grid: &Grid, bodies: &[Obstruction]) -> Self {
        if bodies.is_empty() && self.is_empty() {
            return Self::default();
        }
        let numbering = Padded::new(grid.width(), grid.height());
        let mut now = Pages {
            numbering,
            places: vec![0; numbering.count().div_ceil(PAGE)],
            pages: vec![[Toll::default(); PAGE]],
            numbers: vec![0],
            barriers: Vec::new(),
            barred: Vec::new(),
        };
        let mut pace = Pace::default();
        for body in bodies {
            now.add(grid, body);
            pace.after(4).await;
        }
        now.pages.as_flattened_mut().iter_mut().for_each(|toll| {
            toll.walking *= 1.0 - MEMORY;
            toll.stream *= 1.0 - MEMORY;
        });
        let earlier = self.0.iter().flat_map(|old| old.pages.iter().zip(&old.numbers).skip(1));
        for (old, &number) in earlier {
            for (node, old) in
                (number * PAGE as u32..).zip(old).filter(|(_, old)| old.walking.x > 0.05)
            {
                let toll = now.at_mut(node);
                toll.walking += old.walking * MEMORY;
                toll.stream += old.stream * MEMORY;
            }
            pace.after(PAGE).await;
        }
        for (page, &number) in now.pages.iter_mut().zip(&now.numbers).skip(1) {
            for (node, toll) in (number * PAGE as u32..).zip(page) {
                if toll.walking.x + toll.standing > 0.0 {
                    toll.rate = toll.queueing(grid.cost(numbering.tile(node)).unwrap_or(1.0));
                }
            }
            pace.after(PAGE).await;
        }
        for body in bodies {
            now.fill_road_ahead(grid, body);
            pace.after(1).await;
        }
        Self((now.pages.len() > 1).then(|| Arc::new(now)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// A number that changes with the barriers that stop this side.
    pub fn barriers_to(&self, side: Option<u8>) -> u64 {
        let barriers = self.0.iter().flat_map(|pages| &pages.barriers);
        barriers
            .filter(|(kind, _)| kind.stops(side))
            .fold(0, |all, (_, sum)| all.wrapping_add(*sum))
    }
}

impl Pages {
    #[inline]
    fn at(&self, node: Node) -> &Toll {
        let place = self.places.get(node as usize / PAGE).copied().unwrap_or(0);
        &self.pages[place as usize][node as usize % PAGE]
    }

    fn at_mut(&mut self, node: Node) -> &mut Toll {
        let place = &mut self.places[node as usize / PAGE];
        if *place == 0 {
            *place = self.pages.len() as u32;
            self.pages.push([Toll::default(); PAGE]);
            self.numbers.push(node / PAGE as u32);
        }
        &mut self.pages[*place as usize][node as usize % PAGE]
    }

    /// Where a road is full, it soon will be further on too.
    fn fill_road_ahead(&mut self, grid: &Grid, body: &Obstruction) {
        let tile = Tile::containing(body.position);
        let Some(((heading, _), ground)) = body.walk.zip(grid.cost(tile)) else { return };
        let rate = self.at(self.numbering.node(tile)).fullness();
        let heading = if heading.abs().max_element() > 0.92 { heading.round() } else { heading };
        let ahead =
            (0..FULL_AHEAD).map(|step| Tile::containing(tile.centre() + heading * step as f32));
        for tile in ahead.take_while(|&tile| rate > 0.0 && grid.cost(tile) == Some(ground)) {
            let toll = self.at_mut(self.numbering.node(tile));
            toll.rate = toll.rate.max(rate);
        }
    }

    /// Spreads a body over a square of at least one tile, so that tolls change smoothly as it moves.
    fn add(&mut self, grid: &Grid, body: &Obstruction) {
        let walk = body.walk.map(|(heading, headway)| {
            Vec3::new(1.0, headway, verges(grid, body.position, heading))
        });
        let half = body.radius.max(0.5);
        let cover = (body.radius / half).powi(2);
        let bars = body.barrier != Barrier::Open;
        let reach = if bars { half.max(body.radius + BARRING - 0.5) } else { half };
        let (low, high) =
            (Tile::containing(body.position - reach), Tile::containing(body.position + reach));
        let tiles = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Tile::new(x, y)));
        for tile in tiles.filter(|&tile| grid.contains(tile)) {
            let (node, offset) = (self.numbering.node(tile), tile.centre() - body.position);
            let share =
                cover * (half + 0.5 - offset.abs()).clamp(Vec2::ZERO, Vec2::ONE).element_product();
            let toll = self.at_mut(node);
            match walk {
                Some(walk) => toll.walking += share * walk,
                None => toll.standing += share,
            }
            toll.stream += share * body.walk.unwrap_or_default().0;
            if bars && offset.length() < body.radius + BARRING {
                let is_mixed = ![Barrier::Open, body.barrier].contains(&toll.barrier);
                toll.barrier = if is_mixed { Barrier::Shut } else { body.barrier };
                self.barred.push(node);
                let mark = u64::from(node).wrapping_pow(3);
                match self.barriers.iter_mut().find(|(kind, _)| *kind == body.barrier) {
                    Some((_, sum)) => *sum = sum.wrapping_add(mark),
                    None => self.barriers.push((body.barrier, mark)),
                }
            }
        }
    }
}

/// How many times its cost more the ground beside a walker's takes to cross, if that is of any use.
fn verges(grid: &Grid, position: Vec2, heading: Vec2) -> f32 {
    let cost = |aside: i32| grid.cost(Tile::containing(position + heading.perp() * aside as f32));
    let Some(ground) = cost(0) else { return 0.0 };
    let verge =
        |side: i32| (1..=VERGES.0).map_while(|n| cost(n * side)).find(|&cost| cost != ground);
    let ratios = [verge(1), verge(-1)].into_iter().flatten().map(|cost| cost / ground);
    ratios
        .filter(|&ratio| ratio <= VERGES.1)
        .reduce(f32::min)
        .map_or(0.0, |ratio| (ratio - 1.0).max(0.0))
}

/// The tolls as one walker pays them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prices {
    pub tolls: Tolls,
    pub side: Option<u8>,
    /// The width in tiles of the blocks that it stands on.
    pub span: u8,
    /// The middle and the radius of a disc where nothing is charged: the end of its way.
    pub free: (Vec2, f32),
}

impl Prices {
    /// How many times its cost more the block at `node` takes to enter.
    #[inline(always)]
    fn rate(&self, node: Node) -> f32 {
        match &self.tolls.0 {
            Some(pages) if self.span > 1 || pages.at(node).is_charged() => {
                self.rate_in(pages, node)
            }
            _ => 0.0,
        }
    }

    #[inline(never)]
    fn rate_in(&self, pages: &Pages, node: Node) -> f32 {
        let at = |node: Node| {
            let toll = pages.at(node);
            if toll.barrier.stops(self.side) { BARRED } else { toll.rate }
        };
        let across = u32::from(self.span.saturating_sub(1));
        let down = across * pages.numbering.stride;
        let rate = match across {
            0 => at(node),
            _ => [0, across, down, across + down]
                .into_iter()
                .map(|to| at(node + to))
                .fold(0.0, f32::max),
        };
        let middle = || pages.numbering.tile(node).centre() + across as f32 / 2.0;
        if rate > 0.0 && middle().distance(self.free.0) > self.free.1 { rate } else { 0.0 }
    }

    /// What a step into `node` costs, given what it would with no toll.
    #[inline]
    pub(super) fn charge(&self, node: Node) -> impl Fn(Cost) -> Cost + use<> {
        let eighths = (8.0 * self.rate(node)) as u32;
        move |step| step + step / 8 * Cost::from(eighths)
    }

    /// How many times its cost more a tile of the grid takes for the body's middle to cross.
    #[inline]
    pub fn on(&self, tile: Tile) -> f32 {
        let back = i32::from(self.span / 2);
        let block = Tile::new((tile.x - back).max(0), (tile.y - back).max(0));
        self.tolls.0.as_ref().map_or(0.0, |pages| self.rate(pages.numbering.node(block)))
    }

    /// What it pays for a block, if a solid body bars that to it.
    pub fn barring(&self, block: Tile) -> f32 {
        let rate = self.tolls.0.as_ref().map(|pages| self.rate(pages.numbering.node(block)));
        rate.filter(|&rate| rate >= BARRED).unwrap_or(0.0)
    }

    /// The tiles that solid bodies bar to it.
    pub(super) fn barred(&self) -> impl Iterator<Item = Tile> {
        self.tolls.0.iter().flat_map(|pages| {
            let barred = pages.barred.iter().filter(|&&it| pages.at(it).barrier.stops(self.side));
            barred.map(|&node| pages.numbering.tile(node))
        })
    }

    /// The share of a tile of the grid that those who come against this heading cover.
    pub fn oncoming(&self, tile: Tile, heading: Vec2) -> f32 {
        let stream = self.tolls.0.as_ref().map(|pages| pages.at(pages.numbering.node(tile)).stream);
        (-stream.unwrap_or_default().dot(heading)).max(0.0)
    }

    /// Like [`Grid::line_cost`], with the tolls.
    pub fn line_cost(&self, grid: &Grid, from: Vec2, to: Vec2) -> f32 {
        grid.scaled_line_cost(from, to, |tile| 1.0 + self.on(tile))
    }
}
