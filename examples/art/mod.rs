//! The window, the camera and the sprites that the larger examples share. None of it is pathfinding.

use bevy::{asset::RenderAssetUsages, camera::ScalingMode, prelude::*, render::render_resource::*};
use orcstar::prelude::*;

/// Opens a window that shows `size` world units. `G` shows what the plugin knows.
pub fn app(title: &str, size: Vec2) -> App {
    let window = Window { title: format!("{title}. G: grid and routes"), ..default() };
    let plugins = DefaultPlugins.set(ImagePlugin::default_nearest());
    let mut app = App::new();
    app.add_plugins((
        plugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
        NavDebugPlugin,
    ))
    .insert_resource(ClearColor(Color::srgb_u8(27, 30, 38)))
    .init_resource::<Sheets>()
    .add_systems(Update, (toggle_overlay, animate));
    let mut overlay = app.world_mut().resource_mut::<NavDebug>();
    (overlay.grid, overlay.routes, overlay.fields) = (false, false, false);
    let scaling_mode = ScalingMode::AutoMin { min_width: size.x, min_height: size.y };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    app.world_mut().spawn((Camera2d, Msaa::Off, Projection::from(projection)));
    app
}

fn toggle_overlay(keys: Res<ButtonInput<KeyCode>>, mut overlay: ResMut<NavDebug>) {
    if keys.just_pressed(KeyCode::KeyG) {
        (overlay.grid, overlay.routes, overlay.fields) =
            (!overlay.grid, !overlay.grid, !overlay.grid);
    }
}

/// The point of the world that has just been clicked.
pub fn click(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Query<&Window>,
    camera: Query<(&Camera, &GlobalTransform)>,
) -> Option<Vec2> {
    let pointer = window.single().ok()?.cursor_position()?;
    let (camera, place) =
        camera.single().ok().filter(|_| buttons.just_pressed(MouseButton::Left))?;
    camera.viewport_to_world_2d(place, pointer).ok()
}

/// What is lower on the screen is drawn in front.
pub fn depth(y: f32) -> f32 {
    10.0 - y / 100.0
}

/// The game's sprite sheets.
#[derive(Resource, Deref)]
pub struct Sheets(AssetServer);

impl FromWorld for Sheets {
    fn from_world(world: &mut World) -> Self {
        Self(world.resource::<AssetServer>().clone())
    }
}

impl Sheets {
    /// The picture in a column and a row of a sheet whose cells have this side.
    pub fn cell(&self, sheet: &str, side: f32, column: u32, row: u32) -> Sprite {
        let corner = UVec2::new(column, row).as_vec2() * side;
        // Inset, so that no pixel of the next cell shows at a seam.
        let rect = Some(Rect::from_corners(corner, corner + side).inflate(-0.02));
        Sprite {
            image: self.load(format!("art/{sheet}.png")),
            rect,
            custom_size: Some(Vec2::splat(side)),
            ..default()
        }
    }

    /// An orc or a knight, who will be animated.
    pub fn figure(&self, sheet: &str) -> impl Bundle + use<> {
        (
            self.cell(sheet, 24.0, 0, 0),
            bevy::sprite::Anchor(Vec2::new(0.0, -0.33)),
            Figure::default(),
        )
    }
}

/// A picture whose pixels `colour` gives.
pub fn picture(size: UVec2, colour: impl Fn(UVec2) -> Color) -> Image {
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let bytes = pixels.flat_map(|pixel| colour(pixel).to_srgba().to_u8_array()).collect();
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        bytes,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    )
}

/// A sprite that walks as its agent does.
#[derive(Component, Default)]
pub struct Figure {
    facing: Vec2,
    stride: f32,
    /// The direction in which it swings its weapon, if it does.
    pub swing: Option<Vec2>,
}

fn animate(
    time: Res<Time>,
    mut figures: Query<(&mut Figure, &mut Sprite, &mut Transform, &DesiredVelocity)>,
) {
    for (mut figure, mut sprite, mut transform, velocity) in &mut figures {
        let walks = velocity.length() > 6.0;
        figure.stride += time.delta_secs() * if walks { velocity.length() / 5.0 } else { 5.0 };
        figure.facing = figure.swing.or(walks.then_some(velocity.0)).unwrap_or(figure.facing);
        let (first, count) = match figure.swing {
            Some(_) => (10, 2),
            None if walks => (4, 6),
            None => (0, 4),
        };
        let Vec2 { x, y } = figure.facing;
        let row = if x.abs() > y.abs() { 2 + u32::from(x > 0.0) } else { u32::from(y > 0.0) };
        let corner = UVec2::new(first + figure.stride as u32 % count, row).as_vec2() * 24.0;
        sprite.rect = Some(Rect::from_corners(corner, corner + 24.0).inflate(-0.02));
        transform.translation.z = depth(transform.translation.y);
    }
}
