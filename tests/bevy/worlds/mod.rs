//! Kinds of mover, floors, richer orders, and the ways that a map can lie in a world.

mod conventions;
mod examples;
mod floors;
mod formations;
mod itineraries;
mod placements;
mod profiles;
mod random_worlds;

use crate::agents::world::{TestWorld, grid};
use bevy::prelude::*;
use orcstar::{Level, prelude::*};

const UPSTAIRS: Floor = Floor(1);

fn level(rows: &str) -> Level {
    let text = format!("map = '''\n{}\n'''", rows.replace('/', "\n"));
    Level::from_bytes("test.toml", text.as_bytes()).unwrap()
}

/// Floors that lie on each other, with the classes of a level's terrain.
fn tower(floors: &[&str]) -> TestWorld {
    let mut world = TestWorld::new(grid(floors[0]));
    let mut map = world.map();
    for (floor, rows) in (0..).map(Floor).zip(floors) {
        if floor != Floor::GROUND {
            let placement = map.placement();
            map.add_floor(grid(rows), placement).unwrap();
        }
        map.set_level(floor, &level(rows)).unwrap();
    }
    world
}

fn open(width: usize, height: usize) -> String {
    vec![".".repeat(width); height].join("/")
}

fn at(floor: u8, x: i32, y: i32) -> Location {
    Floor(floor).at(Tile::new(x, y))
}

/// What agents have been told, in order.
#[derive(Resource, Default, Deref)]
struct Told(Vec<String>);

impl TestWorld {
    fn put(&mut self, at: Location, parts: impl Bundle) -> Entity {
        let place = self.map().put_at(at, 0.0);
        self.app.world_mut().spawn((Agent::default(), place)).insert(parts).id()
    }

    fn location(&self, agent: Entity) -> Location {
        self.get::<Floor>(agent).at(self.get::<Body>(agent).tile())
    }

    fn listening(mut self) -> Self {
        let tell = |mut told: ResMut<Told>, news: String| told.0.push(news);
        (self.app.init_resource::<Told>())
            .add_observer(move |on: On<Arrived>, told: ResMut<Told>| {
                tell(told, format!("arrived {}", on.tile))
            })
            .add_observer(move |on: On<Failed>, told: ResMut<Told>| {
                tell(told, format!("{:?}", on.cause))
            })
            .add_observer(move |_: On<EnteredLink>, told: ResMut<Told>| tell(told, "on".into()))
            .add_observer(move |_: On<LeftLink>, told: ResMut<Told>| tell(told, "off".into()))
            .add_observer(move |on: On<Reached>, bodies: Query<&Body>, told: ResMut<Told>| {
                tell(told, format!("stop {}", bodies.get(on.entity).unwrap().tile()))
            });
        self
    }

    fn told(&self) -> &[String] {
        self.app.world().resource::<Told>()
    }
}
