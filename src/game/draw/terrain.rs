//! Keeps tilemaps and trees only for the chunks near the camera, so that a level's size costs
//! neither memory nor time.

use super::{
    Art, Cell, OtherArt, Sheet, Unfinished,
    autotile::{WATER_FRAMES, pieces, scatter},
    depth, to_world,
};
use crate::{
    game::view::View,
    grid::Tile,
    level::{Level, Look},
    rules::{CurrentLevel, TILE},
};
use bevy::{platform::collections::HashMap, prelude::*, sprite::Anchor};
use bevy_ecs_tilemap::prelude::*;

/// The tiles on a chunk's side.
const SIDE: i32 = 32;
/// With more tiles than this in sight, or from further away, only the overview is drawn.
const MOST_TILES: i32 = 40_000;
const FARTHEST_ZOOM: f32 = 0.45;
/// The most chunks built in one frame. The overview shows through where one is still missing.
const CHUNKS_PER_FRAME: usize = 6;
/// From a tree picture's centre to where it stands, as a share of its size.
const TREE_FOOT: Vec2 = Vec2::new(0.0, -0.25);

#[derive(Resource, Default)]
pub(super) struct Chunks {
    built: HashMap<IVec2, Chunk>,
    /// The level that the chunks show.
    level: Option<Level>,
    /// Whether tiles cover all of the level that is in sight.
    pub cover_view: bool,
}

struct Chunk {
    /// Tiles come before their tilemap, and so are despawned first.
    entities: Vec<Entity>,
    is_stale: bool,
}

pub(super) fn stream(
    level: Res<CurrentLevel>,
    view: Res<View>,
    (art, other): (Res<Art>, Res<OtherArt>),
    chunks: ResMut<Chunks>,
    mut unfinished: ResMut<Unfinished>,
    mut commands: Commands,
) {
    let chunks = chunks.into_inner();
    let size =
        |level: &Level| IVec2::new(level.grid().width() as i32, level.grid().height() as i32);
    let mut keeps = !art.is_changed();
    if level.is_changed() {
        match chunks
            .level
            .replace(level.0.clone())
            .filter(|old| (size(old), old.legend()) == (size(&level), level.legend()))
        {
            Some(old) => chunks.mark_stale(level.terrain_differences(&old)),
            None => keeps = false,
        }
    }

    let sight = view.visible_tiles();
    let is_close = !other.is_used
        && view.zoom() >= FARTHEST_ZOOM
        && sight.size().element_product() <= MOST_TILES;
    // Corners run one past the last tile, and a tree's crown reaches past its own.
    let chunk_of = |tile: IVec2| tile.clamp(IVec2::ZERO, size(&level)) / SIDE;
    let wanted = IRect { min: chunk_of(sight.min - 2), max: chunk_of(sight.max + 2) };
    chunks.built.retain(|&place, chunk| {
        let stays = keeps && is_close && wanted.inflate(1).contains(place);
        if !stays {
            chunk.despawn(&mut commands);
        }
        stays
    });

    let places = (wanted.min.y..=wanted.max.y)
        .flat_map(|y| (wanted.min.x..=wanted.max.x).map(move |x| IVec2::new(x, y)));
    let is_due = |place: &IVec2| chunks.built.get(place).is_none_or(|chunk| chunk.is_stale);
    let mut due: Vec<IVec2> = if is_close { places.filter(is_due).collect() } else { Vec::new() };
    due.sort_by_key(|place| place.distance_squared(wanted.center()));
    for &place in due.iter().take(CHUNKS_PER_FRAME) {
        let chunk = Chunk::build(&mut commands, &level, &art, place * SIDE);
        if let Some(old) = chunks.built.insert(place, chunk) {
            old.despawn(&mut commands);
        }
    }
    chunks.cover_view = is_close && due.is_empty();
    unfinished.0 |= !due.is_empty();
}

