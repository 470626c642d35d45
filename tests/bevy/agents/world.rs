//! A small headless game whose answers come late and out of order, and whose every tick is audited.

use super::{audit::Audit, reference::Reference};
use bevy::{ecs::entity_disabling::Disabled, prelude::*, time::TimeUpdateStrategy};
use orcstar::{Grid, Level, Tile, agents::*};

pub const TICKS_PER_SECOND: u32 = 64;

pub struct TestWorld {
    pub app: App,
    audit: Audit,
}

/// `ORCSTAR_SEED` picks other delays.
pub fn seed() -> u64 {
    std::env::var("ORCSTAR_SEED").map_or(1, |seed| seed.parse().unwrap())
}

pub fn shuffled(most_ticks: u32) -> Delivery {
    Delivery::Shuffled { seed: seed(), most_ticks }
}

/// A grid from rows separated by `/`, in the symbols of a level.
pub fn grid(rows: &str) -> Grid {
    let text = format!("map = '''\n{}\n'''", rows.replace('/', "\n"));
    Level::from_bytes("test.toml", text.as_bytes()).unwrap().grid().clone()
}

/// The distance from a point to the nearest blocked tile, up to 2.
pub fn clearance(grid: &Grid, point: Vec2) -> f32 {
    clearance_among(|tile| grid.is_open(tile), point)
}

fn clearance_among(is_open: impl Fn(Tile) -> bool, point: Vec2) -> f32 {
    let around = (0..25).map(|n| Tile::containing(point).offset(n % 5 - 2, n / 5 - 2));
    let distance =
        |wall: Tile| point.distance(point.clamp(wall.centre() - 0.5, wall.centre() + 0.5));
    around.filter(|&tile| !is_open(tile)).map(distance).fold(2.0, f32::min)
}

/// Asserts that no agent overlaps a wall or has lost its place. One with no room may be in the
/// tick of announcing a lost target instead.
pub fn assert_out_of_walls(world: &mut World) {
    use AgentState::*;
    let mut agents = world
        .query_filtered::<(&Agent, &Body, &AgentState, Option<&Profile>), Without<OwnPhysics>>();
    let (map, plain) = (world.resource::<NavGrid>(), Profile::default());
    for (agent, body, state, profile) in agents.iter(world) {
        if matches!(state, NoRoom | InvalidAgent | TargetLost | Crossing) {
            continue;
        }
        let (position, reference) =
            (body.position(), Reference { map, profile: profile.unwrap_or(&plain), span: 1 });
        let is_open = |tile| match profile {
            Some(_) => reference.tile_cost(body.floor().at(tile)).is_some(),
            None => map.grid_of(body.floor()).is_open(tile),
        };
        assert!(position.is_finite());
        assert!(
            clearance_among(is_open, position) > agent.radius.min(2.0) - 1e-4,
            "{state:?} in a wall at {position}"
        );
    }
}

impl TestWorld {
    pub fn new(grid: Grid) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, NavPlugin))
            .insert_resource(NavGrid::new(grid, 1.0).with_origin(Vec2::ZERO))
            .insert_resource(shuffled(8))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        let audit = Audit::new(&mut app);
        app.finish();
        app.update();
        Self { app, audit }
    }

    pub fn of(rows: &str) -> Self {
        Self::new(grid(rows))
    }

    pub fn with(mut self, resource: impl Resource) -> Self {
        self.app.insert_resource(resource);
        self
    }

    pub fn spawn(&mut self, x: i32, y: i32) -> Entity {
        self.spawn_as(Agent::default(), Tile::new(x, y).centre())
    }

    pub fn spawn_as(&mut self, agent: Agent, point: Vec2) -> Entity {
        self.app.world_mut().spawn((agent, Transform::from_xyz(point.x, -point.y, 0.0))).id()
    }

    pub fn give(&mut self, agent: Entity, order: impl Bundle) {
        self.app.world_mut().entity_mut(agent).insert(order);
    }

    pub fn enable(&mut self, entity: Entity) {
        self.app.world_mut().entity_mut(entity).remove::<Disabled>();
    }

    pub fn send(&mut self, agent: Entity, x: i32, y: i32) {
        self.give(agent, MoveTo(Tile::new(x, y)));
    }

    pub fn set(&mut self, x: i32, y: i32, cost: Option<f32>) {
        self.app.world_mut().resource_mut::<NavGrid>().set(Tile::new(x, y), cost).unwrap();
    }

    pub fn map(&mut self) -> Mut<'_, NavGrid> {
        self.app.world_mut().resource_mut()
    }

    pub fn get<T: Component>(&self, agent: Entity) -> &T {
        self.app.world().get(agent).unwrap()
    }

    pub fn position(&self, agent: Entity) -> Vec2 {
        self.get::<Body>(agent).position()
    }

    pub fn state(&self, agent: Entity) -> AgentState {
        *self.get(agent)
    }

    pub fn searches(&self) -> &Searches {
        self.app.world().resource()
    }

    pub fn tick(&mut self) {
        self.audit.is_in_real_time =
            *self.app.world().resource::<Delivery>() == Delivery::WhenReady;
        self.audit.tick(&mut self.app);
        assert_out_of_walls(self.app.world_mut());
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds * TICKS_PER_SECOND as f32) as u32).for_each(|_| self.tick());
    }

    /// Ticks until all `agents` are in `state`, and returns where the first was after each tick.
    #[track_caller]
    pub fn until(&mut self, agents: &[Entity], state: AgentState, seconds: u32) -> Vec<Vec2> {
        let mut trail = Vec::new();
        for _ in 0..seconds * TICKS_PER_SECOND {
            self.tick();
            trail.push(self.position(agents[0]));
            if agents.iter().all(|&agent| self.state(agent) == state) {
                return trail;
            }
        }
        let late = agents.iter().map(|&agent| (self.state(agent), self.position(agent)));
        let late: Vec<_> = late.filter(|(found, _)| *found != state).collect();
        panic!("{} not {state:?} after {seconds} s: {:?}", late.len(), &late[..late.len().min(8)]);
    }

    /// The least distance between any two of `agents`.
    pub fn tightest(&self, agents: &[Entity]) -> f32 {
        let points: Vec<Vec2> = agents.iter().map(|&agent| self.position(agent)).collect();
        let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.map(|(a, b)| points[a].distance(points[b])).fold(f32::INFINITY, f32::min)
    }

    /// Runs for a second, and returns the furthest that any of `agents` travelled in it.
    pub fn restlessness(&mut self, agents: &[Entity]) -> f32 {
        let mut travelled = vec![0.0; agents.len()];
        for _ in 0..TICKS_PER_SECOND {
            self.tick();
            for (total, &agent) in travelled.iter_mut().zip(agents) {
                *total += self.get::<Body>(agent).velocity().length() / TICKS_PER_SECOND as f32;
            }
        }
        travelled.into_iter().fold(0.0, f32::max)
    }
}
