//! Editing and saving levels, and reading whatever bytes come.

use crate::level_files::utf16;
use fastrand::Rng;
use orcstar::{
    Tile,
    level::{Level, MarkerKind, Span, Symbol, Terrain},
};
use std::fs;

const WALL: Symbol = Symbol::Terrain(Terrain::Wall);
const NOTED: &str = "# map = '''\nname = 'Ford'   # mine\nmap = '''\n\n  p..t \n  .,.*\n\n'''  # end\n[costs]\nmud = 2.50\n";

fn read(text: &str) -> Level {
    Level::from_bytes("level.toml", text.as_bytes()).unwrap()
}

fn saved(level: &Level, original: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("내 레벨 1.toml");
    level.save(&path, Some(original)).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a temporary file was left");
    fs::read(path).unwrap()
}

/// Damages a file a little, so that most of it still parses and the reader gets far.
pub fn mutate(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    const PIECES: [&str; 22] = [
        "0",
        "-1",
        "1e30",
        "nan",
        "4294967295",
        "99999",
        "65535",
        "0.5",
        "\n",
        "\r",
        "\"",
        "'''",
        "\\",
        "벽",
        " ",
        "#",
        ",",
        "<",
        "/>",
        "=",
        "\u{feff}",
        "",
    ];
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..3) {
        let start = rng.usize(..=bytes.len());
        let end = (start + rng.usize(..12)).min(bytes.len());
        let digit = (start..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).unwrap_or(start);
        let digits = bytes[digit..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let piece = PIECES[rng.usize(..PIECES.len())].as_bytes().to_vec();
        let (range, with) = match rng.u8(..8) {
            0 => (start..end, vec![rng.u8(..)]),
            1 => (start..start, bytes[rng.usize(..=start)..start].to_vec()),
            2 => (start..end, piece),
            3 => (start..start, piece),
            _ => (digit..digit + digits, PIECES[rng.usize(..8)].into()),
        };
        bytes.splice(range, with);
    }
    bytes
}

/// How many inputs a fuzzing test tries. `ORCSTAR_FUZZ` asks for a longer run.
pub fn fuzz_rounds() -> u64 {
    std::env::var("ORCSTAR_FUZZ").map_or(2000, |rounds| rounds.parse().unwrap())
}

#[test]
fn saving_changes_only_the_edited_tiles() {
    let mut level = read(NOTED);
    level.paint([Tile::new(1, 0)], WALL);
    let styles: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for style in styles {
        assert_eq!(saved(&read(NOTED), &style(NOTED)), style(NOTED));
        assert_eq!(saved(&level, &style(NOTED)), style(&NOTED.replace("p..t", "p#.t")));
        let taller = level.resized(2, 3, Tile::new(0, 0)).unwrap();
        let expected = NOTED.replace("p..t", "p#").replace(".,.*", ".,\n  ..");
        assert_eq!(saved(&taller, &style(NOTED)), style(&expected));
        let shorter = level.resized(4, 1, Tile::new(0, 0)).unwrap();
        assert_eq!(saved(&shorter, &style(NOTED)), style(&NOTED.replace("p..t \n  .,.*", "p#.t")));
    }
    assert_eq!(saved(&level, br#"map = "..\n.." # x"#), b"map = '''\nP#.T\n.,.*\n''' # x");
}

#[test]
fn a_failed_save_leaves_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.toml");
    fs::write(&path, NOTED).unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let level = Level::new(2, 2).unwrap();
    assert!(level.save(&path, None).unwrap_err().cause().contains("read-only"));
    assert_eq!(fs::read_to_string(&path).unwrap(), NOTED);
    assert!(level.save(folder.path().join("no/such/folder.toml"), None).is_err());
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_writes_its_target() {
    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("real.toml"), folder.path().join("link.toml"));
    fs::write(&target, NOTED).unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    let level = Level::new(2, 2).unwrap();
    level.save(&link, None).unwrap();
    assert_eq!(Level::load(target), Ok(level));
}

#[cfg(unix)]
#[test]
fn saving_through_dangling_links_makes_their_target() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::create_dir(at("far")).unwrap();
    for (target, link) in [("far/next", "link"), ("real", "far/next"), ("circle", "circle")] {
        symlink(target, at(link)).unwrap();
    }
    let level = Level::new(2, 2).unwrap();
    level.save(at("link"), None).unwrap();
    assert!(level.save(at("circle"), None).is_err() && at("circle").is_symlink());
    assert_eq!(Level::load(at("far/real")), Ok(level));
}

#[cfg(unix)]
#[test]
fn saving_to_a_pipe_feeds_its_reader() {
    let folder = tempfile::tempdir().unwrap();
    let (pipe, level) = (folder.path().join("pipe"), Level::new(2, 2).unwrap());
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        move || fs::read_to_string(pipe).unwrap()
    });
    level.save(&pipe, None).unwrap();
    assert!(!pipe.is_file(), "the pipe was replaced");
    assert_eq!(reader.join().unwrap(), level.to_toml());
}

