//! The sheets of the art, and the pictures in them that have names.

use crate::level::{Legend, Look, MarkerKind, Role, Symbol};

/// A PNG file of the art.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    /// The ground and the walls.
    Terrain,
    /// Six trees.
    Trees,
    /// Treasure, keys, gates, markers, icons and effects.
    Props,
    /// Whole tiles, for palettes.
    Tiles,
    /// The orc's, or an enemy's.
    Unit(MarkerKind),
}

/// One picture of a sheet: its column and its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub Sheet, pub u32, pub u32);

impl Sheet {
    /// The player's orc.
    pub const ORC: Self = Self::Unit(MarkerKind::Player);

    /// The side of a cell in pixels at the least, and the number of columns and of rows. A unit's
    /// sheet may have more rows, in fours, for other individuals of its kind.
    pub(super) const fn shape(self) -> (u32, u32, u32) {
        match self {
            Self::Terrain => (16, 16, 16),
            Self::Trees => (32, 6, 1),
            Self::Props => (16, 8, 8),
            Self::Tiles => (16, 8, 3),
            Self::Unit(_) => (24, 12, 4),
        }
    }
}

#[expect(missing_docs, reason = "each is what its name says, or the first frame of that")]
impl Cell {
    pub const CHEST: Self = Self(Sheet::Props, 0, 0);
    pub const HEART: Self = Self(Sheet::Props, 0, 2);
    pub const EMPTY_HEART: Self = Self(Sheet::Props, 1, 2);
    pub const TREASURE: Self = Self(Sheet::Props, 2, 2);
    pub const DOT: Self = Self(Sheet::Props, 3, 2);
    pub const RING: Self = Self(Sheet::Props, 4, 2);
    pub const ALERT: Self = Self(Sheet::Props, 5, 2);
    pub const WARNING: Self = Self(Sheet::Props, 6, 2);
    pub const HELM: Self = Self(Sheet::Props, 7, 2);
    pub const SPARKLE: Self = Self(Sheet::Props, 0, 3);
    pub const DUST: Self = Self(Sheet::Props, 4, 3);
    pub const KEY: Self = Self(Sheet::Props, 0, 4);
    pub const GATE: Self = Self(Sheet::Props, 4, 4);
    pub const BARRICADE: Self = Self(Sheet::Props, 0, 5);
    pub const SPLINTERS: Self = Self(Sheet::Props, 3, 5);
    pub const CAVE: Self = Self(Sheet::Props, 4, 5);
    pub const PENNANT: Self = Self(Sheet::Props, 5, 5);
    pub const BUSH: Self = Self(Sheet::Props, 6, 5);
    pub const STAR: Self = Self(Sheet::Props, 0, 6);
    pub const EMPTY_STAR: Self = Self(Sheet::Props, 1, 6);
    pub const QUESTION: Self = Self(Sheet::Props, 2, 6);
    pub const ARROW: Self = Self(Sheet::Props, 3, 6);
    pub const DIZZINESS: Self = Self(Sheet::Props, 4, 6);
    pub const HOURGLASS: Self = Self(Sheet::Props, 0, 7);
    pub const SPEAKER: Self = Self(Sheet::Props, 1, 7);
    pub const MUTED: Self = Self(Sheet::Props, 2, 7);
    pub const KEY_ICON: Self = Self(Sheet::Props, 3, 7);
    pub const CHIPS: Self = Self(Sheet::Props, 4, 7);

    /// The picture this many to its right.
    pub const fn frame(self, frame: u32) -> Self {
        Self(self.0, self.1 + frame, self.2)
    }

    /// A star that is earned, or not.
    pub const fn star(is_earned: bool) -> Self {
        if is_earned { Self::STAR } else { Self::EMPTY_STAR }
    }

    /// The whole tile that stands for a look.
    pub const fn of_look(look: Look) -> Self {
        let (column, row) = look.cell();
        Self(Sheet::Tiles, column, row)
    }

    /// The picture that stands for a symbol.
    pub fn of_symbol(legend: &Legend, symbol: Symbol) -> Self {
        match symbol {
            Symbol::Terrain(terrain) => Self::of_look(legend.terrain(terrain).look),
            Symbol::Marker(kind) => match legend.role(kind) {
                Role::Treasure => Self::TREASURE,
                Role::Key(_) => Self::KEY_ICON,
                Role::Orc | Role::Enemy(_) => Self(Sheet::Unit(kind), 0, 0),
            },
        }
    }
}
