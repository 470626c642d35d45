//! The editor and Tiled maps, with a real mouse and keyboard.

use super::desktop::{Desktop, count, is_about};
use bevy::math::Vec2;
use image::{Rgb, RgbImage};
use orcstar::level::Level;
use std::fs;

const PANEL: [u8; 3] = [0x23, 0x26, 0x32];
const WARNING_RED: [u8; 3] = [0xf2, 0x74, 0x68];

/// Where the editor draws the middle of a tile of a 10×5 level, as xdotool takes it.
fn at(x: i32, y: i32) -> String {
    format!("mousemove {} {}", 352 + 64 * x, 212 + 64 * y)
}

fn enter_the_editor(desktop: &Desktop) {
    desktop.xdotool("key e");
    desktop.wait_to_see("the editor's bars", |picture| is_about(picture[(1270, 715)].0, PANEL));
}

fn wait_for_a_dialog(desktop: &Desktop) {
    desktop.wait_to_see("a dialog", |picture| !is_about(picture[(1270, 715)].0, PANEL));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_painted_wall_is_marked_guarded_and_saved() {
    let mut desktop = Desktop::new();
    let file = |row: &str| {
        let rows = [row, &row.replacen("..", ".P", 1), row, row, row].join("\r\n  ");
        format!("# Mine\r\nmap = '''\r\n  {rows}\r\n'''\r\n").replacen(".\r\n'''", "*\r\n'''", 1)
    };
    fs::write(desktop.path("field.toml"), file("..........")).unwrap();
    desktop.start(&["field.toml"]);
    enter_the_editor(&desktop);
    desktop.xdotool(&format!("{} mousedown 1 {} mouseup 1", at(4, 0), at(4, 4)));
    desktop.wait_to_see("the treasure marked", |picture| count(picture, WARNING_RED) > 600);
    desktop.xdotool("key ctrl+z");
    desktop.wait_to_see("the mark gone", |picture| count(picture, WARNING_RED) < 100);
    desktop.xdotool("key ctrl+y");
    desktop.wait_to_see("the mark back", |picture| count(picture, WARNING_RED) > 600);

    // Leaving for the next level asks first, and Enter saves.
    desktop.xdotool("key e");
    desktop.wait_to_see("the game", |picture| !is_about(picture[(1270, 715)].0, PANEL));
    desktop.xdotool("key n");
    desktop.wait_to_see("the question", |picture| is_about(picture[(860, 360)].0, PANEL));
    desktop.xdotool("key Return");
    desktop.wait_for("level loaded from assets/levels/01-camp.toml");
    assert_eq!(fs::read_to_string(desktop.path("field.toml")).unwrap(), file("....#....."));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_built_in_tiled_map_is_saved_as_a_new_file_that_the_picker_lists() {
    let mut desktop = Desktop::new();
    desktop.start(&["assets/levels/09-tiled.tmx"]);
    enter_the_editor(&desktop);
    // The Save button.
    desktop.click(Vec2::new(146.0, 17.0));
    wait_for_a_dialog(&desktop);
    desktop.xdotool("type fort");
    desktop.xdotool("key Return");
    desktop.wait_for("level saved");
    let original = Level::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/levels/09-tiled.tmx"));
    assert_eq!(Level::load(desktop.path("assets/levels/fort.toml")), Ok(original.unwrap().plain()));

    desktop.write_level("assets/levels/later.toml", "P.*");
    desktop.xdotool("key ctrl+o");
    wait_for_a_dialog(&desktop);
    desktop.xdotool("key Right key Return");
    desktop.wait_for("level loaded from assets/levels/later.toml");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_tiled_map_shows_its_own_art_and_follows_its_tileset() {
    let (green, blue, magenta) = ([0, 200, 0], [0, 0, 255], [255, 0, 255]);
    let mut desktop = Desktop::new();
    let colour = |x, _| Rgb([green, magenta, blue][(x >= 32) as usize + (x >= 33) as usize]);
    RgbImage::from_fn(65, 32, colour).save(desktop.path("sheet.png")).unwrap();
    let tileset = r#"<tileset tilewidth="32" tileheight="32" spacing="1" tilecount="2" columns="2">
<image source="sheet.png" width="65" height="32"/></tileset>"#;
    fs::write(desktop.path("set.tsx"), tileset).unwrap();
    let map = format!(
        r#"<map version="1.8" orientation="orthogonal" width="10" height="5" tilewidth="32" tileheight="32">
<tileset firstgid="1" source="set.tsx"/><layer width="10" height="5"><data encoding="csv">{}</data></layer></map>"#,
        ["1,1,1,1,1,1,1,1,1,2"; 5].join(",")
    );
    fs::write(desktop.path("map.tmx"), map).unwrap();
    desktop.start(&["map.tmx"]);
    let picture =
        desktop.wait_to_see("a blue column", |picture| count(picture, blue) == 5 * 64 * 64);
    assert_eq!((picture[(895, 210)].0, picture[(896, 210)].0), (green, blue));
    assert_eq!(count(&picture, magenta), 0);

    fs::write(desktop.path("set.tsx"), tileset.replace(r#"spacing="1""#, "")).unwrap();
    desktop.wait_to_see("the gap drawn", |picture| count(picture, magenta) == 5 * 64 * 2);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_layer_is_ticked_as_walls_and_the_choice_is_saved() {
    let mut desktop = Desktop::new();
    fs::write(desktop.path("town.tmx"), crate::game::choosing::MAP).unwrap();
    desktop.start(&["town.tmx"]);
    desktop.xdotool("key c");
    desktop.wait_to_see("the panel", |picture| is_about(picture[(200, 500)].0, PANEL));
    desktop.xdotool("mousemove 22 173 sleep 0.5 click 1");
    let is_shaded = |[r, g, _]: [u8; 3]| r > 120 && r - 30 > g;
    desktop.wait_to_see("the wall shaded", |picture| is_shaded(picture[(785, 380)].0));
    desktop.xdotool("mousemove 75 703 sleep 0.5 click 1");
    desktop.wait_for("level loaded from town.toml");
    let level = Level::load(desktop.path("town.toml")).unwrap();
    assert!(!level.grid().is_open(orcstar::Tile::new(1, 0)));
}
