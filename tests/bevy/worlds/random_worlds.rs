//! Random floors, links, classes, profiles and sizes, held against a plain Dijkstra.

use super::*;
use crate::agents::{
    reference::{Reference, assert_same_cost},
    world::seed,
};
use fastrand::Rng;

fn anywhere(rng: &mut Rng, map: &NavGrid) -> Location {
    let floor = Floor(rng.u8(..map.floors().count() as u8));
    let grid = map.grid_of(floor);
    floor.at(Tile::new(
        rng.i32(..).rem_euclid(grid.width() as i32),
        rng.i32(..).rem_euclid(grid.height() as i32),
    ))
}

fn edit(rng: &mut Rng, map: &mut NavGrid) {
    let (place, class) = (anywhere(rng, map), TerrainClass(rng.u8(..3)));
    let cost = [None, None, Some(1.0), Some(0.5), Some(3.0)][rng.usize(..5)];
    let links = Vec::from_iter(map.links().map(|link| link.0));
    match rng.u8(..8) {
        0 => {
            let mut link =
                Link::one_way(place, anywhere(rng, map), [0.0, 1.0, 6.5][rng.usize(..3)]);
            (link.is_two_way, link.class) = (rng.bool(), (rng.u8(..4) == 0).then_some(class));
            map.add_link(link).unwrap();
        }
        1 if links.len() > 5 => _ = map.remove_link(links[rng.usize(..links.len())]),
        1..4 => map.set_terrain(place, class, cost).unwrap(),
        _ => map.set(place, cost).unwrap(),
    }
}

fn random_world(rng: &mut Rng) -> TestWorld {
    let floor = |rng: &mut Rng| {
        let (walls, wall) = (rng.f32() * 0.25, rng.i32(0..40));
        let (width, height) = (rng.u32(6..22), rng.u32(6..16));
        Grid::from_fn(width, height, |tile| (rng.f32() > walls && tile.x != wall).then_some(1.0))
            .unwrap()
    };
    let mut world = TestWorld::new(floor(rng));
    for _ in 0..rng.u8(..3) {
        world.map().add_floor(floor(rng), Placement::new(Vec2::ZERO, 1.0)).unwrap();
    }
    (0..rng.u8(10..90)).for_each(|_| edit(rng, &mut world.map()));
    world
}

fn random_mover(rng: &mut Rng) -> (Agent, Profile) {
    let profile = match rng.u8(..4) {
        0 => Profile::default(),
        1 => Profile::default().allow(TerrainClass(0), 0.25).forbid(TerrainClass(1)),
        2 => Profile::default().allow(TerrainClass(1), 2.0).allow(TerrainClass::WALL, 9.0),
        _ => Profile::nowhere().allow(TerrainClass::GROUND, 1.0).allow(TerrainClass(2), 1.0),
    };
    (Agent { speed: 9.0, radius: if rng.u8(..4) == 0 { 0.8 } else { 0.35 } }, profile)
}

#[test]
fn routes_ranges_and_fields_cost_what_dijkstra_says() {
    let (rng, mut linked) = (&mut Rng::with_seed(seed()), 0);
    for _ in 0..60 {
        let (mut world, (agent, profile)) = (random_world(rng), random_mover(rng));
        let (home, target) = (anywhere(rng, &world.map()), anywhere(rng, &world.map()));
        let place = world.map().put_at(target, 0.0);
        let prey = world.app.world_mut().spawn(place).id();
        // They keep their kind in use, so that it gets tables, and ask for a field.
        (0..16).for_each(|_| {
            _ = world.put(home, (Agent { speed: 0.0, ..agent }, profile.clone(), Chase::new(prey)))
        });
        for round in 0..3 {
            world.run(0.3);
            let map = world.map().clone();
            let (seen, span) = (map.seen_by(&profile), (2.0 * agent.radius).ceil() as i32);
            let reference = Reference { map: &map, profile: &profile, span };
            for _ in 0..12 {
                let (from, to) = (anywhere(rng, &map), anywhere(rng, &map));
                // In the middle of a tile, a wide body is on that tile's block unless a wall shifts it.
                let radius = if span == 1 { 0.0 } else { 1.0 };
                if !seen.grid_of(from.floor).is_clear(
                    from.tile.centre(),
                    from.tile.centre(),
                    radius,
                ) {
                    continue;
                }
                let (body, costs) = (Body::at(from, agent.radius), reference.costs_from(from));
                let legs = seen.preview_legs(body, to);
                let cheapest = reference.cost_between((from.floor, from.tile.centre()), to);
                assert_same_cost(
                    legs.as_ref().map(|legs| legs.iter().map(|leg| leg.cost).sum()),
                    cheapest,
                );
                assert_eq!(seen.can_reach(body, to), cheapest.is_some());
                linked += usize::from(legs.is_some_and(|legs| legs.len() > 1));

                let range = seen.within(body, 7.0);
                assert_eq!(range.len(), costs.values().filter(|&&cost| cost <= 7.0 + 1e-6).count());
                range
                    .iter()
                    .for_each(|(at, cost)| assert_same_cost(Some(*cost), costs.get(at).copied()));

                // Later fields have tolls, for the heap that the chasers make.
                let packs = world.app.world().resource::<Packs>();
                let flow = packs
                    .fields()
                    .filter(|it| it.floor() == from.floor)
                    .find_map(|it| it.at(from.tile));
                if let Some(flow) = flow.filter(|_| round == 0 && span == 1) {
                    let cheapest = reference.cost_between((from.floor, from.tile.centre()), target);
                    assert_same_cost((!flow.cut_off).then_some(flow.cost.into()), cheapest);
                }
            }
            (0..5).for_each(|_| edit(rng, &mut world.map()));
        }
    }
    assert!(linked > 100, "{linked}");
}

