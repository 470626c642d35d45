//! `orcstar simulate` and `orcstar init`.

#![cfg(feature = "cli")]

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};
use tempfile::TempDir;

fn orcstar(folder: &Path, args: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orcstar"));
    command.current_dir(folder).args(args.split(' ')).output().unwrap()
}

#[test]
fn init_writes_the_assets_and_overwrites_nothing() {
    let folder = TempDir::new().unwrap();
    let camp = folder.path().join("mine/assets/levels/01-camp.toml");
    fs::create_dir_all(camp.parent().unwrap()).unwrap();
    fs::write(&camp, "mine").unwrap();
    assert!(orcstar(folder.path(), "init mine").status.success());
    assert_eq!(fs::read_to_string(camp).unwrap(), "mine");
    assert_eq!(
        fs::read(folder.path().join("mine/assets/art/orc.png")).unwrap(),
        fs::read("assets/art/orc.png").unwrap()
    );
}

#[test]
fn simulate_gives_the_same_trace_for_the_same_seed() {
    let folder = TempDir::new().unwrap();
    fs::copy("tests/core/released/07-hunt.toml", folder.path().join("hunt.toml")).unwrap();
    let trace = |seed: u32| {
        let args = format!(
            "simulate hunt.toml --seconds 3 --goto 50,30 --chasers 200 --seed {seed} --trace t.csv --json"
        );
        let summary: serde_json::Value =
            serde_json::from_slice(&orcstar(folder.path(), &args).stdout).unwrap();
        assert_eq!(summary["ticks"], 180);
        assert!(summary["tiles_walked"].as_f64().unwrap() > 6.0, "{summary}");
        let trace = fs::read_to_string(folder.path().join("t.csv")).unwrap();
        assert_eq!(trace.lines().count() as u64, 1 + 180 * summary["agents"].as_u64().unwrap());
        trace
    };
    let first = trace(1);
    assert!(first.starts_with("tick,id,kind,x,y\n0,0,player,"));
    assert!(first == trace(1) && first != trace(2));
}

#[test]
fn simulate_refuses_bad_arguments() {
    for args in [
        "--seconds 0",
        "--seconds nan",
        "--goto 900,1",
        "--chasers 3000000",
        "--trace no/such/folder.csv",
    ] {
        let output =
            orcstar(Path::new("."), &format!("simulate assets/levels/01-camp.toml {args}"));
        assert_eq!(output.status.code(), Some(2), "{args}");
    }
}
