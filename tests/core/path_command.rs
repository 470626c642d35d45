//! `orcstar path`, run as a user runs it.

use serde_json::{Value, json};
use std::process::Command;

const FIVE: &str = "assets/lessons/five-by-five.toml";
const KOREA: &str = "assets/graphs/korea.toml";

/// The exit status, the output and the errors.
fn path(file: &str, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orcstar"));
    let output = command.args(["path", file]).args(arguments.split_whitespace()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn json(file: &str, arguments: &str) -> Value {
    serde_json::from_str(&path(file, &format!("{arguments} --json")).1).unwrap()
}

#[test]
fn a_route_is_drawn_on_the_map_or_listed_as_json() {
    let (status, text, _) = path(FIVE, "--from 0,0 --to 0,2");
    assert_eq!(status, 0);
    assert!(text.starts_with("S....\no##..\nG..#.\n.#...\n.....\ncost 2, steps 2,"));
    assert_eq!(json(FIVE, "--from 0,0 --to 0,2")["path"], json!([[0, 0], [0, 1], [0, 2]]));
    let cut = "--from 0,0 --to 4,4 --moves cut-both --diagonal 1 --heuristic manhattan";
    assert_eq!(json(FIVE, cut)["cost"], 5.0);
    let all = json(FIVE, "--from 0,0 --all --moves four");
    assert_eq!(all["distances"][1], json!([1.0, null, null, 4.0, 5.0]));
}

#[test]
fn a_graph_goes_by_names_and_says_what_an_overestimate_cost() {
    assert_eq!(json(KOREA, "--from seoul --to Busan")["cost"], 34.0);
    assert_eq!(json(KOREA, "--all")["distances"]["Pohang"], 33.0);
    assert_eq!(
        json(KOREA, "--estimate Chungju=40")["path"],
        json!(["Seoul", "Daejeon", "Daegu", "Busan"])
    );
    let traced = json(KOREA, "--heuristic estimates --trace");
    assert_eq!((&traced["trace"][2]["taken"], &traced["cost"]), (&json!("Chungju"), &json!(39.0)));
    let text = path(KOREA, "--heuristic estimates --trace").1;
    for part in ["Step 3. Took Pohang, whose f of 39", "Daejeon's estimate of 30", "5 (14.7%) more"]
    {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_lesson_is_searched_as_its_file_says_and_exported_with_no_display() {
    const MISSES: &str = "assets/lessons/manhattan-misses.toml";
    assert_eq!(json(MISSES, "")["cost"], 11.0);
    assert_eq!(json(MISSES, "--heuristic chebyshev")["cost"], 8.0);
    for algorithm in ["greedy", "bidirectional"] {
        assert_eq!(json(KOREA, &format!("--algorithm {algorithm}"))["shortest_cost"], 34.0);
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("a.svg", &b"<svg"[..]), ("a.png", b"\x89PNG"), ("a.GIF", b"GIF89a")] {
        let file = folder.path().join(name);
        assert_eq!(path(MISSES, &format!("--step 2 --export {}", file.display())).0, 0);
        assert!(std::fs::read(file).unwrap().starts_with(start), "{name}");
    }
    assert!(path(MISSES, "--export a.jpg").2.contains(".svg, .png or .gif"));
}

#[test]
fn no_route_exits_with_one_and_bad_input_with_two() {
    for (file, arguments, status, message) in [
        (FIVE, "--from 0,0 --to 1,1", 1, "the goal is blocked"),
        (FIVE, "--from 0,0 --to 4,4 --algorithm ida-star --budget 3", 1, "budget of 3"),
        (FIVE, "--from -1,0 --to 4,4", 2, "outside the map"),
        (FIVE, "--from 0;0 --to 4,4", 2, "is not a tile"),
        (FIVE, "--from 0,0", 2, "--to"),
        (FIVE, "--from 0,0 --to 4,4 --algorithm jps --moves four", 2, "needs eight ways"),
        (FIVE, "--from 0,0 --to 4,4 --weight -1", 2, "the weight"),
        (KOREA, "--to Pusan", 2, "did you mean Busan?"),
        (KOREA, "--to Daegu --heuristic estimates", 2, "estimates are to Busan"),
    ] {
        let (found, _, errors) = path(file, arguments);
        assert!(found == status && errors.contains(message), "{arguments}: {found}, {errors}");
    }
}
