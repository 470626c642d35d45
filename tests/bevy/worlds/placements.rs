//! A map on XY, on XZ, or drawn isometrically.

use super::*;

#[test]
fn agents_and_plain_targets_lie_in_any_plane_and_keep_their_heights() {
    let origin = Vec2::new(-30.0, 7.0);
    let placements = [
        (Placement::new(origin, 2.0), Vec3::new(-13.0, 2.0, 5.0)),
        (Placement::xz(origin, 2.0), Vec3::new(-13.0, 5.0, 12.0)),
        (Placement::isometric(origin, Vec2::new(4.0, 2.0)), Vec3::new(-18.0, -4.0, 5.0)),
    ];
    for (placement, end) in placements {
        let mut world = TestWorld::of(".")
            .with(NavGrid::placed(grid("....#..../....#..../........."), placement));
        let (start, goal) = (world.map().put_at(Tile::new(0, 0), 5.0), Tile::new(8, 2));
        let post = world.map().put_at(Tile::new(8, 0), -3.0);
        let post = world.app.world_mut().spawn(post.0).id();
        let agent = world.app.world_mut().spawn((Agent::default(), start, Chase::new(post))).id();
        world.run(0.5);
        let velocity = placement.velocity_to_world(world.get::<Body>(agent).velocity());
        assert!(
            world.get::<DesiredVelocity>(agent).distance(velocity) < 1e-2 && velocity != Vec2::ZERO
        );
        world.until(&[agent], AgentState::InReach, 3);
        assert_eq!(world.location(agent), at(0, 8, 0));
        world.give(agent, MoveTo(goal));
        world.run(1.0);
        assert_eq!(world.get::<Transform>(agent).translation, end);
        assert_eq!(Tile::containing(placement.locate(end)), goal);
    }
}

#[cfg(feature = "game")]
#[test]
fn the_isometric_placement_agrees_with_bevy_ecs_tilemap() {
    use bevy_ecs_tilemap::prelude::*;
    let (size, tile_size) = (TilemapSize::new(7, 4), TilemapTileSize::new(32.0, 16.0));
    let centre = |tile: Tile| {
        let (kind, anchor) =
            (TilemapType::Isometric(IsoCoordSystem::Diamond), TilemapAnchor::Center);
        let position = TilePos::new(tile.x as u32, size.y - 1 - tile.y as u32);
        position.center_in_world(&size, &tile_size.into(), &tile_size, &kind, &anchor)
    };
    let first = Tile::new(0, 0);
    let placement = Placement::isometric(Vec2::ZERO, tile_size.into())
        .with_point_at(first.centre(), centre(first));
    for tile in Grid::new(size.x, size.y).unwrap().tiles() {
        assert_eq!(
            (placement.to_world(tile.centre()), placement.tile_at(centre(tile))),
            (centre(tile), tile)
        );
    }
}

#[test]
fn a_link_takes_an_agent_to_the_height_of_its_new_floor() {
    let ground = Placement::xz(Vec2::ZERO, 1.0);
    let mut map = NavGrid::placed(grid("..."), ground);
    map.add_floor(grid("..."), ground.with_height(4.0)).unwrap();
    map.add_link(Link::two_way(at(0, 2, 0), at(1, 2, 0), 1.0)).unwrap();
    let (start, end) = (map.put_at(at(0, 0, 0), 0.5), map.put_at(at(1, 0, 0), 0.5));
    let mut world = TestWorld::of(".").with(map);
    let agent =
        world.app.world_mut().spawn((Agent::default(), start, Itinerary::to(at(1, 0, 0)))).id();
    world.run(2.0);
    assert_eq!(
        [*world.get::<Transform>(agent), end.0].map(|it| it.translation),
        [Vec3::new(0.5, 4.5, 0.5); 2]
    );
}
