//! What a scenario holds.

use crate::grid::{Grid, GridError, Tile};
use std::{path::PathBuf, sync::Arc};

/// A map and the problems that a `.scen` file sets on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// Where the map, or the file of its patches, was found.
    pub map: PathBuf,
    /// The map's tiles, as the first problem finds them.
    pub grid: Grid,
    /// The problems, in the file's order.
    pub problems: Vec<Problem>,
}

/// One query of a scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What to lay on the map first, in this order. The patches stay for later problems.
    pub patches: Vec<Patch>,
    /// The start, which is on the map.
    pub from: Tile,
    /// The goal, which is on the map.
    pub to: Tile,
    /// The cost of the cheapest route, rounded. For no route, version 1 gives 0 and version 2 -1.
    pub cost: f64,
}

impl Problem {
    /// Whether a route's cost, or the lack of a route, agrees with the file. Files round their
    /// costs, some to two decimals and some to seven digits.
    pub fn is_solved_by(&self, cost: Option<f64>) -> bool {
        match cost {
            Some(cost) => (cost - self.cost).abs() <= 0.02_f64.max(self.cost * 1e-6),
            None => self.cost <= 0.0,
        }
    }
}

/// A rectangle of open and blocked tiles, and its place on the map.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub(super) corner: Tile,
    pub(super) width: usize,
    /// Row by row, and shared by every place where it is laid.
    pub(super) open: Arc<[bool]>,
}

impl Patch {
    /// Replaces the tiles under it. Only a grid smaller than its scenario's gives an error.
    pub fn lay_on(&self, grid: &mut Grid) -> Result<(), GridError> {
        for (y, row) in (self.corner.y..).zip(self.open.chunks(self.width)) {
            for (x, is_open) in (self.corner.x..).zip(row) {
                grid.set(Tile::new(x, y), is_open.then_some(1.0))?;
            }
        }
        Ok(())
    }
}
