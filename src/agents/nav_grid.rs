//! The map as a resource: its floors, their tiles and links, and where they lie in the world.

use super::{
    Placement,
    layers::{Kind, Layer, LayerMap},
};
use crate::{
    grid::{Classes, Floor, Grid, GridError, Link, LinkId, Location, TerrainClass, Tile},
    motion::{Size, Views},
    search::Snapshot,
};
use bevy::prelude::*;
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

/// The tilemap that agents walk on. Edit it at any time: they reroute unasked.
///
/// It begins with one floor. A call that names no floor is about that one, the ground floor.
#[derive(Resource, Reflect, Clone, Debug)]
#[reflect(opaque, Resource, Clone)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
pub struct NavGrid {
    pub(super) floors: Vec<Storey>,
    /// The first has the tiles' own costs.
    pub(super) kinds: Vec<Option<Kind>>,
    /// In the order of their ids.
    pub(super) links: Arc<Vec<(LinkId, Link)>>,
    pub(super) next_link: u32,
    revision: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Storey {
    pub classes: Classes,
    placement: Placement,
}

impl NavGrid {
    /// The most links that a map may have.
    pub const MAX_LINKS: usize = 4096;

    /// Lays the grid out on XY with square tiles of `tile_size` world units, centred on the
    /// world's origin.
    pub fn new(grid: Grid, tile_size: f32) -> Self {
        let middle = Vec2::new(grid.width() as f32, grid.height() as f32) / 2.0;
        Self::placed(grid, Placement::new(Vec2::ZERO, tile_size).with_point_at(middle, Vec2::ZERO))
    }

    /// Lays the grid out in any way: on XZ, or isometrically.
    pub fn placed(grid: Grid, placement: Placement) -> Self {
        Self {
            floors: vec![Storey { classes: Classes::none(&grid), placement }],
            kinds: vec![Some(Kind::new(default(), [grid]))],
            links: default(),
            next_link: 0,
            revision: next_revision(),
        }
    }

    /// Moves the grid so that the top left corner of tile `0,0` is at `origin`.
    #[must_use]
    pub fn with_origin(mut self, origin: Vec2) -> Self {
        self.floors[0].placement = self.placement().with_origin(origin);
        self
    }

    /// Adds a grid of any size as the next floor. It may lie over the others, or beside them.
    pub fn add_floor(&mut self, grid: Grid, placement: Placement) -> Result<Floor, GridError> {
        let floor = Floor(u8::try_from(self.floors.len()).map_err(|_| GridError::TooManyFloors)?);
        self.check_room(floor, &grid)?;
        let classes = Classes::none(&grid);
        for kind in self.kinds.iter_mut().flatten() {
            kind.layers.push(LayerMap::new(classes.seen_by(&kind.profile, &grid)));
        }
        self.floors.push(Storey { classes, placement });
        self.mark_relinked();
        Ok(floor)
    }

    /// Its floors, from the ground floor on.
    pub fn floors(&self) -> impl Iterator<Item = Floor> + use<> {
        (0..=u8::MAX).take(self.floors.len()).map(Floor)
    }

    /// The tiles as they are now.
    #[inline]
    pub fn grid(&self) -> &Grid {
        self.grid_of(Floor::GROUND)
    }

    /// The tiles of a floor. One that the map doesn't have is a single blocked tile.
    #[inline]
    pub fn grid_of(&self, floor: Floor) -> &Grid {
        &self.layer(Layer { kind: 0, floor }).grid
    }

    /// The tiles frozen for searches of your own, on any thread.
    pub fn snapshot(&self) -> &Snapshot {
        self.views().for_size(Size::new(0.0))
    }

    /// The ground floor as bodies of each size with no profile see it.
    pub(super) fn views(&self) -> &Views {
        self.layer(Layer::default()).views()
    }

    /// A number that changes with each edit.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// A tile's class, or `None` outside the map.
    pub fn class(&self, at: impl Into<Location>) -> Option<TerrainClass> {
        let Location { floor, tile } = at.into();
        let (grid, classes) = (self.grid_of(floor), &self.floors.get(floor.index())?.classes);
        let plain = || TerrainClass::plain(grid.cost(tile));
        grid.contains(tile).then(|| classes.at(tile).unwrap_or_else(plain))
    }

    /// Opens a tile at a cost, or blocks it with `None`. It loses any class that it had.
    pub fn set(&mut self, at: impl Into<Location>, cost: Option<f32>) -> Result<(), GridError> {
        self.set_terrain(at, TerrainClass::plain(cost), cost)
    }

    /// Gives a tile a class, and the cost that holds for those whose [`Profile`](super::Profile)
    /// doesn't name that class.
    pub fn set_terrain(
        &mut self,
        at: impl Into<Location>,
        class: TerrainClass,
        cost: Option<f32>,
    ) -> Result<(), GridError> {
        let at @ Location { floor, tile } = at.into();
        self.check(at)?;
        if let Some(cost) = cost.filter(|cost| !Grid::COSTS.contains(cost)) {
            return Err(GridError::Cost(cost));
        }
        if (self.class(at), self.grid_of(floor).cost(tile)) == (Some(class), cost) {
            return Ok(());
        }
        let named = (class != TerrainClass::plain(cost)).then_some(class);
        self.floors[floor.index()].classes.set(tile, named);
        for kind in self.kinds.iter_mut().flatten() {
            let cost = kind.profile.cost(class, cost);
            if kind.layers[floor.index()].grid.cost(tile) != cost {
                kind.thaw(floor).0.grid.set(tile, cost)?;
            }
        }
        self.revision = next_revision();
        Ok(())
    }

    /// Swaps in other tiles, of any size. The top left corner stays where it is.
    pub fn replace(&mut self, grid: Grid) {
        self.swap(Floor::GROUND, grid);
    }

