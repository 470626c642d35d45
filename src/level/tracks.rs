//! Patrols and links: lists of tiles, which a file writes as `"3,4 9,4 9,8"`.

use super::{Level, LevelError, Marker, source::Source};
use crate::grid::Tile;
use std::sync::Arc;
use toml::Spanned;

/// A file's list of patrols, or of links.
pub(super) type List = Spanned<Vec<Spanned<String>>>;

/// A level's patrols and links.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tracks {
    pub patrols: Vec<Vec<Tile>>,
    pub links: Vec<[Tile; 2]>,
}

impl Level {
    /// What going through a link costs.
    pub const LINK_COST: f32 = 2.0;
    /// The most links that a level may have.
    pub const MAX_LINKS: usize = 256;

    /// The stops of each patrol. An enemy's marker is on the first.
    pub fn patrols(&self) -> &[Vec<Tile>] {
        &self.tracks.patrols
    }

    /// The two mouths of each cave. It leads both ways.
    pub fn links(&self) -> &[[Tile; 2]] {
        &self.tracks.links
    }

    /// The enemy whose marker is on a tile.
    pub fn enemy_at(&self, tile: Tile) -> Option<Marker> {
        let here = &self.markers[self.markers_on(&tile.into())];
        here.iter().copied().find(|marker| self.legend.enemy(marker.kind).is_some())
    }

    /// Gives the enemy on `start` these further stops, or with none takes its patrol away.
    pub fn set_patrol(&mut self, start: Tile, stops: &[Tile]) -> Result<(), String> {
        let patrol = [&[start], stops].concat();
        self.check_inside(&patrol)?;
        if self.enemy_at(start).is_none() {
            return Err(format!("the patrol starts at {start}, where no enemy stands"));
        }
        let patrols = &mut Arc::make_mut(&mut self.tracks).patrols;
        let index = patrols.partition_point(|old| reading_order(old[0]) < reading_order(start));
        let end = index + usize::from(patrols.get(index).is_some_and(|old| old[0] == start));
        patrols.splice(index..end, (!stops.is_empty()).then_some(patrol));
        Ok(())
    }

    /// Joins two tiles by a cave.
    pub fn add_link(&mut self, ends: [Tile; 2]) -> Result<(), String> {
        self.check_inside(&ends)?;
        if ends[0] == ends[1] {
            return Err(format!("the link leads from {} to itself", ends[0]));
        } else if self.links().len() >= Self::MAX_LINKS {
            return Err(format!("a level may have {} links", Self::MAX_LINKS));
        }
        Arc::make_mut(&mut self.tracks).links.push(ends);
        Ok(())
    }

    /// Takes away the links that end on a tile, and says whether there were any.
    pub fn remove_links(&mut self, end: Tile) -> bool {
        let had_any = self.links().iter().any(|ends| ends.contains(&end));
        Arc::make_mut(&mut self.tracks).links.retain(|ends| !ends.contains(&end));
        had_any
    }

    fn check_inside(&self, tiles: &[Tile]) -> Result<(), String> {
        let last = Tile::new(self.grid.width() as i32 - 1, self.grid.height() as i32 - 1);
        match tiles.iter().find(|&&tile| !self.grid.contains(tile)) {
            Some(tile) => Err(format!("{tile} is outside the map, which runs from 0,0 to {last}")),
            None => Ok(()),
        }
    }

    /// Takes over the tracks that still fit once they are moved by `shift`.
    pub(super) fn inherit_tracks(&mut self, tracks: &Tracks, shift: Tile) {
        let moved = |tile: Tile| tile.offset(shift.x, shift.y);
        self.tracks = Arc::default();
        for patrol in &tracks.patrols {
            let stops = patrol[1..].iter().copied().map(moved);
            let stops = Vec::from_iter(stops.filter(|&stop| self.grid.contains(stop)));
            _ = self.set_patrol(moved(patrol[0]), &stops);
        }
        tracks.links.iter().for_each(|ends| _ = self.add_link(ends.map(moved)));
    }

    pub(super) fn read_tracks(
        &mut self,
        source: &Source,
        [patrols, links]: [&Option<List>; 2],
    ) -> Result<(), LevelError> {
        let entries = |list: &Option<List>| {
            let entries = list.iter().flat_map(Spanned::get_ref);
            Vec::from_iter(entries.map(|it| (it.span().start, tiles_in(it.get_ref()))))
        };
        let read = |entries: Vec<(usize, Result<Vec<Tile>, String>)>,
                    fix,
                    add: &mut dyn FnMut(&[Tile]) -> Result<(), String>| {
            entries.into_iter().try_for_each(|(offset, tiles)| {
                let added = tiles.and_then(|tiles| add(&tiles));
                added.map_err(|cause| source.error_at(offset, cause).with_fix(fix))
            })
        };
        let (mut patrols, links) = (entries(patrols), entries(links));
        // Each then goes at the end of those that are kept in this order.
        patrols.sort_by_key(|it| it.1.iter().flatten().next().copied().map(reading_order));
        let fix = "write an enemy's tile and then its stops, as in patrols = [\"3,4 9,4 9,8\"]";
        read(patrols, fix, &mut |tiles| match tiles {
            [start, ..] if self.patrol_from(*start).is_some() => {
                Err(format!("two patrols start at {start}"))
            }
            [start, stops @ ..] if !stops.is_empty() => self.set_patrol(*start, stops),
            _ => Err("a patrol needs two tiles or more".into()),
        })?;
        read(links, "write two tiles, as in links = [\"3,4 20,9\"]", &mut |tiles| {
            self.add_link(tiles.try_into().map_err(|_| "a link joins exactly two tiles")?)
        })
    }

    /// The patrol of the enemy on a tile, from that tile on.
    pub fn patrol_from(&self, start: Tile) -> Option<&[Tile]> {
        let place = |patrol: &Vec<Tile>| reading_order(patrol[0]);
        let index = self.patrols().binary_search_by_key(&reading_order(start), place).ok()?;
        Some(&self.patrols()[index])
    }
}

/// Patrols are kept in this order of their first stops.
fn reading_order(tile: Tile) -> (i32, i32) {
    (tile.y, tile.x)
}

/// Any spaces, brackets and arrows may lie between the numbers.
pub(crate) fn tiles_in(text: &str) -> Result<Vec<Tile>, String> {
    let is_gap = |it: char| it.is_whitespace() || "()[];>→".contains(it);
    let text = text.replace("->", " ");
    let words = text.split(|it| is_gap(it) || it == ',').filter(|word| !word.is_empty());
    let tile = |pair: &[&str]| {
        let written = pair.join(",");
        written.parse().map_err(|_| format!("`{written}` is not a tile, such as 3,4"))
    };
    Vec::from_iter(words).chunks(2).map(tile).collect()
}

/// A list as a file has it, with a line for each entry.
pub(super) fn write_list(tracks: &[Vec<Tile>], newline: &str) -> String {
    let line = |tiles: &Vec<Tile>| {
        format!("{newline}    \"{}\",", Vec::from_iter(tiles.iter().map(Tile::to_string)).join(" "))
    };
    let end = if tracks.is_empty() { "" } else { newline };
    format!("[{}{end}]", String::from_iter(tracks.iter().map(line)))
}
