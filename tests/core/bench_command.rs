//! `orcstar bench`, and the scenario files that it reads.

use crate::changing_scenarios::{CHANGING, PATCHES};
use fastrand::Rng;
use orcstar::{Tile, level::Scenario};
use serde_json::Value;
use std::{fs, path::PathBuf, process::Command};
use tempfile::TempDir;

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n...@.\n.@.@.\n...@.\n";
const SCENARIO: &str = "version 1\n\
    0\tsmall.map\t5\t3\t0\t0\t2\t2\t4\n\
    0\tsmall.map\t5\t3\t0\t1\t2\t1\t4.00\n\
    1\tsmall.map\t5\t3\t0\t0\t4\t0\t0\n";

fn write(scenario: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    for name in ["small.map", "작은 지도.MAP"] {
        fs::write(folder.path().join(name), MAP).unwrap();
    }
    fs::write(folder.path().join("mud.toml"), "map = '''\n..,#.\n.#.#.\n...#.\n'''").unwrap();
    fs::write(folder.path().join("doors.patch"), PATCHES).unwrap();
    let path = folder.path().join("small.scen");
    fs::write(&path, scenario).unwrap();
    (folder, path)
}

/// The exit status, the JSON and what went to standard error.
fn bench(scenario: &str, flags: &[&str]) -> (i32, Value, String) {
    let (_folder, path) = write(scenario);
    let mut command = Command::new(env!("CARGO_BIN_EXE_orcstar"));
    let output = command.args(["bench", "--json"]).arg(path).args(flags).output().unwrap();
    let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code().unwrap(), json, String::from_utf8(output.stderr).unwrap())
}

#[test]
fn right_costs_pass_with_the_times_and_the_size_of_the_tables() {
    for flags in [&[][..], &["--algorithm", "jps"], &["--heuristic", "landmarks"]] {
        let (status, json, errors) = bench(SCENARIO, flags);
        assert_eq!((status, &errors[..]), (0, ""));
        assert_eq!((&json["problems"], &json["mismatches"]), (&3.into(), &0.into()));
        for key in ["mean_us", "prepare_ms", "table_bytes"] {
            assert!(json[key].as_f64().unwrap() > 0.0, "{key}");
        }
    }
}

#[test]
fn a_cost_too_high_or_too_low_or_a_missing_route_is_a_mismatch() {
    for (right, wrong) in [("4.00", "4.03"), ("4.00", "3.97"), ("4\t0\t0", "4\t0\t4")] {
        let (status, json, errors) = bench(&SCENARIO.replace(right, wrong), &[]);
        assert_eq!((status, &json["mismatches"]), (1, &1.into()));
        assert!(errors.starts_with("mismatch: 0,"), "{errors}");
    }
}

#[test]
fn a_changing_map_is_edited_between_its_queries() {
    for algorithm in ["auto", "astar", "jps"] {
        let (status, json, errors) = bench(CHANGING, &["--algorithm", algorithm]);
        assert_eq!((status, &errors[..]), (0, ""));
        assert_eq!((&json["problems"], &json["mismatches"]), (&4.into(), &0.into()));
    }
    let (status, json, errors) = bench(&CHANGING.replace("P 1 1 2 2\n", ""), &[]);
    assert_eq!((status, &json["mismatches"]), (1, &1.into()));
    assert!(errors.contains("0,0 to 4,0 should have no route, but we found 6.828"), "{errors}");
}

#[test]
fn jump_points_on_a_weighted_map_say_why_they_cannot_run() {
    let scenario = SCENARIO.replace("small.map", "mud.toml");
    let (status, _, errors) = bench(&scenario, &["--algorithm", "jps"]);
    assert!(status == 2 && errors.contains("mud.toml") && errors.contains("cost the same"));
}

#[test]
fn the_way_a_scenario_is_saved_changes_nothing() {
    let read = |bytes: &[u8]| Scenario::load(write(bytes).1).unwrap().remove(0).problems;
    let clean = read(SCENARIO.as_bytes());
    assert_eq!((clean.len(), clean[1].from, clean[1].to), (3, Tile::new(0, 1), Tile::new(2, 1)));
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \t\n\n  "),
        ("\t", "  "),
        ("version 1", "\u{feff}Version 1.0"),
        ("version 1", ""),
        ("small.map", "maps/dao/small.map"),
        ("small.map", r"C:\maps\small.map"),
        ("small.map", "작은 지도.MAP"),
    ] {
        assert_eq!(read(SCENARIO.replace(from, to).as_bytes()), clean, "{to:?}");
    }
    let utf16 = "\u{feff}".encode_utf16().chain(SCENARIO.encode_utf16());
    assert_eq!(read(&utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
}

#[test]
fn a_fault_gets_its_place_cause_and_fix() {
    for (from, to, position, cause) in [
        ("\t4.00", "", (3, 1), "8 of its 9"),
        ("4.00", "4,00", (3, 25), "not a cost"),
        ("4.00", "-4", (3, 25), "not a cost"),
        ("4.00", "NaN", (3, 25), "not a cost"),
        ("4\t0\t0", "5\t0\t0", (4, 21), "outside the map"),
        ("4\t0\t0", "x\t0\t0", (4, 21), "whole number"),
        ("5\t3\t0\t1", "6\t3\t0\t1", (3, 13), "the map is 5×3"),
        ("1\tsmall", "1\tlost", (4, 3), "no map `lost.map`"),
    ] {
        let error = Scenario::load(write(SCENARIO.replace(from, to)).1).unwrap_err();
        assert_eq!(error.position(), Some(position), "{error}");
        assert!(error.cause().contains(cause) && error.fix().is_some(), "{error}");
    }
    assert_eq!(bench("version 1\n", &[]).0, 2);
}

#[test]
fn no_bytes_cause_a_panic() {
    let (rng, (_folder, path)) = (&mut Rng::with_seed(1), write(""));
    let alphabet = "0123456789\t\n -.e/\\\"가\u{a0}\0".as_bytes();
    for _ in 0..2000 {
        let mut bytes = SCENARIO.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let (at, from) = (rng.usize(..bytes.len() - 2), rng.usize(..alphabet.len() - 2));
            bytes.splice(at..at + rng.usize(..3), alphabet[from..from + rng.usize(..4)].to_vec());
        }
        fs::write(&path, bytes).unwrap();
        for Scenario { grid, problems, .. } in Scenario::load(&path).unwrap_or_default() {
            assert!(problems.iter().all(|each| grid.contains(each.from) && grid.contains(each.to)));
        }
    }
}

#[test]
fn a_problem_with_an_end_that_blocks_is_skipped_and_a_large_cost_may_be_rounded() {
    let (status, json, _) = bench(&format!("{SCENARIO}0\tsmall.map\t5\t3\t1\t1\t2\t1\t1\n"), &[]);
    assert_eq!((status, &json["problems"], &json["skipped"]), (0, &4.into(), &1.into()));
    let (_folder, path) = write("0 small.map 5 3 0 0 2 2 5000000");
    let problem = &Scenario::load(path).unwrap()[0].problems[0];
    assert_eq!(
        [5_000_000.1, 5_000_010.0].map(|cost| problem.is_solved_by(Some(cost))),
        [true, false]
    );
}
