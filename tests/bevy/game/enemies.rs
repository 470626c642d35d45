//! What each kind of enemy does, and what the player can do about it.

use super::headless::Game;
use bevy::prelude::*;
use orcstar::{
    game::play::{KnockedOut, Score, Verdict},
    prelude::*,
    rules::{Alertness, Barricade, Enemy, Key, Lookout, Player},
};

impl Game {
    fn count<T: Component>(&mut self) -> usize {
        self.app.world_mut().query::<&T>().iter(self.app.world()).count()
    }

    fn barricade(&mut self, x: i32, y: i32) {
        self.point_at(Tile::new(x, y).centre());
        self.tap(KeyCode::KeyB);
    }

    /// What the only guard goes through in this many seconds.
    fn moods(&mut self, seconds: u32) -> Vec<String> {
        let mut lookouts = self.app.world_mut().query::<&Lookout>();
        let mut moods = Vec::from_iter((0..60 * seconds).map(|_| {
            self.app.update();
            let mood: Alertness = lookouts.single(self.app.world()).unwrap().alertness;
            format!("{mood:?}").split('(').next().unwrap().to_owned()
        }));
        moods.dedup();
        moods
    }

    /// The tiles that the only enemy passes in this many seconds.
    fn trail(&mut self, seconds: u32) -> Vec<(i32, i32)> {
        let mut trail = Vec::from_iter((0..60 * seconds).map(|_| {
            self.app.update();
            self.tiles::<Enemy>()[0]
        }));
        trail.dedup();
        trail
    }

    fn hits(&self) -> u8 {
        self.resource::<Score>().hits
    }
}

#[test]
fn a_guard_walks_its_round_and_sees_neither_behind_it_nor_into_a_bush() {
    let mut game =
        Game::keyed("G........./........../....%...../P#########", "patrols = ['0,0 9,0']");
    game.tap(KeyCode::Space);
    game.run(1.5);
    game.click(1, 2);
    assert_eq!(game.moods(1), ["Calm"]);
    game.run(1.6);
    game.click(4, 2);
    assert_eq!(game.moods(1), ["Calm"]);
    let trail = game.trail(12);
    assert!(trail.contains(&(0, 0)) && trail.iter().all(|tile| tile.1 == 0), "{trail:?}");
}

#[test]
fn a_guard_chases_goes_to_where_it_last_saw_the_orc_and_gives_up() {
    let rows = "G....P======/###########=/============";
    let mut game = Game::keyed(rows, "patrols = ['0,0 2,0']");
    game.tap(KeyCode::Space);
    game.run(0.3);
    game.click(0, 2);
    assert_eq!(game.moods(20), ["Startled", "Chasing", "Searching", "Looking", "Calm"]);
    assert!(game.tiles::<Enemy>()[0] <= (2, 0) && game.hits() == 0);
}

#[test]
fn one_that_hunts_by_sight_sleeps_until_it_sees_and_then_never_gives_up() {
    let mut game =
        Game::keyed("E.......P===/###########=/============", "[enemy.knight]\nsight = 4");
    game.tap(KeyCode::Space);
    assert_eq!(game.trail(8), [(0, 0)]);
    game.click(4, 0);
    game.run(0.95);
    game.click(0, 2);
    assert_eq!(game.trail(12).last(), Some(&(1, 2)));
}

#[test]
fn a_hunter_heads_off_an_orc_that_a_knight_only_trails() {
    let hits = |enemy: char| {
        let mut rows = vec![".".repeat(60); 10];
        rows[0].replace_range(..1, "P");
        rows[9].replace_range(21..22, &enemy.to_string());
        let mut game = Game::keyed(&rows.join("/"), "[enemy.knight]\nspeed = 3.9");
        game.click(59, 0);
        game.run(13.0);
        game.hits()
    };
    // The orc is 7.5 tiles short of them when they set off.
    assert_eq!((hits('E'), hits('H') > 0), (0, true));
}

#[test]
fn a_crocodile_swims_and_bites_from_the_water_and_a_bat_flies_over_walls() {
    for rows in ["PWWWC/.WWWW", "P.##TW.B"] {
        let mut game = Game::of(rows);
        game.tap(KeyCode::Space);
        game.run(8.0);
        assert!(game.hits() > 0, "{rows}");
    }
}

