//! What the parts of a tile, an object and the layers around them add up to.

use super::{Meaning, Part, PartKind, Reason, usual::Hint};
use crate::level::{MarkerKind, Symbol, Terrain};

/// A value, and the place of the part that gave it.
pub(super) type Given<T> = Option<(T, usize)>;

#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    pub is_ignored: bool,
    pub floor: Given<()>,
    pub wall: Given<()>,
    pub terrain: Given<Terrain>,
    pub cost: Given<f32>,
    pub marker: Given<MarkerKind>,
    /// Whether the marker is one even where it would otherwise be a wall.
    pub is_sure_marker: bool,
    pub look: Option<Terrain>,
    /// Whether it says that it doesn't block, and whether that holds on a layer of walls.
    pub is_open: bool,
    pub is_surely_open: bool,
}

impl Effect {
    /// What the parts of one thing say.
    pub fn of(ids: impl IntoIterator<Item = usize>, parts: &[Part], hints: &[Hint]) -> Self {
        let (mut effect, mut is_firm_wall, mut marker_rank) = (Self::default(), false, 0);
        for id in ids {
            let (part, hint) = (&parts[id], hints[id]);
            effect.look = effect.look.or(hint.look);
            let says_open = hint.is_open && part.taken.is_none();
            effect.is_open |= says_open;
            effect.is_surely_open |= says_open && hint.is_sure;
            let Some((meaning, reason)) = part.taken else { continue };
            let is_chosen = reason == Reason::Chosen;
            let is_sure = is_chosen || hint.is_sure || part.kind == PartKind::Tile;
            match meaning {
                Meaning::WALL => {
                    effect.wall = effect.wall.or(Some(((), id)));
                    is_firm_wall |= is_chosen || part.kind == PartKind::Property;
                }
                Meaning::Symbol(Symbol::Terrain(terrain)) => {
                    effect.terrain = effect.terrain.filter(|_| !is_chosen).or(Some((terrain, id)));
                    effect.is_surely_open = true;
                }
                Meaning::Symbol(Symbol::Marker(kind)) => {
                    // An object of the class SpawnPoint may be called Enemy.
                    let rank = 1 + u8::from(kind != MarkerKind::Player) + 2 * u8::from(is_chosen);
                    if rank > marker_rank {
                        (effect.marker, effect.is_sure_marker, marker_rank) =
                            (Some((kind, id)), is_sure, rank);
                    }
                }
                Meaning::Floor => effect.floor = Some(((), id)),
                Meaning::Ignored => effect.is_ignored = true,
                Meaning::Cost(cost) => {
                    effect.cost = Some((cost, id));
                    effect.is_surely_open |= is_sure;
                }
            }
        }
        let is_chosen = |given: Given<()>| {
            given.is_some_and(|(_, id)| parts[id].taken.is_some_and(|it| it.1 == Reason::Chosen))
        };
        if is_chosen(effect.wall) && marker_rank < 3 {
            effect.marker = None;
        }
        effect.wall = effect.wall.filter(|_| is_firm_wall || !effect.is_open);
        effect
    }

    /// The effect of this inside a layer or a group. What blocks wins, and otherwise the inner.
    pub fn within(self, outer: Self) -> Self {
        let has_own_meaning = self.wall.is_some() || self.terrain.is_some();
        let marker = self.marker.or(outer.marker.filter(|_| !has_own_meaning));
        let has_own_ground = self.terrain.is_some() || self.cost.is_some();
        Self {
            is_ignored: self.is_ignored || outer.is_ignored,
            floor: self.floor.or(outer.floor),
            wall: outer.wall.filter(|_| !self.is_surely_open).or(self.wall),
            terrain: self.terrain.or(outer.terrain.filter(|_| !has_own_ground)),
            cost: self.cost.or(outer.cost.filter(|_| !has_own_ground)),
            marker,
            is_sure_marker: if self.marker.is_some() {
                self.is_sure_marker
            } else {
                outer.is_sure_marker
            },
            look: self.look.or(outer.look),
            ..self
        }
    }

    /// The marker that it is, if it covers any ground or none.
    pub fn marker(&self, has_area: bool) -> Given<MarkerKind> {
        self.marker.filter(|_| {
            !self.is_ignored && (self.is_sure_marker || !has_area || self.wall.is_none())
        })
    }
}
