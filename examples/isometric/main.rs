//! An isometric `bevy_ecs_tilemap` map, with a leap over the river, the hero's range, and knights
//! who patrol, wander and flee: `cargo run --example isometric`. The rules are in `scene.rs`.

#[path = "../art/mod.rs"]
mod art;
mod scene;

use art::{Figure, Sheets};
use bevy::{prelude::*, sprite::Anchor};
use bevy_ecs_tilemap::prelude::*;
use orcstar::prelude::*;
use scene::*;

/// The tiles that the hero can reach at this cost are lit.
const RANGE: f64 = 3.0;
const GROUNDS: [(TerrainClass, [u8; 3]); 5] = [
    (TerrainClass::GROUND, [98, 152, 82]),
    (TerrainClass::ROAD, [204, 172, 120]),
    (TerrainClass::MUD, [116, 82, 60]),
    (TerrainClass::SHALLOWS, [112, 188, 184]),
    (TerrainClass::DEEP_WATER, [46, 92, 146]),
];

fn main() {
    art::app("Isometric. Click: walk to that very point. Shift: queue it", Vec2::new(660.0, 372.0))
        .add_plugins((TilemapPlugin, NavPlugin, scene::plugin))
        .add_systems(PostStartup, (draw_ground, draw_things))
        .add_systems(Update, (art::click.pipe(send), light_range, leap))
        .add_observer(|on: On<EnteredLink>, mut crossings: Query<&mut Crossing>| {
            crossings.get_mut(on.entity).into_iter().for_each(|mut crossing| crossing.animate(0.7));
        })
        .run();
}

fn send(
    In(click): In<Option<Vec2>>,
    (map, keys): (Res<NavGrid>, Res<ButtonInput<KeyCode>>),
    hero: Single<(Entity, Option<&mut Itinerary>), With<Hero>>,
    mut commands: Commands,
) {
    let Some(goal) = click.map(|point| Goal::point(map.from_world(point))) else { return };
    match hero.into_inner() {
        (_, Some(mut itinerary)) if keys.pressed(KeyCode::ShiftLeft) => {
            itinerary.stops.push_back(goal)
        }
        (hero, _) => _ = commands.entity(hero).insert(Itinerary::to(goal)),
    }
}

/// While a crossing is animated, the `Transform` is the game's to write.
fn leap(map: Res<NavGrid>, mut leapers: Query<(&Crossing, &mut Transform, &mut Figure)>) {
    for (crossing, mut transform, mut figure) in &mut leapers {
        let ([from, to], share) =
            ([crossing.from, crossing.to].map(|end| map.centre_of(end)), crossing.fraction());
        let point = from.lerp(to, share) + Vec2::Y * 110.0 * share * (1.0 - share);
        transform.translation = point.extend(transform.translation.z);
        figure.swing = (share < 0.8).then_some(to - from);
    }
}

/// The tilemap counts rows from the bottom, and the grid from the top.
fn tile_pos(map: &NavGrid, tile: Tile) -> TilePos {
    TilePos::new(tile.x as u32, map.grid().height() - 1 - tile.y as u32)
}

fn light_range(
    map: Res<NavGrid>,
    hero: Single<&Body, With<Hero>>,
    storage: Single<&TileStorage>,
    mut colours: Query<&mut TileColor>,
) {
    colours.iter_mut().for_each(|mut colour| colour.0 = Color::srgb(0.88, 0.88, 0.9));
    for (at, _) in map.within(**hero, RANGE) {
        if let Some(mut colour) =
            storage.get(&tile_pos(&map, at.tile)).and_then(|it| colours.get_mut(it).ok())
        {
            colour.0 = Color::srgb(1.1, 1.1, 0.95);
        }
    }
}

