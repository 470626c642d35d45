//! The level picker: a card for each file in the levels folder.

use super::{Action, Dialog, Prompt};
use crate::{
    game::{
        IN_BROWSER,
        data::{Progress, Record},
        draw::{Art, Cell, Swatches},
        files::{LevelFile, assets},
        hud::theme::{self, DANGER, GOLD, QUIET, TEXT, Theme, pixel},
        map_art,
        sharing::Share,
        view::View,
    },
    jobs::{Job, Jobs, Priority},
    level::Role,
    storage,
};
use bevy::{
    platform::{collections::HashMap, time::Instant},
    prelude::*,
};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, Key, StrokeKind, Ui},
};
use std::{
    path::{Path, PathBuf},
    time::Duration,
};

const CARD: egui::Vec2 = egui::vec2(208.0, 164.0);
const PICTURE: egui::Vec2 = egui::vec2(192.0, 108.0);
const GAP: f32 = 8.0;
/// How often the folder is listed again.
const RELIST: Duration = Duration::from_millis(500);
/// A larger file isn't read just for its card.
const MOST_BYTES: u64 = 4 << 20;

/// What lasts while the picker is open.
pub(super) struct Picker {
    paths: Vec<PathBuf>,
    listed_at: Instant,
    /// The card that Enter opens.
    chosen: usize,
    cards: HashMap<PathBuf, Card>,
    reading: Option<(PathBuf, Job<Reading>)>,
}

enum Reading {
    Level(Option<String>, egui::ColorImage),
    Large,
    Broken,
}

enum Card {
    Level(Option<String>, egui::TextureHandle),
    Blank(&'static str, Color32),
}

pub(super) fn show(
    mut contexts: EguiContexts,
    (prompt, file): (Res<Prompt>, Res<LevelFile>),
    (art, view, jobs): (Res<Art>, Res<View>, Res<Jobs>),
    (theme, progress): (Res<Theme>, Res<Progress>),
    (mut actions, mut shares): (MessageWriter<Action>, MessageWriter<Share>),
    mut picker: Local<Option<Picker>>,
) -> Result {
    if prompt.dialog != Some(Dialog::Open) {
        *picker = None;
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let mut moved = picker.is_none();
    let picker = picker.get_or_insert_with(|| Picker::new(&file));
    picker.refresh(context, &file, &art, &jobs);

    let columns = (((view.size().x - 80.0) / (CARD.x + GAP)) as usize).clamp(1, 5);
    let keys = [
        (Key::ArrowLeft, -1),
        (Key::ArrowRight, 1),
        (Key::ArrowUp, -(columns as isize)),
        (Key::ArrowDown, columns as isize),
    ];
    for (_, step) in
        keys.into_iter().filter(|&(key, _)| context.input(|input| input.key_pressed(key)))
    {
        (picker.chosen, moved) = (picker.chosen.saturating_add_signed(step), true);
    }
    picker.chosen = picker.chosen.min(picker.paths.len().saturating_sub(1));
    let entered = context.input(|input| input.key_pressed(Key::Enter));

    let escaped = theme::modal(context, "Levels", columns as f32 * (CARD.x + GAP) + 4.0, |ui| {
        let rows = picker.paths.len().div_ceil(columns) as f32;
        let height = (rows * (CARD.y + GAP) - GAP).min(view.size().y - 170.0);
        ui.spacing_mut().scroll = egui::style::ScrollStyle {
            foreground_color: true,
            ..egui::style::ScrollStyle::solid()
        };
        egui::ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
                for (row, paths) in picker.paths.chunks(columns).enumerate() {
                    ui.horizontal(|ui| {
                        for (index, path) in (row * columns..).zip(paths) {
                            let is_chosen = index == picker.chosen;
                            let response = card(ui, path, picker.cards.get(path), is_chosen);
                            score(ui, (&theme, &art), response.rect, progress.record(path));
                            if is_chosen && moved {
                                response.scroll_to_me(None);
                            }
                            if response.clicked() || (is_chosen && entered) {
                                actions.write(Action::Open(path.clone()));
                            }
                        }
                    });
                }
            });
        ui.horizontal(|ui| {
            if ui.button(crate::game::hud::key_label("Esc", "close", TEXT)).clicked() {
                actions.write(Action::Cancel);
            }
            if IN_BROWSER && ui.button(pixel("open a file", TEXT)).clicked() {
                shares.write(Share::Pick);
            }
            ui.add(
                egui::Label::new(pixel(
                    "Or drop a level, a Tiled or LDtk map, or a maze on the window.",
                    QUIET,
                ))
                .truncate(),
            );
        });
    });
    if escaped {
        actions.write(Action::Cancel);
    }
    Ok(())
}

impl Picker {
    fn new(file: &LevelFile) -> Self {
        let (paths, chosen) = file.all_levels();
        Self {
            paths,
            listed_at: Instant::now(),
            chosen: chosen.unwrap_or(0),
            cards: default(),
            reading: None,
        }
    }

