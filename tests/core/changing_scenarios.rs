//! Version 2 scenarios, whose map changes between queries, and their patch files.

use crate::{
    level_files::utf16,
    level_saving::{fuzz_rounds, mutate},
};
use fastrand::Rng;
use orcstar::{
    Grid,
    level::{LevelError, Problem, Scenario},
};
use std::fs;
use tempfile::TempDir;

/// A wall with a door at its foot, which is shut. Then another opens at its head.
pub const CHANGING: &str = "version 2\nheight 3\nwidth 5\ncost 1 octile\npatch doors.patch\n\
    commands\n\
    P 0 0 2 0\n\
    Q 0 0 0 4 0 6.83\n\
    Q 0 0 2 4 2 4\n\
    P 1 1 2 2\n\
    Q 1 0 0 4 0 -1\n\
    P 2 1 2 2\n\
    P 2 2 1 0\n\
    Q 2 0 0 4 0 4.0\n";
pub const PATCHES: &str = "type patch\npatches 3\n\
    patch 0\nheight 3\nwidth 1\nmap\n@\nT\n.\n\
    patch 1\nheight 1\nwidth 1\nmap\n@\n\
    patch 2\nheight 1\nwidth 2\nmap\n.G\n";

fn load(
    scenario: impl AsRef<[u8]>,
    patches: impl AsRef<[u8]>,
) -> Result<(Grid, Vec<Problem>), LevelError> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("doors.patch"), patches).unwrap();
    fs::write(folder.path().join("doors.scen"), scenario).unwrap();
    let Scenario { grid, problems, .. } =
        Scenario::load(folder.path().join("doors.scen"))?.remove(0);
    Ok((grid, problems))
}

/// The map as each problem finds it.
fn pictures(mut grid: Grid, problems: &[Problem]) -> Vec<String> {
    let picture = |problem: &Problem| {
        problem.patches.iter().for_each(|patch| patch.lay_on(&mut grid).unwrap());
        assert!(grid.contains(problem.from) && grid.contains(problem.to));
        grid.tiles().map(|tile| if grid.is_open(tile) { '.' } else { '@' }).collect()
    };
    problems.iter().map(picture).collect()
}

#[test]
fn each_problem_carries_the_patches_before_it() {
    let (grid, problems) = load(CHANGING, PATCHES).unwrap();
    let summary: Vec<_> = problems.iter().map(|each| (each.patches.len(), each.cost)).collect();
    assert_eq!(summary, [(0, 6.83), (0, 4.0), (1, -1.0), (2, 4.0)]);
    assert_eq!(
        pictures(grid, &problems),
        ["..@....@.......", "..@....@.......", "..@....@....@..", ".......@....@.."]
    );
    assert!(problems[2].is_solved_by(None) && !problems[2].is_solved_by(Some(0.0)));
}

#[test]
fn the_octile_cost_is_taken_from_among_several() {
    let scenario = "version 2\nheight 3\nwidth 5\ncost 3 any-angle octile four\n\
        patch doors.patch\ncommands\nQ 0 0 0 2 1 2.24 2.41 3\n";
    assert_eq!(load(scenario, PATCHES).unwrap().1[0].cost, 2.41);
}

#[test]
fn the_way_the_files_are_saved_changes_nothing() {
    let clean = load(CHANGING, PATCHES);
    assert!(clean.is_ok());
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \t\n\n  "),
        (" ", " \t"),
        ("version 2", "\u{feff}# doors\nVersion 2.0"),
        ("height 3\nwidth 5", "Width 5\nHEIGHT 3"),
        ("\nQ", "\n# next\nq"),
        ("doors.patch", r#""C:\my data\doors.patch""#),
    ] {
        assert_eq!(load(CHANGING.replace(from, to), PATCHES.replace(from, to)), clean, "{to:?}");
    }
    assert_eq!(load(utf16(CHANGING, u16::to_le_bytes), utf16(PATCHES, u16::to_be_bytes)), clean);
}

