//! Draws a search of a grid. From afar the map is two small pictures, so its size costs nothing;
//! from nearer come the art, the arrows and the numbers.

use super::{Sketch, arrowhead};
use crate::game::draw::{Cell, Sheet};
use crate::game::hud::theme;
use crate::game::inspector::palette::{self, BRIGHT, INK};
use crate::grid::Tile;
use crate::level::Look;
use crate::search::{Entry, Node, Rounded, State};
use bevy::math::{IRect, IVec2};
use bevy_egui::egui::{
    Align2, Color32, ColorImage, FontId, Mesh, Rect, Shape, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Vec2, pos2, vec2,
};
use std::{collections::HashSet, time::Instant};

/// The least side of a tile, in points, at which each detail shows.
const ART_FROM: f32 = 7.0;
const ARROWS_FROM: f32 = 13.0;
const NUMBERS_FROM: f32 = 40.0;

/// Each look's picture, and how much of its light it keeps, so that the ground stays behind the
/// search and obstacles stand out.
const LOOKS: [(Look, Cell, u8); 9] = [
    (Look::Grass, Cell::of_look(Look::Grass), 104),
    (Look::Road, Cell::of_look(Look::Road), 135),
    (Look::Mud, Cell::of_look(Look::Mud), 140),
    (Look::Shallows, Cell::of_look(Look::Shallows), 125),
    (Look::DeepWater, Cell::of_look(Look::DeepWater), 150),
    (Look::Wall, Cell(Sheet::Tiles, 7, 0), 205),
    (Look::Tree, Cell::of_look(Look::Tree), 190),
    (Look::Bush, Cell::of_look(Look::Bush), 120),
    (Look::Gate, Cell::of_look(Look::Gate), 205),
];

/// The tiles in sight, and how many of them in a row share one pixel of a picture.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    tiles: IRect,
    stride: usize,
}

#[derive(Default)]
pub struct Layers {
    ground: Picture<(Window, u64)>,
    states: [Picture<(Window, Instant, usize)>; 2],
}

/// A texture, and what it was painted from.
struct Picture<K>(Option<(K, TextureHandle)>);

impl<K> Default for Picture<K> {
    fn default() -> Self {
        Self(None)
    }
}

impl Window {
    fn tiles(self) -> impl Iterator<Item = Tile> {
        let IRect { min, max } = self.tiles;
        let row = move |y| (min.x..max.x).step_by(self.stride).map(move |x| Tile::new(x, y));
        (min.y..max.y).step_by(self.stride).flat_map(row)
    }
}

impl<K: PartialEq> Picture<K> {
    fn draw(&mut self, sketch: &Sketch, window: Window, key: K, colour: impl Fn(Tile) -> Color32) {
        if self.0.as_ref().is_none_or(|(painted, _)| *painted != key) {
            let size =
                window.tiles.size().to_array().map(|side| (side as usize).div_ceil(window.stride));
            let mut pixels = Vec::with_capacity(size[0] * size[1]);
            window.tiles().for_each(|tile| pixels.push(colour(tile)));
            // Below two pixels a tile, blending keeps thin walls from flickering.
            let is_fine = sketch.lens.scale * sketch.painter.pixels_per_point() < 2.0;
            let options = if is_fine { TextureOptions::LINEAR } else { TextureOptions::NEAREST };
            let texture =
                sketch.painter.ctx().load_texture("tiles", ColorImage::new(size, pixels), options);
            self.0 = Some((key, texture));
        }
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        if let Some((_, texture)) = &self.0 {
            sketch.painter.image(texture.id(), sketch.area(window.tiles), whole, Color32::WHITE);
        }
    }
}

