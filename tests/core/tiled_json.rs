//! A map in Tiled's JSON gives the same level as in its XML.

use crate::{
    level_saving::{fuzz_rounds, mutate},
    tiled_maps::drawn,
};
use fastrand::Rng;
use orcstar::level::{Level, LevelError};
use std::io;

const XML: [&str; 3] = [
    r##"<map orientation="orthogonal" width="5" height="2" tilewidth="8" tileheight="8" backgroundcolor="#102030">
<properties><property name="hint">Two &amp;
lines</property></properties><tileset firstgid="1" source="set"/>
<group name="G" opacity="0.5"><layer name="L" width="5" height="2"><data encoding="csv">1,2147483650,3,4,0,0,0,0,0,0</data></layer></group>
<objectgroup name="Colliders"><object x="0" y="8"><polygon points="0,0 16,0 16,8 0,8"/></object><object name="Hero" x="36" y="4"><point/></object>
<object template="kind" x="24" y="16"/></objectgroup><imagelayer name="I" repeatx="1"><image source="t.png" width="32" height="8"/></imagelayer></map>"##,
    r#"<tileset name="t" tilewidth="8" tileheight="8"><image source="t.png" width="32" height="8"/>
<tile id="1"><properties><property name="physics" type="class"><properties><property name="solid" type="bool" value="true"/></properties></property></properties></tile>
<tile id="2"><objectgroup><object width="8" height="8"><ellipse/></object></objectgroup><animation><frame tileid="0"/></animation></tile>
<tile id="3"><properties><property name="cost" type="float" value="2"/></properties></tile></tileset>"#,
    r#"<template><tileset firstgid="7" source="set"/><object type="Enemy" gid="7" width="8" height="8"/></template>"#,
];

const JSON: [&str; 3] = [
    r##"{"orientation":"orthogonal","width":5,"height":2,"tilewidth":8,"tileheight":8,"backgroundcolor":"#102030","infinite":false,"type":"map",
"properties":[{"name":"hint","type":"string","value":"Two &\nlines"}],"tilesets":[{"firstgid":1,"source":".\/set"}],"layers":[
{"type":"group","name":"G","opacity":0.5,"layers":[{"type":"tilelayer","name":"L","width":5,"height":2,"visible":true,"data":[1, 2147483650, 3, 4, 0,
 0, 0, 0, 0, 0]}]},
{"type":"objectgroup","name":"Colliders","objects":[{"x":0,"y":8,"name":"","type":"","polygon":[{"x":0,"y":0},{"x":16,"y":0},{"x":16,"y":8},{"x":0,"y":8}]},
{"name":"Hero","x":36,"y":4,"point":true},{"template":"kind","x":24,"y":16}]},
{"type":"imagelayer","name":"I","repeatx":true,"image":"t.png","imagewidth":32,"imageheight":8}]}"##,
    r#"{"type":"tileset","name":"t","tilewidth":8,"tileheight":8,"image":"t.png","imagewidth":32,"imageheight":8,"tiles":[
{"id":1,"properties":[{"name":"physics","type":"class","value":{"solid":true}}]},
{"id":2,"objectgroup":{"type":"objectgroup","objects":[{"width":8,"height":8,"ellipse":true}]},"animation":[{"tileid":0}]},
{"id":3,"properties":[{"name":"cost","type":"float","value":2}]}]}"#,
    r#"{"type":"template","tileset":{"firstgid":7,"source":"set"},"object":{"type":"Enemy","gid":7,"width":8,"height":8}}"#,
];

/// The tileset as Tiled wrote it before version 1.2.
const OLD_TILESET: &str = r#"{"name":"t","tilewidth":8,"tileheight":8,"image":"t.png","imagewidth":32,"imageheight":8,
"tileproperties":{"1":{"physics":{"solid":"true"}},"3":{"cost":"2"}},"properties":{},
"tiles":{"2":{"objectgroup":{"objects":[{"width":8,"height":8,"ellipse":true}]},"animation":[{"tileid":0}]}}}"#;

