//! Reads a picture of a maze: a tile for each pixel, or for each square of an enlarged one.

use super::map::Map;
use crate::{
    grid::Grid,
    level::{LevelError, formats::READABLE},
};
use glam::{IVec2, UVec2};
use image::{ImageReader, Rgba};
use std::{io::Cursor, path::Path};

const COLOURS: [&str; 9] =
    ["black", "blue", "green", "cyan", "red", "magenta", "yellow", "white", "grey"];
const GREY: u8 = 8;
/// A picture is not shrunk to fewer tiles a side than this.
const LEAST_SIDE: usize = 5;

pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Map, LevelError> {
    let damaged = |error: image::ImageError| {
        LevelError::new(path, format_args!("the picture can't be read: {error}"))
            .with_fix("save it again as PNG")
    };
    let reader = || Ok(ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes)?));
    let (width, height) = reader().and_then(ImageReader::into_dimensions).map_err(damaged)?;
    Grid::check_size(width.into(), height.into())
        .map_err(|error| LevelError::new(path, error).with_fix("shrink the picture"))?;
    let image = reader().and_then(ImageReader::decode).map_err(damaged)?.into_rgba8();
    let murky = image.pixels().filter(|&&pixel| is_murky(pixel)).count();
    if murky * 4 > image.pixels().len() {
        return Err(LevelError::new(
            path,
            "this is a picture, but no black-and-white one of a maze",
        )
        .with_fix(format_args!("if it is a tileset, open the map that uses it; {READABLE}")));
    }
    let pixels = Vec::from_iter(image.pixels().map(|&pixel| colour(pixel)));
    drop(image);

    let (width, height) = (width as usize, height as usize);
    let side = Some(square_side(&pixels, width))
        .filter(|side| width.min(height) / side >= LEAST_SIDE)
        .unwrap_or(1);
    let (mut names, mut numbers) = (Vec::new(), [0; COLOURS.len()]);
    let mut number = |&colour: &u8| {
        if numbers[usize::from(colour)] == 0 {
            names.push(COLOURS[usize::from(colour)].into());
            numbers[usize::from(colour)] = names.len() as u32;
        }
        numbers[usize::from(colour)]
    };
    let rows = pixels.chunks(width).step_by(side);
    let cells = rows.flat_map(|row| row.iter().step_by(side)).map(&mut number).collect();
    let size: IVec2 = (UVec2::new(width as u32, height as u32) / side as u32).as_ivec2();
    Ok(Map::of_symbols(size, cells, names))
}

fn spread(Rgba([r, g, b, _]): Rgba<u8>) -> (u8, u8) {
    (r.min(g).min(b), r.max(g).max(b))
}

/// Whether it is neither dark, light nor a strong colour, as most of a photograph or of art is.
fn is_murky(pixel: Rgba<u8>) -> bool {
    let (least, most) = spread(pixel);
    pixel[3] >= 128 && most > 80 && least < 170 && (16..150).contains(&(most - least))
}

/// Its place in [`COLOURS`]. What is clear is white.
fn colour(pixel: Rgba<u8>) -> u8 {
    let (least, most) = spread(pixel);
    let middle = least.midpoint(most);
    match (pixel[3], most - least) {
        (..128, _) => 7,
        (_, 100..) => {
            pixel.0[..3].iter().fold(0, |bits, &channel| bits << 1 | u8::from(channel > middle))
        }
        _ if middle < 128 => 0,
        _ if middle < 160 => GREY,
        _ => 7,
    }
}

/// The side of the largest squares that the picture is made of.
fn square_side(pixels: &[u8], width: usize) -> usize {
    let common = |mut a: usize, mut b: usize| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    let (mut side, mut above) = (common(width, pixels.len() / width), &pixels[..0]);
    for (y, row) in pixels.chunks(width).enumerate() {
        if side > 1 && row != above {
            side = (1..width).filter(|&x| row[x] != row[x - 1]).fold(common(side, y), common);
        }
        above = row;
    }
    side
}
