//! Two companies march in formation on a bridge that guards hold, while boats patrol the river:
//! `cargo run --example armies`. The rules are in `scene.rs`.

#[path = "../art/mod.rs"]
mod art;
mod scene;
#[path = "../art/terrain.rs"]
mod terrain;

use art::{Figure, Sheets};
use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use orcstar::prelude::*;
use scene::*;

const BOAT: &[&str] = &[
    "             kk           ",
    "             kdkkkk       ",
    "             kdrrrrk      ",
    "          kkkkdkkkk       ",
    "        kkwwwkdkwk        ",
    "       kwwwwwkdkwwk       ",
    "      kwrrrrrkdkrrrk      ",
    "      kwrrrrrkdkrrrk      ",
    "     kwwwwwwwkdkwwwwk     ",
    "     kwwwwwwwkdkwwwwk     ",
    "     kwrrrrrrkdkrrrrrk    ",
    "      kwrrrrrkdkrrrrrk    ",
    "kk     kkkkkkkdkkkkkkk  kk",
    "ktkkkkkkkkkkkkdkkkkkkkkktk",
    "kttddddddddddddddddddddttk",
    " ktttttttttttttttttttttttk",
    " kbbbgbbbbgbbbbgbbbbgbbbk ",
    "  kbbbbbbbbbbbbbbbbbbbbk  ",
    " w kdddddddddddddddddkk w ",
    "  ww kkkkkkkkkkkkkkkk ww  ",
];
const BOW: &[&str] =
    &["kk   ", "kwtk ", " w tk", " w tk", " w bk", " w tk", " w tk", "kwtk ", "kk   "];
const ARROW: &[&str] = &["w     g ", " tttttww", "w     g "];
/// World units a second.
const ARROW_SPEED: f32 = 220.0;

/// An arrow, and where it will land.
#[derive(Component)]
struct Arrow(Vec2);

fn main() {
    let restart = (clear, scene::muster).chain().run_if(input_just_pressed(KeyCode::KeyR));
    art::app("Armies. Click: send the orcs. R: again", Vec2::new(768.0, 400.0))
        .add_plugins((NavPlugin, scene::plugin))
        .add_systems(PostStartup, (terrain::draw, draw_bridge))
        .add_systems(Update, (art::click.pipe(send), restart, dress, show_fighters, fly))
        .add_observer(strike)
        .run();
}

fn clear(agents: Query<Entity, With<Agent>>, mut commands: Commands) {
    agents.iter().for_each(|agent| commands.entity(agent).despawn());
}

fn send(
    In(click): In<Option<Vec2>>,
    map: Res<NavGrid>,
    companies: Query<(Entity, &Side), With<Formation>>,
    mut commands: Commands,
) {
    let Some(tile) = click.map(|point| map.tile_at(point)) else { return };
    for ((company, _), dy) in companies.iter().filter(|it| *it.1 == ORCS).zip([-3, 3]) {
        commands.entity(company).insert(MoveTo(tile.offset(0, dy)));
    }
}

fn draw_bridge(map: Res<NavGrid>, sheets: Res<Sheets>, mut commands: Commands) {
    for tile in map.grid().tiles().filter(|&tile| map.class(tile) == Some(TerrainClass::ROAD)) {
        commands.spawn((sheets.cell("tiles", 16.0, 3, 1), map.put_at(tile, 6.0)));
    }
}

fn dress(
    sheets: Res<Sheets>,
    new: Query<(Entity, &Arm, &Side), Added<Arm>>,
    mut commands: Commands,
) {
    for (entity, &arm, &side) in &new {
        let (mut unit, prop) = (commands.entity(entity), |rows: &[&str]| {
            Sprite::from_image(sheets.add(terrain::prop(rows)))
        });
        if arm == Arm::Boat {
            let rows = Vec::from_iter(
                BOAT.iter().map(|row| row.replace('r', if side == ORCS { "e" } else { "r" })),
            );
            unit.insert(prop(&Vec::from_iter(rows.iter().map(String::as_str))));
        } else {
            unit.insert(sheets.figure(if side == ORCS { "orc" } else { "knight" }));
        }
        match arm {
            Arm::Archer => _ = unit.with_child((prop(BOW), Transform::from_xyz(7.0, 6.0, 0.001))),
            Arm::Guard => {
                _ = unit.entry::<Transform>().and_modify(|mut it| it.scale = Vec3::splat(1.25))
            }
            _ => {}
        }
    }
}

fn strike(
    blow: On<Struck>,
    sheets: Res<Sheets>,
    mut units: Query<(&Arm, &Transform, Option<&mut Figure>)>,
    mut commands: Commands,
) -> Result {
    let (arm, transform, figure) = units.get_mut(blow.entity)?;
    let way = blow.at - transform.translation.xy();
    if let Arm::Archer | Arm::Boat = arm {
        let place = Transform::from_translation(transform.translation.with_z(20.0) + Vec3::Y * 6.0);
        let sprite = Sprite::from_image(sheets.add(terrain::prop(ARROW)));
        commands.spawn((
            Arrow(blow.at + Vec2::Y * 6.0),
            sprite,
            place.with_rotation(Quat::from_rotation_z(way.to_angle())),
        ));
    } else if let Some(mut figure) = figure {
        figure.swing = Some(way);
    }
    Ok(())
}

fn show_fighters(mut units: Query<(&Fighter, &mut Sprite, &mut Transform, Option<&mut Figure>)>) {
    for (fighter, mut sprite, mut transform, figure) in &mut units {
        let pallor = (0.4 + 0.2 * fighter.health).min(1.0);
        sprite.color = Color::srgb(1.0, pallor, pallor);
        match figure {
            Some(mut figure) => _ = figure.swing.take_if(|_| fighter.reload < 0.6),
            None => transform.translation.z = art::depth(transform.translation.y),
        }
    }
}

fn fly(
    time: Res<Time>,
    mut arrows: Query<(Entity, &Arrow, &mut Transform)>,
    mut commands: Commands,
) {
    for (arrow, &Arrow(end), mut transform) in &mut arrows {
        let end = end.extend(transform.translation.z);
        transform.translation =
            transform.translation.move_towards(end, ARROW_SPEED * time.delta_secs());
        if transform.translation == end {
            commands.entity(arrow).despawn();
        }
    }
}
