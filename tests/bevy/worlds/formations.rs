//! Groups in rank and file.

use super::*;

/// Twenty in five columns, of whom every fifth is slow and stands behind.
fn company(world: &mut TestWorld, floor: u8) -> (Entity, Vec<Entity>) {
    let formation = world.app.world_mut().spawn(Formation::of_columns(5)).id();
    let members = (0..20).map(|n| {
        let (speed, rank) = if n % 4 == 0 { (2.5, 1) } else { (5.0, 0) };
        let parts = (Agent { speed, ..default() }, InFormation::new(formation).with_rank(rank));
        world.put(at(floor, 2 + n % 4, 8 + n / 4), parts)
    });
    (formation, members.collect())
}

/// How far the member that is furthest from a lattice of five by four is from it.
fn disorder(world: &TestWorld, formation: Entity, members: &[Entity]) -> f32 {
    let (middle, facing) = (world.position(formation), world.get::<Formation>(formation).facing);
    let posts = (0..20).map(|n| {
        middle + facing.rotate(Vec2::new((n / 5) as f32 - 1.5, (n % 5) as f32 - 2.0) * 1.1)
    });
    let miss = |post: Vec2| {
        members.iter().map(|&it| world.position(it).distance(post)).fold(f32::MAX, f32::min)
    };
    posts.map(miss).fold(0.0, f32::max)
}

#[test]
fn a_company_marches_in_rank_at_its_slowest_members_pace() {
    let mut world = tower(&[&open(60, 21)]);
    let (formation, members) = company(&mut world, 0);
    world.send(formation, 50, 10);
    world.run(6.0);
    for _ in 0..20 {
        world.run(0.4);
        assert!(disorder(&world, formation, &members) < 0.5);
        let speeds = members.iter().map(|&it| world.get::<Body>(it).velocity().length());
        assert!(
            speeds.clone().all(|speed| (speed - 2.5).abs() < 0.3),
            "{:?}",
            Vec::from_iter(speeds)
        );
    }
    world.until(&[&members[..], &[formation]].concat(), AgentState::Arrived, 10);
    assert!(disorder(&world, formation, &members) < 0.1 && world.restlessness(&members) == 0.0);
    assert!(members.iter().step_by(4).all(|&slow| world.position(slow).x < 49.5));
    assert_eq!(world.searches().started(), 1);
}

#[test]
fn it_files_through_a_gap_and_over_stairs_and_forms_up_again() {
    let rows =
        (0..21).map(|y| format!("{0}{1}{0}", ".".repeat(18), if y == 13 { "..." } else { "###" }));
    let mut world = tower(&[&Vec::from_iter(rows).join("/"), &open(39, 21)]);
    world.map().add_link(Link::two_way(at(0, 35, 3), at(1, 35, 3), 1.0)).unwrap();
    let (formation, members) = company(&mut world, 0);
    for goal in [at(0, 30, 10), at(1, 20, 10), at(0, 6, 6)] {
        world.give(formation, Itinerary::to(goal));
        world.tick();
        world.until(&[&members[..], &[formation]].concat(), AgentState::Arrived, 36);
        assert!(members.iter().all(|&it| world.location(it).floor == goal.floor));
        assert!(disorder(&world, formation, &members) < 0.3, "{goal}");
    }
}

#[test]
fn it_comes_to_rest_in_a_corridor_too_narrow_for_it() {
    let rows = (0..21)
        .map(|y| ".".repeat(10) + &(if (10..12).contains(&y) { "." } else { "#" }).repeat(30));
    let mut world = tower(&[&Vec::from_iter(rows).join("/")]);
    let (formation, members) = company(&mut world, 0);
    world.send(formation, 28, 10);
    world.run(25.0);
    assert!(world.restlessness(&members) == 0.0 && world.tightest(&members) > 0.55);
    assert!(members.iter().all(|&it| (world.position(it).x - 28.5).abs() < 8.0));
}

#[test]
fn a_member_with_an_order_of_its_own_comes_back_and_the_ranks_close_over_the_fallen() {
    let mut world = tower(&[&open(30, 21)]);
    let (formation, mut members) = company(&mut world, 0);
    world.send(formation, 15, 10);
    world.send(members[1], 2, 19);
    world.run(14.0);
    assert!(disorder(&world, formation, &members) < 0.3);
    members.drain(5..).for_each(|fallen| _ = world.app.world_mut().despawn(fallen));
    world.run(4.0);
    assert!(members.iter().all(|&it| (world.position(it).x - 15.5).abs() < 0.3));
    world.app.world_mut().despawn(formation);
    world.until(&members, AgentState::Idle, 1);
}

#[test]
fn it_takes_a_way_that_all_its_members_can() {
    let rows =
        (0..21).map(|y| format!("{0}{1}{0}", ".".repeat(14), if y < 4 { ".." } else { "WW" }));
    let mut world = tower(&[&Vec::from_iter(rows).join("/")]);
    let (formation, members) = company(&mut world, 0);
    let swimmer = Profile::default().allow(TerrainClass::DEEP_WATER, 1.0);
    members[1..].iter().for_each(|&member| world.give(member, swimmer.clone()));
    world.send(formation, 24, 12);
    let trail = world.until(&[&[formation], &members[..]].concat(), AgentState::Arrived, 45);
    assert!(trail.iter().any(|at| at.y < 4.0));
}

#[test]
fn one_that_is_there_before_the_map_forms_up_where_its_members_stand() {
    let mut world = tower(&[&open(30, 21)]);
    let map = world.app.world_mut().remove_resource::<NavGrid>().unwrap();
    let formation = world.app.world_mut().spawn(Formation::default()).id();
    let member = (Agent::default(), InFormation::new(formation), map.put_at(Tile::new(20, 9), 0.0));
    let member = world.app.world_mut().spawn(member).id();
    world.app.update();
    let mut world = world.with(map);
    world.run(2.0);
    assert_eq!(world.location(member), at(0, 20, 9));
}

#[test]
fn it_goes_back_to_members_who_cannot_follow_it_and_fails() {
    let mut world = tower(&[&open(20, 21), &open(20, 21)]);
    let stairs = world.map().add_link(Link::two_way(at(0, 15, 10), at(1, 15, 10), 0.0)).unwrap();
    let (formation, members) = company(&mut world, 0);
    world.give(formation, Itinerary::to(at(1, 5, 10)));
    world.until(&[formation], AgentState::Crossing, 9);
    world.map().remove_link(stairs);
    world.until(&[formation], AgentState::Unreachable, 12);
    world.until(&members, AgentState::Arrived, 9);
    assert_eq!(world.location(formation), at(0, 5, 10));
}