impl Layers {
    pub fn draw(&mut self, sketch: &Sketch, side: usize) {
        let Sketch { lens, scene, .. } = *sketch;
        let Some(grid) = scene.grid() else { return };
        let (size, width) =
            (IVec2::new(grid.width() as i32, grid.height() as i32), grid.width() as usize);
        let min = lens.to_map(lens.rect.min).floor().as_ivec2().max(IVec2::ZERO);
        let max = lens.to_map(lens.rect.max).ceil().as_ivec2().min(size);
        let window =
            Window { tiles: IRect { min, max }, stride: (1.0 / lens.scale).max(1.0) as usize };
        if window.tiles.is_empty() {
            return;
        }

        if lens.scale >= ART_FROM {
            sketch.draw_art(window);
        } else {
            let mut colours = [Color32::BLACK; LOOKS.len()];
            for (look, cell, light) in LOOKS {
                let mean = sketch.sprites.art.mean_colour(cell) * u32::from(light) / 255;
                colours[look as usize] =
                    Color32::from_rgb(mean.x as u8, mean.y as u8, mean.z as u8);
            }
            let colour = |tile| scene.look(tile).map_or(INK, |look| colours[look as usize]);
            self.ground.draw(sketch, window, (window, scene.revision), colour);
        }
        if let Some(run) = sketch.run {
            // Dear ground shows through the closed tiles, since it explains their shape.
            let tint = |state| if state == State::Closed { 0.66 } else { 0.9 };
            let wash = |state| palette::fill(state).unwrap_or_default().gamma_multiply(tint(state));
            let mut washes = [Color32::TRANSPARENT; 8];
            for state in [State::Open, State::Stale, State::PastBound, State::Closed, State::Kept] {
                washes[state as usize] = wash(state);
            }
            let (states, key) = (run.replay.states(), (window, run.recorded_at, run.replay.step()));
            let colour =
                |tile: Tile| washes[states[tile.y as usize * width + tile.x as usize] as usize];
            self.states[side].draw(sketch, window, key, colour);
        }
        sketch.draw_marks(window);
    }
}

