//! The whole level as one small picture, for the minimap and for the view from afar.

use super::{Art, BACKDROP, Cell, OtherArt, Sheet, Unfinished, depth, terrain::Chunks, to_world};
use crate::{
    grid::Tile,
    jobs::{Job, Jobs, Priority},
    level::{Level, Look},
    rules::{CurrentLevel, TILE},
    work::Pace,
};
use bevy::{
    asset::RenderAssetUsages,
    image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    sprite::Anchor,
};
use image::{Rgba, RgbaImage};

/// The most pixels on a side. Each pixel of a larger level's picture blends several tiles.
const MOST_PIXELS: u32 = 1024;

/// Each look, and the picture whose mean colour stands for it.
const SWATCHES: [(Look, Cell); 9] = [
    (Look::Grass, Cell(Sheet::Terrain, 0, 0)),
    (Look::Mud, Cell(Sheet::Terrain, 0, 3)),
    (Look::Road, Cell(Sheet::Terrain, 0, 6)),
    (Look::Shallows, Cell(Sheet::Terrain, 0, 9)),
    (Look::DeepWater, Cell(Sheet::Terrain, 0, 12)),
    (Look::Wall, Cell(Sheet::Terrain, 0, 15)),
    (Look::Tree, Cell(Sheet::Trees, 3, 0)),
    (Look::Bush, Cell::BUSH),
    (Look::Gate, Cell::GATE),
];

/// The level from afar. It is painted in the background after each change.
#[derive(Resource)]
pub struct Overview {
    /// The picture, which covers the level exactly.
    pub image: Handle<Image>,
    sprite: Entity,
    painting: Option<Job<(Image, Vec2)>>,
    is_stale: bool,
}

impl FromWorld for Overview {
    fn from_world(world: &mut World) -> Self {
        let image = world.add_asset(Image::transparent());
        let place = Transform::from_xyz(0.0, 0.0, depth::OVERVIEW);
        let sprite = world.spawn((Sprite::from_image(image.clone()), Anchor::TOP_LEFT, place)).id();
        Self { image, sprite, painting: None, is_stale: true }
    }
}

impl Overview {
    /// Shows a picture of [`OtherArt`].
    pub fn show(&mut self, pixels: RgbaImage, level: &Level, jobs: &Jobs) {
        let size = world_size(level);
        self.painting = Some(jobs.spawn(Priority::Paint, async move { (texture(pixels), size) }));
    }
}

pub(super) fn refresh(
    level: Res<CurrentLevel>,
    (art, other): (Res<Art>, Res<OtherArt>),
    (chunks, jobs): (Res<Chunks>, Res<Jobs>),
    mut overview: ResMut<Overview>,
    mut images: ResMut<Assets<Image>>,
    mut sprites: Query<(&mut Sprite, &mut Visibility)>,
    mut unfinished: ResMut<Unfinished>,
) -> Result {
    let (mut sprite, mut visibility) = sprites.get_mut(overview.sprite)?;
    if let Some((image, size)) = Job::take(&mut overview.painting) {
        images.insert(&overview.image, image)?;
        sprite.custom_size = Some(size);
    }
    overview.is_stale |= level.is_changed() || art.is_changed();
    if overview.is_stale && overview.painting.is_none() && !other.is_used {
        let (level, swatches) = (level.0.clone(), Swatches::of(&art));
        let paint =
            async move { (texture(swatches.paint(&level, MOST_PIXELS).await), world_size(&level)) };
        overview.painting = Some(jobs.spawn(Priority::Paint, paint));
        overview.is_stale = false;
    }
    let is_seen =
        !chunks.cover_view && !other.covers_view && sprite.custom_size == Some(world_size(&level));
    visibility.set_if_neq(if is_seen { Visibility::Inherited } else { Visibility::Hidden });
    unfinished.0 |= overview.painting.is_some();
    Ok(())
}

/// The colour that stands for each look.
pub struct Swatches([UVec3; SWATCHES.len()]);

impl Swatches {
    /// The mean colours of the art.
    pub fn of(art: &Art) -> Self {
        let mut colours = [UVec3::ZERO; SWATCHES.len()];
        for (look, cell) in SWATCHES {
            colours[look as usize] = art.mean_colour(cell);
        }
        Self(colours)
    }

    /// A picture of a level, with at most `most_pixels` on a side.
    pub async fn paint(&self, level: &Level, most_pixels: u32) -> RgbaImage {
        let (width, height) = (level.grid().width(), level.grid().height());
        let step = width.max(height).div_ceil(most_pixels);
        let own = |colour: [u8; 3]| UVec3::from(colour.map(u32::from));
        let kinds = level.legend().terrains();
        let colours =
            Vec::from_iter(kinds.map(|(_, it)| it.colour.map_or(self.0[it.look as usize], own)));
        let colour = |x: u32, y: u32| {
            let mut total = UVec4::ZERO;
            for (dx, dy) in (0..step).flat_map(|dy| (0..step).map(move |dx| (dx, dy))) {
                let terrain =
                    level.terrain(Tile::new((x * step + dx) as i32, (y * step + dy) as i32));
                total += terrain.map_or(UVec4::ZERO, |terrain| colours[terrain.index()].extend(1));
            }
            Rgba((total.xyz() / total.w).extend(255).to_array().map(|channel| channel as u8))
        };
        let (mut picture, mut pace) =
            (RgbaImage::new(width.div_ceil(step), height.div_ceil(step)), Pace::default());
        for (_, row) in picture.enumerate_rows_mut() {
            row.for_each(|(x, y, pixel)| *pixel = colour(x, y));
            pace.after((width * step) as usize).await;
        }
        picture
    }
}

/// A picture as a texture that is crisp when enlarged and smooth when shrunk.
pub fn texture(pixels: RgbaImage) -> Image {
    let mut image = Image::from_dynamic(pixels.into(), true, RenderAssetUsages::default());
    let min_filter = ImageFilterMode::Linear;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        min_filter,
        ..ImageSamplerDescriptor::nearest()
    });
    image
}

fn world_size(level: &Level) -> Vec2 {
    Vec2::new(level.grid().width() as f32, level.grid().height() as f32) * TILE
}

/// Covers the half tile by which the corner-centred pictures overhang the level.
pub(super) fn trim_edges(
    level: Res<CurrentLevel>,
    mut strips: Local<Vec<Entity>>,
    mut commands: Commands,
) {
    if !level.is_changed() {
        return;
    }
    strips.drain(..).for_each(|strip| commands.entity(strip).despawn());
    let size = world_size(&level) / TILE;
    for (corner, extent) in [
        (Vec2::NEG_ONE, Vec2::new(size.x + 2.0, 1.0)),
        (Vec2::NEG_ONE, Vec2::new(1.0, size.y + 2.0)),
        (Vec2::new(-1.0, size.y), Vec2::new(size.x + 2.0, 1.0)),
        (Vec2::new(size.x, -1.0), Vec2::new(1.0, size.y + 2.0)),
    ] {
        let place = Transform::from_translation(to_world(corner, depth::TRIM));
        strips.push(
            commands
                .spawn((Sprite::from_color(BACKDROP, extent * TILE), Anchor::TOP_LEFT, place))
                .id(),
        );
    }
}
