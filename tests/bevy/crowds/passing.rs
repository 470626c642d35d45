//! Armies that meet head on.

use super::scene::{block, film, walled};

/// Bodies may overlap by more than `most_overlap` for `lapse` seconds in all.
fn cross(has_wall: bool, seconds: u32, most_overlap: f32, lapse: f32) {
    let mut world = walled(80, 40, |x, y| has_wall && x == 40 && !(19..22).contains(&y));
    let (west, east) = (block(&mut world, (5, 10), 15, 300), block(&mut world, (60, 10), 15, 300));
    west.iter().for_each(|&agent| world.send(agent, 68, 20));
    east.iter().for_each(|&agent| world.send(agent, 11, 20));
    let footage = film(&mut world, &[west, east].concat(), seconds);
    let through = footage.seconds_until(|body, at| (body < 300) == (at.x > 40.0));
    let frames = footage.frames.iter().step_by(4);
    let too_deep = frames.filter(|frame| footage.overlap(frame) >= most_overlap).count();
    let too_deep = 4.0 * (too_deep as u32 * seconds) as f32 / footage.frames.len() as f32;
    assert!(through.is_some() && too_deep <= lapse, "{through:?}, {too_deep}");
}

#[test]
fn armies_cross_in_the_open_with_little_overlap() {
    cross(false, 28, 0.25, 0.0);
}

#[test]
fn armies_take_turns_at_a_gap() {
    // The gap and the queues before it leave no room to pass. One that is pinned at a corner of the
    // gap is squeezed past, or it would stop both armies.
    cross(true, 90, 0.34, 1.5);
}
