//! How Tiled maps are drawn. Each expected picture is what `tmxrasterizer` draws.

use crate::tiled_maps::{infinite_map, layer, load_with, map};
use orcstar::level::art::{Painter, Picture};

/// Draws a map of 2×2 tiles from a sheet in which each letter is a pixel and `.` is clear.
fn draw(map: &str, tileset: &str, sheet: &[&str], width: u32, height: u32) -> Vec<String> {
    let tileset = format!(
        r#"<tileset tilecount="4" {tileset}<image source="../t.png" width="{}" height="{}"/></tileset>"#,
        sheet[0].len(),
        sheet.len()
    );
    let map = map.replace(r#"tilewidth="8" tileheight="8""#, r#"tilewidth="2" tileheight="2""#);
    let level = load_with(map.as_bytes(), tileset.as_bytes()).unwrap();
    let pixel = |letter| if letter == b'.' { [0; 4] } else { [letter, 0, 0, 255] };
    let bytes: Vec<_> = sheet.concat().bytes().flat_map(pixel).collect();
    let sheet = Picture::from_rgba(sheet[0].len() as u32, &bytes);
    let painter = Painter::new(level.art().unwrap().clone(), vec![sheet]);
    // A column at a time, since the game draws a map in pieces that must join.
    let column = |x| painter.draw([x, 0].into(), [1, height].into(), 1).into_rgba();
    let columns: Vec<_> = (0..width).map(column).collect();
    let letter = |pixel: &[u8]| if pixel[3] == 0 { '.' } else { pixel[0] as char };
    (0..height as usize).map(|y| columns.iter().map(|c| letter(&c[y * 4..])).collect()).collect()
}

const PLAIN: &str = r#"tilewidth="2" tileheight="2" columns="2">"#;

#[test]
fn spacing_and_margin_are_independent() {
    let map = map(2, 1, &layer("", 2, &[4, 1]));
    let spaced = format!(r#"spacing="1" margin="0" {PLAIN}"#);
    let sheet = ["ab!ef", "cd!gh", "!!!!!", "ij!mn", "kl!op"];
    assert_eq!(draw(&map, &spaced, &sheet, 4, 2), ["mnab", "opcd"]);
    let framed = format!(r#"spacing="0" margin="1" {PLAIN}"#);
    let sheet = ["!!!!!!", "!abef!", "!cdgh!", "!ijmn!", "!klop!", "!!!!!!"];
    assert_eq!(draw(&map, &framed, &sheet, 4, 2), ["mnab", "opcd"]);
}

#[test]
fn all_eight_flips_are_drawn() {
    let flips: Vec<_> = (0..8).map(|flips| flips << 29 | 1).collect();
    let picture = draw(&map(8, 1, &layer("", 8, &flips)), PLAIN, &["ab", "cd"], 16, 2);
    assert_eq!(picture, ["abaccdbdbacadcdb", "cdbdabacdcdbbaca"]);
}

#[test]
fn a_large_tile_grows_up_and_to_the_right() {
    let large = r#"tilewidth="3" tileheight="3" columns="1">"#;
    let picture =
        draw(&map(2, 2, &layer("", 2, &[0, 0, 1, 0])), large, &["abc", "def", "gh."], 4, 4);
    assert_eq!(picture, ["....", "abc.", "def.", "gh.."]);
}

#[test]
fn groups_move_and_hide_their_layers_and_objects_stand_on_their_position() {
    let body = format!(
        r#"<group offsetx="1">{}</group><group visible="0">{}</group>
<objectgroup><object gid="2147483650" x="4" y="2" width="4" height="2"/></objectgroup>"#,
        layer("", 4, &[1, 0, 0, 0]),
        layer("", 4, &[2, 2, 2, 2]),
    );
    assert_eq!(draw(&map(4, 1, &body), PLAIN, &["abef", "cdgh"], 8, 2), [".ab.ffee", ".cd.hhgg"]);
}

#[test]
fn an_infinite_map_is_drawn_from_its_top_left_chunk() {
    let picture = draw(&infinite_map(), PLAIN, &["abef", "cdgh"], 36, 34);
    assert_eq!([&picture[0][..5], &picture[33][31..]], ["abef.", ".cdgh"]);
}
