//! A scene run by our plugin. Its time includes every wait for a search.

use super::{BODY, Footage, STEP, Scene};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use orcstar::prelude::*;
use std::time::Instant;

pub fn run(scene: &Scene) -> (f64, Footage) {
    let is_wall = |tile: Tile| {
        scene.wall.as_ref().is_some_and(|(x, gap)| tile.x == *x && !gap.contains(&tile.y))
    };
    let grid = Grid::from_fn(scene.size.x, scene.size.y, |tile| (!is_wall(tile)).then_some(1.0));
    let map = NavGrid::new(grid.unwrap(), 1.0);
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
    let spawn = |&(start, goal): &(Vec2, Option<Tile>)| {
        let mut agent = app.world_mut().spawn((BODY, place(start)));
        match goal {
            Some(goal) => agent.insert(MoveTo(goal)).id(),
            None => agent.insert(Chase::new(target)).id(),
        }
    };
    let agents: Vec<Entity> = scene.bodies.iter().map(spawn).collect();
    scene.film(|tick| {
        app.world_mut().entity_mut(target).insert(place(scene.target(tick)));
        let began = Instant::now();
        app.update();
        let position = |&agent: &Entity| app.world().get::<Body>(agent).unwrap().position();
        (began.elapsed(), agents.iter().map(position).collect())
    })
}