impl Sketch<'_> {
    fn area(&self, tiles: IRect) -> Rect {
        Rect::from_min_max(
            self.lens.to_screen(tiles.min.as_vec2()),
            self.lens.to_screen(tiles.max.as_vec2()),
        )
    }

    fn square(&self, node: Node) -> Rect {
        Rect::from_center_size(self.at(node), Vec2::splat(self.lens.scale))
    }

    fn draw_art(&self, window: Window) {
        let mut looks = [(Rect::ZERO, Color32::BLACK); LOOKS.len()];
        for (look, cell, light) in LOOKS {
            let uv = theme::rect(self.sprites.art.uv(cell));
            // A little inside its cell, so that no pixel comes from the next.
            looks[look as usize] = (uv.shrink2(uv.size() / 200.0), Color32::from_gray(light));
        }
        let mut mesh = Mesh::with_texture(self.sprites.texture);
        for tile in window.tiles() {
            let (uv, tint) = looks[self.scene.look(tile).map_or(0, |look| look as usize)];
            let centre = self.lens.to_screen(tile.centre());
            mesh.add_rect_with_uv(
                Rect::from_center_size(centre, Vec2::splat(self.lens.scale)),
                uv,
                tint,
            );
        }
        self.painter.add(mesh);
    }

    fn draw_lines(&self, window: Window) {
        let (area, mut mesh) = (self.area(window.tiles), Mesh::default());
        let (colour, width) = (INK.gamma_multiply(0.45), (self.lens.scale / 32.0).max(1.0).round());
        for column in 0..=window.tiles.width() {
            let top = area.min + vec2(column as f32 * self.lens.scale, 0.0);
            mesh.add_colored_rect(Rect::from_min_size(top, vec2(width, area.height())), colour);
        }
        for row in 0..=window.tiles.height() {
            let left = area.min + vec2(0.0, row as f32 * self.lens.scale);
            mesh.add_colored_rect(Rect::from_min_size(left, vec2(area.width(), width)), colour);
        }
        self.painter.add(mesh);
    }

    fn draw_marks(&self, window: Window) {
        let (scale, way) = (self.lens.scale, self.way());
        let entries =
            || window.tiles().filter_map(|tile| self.run?.replay.entry(self.scene.node(tile)?));
        let has_numbers = scale >= NUMBERS_FROM;
        // A line would strike the numbers through, so there the way is a row of light tiles.
        let lit: HashSet<Node> = way.iter().copied().filter(|_| has_numbers).collect();
        let is_found = self.run.is_some_and(|run| run.is_at_end());
        for &node in &lit {
            let light = BRIGHT.gamma_multiply(if is_found { 0.94 } else { 0.2 });
            self.painter.rect_filled(self.square(node), 0, light);
        }
        let ink = |entry: &Entry| {
            if is_found && lit.contains(&entry.node) { INK } else { palette::ink(entry.state) }
        };
        if scale >= ART_FROM {
            self.draw_lines(window);
        }
        if scale >= ARROWS_FROM {
            entries().for_each(|entry| self.draw_arrow(&entry, ink(&entry)));
        }
        let width = (scale * 0.2).clamp(2.0, 4.0);
        if !has_numbers {
            self.draw_way(&way, width);
        }
        self.draw_missed(width);

        let current = self.run.filter(|run| !run.is_at_end()).and_then(|run| run.replay.current());
        for (node, width) in [(self.pointed, 1.5), (current, (scale / 24.0).clamp(2.0, 3.0))] {
            let Some(square) = node.map(|node| self.square(node)) else { continue };
            let square = square.union(Rect::from_center_size(square.center(), Vec2::splat(6.0)));
            self.painter.rect_stroke(square, 2, (width + 2.0, INK), StrokeKind::Middle);
            self.painter.rect_stroke(square, 2, (width, BRIGHT), StrokeKind::Middle);
        }
        for (end, node) in self.scene.ends.into_iter().enumerate() {
            match has_numbers {
                true => self.draw_end(end, self.at(node), (scale / 40.0).round() * 16.0),
                false => self.draw_badge(end, self.at(node)),
            }
        }
        if has_numbers {
            entries().for_each(|entry| self.draw_numbers(&entry, ink(&entry)));
        }
    }

    /// Points to the parent. A jump point's parent is far off, and gets a line.
    fn draw_arrow(&self, entry: &Entry, colour: Color32) {
        let Some(parent) = entry.parent else { return };
        let (scale, here, there) = (self.lens.scale, self.at(entry.node), self.at(parent));
        let turn = Some(self.bend(entry.node, parent)).filter(|&turn| turn != here);
        let (towards, length) =
            ((turn.unwrap_or(there) - here).normalized(), (scale * 0.26).min(6.0 + scale * 0.04));
        let colour = colour.gamma_multiply(if entry.state == State::Kept { 0.35 } else { 0.7 });
        if here.distance(there) > 1.5 * scale {
            self.painter.line(
                self.line(&[entry.node, parent]),
                Stroke::new(1.0, BRIGHT.gamma_multiply(0.35)),
            );
        }
        let reach = (scale * 0.27).min(7.0 + scale * 0.06);
        let stem = [here - towards * reach, here + towards * (reach - length / 2.0)];
        self.painter
            .add(Shape::line_segment(stem, Stroke::new((scale / 36.0).clamp(1.0, 2.0), colour)));
        self.painter.add(arrowhead(here + towards * reach, towards, length, colour));
    }

    /// f on top, g at the lower left and h at the lower right.
    fn draw_numbers(&self, entry: &Entry, colour: Color32) {
        let (scale, square) = (self.lens.scale, self.square(entry.node).shrink2(vec2(4.0, 2.5)));
        let small = (scale / 5.5).clamp(9.0, 13.0).round();
        let is_roomy = scale >= 88.0;
        for (letter, cost, corner, size) in [
            ("f ", entry.f, Align2::CENTER_TOP, (scale / 4.2).clamp(11.0, 18.0).round()),
            ("g ", entry.g, Align2::LEFT_BOTTOM, small),
            ("h ", entry.h, Align2::RIGHT_BOTTOM, small),
        ] {
            let decimals =
                usize::from(cost < 10.0 || (scale >= 56.0 && cost < 100.0) || letter == "f ");
            let text = format!("{}{}", if is_roomy { letter } else { "" }, Rounded(cost, decimals));
            self.painter.text(
                corner.pos_in_rect(&square),
                corner,
                text,
                FontId::proportional(size),
                colour,
            );
        }
    }
}
