//! The cameras. At a zoom that isn't whole, the art's pixels would come out in uneven sizes. So the
//! level is then drawn at the next whole zoom, and that picture is shrunk smoothly to the window.

use super::art::MOST_PIXELS;
use crate::{
    game::{Mode, view::View},
    rules::PLACEMENT,
};
use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    core_pipeline::tonemapping::Tonemapping,
    image::ImageSampler,
    prelude::*,
    render::render_resource::TextureFormat,
};

/// Only the shrunk picture is on this layer.
const PICTURE_LAYER: usize = 1;

/// The camera of the window.
#[derive(Component)]
pub(super) struct Screen;

/// The camera that draws the larger picture, and the sprite that shows it.
pub(super) struct Larger {
    camera: Entity,
    sprite: Entity,
    pixels: UVec2,
}

fn camera() -> impl Bundle {
    // Pixel art needs no smoothing, and multisampling would show seams between tiles.
    (Camera2d, Msaa::Off, Tonemapping::None)
}

fn lens(scale: f32) -> Projection {
    OrthographicProjection { scale, ..OrthographicProjection::default_2d() }.into()
}

pub(super) fn spawn(mut commands: Commands) {
    commands.spawn((camera(), Screen, RenderLayers::default()));
}

pub(super) fn aim(
    (view, mode, window): (Res<View>, Res<State<Mode>>, Single<&Window>),
    screen: Single<(&mut Transform, &mut Projection, &mut RenderLayers), With<Screen>>,
    mut images: ResMut<Assets<Image>>,
    (mut larger, mut last_size): (Local<Option<Larger>>, Local<(f32, UVec2)>),
    mut commands: Commands,
) {
    let (mut transform, mut projection, mut layers) = screen.into_inner();
    let middle = PLACEMENT.to_world(view.visible().center());
    transform.set_if_neq(Transform::from_translation(middle.extend(0.0)));
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale = window.scale_factor() / view.zoom();
    }

    let whole = view.zoom().ceil();
    // Even sides put the picture's pixels on the art's.
    let pixels =
        ((window.physical_size().as_vec2() * whole / view.zoom() / 2.0).as_uvec2() + 2) * 2;
    // A zoom or a window that is still changing would take a new picture for each frame.
    let is_settled = std::mem::replace(&mut *last_size, (view.zoom(), pixels)) == *last_size;
    let is_uneven = view.zoom() > 1.0 && view.zoom() < whole && is_settled;
    let is_shown = *mode.get() != Mode::Inspect;
    let is_wanted = is_uneven && is_shown && pixels.max_element() <= MOST_PIXELS;
    if let Some(old) = larger.take_if(|larger| !is_wanted || larger.pixels != pixels) {
        [old.camera, old.sprite].into_iter().for_each(|entity| commands.entity(entity).despawn());
    }
    layers.set_if_neq(match is_wanted {
        true => RenderLayers::layer(PICTURE_LAYER),
        false if is_shown => RenderLayers::default(),
        false => RenderLayers::none(),
    });
    if is_wanted {
        let larger = larger.get_or_insert_with(|| {
            let image =
                Image::new_target_texture(pixels.x, pixels.y, TextureFormat::Rgba8UnormSrgb, None);
            let image = images.add(Image { sampler: ImageSampler::linear(), ..image });
            let target =
                (Camera { order: -1, ..default() }, RenderTarget::Image(image.clone().into()));
            let sprite = (Sprite::from_image(image), RenderLayers::layer(PICTURE_LAYER));
            Larger {
                camera: commands.spawn((camera(), target)).id(),
                sprite: commands.spawn(sprite).id(),
                pixels,
            }
        });
        let place = Transform::from_translation(((middle * whole).round() / whole).extend(0.0));
        commands.entity(larger.camera).insert((place, lens(whole.recip())));
        commands.entity(larger.sprite).insert(place.with_scale(Vec3::splat(whole.recip())));
    }
}
