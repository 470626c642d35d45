//! A level's own terrain, enemies, keys, patrols and links.

use orcstar::{
    Tile,
    level::{Behaviour, Level, Look, MarkerKind, Symbol, Terrain},
};
use std::fs;
#[cfg(feature = "cli")]
use std::process::Command;

pub const RICH: &str = r##"# Mine
hearts = 5
barricades = 2
par = 42.5
map = '''
P.iZ.G.#*.
.K.w...#..
...+...#D*
'''  # the map
patrols = ["5,0 5,2"]
links = ["6,1 9,1"]

[terrain.ice]
symbol = "I"
cost = 0.25
colour = "#aaddff"

[terrain."inner door"]
symbol = "D"
like = "gate"
only = ["orc"]

[enemy.Wolf]
symbol = "z"
like = "guard"
speed = 6
costs = { "deep water" = 3 }
"##;

fn read(text: &str) -> Level {
    Level::from_bytes("a.toml", text.as_bytes()).unwrap()
}

fn warnings(rows: &str, keys: &str) -> Vec<String> {
    read(&format!("map = '''{}'''\n{keys}", rows.replace('/', "\n"))).warnings()
}

#[test]
fn a_level_defines_symbols_and_writes_them_out_again() {
    let level = read(RICH);
    let (legend, at) = (level.legend(), Tile::new);
    let [Some(Symbol::Marker(wolf)), Some(Symbol::Marker(key))] =
        ["wolf", "key"].map(|it| legend.named(it))
    else {
        panic!()
    };
    let kind = legend.enemy(wolf).unwrap();
    assert_eq!((kind.speed, kind.behaviour, kind.sight), (6.0, Behaviour::Guard, Some(6.0)));
    assert_eq!((level.hearts, level.barricades, level.par), (5, 2, Some(42.5)));
    assert_eq!(legend.terrain(level.terrain(at(8, 2)).unwrap()).look, Look::Gate);
    let costs = |kind, keys: &[_]| {
        [at(2, 0), at(3, 1), at(3, 2), at(8, 2)].map(|it| level.grid_for(kind, keys).cost(it))
    };
    assert_eq!(costs(MarkerKind::Player, &[]), [Some(0.25), None, None, None]);
    assert_eq!(costs(MarkerKind::Player, &[key]), [Some(0.25), None, Some(1.0), Some(1.0)]);
    assert_eq!(costs(wolf, &[key]), [Some(0.25), Some(3.0), Some(1.0), None]);
    assert_eq!(level.warnings(), [""; 0]);
    assert_eq!(read(&level.to_toml()), level);
}

#[test]
fn a_level_may_take_a_newer_built_in_symbol_for_its_own() {
    let level = read(
        "map = 'PgH'\n[terrain.gravel]\nsymbol = 'G'\ncost = 3\n[enemy.hound]\nsymbol = 'H'\nlike = 'guard'",
    );
    assert_eq!((level.grid().cost(Tile::new(1, 0)), level.markers().len()), (Some(3.0), 2));
    assert_eq!(read(&level.to_toml()), level);
}

#[test]
fn tables_are_written_in_their_order_and_what_blocks_stays_so() {
    let tables = "[costs]\nmud = 2\n[terrain.shallows]\nblocks = true\n[enemy.wolf]\nsymbol = 'Z'\nspeed = 5\n[enemy.alpha]\nsymbol = 'A'\nlike = 'wolf'";
    let level = read(&format!("map = 'P~AZ'\n{tables}"));
    assert_eq!(read(&level.to_toml()), level);
    assert!(level.to_toml().contains("mud = 2") && !level.grid().is_open(Tile::new(1, 0)));
}

#[test]
fn each_mistake_is_located_and_named() {
    for (right, wrong, position, words) in [
        ("hearts = 5", "hearts = 0", (2, 10), "from 1 to 10"),
        ("42.5", "'42 s'", (4, 7), "in seconds"),
        ("5,0 5,2", "4,0 5,2", (10, 12), "no enemy stands"),
        ("5,0 5,2", "5,0 5,3", (10, 12), "outside the map"),
        ("5,0 5,2", "5,0 5.2", (10, 12), "`5.2` is not a tile"),
        ("\"6,1 9,1\"", "[6, 1]", (11, 10), "in quotes"),
        ("6,1 9,1", "6,1", (11, 10), "exactly two"),
        ("\"I\"", "\"w\"", (14, 10), "already stands for deep water"),
        ("\"I\"", "\"ICE\"", (14, 10), "one ASCII"),
        ("\"z\"", "\"d\"", (24, 10), "already stands for inner door"),
        ("symbol = \"z\"\n", "", (23, 8), "has no symbol"),
        ("cost = 0.25", "cots = 0.25", (15, 1), "did you mean `cost`"),
        ("#aaddff", "blue", (16, 10), "hex digits"),
        ("\"orc\"", "\"ork\"", (21, 9), "did you mean `orc`"),
        ("\"guard\"", "\"gaurd\"", (25, 8), "did you mean `guard`"),
        ("\"guard\"", "\"wolf\"", (25, 8), "not defined above"),
        ("speed = 6", "speed = nan", (26, 9), "from 0 to 50"),
        ("speed = 6", "behavior = 'flee'", (26, 12), "`hunt`, `intercept`, `guard`"),
        ("speed = 6", "hearts = 6", (26, 1), "above the first table"),
        ("enemy.Wolf", "enemy.mud", (23, 8), "the name of something else"),
    ] {
        let error =
            Level::from_bytes("a.toml", RICH.replacen(right, wrong, 1).as_bytes()).unwrap_err();
        assert!(
            error.position() == Some(position) && error.to_string().contains(words),
            "{wrong}: {error}"
        );
    }
}

