//! Keeps a sprite for each piece of the map that is in sight.

use super::{Scene, Shown};
use crate::{
    game::{
        draw::{OtherArt, Unfinished, depth, texture, to_world},
        view::View,
    },
    jobs::{Job, Jobs, Priority},
    rules::TILE,
};
use bevy::{platform::collections::HashMap, prelude::*, sprite::Anchor};
use image::RgbaImage;
use std::sync::Arc;

/// The pixels on a side of a piece's picture.
const SIDE: u32 = 256;
/// The most pieces being drawn at once, and so the most that one frame uploads.
const MOST_JOBS: usize = 24;

/// A piece: how many of the map's pixels each of its own spans, and its column and row.
type Key = (u32, UVec2);

#[derive(Resource, Default)]
pub(super) struct Pieces {
    scene: Option<Arc<Scene>>,
    sprites: HashMap<Key, Entity>,
    drawing: HashMap<Key, Job<RgbaImage>>,
}

pub(super) fn stream(
    (shown, view, jobs): (Res<Shown>, Res<View>, Res<Jobs>),
    pieces: ResMut<Pieces>,
    mut images: ResMut<Assets<Image>>,
    mut other: ResMut<OtherArt>,
    mut unfinished: ResMut<Unfinished>,
    mut commands: Commands,
) {
    let pieces = pieces.into_inner();
    if shown.scene.as_ref().map(Arc::as_ptr) != pieces.scene.as_ref().map(Arc::as_ptr) {
        pieces.sprites.values().for_each(|&sprite| commands.entity(sprite).despawn());
        *pieces = Pieces { scene: shown.scene.clone(), ..default() };
    }
    let Some(scene) = &shown.scene else { return };

    let per_screen_pixel = scene.tile_size.max_element() as f32 / (view.zoom() * TILE);
    let scale = 1 << (per_screen_pixel as u32).max(1).ilog2();
    let sight = view.visible_tiles().as_urect();
    // The pieces of a scale that are in sight, from the first to one past the last.
    let seen = |scale: u32| {
        let side = SIDE * scale;
        (sight.min * scene.tile_size / side, (sight.max * scene.tile_size + side - 1) / side)
    };
    let is_near = |&(scale, place): &Key| {
        let (first, end) = seen(scale);
        (place + 1).cmpge(first).all() && place.cmple(end).all()
    };

    for (key, job) in pieces.drawing.extract_if(|_, job| job.is_done()) {
        let pixels = job.wait();
        let (size, tile_size) =
            (UVec2::from(pixels.dimensions()) * key.0, scene.tile_size.as_vec2());
        let corner = key.1 * SIDE * key.0;
        let extent = size.min(scene.size - corner).as_vec2() / tile_size * TILE;
        let sprite =
            Sprite { image: images.add(texture(pixels)), custom_size: Some(extent), ..default() };
        // The finer a piece, the nearer.
        let place = to_world(corner.as_vec2() / tile_size, depth::TERRAIN + 1.0 / key.0 as f32);
        pieces.sprites.insert(
            key,
            commands.spawn((sprite, Anchor::TOP_LEFT, Transform::from_translation(place))).id(),
        );
    }
    pieces.drawing.retain(|key, _| key.0 == scale && is_near(key));

    let (first, end) = seen(scale);
    let wanted =
        (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (scale, UVec2::new(x, y))));
    let mut missing: Vec<Key> = wanted.filter(|key| !pieces.sprites.contains_key(key)).collect();
    // Pieces of another scale stand in until all of this one are ready.
    pieces.sprites.retain(|key, &mut sprite| {
        let stays = is_near(key) && (key.0 == scale || !missing.is_empty());
        if !stays {
            commands.entity(sprite).despawn();
        }
        stays
    });
    other.covers_view = missing.is_empty();
    unfinished.0 |= !missing.is_empty();

    missing.retain(|key| !pieces.drawing.contains_key(key));
    missing.sort_by_key(|(_, place)| {
        (*place * 2).as_ivec2().distance_squared((first + end).as_ivec2())
    });
    for (scale, place) in missing.into_iter().take(MOST_JOBS.saturating_sub(pieces.drawing.len())) {
        let (scene, corner) = (scene.clone(), place * SIDE * scale);
        let size = ((scene.size - corner + scale - 1) / scale).min(UVec2::splat(SIDE));
        pieces.drawing.insert(
            (scale, place),
            jobs.spawn(Priority::Paint, async move { scene.draw(corner, size, scale) }),
        );
    }
}
