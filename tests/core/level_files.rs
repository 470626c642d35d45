//! Level files as people save them, and what they are told about a bad one.

use orcstar::{
    Tile,
    level::{Level, MarkerKind, Terrain},
};

const CAMP: &str =
    "name = \"오크 camp\"\nmap = '''\n######\n#P.,E#\n#TW=*#\n#~O..#\n'''\n\n[costs]\nmud = 3\n";
const ARENA: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nTWO.\n";

fn read(path: &str, text: &str) -> Level {
    Level::from_bytes(path, text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn symbols_give_terrain_costs_and_markers() {
    let level = read("camp.toml", CAMP);
    assert_eq!(level.name.as_deref(), Some("오크 camp"));
    let cost = |x, y| level.grid().cost(Tile::new(x, y));
    assert_eq!([cost(1, 1), cost(3, 1), cost(3, 2), cost(1, 3)], [1.0, 3.0, 0.5, 4.0].map(Some));
    assert_eq!([cost(0, 0), cost(1, 2), cost(2, 2), cost(6, 1)], [None; 4]);
    let markers: Vec<_> = level.markers().iter().map(|m| (m.kind, m.tile.x, m.tile.y)).collect();
    assert_eq!(
        markers,
        [
            (MarkerKind::Player, 1, 1),
            (MarkerKind::Enemy, 4, 1),
            (MarkerKind::Treasure, 4, 2),
            (MarkerKind::Ogre, 2, 3)
        ]
    );
}

#[test]
fn moving_ai_maps_open_only_three_symbols() {
    let level = read("arena.map", ARENA);
    let open: Vec<_> = level.grid().tiles().map(|tile| level.grid().is_open(tile)).collect();
    assert_eq!(open, [true, true, true, false, false, false, false, true]);
    assert_eq!(level.terrain(Tile::new(0, 1)), Some(Terrain::Tree));
    assert!(level.markers().is_empty());
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for (path, text) in [("camp.toml", CAMP), ("arena.map", ARENA)] {
        let clean = read(path, text);
        let variants = [
            text.replace('\n', "\r\n").into_bytes(),
            format!("\u{feff}{text}").into_bytes(),
            utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            text.replace('\n', "\n  \t").into_bytes(),
            text.replace('\n', "  \n").into_bytes(),
            text.replace("'''", "\n\n'''").replacen("\n\n'''", "'''\n", 1).into_bytes(),
            text.replace("map\n", "map\n\n").into_bytes(),
            text.replace("'''", "\"\"\"").into_bytes(),
            text.to_lowercase().into_bytes(),
            text.trim_end().into(),
        ];
        for bytes in variants {
            let level = Level::from_bytes(format!("내 지도 {}", path.to_uppercase()), &bytes);
            assert_eq!(level.as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(&bytes));
        }
    }
    assert_eq!(read("a.toml", r##"map = "#P\n.*""##), read("a.toml", "map='''#P\n.*'''"));
}

#[test]
fn a_fault_gets_its_place_cause_and_fix() {
    let camp = |from, to| ("camp.toml", CAMP.replace(from, to));
    let arena = |from, to| ("arena.map", ARENA.replace(from, to));
    let faults = [
        (camp("#TW=*#", "#TW=#"), (5, 6), "5 tiles, but the map is 6 wide", "add 1 tile"),
        (camp("######", "########"), (3, 7), "8 tiles", "remove 2 tiles"),
        (camp("#TW", "  #Tx"), (5, 5), "unknown symbol `x`", "did you mean #"),
        (camp("#TW", "#T벽"), (5, 3), "unknown symbol `벽`", ". grass"),
        (camp("#TW", "#T\\"), (5, 3), "unknown symbol `\\`", ". grass"),
        (camp("#TW", "#T "), (5, 3), "space", "use . for grass"),
        (camp("#TW", "\n#TW"), (5, 1), "blank line", "remove it"),
        (camp("name", "nmae"), (1, 1), "unknown key `nmae`", "`name`"),
        (camp("map", "Map"), (2, 1), "unknown key `Map`", "`map`"),
        (camp("name ", "name\u{a0}"), (1, 5), "", "no-break space"),
        (camp("costs", "cost"), (9, 2), "unknown key `cost`", "`costs`"),
        (camp("mud", "lava"), (10, 1), "unknown key `lava`", "`shallows`"),
        (camp("[costs]", ""), (10, 1), "unknown key `mud`", "below a line [costs]"),
        (camp("= 3", "= 0"), (10, 7), "from 0.01 to 1000, not 0", "draw #"),
        (camp("= 3", "= -2"), (10, 7), "not -2", "mud = 1.5"),
        (camp("= 3", "= nan"), (10, 7), "not nan", "mud = 1.5"),
        (camp("= 3", "= 1e39"), (10, 7), "not 1e39", "mud = 1.5"),
        (camp("= 3", "= \"3\""), (10, 7), "not \"3\"", "without quotes"),
        (camp("= 3", "= slow"), (10, 7), "", "mud = 1.5"),
        (camp("= 3", "= 2,5"), (10, 7), "decimal comma", "mud = 2.5"),
        (camp("= 3", "= .5 # slow"), (10, 7), "a digit on each side", "mud = 0.5"),
        (camp("'''", "\""), (2, 7), "needs three quotes at each end, and this has 1", "map = '''"),
        (camp("'''", "'"), (2, 7), "needs three quotes", "map = '''"),
        (camp("'''", "’’’"), (2, 7), "curly quotes", "map = '''"),
        (camp("'''", "```"), (2, 7), "backticks", "map = '''"),
        (camp("#\n'''", "#"), (2, 7), "never closed", "add a line '''"),
        (camp("#TW=*#", "  TW=*"), (5, 7), "4 tiles", "indented by different amounts"),
        (("a.toml", "map = '#,P,*,#'".into()), (1, 8), "commas between them", "remove the commas"),
        (("a.toml", "map = [[0, 1], [1, 0]]".into()), (1, 7), "a list, not text", ".txt"),
        (("a.toml", format!("map = [{}]", "[0,0],".repeat(200_000))), (1, 7), "a list", ".txt"),
        (arena(".GS@", ".P*@"), (5, 2), "one of our own symbols", "remove the lines above"),
        (camp("'''", ""), (2, 7), "", "map = '''"),
        (("a.toml", "map = '''\n'''".into()), (1, 7), "empty", "then the rows"),
        (("a.toml", "name = 'a'".into()), (1, 1), "`map` is missing", "map = '''"),
        (arena("TWO.", "TWO"), (6, 4), "3 tiles, but the width is 4", "4 tiles long"),
        (arena("TWO.\n", ""), (5, 5), "after 1 rows", "`height`"),
        (arena("height 2", "height 1"), (6, 1), "more rows", "`height`"),
        (arena("width", "widht"), (3, 1), "unknown key", "`width`"),
        (arena("width 4", "width 4000000000"), (3, 7), "outside the limits", ""),
    ];
    for ((path, text), position, cause, fix) in faults {
        let error = Level::from_bytes(path, text.as_bytes()).expect_err(&text);
        assert_eq!(error.position(), Some(position), "{error}");
        assert!(error.cause().contains(cause), "{error}");
        assert!(error.fix().unwrap_or_default().contains(fix), "{error}");
    }
}

#[test]
fn text_in_another_encoding_is_refused_not_garbled() {
    let error = Level::from_bytes("a.toml", b"map = '.'\nname = 'caf\xe9'").unwrap_err();
    assert_eq!((error.position(), error.cause()), (Some((2, 12)), "this is not UTF-8 text"));
}

#[test]
fn a_stray_indent_is_straightened_and_named() {
    let level = read("camp.toml", &CAMP.replace("#TW", " #TW"));
    assert_eq!(level.grid(), read("camp.toml", CAMP).grid());
    assert!(level.warnings()[0].starts_with("row 3 is indented otherwise"));
}

#[test]
fn stripes_of_mud_open_as_the_editor_writes_them() {
    let level = read("a.toml", "# mud\nmap = '#,P,*,#'");
    assert_eq!(read("b.toml", &level.to_toml()), level);
}

#[test]
fn a_graph_is_told_from_a_level_by_its_keys_and_not_by_its_text() {
    let is_graph = |text: &str| orcstar::level::GraphFile::is_graph(text.as_bytes());
    for graph in ["\"nodes\" = []", "[[ 'nodes' ]]", "hint = '''\nmap = here'''\nroads = []"] {
        assert!(is_graph(graph), "{graph}");
    }
    assert!(!is_graph("hint = '''\nnodes = tiles\n'''\nmap = 'P'"));
}

#[test]
fn other_files_are_refused_by_their_right_names() {
    let files = [
        ("a.scen", "0 a.map 4 4 0 0 1 1 1.4", "benchmark scenario"),
        ("a.txt", "version 1\n0 a.map 4 4 0 0 1 1 1.4", "benchmark scenario"),
        ("a.tmx", "version https://git-lfs.example/spec/v1", "Git LFS"),
        ("a.tscn", "[gd_scene format=3]", "Godot"),
        ("a.XLSX", "PK", "spreadsheet"),
    ];
    for (path, text, name) in files {
        let error = Level::from_bytes(path, text.as_bytes()).unwrap_err();
        assert!(error.cause().contains(name) && error.fix().is_some(), "{error}");
    }
}