#[test]
fn tiles_may_be_typed_in_the_usual_ways() {
    for typed in
        ["5, 0  5, 2", "(5,0) (5,2)", "5,0 -> 5,2", "5,0; 5,2", "5,0, 5,2", "(5, 0), (5, 2)"]
    {
        assert_eq!(read(&RICH.replace("5,0 5,2", typed)), read(RICH), "{typed}");
    }
}

#[test]
fn saving_changes_only_the_map_and_the_tracks_that_changed() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |original: &str, edit: fn(&mut Level)| {
        let (path, mut level) = (folder.path().join("a.toml"), read(original));
        edit(&mut level);
        level.save(&path, Some(original.as_bytes())).unwrap();
        assert_eq!(Level::load(&path).unwrap(), level);
        fs::read_to_string(path).unwrap()
    };
    assert_eq!(saved(RICH, |_| {}), RICH);
    let without_guard =
        saved(RICH, |it| _ = it.paint([Tile::new(5, 0)], Symbol::Terrain(Terrain::Mud)));
    assert_eq!(without_guard, RICH.replace(".G.", ".,.").replace("[\"5,0 5,2\"]", "[]"));
    let bare = RICH.replace("links = [\"6,1 9,1\"]\n", "").replace('\n', "\r\n");
    let linked = saved(&bare, |it| it.add_link([Tile::new(0, 1), Tile::new(9, 0)]).unwrap());
    assert_eq!(
        linked,
        bare.replace("the map\r\n", "the map\r\nlinks = [\r\n    \"0,1 9,0\",\r\n]\r\n")
    );
    saved(RICH, |it| *it = it.resized(9, 4, Tile::new(1, 1)).unwrap());
    let moved = read(RICH).resized(9, 4, Tile::new(1, 1)).unwrap();
    assert_eq!(
        (moved.patrols(), moved.links().len()),
        (&[vec![Tile::new(6, 1), Tile::new(6, 3)]][..], 0)
    );
}

#[test]
fn what_is_cut_off_goes_by_keys_links_terrain_and_width() {
    assert_eq!(
        warnings("PK+*WB#C", "links = ['3,0 7,0']"),
        ["the link at 7,0 is on a tile that blocks"]
    );
    assert_eq!(warnings("P+K*", "").len(), 2, "the key is behind its own gate");
    assert_eq!(warnings("P.#.*", "links = ['1,0 3,0']"), [""; 0]);
    assert_eq!(
        warnings("P..#.../.....O./...#.E.", ""),
        ["the ogre at 5,1 is cut off from the player by gaps too narrow for it"]
    );
    assert_eq!(warnings("P..#.../.....O./.....E.", ""), [""; 0]);
    assert_eq!(
        warnings("PGE/..#", "patrols = ['1,0 2,1', '2,0 0,1']"),
        [
            "the guard at 1,0 patrols to 2,1, which blocks it",
            "the enemy at 2,0 has no sight, so it hunts and never patrols"
        ]
    );
}

#[test]
fn every_released_level_opens_whole() {
    for path in fs::read_dir("tests/core/released").unwrap().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap();
        let Some(rows) = text.split("'''").nth(1) else { continue };
        let level = Level::load(&path).unwrap();
        assert_eq!(level.to_toml().split("'''").nth(1), Some(rows));
        assert!(
            text.contains(level.name.as_ref().unwrap())
                && text.contains(level.hint.as_ref().unwrap())
        );
        assert_eq!((level.hearts, level.costs()), (3, Default::default()));
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_follow_the_symbols_in_assets_and_take_links_keys_and_kinds() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_orcstar"));
        let output =
            command.current_dir(&folder).args(args.split(' ')).arg("--json").output().unwrap();
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()
    };
    fs::write(folder.path().join("a.toml"), RICH).unwrap();
    let cost = |args: &str| run(&format!("path a.toml {args}"))["cost"].as_f64();
    assert_eq!(cost("--from 5,1 --to 9,0"), Some(4.0));
    assert_eq!(
        [cost("--from 2,2 --to 3,2"), cost("--from 2,2 --to 3,2 --keys")],
        [None, Some(1.0)]
    );
    assert_eq!(cost("--from 3,0 --to 3,1 --as wolf"), Some(2.0));
    let summary = &run("check a.toml")["levels"][0];
    assert_eq!([&summary["enemies"], &summary["kinds"]["Wolf"], &summary["links"]], [2, 1, 1]);

    fs::create_dir(folder.path().join("assets")).unwrap();
    let symbols = folder.path().join("assets/symbols.toml");
    fs::write(&symbols, "[terrain.grass]\ncost = 2\n[enemy.guard]\nsheet = 'nobody'").unwrap();
    assert_eq!(cost("--from 5,1 --to 9,0"), Some(6.0));
    let warnings = run("check a.toml")["levels"][0]["warnings"].to_string();
    assert_eq!(warnings.contains("nobody.png: it can't be read"), cfg!(feature = "game"));
    fs::write(&symbols, "[terrain.grass]\ncost = 0").unwrap();
    let error = &run("check a.toml")["errors"][0];
    assert_eq!(
        (error["file"].as_str(), error["line"].as_u64()),
        (Some("assets/symbols.toml"), Some(2))
    );
}

