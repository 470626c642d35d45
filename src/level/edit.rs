//! Changing a level. Every change leaves it valid, and one that our own format can hold.

use super::{Legend, Level, Marker, Symbol, Terrain, model::Row};
use crate::grid::{BLOCKED, Grid, GridError, Tile};
use std::{iter, ops::Range, sync::Arc};

/// Tiles side by side in one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// The row.
    pub y: i32,
    /// The columns.
    pub x: Range<i32>,
}

impl From<Tile> for Span {
    fn from(tile: Tile) -> Self {
        Self { y: tile.y, x: tile.x..tile.x.saturating_add(1) }
    }
}

impl Marker {
    /// The key that sorts markers into reading order.
    pub(super) fn place(&self) -> (i32, i32) {
        (self.tile.y, self.tile.x)
    }
}

impl Level {
    /// An empty meadow.
    pub fn new(width: u32, height: u32) -> Result<Self, GridError> {
        Grid::check_size(width.into(), height.into())?;
        let row: Row = vec![Terrain::Grass; width as usize].into();
        Self::from_rows(vec![row; height as usize], Legend::built_in(), Vec::new())
    }

    /// What the map has on a tile, or `None` outside it.
    pub fn symbol(&self, tile: Tile) -> Option<Symbol> {
        match self.markers[self.markers_on(&tile.into())].first() {
            Some(marker) => Some(Symbol::Marker(marker.kind)),
            None => self.terrain(tile).map(Symbol::Terrain),
        }
    }

    /// Puts `symbol` on the tiles, in place of their terrain and markers, and says whether that
    /// changed anything. Tiles outside the map are ignored, and so is a symbol that the legend
    /// can't spell. An enemy's patrol goes with it. An imported map is first made [plain](Self::plain).
    pub fn paint(&mut self, spans: impl IntoIterator<Item: Into<Span>>, symbol: Symbol) -> bool {
        let (width, height) = (self.grid.width() as i32, self.grid.height() as i32);
        let clip = |Span { y, x }| Span { y, x: x.start.max(0)..x.end.min(width) };
        let mut spans: Vec<_> = spans.into_iter().map(|span| clip(span.into())).collect();
        spans.retain(|span| (0..height).contains(&span.y) && !span.x.is_empty());
        if self.legend.spelling(symbol).is_none() {
            return false;
        }
        let mut changed = !spans.is_empty() && self.is_imported();
        if changed {
            *self = self.plain();
        }
        let terrain = self.legend.ground(symbol);
        for span in &spans {
            let (y, x) = (span.y as usize, span.x.start as usize..span.x.end as usize);
            if self.rows[y][x.clone()].iter().any(|&old| old != terrain) {
                Arc::make_mut(&mut Arc::make_mut(&mut self.rows)[y])[x.clone()].fill(terrain);
                self.grid.row_mut(y)[x].fill(self.legend.cost(terrain).unwrap_or(BLOCKED));
                changed = true;
            }
        }
        self.replace_markers(&spans, symbol) || changed
    }

    /// A copy of another size, with this level's top left tile at `corner`. New ground is grass.
    pub fn resized(&self, width: u32, height: u32, corner: Tile) -> Result<Self, GridError> {
        Grid::check_size(width.into(), height.into())?;
        let old = self.plain();
        let terrain = |x: i32, y: i32| {
            let tile = Tile::new(x.saturating_sub(corner.x), y.saturating_sub(corner.y));
            old.terrain(tile).unwrap_or(Terrain::Grass)
        };
        let rows = (0..height as i32).map(|y| (0..width as i32).map(|x| terrain(x, y)).collect());
        let moved = (old.markers.iter())
            .map(|&marker| Marker { tile: marker.tile.offset(corner.x, corner.y), ..marker })
            .filter(|Marker { tile, .. }| (tile.x as u32) < width && (tile.y as u32) < height);
        old.with_map(rows.collect(), moved.collect(), corner)
    }

    /// The nearest level that our own format can hold. Only an imported map changes: it loses its
    /// art, and a marker stands alone on its own ground. Its costs stay, up to about fifty
    /// different ones; the rest become those of the nearest terrain.
    pub fn plain(&self) -> Self {
        if !self.is_imported() {
            return Self { notes: Vec::new(), ..self.clone() };
        }
        let (mut rows, mut markers) = (self.rows.to_vec(), self.markers.to_vec());
        markers.dedup_by_key(|marker| marker.tile);
        for &Marker { tile, kind } in &markers {
            Arc::make_mut(&mut rows[tile.y as usize])[tile.x as usize] =
                self.legend.ground(Symbol::Marker(kind));
        }
        self.with_map(rows, markers, Tile::default()).expect("a level is within limits")
    }

    /// The same ground and costs, with nobody on it.
    #[cfg(feature = "lesson")]
    pub(crate) fn bare(&self) -> Self {
        let mut bare = Self { markers: Arc::default(), ..self.clone() };
        bare.inherit_tracks(&self.tracks, Tile::default());
        bare.plain()
    }

    /// This level on another map, in which its own top left tile is at `corner`.
    fn with_map(
        &self,
        rows: Vec<Row>,
        markers: Vec<Marker>,
        corner: Tile,
    ) -> Result<Self, GridError> {
        let Self { name, hint, hearts, barricades, par, legend, tracks, .. } = self.clone();
        let mut level = Self::from_rows(rows, legend, markers)?;
        level.inherit_tracks(&tracks, corner);
        Ok(Self { name, hint, hearts, barricades, par, ..level })
    }

    /// Where the markers that stand on `span` are in the list.
    pub(super) fn markers_on(&self, span: &Span) -> Range<usize> {
        let before = |x| self.markers.partition_point(|marker| marker.place() < (span.y, x));
        before(span.x.start)..before(span.x.end)
    }

    fn replace_markers(&mut self, spans: &[Span], symbol: Symbol) -> bool {
        let covered = spans.iter().map(|span| self.markers_on(span));
        let covered: Vec<_> = covered.filter(|range| !range.is_empty()).collect();
        if covered.is_empty() && matches!(symbol, Symbol::Terrain(_)) {
            return false;
        }
        let mut kept = vec![true; self.markers.len()];
        covered.into_iter().for_each(|range| kept[range].fill(false));
        let kept = iter::zip(self.markers.iter(), kept).filter(|&(_, kept)| kept);
        let mut markers: Vec<_> = kept.map(|(&marker, _)| marker).collect();
        if let Symbol::Marker(kind) = symbol {
            let tiles = spans.iter().flat_map(|span| span.x.clone().map(|x| Tile::new(x, span.y)));
            markers.extend(tiles.map(|tile| Marker { kind, tile }));
            markers.sort_by_key(Marker::place);
            markers.dedup();
        }
        let changed = markers != *self.markers;
        if changed {
            self.markers = markers.into();
            self.inherit_tracks(&self.tracks.clone(), Tile::default());
        }
        changed
    }
}
