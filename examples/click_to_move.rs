//! Click, and a square walks there: `cargo run --example click_to_move`.

use bevy::prelude::*;
use orcstar::prelude::*;

const TILE: f32 = 32.0;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, NavPlugin))
        .add_systems(Startup, set_up)
        .add_systems(Update, click)
        .run();
}

fn set_up(mut commands: Commands) -> Result {
    let grid = Grid::from_fn(31, 19, |tile| (tile.x % 6 != 0 || tile.y % 6 == 3).then_some(1.0))?;
    let map = NavGrid::new(grid, TILE);
    for wall in map.grid().tiles().filter(|&tile| !map.grid().is_open(tile)) {
        let place = Transform::from_translation(map.centre_of(wall).extend(0.0));
        commands.spawn((Sprite::from_color(Color::srgb(0.5, 0.5, 0.6), Vec2::splat(TILE)), place));
    }
    commands.insert_resource(map);
    commands.spawn(Camera2d);
    commands.spawn((
        Agent::default(),
        Sprite::from_color(Color::srgb(0.4, 0.8, 0.3), Vec2::splat(20.0)),
    ));
    Ok(())
}

fn click(
    mouse: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    agent: Single<Entity, With<Agent>>,
    map: Res<NavGrid>,
    mut commands: Commands,
) {
    let (camera, view) = *camera;
    if mouse.just_pressed(MouseButton::Left)
        && let Some(cursor) = window.cursor_position()
        && let Ok(point) = camera.viewport_to_world_2d(view, cursor)
    {
        commands.entity(*agent).insert(MoveTo(map.tile_at(point)));
    }
}