#[cfg(feature = "cli")]
#[test]
fn a_route_through_links_is_the_cheapest() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let path = folder.path().join("a.toml");
    for _ in 0..25 {
        let mut level = Level::new(14, 9).unwrap();
        for tile in level.grid().tiles() {
            level.paint(
                [tile],
                Symbol::Terrain(
                    rng.choice([Terrain::Wall, Terrain::Mud, Terrain::Road, Terrain::Grass])
                        .unwrap(),
                ),
            );
        }
        let mut places =
            Vec::from_iter(level.grid().tiles().filter(|&it| level.grid().is_open(it)));
        rng.shuffle(&mut places);
        places.truncate(10);
        places[2..].chunks(2).for_each(|ends| level.add_link([ends[0], ends[1]]).unwrap());
        level.save(&path, None).unwrap();

        // Floyd and Warshall's, over the start, the goal and the links' ends.
        let map = orcstar::Snapshot::of(level.grid());
        let direct = |(a, b): (usize, usize)| {
            let on_foot = map.route(places[a], places[b]).map_or(f64::INFINITY, |it| it.cost);
            if a > 1 && a ^ 1 == b { on_foot.min(2.0) } else { on_foot }
        };
        let mut costs: [[f64; 10]; 10] =
            std::array::from_fn(|a| std::array::from_fn(|b| direct((a, b))));
        for (via, a, b) in (0..1000).map(|n| (n / 100, n / 10 % 10, n % 10)) {
            costs[a][b] = costs[a][b].min(costs[a][via] + costs[via][b]);
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_orcstar"));
        command.arg("path").arg(&path).args([
            "--json",
            "--from",
            &places[0].to_string(),
            "--to",
            &places[1].to_string(),
        ]);
        let report: serde_json::Value =
            serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        let cost = report["cost"].as_f64().unwrap_or(f64::INFINITY);
        assert!(
            cost == costs[0][1] || (cost - costs[0][1]).abs() < 1e-4,
            "{cost}, {}",
            costs[0][1]
        );
    }
}

#[cfg(feature = "tiled")]
#[test]
fn a_tiled_map_has_kinds_gates_tracks_and_symbols_of_its_own() {
    let map = r#"<map version="1.8" orientation="orthogonal" width="5" height="1" tilewidth="16" tileheight="16">
<properties><property name="hearts" type="int" value="2"/><property name="par" value="soon"/>
<property name="symbols" type="file" value="own.toml"/></properties>
<tileset firstgid="1" source="assets/levels/orcstar.tsx"/>
<layer width="5" height="1"><data encoding="csv">13,21,22,17,1</data></layer>
<objectgroup><object id="1" type="Wolf" x="72" y="8"/>
<object id="2" name="patrol" x="56" y="8"><polyline points="0,0 16,0"/></object>
<object id="3" type="link" x="8" y="8"><polyline points="0,0 64,0"/></object></objectgroup></map>"#;
    let level = Level::load_with("a.tmx", |path| match path.to_str() {
        Some("a.tmx") => Ok(map.into()),
        Some("own.toml") => Ok("[enemy.wolf]\nsymbol = 'Z'".into()),
        _ => fs::read(path),
    });
    let (level, same) = (
        level.unwrap(),
        "hearts = 2\nmap = 'PK+GZ'\npatrols = ['3,0 4,0']\nlinks = ['0,0 4,0']\n[enemy.wolf]\nsymbol = 'Z'",
    );
    assert_eq!(level.plain(), read(same));
    assert!(matches!(&level.warnings()[..], [only] if only.contains("`par`")));
    assert_eq!(Level::load("tests/core/released/09-tiled.tmx").unwrap().markers().len(), 8);
}

#[cfg(feature = "tiled")]
#[test]
fn a_wall_of_a_tiled_map_stays_one_whatever_it_is_called() {
    let map = r#"<map version="1.8" orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
<objectgroup name="collision"><object id="1" name="guard" x="0" y="0" width="16" height="16"/>
<object id="2" name="link" x="40" y="0"><polyline points="0,0 0,16"/></object></objectgroup></map>"#;
    let level = Level::from_bytes("a.tmx", map.as_bytes()).unwrap();
    assert_eq!(level.plain(), read("map = '#.#'"));
}
