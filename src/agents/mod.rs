//! The Bevy plugin: insert a [`NavGrid`], spawn an [`Agent`], and give it a [`MoveTo`], a [`Chase`],
//! a [`Hunt`] or an [`Itinerary`]. It needs no renderer.
//!
//! The files follow an order's way: `errands` and `formations` turn the richer ones into places,
//! `orders` notices it and `order` holds its stages, `routes` or `packs` hands a search to
//! `searches`, `steering` turns the answer into a heading, `movement` takes the step, and
//! `crossings` takes a link. `edits` tells the `corridor`, `shortcuts` and `tables` what has changed.

mod body;
mod choices;
mod coasting;
mod columns;
mod components;
mod corridor;
mod crossings;
#[cfg(feature = "debug")]
mod debug;
mod detours;
mod diagnostics;
mod edits;
mod errands;
mod far_fields;
mod formations;
mod gatherings;
mod hunts;
mod itinerary;
mod layers;
#[cfg(feature = "asset")]
mod level_asset;
mod levels;
mod movement;
mod nav_grid;
mod navigator;
mod near_fields;
mod openings;
mod order;
mod orders;
mod packs;
mod placement;
mod posts;
mod progress;
mod pursuit;
mod questions;
mod ranks;
mod remedies;
mod routes;
#[cfg(feature = "serde")]
mod saved_map;
mod searches;
mod shared_field;
mod shortcuts;
mod steering;
mod stride;
mod tables;
mod targets;
mod traffic;
mod transforms;

pub use crate::{
    grid::{Floor, Link, LinkId, Location, Profile, TerrainClass},
    jobs::Jobs,
    motion::Leg,
};
pub use body::Body;
pub use components::{
    Agent, AgentState, Arrived, Caught, Chase, DesiredVelocity, Failed, Failure, LongestDetour,
    MoveTo, OwnPhysics, Side, Solid, Urgent,
};
pub use crossings::{Crossing, EnteredLink, LeftLink};
#[cfg(feature = "debug")]
pub use debug::{NavDebug, NavDebugPlugin};
pub use diagnostics::NavDiagnostics;
pub use formations::{Formation, InFormation};
pub use hunts::Hunt;
pub use itinerary::{Goal, Itinerary, Reached};
#[cfg(feature = "asset")]
pub use level_asset::{LevelApplied, LevelAsset, LevelPlugin, NavLevel};
pub use nav_grid::NavGrid;
pub use navigator::{Navigator, SearchReport};
pub use packs::Packs;
pub use placement::Placement;
pub use searches::{Delivery, Searches};

use bevy::prelude::*;

/// Finds routes for [`Agent`]s off the main thread and moves them in `FixedUpdate`. It does
/// nothing until there is a [`NavGrid`].
#[derive(Clone, Copy, Debug, Default)]
pub struct NavPlugin;

/// The plugin's steps, in order, to place your own systems against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NavSet {
    /// In `FixedUpdate`: reads orders, edits and transforms, and starts and collects searches.
    /// Give orders before it.
    Plan,
    /// In `FixedUpdate`: steers, moves, and sets [`AgentState`] and [`DesiredVelocity`]. Read
    /// them after it.
    Move,
    /// In `RunFixedMainLoop`, after the fixed steps: writes interpolated `Transform`s.
    Draw,
}

impl Plugin for NavPlugin {
    fn build(&self, app: &mut App) {
        let has_grid = resource_exists::<NavGrid>;
        let plan = (
            searches::begin_tick,
            transforms::introduce_all.run_if(resource_added::<NavGrid>),
            formations::lead,
            layers::assign,
            edits::record,
            crossings::mark,
            transforms::place,
            tables::keep_up,
            edits::remember,
            errands::decide,
            orders::read,
            traffic::survey,
            near_fields::refresh,
            far_fields::refresh,
            gatherings::count,
            shortcuts::review,
            routes::collect_and_request,
            detours::collect_and_request,
            searches::start_work,
        );
        app.add_plugins((crate::jobs::plugin, diagnostics::plugin, register_types))
            .init_resource::<posts::Posts>()
            .init_resource::<hunts::Hunts>()
            .init_resource::<Delivery>()
            .init_resource::<edits::Edits>()
            .init_resource::<tables::TableUpkeep>()
            .init_resource::<movement::HasStepped>()
            .init_resource::<Searches>()
            .init_resource::<Packs>()
            .init_resource::<traffic::Traffic>()
            .init_resource::<movement::Bodies>()
            .init_resource::<gatherings::Gatherings>()
            .configure_sets(FixedUpdate, (NavSet::Plan, NavSet::Move).chain().run_if(has_grid))
            .configure_sets(
                RunFixedMainLoop,
                NavSet::Draw.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop).run_if(has_grid),
            )
            .add_systems(FixedPreUpdate, searches::read_settings)
            .add_systems(FixedUpdate, plan.chain_ignore_deferred().in_set(NavSet::Plan))
            .add_systems(
                FixedUpdate,
                (movement::step, crossings::land, crossings::enter, hunts::choose_prey)
                    .chain_ignore_deferred()
                    .in_set(NavSet::Move),
            )
            .add_systems(FixedPostUpdate, movement::halt_if_paused)
            .add_systems(RunFixedMainLoop, transforms::draw.in_set(NavSet::Draw))
            .add_observer(transforms::introduce)
            .add_observer(retire)
            .add_observer(layers::unassign)
            .add_observer(crossings::cancel)
            .add_observer(hunts::begin)
            .add_observer(hunts::give_way)
            .add_observer(hunts::end)
            .add_observer(orders::take)
            .add_observer(orders::drop_errand);
    }
}

fn register_types(app: &mut App) {
    app.register_type::<NavGrid>()
        .register_type::<crate::Grid>()
        .register_type::<Placement>()
        .register_type::<Link>()
        .register_type::<(Agent, AgentState, Body, Navigator, DesiredVelocity, Floor, Profile)>()
        .register_type::<(MoveTo, Chase, Hunt, Itinerary, Formation, InFormation, Crossing)>()
        .register_type::<(Urgent, LongestDetour, Solid, Side, OwnPhysics)>();
}

/// Without its [`Agent`], an entity stays where it is and leaves the crowd.
fn retire(removed: On<Remove, Agent>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(
        AgentState,
        Body,
        Navigator,
        steering::Steering,
        DesiredVelocity,
        Crossing,
    )>();
}
