//! Draws what the plugin knows, with gizmos.

use super::{Body, NavGrid, NavSet, Navigator, Packs, Placement};
use crate::{
    grid::{Floor, Tile},
    search::tiles_of,
};
use bevy::{color::palettes::tailwind::*, prelude::*};

/// Tiles and fields are drawn this many tiles around where the camera looks.
const RANGE: i32 = 64;

/// Draws the grid, the links, the bodies, their routes and the flow fields. Choose among them in
/// [`NavDebug`].
#[derive(Clone, Copy, Debug, Default)]
pub struct NavDebugPlugin;

/// What the [`NavDebugPlugin`] draws. By default it is everything.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default, Clone)]
#[non_exhaustive]
pub struct NavDebug {
    /// A red outline round what blocks, a diamond on each tile that costs other than 1, and links.
    pub grid: bool,
    /// Each body, and its route.
    pub routes: bool,
    /// The steps of the chasers' flow fields.
    pub fields: bool,
    /// Only this floor, or else all of them.
    pub floor: Option<Floor>,
    /// How far above each floor to draw.
    pub height: f32,
}

impl Default for NavDebug {
    fn default() -> Self {
        Self { grid: true, routes: true, fields: true, floor: None, height: 0.05 }
    }
}

impl Plugin for NavDebugPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<NavDebug>().register_type::<NavDebug>().add_systems(
            RunFixedMainLoop,
            draw.after(NavSet::Draw).run_if(resource_exists::<NavGrid>),
        );
    }
}

/// Draws on one floor, in tiles.
struct Pen<'a, 'w, 's> {
    gizmos: &'a mut Gizmos<'w, 's>,
    placement: Placement,
    height: f32,
}

fn draw(
    mut gizmos: Gizmos,
    (debug, map, packs): (Res<NavDebug>, Res<NavGrid>, Res<Packs>),
    cameras: Query<&GlobalTransform, With<Camera>>,
    agents: Query<(&Body, &Navigator, &Transform)>,
) {
    for floor in map.floors().filter(|&floor| debug.floor.is_none_or(|only| only == floor)) {
        let (placement, grid) = (map.placement_of(floor), map.grid_of(floor));
        let focus = cameras.iter().next().map_or(Vec2::ZERO, |camera| focus(camera, placement));
        let whole = IRect::new(0, 0, grid.width() as i32, grid.height() as i32);
        let focus = focus.as_ivec2().clamp(whole.min, whole.max);
        let sight = IRect::from_center_half_size(focus, IVec2::splat(RANGE)).intersect(whole);
        let mut pen = Pen { gizmos: &mut gizmos, placement, height: debug.height };
        if debug.grid {
            tiles_of(sight).for_each(|tile| pen.tile(tile, |tile| grid.cost(tile)));
            let ends = map.links().flat_map(|(_, link)| [link.from, link.to]);
            ends.filter(|end| end.floor == floor)
                .for_each(|end| pen.ring(end.tile.centre(), 0.45, VIOLET_400));
        }
        if debug.fields {
            let fields = Vec::from_iter(packs.fields().filter(|field| field.floor() == floor));
            for tile in tiles_of(sight) {
                let flow = fields.iter().find_map(|field| field.at(tile));
                for step in flow.iter().flat_map(|flow| flow.steps()) {
                    let step = IVec2::from(step).as_vec2().normalize();
                    pen.line([tile.centre(), tile.centre() + 0.4 * step], SKY_400.with_alpha(0.6));
                }
            }
        }
        for (body, navigator, transform) in agents.iter().filter(|_| debug.routes) {
            let colour = if navigator.is_cut_off() { ORANGE_400 } else { LIME_300 };
            let shown = (body.floor() == floor && !body.is_crossing)
                .then(|| placement.locate(transform.translation));
            shown.into_iter().for_each(|shown| pen.ring(shown, body.size.radius(), colour));
            for (index, (_, points)) in navigator.legs().enumerate().filter(|it| it.1.0 == floor) {
                pen.line(
                    shown.filter(|_| index == 0).into_iter().chain(points.iter().copied()),
                    colour,
                );
            }
        }
    }
    for (_, link) in map.links().filter(|_| debug.grid && debug.floor.is_none()) {
        let [from, to] =
            [link.from, link.to].map(|end| map.put_at(end, debug.height).0.translation);
        gizmos.line_gradient(
            from,
            to,
            VIOLET_400.with_alpha(if link.is_two_way { 1.0 } else { 0.1 }),
            VIOLET_400,
        );
    }
}

/// The point of the grid that a camera looks at.
fn focus(camera: &GlobalTransform, placement: Placement) -> Vec2 {
    let ground = placement.translation(Vec2::ZERO, 0.0);
    let up = InfinitePlane3d::new(placement.translation(Vec2::ZERO, 1.0) - ground);
    let ray = Ray3d::new(camera.translation(), camera.forward());
    placement.locate(ray.get_point(ray.intersect_plane(ground, up).unwrap_or(0.0)))
}

impl Pen<'_, '_, '_> {
    fn line(&mut self, points: impl IntoIterator<Item = Vec2>, colour: Srgba) {
        let points = points.into_iter().map(|point| self.placement.translation(point, self.height));
        self.gizmos.linestrip(points, colour);
    }

    fn ring(&mut self, middle: Vec2, radius: f32, colour: Srgba) {
        let point =
            |n: u8| middle + radius * Vec2::from_angle(f32::from(n) * std::f32::consts::TAU / 16.0);
        self.line((0..=16).map(point), colour);
    }

    fn tile(&mut self, tile: Tile, cost: impl Fn(Tile) -> Option<f32>) {
        let Some(own) = cost(tile) else { return };
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        for side in sides.into_iter().filter(|side| cost(tile.offset(side.x, side.y)).is_none()) {
            let corners = [side + side.perp(), side - side.perp()];
            self.line(corners.map(|corner| tile.centre() + corner.as_vec2() / 2.0), RED_500);
        }
        if own != 1.0 {
            let size = (0.1 * own.log2().abs()).clamp(0.06, 0.4);
            let corners =
                sides.iter().cycle().take(5).map(|side| tile.centre() + size * side.as_vec2());
            self.line(corners, if own < 1.0 { EMERALD_300 } else { AMBER_500 });
        }
    }
}
