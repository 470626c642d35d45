//! The files that the inspector offers, and the searches that make each one's point.

use super::{Choice, Map, Scene, Session};
use crate::game::files::assets;
use crate::level::{GraphFile, Level, LevelError, source::unreadable};
use crate::search::{Algorithm, Diagonal, Heuristic, Moves};
use std::path::{Path, PathBuf};

/// A small level or a graph, read from a file.
pub struct Lesson {
    pub scene: Scene,
    path: PathBuf,
}

pub fn list_lessons() -> Vec<PathBuf> {
    [assets::list("lessons"), assets::list("graphs")].concat()
}

impl Lesson {
    pub fn read(path: &Path) -> Result<Self, LevelError> {
        let bytes = assets::read(path).map_err(|error| unreadable(path, &error))?;
        let scene = if GraphFile::is_graph(&bytes) {
            Scene::of_graph(GraphFile::from_bytes(path, &bytes)?)
        } else {
            let level = Level::load_with(path, assets::read)?;
            Scene { hint: level.hint.clone(), ..Scene::of_level(&level, None) }
        };
        Ok(Self { scene, path: path.into() })
    }

    pub fn session(self) -> Session {
        let mut session = Session::new(self.scene);
        let [left, right] = session.panes.each_mut().map(|pane| &mut pane.choice);
        let astar = Choice::of(Algorithm::AStar);
        match (&session.scene.map, self.path.file_stem().and_then(|stem| stem.to_str())) {
            (Map::Graph(graph), _) => {
                let has_estimates = graph.places().iter().any(|place| place.estimate.is_some());
                right.heuristic = has_estimates.then_some(Heuristic::Estimates);
            }
            (_, Some("manhattan-misses")) => {
                (*left, right.heuristic) = (astar, Some(Heuristic::Manhattan));
                (session.moves, session.diagonal) = (Moves::CutBoth, Diagonal::One);
            }
            (_, Some("jump-points")) => (*left, right.algorithm) = (astar, Algorithm::Jps),
            (_, Some("repair")) => (*left, right.algorithm) = (astar, Algorithm::DStarLite),
            _ => {}
        }
        session
    }
}
