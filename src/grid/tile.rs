//! A tile's coordinates.

use glam::{IVec2, UVec2, Vec2};
use std::{fmt, str::FromStr};

/// The eight moves, clockwise from east. Odd ones are diagonal, and bit `n` of a move mask is
/// move `n`.
pub(crate) const MOVES: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// A tile, counted from `0,0` at the top left. Any value is valid: outside the grid is blocked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "plugin", derive(bevy::reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tile {
    /// The column.
    pub x: i32,
    /// The row, growing downwards.
    pub y: i32,
}

impl Tile {
    /// The tile in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The tile that holds a point: tile `3,2` spans 3.0–4.0 and 2.0–3.0.
    #[inline]
    pub fn containing(point: Vec2) -> Self {
        Self::new(floor(point.x), floor(point.y))
    }

    /// The point in the middle of this tile.
    #[inline]
    pub fn centre(self) -> Vec2 {
        Vec2::new(self.x as f32 + 0.5, self.y as f32 + 0.5)
    }

    /// The tiles of a line from this one to `to`, both included. They join by their sides, never
    /// only by a corner, so a path drawn on them can be walked and a wall has no gaps.
    pub fn line_to(self, to: Self) -> impl Iterator<Item = Self> {
        let (dx, dy) = (i64::from(to.x) - i64::from(self.x), i64::from(to.y) - i64::from(self.y));
        // Each step is along whichever axis has fallen behind the true line.
        let step = move |&(tile, lead): &(Self, i64)| match lead < 0 {
            _ if tile == to => None,
            true => Some((tile.offset(dx.signum() as i32, 0), lead + 2 * dy.abs())),
            false => Some((tile.offset(0, dy.signum() as i32), lead - 2 * dx.abs())),
        };
        std::iter::successors(Some((self, dy.abs() - dx.abs())), step).map(|(tile, _)| tile)
    }

    /// The square of the distance to another tile, as the crow flies.
    pub(crate) fn distance_squared(self, to: Self) -> u64 {
        let squared = |a: i32, b: i32| u64::from(a.abs_diff(b)).pow(2);
        squared(self.x, to.x).saturating_add(squared(self.y, to.y))
    }

    /// The tile `dx` to the right of this one and `dy` below it.
    #[inline]
    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }
}

/// Rounds down without the library call that `f32::floor` is on baseline x86-64.
#[inline]
pub(crate) fn floor(value: f32) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(truncated as f32 > value))
}

impl From<(i32, i32)> for Tile {
    fn from((x, y): (i32, i32)) -> Self {
        Self::new(x, y)
    }
}

impl From<IVec2> for Tile {
    fn from(IVec2 { x, y }: IVec2) -> Self {
        Self::new(x, y)
    }
}

/// A coordinate that is too large stays outside every grid.
impl From<UVec2> for Tile {
    fn from(point: UVec2) -> Self {
        point.min(UVec2::splat(i32::MAX as u32)).as_ivec2().into()
    }
}

impl From<Tile> for IVec2 {
    fn from(Tile { x, y }: Tile) -> Self {
        Self::new(x, y)
    }
}

/// It fails for a tile above the grid or to its left.
impl TryFrom<Tile> for UVec2 {
    type Error = std::num::TryFromIntError;

    fn try_from(tile: Tile) -> Result<Self, Self::Error> {
        IVec2::from(tile).try_into()
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// Text that should have been a tile's `X,Y`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a tile: write two whole numbers as X,Y, such as 3,2")]
pub struct ParseTileError(String);

impl FromStr for Tile {
    type Err = ParseTileError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once(',')
            .and_then(|(x, y)| Some(Self::new(x.trim().parse().ok()?, y.trim().parse().ok()?)))
            .ok_or_else(|| ParseTileError(text.to_owned()))
    }
}