    /// The same for any floor. Its tiles keep their classes where their costs stay the same.
    pub fn replace_floor(&mut self, floor: Floor, grid: Grid) -> Result<(), GridError> {
        self.check(floor.at(Tile::new(0, 0)))?;
        self.check_room(floor, &grid)?;
        self.swap(floor, grid);
        Ok(())
    }

    fn swap(&mut self, floor: Floor, grid: Grid) {
        let old = self.grid_of(floor).clone();
        let is_resized = (grid.width(), grid.height()) != (old.width(), old.height());
        if !is_resized && grid.differences(&old).next().is_none() {
            return;
        }
        let classes = &mut self.floors[floor.index()].classes;
        match is_resized {
            true => *classes = Classes::none(&grid),
            false => grid.differences(&old).for_each(|tile| classes.set(tile, None)),
        }
        for (index, kind) in self.kinds.iter_mut().flatten().enumerate() {
            let mut seen = kind.layers[floor.index()].grid.clone();
            if index == 0 {
                seen = grid.clone();
            } else if is_resized {
                seen = classes.seen_by(&kind.profile, &grid);
            } else {
                for (tile, own) in grid.differences(&old).map(|tile| (tile, grid.cost(tile))) {
                    _ = seen.set(tile, kind.profile.cost(TerrainClass::plain(own), own));
                }
            }
            let (layer, _) = kind.thaw(floor);
            layer.grid = seen.with_cache_of(Some(&layer.grid));
        }
        self.revision = next_revision();
    }

    /// Joins two tiles. The link is of use while both are open.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, GridError> {
        self.check(link.from)?;
        self.check(link.to)?;
        if !(0.0..=Link::MAX_COST).contains(&link.cost) {
            return Err(GridError::LinkCost(link.cost));
        } else if self.links.len() >= Self::MAX_LINKS {
            return Err(GridError::TooManyLinks(Self::MAX_LINKS));
        }
        let id = LinkId(self.next_link);
        self.next_link += 1;
        // A cost of -0 would sort after every other.
        Arc::make_mut(&mut self.links).push((id, Link { cost: link.cost.abs(), ..link }));
        self.mark_relinked();
        Ok(id)
    }

    /// Takes a link away, and returns it. Those who are on it still get to its end.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        let index = self.links.binary_search_by_key(&id, |link| link.0).ok()?;
        self.mark_relinked();
        Some(Arc::make_mut(&mut self.links).remove(index).1)
    }

    /// A link, unless it has been removed.
    pub fn link(&self, id: LinkId) -> Option<Link> {
        Some(self.links[self.links.binary_search_by_key(&id, |link| link.0).ok()?].1)
    }

    /// All the links, oldest first.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, Link)> {
        self.links.iter().copied()
    }

    /// The tile under a point of the world. It may be outside the grid.
    pub fn tile_at(&self, world: Vec2) -> Tile {
        self.placement().tile_at(world)
    }

    /// The middle of a tile, in the world.
    pub fn centre_of(&self, at: impl Into<Location>) -> Vec2 {
        let Location { floor, tile } = at.into();
        self.placement_of(floor).to_world(tile.centre())
    }

    /// The components that put an agent or a target in the middle of a tile, at a height above
    /// its floor.
    pub fn put_at(&self, at: impl Into<Location>, height: f32) -> (Transform, Floor) {
        let Location { floor, tile } = at.into();
        let translation = self.placement_of(floor).translation(tile.centre(), height);
        (Transform::from_translation(translation), floor)
    }

    /// A point in tiles, such as a waypoint, as a point of the world.
    #[inline]
    pub fn to_world(&self, point: Vec2) -> Vec2 {
        self.placement().to_world(point)
    }

    /// A point of the world as a point in tiles.
    #[inline]
    pub fn from_world(&self, world: Vec2) -> Vec2 {
        self.placement().from_world(world)
    }

    /// Where it lies in the world.
    #[inline]
    pub fn placement(&self) -> Placement {
        self.floors[0].placement
    }

    /// Where a floor lies. One that the map doesn't have lies on the ground floor.
    #[inline]
    pub fn placement_of(&self, floor: Floor) -> Placement {
        self.floors.get(floor.index()).unwrap_or(&self.floors[0]).placement
    }

    /// The tiles of all its floors.
    pub(super) fn tile_count(&self) -> usize {
        self.floors()
            .map(|it| self.grid_of(it))
            .map(|it| it.width() as usize * it.height() as usize)
            .sum()
    }

    #[inline]
    pub(super) fn has_floor(&self, floor: Floor) -> bool {
        floor.index() < self.floors.len()
    }

    fn check(&self, Location { floor, tile }: Location) -> Result<(), GridError> {
        self.has_floor(floor).then_some(()).ok_or(GridError::NoFloor(floor.0))?;
        self.grid_of(floor).contains(tile).then_some(()).ok_or(GridError::Outside(tile))
    }

    /// Refuses a grid for a floor if all the floors would then have too many tiles.
    fn check_room(&self, floor: Floor, grid: &Grid) -> Result<(), GridError> {
        let others = self.floors().filter(|&other| other != floor).map(|it| self.grid_of(it));
        let tiles = others.chain([grid]).map(|it| u64::from(it.width()) * u64::from(it.height()));
        (tiles.sum::<u64>() <= Grid::MAX_TILES).then_some(()).ok_or(GridError::TooManyFloors)
    }

    fn mark_relinked(&mut self) {
        self.kinds.iter_mut().flatten().for_each(Kind::forget_atlas);
        self.revision = next_revision();
    }
}

/// Unique across grids, so that inserting a new resource also counts as an edit.
fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
