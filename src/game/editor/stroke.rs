//! Turns the pointer into paint.

use super::{
    Document, Prompt,
    tools::{self, Tool},
};
use crate::rules::Selected;
use crate::{
    agents::MoveTo,
    game::{play::Switches, view::Pointer},
    grid::Tile,
    level::{Span, Symbol, Terrain},
};
use bevy::prelude::*;

const SIZES: [i32; 8] = [1, 2, 3, 5, 8, 16, 32, 64];
/// Each marker becomes a unit at once, so a slip with the fill must not make millions.
const MOST_MARKERS: usize = 10_000;

/// What the pointer paints with.
#[derive(Resource)]
pub(super) struct Pen {
    pub tool: Tool,
    pub symbol: Symbol,
    size: usize,
    /// While the button is down: where the shape began, or where the brush last was.
    pub anchor: Option<Tile>,
    /// The tiles so far of the patrol or the link being drawn.
    pub track: Vec<Tile>,
}

impl Default for Pen {
    fn default() -> Self {
        Self {
            tool: Tool::Brush,
            symbol: Symbol::Terrain(Terrain::Wall),
            size: 0,
            anchor: None,
            track: Vec::new(),
        }
    }
}

impl Pen {
    /// The side of the nib, in tiles.
    pub fn size(&self) -> i32 {
        SIZES[self.size]
    }

    pub fn resize(&mut self, steps: isize) {
        self.size = self.size.saturating_add_signed(steps).min(SIZES.len() - 1);
    }

    /// Whether the size matters. Markers are placed one by one.
    pub fn is_sized(&self) -> bool {
        matches!(self.tool, Tool::Brush | Tool::Line | Tool::Outline)
            && matches!(self.symbol, Symbol::Terrain(_))
    }

    /// Drops what it was drawing, and changes to another tool if one is given.
    pub fn take_up(&mut self, tool: Option<Tool>) {
        (self.tool, self.anchor, self.track) = (tool.unwrap_or(self.tool), None, Vec::new());
    }

    pub fn dip(&mut self, symbol: Symbol) {
        self.symbol = symbol;
        if !self.tool.paints() {
            self.tool = Tool::Brush;
        }
    }

    /// The tiles between the anchor and `tile`; with no anchor, those that a click would cover.
    pub fn reach(&self, tile: Tile) -> Vec<Span> {
        let (from, size) =
            (self.anchor.unwrap_or(tile), if self.is_sized() { self.size() } else { 1 });
        match self.tool {
            Tool::Brush | Tool::Line => tools::line(from, tile, size),
            Tool::Rectangle => tools::rectangle(from, tile, i32::MAX),
            Tool::Outline => tools::rectangle(from, tile, size),
            Tool::Fill | Tool::Walk | Tool::Patrol | Tool::Link => vec![tile.into()],
        }
    }
}

pub(super) fn paint(
    pointer: Res<Pointer>,
    orcs: Query<Entity, With<Selected>>,
    mut pen: ResMut<Pen>,
    mut document: ResMut<Document>,
    (mut prompt, mut switches): (ResMut<Prompt>, ResMut<Switches>),
    mut commands: Commands,
) {
    let mut spans = Vec::new();
    if let Some(tile) = pointer.pressed.map(Tile::containing) {
        document.finish_stroke();
        match pen.tool {
            Tool::Fill => spans = tools::fill(document.level(), tile),
            Tool::Walk => {
                switches.begin();
                orcs.iter().for_each(|orc| _ = commands.entity(orc).insert(MoveTo(tile)));
            }
            Tool::Patrol | Tool::Link => {}
            _ => pen.anchor = Some(tile),
        }
    }
    if let (Some(anchor), tile) = (pen.anchor, pointer.tile()) {
        let tile = tile.unwrap_or(anchor);
        if pen.tool == Tool::Brush || pointer.released {
            spans = pen.reach(tile);
            pen.anchor = Some(tile);
        }
    }

    let was_imported = document.level().import().is_some();
    let count = || spans.iter().map(|span| span.x.len()).sum::<usize>();
    if matches!(pen.symbol, Symbol::Marker(_)) && count() > MOST_MARKERS {
        prompt.notify(format!(
            "That would be {} markers; one stroke places up to {MOST_MARKERS}.",
            count()
        ));
    } else if !spans.is_empty() {
        document.paint(spans, pen.symbol);
    }
    if was_imported && document.level().import().is_none() {
        prompt.notify(
            "Edited here, the map takes our art and is saved as a new file. Undo goes back.",
        );
    }
    if !pointer.held {
        pen.anchor = None;
        document.finish_stroke();
    }
}

/// Ends a stroke that leaving the editor cut short.
pub(super) fn lift(mut pen: ResMut<Pen>, mut document: ResMut<Document>) {
    pen.take_up(None);
    document.finish_stroke();
}
