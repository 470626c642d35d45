//! Turns a flow field's eight directions into a heading.

use super::Size;
use crate::{
    grid::{Grid, MOVES},
    search::{FlowField, Ground},
};
use glam::{BVec2, Vec2};
use std::f32::consts::FRAC_1_SQRT_2 as H;

/// The [`MOVES`] at unit length.
const HEADINGS: [Vec2; 8] = [
    Vec2::X,
    Vec2::new(H, H),
    Vec2::Y,
    Vec2::new(-H, H),
    Vec2::NEG_X,
    Vec2::new(-H, -H),
    Vec2::NEG_Y,
    Vec2::new(H, -H),
];

/// Where a flow field carries a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FieldHeading {
    /// The way to go, at unit length, or zero at the field's end.
    pub heading: Vec2,
    /// The cost of the rest of the way.
    pub remaining: f32,
    /// Whether the way ends short of the target.
    pub cut_off: bool,
    /// Whether the body stands on the last tile of the way.
    pub is_at_end: bool,
}

impl FieldHeading {
    /// Reads the field under a body, or `None` where the field doesn't reach.
    #[inline(always)]
    pub fn at(field: &FlowField, grid: &Grid, size: Size, position: Vec2) -> Option<Self> {
        let block = size.block_at(grid, position);
        let flow = field.at(block)?;
        let to_target = size.centre(field.target()) - position;
        let first = flow.moves.trailing_zeros() as usize & 7;
        let last = flow.moves.checked_ilog2().unwrap_or(0) as usize;
        let (a, b) = (HEADINGS[first], HEADINGS[last]);

        let aim = if flow.moves == 0 {
            Some(size.centre(block) - position)
                .filter(|way| way.length_squared() > 0.04)
                .unwrap_or_default()
        } else if flow.ground == Ground::Open && a.dot(b) > 0.5 {
            // Any heading between two cheapest moves is as good. Preferring the straight line keeps a
            // horde from filing into eight spokes.
            let spread = if first == last { 0.96 } else { 0.85 }; // cos² of 11° and of 22.5°
            let (between, along) = (a + b, (a + b).dot(to_target));
            let is_between = along * along.abs()
                > spread * between.length_squared() * to_target.length_squared();
            Vec2::select(BVec2::splat(is_between), to_target, between)
        } else {
            // Judged from the tile, or a body between two equal ways would turn to each in turn.
            let bearing = size.centre(field.target()) - size.centre(block);
            let (dx, dy) = MOVES[if a.dot(bearing) >= b.dot(bearing) { first } else { last }];
            let step = Vec2::new(dx as f32, dy as f32);
            // A diagonal keeps off the tiles beside it only if it passes just through their corner.
            let is_exact = flow.ground == Ground::Uneven && dx != 0 && dy != 0;
            size.centre(block) + step * if is_exact { 0.52 } else { 1.0 } - position
        };
        let heading = aim * aim.length().max(1e-6).recip();
        let remaining = flow.cost - (position - size.centre(block)).dot(heading);
        Some(Self { heading, remaining, cut_off: flow.cut_off, is_at_end: flow.moves == 0 })
    }
}
