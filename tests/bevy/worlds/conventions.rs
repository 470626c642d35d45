//! What Bevy's own tools expect: reflection, saving, diagnostics and assets.

use super::*;
use bevy::diagnostic::DiagnosticsStore;

#[test]
fn tiles_convert_to_and_from_bevys_vectors() {
    assert_eq!(IVec2::from(Tile::from(IVec2::new(-3, 2))), IVec2::new(-3, 2));
    assert_eq!(UVec2::try_from(Tile::from(UVec2::new(3, 2))), Ok(UVec2::new(3, 2)));
    assert!(UVec2::try_from(Tile::new(-1, 0)).is_err() && Tile::from(UVec2::MAX).x > 0);
}

#[test]
fn counters_go_to_the_diagnostics() {
    let mut world = tower(&["........"]);
    (0..3).for_each(|x| _ = world.put(at(0, x, 0), MoveTo(Tile::new(7, 0))));
    world.tick();
    let store = world.app.world().resource::<DiagnosticsStore>();
    let value = |path| store.get(&path).unwrap().value();
    assert_eq!(
        [NavDiagnostics::AGENTS, NavDiagnostics::SEARCHES].map(value),
        [Some(3.0), Some(3.0 * 64.0)]
    );
}

#[cfg(all(feature = "serde", feature = "cli"))]
mod saving {
    use super::*;
    use bevy::{
        ecs::{entity::EntityHashMap, relationship::RelationshipHookMode},
        reflect::serde::{ReflectDeserializer, ReflectSerializer},
    };
    use serde::de::DeserializeSeed;

    /// Takes every reflected component of some entities, and the map, through text to a new world.
    fn reload(old: &mut TestWorld, entities: &[Entity]) -> (TestWorld, Vec<Entity>) {
        let mut new = TestWorld::of(".");
        new.app.register_type::<Transform>().world_mut().spawn_batch([(); 9]).count();
        let registry = new.app.world().resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        let through_text = |value: &dyn Reflect| {
            let text = serde_json::to_string(&ReflectSerializer::new(value, &registry)).unwrap();
            ReflectDeserializer::new(&registry)
                .deserialize(&mut serde_json::Deserializer::from_str(&text))
                .unwrap()
        };
        new.app.insert_resource(NavGrid::from_reflect(&*through_text(&*old.map())).unwrap());
        let copies: Vec<_> =
            entities.iter().map(|_| new.app.world_mut().spawn_empty().id()).collect();
        let mut mapper: EntityHashMap<Entity> =
            entities.iter().copied().zip(copies.clone()).collect();
        for (&entity, &copy) in entities.iter().zip(&copies) {
            let mut types = Vec::from_iter(registry.iter_with_data::<ReflectComponent>());
            types.sort_by_key(|(kind, _)| kind.type_info().type_path());
            for (_, kind) in types {
                if let Some(value) = kind.reflect(old.app.world().entity(entity)) {
                    let (copy, mode) =
                        (&mut new.app.world_mut().entity_mut(copy), RelationshipHookMode::Skip);
                    kind.apply_or_insert_mapped(
                        copy,
                        &*through_text(value),
                        &registry,
                        &mut mapper,
                        mode,
                    );
                }
            }
        }
        (new, copies)
    }

    #[test]
    fn a_game_that_is_saved_at_any_moment_of_a_walk_carries_on_when_loaded() {
        for seconds in [0.0, 0.7, 2.6, 3.4, 5.0] {
            let mut world = tower(&["......W......./......W......./......W.......", &open(14, 3)]);
            world.map().add_link(Link::two_way(at(0, 9, 1), at(1, 9, 1), 5.0)).unwrap();
            let swimmer = Profile::default().allow(TerrainClass::DEEP_WATER, 2.0);
            let chest = world.put(at(1, 1, 1), (Solid, Side(2)));
            let tour = Itinerary::to(at(0, 3, 0)).then(Goal::nearest([Goal::BesideEntity(chest)]));
            let hero = world.put(at(0, 0, 0), (swimmer.clone(), tour));
            let dog = world.put(at(0, 0, 2), (swimmer, Chase::new(hero)));
            let formation =
                world.app.world_mut().spawn((Formation::default(), MoveTo(Tile::new(12, 1)))).id();
            let guard = world.put(at(1, 13, 2), InFormation::new(formation));
            world.run(seconds);

            let (mut loaded, copies) = reload(&mut world, &[chest, hero, dog, formation, guard]);
            loaded.run(9.0 - seconds);
            assert_eq!(loaded.location(copies[1]), at(1, 2, 1), "{seconds}");
            assert_eq!(loaded.location(copies[4]), at(0, 12, 1), "{seconds}");
            let states = [1, 2, 4].map(|n| loaded.state(copies[n]));
            assert_eq!(
                states,
                [AgentState::Arrived, AgentState::InReach, AgentState::Arrived],
                "{seconds}"
            );
        }
    }

