//! The Bevy plugin: insert a [`NavGrid`], spawn an [`Agent`], and give it a [`MoveTo`] or a
//! [`Chase`]. It needs no renderer.
//!
//! The files follow an order's way: `orders` notices it, `routes` or `packs` hands a search to
//! `searches`, `steering` turns the answer into a heading, and `movement` takes the step.

mod body;
mod components;
mod cores;
mod gatherings;
mod movement;
mod nav_grid;
mod navigator;
mod orders;
mod packs;
mod placement;
mod progress;
mod routes;
mod searches;
mod steering;
mod tables;

pub use body::Body;
pub use components::{
    Agent, AgentState, Arrived, Caught, Chase, DesiredVelocity, Failed, Failure, MoveTo,
    OwnPhysics, Urgent,
};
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
            tables::keep_prepared,
            body::place,
            orders::read,
            packs::refresh,
            routes::collect_and_request,
            searches::start_workers,
        );
        app.init_resource::<Delivery>()
            .init_resource::<Searches>()
            .init_resource::<Packs>()
            .init_resource::<gatherings::Gatherings>()
            .configure_sets(FixedUpdate, (NavSet::Plan, NavSet::Move).chain().run_if(has_grid))
            .configure_sets(
                RunFixedMainLoop,
                NavSet::Draw.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop).run_if(has_grid),
            )
            .add_systems(FixedUpdate, plan.chain().in_set(NavSet::Plan))
            .add_systems(
                FixedUpdate,
                (steering::steer, movement::step, gatherings::count, movement::announce)
                    .chain()
                    .in_set(NavSet::Move),
            )
            .add_systems(RunFixedMainLoop, body::draw.in_set(NavSet::Draw))
            .add_observer(body::introduce)
            .add_observer(components::retire)
            .add_observer(orders::replace::<MoveTo, Chase>)
            .add_observer(orders::replace::<Chase, MoveTo>);
    }
}
