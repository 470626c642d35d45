//! The rules with no window, stepped one tick at a time.

use super::{CurrentLevel, Grace, Player, scatter_enemies};
use crate::{
    agents::{Delivery, MoveTo, NavGrid, Searches},
    grid::Tile,
    level::Level,
};
use bevy::platform::time::Instant;
use bevy::{app::Plugins, prelude::*, time::TimeUpdateStrategy};
use std::time::Duration;

/// A level in which the hunt starts at once, nobody is hurt, and the same calls give the same run.
pub struct Simulation {
    /// The app that runs it.
    pub app: App,
}

impl Simulation {
    /// Spawns the level's units in an app that also has `plugins`.
    pub fn new<M>(level: Level, plugins: impl Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, super::plugin, plugins))
            .insert_resource(CurrentLevel(level))
            .insert_resource(Grace(Timer::default()))
            .insert_resource(Delivery::AfterTicks(1))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.finish();
        super::run_systems_in_turn(&mut app);
        // The first update spawns, and takes no step.
        app.update();
        Self { app }
    }

    /// Adds enemies where they can reach the orcs.
    pub fn add_chasers(&mut self, count: usize, seed: u64) {
        let world = self.app.world_mut();
        let grid = world.resource::<NavGrid>().clone();
        let mut orcs = world.query_filtered::<&Transform, With<Player>>();
        let orcs: Vec<Tile> =
            orcs.iter(world).map(|at| grid.tile_at(at.translation.xy())).collect();
        scatter_enemies(
            &mut world.commands(),
            &grid,
            &orcs,
            count,
            &mut fastrand::Rng::with_seed(seed),
        );
        world.flush();
    }

    /// Orders all the player's orcs to a tile.
    pub fn order_orcs(&mut self, goal: Tile) {
        let world = self.app.world_mut();
        let mut orcs = world.query_filtered::<Entity, With<Player>>();
        let orders: Vec<_> = orcs.iter(world).map(|orc| (orc, MoveTo(goal))).collect();
        world.insert_batch(orders);
    }

    /// Takes one step, and returns its time less any wait for searches.
    pub fn tick(&mut self) -> Duration {
        let waited = |app: &App| app.world().resource::<Searches>().waited();
        let (before, began) = (waited(&self.app), Instant::now());
        self.app.update();
        began.elapsed().saturating_sub(waited(&self.app) - before)
    }
}
