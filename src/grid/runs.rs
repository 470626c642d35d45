//! A grid's form for serde: runs of equal tiles in reading order.

use super::{Grid, Tile};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// The value of each tile of a rectangle.
#[derive(Serialize, Deserialize)]
pub(crate) struct Runs<T> {
    width: u32,
    height: u32,
    runs: Vec<(u32, T)>,
}

impl<T: Copy + PartialEq> Runs<T> {
    pub fn of(grid: &Grid, value: impl Fn(Tile) -> T) -> Self {
        let mut runs: Vec<(u32, T)> = Vec::new();
        for value in grid.tiles().map(value) {
            match runs.last_mut() {
                Some((length, last)) if *last == value => *length += 1,
                _ => runs.push((1, value)),
            }
        }
        Self { width: grid.width(), height: grid.height(), runs }
    }

    /// A grid whose costs `cost` takes from the values.
    pub fn grid<E: Error>(&self, cost: impl Fn(T) -> Option<f32>) -> Result<Grid, E> {
        let (width, height) = (self.width, self.height);
        let count: u64 = self.runs.iter().map(|run| u64::from(run.0)).sum();
        if count != u64::from(width) * u64::from(height) {
            return Err(E::custom(format!("a grid of {width}×{height} can't have {count} tiles")));
        }
        let mut values = self.values();
        Grid::from_fn(width, height, |_| values.next().and_then(&cost)).map_err(E::custom)
    }

    pub fn values(&self) -> impl Iterator<Item = T> {
        self.runs.iter().flat_map(|&(length, value)| std::iter::repeat_n(value, length as usize))
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Runs::of(self, |tile| self.cost(tile).unwrap_or(super::BLOCKED)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Runs::<f32>::deserialize(deserializer)?
            .grid(|cost| (cost != super::BLOCKED).then_some(cost))
    }
}