#[test]
fn saving_to_a_folder_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["", "new/"] {
        let error = Level::new(2, 2).unwrap().save(folder.path().join(name), None).unwrap_err();
        assert!(error.cause().contains("a folder"), "{error}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn painting_matches_a_plain_array_and_survives_saving() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let (width, height) = (rng.i32(1..12), rng.i32(1..12));
        let costs = format!("map = '.'\n[costs]\nmud = {}", 0.01 + rng.f32() * 999.0);
        let mut level = read(&costs).resized(width as u32, height as u32, Tile::new(0, 0)).unwrap();
        let letter = |_| *rng.choice(&['a', '\'', '"', '\\', '\n', '\r', '\0', '#', '오']).unwrap();
        level.name = Some((0..seed % 9).map(letter).collect());
        let mut expected = vec![Symbol::Terrain(Terrain::Grass); (width * height) as usize];
        for _ in 0..20 {
            let (before, symbol) =
                (level.clone(), rng.choice(Vec::from_iter(level.legend().symbols())).unwrap());
            let span = |_| Span { y: rng.i32(-1..13), x: rng.i32(-3..13)..rng.i32(-3..15) };
            let spans: Vec<_> = (0..3).map(span).collect();
            for (tile, slot) in level.grid().tiles().zip(&mut expected) {
                if spans.iter().any(|span| span.y == tile.y && span.x.contains(&tile.x)) {
                    *slot = symbol;
                }
            }
            assert_eq!(level.paint(spans, symbol), level != before);
            let tiles = || level.grid().tiles();
            assert!(tiles().map(|tile| level.symbol(tile).unwrap()).eq(expected.iter().copied()));
            let differing = tiles().filter(|&tile| level.terrain(tile) != before.terrain(tile));
            assert!(level.terrain_differences(&before).eq(differing));
        }
        assert_eq!(read(&level.to_toml()), level, "seed {seed}");
    }
}

#[test]
fn damaged_files_are_refused_or_read_but_never_panic() {
    let samples = [
        ("level.toml", NOTED.as_bytes().to_vec()),
        ("level.toml", crate::legends::RICH.into()),
        ("level.toml", br#"map = """T\n.P""""#.to_vec()),
        ("level.toml", utf16(NOTED, u16::to_le_bytes)),
        ("level.map", b"type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@T\r\nSW.\r\n".to_vec()),
    ];
    let (folder, mut accepted) = (tempfile::tempdir().unwrap(), 0);
    for seed in 0..fuzz_rounds() {
        let (path, sample) = &samples[seed as usize % samples.len()];
        let bytes = mutate(&mut Rng::with_seed(seed), sample);
        let Ok(level) = Level::from_bytes(path, &bytes) else { continue };
        accepted += 1;
        assert_eq!(read(&level.to_toml()), level.plain(), "seed {seed}");
        if path.ends_with("toml") && accepted % 8 == 0 {
            let (grown, path) =
                (level.resized(5, 4, Tile::new(1, 1)).unwrap(), folder.path().join(path));
            grown.save(&path, Some(&bytes)).unwrap();
            assert_eq!(Level::load(path).map(|it| it.plain()), Ok(grown), "seed {seed}");
        }
    }
    assert!(accepted > fuzz_rounds() / 40, "the damage is too heavy to test much");
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let map = |width, height| {
        format!("map = '''{}'''", format!("{}\n", ".".repeat(width)).repeat(height))
    };
    assert_eq!(read(&map(8192, 1)).grid().width(), 8192);
    for text in [map(8193, 1), map(1, 8193)] {
        let error = Level::from_bytes("level.toml", text.as_bytes()).unwrap_err();
        assert!(error.cause().contains("outside the limits"), "{error}");
    }
    let error = Level::from_bytes("level.toml", map(7000, 7000).as_bytes()).unwrap_err();
    assert!(error.cause().contains("40 MiB"), "{error}");
}

#[test]
fn what_the_player_cannot_reach_is_reported() {
    let level = read("map = '''\nP.#*\n*#E.\n'''");
    let cut_off: Vec<_> = level.cut_off().iter().map(|marker| (marker.kind, marker.tile)).collect();
    assert_eq!(
        cut_off,
        [(MarkerKind::Treasure, (3, 0).into()), (MarkerKind::Enemy, (2, 1).into())]
    );
    assert_eq!(level.warnings()[0], "the treasure at 3,0 is cut off from the player");
    assert_eq!(read("map = 'P*#EP'").warnings(), [""; 0]);
    assert_eq!(
        read("map = '*#..E'").warnings(),
        ["the treasure at 0,0 is cut off from the player"]
    );
}
