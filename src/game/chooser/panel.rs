//! The list of a map's parts to tick, beside the map with its walls shaded.

use super::Choosing;
use crate::{
    game::{
        editor::{Action, Dialog, Prompt, shade_blocked},
        files::LevelFile,
        hud::theme::{self, DANGER, GOLD, QUIET, TEXT, pixel},
        map_art::Shown,
        view::View,
    },
    level::{Choice, Import, Legend, MarkerKind, Meaning, Part, PartKind, Symbol, printable},
    rules::CurrentLevel,
};
use bevy::{platform::collections::HashMap, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align, Button, Layout, Ui},
};

const WIDTH: f32 = 372.0;
const ROW: f32 = 26.0;
const HEADINGS: [&str; 6] =
    ["Layers", "Collision shapes", "Properties", "Classes", "Objects", "Tiles"];
const MARKERS: [MarkerKind; 3] = [MarkerKind::Player, MarkerKind::Enemy, MarkerKind::Treasure];

/// What lasts while the panel is open.
pub(super) struct Panel {
    /// What a tick means.
    meaning: Meaning,
    /// The level's size and its place in its file, when it was last shown whole.
    framed: Option<(u32, u32, Option<usize>)>,
    swatches: HashMap<usize, egui::TextureHandle>,
}

enum Row<'a> {
    Heading(PartKind),
    Part(&'a Part),
}

pub(super) fn show(
    mut contexts: EguiContexts,
    (level, file, shown): (Res<CurrentLevel>, Res<LevelFile>, Res<Shown>),
    (prompt, mut view): (ResMut<Prompt>, ResMut<View>),
    mut commands: Commands,
    mut panel: Local<Option<Panel>>,
) -> Result {
    let Prompt { dialog: Some(Dialog::Choose { name }), error, .. } = prompt.into_inner() else {
        if panel.take().is_some() {
            view.margins = View::PLAY_MARGINS;
        }
        return Ok(());
    };
    let panel = panel.get_or_insert_with(|| Panel {
        meaning: Meaning::WALL,
        framed: None,
        swatches: default(),
    });
    let (context, size) = (contexts.ctx_mut()?, view.size());
    let import = level.import().filter(|_| file.left_behind().is_none());
    let width = WIDTH.min(size.x * 0.55);
    view.margins = Rect { min: Vec2::new(width + 8.0, 8.0), max: Vec2::splat(8.0) };
    let frame = (
        level.grid().width(),
        level.grid().height(),
        import.and_then(|it| Some(it.levels.as_ref()?.1)),
    );
    if panel.framed.replace(frame) != Some(frame) {
        view.show_whole(UVec2::new(frame.0, frame.1).as_vec2());
    }
    if shown.is_changed() {
        panel.swatches.clear();
    }
    shade_blocked(&context.layer_painter(egui::LayerId::background()), &view, &level, 0.55);

    let place = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width, size.y));
    egui::Area::new("chooser".into()).fixed_pos(place.min).constrain(false).fade_in(false).show(
        context,
        |ui| {
            ui.allocate_rect(place, egui::Sense::click());
            ui.painter().rect(
                place,
                0,
                theme::PANEL,
                (1.0, theme::RAISED),
                egui::StrokeKind::Middle,
            );
            let inside = egui::UiBuilder::new().max_rect(place.shrink(10.0));
            let ui = &mut ui.new_child(inside.layout(Layout::bottom_up(Align::Min)));
            (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) =
                (egui::Vec2::splat(5.0), egui::vec2(7.0, 3.0));
            footer(ui, name, import.is_some() && file.error().is_none(), &mut commands);
            error.iter().for_each(|error| _ = ui.label(pixel(error, DANGER)));
            ui.separator();
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.label(pixel("Walls and markers", GOLD).size(24.0));
                let Some(import) = import else {
                    ui.label(pixel("This file has no map to choose from.", QUIET));
                    return;
                };
                // Until the last tick is in the level, another would be made from a stale list.
                let choice = levels(ui, import).or(panel.body(ui, import, level.legend(), &shown));
                choice
                    .into_iter()
                    .filter(|_| !file.is_loading())
                    .for_each(|it| _ = commands.write_message(Choosing::Try(it)));
            });
        },
    );
    Ok(())
}