    /// Lists the folder again now and then, and reads the files one by one.
    fn refresh(&mut self, context: &egui::Context, file: &LevelFile, art: &Art, jobs: &Jobs) {
        if self.listed_at.elapsed() > RELIST {
            (self.paths, self.listed_at) = (file.all_levels().0, Instant::now());
        }
        if self.reading.as_ref().is_some_and(|(_, job)| !job.is_done()) {
            return;
        }
        if let Some((path, job)) = self.reading.take() {
            let card = match job.wait() {
                Reading::Level(name, picture) => Card::Level(
                    name,
                    context.load_texture("card", picture, egui::TextureOptions::NEAREST),
                ),
                Reading::Large => Card::Blank("a large level", QUIET),
                Reading::Broken => Card::Blank("has a mistake", DANGER),
            };
            self.cards.insert(path, card);
        }
        self.reading = self.paths.iter().find(|path| !self.cards.contains_key(*path)).map(|path| {
            let (owned, swatches) = (path.clone(), Swatches::of(art));
            (
                path.clone(),
                jobs.spawn(Priority::Paint, async move { read(&owned, &swatches).await }),
            )
        });
    }
}

async fn read(path: &Path, swatches: &Swatches) -> Reading {
    if storage::stamp(path).is_some_and(|stamp| stamp.length > MOST_BYTES) {
        return Reading::Large;
    }
    let Ok(level) = assets::level(path, None) else { return Reading::Broken };
    let pixels = match map_art::picture(&level, PICTURE.x as u32).await {
        Some(own) => own,
        None => swatches.paint(&level, PICTURE.x as u32).await,
    };
    let (width, height) = pixels.dimensions();
    let mut picture =
        egui::ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &pixels);
    for marker in level.markers() {
        let (x, y) = (
            marker.tile.x as u32 * width / level.grid().width(),
            marker.tile.y as u32 * height / level.grid().height(),
        );
        picture[(x as usize, y as usize)] = match level.legend().role(marker.kind) {
            Role::Orc => Color32::WHITE,
            Role::Treasure | Role::Key(_) => GOLD,
            Role::Enemy(_) => DANGER,
        };
    }
    Reading::Level(level.name, picture)
}

/// The stars and the best time, along the bottom of a card's picture.
fn score(ui: &Ui, (theme, art): (&Theme, &Art), card: egui::Rect, record: Option<Record>) {
    let corner = card.min + egui::vec2(GAP, GAP + PICTURE.y - 20.0);
    let width = if record.is_some() { 124.0 } else { 58.0 };
    ui.painter().rect_filled(
        egui::Rect::from_min_size(corner, egui::vec2(width, 20.0)),
        0,
        theme::PANEL.gamma_multiply(0.85),
    );
    for star in 0..3 {
        let area = egui::Rect::from_min_size(
            corner + egui::vec2(3.0 + 18.0 * f32::from(star), 2.0),
            egui::Vec2::splat(16.0),
        );
        theme
            .icon(art, Cell::star(record.is_some_and(|it| star < it.stars)), 16.0)
            .paint_at(ui, area);
    }
    if let Some(Record { seconds, .. }) = record {
        let at = corner + egui::vec2(62.0, 10.0);
        ui.painter().text(
            at,
            Align2::LEFT_CENTER,
            format!("{seconds:.1} s"),
            theme::pixel_font(16.0),
            TEXT,
        );
    }
}

fn card(ui: &mut Ui, path: &Path, card: Option<&Card>, is_chosen: bool) -> egui::Response {
    let (area, response) = ui.allocate_exact_size(CARD, egui::Sense::CLICK);
    if !ui.is_rect_visible(area) {
        return response;
    }
    let (painter, fill) = (ui.painter(), ui.style().interact(&response).bg_fill);
    painter.rect(area, 4, fill, (2.0, if is_chosen { GOLD } else { fill }), StrokeKind::Inside);
    let frame = egui::Rect::from_min_size(area.min + egui::Vec2::splat(GAP), PICTURE);
    painter.rect_filled(frame, 0, theme::PANEL);
    let mut name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    match card {
        Some(Card::Level(title, picture)) => {
            let scale = (PICTURE / picture.size_vec2()).min_elem();
            let size = picture.size_vec2() * if scale > 2.0 { scale.floor() } else { scale };
            egui::Image::new(picture)
                .paint_at(ui, egui::Rect::from_center_size(frame.center(), size));
            name = title.clone().filter(|title| !title.trim().is_empty()).unwrap_or(name);
        }
        Some(&Card::Blank(text, colour)) => {
            _ = painter.text(
                frame.center(),
                Align2::CENTER_CENTER,
                text,
                theme::pixel_font(16.0),
                colour,
            )
        }
        None => {}
    }
    let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    for (text, colour, drop) in [(name, TEXT, 5.0), (file, QUIET, 24.0)] {
        let mut line = egui::text::LayoutJob::simple_singleline(
            text.chars().take(80).collect(),
            theme::pixel_font(16.0),
            colour,
        );
        line.wrap = egui::text::TextWrapping::truncate_at_width(PICTURE.x);
        painter.galley(
            frame.left_bottom() + egui::vec2(0.0, drop),
            painter.layout_job(line),
            colour,
        );
    }
    response
}
