//! Draws the level: terrain near the camera, an overview from afar, units, and their routes.

mod art;
mod autotile;
mod cameras;
mod cells;
mod cones;
mod decals;
mod effects;
mod overview;
mod props;
mod routes;
mod terrain;
mod units;

pub use art::{Art, fault_of_sheet, sheet_paths};
pub use cells::{Cell, Sheet};
pub use overview::{Overview, Swatches, texture};
pub use props::link_colour;

use super::Frame;
use crate::{agents::NavGrid, rules::PLACEMENT};
use bevy::prelude::*;
use bevy_ecs_tilemap::TilemapPlugin;

/// The colour past the level's edge.
pub const BACKDROP: Color = Color::srgb_u8(0x1a, 0x1c, 0x24);

/// The depths at which things are drawn, lowest first.
pub mod depth {
    /// The whole level as one small picture.
    pub const OVERVIEW: f32 = -1.0;
    /// The lowest layer of tiles.
    pub const TERRAIN: f32 = 0.0;
    /// The strips that trim the tiles at the level's edge.
    pub const TRIM: f32 = 7.0;
    /// Routes and rings on the ground.
    pub const GROUND_MARKS: f32 = 8.0;
    /// Sparks and bubbles.
    pub const AIR: f32 = 900.0;

    /// Things that stand: the further down the level, the nearer.
    pub fn standing(row: f32) -> f32 {
        10.0 + row * 0.1
    }
}

/// Whether some of what the camera sees is still being built. Set it in [`Frame::Draw`].
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Unfinished(pub bool);

/// Art that takes the place of our terrain: a Tiled map's.
#[derive(Resource, Clone, Debug, Default)]
pub struct OtherArt {
    /// Whether the level is shown in it.
    pub is_used: bool,
    /// Whether it covers all of the level that is in sight.
    pub covers_view: bool,
    /// Why it can't be shown.
    pub error: Option<String>,
}

/// A point in tiles, at a depth, as a point of the world.
pub fn to_world(point: Vec2, depth: f32) -> Vec3 {
    PLACEMENT.to_world(point).extend(depth)
}

pub(super) fn plugin(app: &mut App) {
    let ground =
        (cameras::aim, art::reload, terrain::stream, overview::refresh, overview::trim_edges);
    let figures = (
        units::dress,
        units::animate,
        cones::draw,
        props::draw,
        props::draw_ghost,
        routes::mark,
        effects::play,
        effects::signal,
        decals::show,
    );
    app.add_plugins(TilemapPlugin)
        .insert_resource(ClearColor(BACKDROP))
        .init_resource::<Art>()
        .init_resource::<Overview>()
        .init_resource::<OtherArt>()
        .init_resource::<Unfinished>()
        .init_resource::<terrain::Chunks>()
        .init_resource::<decals::Decals>()
        .add_systems(Startup, (cameras::spawn, cones::spawn))
        .add_systems(First, |mut unfinished: ResMut<Unfinished>| unfinished.0 = false)
        .add_systems(
            Update,
            (ground.chain(), figures.chain())
                .chain()
                .in_set(Frame::Draw)
                .run_if(resource_exists::<NavGrid>),
        );
}
