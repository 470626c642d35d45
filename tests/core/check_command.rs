//! `orcstar check`, run as a user runs it.

use serde_json::{Value, json};
use std::{fs, process::Command};

#[test]
fn check_reports_every_file_and_fails_on_a_bad_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("좋은 맵.toml"), "map = '''\nPE#*\nO.#.\n'''").unwrap();
    fs::write(folder.path().join("bad.toml"), "map = '''\n..\n.\u{1b}\n'''").unwrap();
    let check = |files: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_orcstar"));
        let output = command.current_dir(&folder).args(["check", "--json"]).args(files).output();
        let output = output.unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        (output.status.code(), report, String::from_utf8(output.stderr).unwrap())
    };

    let (status, good, errors) = check(&["좋은 맵.toml"]);
    assert_eq!(status, Some(0));
    let counts =
        ["width", "height", "open", "players", "enemies"].map(|key| &good["levels"][0][key]);
    assert_eq!(json!(counts), json!([4, 2, 6, 1, 2]));
    assert_eq!(errors, "warning: 좋은 맵.toml: the treasure at 3,0 is cut off from the player\n");

    let (status, mixed, errors) = check(&["bad.toml", "좋은 맵.toml", "gone.toml"]);
    assert_eq!((status, &mixed["levels"]), (Some(2), &good["levels"]));
    assert!(errors.starts_with("error: bad.toml:3:2: ") && !errors.contains('\u{1b}'), "{errors}");
    assert!(errors.ends_with("error: gone.toml: there is no such file\n"), "{errors}");
}
