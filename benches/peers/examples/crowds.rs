//! A tick of a crowd on open ground: our whole plugin beside landmass.
//!
//! `cargo run --release --manifest-path benches/peers/Cargo.toml --features crowds --example crowds`

use bevy::{prelude::*, time::TimeUpdateStrategy};
use landmass::{Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, XY};
use orcstar::prelude::*;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

const SIDE: f32 = 512.0;
const TICKS: usize = 120;
const STEP: f32 = 1.0 / 60.0;
const CHASER: Agent = Agent { speed: 3.6, radius: 0.35 };

/// Chasers in a square around their target, which may run.
struct Scene {
    starts: Vec<Vec2>,
    target_speed: f32,
}

impl Scene {
    fn target(&self, tick: usize) -> Vec2 {
        Vec2::splat(SIDE / 2.0) + Vec2::X * self.target_speed * STEP * tick as f32
    }

    /// The median tick in milliseconds, and the mean distance from where each chaser started.
    fn summarise(&self, mut times: Vec<Duration>, ends: impl Iterator<Item = Vec2>) -> (f64, f32) {
        times.sort_unstable();
        let moved: f32 = ends.zip(&self.starts).map(|(end, start)| end.distance(*start)).sum();
        (times[TICKS / 2].as_secs_f64() * 1e3, moved / self.starts.len() as f32)
    }
}

fn main() {
    println!(
        "| agents | tiles apart | target | landmass ms | orcstar ms | ratio | tiles moved: landmass, orcstar |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (columns, spacing, target_speed) in
        [(32, 2.0, 0.0), (100, 2.0, 0.0), (100, 2.0, 4.5), (100, 0.8, 0.0), (100, 0.8, 4.5)]
    {
        let place = |n: i32| {
            (Vec2::new((n % columns) as f32, (n / columns) as f32) - (columns - 1) as f32 / 2.0)
                * spacing
                + SIDE / 2.0
        };
        let scene = Scene { starts: (0..columns * columns).map(place).collect(), target_speed };
        let ((theirs, they_moved), (ours, we_moved)) =
            (with_landmass(&scene), with_orcstar(&scene));
        let target = if target_speed > 0.0 { "moving" } else { "still" };
        println!(
            "| {} | {spacing} | {target} | {theirs:.1} | {ours:.2} | {:.0}× | {they_moved:.1}, {we_moved:.1} |",
            scene.starts.len(),
            theirs / ours
        );
    }
}

/// Its time includes every wait for a flow field.
fn with_orcstar(scene: &Scene) -> (f64, f32) {
    let map = NavGrid::new(Grid::new(SIDE as u32, SIDE as u32).unwrap(), 1.0);
    let place = |point| Transform::from_translation(map.to_world(point).extend(0.0));
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, NavPlugin))
        .insert_resource(map.clone())
        .insert_resource(Delivery::AfterTicks(1))
        .insert_resource(Time::<Fixed>::from_seconds(STEP.into()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    app.update();
    let target = app.world_mut().spawn(place(scene.target(0))).id();
    let bodies = scene.starts.iter().map(|&start| (CHASER, place(start), Chase::new(target)));
    let chasers: Vec<Entity> = app.world_mut().spawn_batch(bodies).collect();
    let times = (0..TICKS).map(|tick| {
        app.world_mut().entity_mut(target).insert(place(scene.target(tick)));
        let began = Instant::now();
        app.update();
        began.elapsed()
    });
    let times = times.collect();
    scene.summarise(
        times,
        chasers.iter().map(|&chaser| app.world().get::<Body>(chaser).unwrap().position()),
    )
}

fn with_landmass(scene: &Scene) -> (f64, f32) {
    let mut world = Archipelago::<XY>::new(ArchipelagoOptions::from_agent_radius(CHASER.radius));
    let ground = NavigationMesh::<XY> {
        vertices: [[0.0, 0.0], [SIDE, 0.0], [SIDE, SIDE], [0.0, SIDE]].map(Into::into).to_vec(),
        polygons: vec![(0..4).collect()],
        polygon_type_indices: vec![0],
        height_mesh: None,
    };
    world.add_island(Island::new(default(), Arc::new(ground.validate().unwrap())));
    let body = |start: &Vec2| {
        landmass::Agent::create(
            start.to_array().into(),
            default(),
            CHASER.radius,
            CHASER.speed,
            CHASER.speed,
        )
    };
    let chasers: Vec<_> = scene.starts.iter().map(|start| world.add_agent(body(start))).collect();
    let times = (0..TICKS).map(|tick| {
        let began = Instant::now();
        for &id in &chasers {
            let chaser = world.get_agent_mut(id).unwrap();
            chaser.current_target = Some(scene.target(tick).to_array().into());
            chaser.velocity = *chaser.get_desired_velocity();
            chaser.position += chaser.velocity * STEP;
        }
        world.update(STEP);
        began.elapsed()
    });
    let times = times.collect();
    scene.summarise(
        times,
        chasers.iter().map(|&id| world.get_agent(id).unwrap().position.to_array().into()),
    )
}
