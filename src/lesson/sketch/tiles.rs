//! Draws a search of a grid. From afar the map is two small pictures, so its size costs nothing;
//! from nearer come the art, the arrows and the numbers.

use super::{Sketch, arrowhead};
use crate::grid::Tile;
use crate::lesson::Run;
use crate::lesson::palette::{self, BRIGHT, INK};
use crate::level::{Level, Look};
use crate::search::{Entry, Node, Rounded, State};
use egui::{
    Align2, Color32, ColorImage, FontId, Mesh, Rect, Shape, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Vec2, pos2, vec2,
};
use glam::IVec2;
use std::collections::HashSet;

/// The least side of a tile, in points, at which each detail shows.
const ART_FROM: f32 = 7.0;
const ARROWS_FROM: f32 = 13.0;
const NUMBERS_FROM: f32 = 40.0;

/// The tiles in sight, and how many of them in a row share one pixel of a picture.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    min: IVec2,
    /// One past the last.
    max: IVec2,
    stride: usize,
}

/// The pictures that one search's grid was last drawn with.
#[derive(Default)]
pub struct Layers {
    ground: Picture<(Window, u64)>,
    states: Picture<(Window, bool, u64, usize)>,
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
        let Self { min, max, .. } = self;
        let row = move |y| (min.x..max.x).step_by(self.stride).map(move |x| Tile::new(x, y));
        (min.y..max.y).step_by(self.stride).flat_map(row)
    }
}

impl<K: PartialEq> Picture<K> {
    fn draw(&mut self, sketch: &Sketch, window: Window, key: K, colour: impl Fn(Tile) -> Color32) {
        if self.0.as_ref().is_none_or(|(painted, _)| *painted != key) {
            let size = (window.max - window.min)
                .to_array()
                .map(|side| (side as usize).div_ceil(window.stride));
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
            sketch.painter.image(texture.id(), sketch.area(window), whole, Color32::WHITE);
        }
    }
}

impl Layers {
    pub(super) fn draw(&mut self, sketch: &Sketch, level: &Level) {
        let (lens, grid) = (sketch.lens, level.grid());
        let size = IVec2::new(grid.width() as i32, grid.height() as i32);
        let min = lens.to_map(lens.rect.min).floor().as_ivec2().max(IVec2::ZERO);
        let max = lens.to_map(lens.rect.max).ceil().as_ivec2().min(size);
        let window = Window { min, max, stride: (1.0 / lens.scale).max(1.0) as usize };
        if min.cmpge(max).any() {
            return;
        }
        let kinds = || level.legend().terrains().map(|(_, kind)| kind);
        let terrain = |tile| level.terrain(tile).map_or(0, |terrain| terrain.index());
        let is_near = lens.scale >= ART_FROM;
        if is_near {
            sketch.draw_art(window);
        } else {
            let colours = Vec::from_iter(kinds().map(|kind| sketch.sprites.mean(kind.look)));
            let key = (window, sketch.problem.revision);
            self.ground.draw(sketch, window, key, |tile| colours[terrain(tile)]);
        }
        if let Some(run) = sketch.run {
            // Ground of another cost explains the search's shape, so it must show through.
            let is_plain = Vec::from_iter(kinds().map(|kind| kind.look == Look::Grass));
            let state = |tile: Tile| run.replay.states()[(tile.y * size.x + tile.x) as usize];
            let washes = [0.0, 0.4, 0.78, 0.9].map(|tint| {
                let mut washes = [Color32::TRANSPARENT; 8];
                for it in [State::Open, State::Stale, State::PastBound, State::Closed, State::Kept]
                {
                    washes[it as usize] =
                        palette::fill(it).unwrap_or_default().gamma_multiply(tint);
                }
                washes
            });
            let colour = |tile| {
                let strength = match (is_plain[terrain(tile)], state(tile)) {
                    (false, _) => usize::from(!is_near),
                    (true, state) => 2 + usize::from(state != State::Closed),
                };
                washes[strength][state(tile) as usize]
            };
            self.states.draw(sketch, window, (window, is_near, run.id, run.replay.step()), colour);
            if is_near {
                let others = window.tiles().filter(|&tile| !is_plain[terrain(tile)]);
                sketch.draw_insets(others.map(|tile| (tile, washes[3][state(tile) as usize])));
            }
        }
        sketch.draw_marks(window, level);
        sketch.draw_axes(min, max);
    }
}

