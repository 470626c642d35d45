//! The lessons on offer.

use crate::{game::files::assets, lesson, level::Format, storage};
use std::path::{Path, PathBuf};

/// The stops of the guided tour.
pub const TOUR: [&str; 8] = [
    "assets/lessons/breadth-first.toml",
    "assets/lessons/dijkstra.toml",
    "assets/lessons/greedy.toml",
    "assets/lessons/a-star.toml",
    "assets/lessons/manhattan-misses.toml",
    "assets/graphs/korea.toml",
    "assets/lessons/jump-points.toml",
    "assets/lessons/repair.toml",
];
/// A larger file isn't read just for its name.
const MOST_BYTES: u64 = 256 << 10;

/// Whether a file opens in the inspector, and not in the game.
pub fn is_lesson(path: &Path) -> bool {
    Format::of(path).is_none_or(|format| format == Format::Toml)
        && assets::read(path).is_ok_and(|bytes| lesson::is_lesson(&bytes))
}

/// Which stop of the tour a file is.
pub(super) fn stop_of(path: &Path) -> Option<usize> {
    TOUR.iter().position(|stop| Path::new(stop) == path)
}

/// Each lesson with its name: the tour, the rest of the assets, and those `opened` from elsewhere.
pub(super) fn list(opened: &[PathBuf]) -> Vec<(PathBuf, String)> {
    let others = [assets::list("lessons"), assets::list("graphs"), opened.into()].concat();
    let mut lessons: Vec<(PathBuf, String)> = Vec::new();
    for path in TOUR.map(PathBuf::from).into_iter().chain(others) {
        if lessons.iter().all(|(listed, _)| *listed != path) {
            let is_small = storage::stamp(&path).is_none_or(|stamp| stamp.length <= MOST_BYTES);
            let bytes = is_small.then(|| assets::read(&path).ok()).flatten();
            let name =
                title(bytes.and_then(|bytes| lesson::name_in(&bytes)).as_deref(), Some(&path));
            let number = stop_of(&path).map(|stop| format!("{}. ", stop + 1));
            lessons.push((path, number.unwrap_or_default() + &name));
        }
    }
    lessons
}

/// What a lesson is called in a list.
pub(super) fn title(name: Option<&str>, file: Option<&Path>) -> String {
    let stem = file.and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
    let name = name.filter(|name| !name.trim().is_empty()).or(stem.as_deref());
    format!("{:.60}", name.unwrap_or("Untitled").replace(char::is_control, " "))
}
