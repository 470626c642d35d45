//! Pictures of a lesson, made with no display: a step as SVG or PNG, and the whole run as a GIF.
//!
//! `page` lays the lesson out as egui's shapes. `svg` writes those out, and `raster` fills them in.

mod animation;
mod page;
mod raster;
mod svg;

use super::Lesson;
use image::{ImageFormat, RgbaImage};
use page::Page;
use std::{io, path::Path};

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One step, in lines and text.
    Svg,
    /// One step, at two pixels to a point.
    Png,
    /// The whole run.
    Gif,
}

impl Format {
    /// The one that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        let own = path.extension()?;
        [Self::Svg, Self::Png, Self::Gif]
            .into_iter()
            .find(|it| own.eq_ignore_ascii_case(it.extension()))
    }

    /// What such a file's name ends in.
    pub fn extension(self) -> &'static str {
        ["svg", "png", "gif"][self as usize]
    }
}

impl Lesson {
    /// The file of a picture of its step or, if it has none, of its last.
    pub async fn export(&self, format: Format) -> io::Result<Vec<u8>> {
        let mut page = Page::new(self, if format == Format::Png { 2.0 } else { 1.0 }).await;
        let step = self.step.unwrap_or(usize::MAX);
        match format {
            Format::Svg => svg::write(&page.draw(step), &page).map(String::into_bytes),
            Format::Png => png(&raster::fill(page.draw(step), &page)),
            Format::Gif => animation::write(&mut page).await.map_err(io::Error::other),
        }
    }
}

fn png(picture: &RgbaImage) -> io::Result<Vec<u8>> {
    let mut file = io::Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png).map_err(io::Error::other)?;
    Ok(file.into_inner())
}
