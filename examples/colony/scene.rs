//! The colony's rules, with no drawing.

use bevy::prelude::*;
use orcstar::{Level, prelude::*};

pub const ORC_DOOR: TerrainClass = TerrainClass(0);
pub const KNIGHT_DOOR: TerrainClass = TerrainClass(1);
pub const CELLAR: Floor = Floor(1);
/// A place that no wall may cut an orc off from.
pub const HEARTH: Tile = Tile::new(7, 6);
const DOORS: [(Tile, TerrainClass); 3] =
    [(Tile::new(7, 9), ORC_DOOR), (Tile::new(12, 5), ORC_DOOR), (Tile::new(21, 5), KNIGHT_DOOR)];

const YARD: &str = "map = '''
TTTTTTTTTTTTTTTTTTTTTTTTTT
TT......TT.....TT.#######T
T.###########.....#=====#T
T.#=========#.....#=====#T
T.#=========#.....#=====#T
T.#============...###=###T
T.#=========#.=......=...T
T.#=========#.=......=...T
T.#=========#.========...T
T.#####=#####......=.....T
T......=...........=...,,T
T......=...........=..,,,T
T......=============...,,T
T......=.................T
T......=............~~...T
T......=..........~~WW~..T
T......=.........~WWWWW~.T
TT.....=..........~WWW~..T
TTT....=.....T.....~~~..TT
TTTTTTT=TTTTTTTTTTTTTTTTTT
'''";
const VAULT: &str = "map = '''
#############
#,,,,,#,,,,,#
#,,,,,#,,,,,#
#,,,,,,,,,,,#
#,,,,,#,,,,,#
###,#####,###
#,,,,,,,,,,,#
#,,#,,,,,#,,#
#,,,,,,,,,,,#
#,,,,,#,,,,,#
#,,,,,#,,,,,#
#############
'''
[costs]
mud = 1";

#[derive(Component)]
pub struct Orc;

#[derive(Component)]
pub struct Knight;

#[derive(Component)]
pub struct Stone;

/// Where a wall is to go up.
#[derive(Component)]
pub struct Blueprint(pub Location);

/// An orc that carries a stone.
#[derive(Component)]
pub struct Laden;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, set_up)
        .add_systems(FixedUpdate, (quarry, find_work).before(NavSet::Plan))
        .add_observer(pick_up_or_build);
}

fn set_up(mut commands: Commands) -> Result {
    let (yard, vault) = (
        Level::from_bytes("yard.toml", YARD.as_bytes())?,
        Level::from_bytes("vault.toml", VAULT.as_bytes())?,
    );
    let mut map =
        NavGrid::placed(yard.grid().clone(), Placement::new(Vec2::new(-328.0, 160.0), 16.0));
    map.add_floor(vault.grid().clone(), Placement::new(Vec2::new(120.0, 96.0), 16.0))?;
    map.set_level(Floor::GROUND, &yard)?;
    map.set_level(CELLAR, &vault)?;
    // A door blocks everyone whose profile doesn't open it.
    for (tile, class) in DOORS {
        map.set_terrain(tile, class, None)?;
    }
    map.add_link(Link::two_way(Tile::new(3, 3), CELLAR.at(Tile::new(1, 1)), 2.0))?;
    map.add_link(Link::two_way(Tile::new(11, 8), CELLAR.at(Tile::new(11, 10)), 2.0))?;

    for x in 5..11 {
        let orc = (Orc, Agent { speed: 3.2, ..default() }, Profile::default().allow(ORC_DOOR, 1.0));
        commands.spawn((orc, map.put_at(Tile::new(x, 6), 0.0)));
    }
    let knight =
        || (Knight, Agent { speed: 1.8, ..default() }, Profile::default().allow(KNIGHT_DOOR, 1.0));
    // They would call at the hearth, but only ever get as near as the wall.
    let round = [Tile::new(21, 3), HEARTH, Tile::new(15, 16)];
    commands.spawn((knight(), Itinerary::patrol(round), map.put_at(Tile::new(20, 3), 0.0)));
    commands.spawn((
        knight(),
        Itinerary::wander(Tile::new(21, 6), 6.0),
        map.put_at(Tile::new(22, 3), 0.0),
    ));

    let pen = (10..16).flat_map(|x| (13..18).map(move |y| Tile::new(x, y)));
    for tile in pen.filter(|it| (it.x % 5 == 0 || it.y % 4 == 1) && *it != Tile::new(12, 13)) {
        commands.spawn((Blueprint(tile.into()), map.put_at(tile, 0.0)));
    }
    commands.insert_resource(map);
    Ok(())
}

/// Keeps a few stones lying in the cellar.
fn quarry(
    map: Res<NavGrid>,
    stones: Query<(), With<Stone>>,
    mut count: Local<u64>,
    mut commands: Commands,
) {
    if stones.count() < 8 {
        *count += 1;
        let mut rng = fastrand::Rng::with_seed(*count);
        let place = CELLAR.at(Tile::new(rng.i32(2..11), rng.i32(2..10)));
        if map.grid_of(CELLAR).is_open(place.tile) {
            commands.spawn((Stone, map.put_at(place, 0.0)));
        }
    }
}

fn find_work(
    idle: Query<(Entity, Has<Laden>), (With<Orc>, Without<Itinerary>)>,
    stones: Query<Entity, With<Stone>>,
    blueprints: Query<Entity, With<Blueprint>>,
    mut commands: Commands,
) {
    for (orc, is_laden) in &idle {
        let things = if is_laden { Vec::from_iter(&blueprints) } else { Vec::from_iter(&stones) };
        commands.entity(orc).insert(match things.is_empty() {
            true => Itinerary::to(Goal::Around(HEARTH.into(), 6.0)).then(Goal::Wait(1.5)),
            false => Itinerary::to(Goal::nearest(things.into_iter().map(Goal::BesideEntity))),
        });
    }
}

fn pick_up_or_build(
    stop: On<Reached>,
    mut map: ResMut<NavGrid>,
    things: Query<Option<&Blueprint>, Or<(With<Stone>, With<Blueprint>)>>,
    orcs: Query<&Body, With<Orc>>,
    mut commands: Commands,
) -> Result {
    let Goal::BesideEntity(thing) = stop.goal else { return Ok(()) };
    match things.get(thing) {
        // Another orc has just got there first.
        Err(_) => return Ok(()),
        Ok(None) => _ = commands.entity(stop.entity).insert(Laden),
        Ok(Some(&Blueprint(site))) if map.would_seal(site, orcs.iter().copied(), HEARTH) => {}
        Ok(Some(&Blueprint(site))) => {
            map.set(site, None)?;
            commands.entity(stop.entity).remove::<Laden>();
        }
    }
    commands.entity(thing).despawn();
    Ok(())
}
