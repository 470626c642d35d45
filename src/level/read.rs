//! Reads a level file.

use super::{Costs, Level, Marker, MarkerKind, Terrain};
use crate::grid::Tile;
use std::path::{Path, PathBuf};

/// What is wrong with a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct LevelError {
    file: PathBuf,
    cause: String,
}

#[derive(serde::Deserialize)]
struct Document {
    name: Option<String>,
    hint: Option<String>,
    map: String,
}

impl Level {
    /// Reads a level file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        let path = path.as_ref();
        let bytes = std::fs::read(path)
            .map_err(|error| LevelError { file: path.into(), cause: error.to_string() })?;
        Self::from_bytes(path, &bytes)
    }

    /// Reads a level from the contents of the file at `path`, whose extension gives the format.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, LevelError> {
        let path = path.as_ref();
        let fail = |cause: String| LevelError { file: path.into(), cause };
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let moving_ai = path.extension().is_some_and(|extension| extension == "map");
        let document = match moving_ai {
            true => {
                let rows = text.lines().skip(4).collect::<Vec<_>>().join("\n");
                let map = rows.replace(['G', 'S'], ".").replace(['@', 'O'], "#");
                Document { name: None, hint: None, map }
            }
            false => toml::from_str(&text).map_err(|error| fail(error.to_string()))?,
        };
        let width = document.map.lines().next().map_or(0, str::len);
        let (mut terrain, mut markers) = (Vec::new(), Vec::new());
        for (y, row) in (0..).zip(document.map.lines()) {
            if row.len() != width {
                return Err(fail(format!("row {y} is not {width} tiles long")));
            }
            for (x, symbol) in (0..).zip(row.chars()) {
                let mut mark = |kind| {
                    markers.push(Marker { kind, tile: Tile::new(x, y) });
                    Terrain::Grass
                };
                terrain.push(match symbol {
                    '.' => Terrain::Grass,
                    '=' => Terrain::Road,
                    ',' => Terrain::Mud,
                    '~' => Terrain::Shallows,
                    '#' => Terrain::Wall,
                    'T' => Terrain::Tree,
                    'W' => Terrain::DeepWater,
                    'P' => mark(MarkerKind::Player),
                    'E' => mark(MarkerKind::Enemy),
                    'O' => mark(MarkerKind::Ogre),
                    '*' => mark(MarkerKind::Treasure),
                    _ => return Err(fail(format!("unknown symbol `{symbol}`"))),
                });
            }
        }
        let level = Self::from_terrain(width as u32, terrain, Costs::default(), markers);
        let mut level = level.map_err(|error| fail(error.to_string()))?;
        (level.name, level.hint) = (document.name, document.hint);
        Ok(level)
    }
}
