//! Draws the map from above, by its tiles' classes, and small props from rows of letters.

use crate::art::{Sheets, depth, picture};
use bevy::{prelude::*, sprite::Anchor};
use orcstar::prelude::*;

/// What lies over the grass, lowest first, in the order of the terrain sheet's rows.
const MATERIALS: [&[TerrainClass]; 5] = [
    &[TerrainClass::MUD],
    &[TerrainClass::ROAD],
    &[TerrainClass::SHALLOWS, TerrainClass::DEEP_WATER],
    &[TerrainClass::DEEP_WATER],
    &[TerrainClass::WALL],
];
const PALETTE: [(char, [u8; 3]); 9] = [
    ('k', [34, 26, 40]),
    ('d', [84, 56, 40]),
    ('b', [140, 98, 58]),
    ('t', [196, 152, 92]),
    ('s', [96, 96, 116]),
    ('g', [158, 158, 168]),
    ('w', [240, 236, 222]),
    ('r', [200, 52, 60]),
    ('e', [124, 190, 60]),
];

#[derive(Component)]
pub struct Terrain;

/// A picture with a pixel for each letter of the palette.
pub fn prop(rows: &[&str]) -> Image {
    picture(UVec2::new(rows[0].len() as u32, rows.len() as u32), |pixel| {
        let letter = rows[pixel.y as usize].chars().nth(pixel.x as usize);
        let colour = PALETTE.iter().find(|colour| Some(colour.0) == letter);
        colour.map_or(Color::NONE, |&(_, [r, g, b])| Color::srgb_u8(r, g, b))
    })
}

/// Each picture lies on the corner of four tiles, and its column says which of them hold its material.
pub fn draw(
    map: Res<NavGrid>,
    sheets: Res<Sheets>,
    old: Query<Entity, With<Terrain>>,
    mut commands: Commands,
) {
    old.iter().for_each(|piece| commands.entity(piece).despawn());
    for floor in map.floors() {
        let (grid, placement) = (map.grid_of(floor), map.placement_of(floor));
        let last = IVec2::new(grid.width() as i32, grid.height() as i32) - 1;
        let class = |tile: IVec2| map.class(floor.at(tile.clamp(IVec2::ZERO, last).into()));
        for corner in (0..=last.y + 1).flat_map(|y| (0..=last.x + 1).map(move |x| IVec2::new(x, y)))
        {
            let luck =
                fastrand::Rng::with_seed(((corner.x as u64) << 32) | corner.y as u64).u32(..);
            let around =
                [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|step| class(corner + IVec2::from(step)));
            let mut put = |layer: u32, column: u32, row: u32| {
                let place = Transform::from_translation(
                    placement.translation(corner.as_vec2(), layer as f32),
                );
                commands.spawn((Terrain, sheets.cell("terrain", 16.0, column, row), place));
            };
            put(0, luck % 8 + if luck.is_multiple_of(11) { 8 } else { 0 }, 0);
            for (layer, material) in (1..).zip(MATERIALS) {
                let holds =
                    |bit: &usize| around[*bit].is_some_and(|class| material.contains(&class));
                match (0..4).filter(holds).map(|bit| 1 << bit).sum() {
                    0 => {}
                    15 => put(layer, luck % 8, 3 * layer),
                    mask => put(layer, mask, 3 * layer - 2 + luck % 2),
                }
            }
            if map.class(floor.at(corner.into())) == Some(TerrainClass::TREE) {
                let foot = map.centre_of(floor.at(corner.into()));
                let place =
                    Transform::from_translation(foot.extend(depth(foot.y) + luck as f32 * 1e-12));
                commands.spawn((
                    Terrain,
                    sheets.cell("trees", 32.0, luck % 6, 0),
                    Anchor(Vec2::new(0.0, -0.33)),
                    place,
                ));
            }
        }
    }
}