/// From the bottom up.
fn footer(ui: &mut Ui, name: &mut String, can_save: bool, commands: &mut Commands) {
    let pressed = |key| ui.input(|input| input.key_pressed(key));
    let (entered, escaped) = (pressed(egui::Key::Enter), pressed(egui::Key::Escape));
    ui.horizontal(|ui| {
        let save =
            ui.add_enabled(can_save, Button::new(pixel("Save and play", TEXT)).selected(true));
        if save
            .on_hover_text(pixel(
                "Writes a small level that points at the map, which stays as it is",
                TEXT,
            ))
            .clicked()
            || (entered && can_save)
        {
            commands.write_message(Choosing::Save);
        }
        if ui.button(pixel("Cancel", TEXT)).clicked() || escaped {
            commands.write_message(Action::Cancel);
        }
    });
    ui.horizontal(|ui| {
        ui.label(pixel("Save as", QUIET));
        let edit = egui::TextEdit::singleline(name).font(theme::pixel_font(16.0));
        ui.add(edit.desired_width(ui.available_width() - 60.0).return_key(None));
        ui.label(pixel(".toml", QUIET));
    });
}

fn levels(ui: &mut Ui, import: &Import) -> Option<Choice> {
    let (names, open) = import.levels.as_ref().filter(|(names, _)| names.len() > 1)?;
    let mut chosen = *open;
    let title =
        pixel(format!("{:.20}, {} of {}", printable(&names[*open]), open + 1, names.len()), TEXT);
    egui::ComboBox::from_id_salt("level")
        .width(ui.available_width())
        .height(400.0)
        .selected_text(title)
        .show_ui(ui, |ui| {
            for (place, name) in names.iter().enumerate() {
                ui.selectable_value(&mut chosen, place, pixel(printable(name), TEXT));
            }
        });
    (chosen != *open)
        .then(|| Choice { level: Some(import.level_name(chosen)), ..import.choice.clone() })
}

impl Panel {
    fn body(
        &mut self,
        ui: &mut Ui,
        import: &Import,
        legend: &Legend,
        shown: &Shown,
    ) -> Option<Choice> {
        self.meanings(ui, legend);
        ui.label(pixel(
            match self.meaning {
                Meaning::WALL => "Tick what blocks. It is shaded red.".into(),
                Meaning::Floor => "Tick the floor. All else then blocks.".into(),
                Meaning::Ignored => "Tick what should count for nothing.".into(),
                other => format!("Tick what stands for {}.", other.name(legend)),
            },
            QUIET,
        ));
        ui.separator();
        let mut parts = Vec::from_iter(
            import.parts.iter().filter(|part| part.uses > 0 || part.taken.is_some()),
        );
        parts.sort_by_key(|part| {
            (part.kind, std::cmp::Reverse(part.uses * usize::from(part.kind == PartKind::Tile)))
        });
        let groups = parts.chunk_by(|a, b| a.kind == b.kind);
        let rows = Vec::from_iter(groups.flat_map(|group| {
            [Row::Heading(group[0].kind)]
                .into_iter()
                .chain(group.iter().map(|part| Row::Part(part)))
        }));
        let mut choice = None;
        ui.spacing_mut().scroll = egui::style::ScrollStyle {
            foreground_color: true,
            ..egui::style::ScrollStyle::solid()
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW,
            rows.len(),
            |ui, seen| {
                for row in &rows[seen] {
                    let (area, response) = ui.allocate_exact_size(
                        egui::vec2(ui.available_width(), ROW),
                        egui::Sense::click(),
                    );
                    match *row {
                        Row::Heading(kind) => {
                            _ = ui.painter().text(
                                area.left_center(),
                                egui::Align2::LEFT_CENTER,
                                HEADINGS[kind as usize],
                                theme::pixel_font(16.0),
                                GOLD,
                            )
                        }
                        Row::Part(part) => {
                            let is_ticked =
                                part.taken.is_some_and(|(meaning, _)| meaning == self.meaning);
                            if response.clicked() {
                                choice = Some(import.choice_with(
                                    part,
                                    (!is_ticked).then_some(self.meaning),
                                    legend,
                                ));
                            }
                            self.row(ui, &response, (part, is_ticked), legend, shown);
                        }
                    }
                }
            },
        );
        choice
    }

