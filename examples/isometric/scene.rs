//! The island's rules, with no drawing.

use bevy::prelude::*;
use orcstar::{Level, prelude::*};

pub const TILE: Vec2 = Vec2::new(32.0, 16.0);
/// The two banks of a leap over the river.
pub const LEAP: [Tile; 2] = [Tile::new(9, 3), Tile::new(13, 3)];

const ISLAND: &str = "map = '''
TT..T.....WWW...T.TT
T.........WWW......T
..#####...WWW.......
..#===#...WWW..###..
..#===#...WWW..#....
..##=##..~WWW..#..T.
....=....~WW~.......
T...=....~WW~....,,.
....=.....WW....,,,.
....============.,..
..........WW...=....
.T........WW~..=....
.....,,..~WW~..=..T.
....,,,,.~WWW..=....
.....,,...WWW..=....
..#.......WWW.#=#...
..#..T...~WWW.#=#...
..###....~WWW.......
T.........WWW~.....T
TT...T....WWW~..T.TT
'''";

#[derive(Component)]
pub struct Hero;

/// A knight that runs from the hero, and otherwise strolls around this tile.
#[derive(Component)]
struct Coward(Tile);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, set_up).add_systems(FixedUpdate, take_fright.before(NavSet::Plan));
}

fn set_up(mut commands: Commands) -> Result {
    let level = Level::from_bytes("island.toml", ISLAND.as_bytes())?;
    let placement =
        Placement::isometric(Vec2::ZERO, TILE).with_point_at(Vec2::splat(10.0), Vec2::ZERO);
    let mut map = NavGrid::placed(level.grid().clone(), placement);
    map.set_level(Floor::GROUND, &level)?;
    map.add_link(Link::two_way(LEAP[0], LEAP[1], 3.0))?;

    let tour = [(7, 1), (17, 5), (15, 17), (6, 10)]
        .into_iter()
        .map(Tile::from)
        .fold(Itinerary::default(), Itinerary::then);
    commands.spawn((
        Hero,
        Agent { speed: 3.5, ..default() },
        Urgent,
        tour,
        map.put_at(Tile::new(4, 3), 0.0),
    ));
    let beat = [Tile::new(4, 7), Tile::new(15, 13)];
    commands.spawn((
        Agent { speed: 1.2, ..default() },
        Itinerary::patrol(beat),
        map.put_at(beat[1], 0.0),
    ));
    for home in [Tile::new(17, 6), Tile::new(7, 16), Tile::new(16, 18)] {
        commands.spawn((Coward(home), Agent { speed: 2.5, ..default() }, map.put_at(home, 0.0)));
    }
    commands.insert_resource(map);
    Ok(())
}

fn take_fright(
    hero: Single<(Entity, &Body), With<Hero>>,
    cowards: Query<(Entity, &Coward, &Body, Option<&Itinerary>)>,
    mut commands: Commands,
) {
    for (knight, &Coward(home), body, itinerary) in &cowards {
        let is_strolling = itinerary.is_some_and(|itinerary| itinerary.repeats);
        if is_strolling && body.position().distance(hero.1.position()) < 3.0 {
            commands.entity(knight).insert(Itinerary::flee(hero.0, 6.0));
        } else if itinerary.is_none() {
            commands.entity(knight).insert(Itinerary::wander(home, 4.0));
        }
    }
}
