//! The game's whole tiles, as a texture of egui's.

use crate::level::Look;
use egui::{
    Color32, ColorImage, Context, Rect, TextureHandle, TextureId, TextureOptions, pos2, vec2,
};

const SIDE: usize = 16;
/// The orc and the treasure.
const ENDS: [(u32, u32); 2] = [(4, 1), (7, 1)];

/// The pictures of the ground, the start and the goal.
pub struct Sprites {
    texture: TextureHandle,
    sheet: ColorImage,
}

impl Sprites {
    /// Hands the built-in sheet to a context.
    pub fn new(context: &Context) -> Self {
        let sheet = image::load_from_memory(include_bytes!("../../../assets/art/tiles.png"));
        let sheet = sheet.expect("the built-in art is valid").into_rgba8();
        let size = [sheet.width() as usize, sheet.height() as usize];
        let sheet = ColorImage::from_rgba_unmultiplied(size, &sheet);
        Self {
            texture: context.load_texture("tiles", sheet.clone(), TextureOptions::NEAREST),
            sheet,
        }
    }

    /// The sheet.
    pub fn texture(&self) -> TextureId {
        self.texture.id()
    }

    /// Where a look is on it, and its tint: the ground stays behind the search, and obstacles stand out.
    pub fn look(&self, look: Look) -> (Rect, Color32) {
        let light = match look {
            Look::Grass => 104,
            Look::DeepWater => 150,
            Look::Bush => 160,
            Look::Road | Look::Mud | Look::Shallows | Look::Tree => 190,
            Look::Wall | Look::Gate => 205,
        };
        (self.uv(cell(look)), Color32::from_gray(light))
    }

    /// Where the start (0) or the goal (1) is on it.
    pub fn end(&self, end: usize) -> Rect {
        self.uv(ENDS[end])
    }

    /// What a look comes to from afar.
    pub(super) fn mean(&self, look: Look) -> Color32 {
        let (column, row) = cell(look);
        let corner = [column as usize * SIDE, row as usize * SIDE];
        let pixels = self.sheet.region_by_pixels(corner, [SIDE; 2]).pixels;
        let mean = |channel| {
            pixels.iter().map(|it| usize::from(it[channel])).sum::<usize>() / pixels.len()
        };
        Color32::from_rgb(mean(0) as u8, mean(1) as u8, mean(2) as u8) * self.look(look).1
    }

    /// A little inside the cell, so that no pixel comes from the next.
    fn uv(&self, (column, row): (u32, u32)) -> Rect {
        let size = vec2(SIDE as f32, SIDE as f32) / self.texture.size_vec2();
        Rect::from_min_size(pos2(column as f32 * size.x, row as f32 * size.y), size)
            .shrink2(size / 200.0)
    }
}

/// A wall is seen from above.
fn cell(look: Look) -> (u32, u32) {
    if look == Look::Wall { (7, 0) } else { look.cell() }
}
