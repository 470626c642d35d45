//! Lays a lesson out for a picture: its title, a column for each search, and the legend.

use crate::lesson::{
    Lesson, Run,
    palette::{BACKDROP, GOLD, PANEL, QUIET, TEXT},
    sketch::{LARGEST_TILE, Layers, Lens, Sketch, Sprites, legend},
};
use crate::search::{Heuristic, Rounded};
use egui::{
    Align2, ColorImage, Context, FontId, ImageData, LayerId, Painter, Pos2, RawInput, Rect,
    TextureId, Vec2, ViewportId, epaint::ClippedShape, vec2,
};
use std::{collections::HashMap, sync::Arc};

const GAP: f32 = 8.0;
const TITLE: f32 = 32.0;
const HEADER: f32 = 48.0;
const SENTENCE: f32 = 60.0;
const FOOTER: f32 = 26.0;

pub(super) struct Page<'a> {
    pub context: Context,
    /// In points.
    pub size: Vec2,
    /// All that the shapes have been painted with.
    pub textures: HashMap<TextureId, ColorImage>,
    pixels_per_point: f32,
    lesson: &'a Lesson,
    runs: Vec<(Run, Layers)>,
    sprites: Sprites,
}

impl<'a> Page<'a> {
    pub async fn new(lesson: &'a Lesson, pixels_per_point: f32) -> Self {
        let mut runs = Vec::new();
        for question in lesson.sides().map(|side| lesson.question(side)) {
            runs.push((question.record(question.prime().await).await, Layers::default()));
        }
        let bounds = lesson.problem.bounds().size();
        let widest = if lesson.compares { 640.0 } else { 880.0 };
        let map = match lesson.problem.grid() {
            Some(_) => {
                bounds * (vec2(widest - 32.0, 500.0) / bounds).min_elem().min(0.8 * LARGEST_TILE)
                    + vec2(32.0, 24.0)
            }
            None => vec2(widest, 420.0),
        };
        let (column, count) = (map.max(vec2(560.0, 80.0)).ceil(), runs.len() as f32);
        let height = TITLE + HEADER + column.y + SENTENCE + FOOTER;
        let (context, size) = (Context::default(), vec2(count * (column.x + GAP) + GAP, height));
        context.set_fonts(crate::lesson::fonts::built_in());
        let (sprites, textures) = (Sprites::new(&context), HashMap::new());
        let page = Self { context, size, textures, pixels_per_point, lesson, runs, sprites };
        #[cfg(not(target_family = "wasm"))]
        let page = page.with_fonts();
        page
    }

    #[cfg(not(target_family = "wasm"))]
    fn with_fonts(mut self) -> Self {
        if crate::lesson::fonts::are_needed(&self.draw(0)) {
            crate::lesson::fonts::borrow(&self.context, &[egui::FontFamily::Proportional]);
        }
        self
    }

    pub fn last_step(&self) -> usize {
        self.runs.iter().map(|(run, _)| run.last_step()).max().unwrap_or(0)
    }

    pub fn draw(&mut self, step: usize) -> Vec<ClippedShape> {
        let whole = Rect::from_min_size(Pos2::ZERO, self.size);
        let mut input = RawInput { screen_rect: Some(whole), ..RawInput::default() };
        let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(self.pixels_per_point);
        self.context.begin_pass(input);
        self.paint(&self.context.layer_painter(LayerId::background()), step.min(self.last_step()));
        let mut output = self.context.end_pass();
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.into_iter().for_each(|delta| self.store(id, delta.pos, delta.image));
        }
        output.textures_delta.free.drain().for_each(|id| _ = self.textures.remove(&id));
        output.shapes
    }

    fn store(
        &mut self,
        id: TextureId,
        corner: Option<[usize; 2]>,
        ImageData::Color(new): ImageData,
    ) {
        match corner.zip(self.textures.get_mut(&id)) {
            Some(([left, top], old)) => {
                for (y, row) in (top..).zip(new.pixels.chunks(new.width())) {
                    old.pixels[y * old.size[0] + left..][..row.len()].copy_from_slice(row);
                }
            }
            None => _ = self.textures.insert(id, Arc::unwrap_or_clone(new)),
        }
    }

    fn paint(&mut self, painter: &Painter, step: usize) {
        let (whole, font) = (painter.clip_rect(), FontId::proportional);
        painter.rect_filled(whole, 0, BACKDROP);
        let name = self.lesson.name.as_deref().unwrap_or_default().replace('\n', " ");
        let at = Pos2::new(2.0 * GAP, TITLE / 2.0);
        painter.text(at, Align2::LEFT_CENTER, format!("{name:.60}"), font(17.0), GOLD);
        let (at, counter) = (
            Pos2::new(whole.right() - 2.0 * GAP, at.y),
            format!("step {step} of {}", self.last_step()),
        );
        painter.text(at, Align2::RIGHT_CENTER, counter, font(13.5), QUIET);

        let width = (whole.width() - GAP) / self.runs.len() as f32;
        for (place, side) in self.lesson.sides().enumerate() {
            let corner = Pos2::new(GAP + place as f32 * width, TITLE);
            let column =
                Rect::from_min_size(corner, vec2(width - GAP, whole.height() - TITLE - FOOTER));
            self.runs[place].0.seek(step);
            self.paint_search(painter, column, place, side);
        }
        let runs = Vec::from_iter(self.runs.iter().map(|(run, _)| run));
        legend(painter, Pos2::new(2.0 * GAP, whole.bottom() - FOOTER / 2.0), &runs);
    }

    fn paint_search(&mut self, painter: &Painter, column: Rect, place: usize, side: usize) {
        let (lesson, (run, layers), font) =
            (self.lesson, &mut self.runs[place], FontId::proportional);
        let (header, rest) = column.split_top_bottom_at_y(column.top() + HEADER);
        let (map, sentence) = rest.split_top_bottom_at_y(rest.bottom() - SENTENCE);
        [header, sentence].into_iter().for_each(|rect| _ = painter.rect_filled(rect, 3, PANEL));
        painter.text(
            header.min + vec2(GAP, 5.0),
            Align2::LEFT_TOP,
            title(lesson, side),
            font(15.0),
            TEXT,
        );
        let mut at = header.min + vec2(GAP, 27.0);
        for (text, colour) in run.figures(None, true) {
            at.x = painter.text(at, Align2::LEFT_TOP, text, font(13.5), colour).right() + 16.0;
        }
        let text = painter.layout(run.sentence(), font(13.5), TEXT, sentence.width() - 2.0 * GAP);
        painter.with_clip_rect(sentence).galley(sentence.min + vec2(GAP, 5.0), text, TEXT);

        let (problem, is_grid) = (&lesson.problem, lesson.problem.grid().is_some());
        let lens = Lens::new(map, problem.bounds(), None, is_grid, self.pixels_per_point);
        let (painter, sprites) = (painter.with_clip_rect(map), &self.sprites);
        let sketch = Sketch { painter, lens, problem, run: Some(run), pointed: None, sprites };
        sketch.draw(layers, lesson.heuristic(side) == Heuristic::Estimates);
    }
}

/// The algorithm, and what guides it.
fn title(lesson: &Lesson, side: usize) -> String {
    let (search, weight) = (lesson.searches[side], lesson.options(side).heuristic_weight());
    let heuristic =
        search.algorithm.is_guided().then(|| format!("  ·  {}", lesson.heuristic(side).title()));
    let weight = (weight != 1.0).then(|| format!(" ×{}", Rounded(weight, 2)));
    [Some(search.title().into()), heuristic, weight].into_iter().flatten().collect()
}
