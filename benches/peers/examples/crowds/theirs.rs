//! A scene run by landmass, with its default options.

use super::{BODY, Footage, STEP, Scene};
use bevy::prelude::*;
use landmass::{Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, XY};
use std::{sync::Arc, time::Instant};

/// Rectangles, drawn back from the wall by a body's radius as a navigation mesh is.
fn mesh(scene: &Scene) -> NavigationMesh<XY> {
    let (size, radius) = (scene.size.as_vec2(), BODY.radius);
    let (xs, ys) = match &scene.wall {
        Some((x, gap)) => (
            vec![0.0, *x as f32 - radius, *x as f32 + 1.0 + radius, size.x],
            vec![0.0, gap.start as f32 + radius, gap.end as f32 - radius, size.y],
        ),
        None => (vec![0.0, size.x], vec![0.0, size.y]),
    };
    let side = xs.len();
    let cells = (0..side - 1).flat_map(|row| (0..side - 1).map(move |column| (column, row)));
    let open = cells.filter(|&(column, row)| column != 1 || row == 1);
    let corners = |(column, row)| [0, 1, side + 1, side].map(|n| row * side + column + n).to_vec();
    let polygons: Vec<_> = open.map(corners).collect();
    NavigationMesh {
        vertices: ys.iter().flat_map(|&y| xs.iter().map(move |&x| [x, y].into())).collect(),
        polygon_type_indices: vec![0; polygons.len()],
        polygons,
        height_mesh: None,
    }
}

pub fn run(scene: &Scene) -> (f64, Footage) {
    let mut world = Archipelago::<XY>::new(ArchipelagoOptions::from_agent_radius(BODY.radius));
    world.add_island(Island::new(default(), Arc::new(mesh(scene).validate().unwrap())));
    let create = |start: Vec2| {
        landmass::Agent::create(
            start.to_array().into(),
            default(),
            BODY.radius,
            BODY.speed,
            BODY.speed,
        )
    };
    let agents: Vec<_> = scene.bodies.iter().map(|body| world.add_agent(create(body.0))).collect();
    scene.film(|tick| {
        let began = Instant::now();
        for (&id, (_, goal)) in agents.iter().zip(&scene.bodies) {
            let (agent, goal) = (world.get_agent_mut(id).unwrap(), goal.map(|goal| goal.centre()));
            agent.current_target = Some(goal.unwrap_or(scene.target(tick)).to_array().into());
            agent.velocity = *agent.get_desired_velocity();
            agent.position += agent.velocity * STEP;
        }
        world.update(STEP);
        let position = |&id| Vec2::from(world.get_agent(id).unwrap().position.to_array());
        (began.elapsed(), agents.iter().map(position).collect())
    })
}
