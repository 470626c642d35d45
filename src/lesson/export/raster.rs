//! Fills in egui's triangles, as a graphics card would. Their soft edges are triangles too.

use super::Page;
use egui::{
    Color32, ColorImage, Rect,
    epaint::{ClippedShape, Primitive, Vertex},
};
use glam::{Vec2, Vec4};
use image::RgbaImage;

pub(super) fn fill(shapes: Vec<ClippedShape>, page: &Page) -> RgbaImage {
    let scale = page.context.pixels_per_point();
    let mut picture = RgbaImage::new((page.size.x * scale) as u32, (page.size.y * scale) as u32);
    let whole = Rect::from_min_size(egui::Pos2::ZERO, page.size);
    for clipped in page.context.tessellate(shapes, scale) {
        let Primitive::Mesh(mesh) = clipped.primitive else { continue };
        let (clip, texture) =
            (clipped.clip_rect.intersect(whole) * scale, &page.textures[&mesh.texture_id]);
        for corners in mesh.triangles() {
            let corners = corners.map(|index| mesh.vertices[index as usize]);
            triangle(
                &mut picture,
                clip,
                corners.map(|it| Vertex { pos: it.pos * scale, ..it }),
                texture,
            );
        }
    }
    picture
}

fn channels(colour: Color32) -> Vec4 {
    Vec4::from_array(colour.to_array().map(f32::from))
}

/// Blends over the pixels whose centres it holds. Two that share an edge never both take one.
fn triangle(picture: &mut RgbaImage, clip: Rect, mut corners: [Vertex; 3], texture: &ColorImage) {
    corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
    let [a, b, c] = corners.map(|it| Vec2::new(it.pos.x, it.pos.y));
    let area = (b - a).perp_dot(c - a);
    if area == 0.0 {
        return;
    }
    let size = Vec2::new(texture.width() as f32, texture.height() as f32);
    let (uvs, colours) = (
        corners.map(|it| Vec2::new(it.uv.x, it.uv.y) * size),
        corners.map(|it| channels(it.color)),
    );
    let pixels = |from: f32, to: f32| (from - 0.5).ceil() as u32..(to - 0.5).ceil() as u32;
    for y in pixels(a.y.max(clip.top()), c.y.min(clip.bottom())) {
        let middle = y as f32 + 0.5;
        let across =
            |from: Vec2, to: Vec2| from.x + (to.x - from.x) * (middle - from.y) / (to.y - from.y);
        let (long, short) = (across(a, c), if middle < b.y { across(a, b) } else { across(b, c) });
        for x in pixels(long.min(short).max(clip.left()), long.max(short).min(clip.right())) {
            let offset = Vec2::new(x as f32 + 0.5, middle) - a;
            let (to_b, to_c) = (offset.perp_dot(c - a) / area, (b - a).perp_dot(offset) / area);
            let uv = (uvs[0] + (uvs[1] - uvs[0]) * to_b + (uvs[2] - uvs[0]) * to_c).min(size - 0.5);
            let tint =
                colours[0] + (colours[1] - colours[0]) * to_b + (colours[2] - colours[0]) * to_c;
            let over = channels(texture[(uv.x as usize, uv.y as usize)]) * tint / 255.0;
            let pixel = &mut picture[(x, y)].0;
            let under = Vec4::from_array(pixel.map(f32::from));
            *pixel = (over + under * (1.0 - over.w / 255.0) + 0.5).to_array().map(|it| it as u8);
        }
    }
}
