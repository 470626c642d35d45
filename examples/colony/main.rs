//! Orcs haul the nearest stone up from the cellar to the nearest blueprint, through doors that are
//! shut to the knights: `cargo run --example colony`. The rules are in `scene.rs`.

#[path = "../art/mod.rs"]
mod art;
mod scene;
#[path = "../art/terrain.rs"]
mod terrain;

use art::Sheets;
use bevy::prelude::*;
use orcstar::prelude::*;
use scene::*;

const STONE: &[&str] =
    &["  kkkkk  ", " kwwgggk ", "kwggggssk", "kgggggssk", "kgggssssk", " kkkkkkk "];
const STAIRS: &[&str] = &[
    "kkkkkkkkkkkkkk",
    "kkkkkkkkkkkkkk",
    "kkkkkkkkkkwwwk",
    "kkkkkkkkkkgggk",
    "kkkkkkkgggsggk",
    "kkkkkkksggsggk",
    "kkkkgggsggsggk",
    "kkkksgssggsggk",
    "kssssgssggsggk",
    "kssksgssggsggk",
    "kssksgssggsggk",
    "kssksgssggsggk",
    "kssksgssggsggk",
    "kkkkkkkkkkkkkk",
];

#[derive(Resource)]
struct StonePicture(Handle<Image>);

/// The tile that a door is on.
#[derive(Component)]
struct Door(Tile);

fn main() {
    art::app("Colony. Click: plan a wall, or pull one down", Vec2::new(688.0, 352.0))
        .add_plugins((NavPlugin, scene::plugin))
        .add_systems(PostStartup, draw_doors_and_stairs)
        .add_systems(
            Update,
            (
                terrain::draw.run_if(resource_changed::<NavGrid>),
                art::click.pipe(plan),
                dress,
                open_doors,
                take_stairs,
            ),
        )
        .add_observer(|on: On<EnteredLink>, mut crossings: Query<&mut Crossing>| {
            crossings.get_mut(on.entity).into_iter().for_each(|mut crossing| crossing.animate(0.4));
        })
        .add_observer(|on: On<Add, Laden>, stone: Res<StonePicture>, mut commands: Commands| {
            commands.entity(on.entity).with_child((
                Sprite::from_image(stone.0.clone()),
                Transform::from_xyz(0.0, 18.0, 0.001),
            ));
        })
        .add_observer(|on: On<Remove, Laden>, mut commands: Commands| {
            _ = commands.entity(on.entity).despawn_children()
        })
        .run();
}

fn plan(In(click): In<Option<Vec2>>, mut map: ResMut<NavGrid>, mut commands: Commands) {
    for (floor, point) in map.floors().filter_map(|floor| Some((floor, click?))) {
        let site = floor.at(map.placement_of(floor).tile_at(point));
        if map.class(site) == Some(TerrainClass::WALL) {
            map.set(site, Some(1.0)).expect("a tile that has a class is on the map");
        } else if map.grid_of(floor).is_open(site.tile) {
            commands.spawn((Blueprint(site), map.put_at(site, 0.0)));
        }
    }
}

fn draw_doors_and_stairs(
    map: Res<NavGrid>,
    sheets: Res<Sheets>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    commands.insert_resource(StonePicture(images.add(terrain::prop(STONE))));
    let stairs = images.add(terrain::prop(STAIRS));
    for end in map.links().flat_map(|(_, link)| [link.from, link.to]) {
        commands.spawn((Sprite::from_image(stairs.clone()), map.put_at(end, 6.0)));
    }
    for tile in map.grid().tiles() {
        let color = match map.class(tile) {
            Some(ORC_DOOR) => Color::srgb(0.8, 1.25, 0.7),
            Some(KNIGHT_DOOR) => Color::srgb(1.3, 0.65, 0.65),
            _ => continue,
        };
        commands.spawn((
            Door(tile),
            Sprite { color, ..sheets.cell("tiles", 16.0, 3, 1) },
            map.put_at(tile, 6.0),
        ));
    }
}

fn dress(
    (sheets, stone): (Res<Sheets>, Res<StonePicture>),
    mut new: Query<
        (Entity, &mut Transform, AnyOf<(&Orc, &Knight, &Stone, &Blueprint)>),
        Without<Sprite>,
    >,
    mut commands: Commands,
) {
    for (entity, mut transform, (orc, knight, _, blueprint)) in &mut new {
        let mut entity = commands.entity(entity);
        transform.translation.z = 6.0;
        match (orc.map(|_| "orc").or(knight.map(|_| "knight")), blueprint) {
            (Some(sheet), _) => entity.try_insert(sheets.figure(sheet)),
            (_, Some(_)) => entity.try_insert(Sprite {
                color: Color::srgba(0.5, 0.9, 1.6, 0.4),
                ..sheets.cell("tiles", 16.0, 7, 0)
            }),
            _ => entity.try_insert(Sprite::from_image(stone.0.clone())),
        };
    }
}

fn open_doors(
    map: Res<NavGrid>,
    mut doors: Query<(&Door, &mut Transform)>,
    agents: Query<(&Body, &Profile)>,
) {
    for (&Door(tile), mut transform) in &mut doors {
        let opens = |(body, profile): (&Body, &Profile)| {
            body.floor() == Floor::GROUND
                && body.position().distance(tile.centre()) < 1.2
                && map.class(tile).is_some_and(|class| profile.cost(class, None).is_some())
        };
        transform.scale.x =
            transform.scale.x.lerp(if agents.iter().any(opens) { 0.0 } else { 1.0 }, 0.3);
    }
}

fn take_stairs(mut agents: Query<(&mut Transform, Option<&Crossing>), With<Agent>>) {
    for (mut transform, crossing) in &mut agents {
        let size =
            crossing.map_or((transform.scale.x + 0.15).min(1.0), |it| 1.0 - 0.7 * it.fraction());
        transform.scale = Vec3::splat(size);
    }
}
