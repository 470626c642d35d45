//! LDtk projects: values, entities, tiles and levels.

use crate::{
    level_saving::{fuzz_rounds, mutate},
    tiled_maps::drawn,
};
use fastrand::Rng;
use orcstar::level::{
    Level, LevelError,
    art::{Painter, Picture},
};
use std::io;

const PROJECT: &str = r##"{"jsonVersion":"1.5.3","defs":{"layers":[{"uid":1,"intGridValues":[
{"value":1,"identifier":"dirt","color":"#aa0000"},{"value":2,"identifier":"ladder"},{"value":3,"identifier":"Mud"},{"value":4,"identifier":"cost_7"}]}],
"tilesets":[{"uid":9,"identifier":"Set","relPath":"set.png","tileGridSize":2,"enumTags":[{"enumValueId":"Solid","tileIds":[1]}],"customData":[]}]},
"levels":[{"identifier":"First_cave","pxWid":8,"pxHei":4,"__bgColor":"#000000","fieldInstances":[{"__identifier":"hearts","__value":5}],"layerInstances":[
{"__identifier":"Things","__type":"Entities","__cWid":4,"__cHei":2,"__gridSize":2,"layerDefUid":2,"entityInstances":[
{"__identifier":"PlayerStart","__pivot":[0.5,1],"px":[1,4],"width":2,"height":2},
{"__identifier":"Guard","px":[2,2],"width":2,"height":2,"fieldInstances":[{"__identifier":"patrol","__value":[{"cx":2,"cy":1}]}]}]},
{"__identifier":"Props","__type":"Tiles","__cWid":4,"__cHei":2,"__gridSize":2,"layerDefUid":3,"__tilesetDefUid":9,"gridTiles":[{"px":[6,2],"src":[2,0],"f":1,"t":1}]},
{"__identifier":"Collisions","__type":"IntGrid","__cWid":4,"__cHei":2,"__gridSize":2,"layerDefUid":1,"__tilesetDefUid":9,"intGridCsv":[1,2,3,4,
0,0,0,0],"autoLayerTiles":[{"px":[0,0],"src":[0,0],"f":0,"t":0},{"px":[4,2],"src":[0,0],"f":2,"t":0}]}]},
{"identifier":"Second","pxWid":4,"pxHei":2,"externalRelPath":"game/Second.ldtkl","layerInstances":null}]}"##;

/// As version 0.7 wrote it, with nothing named.
const SECOND: &str = r#"{"identifier":"Second","pxWid":4,"pxHei":2,"layerInstances":[
{"__identifier":"IntGrid","__type":"IntGrid","__cWid":2,"__cHei":1,"__gridSize":2,"layerDefUid":5,"intGrid":[{"coordId":1,"v":0}]}]}"#;

fn load(project: &[u8], level: &str) -> Result<Level, LevelError> {
    Level::load_with("level.toml", |path| match path.to_str() {
        Some("level.toml") => Ok(format!("source = 'game.ldtk'\n{level}").into()),
        Some("game.ldtk") => Ok(project.into()),
        Some("game/Second.ldtkl") => Ok(SECOND.into()),
        Some("set.png") => Ok(Vec::new()),
        _ => Err(io::ErrorKind::NotFound.into()),
    })
}

#[test]
fn values_give_walls_and_costs_and_entities_markers() {
    let level = load(PROJECT.as_bytes(), "").unwrap();
    assert_eq!(
        (&*drawn(&level), level.name.as_deref(), level.hearts),
        ("#.,~/PG.#", Some("First cave"), 5)
    );
    assert_eq!(level.grid().cost((3, 0).into()), Some(7.0));
    assert_eq!(level.patrols(), [[(1, 1).into(), (2, 1).into()]]);
    assert_eq!(level.warnings(), [""; 0]);
}

#[test]
fn tiles_and_auto_layers_are_drawn_with_their_flips() {
    let sheet = Vec::from_iter(b"abefcdgh".iter().flat_map(|&letter| [letter, 0, 0, 255]));
    let art = load(PROJECT.as_bytes(), "").unwrap().art().unwrap().clone();
    let picture = Painter::new(art, vec![Picture::from_rgba(4, &sheet)]).draw(
        [0, 0].into(),
        [8, 4].into(),
        1,
    );
    let letters = picture.into_rgba().into_iter().step_by(4).map(|red| red.max(b'.') as char);
    assert_eq!(String::from_iter(letters), "ab......cd..........cdfe....abhg");
}

#[test]
fn a_level_is_chosen_by_name_or_number_and_may_be_in_its_own_file() {
    for choice in ["level = 2", "level = 'second'"] {
        let level = load(PROJECT.as_bytes(), choice).unwrap();
        assert_eq!((&*drawn(&level), level.art()), (".#", None));
        assert!(level.sources().contains(&"game/Second.ldtkl".into()));
        assert!(level.warnings()[0].contains("may not be tile:IntGrid/1"));
    }
    let error = load(PROJECT.as_bytes(), "level = 'Secnod'").unwrap_err();
    assert!(error.fix().unwrap().starts_with("did you mean `Second`?"), "{error}");
    let error = Level::from_bytes("Second.ldtkl", SECOND.as_bytes()).unwrap_err();
    assert_eq!(error.cause(), "this is one level of an LDtk project");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    for (from, to, cause) in [
        ("\"pxWid\":8", "\"pxWid\":80000", "outside the limits"),
        ("\"__cWid\":4", "\"__cWid\":4000000000", "the limit"),
        ("[1,2,3,4,", "[1,", "4×2 whole numbers"),
    ] {
        let error = load(PROJECT.replace(from, to).as_bytes(), "").unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn damaged_projects_are_refused_or_drawn_but_never_panic() {
    let mut accepted = 0;
    for seed in 0..fuzz_rounds() {
        let Ok(level) = load(&mutate(&mut Rng::with_seed(seed), PROJECT.as_bytes()), "") else {
            continue;
        };
        accepted += 1;
        let painter = Painter::new(
            level.art().cloned().unwrap_or_default(),
            vec![Picture::from_rgba(4, &[200; 32])],
        );
        painter.draw([0, 0].into(), [8, 4].into(), 1);
        assert_eq!(
            Level::from_bytes("copy.toml", level.to_toml().as_bytes()),
            Ok(level.plain()),
            "seed {seed}"
        );
    }
    assert!(accepted > fuzz_rounds() / 40, "the damage is too heavy to test much");
}
