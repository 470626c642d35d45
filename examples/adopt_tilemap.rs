//! Gives a bevy_ecs_tilemap map that knows nothing of pathfinding an agent, which reroutes as a
//! gate opens and shuts: `cargo run --example adopt_tilemap`.

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_ecs_tilemap::prelude::*;
use orcstar::prelude::*;
use std::time::Duration;

const SIZE: TilemapSize = TilemapSize::new(30, 16);
const TILE: f32 = 16.0;
/// Indices into `assets/art/tiles.png`.
const GRASS: u32 = 0;
const ROAD: u32 = 1;
const WALL: u32 = 5;
const GATE: TilePos = TilePos::new(15, 8);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TilemapPlugin, NavPlugin))
        .add_systems(Startup, (spawn_your_map, adopt).chain())
        .add_systems(
            Update,
            (swing_gate.run_if(on_timer(Duration::from_secs(3))), copy_costs).chain(),
        )
        .run();
}

/// Lays a grid over the tilemap, and spawns an agent that paces across it.
fn adopt(tilemap: Single<&Transform, With<TileStorage>>, mut commands: Commands) -> Result {
    // With `TilemapAnchor::TopLeft`, the tilemap's translation is its top left corner.
    let map = NavGrid::new(Grid::new(SIZE.x, SIZE.y)?, TILE).with_origin(tilemap.translation.xy());
    let start = Transform::from_translation(map.centre_of(Tile::new(2, 7)).extend(1.0));
    let walker = (
        Agent::default(),
        MoveTo(Tile::new(27, 7)),
        start,
        Sprite::from_color(Color::WHITE, Vec2::splat(10.0)),
    );
    commands.spawn(walker).observe(|arrival: On<Arrived>, mut commands: Commands| {
        commands.entity(arrival.entity).insert(MoveTo(Tile::new(29 - arrival.tile.x, 7)));
    });
    commands.insert_resource(map);
    Ok(())
}

/// Copies every new or changed tile into the grid.
fn copy_costs(
    tiles: Query<(&TilePos, &TileTextureIndex), Changed<TileTextureIndex>>,
    mut map: ResMut<NavGrid>,
) -> Result {
    for (position, texture) in &tiles {
        // The tilemap counts rows from the bottom, and the grid from the top.
        let tile = Tile::new(position.x as i32, (SIZE.y - 1 - position.y) as i32);
        map.set(tile, (texture.0 != WALL).then_some(if texture.0 == ROAD { 0.5 } else { 1.0 }))?;
    }
    Ok(())
}

fn spawn_your_map(assets: Res<AssetServer>, mut commands: Commands) {
    let (tilemap, mut storage) = (commands.spawn_empty().id(), TileStorage::empty(SIZE));
    for position in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| TilePos::new(x, y))) {
        let texture_index = TileTextureIndex(match position {
            TilePos { y: 8, .. } => ROAD,
            TilePos { x: 15, y: 3.. } => WALL,
            _ => GRASS,
        });
        let tile =
            TileBundle { position, texture_index, tilemap_id: TilemapId(tilemap), ..default() };
        storage.set(&position, commands.spawn(tile).id());
    }
    commands.entity(tilemap).insert(TilemapBundle {
        size: SIZE,
        storage,
        tile_size: TilemapTileSize::new(TILE, TILE),
        grid_size: TilemapGridSize::new(TILE, TILE),
        texture: TilemapTexture::Single(assets.load("art/tiles.png")),
        anchor: TilemapAnchor::TopLeft,
        transform: Transform::from_xyz(-240.0, 128.0, 0.0),
        ..default()
    });
    commands.spawn((Camera2d, Transform::from_scale(Vec3::new(0.5, 0.5, 1.0))));
}

fn swing_gate(storage: Single<&TileStorage>, mut textures: Query<&mut TileTextureIndex>) {
    if let Some(mut texture) = storage.get(&GATE).and_then(|gate| textures.get_mut(gate).ok()) {
        texture.0 = if texture.0 == WALL { ROAD } else { WALL };
    }
}
