//! Pixels. While a map is being drawn, their colours are premultiplied by their alpha.

use glam::{UVec2, Vec2};

pub(super) type Pixel = [u8; 4];

/// A rectangle of pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    pub(super) size: UVec2,
    pub(super) pixels: Vec<Pixel>,
}

impl Picture {
    /// A picture from red, green, blue and alpha bytes, row by row. A part row is dropped.
    pub fn from_rgba(width: u32, bytes: &[u8]) -> Self {
        let pixels = bytes.as_chunks().0.to_vec();
        let height = (pixels.len() as u32).checked_div(width).unwrap_or_default();
        Self { size: UVec2::new(width, height), pixels }
    }

    /// Its width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Its red, green, blue and alpha bytes, row by row.
    pub fn into_rgba(self) -> Vec<u8> {
        self.pixels.into_flattened()
    }

    pub(super) fn clear(size: UVec2) -> Self {
        Self { size, pixels: vec![[0; 4]; size.element_product() as usize] }
    }

    fn from_fn(size: UVec2, pixel: impl Fn(UVec2) -> Pixel) -> Self {
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        Self { size, pixels: places.map(pixel).collect() }
    }

    #[inline]
    fn get(&self, place: UVec2) -> Pixel {
        self.pixels[(place.y * self.size.x + place.x) as usize]
    }

    /// The pixel at a point of the unit square; clear outside it.
    #[inline]
    pub(super) fn sample(&self, point: Vec2) -> Pixel {
        let place = (point * self.size.as_vec2()).as_uvec2();
        let inside = point.min_element() >= 0.0 && place.cmplt(self.size).all();
        if inside { self.get(place) } else { [0; 4] }
    }

    /// A premultiplied copy of as much of a rectangle as the picture has.
    pub(super) fn cut(&self, corner: UVec2, size: UVec2, clear: Option<[u8; 3]>) -> Option<Self> {
        let size = size.min(self.size.saturating_sub(corner));
        let pixel = |place| match self.get(corner + place) {
            [r, g, b, _] if Some([r, g, b]) == clear => [0; 4],
            [r, g, b, a] => [times(r, a), times(g, a), times(b, a), a],
        };
        (size.min_element() > 0).then(|| Self::from_fn(size, pixel))
    }

    /// A copy of half the size, unless it is one pixel.
    pub(super) fn halved(&self) -> Option<Self> {
        let mean = |place: UVec2| {
            let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]
                .map(|step| self.get((place * 2 + step).min(self.size - 1)));
            let sum = |channel| four.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>();
            std::array::from_fn(|channel: usize| ((sum(channel) + 2) / 4) as u8)
        };
        (self.size != UVec2::ONE).then(|| Self::from_fn((self.size + 1) / 2, mean))
    }

    pub(super) fn unmultiplied(mut self) -> Self {
        for [colour @ .., alpha] in &mut self.pixels {
            if let alpha @ 1..255 = u32::from(*alpha) {
                *colour = colour.map(|c| ((u32::from(c) * 255 + alpha / 2) / alpha).min(255) as u8);
            }
        }
        self
    }
}

#[inline]
pub(super) fn blend(under: &mut Pixel, over: Pixel) {
    match over[3] {
        0 => {}
        255 => *under = over,
        alpha => *under = std::array::from_fn(|c| over[c].saturating_add(times(under[c], !alpha))),
    }
}

#[inline]
fn times(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 127) / 255) as u8
}
