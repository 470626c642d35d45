//! What is valid in a level, but probably not meant.

use super::{Level, Marker, MarkerKind, Symbol};
use crate::grid::{Derived, Regions};

/// How many markers are named before the rest are only counted.
const NAMED: usize = 10;

impl Level {
    /// The treasure and enemies that no route joins to any of the player's orcs.
    pub fn cut_off(&self) -> Vec<Marker> {
        let others = self.markers.iter().filter(|marker| marker.kind != MarkerKind::Player);
        if others.clone().next().is_none() {
            return Vec::new();
        }
        let regions = Regions::of(self.grid.rows());
        let mut reached = vec![false; regions.sizes().len()];
        let orcs = self.spawns().into_iter().filter(|marker| marker.kind == MarkerKind::Player);
        for region in orcs.filter_map(|orc| regions.at(orc.tile)) {
            reached[region as usize] = true;
        }
        let joined =
            |marker: &&Marker| regions.at(marker.tile).is_some_and(|r| reached[r as usize]);
        others.filter(|marker| !joined(marker)).copied().collect()
    }

    /// What its author should probably look at, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.notes.clone();
        if !self.grid.tiles().any(|tile| self.grid.is_open(tile)) {
            warnings.push("every tile blocks, so there is nowhere to stand".into());
        }
        let stuck = |marker: &&Marker| !self.grid.is_open(marker.tile);
        let orcs = self.markers.iter().filter(|marker| marker.kind == MarkerKind::Player);
        let faulty: Vec<_> = orcs.filter(stuck).copied().chain(self.cut_off()).collect();
        for marker in faulty.iter().take(NAMED) {
            let fault =
                if stuck(&marker) { "on a tile that blocks" } else { "cut off from the player" };
            let name = Symbol::Marker(marker.kind).name();
            warnings.push(format!("the {name} at {} is {fault}", marker.tile));
        }
        if faulty.len() > NAMED {
            warnings.push(format!("{} more are cut off from the player", faulty.len() - NAMED));
        }
        warnings
    }
}