fn load(files: [impl AsRef<[u8]>; 3]) -> Result<Level, LevelError> {
    Level::load_with("map.json", |path| {
        let place = ["map.json", "set", "kind"].iter().position(|name| path.ends_with(name));
        place.map(|place| files[place].as_ref().into()).ok_or(io::ErrorKind::NotFound.into())
    })
}

#[test]
fn any_mix_of_json_and_xml_gives_one_level() {
    let level = load(XML).unwrap();
    assert_eq!((&*drawn(&level), level.hint.as_deref()), (".##,P/##.E.", Some("Two &\nlines")));
    for mix in 1..8 {
        let files = [0, 1, 2].map(|file| if mix >> file & 1 == 1 { JSON[file] } else { XML[file] });
        assert_eq!(load(files).as_ref(), Ok(&level), "{mix:b}");
    }
    assert_eq!(load([JSON[0], OLD_TILESET, JSON[2]]), Ok(level));
}

#[test]
fn an_infinite_map_has_chunks_in_either_encoding() {
    for data in [
        r#""chunks":[{"x":-16,"y":0,"width":2,"height":1,"data":[0,2]}]"#,
        r#""encoding":"base64","compression":"","chunks":[{"x":-16,"y":0,"width":2,"height":1,"data":"AAAAAAIAAAA="}]"#,
    ] {
        let map = format!(
            r#"{{"infinite":true,"tilewidth":8,"tileheight":8,"tilesets":[{{"firstgid":1,"source":"set"}}],"layers":[{{"type":"tilelayer",{data}}}]}}"#
        );
        assert!(drawn(&load([&map, JSON[1], ""]).unwrap()).starts_with(".#............../...."));
    }
}

#[test]
fn a_fault_in_json_has_its_place_and_its_name() {
    let faults = [
        (JSON[0].replace("\n 0, 0, 0,", "\n 0, 0,"), Some(3), "`L` has too few tiles"),
        (JSON[0].replace("\"x\":36", "\"x\":\"far\""), Some(6), "`x` can't be `far`"),
        (JSON[0].replace("true},", "true}"), Some(6), "not valid JSON"),
        (JSON[0].replace("orthogonal", "hexagonal"), Some(1), "hexagonal"),
        (JSON[0][..200].into(), Some(2), "stops part of the way"),
        (JSON[1].into(), Some(1), "a Tiled tileset, not a map"),
        (r#"{"maps":[],"type":"world"}"#.into(), None, "a Tiled world"),
        (r#"{"name":"a package"}"#.into(), None, "no map that Tiled or LDtk wrote"),
        (
            format!(r#"{{"tilewidth":8,"layers":[{}{{}}]}}"#, "{},".repeat(1 << 20)),
            None,
            "the limit",
        ),
    ];
    for (map, line, cause) in faults {
        let error = load([&map, JSON[1], JSON[2]]).unwrap_err();
        assert!(
            error.cause().contains(cause) && error.position().map(|it| it.0) == line,
            "{error}"
        );
    }
}

#[test]
fn damaged_json_is_refused_or_read_but_never_panics() {
    let mut accepted = 0;
    for seed in 0..fuzz_rounds() {
        let orientation = ["orthogonal", "isometric", "staggered"][seed as usize / 3 % 3];
        let mut files = JSON.map(|file| file.replace("orthogonal", orientation).into_bytes());
        files[seed as usize % 3] = mutate(&mut Rng::with_seed(seed), &files[seed as usize % 3]);
        let Ok(level) = load(files) else { continue };
        accepted += 1;
        assert_eq!(
            Level::from_bytes("copy.toml", level.to_toml().as_bytes()),
            Ok(level.plain()),
            "seed {seed}"
        );
    }
    assert!(accepted > fuzz_rounds() / 40, "the damage is too heavy to test much");
}
