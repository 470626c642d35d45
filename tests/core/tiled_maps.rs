//! Tiled maps: what blocks, where things stand, and what is refused.

use crate::level_saving::{fuzz_rounds, mutate};
use base64::{Engine, engine::general_purpose::STANDARD};
use fastrand::Rng;
use flate2::{
    Compression,
    read::{GzEncoder, ZlibEncoder},
};
use orcstar::{
    Tile,
    level::{
        Level, LevelError,
        art::{Painter, Picture},
    },
};
use std::{
    io::{self, Read},
    path::Path,
};

/// Tile 1 is plain; 2, 3 and 4 block, each in its own way; 5 costs 3; 6 is treasure.
const TILESET: &str = r#"<tileset name="t" tilewidth="8" tileheight="8" tilecount="6" columns="6">
<image source="../t.png" width="48" height="8"/>
<tile id="0"><properties><property name="solid" type="bool" value="false"/><property name="shade" type="color" value=""/></properties></tile>
<tile id="1"><properties><property name="Blocked" type="bool" value="true"/></properties></tile>
<tile id="2"><properties><property name="COLLIDES" value="True"/></properties></tile>
<tile id="3"><objectgroup><object id="1" x="2" y="2" width="4" height="4"/></objectgroup></tile>
<tile id="4"><properties><property name="Cost" type="int" value="3"/></properties></tile>
<tile id="5" class="Treasure"/>
</tileset>"#;
const TEMPLATE: &str = r#"<template><object type="ogre"><point/></object></template>"#;

pub fn map(width: u32, height: u32, body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{width}" height="{height}" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="sets/t.tsx"/>
{body}
</map>"#
    )
}

pub fn layer(attributes: &str, width: usize, cells: &[u32]) -> String {
    let csv = cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    let height = cells.len() / width;
    format!(
        r#"<layer {attributes} width="{width}" height="{height}"><data encoding="csv">{csv}</data></layer>"#
    )
}

fn packed(compression: &str, mut reader: impl Read) -> String {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    let data = STANDARD.encode(bytes);
    format!(
        r#"<layer name="L" width="3" height="1"><data encoding="base64" compression="{compression}"> {data} </data></layer>"#
    )
}