fn draw_ground(map: Res<NavGrid>, sheets: Res<Sheets>, mut commands: Commands) {
    let size = TilemapSize::new(map.grid().width(), map.grid().height());
    let (tilemap, mut storage) = (commands.spawn_empty().id(), TileStorage::empty(size));
    for tile in map.grid().tiles() {
        let ground =
            GROUNDS.iter().position(|ground| Some(ground.0) == map.class(tile)).unwrap_or(0);
        let (position, texture_index) = (
            tile_pos(&map, tile),
            TileTextureIndex(2 * ground as u32 + (tile.x + tile.y) as u32 % 2),
        );
        storage.set(
            &position,
            commands
                .spawn(TileBundle {
                    position,
                    texture_index,
                    tilemap_id: TilemapId(tilemap),
                    ..default()
                })
                .id(),
        );
    }
    let diamonds = art::picture(UVec2::new(64 * GROUNDS.len() as u32, 16), |pixel| {
        let shade = if pixel.x / 32 % 2 == 0 { 1.0 } else { 0.95 };
        block(pixel % 32, 0, GROUNDS[pixel.x as usize / 64].1, shade)
    });
    commands.entity(tilemap).insert(TilemapBundle {
        size,
        storage,
        tile_size: TILE.into(),
        grid_size: TILE.into(),
        map_type: TilemapType::Isometric(IsoCoordSystem::Diamond),
        texture: TilemapTexture::Single(sheets.add(diamonds)),
        anchor: TilemapAnchor::Center,
        ..default()
    });
}

fn draw_things(
    map: Res<NavGrid>,
    sheets: Res<Sheets>,
    agents: Query<(Entity, Has<Hero>), With<Agent>>,
    mut commands: Commands,
) {
    let cube =
        |height: u32, colour| {
            Sprite::from_image(sheets.add(art::picture(UVec2::new(32, 16 + height), |it| {
                block(it, height, colour, 1.0)
            })))
        };
    let (wall, cliff, last) =
        (cube(12, [186, 182, 178]), cube(10, [140, 100, 68]), map.grid().width() as i32 - 1);
    for tile in map.grid().tiles() {
        let foot = map.centre_of(tile);
        let mut put = |sprite: Sprite, lift: f32, z: f32| {
            _ = commands.spawn((
                sprite,
                Anchor::CENTER,
                Transform::from_xyz(foot.x, foot.y + lift, z),
            ))
        };
        match map.class(tile) {
            Some(TerrainClass::WALL) => put(wall.clone(), 6.0, art::depth(foot.y)),
            Some(TerrainClass::TREE) => put(
                sheets.cell("trees", 32.0, (tile.x + 2 * tile.y) as u32 % 6, 0),
                12.0,
                art::depth(foot.y),
            ),
            _ if LEAP.contains(&tile) => put(sheets.cell("props", 16.0, 4, 2), 0.0, 1.0),
            _ => {}
        }
        if tile.x == last || tile.y == last {
            put(cliff.clone(), -5.0, art::depth(foot.y) - 20.0);
        }
    }
    for (agent, is_hero) in &agents {
        commands.entity(agent).insert(sheets.figure(if is_hero { "orc" } else { "knight" }));
    }
}

/// A pixel of a speckled diamond, on sides of this height.
fn block(pixel: UVec2, height: u32, [r, g, b]: [u8; 3], shade: f32) -> Color {
    let Vec2 { x, y } = pixel.as_vec2() + 0.5 - TILE / 2.0;
    let below = y - (TILE.y - x.abs()) / 2.0;
    let side = match () {
        () if y < (x.abs() - TILE.y) / 2.0 - 0.5 || below > height as f32 + 0.5 => {
            return Color::NONE;
        }
        () if below <= 0.5 => 1.0,
        () => {
            (if x < 0.0 { 0.72 } else { 0.56 })
                - if (below as u32).is_multiple_of(4) { 0.1 } else { 0.0 }
        }
    };
    let speck = fastrand::Rng::with_seed(
        (u64::from(pixel.x / 2) << 32) | u64::from(pixel.y + u32::from(r)),
    )
    .u8(..14);
    let light = shade * side * [0.93, 1.07].get(usize::from(speck)).unwrap_or(&1.0) / 255.0;
    Color::srgb(f32::from(r) * light, f32::from(g) * light, f32::from(b) * light)
}
