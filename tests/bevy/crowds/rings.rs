//! Chasers close the ring around their target, and rest.

use super::scene::{KNIGHT, block, film, level, walled};
use bevy::prelude::*;
use orcstar::{
    Level, Tile,
    agents::*,
    rules::{Enemy, Simulation},
};
use std::f32::consts::{PI, TAU};

/// The widest angle, in degrees, in which the target sees none of the bodies.
fn widest_gap(target: Vec2, bodies: &[Vec2]) -> f32 {
    let mut angles: Vec<f32> = bodies.iter().map(|at| (*at - target).to_angle()).collect();
    angles.sort_by(f32::total_cmp);
    angles.push(angles[0] + TAU);
    angles.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max).to_degrees()
}

#[test]
fn the_ring_is_closed_at_any_reach_and_any_size() {
    for (radius, reach, count) in
        [(0.35, 0.05, 50), (4.0, 0.05, 80), (0.85, 0.05, 40), (0.35, 3.0, 70)]
    {
        let mut world = walled(60, 40, |_, _| false);
        let middle = Tile::new(40, 20).centre();
        let target = world.spawn_as(Agent { radius, ..default() }, middle);
        world.give(target, Solid);
        let chasers = block(&mut world, (8, 15), count / 10, count);
        chasers.iter().for_each(|&chaser| world.give(chaser, (KNIGHT, Chase { target, reach })));
        let footage = film(&mut world, &chasers, 26);

        let furthest = radius.min(3.98) + KNIGHT.radius + reach;
        let places = (PI / (KNIGHT.radius / furthest).asin()).floor();
        let filled =
            footage.last().iter().filter(|at| at.distance(middle) < furthest + 0.02).count();
        assert!(filled as f32 >= 0.9 * places, "{radius}, {reach}: {filled} of {places}");
        let gap = widest_gap(middle, footage.last());
        assert!(gap < 45.0 && footage.seconds_to_rest().is_some(), "{radius}, {reach}: {gap}°");
    }
}

#[test]
fn knights_and_ogres_come_to_rest_apart() {
    for name in ["knights-and-ogres", "ogres-in-a-corridor"] {
        let (mut world, orcs, enemies) = level(name);
        world.give(orcs[0], Solid);
        enemies.iter().for_each(|&enemy| world.give(enemy, Chase::new(orcs[0])));
        let footage = film(&mut world, &enemies, 36);
        let prey = world.position(orcs[0]);
        let come_up = footage.seconds_until(|_, at| at.distance(prey) < 7.0).unwrap();
        let rest = footage.seconds_to_rest().unwrap();
        assert!(rest < come_up + 10.0, "{name}: {come_up}, {rest}");
        assert!(
            footage.overlap(footage.last()) < 0.15 && footage.reversals_a_second() < 1.0,
            "{name}"
        );
    }
}

#[test]
fn two_hundred_more_chasers_come_to_rest_on_the_games_levels() {
    for name in ["01-camp", "05-ogre", "07-hunt"] {
        let path = format!("{}/tests/core/released/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let mut simulation = Simulation::new(Level::load(path).unwrap(), ());
        simulation.add_chasers(200, 0);
        (0..45 * 60).for_each(|_| _ = simulation.tick());
        let mut enemies = simulation.app.world_mut().query_filtered::<&Body, With<Enemy>>();
        for _ in 0..60 {
            simulation.tick();
            let mut speeds =
                enemies.iter(simulation.app.world()).map(|body| body.velocity().length());
            assert_eq!(speeds.find(|&speed| speed > 0.0), None, "{name}");
        }
    }
}
