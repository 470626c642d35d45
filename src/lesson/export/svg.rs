//! Writes egui's shapes as SVG. Text stays text, and each piece of art is embedded once.

use super::Page;
use base64::{Engine, engine::general_purpose::STANDARD};
use egui::{
    Color32, Mesh, Pos2, Rect, Shape, Stroke, StrokeKind, TextureId,
    epaint::{ClippedShape, ColorMode, TextShape},
};
use image::RgbaImage;
use std::{fmt::Write, io};

/// A part of a texture, as its first pixel and its size, and its tint.
type Piece = (TextureId, [usize; 2], [usize; 2], Color32);

struct Writer<'a> {
    page: &'a Page<'a>,
    text: String,
    pieces: Vec<Piece>,
}

pub(super) fn write(shapes: &[ClippedShape], page: &Page) -> io::Result<String> {
    let (width, height) = (page.size.x, page.size.y);
    let mut writer = Writer { page, text: String::new(), pieces: Vec::new() };
    for (number, alike) in shapes.chunk_by(|a, b| a.clip_rect == b.clip_rect).enumerate() {
        let clip = place(alike[0].clip_rect);
        writer.line(format_args!(
            r#"<clipPath id="c{number}"><rect {clip}/></clipPath><g clip-path="url(#c{number})">"#
        ));
        alike.iter().for_each(|clipped| writer.shape(&clipped.shape));
        writer.line(format_args!("</g>"));
    }
    let pieces =
        writer.pieces.iter().enumerate().map(|(number, piece)| symbol(page, number, piece));
    let pieces: String = pieces.collect::<io::Result<_>>()?;
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Ubuntu, Helvetica, Arial, sans-serif\" stroke-linejoin=\"round\">\n\
         <defs>\n{pieces}</defs>\n{}</svg>\n",
        writer.text
    ))
}

fn symbol(
    page: &Page,
    number: usize,
    &(texture, corner, size, tint): &Piece,
) -> io::Result<String> {
    let (pixels, [width, height]) =
        (page.textures[&texture].region_by_pixels(corner, size).pixels, size);
    let bytes = pixels.into_iter().flat_map(|pixel| (pixel * tint).to_srgba_unmultiplied());
    let picture = RgbaImage::from_vec(width as u32, height as u32, bytes.collect());
    let data = STANDARD.encode(super::png(&picture.expect("it has that many pixels"))?);
    Ok(format!(
        "<symbol id=\"p{number}\" viewBox=\"0 0 {width} {height}\" preserveAspectRatio=\"none\">\
         <image width=\"{width}\" height=\"{height}\" image-rendering=\"optimizeSpeed\" \
         style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{data}\"/></symbol>\n"
    ))
}

impl Writer<'_> {
    fn line(&mut self, line: std::fmt::Arguments) {
        _ = writeln!(self.text, "{line}");
    }

    fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Circle(it) => {
                let (Pos2 { x, y }, paints) = (it.center, paints(it.fill, it.stroke));
                let radius = it.radius + it.stroke.width / 2.0;
                self.line(format_args!(
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {paints}/>"#
                ));
            }
            Shape::Rect(it) => {
                let inset =
                    if it.stroke_kind == StrokeKind::Inside { it.stroke.width / 2.0 } else { 0.0 };
                let (place, paints) = (place(it.rect.shrink(inset)), paints(it.fill, it.stroke));
                self.line(format_args!(r#"<rect {place} rx="{}" {paints}/>"#, it.corner_radius.nw));
            }
            Shape::LineSegment { points, stroke } => {
                self.path(points, Color32::TRANSPARENT, *stroke)
            }
            Shape::Path(it) if let ColorMode::Solid(colour) = it.stroke.color => {
                self.path(&it.points, it.fill, Stroke::new(it.stroke.width, colour))
            }
            Shape::Text(text) => self.words(text),
            Shape::Mesh(mesh) => self.quads(mesh),
            // A sketch has no others.
            _ => {}
        }
    }

    fn path(&mut self, points: &[Pos2], fill: Color32, stroke: Stroke) {
        let points = Vec::from_iter(points.iter().map(|it| format!("{:.1},{:.1}", it.x, it.y)));
        self.line(format_args!(
            r#"<polyline points="{}" {}/>"#,
            points.join(" "),
            paints(fill, stroke)
        ));
    }

    /// Each row is given its width, so that the layout holds in whatever font the reader has.
    fn words(&mut self, text: &TextShape) {
        let Some(format) = text.galley.job.sections.first().map(|it| &it.format) else { return };
        for row in &text.galley.rows {
            let is_allowed = |it: &char| !it.is_control() && !matches!(it, '\u{fffe}' | '\u{ffff}');
            let words = String::from_iter(row.glyphs.iter().map(|it| it.chr).filter(is_allowed));
            let Some(last) = row.glyphs.iter().rfind(|glyph| !glyph.chr.is_whitespace()) else {
                continue;
            };
            let (x, y) = (text.pos.x + row.pos.x, text.pos.y + row.pos.y + last.pos.y);
            let (size, width, fill) =
                (format.font_id.size, last.max_x(), paint("fill", format.color));
            self.line(format_args!(
                r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" textLength="{width:.1}" lengthAdjust="spacingAndGlyphs" {fill}>{}</text>"#,
                quick_xml::escape::escape(words.trim_end())
            ));
        }
    }

    /// A sketch's meshes are all of upright rectangles.
    fn quads(&mut self, mesh: &Mesh) {
        for [first, .., last] in mesh.vertices.as_chunks::<4>().0 {
            let place = place(Rect { min: first.pos, max: last.pos });
            if mesh.texture_id == TextureId::default() {
                self.line(format_args!("<rect {place} {}/>", paint("fill", first.color)));
                continue;
            }
            let [width, height] = self.page.textures[&mesh.texture_id].size.map(|side| side as f32);
            let pixel = |uv: Pos2| [uv.x * width, uv.y * height].map(|it| it.round() as usize);
            let (min, max) = (pixel(first.uv), pixel(last.uv));
            let piece = (mesh.texture_id, min, [max[0] - min[0], max[1] - min[1]], first.color);
            let number = self.pieces.iter().position(|&it| it == piece).unwrap_or_else(|| {
                self.pieces.push(piece);
                self.pieces.len() - 1
            });
            self.line(format_args!(r##"<use xlink:href="#p{number}" {place}/>"##));
        }
    }
}

fn place(rect: Rect) -> String {
    let (Pos2 { x, y }, size) = (rect.min, rect.size());
    format!(r#"x="{x:.1}" y="{y:.1}" width="{:.1}" height="{:.1}""#, size.x, size.y)
}

fn paint(name: &str, colour: Color32) -> String {
    match colour.to_srgba_unmultiplied() {
        [.., 0] => format!(r#"{name}="none""#),
        [r, g, b, 255] => format!(r##"{name}="#{r:02x}{g:02x}{b:02x}""##),
        [r, g, b, a] => {
            let solid = paint(name, Color32::from_rgb(r, g, b));
            format!(r#"{solid} {name}-opacity="{:.2}""#, f32::from(a) / 255.0)
        }
    }
}

fn paints(fill: Color32, stroke: Stroke) -> String {
    match stroke.is_empty() {
        true => paint("fill", fill),
        false => format!(
            r#"{} {} stroke-width="{}""#,
            paint("fill", fill),
            paint("stroke", stroke.color),
            stroke.width
        ),
    }
}
