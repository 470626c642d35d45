//! The inspector's lessons: editing, saving, and never losing one.

use super::headless::{Game, level_text, rows};
use bevy::{prelude::*, window::WindowCloseRequested};
use orcstar::{
    Tile,
    game::{
        editor::{Action, Dialog, Prompt},
        inspector::{Inspector, LessonAction, LessonDialog, Session, TOUR},
    },
    lesson::export::Format,
    level::Terrain,
};
use std::{fs, path::PathBuf};

impl Game {
    pub fn session(&self) -> &Session {
        self.resource::<Inspector>().session.as_ref().unwrap()
    }

    fn settle(&mut self) {
        self.run(0.05);
        self.wait_until(|game| !game.resource::<Inspector>().is_busy());
    }

    pub fn open_lesson(&mut self, path: impl Into<PathBuf>) {
        self.send(LessonAction::Open(path.into()));
        self.settle();
    }

    /// Writes a lesson beside the level, and opens it.
    fn own_lesson(&mut self, rows: &str) -> PathBuf {
        let path = self.path.with_file_name("lesson.toml");
        fs::write(&path, format!("# Mine\n{}[lesson]\n", level_text(rows))).unwrap();
        self.open_lesson(&path);
        path
    }

    /// One gesture.
    pub fn stroke(&mut self, terrain: Terrain, columns: &[i32]) {
        let mut inspector = self.app.world_mut().resource_mut::<Inspector>();
        let session = inspector.session.as_mut().unwrap();
        session.begin_gesture();
        columns.iter().for_each(|&x| session.change(|it| it.paint([Tile::new(x, 0)], terrain)));
        self.settle();
    }

    fn lesson_rows(&self) -> String {
        rows(self.session().lesson.problem.level().unwrap())
    }

    /// Types a whole path into the dialog, and answers it.
    fn answer_with(&mut self, file: &str) -> PathBuf {
        let path = self.path.with_file_name(file);
        match &mut self.app.world_mut().resource_mut::<Prompt>().dialog {
            Some(Dialog::Lesson(
                LessonDialog::Save { name, .. } | LessonDialog::Export { name, .. },
            )) => *name = path.to_str().unwrap().into(),
            other => panic!("{other:?} asks for no file"),
        }
        self.send(LessonAction::Accept);
        path
    }

    fn close_window(&mut self) -> bool {
        self.send(WindowCloseRequested { window: self.window });
        self.app.should_exit().is_some()
    }
}

#[test]
fn every_stop_of_the_tour_opens_with_two_sentences_and_something_to_try() {
    let mut game = Game::of("P.*");
    for stop in TOUR {
        game.open_lesson(stop);
        let session = game.session();
        assert_eq!(session.path(), Some(stop.as_ref()));
        assert_eq!(session.lesson.hint.as_ref().unwrap().split(". ").count(), 2, "{stop}");
        assert!(session.lesson.task.is_some() && session.runs().all(|run| run.outcome.is_ok()));
    }
    assert!(game.close_window(), "looking is no edit");
}

#[test]
fn walls_painted_over_the_level_are_undone_redone_and_saved_as_a_lesson() {
    let mut game = Game::of("P...*/.....");
    game.tap(KeyCode::Tab);
    game.settle();
    game.stroke(Terrain::Wall, &[0, 1, 2]);
    game.stroke(Terrain::Mud, &[3]);
    game.control(KeyCode::KeyZ);
    assert_eq!(game.lesson_rows(), ".##../.....");
    game.control(KeyCode::KeyY);
    game.control(KeyCode::KeyS);
    game.answer_with("level.toml");
    assert!(game.resource::<Prompt>().error.as_ref().unwrap().contains("already exists"));
    let saved = game.answer_with("mine.toml");
    assert!(fs::read_to_string(saved).unwrap().contains("P##,*\n"));
    assert_eq!(fs::read_to_string(&game.path).unwrap(), level_text("P...*/....."));
    assert!(game.close_window());
}

#[test]
fn edits_outlast_another_lesson_the_game_and_a_change_of_their_file() {
    let mut game = Game::of("P...*");
    let path = game.own_lesson("P..*/....");
    game.stroke(Terrain::Wall, &[1]);
    game.open_lesson(TOUR[0]);
    game.tap(KeyCode::Tab);
    game.click(2, 0);
    game.run(1.0);
    game.tap(KeyCode::Tab);
    game.settle();
    assert_eq!(game.lesson_rows(), ".....");
    game.open_lesson(&path);
    assert_eq!(game.lesson_rows(), ".#../....");

    fs::write(&path, level_text("P.,*") + "[lesson]").unwrap();
    game.wait_until(|game| game.lesson_rows() == "..,.");
    game.send(LessonAction::Resume(0));
    assert_eq!((game.lesson_rows(), game.session().path()), (".#../....".into(), None));
}

#[test]
fn closing_the_window_asks_about_each_edited_lesson() {
    let mut game = Game::of("P...*");
    let path = game.own_lesson("P..*/....");
    game.stroke(Terrain::Wall, &[1]);
    game.send(LessonAction::NewGrid);
    game.stroke(Terrain::Wall, &[1]);
    assert!(!game.close_window());
    game.send(Action::Cancel);
    assert!(!game.close_window());
    game.send(LessonAction::Accept);
    assert!(game.answer_with("new.toml").exists());
    assert_eq!(game.dialog(), Some(Dialog::Lesson(LessonDialog::Unsaved)));
    game.send(LessonAction::Accept);
    assert!(game.app.should_exit().is_some());
    assert!(fs::read_to_string(path).unwrap().starts_with("# Mine\nmap = '''\nP#.*\n"));
}

#[test]
fn a_lesson_is_not_saved_over_a_level_whose_enemies_it_lacks() {
    let mut game = Game::of("P...*");
    let path = game.own_lesson("P..*/...E");
    game.stroke(Terrain::Wall, &[1]);
    game.control(KeyCode::KeyS);
    game.answer_with("lesson.toml");
    assert!(game.dialog().is_some() && fs::read_to_string(path).unwrap().contains("P..*\n...E"));
}

#[test]
fn a_repair_is_of_the_whole_stroke_and_is_exported_as_it_is_shown() {
    let mut game = Game::of("P.*");
    game.open_lesson(TOUR[7]);
    // Only the first of the two tiles matters to the search.
    game.stroke(Terrain::Road, &[5, 23]);
    let repair = game.session().runs().last().unwrap();
    let figure = format!("{} expanded", repair.outcome.as_ref().unwrap().expanded);
    assert!(repair.first_time.is_some() && !figure.starts_with('0'));
    game.send(LessonAction::AskExport(Format::Svg));
    let picture = game.answer_with("repair.svg");
    game.wait_until(|_| picture.exists());
    assert!(fs::read_to_string(picture).unwrap().contains(&figure));
}
