//! The inspector.

use super::desktop::{Desktop, count};
use bevy::math::Vec2;
use image::{RgbImage, imageops};
use std::fs;

/// The dashes of a shortest route that the search missed.
const SHORTEST: [u8; 3] = [0x3f, 0xe0, 0xf0];
const ERROR_RED: [u8; 3] = [0xf2, 0x74, 0x68];

/// The map of the left (0) or the right (1) search, in the default window.
fn map(picture: &RgbImage, side: u32) -> RgbImage {
    imageops::crop_imm(picture, 640 * side, 140, 640, 320).to_image()
}

/// How many pixels of each map are the violet of closed tiles.
fn closed(picture: &RgbImage) -> [usize; 2] {
    let is_violet = |[r, g, b]: [u8; 3]| b > 140 && b - 50 > r.max(g) && r > 60;
    [0, 1].map(|side| map(picture, side).pixels().filter(|pixel| is_violet(pixel.0)).count())
}

/// The middle of a tile of a 40×20 level in the right pane, at 14 pixels a tile.
fn on_screen(x: u32, y: u32) -> String {
    let at = Vec2::new(698.0, 171.0) + Vec2::new(x as f32, y as f32) * 14.0;
    format!("{} {}", at.x as i32, at.y as i32)
}

#[test]
#[ignore = "needs Xvfb"]
fn two_searches_play_both_ways_and_follow_a_dragged_goal_and_a_painted_wall() {
    let mut desktop = Desktop::new();
    let mut rows = vec![".".repeat(40); 20];
    rows[10] = format!("....P{}*....", ".".repeat(30));
    desktop.write_level("field.toml", &rows.join("/"));
    desktop.start(&["field.toml"]);

    desktop.xdotool("key Tab");
    desktop.wait_to_see("a search under way", |picture| closed(picture)[0] > 1000);
    desktop.xdotool("key End");
    desktop.wait_to_see("Dijkstra far wider than A*", |picture| {
        let [dijkstra, astar] = closed(picture);
        dijkstra > 80_000 && (1..dijkstra / 10).contains(&astar)
    });
    desktop.xdotool("key Home");
    desktop.wait_to_see("nothing closed", |picture| closed(picture) == [0, 0]);

    let drag = |from: String, to: String| {
        desktop
            .xdotool(&format!("mousemove {from} sleep 0.5 mousedown 1 mousemove {to} mouseup 1"));
    };
    drag(on_screen(35, 10), on_screen(10, 10));
    desktop.wait_to_see("a small search", |picture| (5000..30_000).contains(&closed(picture)[0]));
    drag(on_screen(7, 2), on_screen(7, 17));
    desktop.wait_to_see("A* going round the wall", |picture| closed(picture)[1] > 8000);

    desktop.xdotool("key ctrl+z");
    desktop.wait_to_see("the wall gone", |picture| closed(picture)[1] < 3000);
    desktop.xdotool("key ctrl+y sleep 0.5 key ctrl+s");
    desktop.wait_to_see("a dialog", |picture| closed(picture)[0] < 3000);
    desktop.xdotool("type Detour");
    desktop.xdotool("key Return");
    desktop.wait_for("lesson saved");
    let lesson = fs::read_to_string(desktop.path("assets/lessons/my-lesson.toml")).unwrap();
    assert!(
        lesson.starts_with("name = \"Detour\"") && lesson.contains("\n....P..#..*..."),
        "{lesson}"
    );

    // The wall was the inspector's own.
    desktop.xdotool("key Tab");
    desktop.wait_to_see("the game", |picture| closed(picture)[0] < 100);
    desktop.click(Vec2::new(640.0, 360.0));
    desktop.wait_for("arrived at");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_graph_file_opens_shows_the_road_that_was_missed_and_reloads() {
    let korea = include_str!("../../../assets/graphs/korea.toml");
    let mut desktop = Desktop::new();
    fs::write(desktop.path("roads.toml"), korea).unwrap();
    desktop.start(&["roads.toml"]);
    desktop.wait_for("inspecting roads.toml");
    desktop.xdotool("key End");
    let picture =
        desktop.wait_to_see("the dashes", |picture| count(&map(picture, 1), SHORTEST) > 100);
    assert_eq!(count(&map(&picture, 0), SHORTEST), 0);

    fs::write(desktop.path("roads.toml"), korea.replace("cost = 3 ", "cost = -3 ")).unwrap();
    desktop.wait_for("Daegu to Pohang costs -3");
    desktop.wait_to_see("the error", |picture| count(picture, ERROR_RED) > 500);
    fs::write(desktop.path("roads.toml"), korea.replace("estimate = 30", "estimate = 0")).unwrap();
    desktop.wait_for("inspecting roads.toml");
    desktop.xdotool("key End");
    desktop.wait_to_see("A* on the best road", |picture| {
        closed(picture)[1] > 2000 && count(picture, SHORTEST) + count(picture, ERROR_RED) == 0
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_graph_is_built_by_mouse_saved_and_exported() {
    let mut desktop = Desktop::new();
    desktop.start(&[]);
    desktop.xdotool("key t");
    desktop.wait_for("inspecting assets/lessons/breadth-first.toml");
    let click = |x, y| desktop.xdotool(&format!("mousemove {x} {y} sleep 0.5 click 1 sleep 0.7"));
    let join = |to| {
        desktop.xdotool(&format!(
            "mousemove 300 400 sleep 0.5 mousedown 1 sleep 0.3 mousemove {to} mouseup 1"
        ))
    };
    let (file, new_graph, roads, name, as_svg) =
        ((378, 17), (400, 68), (250, 50), (480, 50), (420, 146));
    for (x, y) in [file, new_graph, (300, 400), name] {
        click(x, y);
    }
    desktop.xdotool("type Ford");
    click(roads.0, roads.1);
    join("70 195");
    join("568 402");
    desktop.wait_for("astar expanded 3");
    click(file.0, file.1);
    click(as_svg.0, as_svg.1);
    desktop.xdotool("key Return");
    desktop.wait_for("my-lesson.svg");
    assert!(fs::read_to_string(desktop.path("my-lesson.svg")).unwrap().contains(">Ford<"));
    desktop.xdotool("key ctrl+s sleep 1 key Return");
    desktop.wait_for("lesson saved");
    let route =
        desktop.orcstar(&["path", "assets/lessons/my-lesson.toml", "--json"]).output().unwrap();
    assert!(String::from_utf8(route.stdout).unwrap().contains(r#"["Start","Ford","Goal"]"#));
}