    #[test]
    fn a_damaged_map_is_refused_with_its_cause() {
        let text = serde_json::to_string(&*tower(&["..=", ".#"]).map()).unwrap();
        assert_eq!(
            serde_json::from_str::<NavGrid>(&text).unwrap().class(at(0, 2, 0)),
            Some(TerrainClass::ROAD)
        );
        for (good, bad, cause) in [
            ("[2,1.0]", "[4000000000,1.0]", "a grid of 3×1 can't have 4000000001 tiles"),
            ("[1,0.5]", "[1,-1.0]", "a cost must be"),
        ] {
            let error = serde_json::from_str::<NavGrid>(&text.replace(good, bad)).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}

#[cfg(all(feature = "asset", feature = "tiled"))]
#[test]
fn levels_load_as_assets_and_agents_follow_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    save("ground.toml", "map = '''\n..W..\n'''");
    save(
        "upper.tmx",
        r#"<map version="1.10" orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="set.tsx"/>
        <layer id="1" name="ground" width="2" height="1"><data encoding="csv">1,2</data></layer></map>"#,
    );
    save(
        "set.tsx",
        r#"<tileset name="set" tilewidth="8" tileheight="8" tilecount="2" columns="0">
        <tile id="0"/><tile id="1"><properties><property name="cost" type="float" value="7"/></properties></tile></tileset>"#,
    );
    let mut app = App::new();
    let assets = AssetPlugin { file_path: folder.path().display().to_string(), ..default() };
    app.add_plugins((MinimalPlugins, assets, NavPlugin, LevelPlugin));
    let (server, placement) =
        (app.world().resource::<AssetServer>().clone(), Placement::new(Vec2::ZERO, 1.0));
    app.world_mut().spawn((NavLevel::new(server.load("upper.tmx"), placement), UPSTAIRS));
    app.world_mut().spawn(NavLevel::new(server.load("ground.toml"), placement));
    app.add_observer(|on: On<LevelApplied>, mut map: ResMut<NavGrid>| {
        if on.floor == UPSTAIRS {
            map.set_terrain(Tile::new(0, 0), TerrainClass(7), Some(1.0)).unwrap();
        }
    });
    let agent =
        app.world_mut().spawn((Agent { speed: 30.0, ..default() }, MoveTo(Tile::new(4, 0)))).id();
    let mut until = |is_done: &dyn Fn(&World) -> bool| {
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
        while !is_done(app.world()) {
            assert!(std::time::Instant::now() < deadline);
            app.update();
            std::thread::yield_now();
        }
    };
    until(&|world| world.get(agent) == Some(&AgentState::Unreachable));
    until(&|world| {
        world.resource::<NavGrid>().grid_of(UPSTAIRS).cost(Tile::new(1, 0)) == Some(7.0)
    });
    until(&|world| {
        world.resource::<NavGrid>().class(Tile::new(2, 0)) == Some(TerrainClass::DEEP_WATER)
    });
    until(&|world| world.resource::<NavGrid>().class(Tile::new(0, 0)) == Some(TerrainClass(7)));
    save("ground.toml", "map = '''\n..=..\n'''");
    server.reload("ground.toml");
    until(&|world| world.get(agent) == Some(&AgentState::Arrived));
    assert_eq!(app.world().resource::<NavGrid>().class(Tile::new(0, 0)), Some(TerrainClass(7)));
}
