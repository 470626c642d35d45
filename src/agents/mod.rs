//! The Bevy plugin: insert a [`NavGrid`], spawn an [`Agent`], and give it a [`MoveTo`] or a
//! [`Chase`]. It needs no renderer.
//!
//! The files follow an order's way: `orders` notices it and `order` holds its stages, `routes` or
//! `packs` hands a search to `searches`, `steering` turns the answer into a heading, and `movement`
//! takes the step. `edits` tells the `corridor`, `shortcuts` and `tables` what has changed.

mod body;
mod coasting;
mod columns;
mod components;
mod corridor;
mod detours;
mod edits;
mod far_fields;
mod gatherings;
mod movement;
mod nav_grid;
mod navigator;
mod near_fields;
mod openings;
mod order;
mod orders;
mod packs;
mod placement;
mod progress;
mod pursuit;
mod routes;
mod searches;
mod shared_field;
mod shortcuts;
mod steering;
mod stride;
mod tables;
mod traffic;

pub use crate::jobs::Jobs;
pub use body::Body;
pub use components::{
    Agent, AgentState, Arrived, Caught, Chase, DesiredVelocity, Failed, Failure, MoveTo,
    OwnPhysics, Side, Solid, Urgent,
};
pub use nav_grid::NavGrid;
pub use navigator::{Navigator, SearchReport};
pub use packs::Packs;
pub use placement::Placement;
pub(crate) use searches::Pending;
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
            edits::record,
            body::place,
            tables::keep_up,
            edits::remember,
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
        app.add_plugins(crate::jobs::plugin)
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
            .add_systems(FixedUpdate, plan.chain().in_set(NavSet::Plan))
            .add_systems(FixedUpdate, movement::step.in_set(NavSet::Move))
            .add_systems(FixedPostUpdate, movement::halt_if_paused)
            .add_systems(RunFixedMainLoop, body::draw.in_set(NavSet::Draw))
            .add_observer(body::introduce)
            .add_observer(retire)
            .add_observer(orders::take_move)
            .add_observer(orders::take_chase);
    }
}

/// Without its [`Agent`], an entity stays where it is and leaves the crowd.
fn retire(removed: On<Remove, Agent>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(
        AgentState,
        Body,
        Navigator,
        steering::Steering,
        DesiredVelocity,
    )>();
}
