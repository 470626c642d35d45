//! What the user says that another editor's map means.

use std::collections::BTreeMap;

/// Which parts of a map are its walls, its floor and its markers, where the usual words don't say.
///
/// A part is named as in `layer:Rocks`, `property:solid`, `class:crate`, `object:wall`,
/// `shapes:dungeon` or `tile:dungeon/14`. The word before the colon, and a tile's tileset, may be
/// left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Which level of an LDtk project: its name, or its number from 1.
    pub level: Option<String>,
    /// The parts that have each meaning: `walls`, `floor`, `ignore`, or the name of a terrain or a
    /// marker. A list replaces what the usual words gave for its meaning, and `walls` or `floor`
    /// replaces all that they made block.
    pub lists: BTreeMap<String, Vec<String>>,
}

impl Choice {
    /// The list of what blocks.
    pub const WALLS: &str = "walls";
    /// The list of what can be walked on, when all else blocks.
    pub const FLOOR: &str = "floor";
    /// The list of what counts for nothing.
    pub const IGNORE: &str = "ignore";

    /// Adds a part to a list. An empty name adds none, but still replaces what the usual words gave.
    pub fn with(mut self, list: &str, part: &str) -> Self {
        let list = match &*list.trim().to_lowercase() {
            "wall" => Self::WALLS.into(),
            "player" => "orc".into(),
            "enemy" | "enemies" => "knight".into(),
            other => other.into(),
        };
        self.lists.entry(list).or_default().extend((!part.is_empty()).then(|| part.into()));
        self
    }

    /// This choice, and as much of an `older` one as it doesn't replace.
    pub(super) fn over(&self, mut older: Self) -> Self {
        if self.says_what_blocks() {
            older.lists.retain(|list, _| list != Self::WALLS && list != Self::FLOOR);
        }
        let is_named = |part: &String| self.lists.values().any(|parts| parts.contains(part));
        older.lists.values_mut().for_each(|parts| parts.retain(|part| !is_named(part)));
        older.lists.extend(self.lists.clone());
        Self { level: self.level.clone().or(older.level), lists: older.lists }
    }

    pub(super) fn says_what_blocks(&self) -> bool {
        self.lists.contains_key(Self::WALLS) || self.lists.contains_key(Self::FLOOR)
    }
}
