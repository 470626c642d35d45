//! What `--trace`, `--screenshot` and `init` do with each kind of path.

#![cfg(all(feature = "cli", unix))]

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::symlink,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};
use tempfile::TempDir;

const TILED: &str = "assets/levels/09-tiled.tmx";
const SHORT: &str = "simulate a.toml --seconds 0.1 --json --trace";
const ENDLESS: &str = "simulate a.toml --seconds 86400 --chasers 50 --trace";

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.toml"), "map = 'P...E'").unwrap();
    folder
}

fn start(folder: &Path, args: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orcstar"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").current_dir(folder);
    command.args(args.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit status, standard output and standard error.
fn run(folder: &Path, args: &str) -> (i32, String, String) {
    let output = start(folder, args).wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn interrupt_when(mut child: Child, is_ready: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_ready() && started.elapsed() < Duration::from_secs(10) {
        thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    child.wait().unwrap();
}

fn names(folder: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => found.extend(names(&entry.path())),
            false => found.push(entry.file_name().into_string().unwrap()),
        }
    }
    found.sort();
    found
}

#[test]
fn an_input_is_never_overwritten_by_any_name() {
    let folder = folder();
    let (here, at) = (folder.path(), |name| folder.path().join(name));
    assert_eq!(run(here, "init .").0, 0);
    symlink(TILED, at("soft.png")).unwrap();
    fs::hard_link(at(TILED), at("hard.png")).unwrap();
    let refused = |command: &str, output| {
        let before = fs::read(at(output)).unwrap();
        let (status, _, errors) = run(here, &format!("{command} {output}"));
        assert!(status == 2 && errors.contains("overwrite the input"), "{output}: {errors}");
        assert!(fs::read(at(output)).unwrap() == before, "{output}");
    };
    for output in [
        TILED,
        "assets/art/../levels/09-tiled.tmx",
        "soft.png",
        "hard.png",
        "assets/levels/orcstar.tsx",
        "assets/art/tiles.png",
    ] {
        refused(&format!("simulate {TILED} --seconds 0.1 --trace"), output);
        refused(&format!("{TILED} --screenshot"), output);
    }
    refused("a.toml --screenshot", "assets/art/orc.png");
}

#[test]
fn a_bad_path_fails_before_any_work() {
    let folder = folder();
    fs::create_dir(folder.path().join("full.png")).unwrap();
    symlink("circle.png", folder.path().join("circle.png")).unwrap();
    for output in ["full.png", "new/", "no/such.png", "a.toml/b.png", "circle.png"] {
        for command in [ENDLESS, "a.toml --screenshot"] {
            let (status, _, errors) = run(folder.path(), &format!("{command} {output}"));
            assert!(status == 2 && errors.starts_with(&format!("error: {output}: ")), "{errors}");
        }
    }
    assert!(run(folder.path(), "a.toml --screenshot shot.txt").2.contains(".png or .jpg"));
    assert!(run(folder.path(), "a.toml --screenshot shot.png").2.contains("no display"));
    assert_eq!(names(folder.path()), ["a.toml", "circle.png"]);
}

#[test]
fn a_trace_goes_through_links_and_pipes_and_to_standard_output() {
    let folder = folder();
    let (here, at) = (folder.path(), |name| folder.path().join(name));
    symlink("real.csv", at("link.csv")).unwrap();
    assert_eq!(run(here, &format!("{SHORT} link.csv")).0, 0);
    let trace = fs::read_to_string(at("real.csv")).unwrap();
    assert!(at("link.csv").is_symlink() && trace.lines().count() == 1 + 6 * 2);

    let pipe = at("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = thread::spawn(move || fs::read_to_string(pipe).unwrap());
    assert_eq!(run(here, &format!("{SHORT} pipe")).0, 0);
    assert!(!at("pipe").is_file() && reader.join().unwrap() == trace);

    symlink("/dev/stdout", at("stdout")).unwrap();
    for output in ["-", "stdout"] {
        let (status, printed, summary) = run(here, &format!("{SHORT} {output}"));
        assert_eq!((status, &printed), (0, &trace));
        assert!(summary.contains(r#""ticks":6"#), "{summary}");
    }
}

#[test]
fn a_closed_pipe_ends_a_trace_quietly() {
    let folder = folder();
    let mut child = start(folder.path(), "simulate a.toml --seconds 300 --trace -");
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(first, "tick,id,kind,x,y");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn an_interrupt_leaves_no_temporary_file() {
    let folder = folder();
    let here = folder.path();
    interrupt_when(start(here, &format!("{ENDLESS} t.csv")), || names(here).len() > 1);
    assert_eq!(names(here), ["a.toml", "t.csv"]);
    // Whether the signal finds `init` in the middle of a file is a matter of luck.
    for round in 0..30 {
        let child = start(here, &format!("init {round}"));
        interrupt_when(child, || here.join(round.to_string()).exists());
    }
    assert_eq!(names(here).iter().find(|name| name.starts_with('.')), None);
}
