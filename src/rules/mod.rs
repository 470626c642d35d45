//! A level brought to life: its units, and the enemies' hunt. The window and `orcstar simulate`
//! both run it, on nothing but the plugin's public API.

mod hunt;
mod simulation;
mod units;

pub use hunt::Grace;
pub use simulation::Simulation;
pub use units::{Enemy, Home, Player, Selected, Treasure, scatter_enemies};

use crate::{
    agents::{NavSet, Placement},
    level::Level,
};
use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};

/// World units to a tile: one for each pixel of the art.
pub const TILE: f32 = 16.0;
/// Where every level lies in the world.
pub const PLACEMENT: Placement = Placement::new(Vec2::ZERO, TILE);
/// Fixed steps in a second.
pub const TICK_RATE: f64 = 60.0;

/// The level being played. Assign to it to edit the running game: units keep their places.
#[derive(Resource, Clone, Debug, Deref)]
pub struct CurrentLevel(pub Level);

/// Starts the current level afresh.
#[derive(Message, Clone, Copy, Debug)]
pub struct Restart;

/// In `PreUpdate`: brings the grid and the units in line with the [`CurrentLevel`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ApplyLevel;

/// In `FixedUpdate`: gives the enemies their orders.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hunt;

/// Needs a [`CurrentLevel`].
pub fn plugin(app: &mut App) {
    app.add_plugins(crate::agents::NavPlugin)
        .insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        .init_resource::<Grace>()
        .add_message::<Restart>()
        .add_systems(PreUpdate, (hunt::renew_grace, units::apply_level).chain().in_set(ApplyLevel))
        .add_systems(FixedUpdate, hunt::choose_prey.in_set(Hunt).before(NavSet::Plan))
        .add_observer(units::log_order)
        .add_observer(units::log_arrival)
        .add_observer(units::log_stop)
        .add_observer(units::log_failure);
}

/// Our systems are many and small, so handing them to other threads costs more than it saves.
pub fn run_systems_in_turn(app: &mut App) {
    for world in app.sub_apps_mut().iter_mut().map(SubApp::world_mut) {
        for (_, schedule) in world
            .get_resource_mut::<Schedules>()
            .into_iter()
            .flat_map(|all| all.into_inner().iter_mut())
        {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}
