//! Gates, caves and barricades.

use super::{Art, Cell, decals::Decals, depth};
use crate::{
    game::{
        play::Switches,
        view::{Pointer, View},
    },
    grid::Tile,
    level::{Look, Symbol, TerrainKind},
    rules::{Barricade, Barricades, CurrentLevel, FoundKeys},
};
use bevy::prelude::*;

/// With more tiles than this in sight, a gate is too small to see.
const MOST_TILES: i32 = 40_000;

/// The colour that the two mouths of a link share.
pub fn link_colour(index: usize) -> Color {
    Color::hsl((index as f32 * 137.5) % 360.0, 0.95, 0.62)
}

pub(super) fn draw(
    (level, keys): (Res<CurrentLevel>, Res<FoundKeys>),
    (art, view): (Res<Art>, Res<View>),
    barricades: Query<&Barricade>,
    mut decals: ResMut<Decals>,
) {
    let IRect { min, max } = view.visible_tiles();
    let rows = (min.y..max.y).filter(|_| (max - min).element_product() <= MOST_TILES);
    for tile in rows.flat_map(|y| (min.x..max.x).map(move |x| Tile::new(x, y))) {
        if let Some(&TerrainKind { look: Look::Gate, key, cost, .. }) = level.terrain_kind(tile) {
            let is_open = cost.is_some() && key.is_none_or(|key| keys.contains(&key));
            let is_wall = |dx| {
                let beside = level.terrain_kind(tile.offset(dx, 0));
                beside.is_none_or(|it| it.cost.is_none() || it.look == Look::Gate)
            };
            let cell =
                Cell::GATE.frame(u32::from(is_open) + 2 * u32::from(!is_wall(-1) || !is_wall(1)));
            let colour =
                level.terrain(tile).and_then(|it| level.legend().colour(Symbol::Terrain(it)));
            let tint = art.recolouring(Cell::GATE, colour.filter(|_| !is_open));
            decals.add(cell, tile.centre(), depth::GROUND_MARKS - 0.5, tint);
        }
    }
    for (index, mouths) in level.links().iter().enumerate() {
        for at in mouths.map(Tile::centre) {
            decals.add(Cell::CAVE, at, depth::standing(at.y - 0.45), Color::WHITE);
            let (flag, depth) = (at - Vec2::Y * 0.3, depth::standing(at.y - 0.4));
            decals.add(Cell::PENNANT, flag, depth, link_colour(index));
        }
    }
    for &Barricade { tile, damage, .. } in &barricades {
        let cell = Cell::BARRICADE.frame((damage * 3.0) as u32);
        decals.add(cell, tile.centre(), depth::standing(tile.centre().y + 0.35), Color::WHITE);
    }
}

/// While the next click would drop a barricade, its ghost follows the pointer.
pub(super) fn draw_ghost(
    (switches, pointer): (Res<Switches>, Res<Pointer>),
    barricades: Barricades,
    mut decals: ResMut<Decals>,
) {
    if let Some(tile) = pointer.tile().filter(|_| switches.building) {
        let tint = barricades.check(tile).map_or(Color::srgb(1.6, 0.3, 0.3), |_| Color::WHITE);
        decals.add(Cell::BARRICADE, tile.centre(), depth::AIR, tint.with_alpha(0.7));
    }
}
