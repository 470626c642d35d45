//! A level brought to life: its map, its units, and what the enemies do. The window and
//! `orcstar simulate` both run it, on nothing but the plugin's public API.
//!
//! `guards` and `interception` decide each enemy's [`Purpose`], `barricades` may put a breach ahead
//! of that, and `intent` turns the result into an order.

mod barricades;
mod guards;
mod intent;
mod interception;
mod map;
mod simulation;
mod units;

pub use barricades::{Barricade, Barricades, Refusal};
pub use guards::{Alertness, Lookout, sight_line};
pub use intent::{Grace, Intent, Purpose};
pub use map::FoundKeys;
pub use simulation::Simulation;
pub use units::{ENEMIES, Enemy, Home, Key, ORCS, Player, Selected, Treasure, scatter_enemies};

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

/// While this is true nobody moves or decides, but orders and edits still get their routes.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Frozen(pub bool);

/// Something worth showing and hearing, at a point in tiles.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Happening(pub Deed, pub Vec2);

/// What has happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// The player gave an order.
    Ordered,
    /// The player asked for what can't be done.
    Refused,
    /// An orc picked up treasure.
    Collected,
    /// An orc picked up a key.
    Unlocked,
    /// An orc went into a cave.
    Descended,
    /// An enemy saw an orc.
    Spotted,
    /// A barricade went up, or was taken back.
    Built,
    /// An enemy struck a barricade.
    Chopped,
    /// A barricade fell.
    Broken,
    /// The orcs knocked an enemy out.
    KnockedOut,
    /// An orc lost a heart.
    Hit,
    /// The level was won.
    Won,
    /// The level was lost.
    Lost,
}

/// In `PreUpdate`: brings the grid and the units in line with the [`CurrentLevel`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ApplyLevel;

/// Needs a [`CurrentLevel`].
pub fn plugin(app: &mut App) {
    let apply = (
        intent::renew_grace,
        barricades::clear,
        map::apply_level,
        units::apply_level,
        units::equip,
    );
    let decide = (
        map::pick_up_keys,
        guards::look_out,
        interception::head_off,
        barricades::choose_breaches,
        barricades::batter,
    );
    app.add_plugins(crate::agents::NavPlugin)
        .insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        .init_resource::<Grace>()
        .init_resource::<Frozen>()
        .init_resource::<FoundKeys>()
        .init_resource::<barricades::Spent>()
        .add_message::<Restart>()
        .add_message::<Happening>()
        .configure_sets(FixedUpdate, NavSet::Move.run_if(is_running))
        .add_systems(PreUpdate, apply.chain().in_set(ApplyLevel))
        .add_systems(
            FixedUpdate,
            (decide.chain(), intent::give_orders).chain().run_if(is_running).before(NavSet::Plan),
        )
        .add_observer(units::log_order)
        .add_observer(units::log_arrival)
        .add_observer(units::log_stop)
        .add_observer(units::log_failure)
        .add_observer(units::note_descent);
}

/// The run condition for whatever stands still while the world is [`Frozen`].
pub fn is_running(frozen: Res<Frozen>) -> bool {
    !frozen.0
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