#[test]
fn terrain_for_the_orc_alone_is_a_refuge_until_the_file_says_otherwise() {
    let table = |only: &str| format!("[terrain.ward]\nsymbol = 'X'\nonly = [{only}]");
    let mut game = Game::keyed("PXXX.E", &table("'orc'"));
    game.tap(KeyCode::Space);
    assert_eq!(game.trail(6).last(), Some(&(4, 0)));
    game.rewrite("PXXX.E", &table("'orc', 'knight'"));
    assert_eq!(game.trail(3).last(), Some(&(1, 0)));
}

#[test]
fn a_kind_that_changes_on_disk_changes_where_it_stands() {
    let mut game = Game::keyed("P...........E", "[enemy.knight]\nspeed = 1");
    game.tap(KeyCode::Space);
    game.run(6.2);
    game.rewrite("P...........E", "[enemy.knight]\nspeed = 0");
    let trail = game.trail(3);
    assert!(trail.len() == 1 && (2..12).contains(&trail[0].0), "{trail:?}");
}

#[test]
fn a_barricade_bends_a_route_at_once_even_in_a_pause_and_can_be_taken_back() {
    let mut game = Game::keyed("P....#....E/.........../.....#...../...........", "barricades = 1");
    let lowest = |game: &mut Game| {
        game.run(0.3);
        let mut ways = game.app.world_mut().query_filtered::<&Navigator, With<Enemy>>();
        ways.single(game.app.world()).unwrap().waypoints().iter().map(|it| it.y as i32).max()
    };
    game.tap(KeyCode::Space);
    game.run(3.3);
    game.tap(KeyCode::Space);
    assert_eq!(lowest(&mut game), Some(1));
    game.barricade(5, 1);
    game.barricade(5, 3);
    assert_eq!((lowest(&mut game), game.count::<Barricade>()), (Some(3), 1));
    game.barricade(5, 1);
    assert_eq!(game.count::<Barricade>(), 0);
    game.barricade(5, 3);
    game.tap(KeyCode::KeyR);
    assert!(
        game.resource::<NavGrid>().grid().is_open(Tile::new(5, 3))
            && game.count::<Barricade>() == 0
    );
}

#[test]
fn enemies_that_are_sealed_out_break_through_what_seals_them_and_nothing_else() {
    let scenes: [(&str, &[(i32, i32)], usize); 4] = [
        ("P.#.E./..#.../....../..#...", &[(2, 2), (5, 0)], 1),
        // Two that touch at a corner, and two in a row.
        ("P.#..E/....../....../...#..", &[(2, 1), (3, 2), (5, 3)], 2),
        ("P.......E", &[(3, 0), (5, 0)], 0),
        ("P..#..../......O./......../...#....", &[(3, 1)], 0),
    ];
    for (rows, tiles, left) in scenes {
        let mut game = Game::keyed(rows, "barricades = 3");
        tiles.iter().for_each(|&(x, y)| game.barricade(x, y));
        game.tap(KeyCode::Space);
        game.run(7.5);
        assert_eq!((game.hits(), game.count::<Barricade>()), (0, tiles.len()), "{rows}");
        game.run(10.0);
        assert_eq!((game.hits() > 0, game.count::<Barricade>()), (true, left), "{rows}");
    }
}

#[test]
fn those_who_are_walled_in_do_not_keep_another_from_breaking_through() {
    let mut game = Game::keyed("E#E#E#E#E#E/###########/P.....E....", "barricades = 1");
    game.barricade(3, 2);
    game.tap(KeyCode::Space);
    game.run(11.0);
    assert_eq!(game.count::<Barricade>(), 0);
}

#[test]
fn a_horde_breaks_a_barricade_that_an_edit_has_left_standing() {
    let rows = |end: &str| {
        vec![format!("P.#..{}", "E".repeat(9)); 5]
            .join("/")
            .replacen('#', ".", 1)
            .replace("/P", "/.")
            + end
    };
    let mut game = Game::keyed(
        &rows("/......########".replacen("......", "..#...", 1).as_str()),
        "barricades = 1",
    );
    game.barricade(2, 0);
    game.rewrite(&rows("/,,#,,,########"), "barricades = 1");
    assert!(!game.resource::<NavGrid>().grid().is_open(Tile::new(2, 0)));
    game.tap(KeyCode::Space);
    game.run(12.0);
    assert_eq!((game.count::<Barricade>(), game.hits() > 0), (0, true));
}

