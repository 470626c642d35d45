//! Links and picked files, as a browser hands them over.

use super::{choosing::MAP, headless::Game};
use base64::Engine;
use bevy::prelude::*;
use orcstar::{
    Level,
    game::{editor::Document, inspector::TOUR, sharing::Parcel},
    level::Terrain,
};
use std::{fs, io::Read, path::PathBuf};
use tempfile::TempDir;

fn parcel(files: &[(&str, &str)]) -> Parcel {
    Parcel(files.iter().map(|&(path, text)| (path.into(), text.into())).collect())
}

fn sent(parcel: Parcel, root: &TempDir) -> PathBuf {
    Parcel::from_link(&parcel.to_link().unwrap()).unwrap().unpack(root.path()).unwrap()
}

#[test]
fn a_link_brings_a_level_with_its_unsaved_edits_and_replaces_nothing() {
    let (mut game, root) = (Game::keyed("P...*", "par = 9 # tight"), TempDir::new().unwrap());
    let before = sent(Parcel::of_level(game.resource::<Document>()), &root);
    assert_eq!(sent(Parcel::of_level(game.resource::<Document>()), &root), before);
    game.tap(KeyCode::KeyE);
    game.click(2, 0);
    let after = sent(Parcel::of_level(game.resource::<Document>()), &root);
    assert!(fs::read_to_string(&after).unwrap().ends_with("P.#.*\n'''\npar = 9 # tight"));
    assert_eq!(
        (Game::on(before).rows(), after),
        ("P...*".into(), root.path().join("levels/level-2.toml"))
    );
}

#[test]
fn a_link_brings_a_lesson_at_its_step_and_a_map_with_its_art() {
    let (mut game, root) = (Game::on("assets/levels/09-tiled.tmx".into()), TempDir::new().unwrap());
    let map = Level::load(sent(Parcel::of_level(game.resource::<Document>()), &root)).unwrap();
    assert_eq!(super::headless::rows(&map), game.rows());
    assert!(root.path().join("levels/09-tiled/art/tiles.png").exists());

    game.open_lesson(TOUR[1]);
    game.stroke(Terrain::Wall, &[4]);
    let text = game.session().as_shown().to_toml();
    game.open_lesson(sent(Parcel::of_lesson(game.session()), &root));
    assert!(game.session().path().unwrap().ends_with("lessons/dijkstra.toml"));
    assert_eq!(
        (game.session().as_shown().to_toml(), text.contains("step = \"end\"")),
        (text, true)
    );
}

#[test]
fn files_picked_without_their_folders_find_each_other() {
    let tileset = r#"<tileset name="set" tilewidth="8" tileheight="8" tilecount="2">
        <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>"#;
    let map = MAP.replace(
        MAP.lines().nth(1).unwrap(),
        r#"<tileset firstgid="1" source="../../sets/Set.tsx"/>"#,
    );
    let root = TempDir::new().unwrap();
    let error = parcel(&[("town.tmx", &map)]).unpack(root.path()).unwrap_err();
    assert!(error.starts_with("town.tmx needs Set.tsx"), "{error}");
    assert_eq!(root.path().read_dir().unwrap().count(), 0);
    let picked = parcel(&[("notes.txt", "hello"), ("set.tsx", tileset), ("town.tmx", &map)]);
    assert_eq!(Game::on(picked.unpack(root.path()).unwrap()).rows(), ".#..");
}

#[test]
fn whatever_a_link_names_stays_in_the_levels_folder() {
    let root = TempDir::new().unwrap();
    for name in ["../../data/progress.toml", "/data/x.toml", "..", "", ".toml", "a\\..\\..\\b.toml"]
    {
        let path = sent(parcel(&[(name, "map = 'P*'")]), &root);
        assert_eq!(path.parent(), Some(&*root.path().join("levels")), "{name}");
    }
}

#[test]
fn a_damaged_or_oversized_link_is_refused() {
    let link = parcel(&[("a.toml", "map = 'P..#..*'")]).to_link().unwrap();
    assert_eq!(Parcel::from_link(&format!("{link}).")), Parcel::from_link(&link));
    for place in 5..link.len() - 1 {
        let swapped = if &link[place..=place] == "A" { "B" } else { "A" };
        assert!(Parcel::from_link(&link[..place]).unwrap_err().contains("damaged"), "{place}");
        let altered =
            Parcel::from_link(&format!("{}{swapped}{}", &link[..place], &link[place + 1..]));
        assert!(altered.is_err() || altered == Parcel::from_link(&link), "{place}");
    }
    let mut packed = Vec::new();
    let mut zeros = flate2::read::ZlibEncoder::new(std::io::repeat(0).take(40 << 20), default());
    zeros.read_to_end(&mut packed).unwrap();
    let large = format!("open={}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed));
    for (link, cause) in
        [(large, "32 MiB"), ("A".repeat(1_000_001), "too long"), ("top".into(), "no level")]
    {
        assert!(Parcel::from_link(&link).unwrap_err().contains(cause));
    }
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Parcel(vec![("a.png".into(), Vec::from_iter((0..800_000).map(|_| random.u8(..))))]);
    assert!(noise.to_link().unwrap_err().contains("Download it"));
}

#[test]
fn a_link_of_the_first_format_still_opens() {
    let link = "open=eJwzNFBI1CvJz83hyk0sULBVUA_QUgcAOw4FWg";
    assert_eq!(Parcel::from_link(link), Ok(parcel(&[("a.toml", "map = 'P*'")])));
}
