//! How a map's cells and pixels lie when it is seen from above.

use super::element::Element;
use crate::{
    grid::Grid,
    level::{LevelError, art::Block, import::map::MAX_TILE_SIDE},
};
use glam::{Affine2, IVec2, Mat2, UVec2, Vec2};

pub(super) struct Projection {
    /// The level's size, and its tiles' in pixels.
    pub size: IVec2,
    pub tile_size: Vec2,
    /// From the coordinates of the map's objects to the level's pixels.
    pub to_level: Affine2,
    pub view: View,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Above,
    Isometric,
    /// Isometric, with every other row or column shifted by half a tile.
    Staggered {
        axis: usize,
        shifts_odd: bool,
        cell: Vec2,
    },
}

/// The size of the map's tiles or of a tileset's. `menu` is where Tiled sets it.
pub(super) fn tile_size(element: &Element, menu: &str) -> Result<UVec2, LevelError> {
    let side = |attribute, side| match element.number(attribute)? {
        pixels @ 1..=MAX_TILE_SIDE => Ok(pixels),
        pixels => Err(element
            .error_in(
                attribute,
                format_args!("the tile {side} is {pixels}, but must be 1 to {MAX_TILE_SIDE}"),
            )
            .with_fix(format_args!("correct `{attribute}`, or set it in Tiled under {menu}"))),
    };
    Ok(UVec2::new(side("tilewidth", "width")?, side("tileheight", "height")?))
}

impl View {
    pub fn of(map: &Element, cell: Vec2) -> Result<Self, LevelError> {
        match map.get("orientation").unwrap_or("orthogonal") {
            "orthogonal" => Ok(Self::Above),
            "isometric" => Ok(Self::Isometric),
            "staggered" => {
                let (axis, shifts_odd) = (
                    usize::from(map.get("staggeraxis") != Some("x")),
                    map.get("staggerindex") != Some("even"),
                );
                Ok(Self::Staggered { axis, shifts_odd, cell })
            }
            other => Err(map
                .error_in(
                    "orientation",
                    format_args!("the map is {other}, and our tiles are square"),
                )
                .with_fix("orthogonal, isometric and staggered maps can be played")),
        }
    }

    /// The middle of a staggered map's cell, in the coordinates of its objects.
    fn centre(self, tile: IVec2) -> Vec2 {
        let Self::Staggered { axis, shifts_odd, cell } = self else { return Vec2::ZERO };
        let mut halves = 2 * tile + 1;
        halves[axis] = tile[axis] + 1;
        halves[1 - axis] += i32::from((tile[axis] & 1 == 1) == shifts_odd);
        halves.as_vec2() * cell / 2.0
    }
}

impl Projection {
    /// `corner` and `size` are those of the map's cells, as Tiled counts them.
    pub fn new(
        map: &Element,
        view: View,
        cell: Vec2,
        corner: IVec2,
        size: IVec2,
    ) -> Result<Self, LevelError> {
        // An isometric map's objects are measured in tile heights along both of its axes.
        let tile_size = if view == View::Above { cell } else { Vec2::splat(cell.y) };
        if !matches!(view, View::Staggered { .. }) {
            return Ok(Self {
                size,
                tile_size,
                to_level: Affine2::from_translation(-corner.as_vec2() * tile_size),
                view,
            });
        }
        // Turned by 45°, its diamonds are squares, and the map itself is a diamond.
        let turn = Mat2::from_cols(Vec2::new(1.0, -1.0) / cell.x, Vec2::ONE / cell.y);
        let near_ends = |side: i32| [0, 1.min(side - 1), 0.max(side - 2), side - 1];
        let ends = near_ends(size.x)
            .into_iter()
            .flat_map(|x| near_ends(size.y).map(|y| corner + IVec2::new(x, y)));
        let ends = ends.map(|tile| turn * view.centre(tile));
        let (low, high) =
            (ends.clone().fold(Vec2::MAX, Vec2::min), ends.fold(Vec2::MIN, Vec2::max));
        let size = (high - low).round().as_ivec2() + 1;
        Grid::check_size(size.x as u64, size.y as u64)
            .map_err(|error| map.error(format_args!("seen from above, {error}")))?;
        let to_level =
            Affine2::from_scale(tile_size) * Affine2::from_mat2_translation(turn, 0.5 - low);
        Ok(Self { size, tile_size, to_level, view })
    }

    /// Where a layer's cells start in the level, and those cells as they lie there.
    pub fn lay(&self, block: Block) -> (Vec2, Block) {
        if !matches!(self.view, View::Staggered { .. }) {
            let origin = self.to_level.transform_point2(block.corner.as_vec2() * self.tile_size);
            return (origin, Block { corner: IVec2::ZERO, ..block });
        }
        let mut cells = vec![0; self.size.element_product() as usize];
        for (tile, cell) in block.filled() {
            let place = (self.to_level.transform_point2(self.view.centre(tile)) / self.tile_size)
                .as_ivec2();
            if place.cmpge(IVec2::ZERO).all() && place.cmplt(self.size).all() {
                cells[(place.y * self.size.x + place.x) as usize] = cell;
            }
        }
        (Vec2::ZERO, Block { corner: IVec2::ZERO, size: self.size, cells })
    }

    /// Which of the level's tiles are among these cells, unless all are.
    pub fn outline(&self, corner: IVec2, size: IVec2) -> Option<Vec<bool>> {
        matches!(self.view, View::Staggered { .. }).then(|| {
            let (_, block) =
                self.lay(Block { corner, size, cells: vec![1; size.element_product() as usize] });
            block.cells.iter().map(|&cell| cell != 0).collect()
        })
    }
}
