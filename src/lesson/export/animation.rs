//! Writes a whole run as a GIF. A frame holds only what has changed, in one palette for all.

use super::{Page, raster::fill};
use crate::work::pause;
use color_quant::NeuQuant;
use gif::{Encoder, EncodingError, Frame, Repeat};
use image::RgbaImage;
use std::collections::HashMap;

/// A longer search skips steps.
const MOST_FRAMES: usize = 100;
/// In hundredths of a second: about how long it plays, and how long it rests at the end.
const RUNNING_TIME: usize = 800;
const REST: u16 = 300;
/// The index of the pixels that stay as they were.
const UNCHANGED: u8 = 255;

pub(super) async fn write(page: &mut Page<'_>) -> Result<Vec<u8>, EncodingError> {
    let last = page.last_step();
    let frames = last.min(MOST_FRAMES - 1);
    let mut picture = |step| fill(page.draw(step), page);
    let samples = [last / 3, last].map(&mut picture);
    let palette = NeuQuant::new(3, UNCHANGED.into(), &samples.each_ref().map(|it| &**it).concat());
    let (width, height) = (samples[0].width() as u16, samples[0].height() as u16);
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
    encoder.set_repeat(Repeat::Infinite)?;

    let (mut before, mut indices) = (RgbaImage::new(width.into(), height.into()), HashMap::new());
    for frame in 0..=frames {
        pause().await;
        let now = picture((frame as u64 * last as u64 / frames.max(1) as u64) as usize);
        let pixels = now.pixels().zip(before.pixels()).map(|(new, old)| match new == old {
            true => UNCHANGED,
            false => *indices.entry(new.0).or_insert_with(|| palette.index_of(&new.0) as u8),
        });
        let delay = if frame == frames { REST } else { (RUNNING_TIME / frames).min(80) as u16 };
        let pixels =
            Frame::from_indexed_pixels(width, height, Vec::from_iter(pixels), Some(UNCHANGED));
        encoder.write_frame(&Frame { delay, ..pixels })?;
        before = now;
    }
    encoder.into_inner()
}