#[test]
fn under_edits_everyone_ends_at_its_goal_or_truly_cut_off_from_it() {
    let rng = &mut Rng::with_seed(seed());
    for round in 0..30 {
        let mut world = random_world(rng);
        let agents = Vec::from_iter((0..6).map(|_| {
            let (from, goal) = (anywhere(rng, &world.map()), anywhere(rng, &world.map()));
            let (agent, profile) = random_mover(rng);
            (world.put(from, (agent, profile, Itinerary::to(goal))), goal)
        }));
        for _ in 0..150 {
            edit(rng, &mut world.map());
            if rng.u8(..30) == 0 {
                world.give(agents[rng.usize(..6)].0, random_mover(rng));
            }
            world.tick();
        }
        world.run(25.0);
        for (agent, goal) in agents {
            let (map, body, state) =
                (world.map().clone(), *world.get::<Body>(agent), world.state(agent));
            let span = (2.0 * world.get::<Agent>(agent).radius).ceil() as i32;
            let reference = Reference { map: &map, profile: world.get(agent), span };
            let cost = reference.cost_between((body.floor(), body.position()), goal);
            let is_over = world.app.world().get::<Itinerary>(agent).is_none();
            let is_stopped = matches!(state, AgentState::Unreachable | AgentState::NoRoom);
            assert!(
                is_over || (is_stopped && cost.is_none()),
                "{round}: {state:?} at {} of {:?}, span {span}, {cost:?} from {goal}",
                body.position(),
                body.floor()
            );
        }
    }
}

#[test]
fn the_nearest_of_many_goals_is_the_one_that_dijkstra_finds() {
    let (rng, mut found) = (&mut Rng::with_seed(seed()), 0);
    for _ in 0..80 {
        let (mut world, (_, profile)) = (random_world(rng), random_mover(rng));
        let map = world.map().clone();
        let (home, goals) = (anywhere(rng, &map), [(); 5].map(|()| anywhere(rng, &map)));
        let order = Itinerary::to(Goal::nearest(goals));
        let agent = world.put(home, (Agent { speed: 0.0, ..default() }, profile.clone(), order));
        world.run(0.4);
        let costs = Reference { map: &map, profile: &profile, span: 1 }.costs_from(home);
        if let Some(least) =
            goals.iter().filter_map(|goal| costs.get(goal)).copied().reduce(f64::min)
        {
            assert_same_cost(
                world.get::<Navigator>(agent).last_search().map(|it| it.cost),
                Some(least),
            );
            found += 1;
        }
    }
    assert!(found > 40);
}

/// Gives random orders of every kind while the map is edited and agents come and go. Returns where
/// they all end.
fn random_play(seed: u64) -> Vec<Vec2> {
    let rng = &mut Rng::with_seed(seed);
    let mut world = random_world(rng);
    let formation = world.app.world_mut().spawn(Formation::default()).id();
    let mut agents = Vec::new();
    for tick in 0..1500 {
        let map = world.map().clone();
        if agents.len() < 24 {
            agents.push(world.put(anywhere(rng, &map), random_mover(rng)));
        }
        let [one, other] = [(); 2].map(|()| agents[rng.usize(..agents.len())]);
        let (place, mover) = (anywhere(rng, &map), if rng.u8(..9) == 0 { formation } else { one });
        let goals = [
            place.into(),
            Goal::beside(place),
            Goal::Point(place.floor, place.tile.centre() + 0.3),
            Goal::BesideEntity(other),
        ];
        match rng.u8(..60) {
            0..3 => world.give(mover, Itinerary::to(goals[rng.usize(..4)].clone())),
            3 => world.give(mover, Itinerary::to(Goal::nearest(goals)).then(Goal::Wait(0.2))),
            4 => world.give(mover, Itinerary::patrol(goals)),
            5 => world.give(mover, Itinerary::flee(other, 5.0)),
            6 => world.give(mover, Itinerary::wander(place, 4.0)),
            7 => world.give(mover, Chase::new(other)),
            8 if tick % 8 == 0 => agents.iter().for_each(|&it| world.give(it, Chase::new(other))),
            9 => {
                _ = world
                    .app
                    .world_mut()
                    .entity_mut(one)
                    .remove::<(Itinerary, Chase)>()
                    .insert(InFormation::new(formation))
            }
            10 => world.give(one, random_mover(rng)),
            11 => world.give(one, map.put_at(place, 0.0)),
            12 => world.give(one, (Solid, Side(rng.u8(..2)))),
            13 => _ = world.app.world_mut().despawn(agents.swap_remove(rng.usize(..agents.len()))),
            14..20 => edit(rng, &mut world.map()),
            _ => {}
        }
        world.tick();
    }
    agents.iter().map(|&agent| world.position(agent)).collect()
}

#[test]
fn any_mix_of_orders_passes_the_audit_and_replays_exactly() {
    for seed in 100 * seed()..100 * seed() + 5 {
        assert_eq!(random_play(seed), random_play(seed));
    }
}
