//! Three hundred chasers after a runner that patrols: `cargo run --example chase`.

use bevy::prelude::*;
use orcstar::prelude::*;

const TILE: f32 = 16.0;
const PATROL: [Tile; 4] = [Tile::new(60, 4), Tile::new(60, 36), Tile::new(4, 36), Tile::new(4, 4)];

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, NavPlugin))
        .add_systems(Startup, set_up)
        .add_systems(Update, show_state)
        .run();
}

fn set_up(mut commands: Commands) -> Result {
    let map =
        NavGrid::new(Grid::from_fn(65, 41, |t| (t.x % 8 < 6 || t.y % 8 < 6).then_some(1.0))?, TILE);
    let square = |tile, colour, side| {
        (
            Sprite::from_color(colour, Vec2::splat(side)),
            Transform::from_translation(map.centre_of(tile).extend(0.0)),
        )
    };
    for wall in map.grid().tiles().filter(|&tile| !map.grid().is_open(tile)) {
        commands.spawn(square(wall, Color::srgb(0.5, 0.5, 0.6), TILE));
    }

    let runner = (
        Agent { speed: 9.0, ..default() },
        MoveTo(PATROL[0]),
        square(PATROL[3], Color::srgb(0.4, 0.9, 0.3), 12.0),
    );
    let runner = commands.spawn(runner).observe(run_on).id();
    // They may all start on one tile: they spread out, and share one search.
    for _ in 0..300 {
        commands.spawn((
            Agent::default(),
            Chase::new(runner),
            square(Tile::new(34, 19), Color::WHITE, 9.0),
        ));
    }
    commands.spawn(Camera2d);
    commands.insert_resource(map);
    Ok(())
}

fn run_on(arrival: On<Arrived>, mut laps: Local<usize>, mut commands: Commands) {
    *laps += 1;
    commands.entity(arrival.entity).insert(MoveTo(PATROL[*laps % PATROL.len()]));
}

fn show_state(mut chasers: Query<(&AgentState, &mut Sprite), (With<Chase>, Changed<AgentState>)>) {
    for (state, mut sprite) in &mut chasers {
        sprite.color = match state {
            AgentState::InReach => Color::srgb(1.0, 0.2, 0.2),
            AgentState::Queueing => Color::srgb(0.4, 0.5, 0.9),
            _ => Color::srgb(1.0, 0.7, 0.3),
        };
    }
}