pub fn load_with(map: &[u8], tileset: &[u8]) -> Result<Level, LevelError> {
    Level::load_with("맵 폴더/m.TMX", |path| {
        match path.strip_prefix("맵 폴더").ok().and_then(Path::to_str) {
            Some("m.TMX") => Ok(map.into()),
            _ if path.ends_with("맵 폴더/sets/t.tsx") => Ok(tileset.into()),
            Some("ogre.tx") => Ok(TEMPLATE.into()),
            Some("t.png") => Ok(b"never decoded here".into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    })
}

pub fn load(map: &str) -> Level {
    load_with(map.as_bytes(), TILESET.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

/// The level in our own symbols, with `/` between rows.
pub fn drawn(level: &Level) -> String {
    let symbols: Vec<_> = level
        .grid()
        .tiles()
        .map(|t| level.symbol(t).and_then(|it| level.legend().spelling(it)))
        .collect();
    let rows = symbols.chunks(level.grid().width() as usize);
    rows.map(|row| row.iter().flatten().collect()).collect::<Vec<String>>().join("/")
}

#[test]
fn tiles_block_and_cost_by_their_properties() {
    let level = load(&map(7, 1, &layer("", 7, &[1, 2, 3, 4, 5, 6, 0])));
    assert_eq!(drawn(&level), ".###~*.");
    assert_eq!(level.grid().cost(Tile::new(4, 0)), Some(3.0));
    assert_eq!(level.sources(), ["맵 폴더/sets/t.tsx", "맵 폴더/t.png"].map(Path::new));
    assert_eq!(level.warnings(), [""; 0]);
    assert_eq!(
        Level::from_bytes("copy.toml", level.to_toml().as_bytes()).unwrap().grid(),
        level.grid()
    );
}

#[test]
fn layers_block_and_cost_by_their_names_and_properties() {
    let road = r#"<properties><property name="cost" type="float" value="0.5"/></properties><data"#;
    let body = [
        layer("", 6, &[5, 5, 2, 1, 1, 1]),
        layer("", 6, &[1, 5, 1, 0, 0, 0]).replace("<data", road),
        layer(r#"name="Collision" visible="0""#, 6, &[0, 0, 0, 1, 0, 0]),
        format!(r#"<group name="WALLS" offsetx="8">{}</group>"#, layer("", 6, &[0, 0, 0, 0, 1, 1])),
    ];
    assert_eq!(drawn(&load(&map(6, 1, &body.concat()))), "=~##.#");
}

#[test]
fn shapes_on_a_collision_layer_block() {
    let shapes = [
        (r#"<object x="7" y="7" width="18" height="10"/>"#, "..../.##./...."),
        (r#"<object x="4" y="4" width="8" height="8"/>"#, "##../##../...."),
        (r#"<object x="8" y="0" width="2" height="24"/>"#, ".#../.#../.#.."),
        (r#"<object x="1" y="1" width="1" height="1"/>"#, "#.../..../...."),
        (r#"<object x="16" y="0" width="16" height="8" rotation="90"/>"#, ".#../.#../...."),
        (r#"<object x="0" y="0"><polygon points="0,0 26,0 0,26"/></object>"#, "###./##../#..."),
        (r#"<object x="0" y="20"><polyline points="0,0 32,0"/></object>"#, "..../..../####"),
        (r#"<object x="-800" y="-800" width="1600" height="808"/>"#, "####/..../...."),
        (r#"<object gid="1" x="16" y="24" width="16" height="16"/>"#, "..../..##/..##"),
    ];
    for (shape, expected) in shapes {
        let blocking =
            map(4, 3, &format!(r#"<objectgroup name="Obstacles">{shape}</objectgroup>"#));
        assert_eq!(drawn(&load(&blocking)), expected, "{shape}");
        let harmless = load(&blocking.replace("Obstacles", "Notes"));
        assert_eq!(drawn(&harmless), "..../..../....");
        assert!(harmless.warnings()[0].starts_with("nothing in the map blocks"));
    }
}

#[test]
fn objects_are_markers_by_class_or_name() {
    let objects = r#"<objectgroup name="walls">
<object name="START" x="0" y="0" width="8" height="8"/><object class="Enemy" x="8" y="8"><point/></object>
<object gid="6" x="16" y="8" width="8" height="8"/><object template="ogre.tx" x="28" y="12"/>
<object type="enemy" x="-4" y="0"/></objectgroup>"#;
    let level = load(&map(4, 2, objects));
    assert_eq!(drawn(&level), "P.*./.E.O");
    assert_eq!(level.warnings()[1], "the enemy at -1,0 is outside the map, and is left out");
}

#[test]
fn a_wall_is_solid_in_all_eight_flips() {
    let flips: Vec<_> = (0..8).map(|flips| flips << 29 | 2).collect();
    assert_eq!(drawn(&load(&map(8, 1, &layer("", 8, &flips)))), "########");
}

#[test]
fn every_encoding_gives_the_same_level() {
    let bytes = [1_u32, 2, 5].map(u32::to_le_bytes).concat();
    let (bytes, fast) = (bytes.as_slice(), Compression::fast());
    let layers = [
        packed("", bytes),
        packed("zlib", ZlibEncoder::new(bytes, fast)),
        packed("gzip", GzEncoder::new(bytes, fast)),
        packed("zstd", zstd(bytes).as_slice()),
        r#"<layer name="L" width="3" height="1"><data><tile gid="1"/><tile gid="2"/><tile gid="5"/></data></layer>"#.into(),
    ];
    let plain = load(&map(3, 1, &layer("name='L'", 3, &[1, 2, 5])));
    for layer in layers {
        let text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", map(3, 1, &layer));
        assert_eq!(load(&text), plain, "{layer}");
        let notepad = crate::level_files::utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes);
        assert_eq!(load_with(&notepad, TILESET.as_bytes()).as_ref(), Ok(&plain));
    }
}

pub fn infinite_map() -> String {
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">1,2</chunk>"#);
    let body = format!(
        r#"<layer width="9" height="9"><data encoding="csv">{}{}</data></layer>
<objectgroup><object type="player" x="-124" y="-124"/><object type="enemy" x="4" y="4"/></objectgroup>"#,
        chunk(-16, -16),
        chunk(0, 0)
    );
    map(9, 9, &body).replace("<map ", r#"<map infinite="1" "#)
}

#[test]
fn an_infinite_map_starts_at_its_top_left_chunk() {
    let level = load(&infinite_map());
    let rows: Vec<_> =
        drawn(&level).split('/').map(|row| row.trim_end_matches('.').to_owned()).collect();
    assert_eq!((level.grid().width(), rows.len()), (32, 32));
    assert_eq!([&rows[0], &rows[1], &rows[16]], ["P#", "", "................E#"]);
}

#[test]
fn what_cannot_be_played_is_refused_with_its_cause() {
    let good = map(3, 1, &layer(r#"name="L""#, 3, &[1, 2, 5]));
    let in_map = |from, to| (good.replace(from, to), TILESET.to_owned());
    let in_tileset = |from, to| (good.clone(), TILESET.replace(from, to));
    let with = |body: &str| (map(3, 1, body), TILESET.to_owned());
    // Zstandard frames can be joined, so this is 8 GB that takes no time to make.
    let bomb = zstd(io::repeat(0).take(1 << 22)).repeat(2000);
    let huge = r#"<layer width="4096" height="4096"><data encoding="csv"/></layer>"#;
    let faults = [
        (in_map("orthogonal", "hexagonal"), "the map is hexagonal", "isometric"),
        ((TILESET.into(), String::new()), "a Tiled tileset, not a map", "the map that uses it"),
        (in_map("firstgid=\"1", "firstgid=\"4000000000"), "from 1 to 1048576", "remove"),
        (in_map("1,2,5", "1,2"), "`L` has too few tiles: 2, where 3×1 needs 3", "Tiled"),
        (in_map("1,2,5", "1,x,5"), "holds `x`", "Tiled"),
        (in_map("tilewidth=\"8", "tilewidth=\"0"), "the tile width is 0", "Map Properties"),
        (
            in_tileset("tileheight=\"8", "tileheight=\"0"),
            "the tile height is 0",
            "Tileset Properties",
        ),
        (with(&packed("zstd", bomb.as_slice())), "`L` has too many tiles", "Tiled"),
        (with(&huge.repeat(9)), "the limit is", "merge"),
        (with(&("<group>".repeat(9999) + &"</group>".repeat(9999))), "nested", "ungroup"),
        (in_map("width=\"3", "width=\"100000"), "outside the limits", "Resize"),
        (in_tileset("value=\"3", "value=\"0"), "a cost must be a number", "`blocked`"),
        (in_map("</map>", ""), "stops part of the way", "Tiled"),
    ];
    for ((map, tileset), cause, fix) in faults {
        let error = load_with(map.as_bytes(), tileset.as_bytes()).expect_err(cause);
        assert!(error.cause().contains(cause) && error.fix().unwrap().contains(fix), "{error}");
        assert!(error.position().is_some(), "{error}");
    }
}

#[test]
fn a_missing_tileset_stops_a_map_only_if_its_walls_may_be_in_there() {
    let lacking = |name| map(2, 1, &layer(name, 2, &[0, 2])).replace("sets/t", "gone");
    let error = load_with(lacking("").as_bytes(), b"").unwrap_err();
    assert_eq!(error.file(), Path::new("맵 폴더/gone.tsx"));
    assert!(error.sources().contains(&error.file().into()));
    let level = load(&lacking("name='Collision'"));
    assert_eq!(drawn(&level), ".#");
    assert!(level.warnings()[0].contains("gone.tsx: there is no such file"));
}

#[test]
fn a_tileset_is_found_where_its_authors_folders_are_gone() {
    for moved in ["/home/someone/game/sets/t", "../../Downloads/sets/t", r"C:\game\sets\t"] {
        assert_eq!(drawn(&load(&map(2, 1, &layer("", 2, &[1, 2])).replace("sets/t", moved))), ".#");
    }
}

#[test]
fn damaged_maps_are_refused_or_drawn_but_never_panic() {
    let body = format!(
        r##"<group offsetx="1" opacity="0.5" tintcolor="#ff0000">{}{}</group><objectgroup name="walls" offsety="2">
<object x="1" y="2" rotation="3"><polygon points="0,0 9,1 4,7"/></object><object gid="4" x="8" y="8" width="8" height="9"/>
<object template="ogre.tx" x="2" y="3"/><object x="1" y="1" width="9" height="9"><ellipse/></object></objectgroup>
<imagelayer repeatx="1" offsetx="2"><image source="t.png" width="48" height="8"/></imagelayer>"##,
        layer("", 3, &[1, 2, 5]),
        packed("zlib", ZlibEncoder::new([1, 0, 0, 0].repeat(3).as_slice(), Compression::fast())),
    );
    let maps = [map(3, 1, &body), infinite_map()];
    let tileset = TILESET.replace(
        "columns=\"6\">",
        r#"columns="6" margin="0" spacing="0"><tileoffset x="1" y="2"/>"#,
    );
    let mut accepted = 0;
    for seed in 0..fuzz_rounds() {
        let mut files = [maps[seed as usize % 2].as_bytes().to_vec(), tileset.clone().into()];
        let damaged = &mut files[usize::from(seed % 3 == 0)];
        *damaged = mutate(&mut Rng::with_seed(seed), damaged);
        let Ok(level) = load_with(&files[0], &files[1]) else { continue };
        accepted += 1;
        let sheet = Picture::from_rgba(48, &[200; 48 * 8 * 4]);
        let painter = Painter::new(level.art().cloned().unwrap_or_default(), vec![sheet]);
        let picture = painter.draw([0, 0].into(), [24, 16].into(), 1 + seed as u32 % 3);
        assert_eq!(picture.size(), [24, 16].into());
        let copy = Level::from_bytes("copy.toml", level.to_toml().as_bytes());
        assert_eq!(copy, Ok(level.plain()), "seed {seed}");
    }
    assert!(accepted > fuzz_rounds() / 40, "the damage is too heavy to test much");
}

#[test]
fn the_released_starter_map_is_playable() {
    let level =
        Level::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/core/released/09-tiled.tmx"))
            .unwrap();
    assert_eq!(level.warnings(), [""; 0]);
    assert_eq!(drawn(&level).split('/').nth(7), Some("T...===================..E..#..T"));
}

mod shared_examples {
    use super::*;

    #[test]
    #[ignore = "needs ../shared"]
    fn maps_saved_by_tiled_are_read() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/tiled");
        let load = |name: &str| Level::load(folder.join(format!("{name}.tmx")));
        let island = load("editor-examples/rpg/island").unwrap();
        assert_eq!(island.markers()[0].tile, Tile::new(49, 29));
        assert!(load("editor-examples/hexagonal-mini").unwrap_err().cause().contains("hexagonal"));
        let picture = |name| {
            let art = load(&format!("encodings/tiled_{name}")).unwrap().art().unwrap().clone();
            let sheet: Vec<_> =
                (0..448 * 192_u32).flat_map(|n| (n | 255 << 24).to_le_bytes()).collect();
            Painter::new(art, vec![Picture::from_rgba(448, &sheet)]).draw(
                [0, 0].into(),
                [800, 800].into(),
                4,
            )
        };
        let csv = picture("csv");
        assert!(csv.clone().into_rgba().contains(&255));
        for name in ["base64", "base64_external", "base64_gzip", "base64_zlib", "base64_zstandard"]
        {
            assert!(picture(name) == csv, "{name}");
        }
    }
}

fn zstd(bytes: impl Read) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}
