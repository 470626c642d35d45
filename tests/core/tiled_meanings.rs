//! What the words, classes and shapes of a Tiled map mean, as Tiled's manual and renderer have it.

use crate::tiled_maps::{drawn, layer, load, load_with, map};
use orcstar::level::Level;
use std::fs;

/// A row of three tiles, of which the middle one is this tile of its own.
fn with_tile(tile: &str, layer_name: &str) -> String {
    let tileset = format!(
        r#"<tileset name="t" tilewidth="8" tileheight="8"><image source="../t.png" width="16" height="8"/><tile id="1" {tile}</tile></tileset>"#
    );
    let map = map(3, 1, &layer(&format!("name='{layer_name}'"), 3, &[0, 2, 0]));
    drawn(&load_with(map.as_bytes(), tileset.as_bytes()).unwrap())
}

fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

#[test]
fn walls_are_known_by_their_stems() {
    let walls = "Collision Layer|Walls 2|MAP_COLLISION_LAYER|Colliders|blockedLayer|collisionlayer|\
        obstacles_01|invisible-walls|Solid|NotWalkable|unwalkable|Impassable|trees_blocking|colisiones";
    let others = "Wallpaper|Wall_tops|wall decor|No Collision|nonblocking|non-solid|Ground|Walkway|CameraCollision";
    for (names, expected) in [(walls, ".#."), (others, "...")] {
        for name in names.split('|') {
            assert_eq!(with_tile(">", name), expected, "the layer {name}");
            assert_eq!(with_tile(&format!("class='{name}'>"), ""), expected, "the class {name}");
            let object = format!(
                "<objectgroup><object name='{name}' x='8' width='8' height='8'/></objectgroup>"
            );
            assert_eq!(drawn(&load(&map(3, 1, &object))), expected, "the object {name}");
        }
    }
}

#[test]
fn properties_say_what_blocks_in_either_sense() {
    let walls = "collide=true|ge_collide=True|isWall=1|blocker=|walkable=false|can_walk=no|Passable=0|type=wall|collision=full";
    let others =
        "collides=false|blocks_light=true|wall_jump=true|type=lamp|ge_collide_up=true|solid=maybe";
    for (pairs, expected) in [(walls, ".#."), (others, "...")] {
        for (name, value) in pairs.split('|').map(|pair| pair.split_once('=').unwrap()) {
            assert_eq!(
                with_tile(&format!(">{}", property(name, value)), ""),
                expected,
                "{name}={value}"
            );
        }
    }
    let nested = format!(
        r#"><properties><property name="physics" type="class">{}</property></properties>"#,
        property("solid", "true")
    );
    assert_eq!(with_tile(&nested, ""), ".#.");
    assert_eq!(
        with_tile(&format!(">{}", property("walkable", "true")), ""),
        "#.#",
        "only floor is marked"
    );
}

#[test]
fn markers_are_known_by_their_words_even_among_walls() {
    let names = [
        ("Spawn Point|Player spawn|PLAYER_START|orc|hero|mainPlayer|spawn|StartPosition", "P"),
        ("Enemy 1|knight|EnemySpawn|zombie|monster_3", "E"),
        ("Treasure 2|treasure-chest", "*"),
        ("enemy_blocker|Player house|crate", "#"),
    ];
    for (name, expected) in
        names.into_iter().flat_map(|(names, it)| names.split('|').map(move |name| (name, it)))
    {
        let object = format!(
            "<objectgroup name='Obstacles'><object name='{name}' width='8' height='8'/></objectgroup>"
        );
        assert_eq!(drawn(&load(&map(1, 1, &object))), expected, "{name}");
    }
    let layers = "<objectgroup name='Enemies'><object x='1'/><object class='SpawnPoint' name='Player' x='9'/></objectgroup>\
        <objectgroup><object class='spawn' name='Duck' x='17'/><object class='spawn' name='Duck' x='25'/></objectgroup>";
    assert_eq!(drawn(&load(&map(4, 1, layers))), "EP..");
}

#[test]
fn a_layer_of_walls_that_is_also_art_or_floor_is_not_all_wall() {
    assert_eq!(drawn(&load(&map(3, 1, &layer("name='Walls'", 3, &[1, 3, 0])))), ".#.");
    let level = load(&map(3, 1, &layer("name='Collision'", 3, &[1, 5, 1])));
    assert_eq!(drawn(&level), ".#.");
    assert!(level.warnings()[0].starts_with("nothing says what blocks"));
}

