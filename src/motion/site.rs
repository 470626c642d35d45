//! Spreads a group over the ground around its goal.
//!
//! The group is treated as a liquid. Each tile has a surplus: what stands on it, less what should.
//! The smoothest flow that evens those out is the slope of a pressure, which says how far each body
//! should move. It goes round walls, keeps neighbours together, and sends the front to the far side.

use crate::{grid::Tile, search::Spot};
use glam::Vec2;
use std::collections::HashMap;

/// A body gets this many times the square around it, which leaves play to move in.
const ELBOW_ROOM: f32 = 1.15;
/// The pressure is corrected this many times in a step, each time by this much of its error.
const SWEEPS: (usize, f32) = (12, 1.7);
/// A huge site gets fewer sweeps, to keep to this many corrections of a tile.
const MOST_CORRECTIONS: usize = 60_000;

/// The tiles around a goal, from the best place to stand to the worst.
#[derive(Debug)]
pub(crate) struct Site {
    index: HashMap<Tile, u32>,
    cells: Vec<Cell>,
    /// The tiles that the bodies need.
    needed: f32,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    rank: f32,
    inwards: Vec2,
    /// East, south, west and north. Where there is none, it is the cell itself.
    neighbours: [u32; 4],
    surplus: f32,
    pressure: f32,
}

/// The tiles that a body needs to stand in a group.
pub(crate) fn footprint(radius: f32) -> f32 {
    4.0 * radius * radius * ELBOW_ROOM
}

impl Site {
    /// Takes the tiles from the best to the worst.
    pub fn new(tiles: &[Spot]) -> Self {
        let index: HashMap<Tile, u32> = tiles.iter().map(|spot| spot.tile).zip(0..).collect();
        let cell = |(own, &Spot { tile, rank, inwards }): (u32, &Spot)| {
            let neighbours = [(1, 0), (0, 1), (-1, 0), (0, -1)]
                .map(|(dx, dy)| index.get(&tile.offset(dx, dy)).copied().unwrap_or(own));
            Cell { rank, inwards: inwards.centre(), neighbours, surplus: 0.0, pressure: 0.0 }
        };
        Self { cells: (0..).zip(tiles).map(cell).collect(), index, needed: 0.0 }
    }

    /// Works out the flow for these bodies, each a position and a radius. Those off the site don't
    /// count.
    pub fn balance(&mut self, bodies: &[(Vec2, f32)]) {
        self.cells.iter_mut().for_each(|cell| cell.surplus = 0.0);
        self.needed = 0.0;
        for &(position, radius) in bodies {
            let Some((own, within)) = self.locate(position) else { continue };
            // Shared with the nearer neighbours, so that a small move makes a small change.
            let (offset, area) = (within - 0.5, footprint(radius));
            let beside = self.cells[own].neighbours[if offset.x > 0.0 { 0 } else { 2 }] as usize;
            for (cell, share) in [(own, 1.0 - offset.x.abs()), (beside, offset.x.abs())] {
                let beyond = self.cells[cell].neighbours[if offset.y > 0.0 { 1 } else { 3 }];
                self.cells[cell].surplus += area * share * (1.0 - offset.y.abs());
                self.cells[beyond as usize].surplus += area * share * offset.y.abs();
            }
            self.needed += area;
        }
        let (mut left, capacity) = (self.needed, (self.needed / self.cells.len() as f32).max(1.0));
        for cell in &mut self.cells {
            cell.surplus -= left.min(capacity);
            left = (left - capacity).max(0.0);
        }

        let count = self.cells.len();
        for index in
            (0..(MOST_CORRECTIONS / count.max(1)).clamp(2, SWEEPS.0)).flat_map(|_| 0..count)
        {
            let Cell { neighbours, surplus, pressure, .. } = self.cells[index];
            let around: f32 = neighbours.iter().map(|&it| self.cells[it as usize].pressure).sum();
            self.cells[index].pressure += SWEEPS.1 * ((around + surplus) / 4.0 - pressure);
        }
    }

    /// The tiles that the bodies on it need.
    pub fn needed(&self) -> f32 {
        self.needed
    }

    /// How far the flow would carry a body.
    pub fn shift(&self, position: Vec2) -> Vec2 {
        let Some((own, within)) = self.locate(position) else { return Vec2::ZERO };
        let Cell { neighbours, pressure, inwards, .. } = self.cells[own];
        let [east, south, west, north] =
            neighbours.map(|it| pressure - self.cells[it as usize].pressure);
        let flow = Vec2::new(east, south) * within - Vec2::new(west, north) * (1.0 - within);
        // The flow of a thin fringe is slight, however far it has to go.
        if own as f32 > self.needed {
            flow + 0.6 * (inwards - position).normalize_or_zero()
        } else {
            flow
        }
    }

    /// Whether a point is on the ground that the group will fill, or at its rim.
    pub fn holds(&self, position: Vec2) -> bool {
        self.locate(position).is_some_and(|(own, _)| {
            let last = (self.needed as usize).min(self.cells.len() - 1);
            self.cells[own].rank <= self.cells[last].rank + 2.0
        })
    }

    /// The cell under a point, and the point's place in it.
    fn locate(&self, position: Vec2) -> Option<(usize, Vec2)> {
        Some((*self.index.get(&Tile::containing(position))? as usize, position.fract()))
    }
}
