//! What the inspector shows, with no drawing in it: one problem, two searches and a playhead.

mod lessons;
mod pane;
mod playback;
mod scene;

pub use lessons::{Lesson, list_lessons};
pub use pane::{Choice, Pane, Run};
pub use playback::Playback;
pub use scene::{Map, Scene};

use crate::jobs::Jobs;
use crate::search::{Algorithm, Diagonal, Moves, Options};

/// A problem and the searches that race on it.
pub struct Session {
    pub scene: Scene,
    pub moves: Moves,
    pub diagonal: Diagonal,
    /// The second is always shown, and the first beside it while comparing.
    pub panes: [Pane; 2],
    pub compares: bool,
    pub playback: Playback,
}

impl Session {
    /// Dijkstra against A*.
    pub fn new(scene: Scene) -> Self {
        Self {
            scene,
            moves: Moves::default(),
            diagonal: Diagonal::default(),
            panes: [Algorithm::Dijkstra, Algorithm::AStar].map(|kind| Pane::new(Choice::of(kind))),
            compares: true,
            playback: Playback::default(),
        }
    }

    /// The same searches of another problem.
    pub fn with_scene(mut self, scene: Scene) -> Self {
        self.playback.play_from_the_start();
        let is_same_kind = scene.grid().is_some() == self.scene.grid().is_some();
        match is_same_kind {
            true => Self { scene, panes: self.panes.map(|pane| Pane::new(pane.choice)), ..self },
            false => Self::new(scene),
        }
    }

    /// The movement rule, as options.
    pub fn rule(&self) -> Options {
        Options { moves: self.moves, diagonal: self.diagonal, ..Options::default() }
    }

    pub fn shown(&self) -> &[Pane] {
        &self.panes[usize::from(!self.compares)..]
    }

    /// The last step of the longer search.
    pub fn last_step(&self) -> usize {
        let runs = self.shown().iter().filter_map(|pane| pane.run.as_ref());
        runs.map(|run| run.replay.trace().last_step()).max().unwrap_or(0)
    }

    pub fn is_searching(&self) -> bool {
        self.shown().iter().any(Pane::is_searching)
    }

    /// Starts the searches that are out of date, takes in those that have ended, and plays on.
    pub fn update(&mut self, seconds: f32, jobs: &Jobs) {
        let (rule, first) = (self.rule(), usize::from(!self.compares));
        self.panes[first..].iter_mut().for_each(|pane| pane.update(&self.scene, &rule, jobs));
        if !self.is_searching() {
            self.playback.advance(seconds, self.last_step());
        }
        let step = self.playback.step(usize::MAX);
        for run in self.panes[first..].iter_mut().filter_map(|pane| pane.run.as_mut()) {
            run.seek(step);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{grid::Tile, search::State};

    static JOBS: std::sync::LazyLock<Jobs> = std::sync::LazyLock::new(Jobs::default);

    fn lesson(name: &str) -> Session {
        let mut session = Lesson::read(format!("assets/{name}.toml").as_ref()).unwrap().session();
        settle(&mut session);
        session
    }

    fn settle(session: &mut Session) {
        session.update(0.0, &JOBS);
        while session.is_searching() {
            std::thread::yield_now();
            session.update(0.0, &JOBS);
        }
    }

    /// Each pane's cost, and that of the shortest route if it was missed.
    fn costs(session: &Session) -> [(f64, Option<f64>); 2] {
        session.panes.each_ref().map(|pane| {
            let solution = pane.run.as_ref().unwrap().outcome.as_ref().unwrap();
            (solution.route.cost, solution.missed.as_ref().map(|best| best.cost))
        })
    }

    #[test]
    fn the_lessons_on_overestimates_show_the_route_found_and_the_shortest() {
        assert_eq!(costs(&lesson("graphs/korea")), [(34.0, None), (39.0, Some(34.0))]);
        assert_eq!(costs(&lesson("lessons/manhattan-misses")), [(8.0, None), (11.0, Some(8.0))]);
    }

    #[test]
    fn every_lesson_has_a_route_in_both_panes() {
        for path in list_lessons() {
            let mut session = Lesson::read(&path).unwrap().session();
            settle(&mut session);
            assert!(costs(&session).iter().all(|&(cost, _)| cost > 0.0));
        }
    }

    #[test]
    fn a_wall_across_the_route_is_repaired_with_less_work_than_a_fresh_search() {
        let mut session = lesson("lessons/repair");
        let expanded = |pane: &Pane| pane.run.as_ref().unwrap().outcome.as_ref().unwrap().expanded;
        let route = &session.panes[1].run.as_ref().unwrap().outcome.as_ref().unwrap().route;
        let wall = session.scene.tile(route.nodes[4]);
        session.scene.gesture += 1;
        for tile in [wall, Tile::new(0, 15)] {
            session.scene.paint(tile, tile, true);
            settle(&mut session);
        }
        assert!(
            expanded(&session.panes[1]) > 0,
            "the stroke's last tile hid the work of its first"
        );
        assert!(2 * expanded(&session.panes[1]) < expanded(&session.panes[0]));
        assert!(session.panes[1].run.as_ref().unwrap().replay.states().contains(&State::Kept));
        let [(fresh, _), (repaired, _)] = costs(&session);
        assert!((fresh - repaired).abs() < 1e-6);
    }

    #[test]
    fn only_the_latest_problem_is_answered_and_its_ends_stay_open() {
        let mut session = lesson("lessons/five-by-five");
        for goal in [4, 20, 2] {
            session.scene.move_end(1, goal);
            session.update(0.0, &JOBS);
        }
        session.scene.move_end(1, 6);
        session.scene.paint(Tile::new(2, 0), Tile::new(9, 0), true);
        settle(&mut session);
        assert_eq!(costs(&session), [(2.0, None); 2]);
    }

    #[test]
    fn the_playhead_plays_to_the_end_stops_and_steps_back() {
        let mut session = lesson("lessons/five-by-five");
        let (last, step) = (session.last_step(), |session: &Session| {
            session.panes[0].run.as_ref().unwrap().replay.step()
        });
        session.update(1000.0, &JOBS);
        assert_eq!((step(&session), session.playback.is_playing), (last, false));
        session.playback.nudge(-1, last);
        session.update(1000.0, &JOBS);
        assert_eq!(step(&session), last - 1);
    }
}
