//! The canonical order of moves (Sturtevant and Rabin): of equally short ways, a search needs only
//! the one that takes its diagonal steps first.

use super::Tile;

/// The move from one tile towards another, diagonal unless they share a row or column, or 8 if
/// they are the same.
#[inline(always)]
pub(crate) fn move_towards(from: Tile, to: Tile) -> usize {
    move_along((to.x - from.x).signum(), (to.y - from.y).signum())
}

/// The number of a move among the [`MOVES`](super::MOVES), or 8 for standing still.
#[inline(always)]
pub(super) fn move_along(dx: i32, dy: i32) -> usize {
    // One hexadecimal digit for each tile of a 3×3 square, from the top left.
    (0x1_2308_4765_u64 >> (4 * (3 * dy + dx + 4)) & 15) as usize
}

/// Where the canonical way between two tiles turns from diagonal to straight.
#[inline(always)]
pub(crate) fn bend(from: Tile, to: Tile) -> Tile {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let steps = dx.abs().min(dy.abs());
    Tile::new(from.x + steps * dx.signum(), from.y + steps * dy.signum())
}

/// Of the `moves` allowed from a tile, those by which a canonical way that came by the move
/// `arrival` goes on, where all ground costs the same.
#[inline(always)]
pub(crate) fn onward_moves(arrival: usize, moves: u8) -> u8 {
    ONWARD[arrival & 15][usize::from(moves)]
}

/// The moves that may be worth trying beyond the [`onward_moves`], because the neighbours in the
/// mask `unlike` have another cost than the tile itself.
#[inline(always)]
pub(super) fn moves_for_terrain(arrival: usize, unlike: u8) -> u8 {
    FOR_TERRAIN[arrival & 15][usize::from(unlike)]
}

/// Tabulates a rule for each arrival and mask. The rule sees and gives masks turned so that bit 0
/// is straight on, bits 1 to 3 are to the right, bit 4 is back and bits 7 to 5 are to the left.
macro_rules! table {
    ($rule:ident) => {{
        let mut table = [[0; 256]; 16];
        let mut index = 0;
        while index < 9 * 256 {
            let (arrival, mask) = (index as u32 / 256, index as u8);
            let turned = $rule(arrival, mask.rotate_right(arrival));
            table[index / 256][index % 256] = turned.rotate_left(arrival);
            index += 1;
        }
        table
    }};
}

static ONWARD: [[u8; 256]; 16] = table!(onward);
static FOR_TERRAIN: [[u8; 256]; 16] = table!(for_terrain);

const fn onward(arrival: u32, moves: u8) -> u8 {
    moves
        & match arrival {
            8 => u8::MAX,
            1 | 3 | 5 | 7 => 0b1000_0011,
            // A side that the tile before could not reach diagonally has just opened up.
            _ => {
                1 | if_any(!moves, 0b0000_1000, 0b0000_0110)
                    | if_any(!moves, 0b0010_0000, 0b1100_0000)
            }
        }
}

/// A turn can be left out only if the tiles of the way that rivals it cost the same as this one.
/// Turning further back than a right angle never pays, whatever the costs.
const fn for_terrain(arrival: u32, unlike: u8) -> u8 {
    match arrival {
        1 | 3 | 5 | 7 => {
            if_any(unlike, 0b0000_1000, 0b0000_0100) | if_any(unlike, 0b0010_0000, 0b0100_0000)
        }
        _ => {
            let right = if_any(unlike, 0b0001_0100, 0b0000_0110) | unlike & 0b0000_0010;
            let left = if_any(unlike, 0b0101_0000, 0b1100_0000) | unlike & 0b1000_0000;
            right | left
        }
    }
}

const fn if_any(mask: u8, bits: u8, then: u8) -> u8 {
    if mask & bits != 0 { then } else { 0 }
}