    fn meanings(&mut self, ui: &mut Ui, legend: &Legend) {
        let markers = MARKERS.map(|kind| Meaning::Symbol(Symbol::Marker(kind)));
        let usual = [[Meaning::WALL, Meaning::Floor, Meaning::Ignored], markers].concat();
        ui.horizontal_wrapped(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for &meaning in &usual {
                if ui
                    .add(
                        Button::new(pixel(meaning.name(legend), TEXT))
                            .selected(self.meaning == meaning),
                    )
                    .clicked()
                {
                    self.meaning = meaning;
                }
            }
            let other = if usual.contains(&self.meaning) {
                pixel("other…", TEXT)
            } else {
                pixel(self.meaning.name(legend), GOLD)
            };
            ui.menu_button(other, |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| {
                    for meaning in
                        legend.symbols().map(Meaning::Symbol).filter(|it| !usual.contains(it))
                    {
                        ui.selectable_value(
                            &mut self.meaning,
                            meaning,
                            pixel(meaning.name(legend), TEXT),
                        );
                    }
                });
            });
        });
    }

    fn row(
        &mut self,
        ui: &Ui,
        response: &egui::Response,
        (part, is_ticked): (&Part, bool),
        legend: &Legend,
        shown: &Shown,
    ) {
        let (area, painter, font) = (response.rect, ui.painter(), theme::pixel_font(16.0));
        let square = |x: f32, side| {
            egui::Rect::from_center_size(
                area.left_center() + egui::vec2(x, 0.0),
                egui::Vec2::splat(side),
            )
        };
        if response.hovered() {
            painter.rect_filled(area, 3, theme::RAISED);
        }
        painter.rect_stroke(
            square(12.0, 16.0),
            2,
            (2.0, if is_ticked { GOLD } else { QUIET }),
            egui::StrokeKind::Inside,
        );
        if is_ticked {
            painter.rect_filled(square(12.0, 8.0), 1, GOLD);
        }
        let swatch = part.sprite.and_then(|sprite| self.swatch(ui, sprite, shown));
        if let Some(texture) = swatch {
            painter.image(
                texture,
                square(40.0, 24.0),
                theme::rect(Rect::new(0.0, 0.0, 1.0, 1.0)),
                egui::Color32::WHITE,
            );
        }
        let (status, colour) = match part.taken {
            Some((Meaning::Ignored, _)) => ("ignored".into(), GOLD),
            Some((meaning, _)) => (
                format!("{}: {}", meaning.name(legend), part.gave),
                if meaning == Meaning::WALL { DANGER } else { GOLD },
            ),
            None => (part.uses.to_string(), QUIET),
        };
        let status = painter.text(
            area.right_center() - egui::vec2(6.0, 0.0),
            egui::Align2::RIGHT_CENTER,
            status,
            font.clone(),
            colour,
        );
        let left = area.left() + if swatch.is_some() { 58.0 } else { 28.0 };
        // A tileset's name is cut short, so that the tile's number shows.
        let name = match part
            .name
            .rsplit_once('/')
            .filter(|(tileset, _)| part.kind == PartKind::Tile && tileset.chars().count() > 12)
        {
            Some((tileset, id)) => format!("{tileset:.10}…/{id}"),
            None => part.name.clone(),
        };
        let mut name = egui::text::LayoutJob::simple_singleline(printable(name), font, TEXT);
        name.wrap = egui::text::TextWrapping::truncate_at_width(status.left() - left - 8.0);
        let name = painter.layout_job(name);
        painter.galley(egui::pos2(left, area.center().y - name.size().y / 2.0), name, TEXT);
        let why = part.taken.map_or("passed over".into(), |(meaning, reason)| {
            format!("{} {reason}", meaning.name(legend))
        });
        response.clone().on_hover_text(pixel(
            format!("{}\nused {} times; {why}", printable(part), part.uses),
            TEXT,
        ));
    }

    fn swatch(&mut self, ui: &Ui, sprite: usize, shown: &Shown) -> Option<egui::TextureId> {
        if !self.swatches.contains_key(&sprite) {
            let picture = shown.swatch(sprite, 24.0)?;
            let size = picture.size().to_array().map(|side| side as usize);
            let image = Some(size)
                .filter(|size| size[1] <= 1024)
                .map(|size| egui::ColorImage::from_rgba_unmultiplied(size, &picture.into_rgba()))?;
            self.swatches.insert(
                sprite,
                ui.ctx().load_texture("swatch", image, egui::TextureOptions::NEAREST),
            );
        }
        Some(self.swatches[&sprite].id())
    }
}
