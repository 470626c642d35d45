//! Choosing a map's walls on the command line, what `check` says of them, and `convert`.

use crate::tiled_maps::drawn;
use orcstar::level::{Choice, Level, Meaning};
use serde_json::{Value, json};
use std::{fs, path::Path, process::Command};

/// Its game takes the objects called crate for walls, and the layer for art.
const MAP: &str = r#"<map orientation="orthogonal" width="5" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="9"><tile id="0"/><tile id="1"/>
<tile id="2"><properties><property name="height" value="2"/></properties></tile></tileset>
<layer name="Ground" width="5" height="1"><data encoding="csv">1,1,2,3,1</data></layer>
<layer name="Walls" width="5" height="1"><data encoding="csv">0,2,0,0,0</data></layer>
<objectgroup name="Things"><object name="crate" x="32" width="8" height="8"/><object name="imp" x="1"/></objectgroup></map>"#;

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("mine")).unwrap();
    fs::write(folder.path().join("m.tmx"), MAP).unwrap();
    folder
}

/// The exit status, standard output and standard error.
fn run(folder: impl AsRef<Path>, args: &str) -> (Option<i32>, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_orcstar"))
        .current_dir(folder)
        .args(args.split(' '))
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn check_says_what_was_taken_and_what_was_passed_over() {
    let folder = folder();
    let lines = "  walls: layer:Walls (1 tile, by name)\n  passed over: layer:Ground, layer:Things, property:height, object:crate, object:imp\n";
    assert!(run(&folder, "check m.tmx").1.ends_with(lines), "{:?}", run(&folder, "check m.tmx"));
    let report: Value =
        serde_json::from_str(&run(&folder, "check --json m.tmx --walls crate").1).unwrap();
    assert_eq!(
        report["levels"][0]["taken"],
        json!([{"part": "object:crate", "as": "walls", "rule": "as chosen", "tiles": 1}])
    );
    assert_eq!(report["levels"][0]["passed_over"][1], "layer:Walls");
}

#[test]
fn a_lesson_is_not_converted_into_a_bare_level() {
    let (status, _, errors) = run(".", "convert assets/lessons/repair.toml");
    assert!(status == Some(2) && errors.contains("would be lost"), "{errors}");
}

#[test]
fn flags_overrule_the_usual_words() {
    let folder = folder();
    let choices = [
        ("--walls object:crate", "....#"),
        ("--walls CRATE --walls property:height=2", "...##"),
        ("--floor tile:0", "..##."),
        ("--walls layer:Ground --ignore set/0", "..##."),
        ("--choose enemy=imp --choose mud=height", "E#.,."),
    ];
    for (flags, expected) in choices {
        let (_, text, errors) = run(&folder, &format!("convert m.tmx {flags}"));
        assert_eq!(
            drawn(&Level::from_bytes("a.toml", text.as_bytes()).expect(&errors)),
            expected,
            "{flags}"
        );
    }
    assert_eq!(run(&folder, "path m.tmx --from 0,0 --to 3,0").0, Some(1));
    assert_eq!(run(&folder, "path m.tmx --from 0,0 --to 3,0 --walls crate").0, Some(0));
    let (status, _, errors) = run(&folder, "check m.tmx --walls layer:Grund");
    assert!(status == Some(2) && errors.contains("did you mean `layer:Ground`?"), "{errors}");
}

#[test]
fn a_saved_choice_follows_its_map_and_no_file_is_overwritten() {
    let folder = folder();
    let linked = folder.path().join("mine/m.toml");
    assert_eq!(run(&folder, "convert m.tmx mine/m.toml --link --walls crate").0, Some(0));
    let text = "source = \"../m.tmx\"\n\n[choose]\nwalls = [\"crate\"]\n";
    assert_eq!(fs::read_to_string(&linked).unwrap(), text);
    fs::write(folder.path().join("m.tmx"), MAP.replace("x=\"32\"", "x=\"16\"")).unwrap();
    assert_eq!(drawn(&Level::load(&linked).unwrap()), "..#..");
    for args in [
        "convert m.tmx mine/m.toml",
        "convert m.tmx m.tmx --force",
        "convert mine/m.toml -o m.tmx --force",
    ] {
        assert_eq!(run(&folder, args).0, Some(2), "{args}");
    }
    assert_eq!(fs::read_to_string(&linked).unwrap(), text);
    fs::write(&linked, "source = 'm.toml'").unwrap();
    assert!(Level::load(&linked).unwrap_err().cause().contains("only at another editor's map"));
}

#[test]
fn ticking_one_part_leaves_the_others_as_they_were() {
    let folder = folder();
    let path = folder.path().join("m.tmx");
    let mut choice = Choice::default();
    for (name, meaning, expected) in [
        ("crate", Some(Meaning::WALL), ".#..#"),
        ("Walls", None, "....#"),
        ("crate", None, "....."),
        ("set/1", Some(Meaning::Floor), "#..##"),
    ] {
        let level = Level::load_choosing(&path, &choice).unwrap();
        let import = level.import().unwrap();
        choice = import.choice_with(
            import.parts.iter().find(|part| part.name == name).unwrap(),
            meaning,
            level.legend(),
        );
        assert_eq!(drawn(&Level::load_choosing(&path, &choice).unwrap()), expected, "{choice:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_files_name_stays_text_in_every_message() {
    let folder = folder();
    fs::write(folder.path().join("a\u{1b}[2J.txt"), "5,5\n5,8").unwrap();
    let commands = [
        "check @",
        "path @ --from 9,9 --to 0,0",
        "path @",
        "convert m.tmx @",
        "bench @",
        "check m.tmx --walls @",
        "convert @ @",
    ];
    for command in commands {
        let (_, out, errors) = run(&folder, &command.replace('@', "a\u{1b}[2J.txt"));
        assert!(
            !(out + &errors).contains('\u{1b}') && errors.contains("[2J"),
            "{command}: {errors}"
        );
    }
}

mod shared_maps {
    use super::*;

    #[test]
    #[ignore = "needs ../shared"]
    fn other_games_levels_have_their_walls() {
        let floor = Choice::default().with("floor", "14");
        let walls = Choice::default().with("walls", "object:wall");
        // The last has a wall a quarter of a tile thick, which blocks four tiles without covering their centres.
        let maps = [
            ("Jerenaux+pathfinding_tutorial/assets/map.tmx", None, 0),
            ("deepnight+ldtk/app/extraFiles/samples/Typical_TopDown_example.ldtk", None, 0),
            ("kidscancode+pygame_tutorials/tilemap/part 04/map2.txt", None, 0),
            ("mikepound+mazesolving/examples/normal.png", None, 0),
            (
                "mikewesthad+phaser-3-tilemap-blog-posts/examples/post-1/assets/tilemaps/tuxemon-town.json",
                None,
                0,
            ),
            ("themanaworld+tmwa-client-data/maps/009-1.tmx", None, 0),
            ("JtotheThree+bevy_northstar/assets/demo_128.tmx", Some(floor), 0),
            ("kidscancode+pygame_tutorials/tilemap/part 23/maps/level1.tmx", Some(walls), 4),
        ];
        for (name, choice, thin) in maps {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/maps").join(name);
            let level = choice
                .map_or_else(|| Level::load(&path), |it| Level::load_choosing(&path, &it))
                .unwrap();
            let truth =
                fs::read_to_string(path.with_added_extension("walls")).unwrap().replace('\n', "");
            let ours = String::from_iter(
                level.grid().tiles().map(|it| if level.grid().is_open(it) { '.' } else { '#' }),
            );
            let wrong =
                ours.chars().zip(truth.chars()).filter(|(ours, truth)| ours != truth).count();
            assert_eq!((ours.len(), wrong), (truth.len(), thin), "{name}");
        }
    }
}
