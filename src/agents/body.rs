//! An agent's place on the map.

use super::{Failure, NavGrid, layers::Layer};
use crate::{
    grid::{Floor, Grid, Location, Tile},
    motion::Size,
};
use bevy::prelude::*;

/// Where an agent is, in tiles with y growing downwards, as of the last fixed step.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component, Default, Clone)]
pub struct Body {
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    #[reflect(ignore)]
    pub(super) size: Size,
    /// The cost of the tile under it. Looking that up again would miss the cache.
    #[reflect(ignore)]
    pub(super) ground_cost: f32,
    /// What keeps it from walking at all.
    #[reflect(ignore)]
    pub(super) fault: Option<Failure>,
    /// Where it was before the last step.
    #[reflect(ignore)]
    pub(super) previous: Vec2,
    #[reflect(ignore)]
    pub(super) layer: Layer,
    /// The kind that its profile is of, unless there are too many.
    #[reflect(ignore, default = "no_profile")]
    pub(super) next_kind: Option<u8>,
    #[reflect(ignore)]
    pub(super) flies: bool,
    /// Whether it is a formation's, which nobody meets.
    #[reflect(ignore)]
    pub(super) is_ghost: bool,
    #[reflect(ignore)]
    pub(super) is_crossing: bool,
    /// Whether the game animates that crossing.
    #[reflect(ignore)]
    pub(super) is_carried: bool,
    /// Counts, wrapping, the times that it has lost its route to a teleport or the like.
    #[reflect(ignore)]
    pub(super) displacements: u8,
    /// The last tick that it took part in, and whether it had its own physics then.
    #[reflect(ignore)]
    pub(super) seen: (u16, bool),
    /// The translation that was last read or written. Any other is a teleport.
    #[reflect(ignore)]
    pub(super) shown: Option<Vec2>,
}

fn no_profile() -> Option<u8> {
    Some(0)
}

impl Default for Body {
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            size: default(),
            ground_cost: 1.0,
            fault: None,
            previous: Vec2::ZERO,
            layer: default(),
            next_kind: no_profile(),
            flies: false,
            is_ghost: false,
            is_crossing: false,
            is_carried: false,
            displacements: 0,
            seen: (0, false),
            shown: None,
        }
    }
}

impl Body {
    /// An imagined body of this radius in the middle of a tile, to ask a [`NavGrid`] about.
    pub fn at(at: impl Into<Location>, radius: f32) -> Self {
        let Location { floor, tile } = at.into();
        let layer = Layer { kind: 0, floor };
        Self { position: tile.centre(), size: Size::new(radius), layer, ..default() }
    }

    /// The tile under its centre, with its floor.
    pub fn location(&self) -> Location {
        self.floor().at(self.tile())
    }

    /// The floor that it is on.
    #[inline]
    pub fn floor(&self) -> Floor {
        self.layer.floor
    }

    /// Its centre.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The tile under its centre.
    pub fn tile(&self) -> Tile {
        Tile::containing(self.position)
    }

    /// How it really moved, in tiles a second.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    #[inline]
    pub(super) fn whereabouts(&self) -> (Floor, Vec2) {
        (self.layer.floor, self.position)
    }

    #[inline]
    pub(super) fn can_walk(&self) -> bool {
        self.fault.is_none() && !self.is_crossing
    }

    /// Puts it at the end of a link, at a point of the world.
    pub(super) fn land(&mut self, map: &NavGrid, floor: Floor, world: Vec2) {
        let position = map.placement_of(floor).from_world(world);
        (self.layer.floor, self.position, self.previous) = (floor, position, position);
        self.is_crossing = false;
        self.shown = self.shown.and(Some(world));
        self.feel_ground(map.under(self));
    }

    /// Takes it off a link that it has not come to the end of.
    pub(super) fn leave_link(&mut self) {
        if std::mem::take(&mut self.is_crossing) {
            self.shown = None;
        }
    }

    #[inline]
    pub(super) fn feel_ground(&mut self, grid: &Grid) {
        self.ground_cost = grid.cost(self.tile()).unwrap_or(1.0);
    }

    /// Whether its position is the one that its `Transform` gives.
    #[inline]
    pub(super) fn is_placed(&self) -> bool {
        matches!(self.fault, None | Some(Failure::NoRoom)) && !self.is_crossing
    }

    /// Whether it is clear of walls, as only a game's own physics can fail to keep it.
    pub(super) fn is_in_the_open(&self, grid: &Grid) -> bool {
        grid.is_clear(self.position, self.position, self.size.brushing())
    }
}
