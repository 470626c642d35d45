//! Shows another editor's map in its own art.
//!
//! The map is drawn in the background, in square pieces, and only where the camera looks and as
//! finely as the screen can show. So a map's size costs no entities, memory or frame time.

mod pieces;

use super::{
    Frame,
    draw::{OtherArt, Overview, Unfinished},
};
use crate::{
    jobs::{Job, Jobs, Priority},
    level::{
        Level,
        art::{Art, ImageFile, Painter, Picture},
        printable,
    },
    rules::CurrentLevel,
    work::pause,
};
use bevy::prelude::*;
use image::{Pixel, Rgba, RgbaImage};
use std::sync::Arc;

/// The ground where a map has no tiles and no background colour.
const BARE: Rgba<u8> = Rgba([0x3a, 0x3e, 0x4a, 0xff]);
/// The most pixels on a side of the picture of the whole map.
const OVERVIEW_SIDE: u32 = 1024;
/// The rows of it that are drawn between two pauses.
const STRIP: u32 = 64;

/// A map that is ready to be drawn.
struct Scene {
    painter: Painter,
    /// In the map's own pixels.
    size: UVec2,
    tile_size: UVec2,
    ground: Rgba<u8>,
}

/// The art on screen.
#[derive(Resource, Default)]
pub(super) struct Shown {
    art: Option<Arc<Art>>,
    preparing: Option<Job<Result<(Scene, RgbaImage), String>>>,
    scene: Option<Arc<Scene>>,
}

impl Shown {
    /// The picture of one of the map's tiles, about `width` pixels wide.
    pub fn swatch(&self, sprite: usize, width: f32) -> Option<Picture> {
        self.scene.as_ref()?.painter.swatch(sprite, width)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Shown>().init_resource::<pieces::Pieces>().add_systems(
        Update,
        (prepare, pieces::stream).chain().after(Frame::Look).before(Frame::Draw),
    );
}

fn prepare(
    (level, jobs): (Res<CurrentLevel>, Res<Jobs>),
    mut shown: ResMut<Shown>,
    mut other: ResMut<OtherArt>,
    mut overview: ResMut<Overview>,
    mut unfinished: ResMut<Unfinished>,
) {
    // Choosing other walls reads the map again, and leaves its look as it was.
    let is_new =
        level.is_changed() && level.art().map(Arc::as_ptr) != shown.art.as_ref().map(Arc::as_ptr);
    let is_alike = || {
        level.art() == shown.art.as_ref()
            && shown.scene.as_ref().is_some_and(|it| it.size == tiles(&level) * it.tile_size)
    };
    if is_new && !is_alike() {
        let (art, tiles) = (level.art().cloned(), tiles(&level));
        // A map that was only saved again stays up until its new look is ready.
        let fits = |scene: &Arc<Scene>| art.is_some() && scene.size == tiles * scene.tile_size;
        let scene = shown.scene.take().filter(fits);
        let preparing = art
            .clone()
            .map(|art| jobs.spawn(Priority::Paint, Scene::new(art, tiles, OVERVIEW_SIDE)));
        *other = OtherArt { is_used: art.is_some(), ..default() };
        *shown = Shown { art, preparing, scene };
    }
    match Job::take(&mut shown.bypass_change_detection().preparing) {
        None => {}
        Some(Ok((scene, whole))) => {
            overview.show(whole, &level, &jobs);
            shown.scene = Some(Arc::new(scene));
        }
        Some(Err(error)) => {
            eprintln!("error: {error}");
            *other = OtherArt { error: Some(error), ..default() };
            shown.scene = None;
        }
    }
    unfinished.0 |= shown.preparing.is_some();
}

/// A small picture of a level in its own art, if it has art that can be drawn.
pub(super) async fn picture(level: &Level, most_pixels: u32) -> Option<RgbaImage> {
    Some(Scene::new(level.art()?.clone(), tiles(level), most_pixels).await.ok()?.1)
}

fn tiles(level: &Level) -> UVec2 {
    UVec2::new(level.grid().width(), level.grid().height())
}

impl Scene {
    /// The scene, and a picture of all of it with at most `most_pixels` on a side.
    async fn new(
        art: Arc<Art>,
        tiles: UVec2,
        most_pixels: u32,
    ) -> Result<(Self, RgbaImage), String> {
        let images = art.images().iter().map(decode).collect::<Result<_, _>>()?;
        let (tile_size, mut ground) = (art.tile_size(), BARE);
        art.background().into_iter().for_each(|colour| ground.blend(&Rgba(colour)));
        let scene =
            Self { painter: Painter::new(art, images), size: tiles * tile_size, tile_size, ground };
        let scale = scene.size.max_element().div_ceil(most_pixels);
        let size = (scene.size + scale - 1) / scale;
        let mut whole = RgbaImage::new(size.x, size.y);
        for top in (0..size.y).step_by(STRIP as usize) {
            pause().await;
            let strip =
                scene.draw(UVec2::new(0, top * scale), size.with_y(STRIP.min(size.y - top)), scale);
            image::imageops::replace(&mut whole, &strip, 0, top.into());
        }
        Ok((scene, whole))
    }

    /// As [`Painter::draw`], but opaque, so that a fine piece hides a coarse one.
    fn draw(&self, corner: UVec2, size: UVec2, scale: u32) -> RgbaImage {
        let bytes = self.painter.draw(corner, size, scale).into_rgba();
        let mut image =
            RgbaImage::from_raw(size.x, size.y, bytes).expect("it has the size asked for");
        for pixel in image.pixels_mut().filter(|pixel| pixel[3] < u8::MAX) {
            let over = std::mem::replace(pixel, self.ground);
            pixel.blend(&over);
            pixel[3] = u8::MAX;
        }
        image
    }
}

fn decode(file: &ImageFile) -> Result<Picture, String> {
    let fail = |cause: &str| {
        format!(
            "{}: {cause}\n  The map is shown in our own art meanwhile.",
            printable(file.path.display())
        )
    };
    let bytes =
        file.bytes.as_ref().ok_or_else(|| fail("the map needs this image, which can't be read"))?;
    let image = image::load_from_memory(bytes)
        .map_err(|error| fail(&format!("only PNG, JPEG, GIF and BMP can be drawn ({error})")))?;
    Ok(Picture::from_rgba(image.width(), &image.into_rgba8()))
}
