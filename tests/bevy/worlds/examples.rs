//! The scenes of the three larger examples, with no window.

#![expect(dead_code, reason = "only the examples' drawing reads some of it")]

#[path = "../../../examples/armies/scene.rs"]
mod armies;
#[path = "../../../examples/colony/scene.rs"]
mod colony;
#[path = "../../../examples/isometric/scene.rs"]
mod isometric;

use crate::agents::{
    reference::{Reference, assert_same_cost},
    world::assert_out_of_walls,
};
use bevy::{ecs::entity::EntityHashMap, prelude::*, time::TimeUpdateStrategy};
use orcstar::prelude::*;

/// Plays a scene, and holds each route against a plain Dijkstra. Returns how many there were, and
/// how many of them took a link.
fn play(scene: fn(&mut App), seconds: u32, mut watch: impl FnMut(&mut World)) -> (App, [u32; 2]) {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, NavPlugin, scene))
        .insert_resource(Delivery::AfterTicks(1))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.update();
    // An answer that comes in this tick was asked for with the bodies of two ticks ago.
    let mut past: [(u64, EntityHashMap<(Body, Option<SearchReport>)>); 2] = default();
    let mut routes = [0; 2];
    for _ in 0..seconds * 64 {
        app.update();
        let world = app.world_mut();
        // A wall that goes up on arrival moves those beside it in the next tick.
        if world.resource::<NavGrid>().revision() == past[1].0 {
            assert_out_of_walls(world);
        }
        watch(world);
        let mut agents = world.query::<(Entity, &Agent, &Body, &Navigator, Option<&Profile>)>();
        let (map, plain) = (world.resource::<NavGrid>(), Profile::default());
        for (entity, agent, _, navigator, profile) in agents.iter(world) {
            let [Some((start, _)), Some((_, known))] = [0, 1].map(|n| past[n].1.get(&entity))
            else {
                continue;
            };
            let report = navigator
                .last_search()
                .filter(|it| Some(*it) != *known && past[0].0 == map.revision());
            let end =
                navigator.legs().last().and_then(|(floor, points)| Some((floor, *points.last()?)));
            if let Some((report, end)) = report.zip(end) {
                let span = (2.0 * agent.radius).ceil() as i32;
                let reference = Reference { map, profile: profile.unwrap_or(&plain), span };
                let ends =
                    [(start.floor(), start.position()), end].map(|it| reference.block(it.0, it.1));
                // A wall may have just gone up on it.
                let [Some(from), Some(to)] = ends else { continue };
                assert_same_cost(Some(report.cost), reference.costs_from(from).get(&to).copied());
                routes = [routes[0] + 1, routes[1] + u32::from(navigator.legs().count() > 1)];
            }
        }
        let now = agents.iter(world).map(|it| (it.0, (*it.2, it.3.last_search())));
        past = [std::mem::take(&mut past[1]), (map.revision(), now.collect())];
    }
    (app, routes)
}

fn bodies<T: Component>(world: &mut World) -> Vec<Body> {
    world.query_filtered::<&Body, With<T>>().iter(world).copied().collect()
}

#[test]
fn the_colony_builds_all_its_walls_and_no_knight_gets_into_its_hall() {
    let (mut app, routes) = play(colony::plugin, 75, |world| {
        let hall = Rect::new(3.0, 3.0, 12.0, 9.0);
        assert!(bodies::<colony::Knight>(world).iter().all(|it| !hall.contains(it.position())));
    });
    let world = app.world_mut();
    assert_eq!(world.query::<&colony::Blueprint>().iter(world).count(), 0);
    let map = world.resource::<NavGrid>();
    let walls = (10..16).flat_map(|x| (13..18).map(move |y| Tile::new(x, y)));
    assert_eq!(walls.filter(|&tile| !map.grid().is_open(tile)).count(), 17);
    assert!(routes[0] > 60 && routes[1] > 30, "{routes:?}");
}

#[test]
fn the_bridge_is_held_until_its_guards_fall_and_the_orcs_then_form_up_beyond_it() {
    let (mut app, routes) = play(armies::plugin, 90, |world| {
        let mut units = world.query::<(&armies::Arm, &Side, &Body)>();
        let is_held = units.iter(world).filter(|it| *it.0 == armies::Arm::Guard).count() == 2;
        let has_passed = |(arm, side, body): (&armies::Arm, &Side, &Body)| {
            *side == armies::ORCS && *arm != armies::Arm::Boat && body.position().x > 26.5
        };
        assert!(!(is_held && units.iter(world).any(has_passed)));
    });
    let world = app.world_mut();
    let mut soldiers = world.query_filtered::<(&Side, &Body, &AgentState), With<InFormation>>();
    assert!(soldiers.iter(world).count() > 5 && routes[0] > 50, "{routes:?}");
    for (&side, body, &state) in soldiers.iter(world) {
        let is_there =
            armies::MARCHES.iter().any(|it| it.1.centre().distance(body.position()) < 3.5);
        assert!(
            side == armies::ORCS && is_there && state == AgentState::Arrived,
            "{side:?}, {state:?} at {}",
            body.position()
        );
    }
}

#[test]
fn the_hero_tours_the_island_by_the_leap_and_puts_knights_to_flight() {
    let (mut has_fled, mut has_leapt) = (false, false);
    let (mut app, routes) = play(isometric::plugin, 26, |world| {
        has_leapt |= world.query::<(&isometric::Hero, &Crossing)>().iter(world).next().is_some();
        let mut orders = world.query::<&Itinerary>();
        has_fled |=
            orders.iter(world).any(|it| matches!(it.stops.front(), Some(Goal::AwayFrom(..))));
    });
    assert_eq!(bodies::<isometric::Hero>(app.world_mut())[0].tile(), Tile::new(6, 10));
    assert!(has_fled && has_leapt && routes[0] > 15, "{has_fled}, {has_leapt}, {routes:?}");
}
