//! Clicking, reloading and drawing.

use super::desktop::{Desktop, count, is_about};
use bevy::math::{UVec2, Vec2};
use image::{RgbImage, Rgba, RgbaImage};
use std::{fs, process::Command};

const GREEN: [u8; 3] = [0, 200, 0];
const MAGENTA: [u8; 3] = [255, 0, 255];
const BLUE: [u8; 3] = [0, 0, 255];
const ERROR_RED: [u8; 3] = [0xf2, 0x74, 0x68];

/// Where the middle of a tile is drawn for a 10×5 level in the default window, at 64 pixels a tile.
fn on_screen(x: f32, y: f32) -> Vec2 {
    Vec2::new(640.0, 360.0) + (Vec2::new(x, y) + 0.5 - Vec2::new(5.0, 2.5)) * 64.0
}

/// Repaints the terrain: green grass, square blue roads, and magenta in every other cell.
fn paint_plain_terrain(desktop: &Desktop, scale: u32) {
    let sheet = RgbaImage::from_fn(256 * scale, 256 * scale, |x, y| {
        let (x, y) = (x / scale, y / scale);
        let quarter = 1 << (x % 16 / 8 + 2 * (y % 16 / 8));
        let [r, g, b] = match y / 16 {
            0 => GREEN,
            4 | 5 if (x / 16) & quarter == 0 => return Rgba([0; 4]),
            4..=6 => BLUE,
            _ => MAGENTA,
        };
        Rgba([r, g, b, 255])
    });
    fs::create_dir_all(desktop.path("assets/art")).unwrap();
    sheet.save(desktop.path("assets/art/terrain.png")).unwrap();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_click_moves_the_orc_and_a_saved_level_reloads() {
    let mut desktop = Desktop::new();
    let level = "assets/levels/field.toml";
    desktop.write_level(level, "........../.P..#...../....#...../....#...../..........");
    desktop.start(&[]);
    desktop.wait_for("level loaded");
    desktop.click(on_screen(8.0, 2.0));
    desktop.wait_for("ordered to 8,2");
    desktop.wait_for("arrived at 8,2");

    // The wall now seals the left side off. The orc stays where it walked to.
    desktop.write_level(level, "....#...../.P..#...../....#...../....#...../....#.....");
    desktop.wait_for("level loaded");
    desktop.click(on_screen(0.0, 4.0));
    desktop.wait_for("arrived at 5,4");

    desktop.write_level(level, "....#...../.P..?.....");
    desktop.wait_for("field.toml:3:5");
    desktop.wait_to_see("the error", |picture| count(picture, ERROR_RED) > 1000);
    desktop.click(on_screen(9.0, 4.0));
    desktop.wait_for("arrived at 9,4");
}

#[test]
#[ignore = "needs Xvfb"]
fn holding_the_button_steers_and_a_panel_takes_its_own_clicks() {
    let mut desktop = Desktop::new();
    desktop.write_level("a.toml", "........../.P......../........../........../..........");
    desktop.start(&["a.toml"]);
    let (first, second) = (on_screen(8.0, 0.0), on_screen(2.0, 4.0));
    // The hearts are at the top left.
    desktop
        .xdotool(&format!("mousemove 30 24 click 1 mousemove {} {} mousedown 1", first.x, first.y));
    assert!(desktop.wait_for("ordered to").ends_with("8,0"));
    desktop.xdotool(&format!("mousemove {} {}", second.x, second.y));
    desktop.wait_for("arrived at 2,4");
}

/// The first and last pixel of the one road tile, once two pictures agree on them.
fn road_corners(desktop: &Desktop) -> [UVec2; 2] {
    let find = |picture: &RgbImage| {
        let blue = picture.enumerate_pixels().filter(|(.., pixel)| is_about(pixel.0, BLUE));
        let places: Vec<UVec2> = blue.map(|(x, y, _)| UVec2::new(x, y)).collect();
        Some([*places.first()?, *places.last()?])
    };
    let last = std::cell::Cell::new(None);
    desktop.wait_to_see("a still road", |picture| {
        let corners = find(picture);
        last.replace(corners) == corners && corners.is_some()
    });
    last.get().unwrap()
}

#[test]
#[ignore = "needs Xvfb"]
fn the_clicked_tile_is_the_drawn_tile() {
    let pan = "mousemove 300 300 mousedown 3 mousemove 263 321 mouseup 3";
    let resize = "search --name orcstar windowsize --sync 901 603";
    for (scale, zoom, then) in
        [("1", "0.5", pan), ("1.25", "3", resize), ("2", "3", "mousemove 500 400 click 5")]
    {
        let mut desktop = Desktop::sized(UVec2::new(1280, 960));
        paint_plain_terrain(&desktop, 2);
        desktop.write_level("a.toml", "P......../........./......=../........./.........");
        let mut game =
            desktop.orcstar(&["a.toml", "--size", "640x480", "--look", "5,2", "--zoom", zoom]);
        game.env("WINIT_X11_SCALE_FACTOR", scale);
        desktop.launch(game);
        desktop.xdotool(&format!("key space {then} mousemove 2 200 sleep 1"));
        let [first, last] = road_corners(&desktop).map(|corner| corner.as_vec2());
        for (pixel, tile) in
            [(first, "6,2"), (first - 1.0, "5,1"), (last, "6,2"), (last + 1.0, "7,3")]
        {
            desktop.click(pixel);
            let line = desktop.wait_for("ordered to");
            assert!(line.ends_with(tile), "scale {scale}, zoom {zoom}, pixel {pixel}: {line}");
        }
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn tiles_neither_bleed_nor_part_at_an_odd_zoom() {
    let desktop = Desktop::new();
    paint_plain_terrain(&desktop, 1);
    desktop.write_level(
        "a.toml",
        &format!("P{}/{}", ".".repeat(99), vec![".".repeat(100); 99].join("/")),
    );
    desktop.xdotool("mousemove 0 0");
    // 60.5 tiles at 21.92 pixels each is no whole number of pixels, and chunks meet in view.
    let args = ["a.toml", "--look", "60,60", "--zoom", "1.37", "--screenshot", "shot.png"];
    assert!(desktop.orcstar(&args).status().unwrap().success());
    let shot = image::open(desktop.path("shot.png")).unwrap().into_rgb8();
    let between_the_panels = image::imageops::crop_imm(&shot, 0, 240, 1280, 420).to_image();
    assert_eq!(count(&between_the_panels, GREEN), 1280 * 420);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_screenshot_can_go_to_standard_output() {
    let desktop = Desktop::new();
    let output = desktop.orcstar(&["--size", "640x480", "--screenshot", "-"]).output().unwrap();
    assert!(output.status.success() && !desktop.path("-").exists());
    assert_eq!(image::load_from_memory(&output.stdout).unwrap().width(), 640);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_repainted_sheet_reloads() {
    let mut desktop = Desktop::new();
    desktop.start(&[]);
    assert_eq!(count(&desktop.picture(), BLUE), 0);
    paint_plain_terrain(&desktop, 1);
    desktop.wait_to_see("blue roads", |picture| count(picture, BLUE) > 10_000);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_missing_display_or_driver_is_explained_in_a_sentence() {
    let desktop = Desktop::new();
    let complaint = |command: &mut Command| {
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(2), "{text}");
        assert!(text.contains("path, check") && !text.contains("panicked"), "{text}");
        text
    };
    assert!(complaint(desktop.orcstar(&[]).env_remove("DISPLAY")).contains("no display"));
    let on_wayland =
        complaint(desktop.orcstar(&[]).env_remove("DISPLAY").env("WAYLAND_DISPLAY", "none"));
    assert!(on_wayland.contains("needs XWayland"));
    assert!(
        complaint(desktop.orcstar(&[]).env("VK_ICD_FILENAMES", "none.json")).contains("driver")
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn a_levels_own_sheet_is_drawn_at_its_kinds_size_whatever_its_multiple() {
    let mut desktop = Desktop::new();
    let level = "map = 'P.#.Z.'\n[enemy.slab]\nsymbol = 'Z'\nsheet = 'slab.png'\n[enemy.knight]\nsheet = 'orc'";
    fs::write(desktop.path("a.toml"), level).unwrap();
    desktop.start(&["a.toml"]);
    desktop.wait_for("slab.png: it can't be read");
    for (scale, [r, g, b]) in [(3, MAGENTA), (1, BLUE)] {
        let sheet = RgbaImage::from_pixel(288 * scale, 96 * scale, Rgba([r, g, b, 255]));
        sheet.save(desktop.path("slab.png")).unwrap();
        desktop.xdotool("mousemove 0 0");
        desktop.wait_to_see("a slab", |picture| count(picture, [r, g, b]) == 96 * 96);
    }
    fs::write(desktop.path("a.toml"), level.replace("slab.png", "trees")).unwrap();
    desktop.wait_for("must be 288×96");
    desktop.click(on_screen(3.0, 2.0));
    desktop.wait_for("arrived at 1,0");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_win_is_kept_and_the_next_start_resumes_after_it() {
    let mut desktop = Desktop::new();
    desktop.write_level(
        "assets/levels/00-a.toml",
        "........../.P......*./........../........../..........",
    );
    desktop.start(&[]);
    desktop.xdotool("key Escape sleep 1 key m sleep 1 key Escape sleep 1");
    let chest = on_screen(8.0, 1.0);
    desktop.xdotool(&format!("mousemove {} {} click 3", chest.x, chest.y));
    desktop.wait_for("hunt began");
    desktop.wait_for("won in");
    let kept =
        || fs::read_to_string(desktop.path("data/orcstar/progress.toml")).unwrap_or_default();
    desktop.wait_to_see("the stars kept", |_| {
        kept().contains("stars = 3") && kept().contains("muted = true")
    });
    desktop.start(&[]);
    desktop.wait_for("level loaded from assets/levels/01-camp.toml");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_first_window_fits_a_scaled_screen() {
    for scale in ["1.5", "2"] {
        let mut desktop = Desktop::sized(UVec2::new(1920, 1080));
        let mut game = desktop.orcstar(&[]);
        game.env("WINIT_X11_SCALE_FACTOR", scale);
        desktop.launch(game);
        desktop.wait_to_see("room around the window", |picture| {
            let rows = (0..1080).filter(|&y| picture[(960, y)].0 != [0; 3]);
            rows.clone().count() > 850 && rows.clone().min() > Some(60) && rows.max() < Some(1020)
        });
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_built_in_level_follows_the_file_of_symbols() {
    let mut desktop = Desktop::new();
    desktop.start(&[]);
    let is_red = |pixel: &&image::Rgb<u8>| pixel[0] > 170 && pixel[1] < 30 && pixel[2] < 30;
    let red = |picture: &RgbImage| picture.pixels().filter(is_red).count();
    assert!(red(&desktop.picture()) < 1000);
    fs::create_dir(desktop.path("assets")).unwrap();
    fs::write(desktop.path("assets/symbols.toml"), "[terrain.mud]\ncolour = 'red'").unwrap();
    desktop.wait_for("symbols.toml:2:10");
    fs::write(desktop.path("assets/symbols.toml"), "[terrain.mud]\ncolour = '#d00000'").unwrap();
    desktop.wait_to_see("red mud", |picture| red(picture) > 10_000);
}