#[test]
fn a_fault_gets_its_file_place_cause_and_fix() {
    let scenario = |from, to| ("doors.scen", load(CHANGING.replace(from, to), PATCHES));
    let patches = |from, to| ("doors.patch", load(CHANGING, PATCHES.replace(from, to)));
    for ((file, result), position, cause) in [
        (scenario("width 5\n", ""), (5, 1), "`width` is missing"),
        (scenario("width", "widht"), (3, 1), "no line of the header"),
        (scenario("commands\n", ""), (6, 1), "no line of the header"),
        (scenario("height 3", "height 3.5"), (2, 8), "whole number"),
        (scenario("1 octile", "2 octile"), (4, 6), "is not 2"),
        (scenario("octile", "euclid"), (4, 6), "`octile`"),
        (scenario("doors", "lost"), (5, 7), "no patch file `lost.patch`"),
        (scenario("P 1 1 2 2", "P 1 3 2 2"), (10, 5), "no patch 3"),
        (scenario("P 2 2 1 0", "P 2 2 4 0"), (13, 7), "2×1, and passes the map's edge"),
        (scenario("P 0 0 2 0", "P 0 0 2 1"), (7, 7), "1×3, and passes the map's edge"),
        (scenario("P 0 0 2 0", "P 0 0 -1 0"), (7, 7), "outside the map"),
        (scenario("P 0 0 2 0", "P 0 0 2 0 0"), (7, 1), "6 fields, not 5"),
        (scenario("P 1", "X 1"), (10, 1), "unknown command `X`"),
        (scenario("4 2 4", "4 3 4"), (9, 9), "outside the map"),
        (scenario(" 6.83", ""), (8, 1), "6 of its 7"),
        (scenario("6.83", "6,83"), (8, 13), "not a cost"),
        (scenario("-1", "-2"), (11, 13), "not a cost"),
        (patches("patches 3\n", ""), (2, 1), "`patches` belongs here"),
        (patches("patches 3", "patches 4"), (2, 9), "3 of its 4"),
        (patches("patches 3", "patches 2"), (15, 1), "more patches than the 2"),
        (patches("patch 1", "patch 2"), (10, 7), "patch 1 comes next"),
        (patches("T\n", "T\n@\n"), (10, 1), "`patch` belongs here"),
        (patches(".G", "."), (19, 2), "1 tiles, but the width is 2"),
        (patches(".G\n", ""), (18, 4), "ends after 0 rows"),
    ] {
        let error = result.expect_err(cause);
        assert!(error.file().ends_with(file) && error.position() == Some(position), "{error}");
        assert!(error.cause().contains(cause) && error.fix().is_some(), "{error}");
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    let head = "version 2\nheight 1024\nwidth 1024\ncost 1 octile\npatch doors.patch\ncommands\n";
    let rows = format!("{}\n", "@".repeat(1024)).repeat(1024);
    let whole_map = format!("type patch\npatches 1\npatch 0\nheight 1024\nwidth 1024\nmap\n{rows}");
    for (result, line) in [
        (load(CHANGING.replace("width 5", "width 8193"), PATCHES), 3),
        (load(CHANGING, PATCHES.replace("width 2", "width 4000000000")), 17),
        (load(CHANGING, PATCHES.replace("patches 3", "patches 1048577")), 2),
        (load(head.to_owned() + &"P 0 0 0 0\n".repeat(4097), &whole_map), 6 + 4097),
        (load(head.to_owned() + &"Q\n".repeat(4_194_305), PATCHES), 6 + 4_194_305),
    ] {
        let error = result.unwrap_err();
        assert!(error.cause().contains("limit"), "{error}");
        assert_eq!(error.position().unwrap().0, line, "{error}");
    }
}

#[test]
fn damaged_scenarios_are_refused_or_played_but_never_panic() {
    let mut accepted = 0;
    for seed in 0..fuzz_rounds() {
        let mut files = [CHANGING, PATCHES].map(|text| text.as_bytes().to_vec());
        let damaged = &mut files[seed as usize % 2];
        *damaged = mutate(&mut Rng::with_seed(seed), damaged);
        let Ok((grid, problems)) = load(&files[0], &files[1]) else { continue };
        accepted += 1;
        assert!(!pictures(grid, &problems).is_empty(), "seed {seed}");
    }
    assert!(accepted > fuzz_rounds() / 100, "the damage is too heavy to test much");
}
