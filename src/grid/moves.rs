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

static ONWARD: [[u8; 256]; 16] = {
    let mut table = [[0; 256]; 16];
    let mut index = 0;
    while index < 9 * 256 {
        table[index / 256][index % 256] = onward(index as u32 / 256, index as u8);
        index += 1;
    }
    table
};

const fn onward(arrival: u32, moves: u8) -> u8 {
    // Turned so that bit 0 is straight on, bits 1 to 3 are to the right and 7 to 5 to the left.
    let turned = moves.rotate_right(arrival);
    let kept: u8 = match arrival {
        8 => u8::MAX,
        1 | 3 | 5 | 7 => 0b1000_0011,
        // A side that the tile before could not reach diagonally has just opened up.
        _ => {
            let right = if turned & 0b0000_1100 == 0b0000_0100 { 0b0000_0110 } else { 0 };
            let left = if turned & 0b0110_0000 == 0b0100_0000 { 0b1100_0000 } else { 0 };
            1 | right | left
        }
    };
    moves & kept.rotate_left(arrival)
}
