//! What the enemies see, as light on the ground.

use super::{depth, to_world};
use crate::{
    agents::NavGrid,
    game::view::View,
    rules::{Alertness, CurrentLevel, FoundKeys, Home, Intent, Lookout, TILE, sight_line},
};
use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use std::f32::consts::PI;

/// The most cones that are drawn.
const MOST: usize = 100;
/// The tiles between the ends of two rays of a cone.
const RAY_GAP: f32 = 0.15;

/// The one mesh of all the cones.
#[derive(Component)]
pub(super) struct Cones;

pub(super) fn spawn(mut materials: ResMut<Assets<ColorMaterial>>, mut commands: Commands) {
    let material = MeshMaterial2d(materials.add(ColorMaterial::default()));
    let place = Transform::from_xyz(0.0, 0.0, depth::GROUND_MARKS - 0.25);
    commands.spawn((
        Cones,
        Mesh2d::default(),
        material,
        place,
        NoFrustumCulling,
        Visibility::Hidden,
    ));
}

pub(super) fn draw(
    (view, map): (Res<View>, Res<NavGrid>),
    (level, keys): (Res<CurrentLevel>, Res<FoundKeys>),
    lookouts: Query<(&Home, &Transform, &Lookout, &Intent)>,
    cones: Single<(&mut Mesh2d, &mut Visibility), With<Cones>>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let awake = lookouts.iter().filter(|lookout| !lookout.3.is_out);
    let in_sight = awake.filter_map(|(home, place, lookout, _)| {
        let (kind, eye) =
            (level.legend().enemy(home.kind)?, map.from_world(place.translation.xy()));
        let (range, half_angle) = lookout.field_of_view(kind);
        // What it hears is a second, small cone that nothing hides from.
        let hearing = (half_angle < PI).then_some((Lookout::earshot(kind), PI, false));
        let senses = [(range, half_angle, true)].into_iter().chain(hearing);
        view.visible()
            .inflate(range)
            .contains(eye)
            .then(|| senses.map(move |it| (eye, lookout, it)))
    });
    let (mut points, mut colours, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for (eye, lookout, (range, half_angle, is_sight)) in in_sight.take(MOST).flatten() {
        let (colour, opacity) = match lookout.alertness {
            Alertness::Calm => (Color::srgb_u8(255, 240, 150), 0.26),
            Alertness::Searching(_) | Alertness::Looking => (Color::srgb_u8(255, 160, 50), 0.34),
            Alertness::Startled(..) | Alertness::Chasing(..) => (Color::srgb_u8(255, 30, 70), 0.9),
        };
        // All round, it covers so much that it must be fainter.
        let opacity = if half_angle > 2.0 { opacity * 0.3 } else { f32::min(opacity, 0.4) };
        let (first, rays) =
            (points.len() as u32, (half_angle * range / RAY_GAP).ceil().min(200.0) as i32);
        for ray in -rays..=rays {
            let angle = half_angle * ray as f32 / rays as f32;
            let direction = Vec2::from_angle(angle).rotate(lookout.facing);
            let length =
                if is_sight { sight_line((&level, &keys), eye, direction, range) } else { range };
            // A ray is lit up to a brighter rim, one pixel of the art wide.
            let rim = (length - TILE.recip()).max(0.0);
            for (along, opacity) in [(0.0, opacity), (rim, opacity), (rim, 0.5), (length, 0.5)] {
                points.push(to_world(eye + direction * along, 0.0));
                colours.push(colour.with_alpha(opacity).to_linear().to_f32_array());
            }
        }
        for ray in (0..2 * rays as u32).map(|ray| first + 4 * ray) {
            indices.extend([0, 1, 5, 2, 3, 7, 2, 7, 6].map(|corner| ray + corner));
        }
    }

    let (mut handle, mut visibility) = cones.into_inner();
    visibility.set_if_neq(if points.is_empty() {
        Visibility::Hidden
    } else {
        Visibility::Inherited
    });
    if !points.is_empty() {
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
            .with_inserted_indices(Indices::U32(indices));
        if handle.0 == Handle::default() {
            handle.0 = meshes.reserve_handle();
        }
        meshes.insert(&handle.0, mesh)?;
    }
    Ok(())
}
