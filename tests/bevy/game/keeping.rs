//! What outlasts the window: progress, and unsaved edits.

use super::headless::Game;
use bevy::prelude::*;
use orcstar::game::{
    Mode,
    data::{DataFolder, Progress, Record},
    editor::{Action, Dialog, Document},
    files::LevelRequest,
    play::Score,
};
use std::{fs, path::Path};
use tempfile::TempDir;

fn kept(data: &Path) -> Progress {
    Progress::load(&DataFolder(Some(data.into())))
}

fn win(game: &mut Game) {
    game.click(4, 0);
    game.run(1.5);
    assert!(game.resource::<Score>().is_won());
}

#[test]
fn the_best_stars_and_time_are_kept_and_a_cheat_counts_for_nothing() {
    let data = TempDir::new().unwrap();
    let level = Game::keyed("P...*", "par = 2");
    let mut game = Game::with_data(Some(level.path.clone()), data.path());
    game.tap(KeyCode::KeyI);
    game.run(0.1);
    game.tap(KeyCode::KeyI);
    win(&mut game);
    assert_eq!(kept(data.path()).record(&game.path), None);

    let mut attempt = |dawdling: f32| {
        game.tap(KeyCode::KeyR);
        game.tap(KeyCode::Space);
        game.run(dawdling);
        win(&mut game);
        kept(data.path()).record(&game.path).unwrap()
    };
    let [slow, quick, slower] = [3.0, 0.1, 5.0].map(&mut attempt);
    assert!(
        slow.stars == 2
            && slow.seconds > 3.5
            && quick.stars == 3
            && quick.seconds < 1.5
            && slower == quick
    );
}

#[test]
fn a_walk_in_the_editor_wins_nothing() {
    let data = TempDir::new().unwrap();
    let level = Game::of("P...*");
    let mut game = Game::with_data(Some(level.path.clone()), data.path());
    game.click(4, 0);
    for _ in 0..2 {
        game.tap(KeyCode::KeyE);
        game.run(2.0);
    }
    assert_eq!(kept(data.path()).record(&game.path), None);
}

#[test]
fn the_game_resumes_where_it_was_with_its_sound_settings() {
    let data = TempDir::new().unwrap();
    let mut game = Game::with_data(None, data.path());
    game.tap(KeyCode::KeyM);
    game.send(LevelRequest::Open("assets/levels/03-river.toml".into()));
    game.wait_until(|_| kept(data.path()).resume().is_some());
    assert!(
        kept(data.path()).muted
            && Game::with_data(None, data.path()).path.ends_with("03-river.toml")
    );
}

#[test]
fn version_1_is_read_and_a_file_that_is_not_is_never_lost() {
    let data = TempDir::new().unwrap();
    let file = data.path().join("progress.toml");
    let first = "version = 1\nresume = '02-maze.toml'\nvolume = 0.5\nmuted = false\n\n[levels.'01-camp.toml']\nstars = 2\nseconds = 14.5\n";
    let camp = Path::new("assets/levels/01-camp.toml");
    let mut game = Game::with_data(Some(camp.into()), data.path());
    // Another window writes it meanwhile.
    fs::write(&file, first).unwrap();
    assert_eq!(
        (kept(data.path()).volume, kept(data.path()).resume()),
        (0.5, Some("assets/levels/02-maze.toml".into()))
    );
    game.tap(KeyCode::KeyM);
    game.wait_until(|_| kept(data.path()).muted);
    assert_eq!(kept(data.path()).record(camp), Some(Record { stars: 2, seconds: 14.5 }));

    for (number, text) in [(1, "version = 2\nstars = 'many'"), (2, "\0\0\0")] {
        fs::write(&file, text).unwrap();
        let mut game = Game::with_data(None, data.path());
        game.tap(KeyCode::KeyM);
        game.wait_until(|_| kept(data.path()).muted);
        assert_eq!(
            fs::read_to_string(file.with_added_extension(format!("unread-{number}"))).unwrap(),
            text
        );
    }
}

#[test]
fn unsaved_edits_outlive_the_process_and_are_offered_until_saved_or_deleted() {
    let data = TempDir::new().unwrap();
    let copies = || {
        fs::read_dir(data.path().join("unsaved"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path())
    };
    let level = Game::keyed("P.G/.X.", "# Mine\n[terrain.ice]\nsymbol = 'X'");
    let crash_after_edit = |x: i32| {
        let mut game = Game::with_data(Some(level.path.clone()), data.path());
        game.send(Action::Cancel);
        let before = copies()
            .filter_map(|it| fs::read_to_string(it).ok())
            .filter(|it| it.contains("map"))
            .count();
        game.tap(KeyCode::KeyE);
        game.click(x, 1);
        game.wait_until(|_| {
            copies()
                .filter_map(|it| fs::read_to_string(it).ok())
                .filter(|it| it.contains("map"))
                .count()
                > before
        });
        game
    };
    let still_open = crash_after_edit(0);
    assert_eq!(Game::with_data(None, data.path()).dialog(), None);
    drop((still_open, crash_after_edit(2)));

    let mut game = Game::with_data(None, data.path());
    assert!(
        matches!(game.dialog(), Some(Dialog::Recover { original, .. }) if original == level.path)
    );
    game.send(Action::Forget);
    game.send(Action::Restore);
    assert_eq!(
        (game.rows().as_str(), *game.resource::<State<Mode>>().get()),
        ("P.G/#X.", Mode::Edit)
    );
    game.send(Action::Save);
    game.wait_until(|game| !game.resource::<Document>().is_unsaved() && copies().count() == 0);
    assert!(fs::read_to_string(&level.path).unwrap().contains("#X.\n'''\n# Mine"));

    drop((game, crash_after_edit(2)));
    let newer = fs::File::options().append(true).open(&level.path).unwrap();
    newer.set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(9)).unwrap();
    let mut game = Game::with_data(None, data.path());
    game.send(Action::Restore);
    assert_eq!(game.dialog(), Some(Dialog::Overtaken), "the file has changed since the crash");
}