impl Sketch<'_> {
    fn area(&self, window: Window) -> Rect {
        let [min, max] = [window.min, window.max].map(|it| self.lens.to_screen(it.as_vec2()));
        Rect { min, max }
    }

    fn square(&self, node: Node) -> Rect {
        Rect::from_center_size(self.at(node), Vec2::splat(self.lens.scale))
    }

    fn draw_art(&self, window: Window) {
        let mut mesh = Mesh::with_texture(self.sprites.texture());
        for tile in window.tiles() {
            let (uv, tint) =
                self.sprites.look(self.problem.terrain(tile).map_or(Look::Grass, |it| it.look));
            let centre = self.lens.to_screen(tile.centre());
            mesh.add_rect_with_uv(
                Rect::from_center_size(centre, Vec2::splat(self.lens.scale)),
                uv,
                tint,
            );
        }
        self.painter.add(mesh);
    }

    /// Colours the middle of tiles, and leaves a rim of their ground.
    fn draw_insets(&self, tiles: impl Iterator<Item = (Tile, Color32)>) {
        let (mut mesh, rim) = (Mesh::default(), (self.lens.scale * 0.2).clamp(2.0, 5.0).round());
        for (tile, colour) in tiles.filter(|(_, colour)| colour.a() > 0) {
            let centre = self.lens.to_screen(tile.centre());
            let square = Rect::from_center_size(centre, Vec2::splat(self.lens.scale - 2.0 * rim));
            mesh.add_colored_rect(square, colour);
        }
        self.painter.add(mesh);
    }

    fn draw_lines(&self, window: Window) {
        let (area, mut mesh) = (self.area(window), Mesh::default());
        let (colour, width) = (INK.gamma_multiply(0.45), (self.lens.scale / 32.0).max(1.0).round());
        for column in 0..=window.max.x - window.min.x {
            let top = area.min + vec2(column as f32 * self.lens.scale, 0.0);
            mesh.add_colored_rect(Rect::from_min_size(top, vec2(width, area.height())), colour);
        }
        for row in 0..=window.max.y - window.min.y {
            let left = area.min + vec2(0.0, row as f32 * self.lens.scale);
            mesh.add_colored_rect(Rect::from_min_size(left, vec2(area.width(), width)), colour);
        }
        self.painter.add(mesh);
    }

    fn draw_marks(&self, window: Window, level: &Level) {
        let (scale, way) = (self.lens.scale, self.way());
        let entries =
            || window.tiles().filter_map(|tile| self.run?.replay.entry(self.problem.node(tile)?));
        let has_numbers = scale >= NUMBERS_FROM;
        // A line would strike the numbers through, so there the way is a row of light tiles.
        let lit: HashSet<Node> = way.iter().copied().filter(|_| has_numbers).collect();
        let is_found = self.run.is_some_and(|run| run.is_at_end());
        let is_plain = |node| {
            self.problem.terrain(self.problem.tile(node)).is_none_or(|it| it.look == Look::Grass)
        };
        for &node in &way[..lit.len().min(way.len())] {
            let light = BRIGHT.gamma_multiply(if is_found { 0.94 } else { 0.2 });
            let rim = if is_plain(node) { 0.0 } else { 5.0 };
            self.painter.rect_filled(self.square(node).shrink(rim), 0, light);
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

        let current = self.run.and_then(Run::current);
        for (node, width) in [(self.pointed, 1.5), (current, (scale / 24.0).clamp(2.0, 3.0))] {
            let Some(square) = node.map(|node| self.square(node)) else { continue };
            let square = square.union(Rect::from_center_size(square.center(), Vec2::splat(6.0)));
            self.painter.rect_stroke(square, 2, (width + 2.0, INK), StrokeKind::Middle);
            self.painter.rect_stroke(square, 2, (width, BRIGHT), StrokeKind::Middle);
        }
        for (end, node) in self.problem.ends.into_iter().enumerate() {
            match has_numbers {
                true => self.draw_end(end, self.at(node), (scale / 40.0).round() * 16.0),
                false => self.draw_badge(end, self.at(node)),
            }
        }
        if has_numbers {
            entries().for_each(|entry| self.draw_numbers(&entry, ink(&entry)));
            for tile in window.tiles() {
                let Some(cost) = level.grid().cost(tile).filter(|&cost| cost != 1.0) else {
                    continue;
                };
                let entry = self.problem.node(tile).and_then(|node| self.run?.replay.entry(node));
                let at = self.lens.to_screen(tile.centre()) + vec2(6.0 - scale / 2.0, 0.0);
                // A small tile has no room for it beside its arrow.
                if entry.is_none() || scale >= 60.0 {
                    let (font, colour) =
                        (FontId::proportional(11.0), entry.as_ref().map_or(BRIGHT, ink));
                    self.painter.text(at, Align2::LEFT_CENTER, format!("×{cost}"), font, colour);
                }
            }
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

    /// f on top, g at the lower left and h at the lower right; or the key, g and rhs.
    fn draw_numbers(&self, entry: &Entry, colour: Color32) {
        let (scale, square) = (self.lens.scale, self.square(entry.node).shrink2(vec2(5.0, 3.5)));
        let small = (scale / 5.5).clamp(9.0, 13.0).round();
        let is_roomy = scale >= 88.0;
        let (names, [left, right]) = match entry.g_and_rhs {
            Some(costs) => (["key ", "g ", "rhs "], costs),
            None => (["f ", "g ", "h "], [entry.g, entry.h]),
        };
        for (letter, cost, corner, size) in [
            (names[0], entry.f, Align2::CENTER_TOP, (scale / 4.2).clamp(11.0, 18.0).round()),
            (names[1], left, Align2::LEFT_BOTTOM, small),
            (names[2], right, Align2::RIGHT_BOTTOM, small),
        ] {
            let decimals =
                usize::from(cost < 10.0 || (scale >= 56.0 && cost < 100.0) || letter == names[0]);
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