impl Chunks {
    fn mark_stale(&mut self, edited: impl Iterator<Item = Tile>) {
        for tile in edited {
            let (first, last) =
                (IVec2::new(tile.x, tile.y) / SIDE, IVec2::new(tile.x + 1, tile.y + 1) / SIDE);
            for place in [first, last, first.with_x(last.x), first.with_y(last.y)] {
                self.built.entry(place).and_modify(|chunk| chunk.is_stale = true);
            }
        }
    }
}

impl Chunk {
    fn build(commands: &mut Commands, level: &Level, art: &Art, origin: IVec2) -> Self {
        let (mut entities, mut layers) = (Vec::new(), Vec::<(Entity, TileStorage)>::new());
        let size = TilemapSize::new(SIDE as u32, SIDE as u32);
        let columns = SIDE.min(level.grid().width() as i32 + 1 - origin.x);
        let rows = SIDE.min(level.grid().height() as i32 + 1 - origin.y);
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let tile = Tile::new(origin.x + x, origin.y + y);
            let position = TilePos::new(x as u32, (SIDE - 1 - y) as u32);
            for (layer, piece) in pieces(level, tile).enumerate() {
                if layer == layers.len() {
                    layers.push((commands.spawn_empty().id(), TileStorage::empty(size)));
                }
                let (tilemap, storage) = &mut layers[layer];
                let (tilemap_id, texture_index) =
                    (TilemapId(*tilemap), TileTextureIndex(piece.index));
                let old_position = bevy_ecs_tilemap::tiles::TilePosOld(position);
                let mut entity = commands.spawn(TileBundle {
                    position,
                    old_position,
                    tilemap_id,
                    texture_index,
                    color: TileColor(art.recolouring(piece.fill(), piece.colour)),
                    ..default()
                });
                if piece.ripples {
                    entity.insert(AnimatedTile {
                        start: piece.index,
                        end: piece.index + WATER_FRAMES,
                        speed: 0.7,
                    });
                }
                storage.set(&position, entity.id());
                entities.push(entity.id());
            }
            let kind = level.terrain_kind(tile);
            let plant = kind.and_then(|kind| match (kind.look, scatter(tile) / 1024) {
                (Look::Tree, luck) => {
                    Some((Cell(Sheet::Trees, luck % 6, 0), TREE_FOOT, 0.0, kind.colour))
                }
                // It stands in front of whoever is in it.
                (Look::Bush, luck) => {
                    Some((Cell::BUSH.frame(luck % 2), Vec2::ZERO, 0.3, kind.colour))
                }
                _ => None,
            });
            if let Some((cell, foot, nearer, colour)) = plant {
                let sprite = Sprite { color: art.recolouring(cell, colour), ..art.sprite(cell) };
                // Crowns in one row overlap, and need a settled order.
                let row = tile.centre().y + nearer + (x % 2) as f32 * 0.01;
                let place =
                    Transform::from_translation(to_world(tile.centre(), depth::standing(row)));
                entities.push(commands.spawn((sprite, Anchor(foot), place)).id());
            }
        }

        let bottom_left = (origin + IVec2::new(0, SIDE - 1)).as_vec2();
        for (layer, (tilemap, storage)) in layers.into_iter().enumerate() {
            let side = art.rect(Cell(Sheet::Terrain, 0, 0)).width();
            let tile_size = TilemapTileSize::new(side, side);
            commands.entity(tilemap).insert(TilemapBundle {
                size,
                storage,
                tile_size,
                grid_size: tile_size.into(),
                texture: TilemapTexture::Single(art.terrain.clone()),
                transform: Transform::from_translation(to_world(
                    bottom_left,
                    depth::TERRAIN + layer as f32 / 2.0,
                ))
                .with_scale(Vec2::splat(TILE / side).extend(1.0)),
                render_settings: TilemapRenderSettings {
                    render_chunk_size: size.into(),
                    y_sort: false,
                },
                ..default()
            });
            entities.push(tilemap);
        }
        Self { entities, is_stale: false }
    }

    fn despawn(&self, commands: &mut Commands) {
        self.entities.iter().for_each(|&entity| commands.entity(entity).despawn());
    }
}
