//! What is valid in a level, but probably not meant.

use super::{Behaviour, Level, Marker, MarkerKind, Role};
use crate::{
    grid::{Derived, Grid, Regions, Tile},
    motion::{Size, Views},
};

/// How many faults are named before the rest are only counted.
const NAMED: usize = 10;
const CUT_OFF: &str = "cut off from the player";
const TOO_WIDE: &str = "cut off from the player by gaps too narrow for it";

/// The tiles of a grid that some way, on foot or through links, joins to an orc.
struct Reach {
    regions: Regions,
    is_reached: Vec<bool>,
}

impl Reach {
    /// `place` gives the tile of `grid` that stands for one of the level.
    fn of(grid: &Grid, orcs: &[Tile], links: &[[Tile; 2]], place: impl Fn(Tile) -> Tile) -> Self {
        let regions = Regions::of(grid.rows());
        let region = |tile| regions.at(place(tile)).map(|region| region as usize);
        let mut is_reached = vec![false; regions.sizes().len()];
        orcs.iter().filter_map(|&orc| region(orc)).for_each(|region| is_reached[region] = true);
        let links = Vec::from_iter(links.iter().filter_map(|&[a, b]| region(a).zip(region(b))));
        while let Some(&(a, b)) = links.iter().find(|&&(a, b)| is_reached[a] != is_reached[b]) {
            (is_reached[a], is_reached[b]) = (true, true);
        }
        Self { regions, is_reached }
    }

    fn holds(&self, tile: Tile) -> bool {
        self.regions.at(tile).is_some_and(|region| self.is_reached[region as usize])
    }
}

impl Level {
    /// The treasure, keys and enemies that no route joins to any of the player's orcs, even with
    /// every key that those can fetch. An enemy's route must suit its size and its terrain.
    pub fn cut_off(&self) -> Vec<Marker> {
        self.stranded().into_iter().map(|(marker, _)| marker).collect()
    }

    fn stranded(&self) -> Vec<(Marker, &'static str)> {
        let of_kind = |kind| self.markers.iter().filter(move |marker| marker.kind == kind);
        let kinds = self.legend.roles().skip(1).filter(|&(kind, _)| of_kind(kind).next().is_some());
        let kinds = Vec::from_iter(kinds);
        if kinds.is_empty() {
            return Vec::new();
        }
        let orcs = self.spawns().into_iter().filter(|marker| marker.kind == MarkerKind::Player);
        let orcs = Vec::from_iter(orcs.map(|orc| orc.tile));
        let reach_on = |grid: &Grid| Reach::of(grid, &orcs, self.links(), |tile| tile);

        let (mut keys, mut grid, mut reach) = (Vec::new(), self.grid.clone(), reach_on(&self.grid));
        while let Some(&(key, _)) = kinds.iter().find(|&&(kind, role)| {
            let is_new_key = matches!(role, Role::Key(_)) && !keys.contains(&kind);
            is_new_key && of_kind(kind).any(|key| reach.holds(key.tile))
        }) {
            keys.push(key);
            grid = self.grid_for(MarkerKind::Player, &keys);
            reach = reach_on(&grid);
        }

        let mut stranded = Vec::new();
        for (kind, _) in kinds {
            let enemy = self.legend.enemy(kind);
            let own = enemy.map_or_else(|| grid.clone(), |_| self.grid_for(kind, &keys));
            let own_reach = own.differences(&grid).next().map(|_| reach_on(&own));
            let size = Size::new(enemy.map_or(0.0, |enemy| enemy.size / 2.0));
            let wide_reach = (size.span() > 1).then(|| {
                let place = |tile: Tile| size.block_at(&own, tile.centre());
                Reach::of(Views::of(&own).for_size(size).grid(), &orcs, self.links(), place)
            });
            for &marker in of_kind(kind) {
                let room = || size.nearest_room(&own, marker.tile.centre());
                let fits =
                    |wide: &Reach| room().is_some_and(|it| wide.holds(size.block_at(&own, it)));
                if !own_reach.as_ref().unwrap_or(&reach).holds(marker.tile) {
                    stranded.push((marker, CUT_OFF));
                } else if !wide_reach.as_ref().is_none_or(fits) {
                    stranded.push((marker, TOO_WIDE));
                }
            }
        }
        stranded.sort_by_key(|(marker, _)| marker.place());
        stranded
    }

    /// What its author should probably look at, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.notes.clone();
        if !self.grid.tiles().any(|tile| self.grid.is_open(tile)) {
            warnings.push("every tile blocks, so there is nowhere to stand".into());
        }
        let is_stuck = |marker: &Marker| {
            !self.grid.is_open(marker.tile) && self.blocks(marker.kind, marker.tile)
        };
        let orcs = self.markers.iter().filter(|marker| marker.kind == MarkerKind::Player);
        let mut faulty = Vec::from_iter(orcs.filter(|orc| is_stuck(orc)).map(|&orc| (orc, "")));
        faulty.extend(self.stranded());
        for (marker, fault) in faulty.iter().take(NAMED) {
            let fault = if is_stuck(marker) { "on a tile that blocks" } else { fault };
            warnings.push(format!(
                "the {} at {} is {fault}",
                self.legend.noun(marker.kind),
                marker.tile
            ));
        }
        if faulty.len() > NAMED {
            warnings.push(format!("{} more are {CUT_OFF}", faulty.len() - NAMED));
        }
        let mouths = self.links().as_flattened().iter().filter(|&&it| !self.grid.is_open(it));
        let mouths = mouths.map(|tile| format!("the link at {tile} is on a tile that blocks"));
        let patrols = self.patrols().iter().filter_map(|patrol| self.fault_of_patrol(patrol));
        warnings.extend(mouths.chain(patrols).take(NAMED));
        warnings
    }

    fn fault_of_patrol(&self, patrol: &[Tile]) -> Option<String> {
        let Marker { kind, tile } = self.enemy_at(patrol[0])?;
        let who = format!("the {} at {tile}", self.legend.noun(kind));
        let enemy = self.legend.enemy(kind)?;
        if enemy.behaviour != Behaviour::Guard && enemy.sight.is_none() {
            return Some(format!("{who} has no sight, so it hunts and never patrols"));
        }
        let stop = patrol.iter().find(|&&stop| self.blocks(kind, stop))?;
        Some(format!("{who} patrols to {stop}, which blocks it"))
    }

    /// Whether a tile blocks one of this kind, whatever keys are found.
    fn blocks(&self, kind: MarkerKind, tile: Tile) -> bool {
        let keys = Vec::from_iter(self.legend.roles().map(|(kind, _)| kind));
        self.terrain(tile)
            .is_none_or(|terrain| self.legend.cost_for(kind, &keys, terrain).is_none())
    }
}