#[test]
fn what_blocks_is_where_tiled_draws_it() {
    let trunk = r#"<objectgroup><object x="0" y="16" width="8" height="8"/><object x="12" y="4"><point/></object></objectgroup>"#;
    let tree = format!(
        r#"<tileset name="t"><tile id="0"><image source="../t.png" width="16" height="24"/>{trunk}</tile></tileset>"#
    );
    let shifted = format!(
        r#"<tileset name="t" tilewidth="8" tileheight="8"><tileoffset x="8" y="-8"/><image source="../t.png" width="8" height="8"/><tile id="0">{}</tile></tileset>"#,
        property("blocked", "true")
    );
    let cell = |flips: u32| layer("", 3, &[0, 0, 0, 0, 0, 0, 0, flips << 29 | 1, 0]);
    let object = "<objectgroup name='Obstacles'><object gid='1' x='8' y='24' width='16' height='24'/></objectgroup>";
    let cases = [
        (&tree, cell(0), ".../.../.#."),
        (&tree, cell(4), ".../.../..#"),
        (&tree, cell(2), ".#./.../..."),
        (&tree, object.into(), ".../.../.#."),
        (&shifted, cell(0), ".../..#/..."),
    ];
    for (tileset, body, expected) in cases {
        assert_eq!(
            drawn(&load_with(map(3, 3, &body).as_bytes(), tileset.as_bytes()).unwrap()),
            expected,
            "{body}"
        );
    }
    assert_eq!(
        with_tile("><objectgroup><object x='4' y='4'><point/></object></objectgroup>", ""),
        "..."
    );
    let capsule = "<objectgroup name='walls'><object width='48' height='32'><capsule/></object></objectgroup>";
    assert_eq!(drawn(&load(&map(6, 4, capsule))), ".####./######/######/.####.");
}

#[test]
fn an_object_overrules_its_tile_its_template_and_its_layer() {
    let open = property("Blocked", "false");
    let objects = format!(
        "<objectgroup><object gid='2' y='8'/><object gid='2' x='8' y='8'>{open}</object><object gid='4' x='16' y='8'>{open}</object>\
         <object template='ogre.tx' class='enemy' x='24'/></objectgroup>\
         <objectgroup name='walls'><object x='32' width='8' height='8'>{open}</object></objectgroup>"
    );
    assert_eq!(drawn(&load(&map(5, 1, &objects))), "#..E.");
}

#[test]
fn classes_take_their_defaults_from_the_project_and_sizes_come_from_the_image() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    let project = r#"{"propertyTypes":[{"name":"Body","members":[{"name":"solid","value":true}]},
        {"name":"Boulder","members":[{"name":"body","propertyType":"Body","value":{}}]},
        {"name":"Loop","members":[{"name":"again","propertyType":"Loop","value":{}}]}]}"#;
    fs::write(folder.path().join("game.tiled-project"), project).unwrap();
    image::RgbaImage::new(16, 16).save(folder.path().join("maps/t.png")).unwrap();
    let light = format!(
        r#"<properties><property name="body" type="class">{}</property></properties>"#,
        property("solid", "false")
    );
    let body = layer("", 5, &[1, 2, 3, 4, 0])
        + "<objectgroup><object class='Boulder' x='32' width='8' height='8'/></objectgroup><imagelayer visible='0'><image source='gone.png'/></imagelayer>";
    for image in ["", "width='16' height='8'"] {
        let tileset = format!(
            "name='t' tilewidth='8' tileheight='8'><image source='t.png' {image}/><tile id='0' type='Boulder'/><tile id='1' type='Boulder'>{light}</tile><tile id='2' type='Loop'/></tileset>"
        );
        let path = folder.path().join("maps/m.tmx");
        fs::write(&path, map(5, 1, &body).replace(r#"source="sets/t.tsx"/>"#, &tileset)).unwrap();
        let level = Level::load(path).unwrap();
        assert_eq!((&*drawn(&level), level.warnings()), ("#...#", Vec::new()));
        assert!(level.sources().contains(&folder.path().join("game.tiled-project")));
    }
}

#[test]
fn isometric_maps_are_seen_from_above() {
    let body = layer("offsety='-8'", 3, &[2, 1, 1, 1, 1, 1])
        + "<objectgroup name='walls'><object x='16' y='8' width='8' height='8'/><object gid='6' x='16' y='8'/></objectgroup>";
    let turned = |orientation, body: &str, width, height| {
        load(
            &map(width, height, body)
                .replace("orthogonal", orientation)
                .replace("tilewidth=\"8", "tilewidth=\"16"),
        )
    };
    let level = turned("isometric", &body, 3, 2);
    assert_eq!((&*drawn(&level), level.art()), ("#*./..#", None));
    // The cell at 0,1 is drawn to the lower right of 0,0, and 0,2 straight below it.
    let body = layer("", 2, &[6, 1, 5, 1, 2, 1])
        + "<objectgroup><object name='player' x='24' y='4'/></objectgroup>";
    assert_eq!(drawn(&turned("staggered", &body, 2, 3)), "#P./*~./###");
}

#[test]
fn every_cost_outlives_our_format() {
    let patch = |(x, cost)| {
        format!("<object x='{}' width='8' height='8'>{}</object>", 8 * x, property("cost", cost))
    };
    let patches =
        String::from_iter(["2", "2.5", "3", "4", "1,1", "9"].into_iter().enumerate().map(patch));
    let level = load(&map(7, 1, &format!("<objectgroup>{patches}</objectgroup>")));
    let copy = Level::from_bytes("copy.toml", level.to_toml().as_bytes()).unwrap();
    let costs = Vec::from_iter(copy.grid().tiles().filter_map(|tile| copy.grid().cost(tile)));
    assert_eq!((costs, copy.grid()), (vec![2.0, 2.5, 3.0, 4.0, 1.1, 9.0, 1.0], level.grid()));
}
