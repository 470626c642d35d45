//! The battle's rules, with no drawing.

use bevy::prelude::*;
use orcstar::{Level, prelude::*};

pub const ORCS: Side = Side(0);
pub const KNIGHTS: Side = Side(1);
/// Where each company of orcs starts, and where it is sent.
pub const MARCHES: [(Tile, Tile); 2] =
    [(Tile::new(3, 4), Tile::new(39, 7)), (Tile::new(3, 17), Tile::new(39, 17))];
/// The seconds between blows.
const RELOAD: f32 = 1.0;

const FIELD: &str = "map = '''
TTTTTTTTTTTTTTTTTTTTTTT~WWWW~TTTTTTTTTTTTTTTTTTT
TT..........TTT........~WWWW~......TT.......TTTT
T...........TT.........WWWWW~.................TT
T...........##.........WWWWW...................T
T...........##........WWWWWW...................T
T.....................WWWWW....................T
T.....................WWWWW....................T
T...........##........WWWWW....................T
T...........##........WWWWWW...................T
T...........TT.........WWWWW...................T
T............T.........WWWWW..........,,.......T
T......................WWWWW.........,,,,......T
T.....................=======..................T
T.....................=======..................T
T......................WWWWW..................TT
T...........T..........WWWWW...................T
T..........TTT.........WWWWWW..................T
T...........T...........WWWWW..................T
T.......................WWWWW..................T
T.......................WWWWWW.................T
T.............,,,........WWWWW.................T
T............,,,,,.......WWWWW.................T
T.............,,........WWWWWW.......T.........T
TT......T...............WWWWW.......TTT.......TT
TTTTTTTTTTTTTTTTTTTTTTTWWWWWWTTTTTTTTTTTTTTTTTTT
'''
[costs]
road = 1";

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Arm {
    Melee,
    Archer,
    /// Stands on the bridge, whatever happens.
    Guard,
    Boat,
}

#[derive(Component)]
pub struct Fighter {
    pub health: f32,
    pub reload: f32,
}

/// Triggered on a fighter that strikes, or shoots at, a point of the world.
#[derive(EntityEvent)]
pub struct Struck {
    pub entity: Entity,
    pub at: Vec2,
}

impl Arm {
    /// The gap in tiles across which it hurts.
    fn reach(self) -> f32 {
        if matches!(self, Self::Archer | Self::Boat) { 4.0 } else { 0.15 }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, muster).add_systems(FixedUpdate, fight.before(NavSet::Plan));
}

pub fn muster(mut commands: Commands) -> Result {
    let level = Level::from_bytes("field.toml", FIELD.as_bytes())?;
    let mut map = NavGrid::new(level.grid().clone(), 16.0);
    map.set_level(Floor::GROUND, &level)?;
    let unit = |arm: Arm, side: Side, tile: Tile| {
        let (speed, radius, health) = match arm {
            Arm::Melee => (3.2, 0.35, 7.0),
            Arm::Archer => (2.2, 0.35, 4.0),
            Arm::Guard => (0.0, 0.45, 45.0),
            Arm::Boat => (2.4, 0.8, 12.0),
        };
        let fighter = Fighter { health, reload: (tile.x + 3 * tile.y) as f32 % 7.0 / 7.0 };
        (arm, side, Solid, Agent { speed, radius }, fighter, map.put_at(tile, 0.0))
    };

    let companies = MARCHES.map(|(start, goal)| (ORCS, start, goal, 20));
    for (side, start, goal, count) in
        companies.into_iter().chain([(KNIGHTS, Tile::new(41, 10), Tile::new(34, 12), 15)])
    {
        let mut formation = Formation::of_columns(5);
        formation.gap = 0.6;
        let formation = commands.spawn((formation, side, MoveTo(goal))).id();
        for n in 0..count {
            // Archers march at the back, and set the pace.
            let (arm, rank) = if n < 5 { (Arm::Archer, 1) } else { (Arm::Melee, 0) };
            commands.spawn((
                unit(arm, side, start.offset(n / 5, n % 5)),
                InFormation::new(formation).with_rank(rank),
            ));
        }
    }
    for y in [12, 13] {
        commands.spawn(unit(Arm::Guard, KNIGHTS, Tile::new(26, y)));
    }
    // Boats keep to the river, and pass under no bridge.
    let boat = Profile::nowhere().allow(TerrainClass::DEEP_WATER, 1.0);
    for (side, ends) in [
        (ORCS, [Tile::new(25, 1), Tile::new(25, 9)]),
        (KNIGHTS, [Tile::new(26, 22), Tile::new(25, 15)]),
    ] {
        commands.spawn((unit(Arm::Boat, side, ends[0]), boat.clone(), Itinerary::patrol(ends)));
    }
    commands.insert_resource(map);
    Ok(())
}

/// A soldier leaves the ranks for an enemy that it can get at, and goes back when there is none.
fn fight(
    (time, map): (Res<Time>, Res<NavGrid>),
    units: Query<(Entity, &Arm, &Side, &Agent, &Body, Option<&Chase>)>,
    mut fighters: Query<&mut Fighter>,
    mut commands: Commands,
) -> Result {
    for (unit, arm, side, agent, body, chase) in &units {
        let foes = units.iter().filter(|other| other.2 != side);
        let foes = foes.map(|(foe, _, _, its, at, _)| {
            (foe, at, at.position().distance(body.position()) - agent.radius - its.radius)
        });
        let can_get_at =
            |at: &Body| arm.reach() > 1.0 || map.grid().line_of_sight(body.tile(), at.tile());
        let nearest = foes
            .filter(|foe| foe.2 < arm.reach() + 2.5 && can_get_at(foe.1))
            .min_by(|a, b| a.2.total_cmp(&b.2));
        let order = nearest.map(|(target, ..)| Chase { target, reach: arm.reach() });
        match order.filter(|_| matches!(arm, Arm::Melee | Arm::Archer)) {
            order if order == chase.copied() => {}
            Some(order) => _ = commands.entity(unit).try_insert(order),
            None => _ = commands.entity(unit).try_remove::<Chase>(),
        }

        let mut fighter = fighters.get_mut(unit)?;
        fighter.reload -= time.delta_secs();
        if fighter.health <= 0.0 {
            commands.entity(unit).despawn();
        } else if let Some((foe, at, _)) =
            nearest.filter(|foe| foe.2 < arm.reach() + 0.3 && fighter.reload <= 0.0)
        {
            fighter.reload = RELOAD;
            fighters.get_mut(foe)?.health -= 1.0;
            commands.trigger(Struck { entity: unit, at: map.to_world(at.position()) });
        }
    }
    Ok(())
}