#[test]
fn a_key_opens_its_own_gates_to_everyone_until_a_restart() {
    let tables = "[key.blue]\nsymbol = 'Y'\n[terrain.door]\nsymbol = 'D'\nkey = 'blue'";
    let mut game = Game::keyed("*DP.K.+.E", tables);
    game.click(0, 0);
    assert_eq!(game.trail(6).last(), Some(&(7, 0)));
    game.click(4, 0);
    game.run(3.0);
    let is_open =
        |game: &Game| [1, 6].map(|x| game.resource::<NavGrid>().grid().is_open(Tile::new(x, 0)));
    assert_eq!((is_open(&game), game.count::<Key>(), game.hits() > 0), ([false, true], 0, true));
    game.tap(KeyCode::KeyR);
    game.click(4, 0);
    game.run(1.0);
    game.rewrite("*DP.Y.+..", tables);
    game.run(0.1);
    game.rewrite("*DP...+..", &format!("{tables}\n[enemy.wolf]\nsymbol = 'Z'"));
    assert_eq!(is_open(&game), [true, true], "a new kind has renumbered the keys");
    game.rewrite("*DP.K.+.E", tables);
    game.tap(KeyCode::KeyR);
    assert_eq!((is_open(&game), game.count::<Key>()), ([false, false], 1));
}

#[test]
fn a_cave_leads_orcs_to_treasure_and_enemies_to_the_nearer_orc() {
    let mut game = Game::keyed("P..#..*", "links = ['2,0 4,0']");
    game.click(6, 0);
    game.run(3.0);
    assert_eq!(game.resource::<Score>().verdict, Some(Verdict::Won));

    let mut game = Game::keyed("P...........E..#....P", "links = ['13,0 17,0']");
    game.tap(KeyCode::Space);
    assert_eq!(game.trail(6).last(), Some(&(19, 0)));
}

#[test]
fn orcs_knock_out_only_an_enemy_that_they_outnumber_and_it_comes_round() {
    for (rows, is_out) in [
        ("P....E/P.....", true),
        ("P....E/......", false),
        ("PP....O./PP......", false),
        ("PP....O./PP....../PP......", true),
    ] {
        let mut game = Game::of(rows);
        game.tap(KeyCode::Space);
        game.run(5.5);
        assert_eq!((game.count::<KnockedOut>() == 1, game.hits() == 0), (is_out, is_out), "{rows}");
    }
    let mut game = Game::of("P....E.............../P....................");
    game.tap(KeyCode::Space);
    game.run(5.5);
    game.click(20, 0);
    assert!(game.trail(8).iter().all(|tile| tile.0 < 5) && game.tiles::<Player>()[0].0 > 18);
    assert!(game.trail(10).last().unwrap().0 > 15);
}

#[test]
fn a_cornered_orc_slips_past_only_if_it_is_sent_off_after_the_hit() {
    for reacts in [false, true] {
        let mut game = Game::of("P....EEE..................................");
        game.click(40, 0);
        while game.hits() == 0 {
            game.app.update();
        }
        game.run(0.4);
        if reacts {
            game.click(41, 0);
        }
        game.run(6.0);
        assert_eq!(game.hits(), if reacts { 1 } else { 3 });
    }
}

#[test]
fn a_band_waits_at_a_door_and_takes_no_long_way_round() {
    let mut rows = vec!["......#......"; 22];
    (rows[0], rows[1], rows[2], rows[21]) =
        ("PPPPP.#......", "PPPPP........", "PPPPP.#......", ".............");
    let mut game = Game::of(&rows.join("/"));
    game.click(11, 1);
    for _ in 0..100 {
        game.run(0.1);
        assert!(game.tiles::<Player>().iter().all(|tile| tile.1 < 7));
    }
    assert!(game.tiles::<Player>()[0].0 > 6);
}

#[test]
fn a_bat_takes_no_cave() {
    let mut game = Game::keyed("P....................B", "links = ['1,0 20,0']");
    game.tap(KeyCode::Space);
    assert!(game.trail(9).contains(&(10, 0)));
}
