//! The editable grid of tile costs.

use super::{BLOCKED, Rows, Tile};
#[cfg(all(feature = "plugin", feature = "serde"))]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};
use std::{
    any::Any,
    fmt,
    ops::RangeInclusive,
    panic::RefUnwindSafe,
    sync::{Arc, OnceLock},
};

/// A rectangle of tiles, each blocked or open at some cost.
///
/// A clone shares its rows with the original, so it is instant, and a later edit copies one row.
/// Clones also share what searches have worked out from any of them, until the last is dropped.
#[derive(Clone)]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect), reflect(opaque, Clone, PartialEq))]
#[cfg_attr(all(feature = "plugin", feature = "serde"), reflect(Serialize, Deserialize))]
pub struct Grid {
    rows: Rows,
    cache: Arc<Cache>,
}

/// What the searches keep from one version of a grid for the next.
#[derive(Default)]
struct Cache(OnceLock<Box<dyn Any + Send + Sync>>);

// What is being patched is out of the cache meanwhile, so a panic leaves nothing half done in it.
impl RefUnwindSafe for Cache {}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Grid ")?;
        f.debug_list().entries(self.rows.iter()).finish()
    }
}

/// Why a grid can't be made or edited.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The grid would be empty, or larger than [`Grid::MAX_SIDE`] or [`Grid::MAX_TILES`] allow.
    #[error(
        "a map of {0}×{1} tiles is outside the limits: each side 1 to {side}, and {tiles} tiles in all",
        side = Grid::MAX_SIDE,
        tiles = Grid::MAX_TILES
    )]
    Size(u64, u64),
    /// The cost is not within [`Grid::COSTS`].
    #[error("a cost must be a number from {min} to {max}, not {0}", min = Grid::COSTS.start(), max = Grid::COSTS.end())]
    Cost(f32),
    /// The tile is not on the grid.
    #[error("tile {0} is outside the map")]
    Outside(Tile),
    /// The map has no such floor.
    #[error("the map has no floor {0}")]
    NoFloor(u8),
    /// One more floor would be past the limits.
    #[error("a map may have 256 floors, and {} tiles on them all", Grid::MAX_TILES)]
    TooManyFloors,
    /// One more link would be past the limit, which it names.
    #[error("a map may have {0} links")]
    TooManyLinks(usize),
    /// A link's cost is out of range.
    #[error("a link's cost must be a number from 0 to 100000, not {0}")]
    LinkCost(f32),
}

impl Grid {
    /// The most tiles on one side.
    pub const MAX_SIDE: u32 = 8192;
    /// The most tiles in all: 8192×4096.
    pub const MAX_TILES: u64 = 1 << 25;
    /// The costs that an open tile may have.
    pub const COSTS: RangeInclusive<f32> = 0.01..=1000.0;

    /// A grid on which every tile is open at cost 1.
    pub fn new(width: u32, height: u32) -> Result<Self, GridError> {
        Self::from_fn(width, height, |_| Some(1.0))
    }

    /// A grid whose tiles cost what `cost_of` says, where `None` blocks.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut cost_of: impl FnMut(Tile) -> Option<f32>,
    ) -> Result<Self, GridError> {
        Self::check_size(width.into(), height.into())?;
        let mut row = vec![BLOCKED; width as usize];
        let rows = (0..height as i32).map(|y| {
            for (x, cost) in (0..).zip(&mut row) {
                *cost = stored(cost_of(Tile::new(x, y)))?;
            }
            Ok(Arc::from(row.as_slice()))
        });
        Self::from_rows(rows.collect::<Result<_, _>>()?)
    }

    /// A grid from rows of equal length, in which each cost is valid or [`BLOCKED`].
    pub(crate) fn from_rows(rows: Arc<[Arc<[f32]>]>) -> Result<Self, GridError> {
        let width = rows.first().map_or(0, |row| row.len());
        Self::check_size(width as u64, rows.len() as u64)?;
        Ok(Self { rows: Rows::new(&rows), cache: Arc::default() })
    }

    /// Refuses a size past the limits, so that a reader can ask before it allocates.
    pub fn check_size(width: u64, height: u64) -> Result<(), GridError> {
        let sides = 1..=u64::from(Self::MAX_SIDE);
        let fits =
            sides.contains(&width) && sides.contains(&height) && width * height <= Self::MAX_TILES;
        fits.then_some(()).ok_or(GridError::Size(width, height))
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.rows.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.rows.height
    }

    /// Whether the tile is on the grid.
    #[inline]
    pub fn contains(&self, tile: Tile) -> bool {
        (tile.x as u32) < self.width() && (tile.y as u32) < self.height()
    }

    /// The tile's cost, or `None` if it blocks or is outside.
    #[inline]
    pub fn cost(&self, tile: Tile) -> Option<f32> {
        self.rows.cost(tile)
    }

    /// Whether the tile can be walked on.
    #[inline]
    pub fn is_open(&self, tile: Tile) -> bool {
        self.cost(tile).is_some()
    }

    /// Opens the tile at a cost, or blocks it with `None`.
    pub fn set(&mut self, tile: Tile, cost: Option<f32>) -> Result<(), GridError> {
        let value = stored(cost)?;
        if !self.contains(tile) {
            return Err(GridError::Outside(tile));
        }
        if self.cost(tile) != cost {
            self.rows.row_mut(tile.y as usize)[tile.x as usize] = value;
        }
        Ok(())
    }

    /// The stored costs of a row, each of which must stay valid or [`BLOCKED`].
    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [f32] {
        self.rows.row_mut(y)
    }

    /// Every tile, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let width = self.width() as i32;
        (0..self.height() as i32).flat_map(move |y| (0..width).map(move |x| Tile::new(x, y)))
    }

    /// The tiles of this grid whose cost differs in `other`. Rows that the two share are skipped
    /// unread, so comparing a grid with an edited clone is quick.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Tile> + 'a {
        self.rows.differences(&other.rows)
    }

    #[inline]
    pub(crate) fn rows(&self) -> &Rows {
        &self.rows
    }

    /// The cache that this grid shares with its clones. Only the searches use it, for one type.
    #[inline]
    pub(crate) fn cache<T: Any + Default + Send + Sync>(&self) -> &T {
        let cache = self.cache.0.get_or_init(|| Box::new(T::default()));
        cache.downcast_ref().expect("the cache has one type")
    }

    /// The same tiles with the cache of `other`, or with a new one.
    #[cfg(feature = "plugin")]
    pub(crate) fn with_cache_of(self, other: Option<&Self>) -> Self {
        Self { cache: other.map(|other| other.cache.clone()).unwrap_or_default(), ..self }
    }
}

#[inline]
fn stored(cost: Option<f32>) -> Result<f32, GridError> {
    match cost {
        Some(cost) if !Grid::COSTS.contains(&cost) => Err(GridError::Cost(cost)),
        _ => Ok(cost.unwrap_or(BLOCKED)),
    }
}
