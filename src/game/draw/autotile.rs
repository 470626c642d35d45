//! Picks the pictures that make terrain join with its neighbours.
//!
//! A picture is centred on the corner where four tiles meet, and its column in the sheet is the
//! mask of those that hold its material. Sixteen pictures then cover every shape.

use super::{Cell, Sheet};
use crate::{
    grid::Tile,
    level::{Colour, Level, Look, Terrain},
};

const COLUMNS: u32 = 16;
const ALL_FOUR: u32 = 15;
/// The frames in an animation of water.
pub(super) const WATER_FRAMES: u32 = 4;

/// What is drawn over the grass, lowest first. Each has three rows of the sheet: two of edges and
/// one of fills. Deep water lies on shallows, which give it a shore.
const MATERIALS: [&[Look]; 5] = [
    &[Look::Mud],
    &[Look::Road],
    &[Look::Shallows, Look::DeepWater],
    &[Look::DeepWater],
    &[Look::Wall],
];

/// One picture of the terrain sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub index: u32,
    /// Whether it is the first frame of an animation.
    pub ripples: bool,
    pub colour: Option<Colour>,
}

impl Piece {
    /// The plain fill of its material.
    pub fn fill(self) -> Cell {
        Cell(Sheet::Terrain, 0, (self.index / COLUMNS).next_multiple_of(3))
    }
}

/// The pictures on the top left corner of `corner`, lowest first, less those hidden by a fill.
pub(super) fn pieces(level: &Level, corner: Tile) -> impl Iterator<Item = Piece> {
    let (right, bottom) = (level.grid().width() as i32 - 1, level.grid().height() as i32 - 1);
    let around = [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|(dx, dy)| {
        let tile = Tile::new((corner.x + dx).clamp(0, right), (corner.y + dy).clamp(0, bottom));
        let kind = level.legend().terrain(level.terrain(tile).unwrap_or(Terrain::Grass));
        // Grass has no edges of its own, so in another colour it borrows the mud's.
        let is_dyed_grass = kind.look == Look::Grass && kind.colour.is_some();
        (if is_dyed_grass { Look::Mud } else { kind.look }, kind.colour)
    });
    // A material in another colour lies over the plain one, so that no grass shows between them.
    let mut masks = Vec::new();
    for (material, looks) in (0_u32..).zip(MATERIALS) {
        let mut colours =
            Vec::from_iter(around.iter().filter(|it| looks.contains(&it.0)).map(|it| it.1));
        colours.sort_unstable();
        colours.dedup();
        masks.extend(colours.into_iter().map(|colour| {
            let holds = |&(look, own): &(Look, _)| {
                looks.contains(&look) && (colour.is_none() || own == colour)
            };
            let mask: u32 =
                (0..).zip(&around).map(|(bit, tile)| u32::from(holds(tile)) << bit).sum();
            (material, mask, colour)
        }));
    }
    let luck = scatter(corner);
    // The first eight fills are plain, and the rest have details.
    let fill = luck % 8 + if luck / 8 % 100 < 13 { 8 } else { 0 };
    let lowest = masks.iter().rposition(|&(_, mask, _)| mask == ALL_FOUR);

    let grass = lowest.is_none().then_some(Piece { index: fill, ripples: false, colour: None });
    let layers = masks.into_iter().skip(lowest.unwrap_or(0));
    grass.into_iter().chain(layers.map(move |(material, mask, colour)| {
        let ripples = mask == ALL_FOUR && MATERIALS[material as usize].contains(&Look::DeepWater);
        let (row, column) = match mask {
            ALL_FOUR if ripples => (2, (luck % 7).saturating_sub(3) * WATER_FRAMES),
            ALL_FOUR => (2, fill),
            _ => (luck % 2, mask),
        };
        Piece { index: (1 + 3 * material + row) * COLUMNS + column, ripples, colour }
    }))
}

/// A number that looks random but is always the same for a tile.
pub(super) fn scatter(tile: Tile) -> u32 {
    fastrand::Rng::with_seed(((tile.x as u64) << 32) ^ tile.y as u64).u32(..)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(map: &str, corner: Tile) -> Vec<(u32, u32)> {
        let level =
            Level::from_bytes("a.toml", format!("map = '''\n{map}\n'''").as_bytes()).unwrap();
        // The material's number, with grass as 0, and the column.
        let cell = |piece: Piece| ((piece.index / COLUMNS).div_ceil(3), piece.index % COLUMNS);
        pieces(&level, corner).map(cell).collect()
    }

    #[test]
    fn a_corner_stacks_the_masks_of_its_four_tiles_over_grass() {
        assert_eq!(cells("#=\nW#", Tile::new(1, 1))[1..], [(2, 2), (3, 4), (4, 4), (5, 9)]);
    }

    #[test]
    fn a_fill_hides_what_is_under_it_and_the_edge_repeats_the_nearest_tile() {
        let materials: Vec<u32> = cells("W.", Tile::new(0, 0)).iter().map(|cell| cell.0).collect();
        assert_eq!(materials, [4]);
    }
}
