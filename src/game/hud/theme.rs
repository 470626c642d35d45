//! The panels' colours, fonts and small shared widgets.

use super::fonts::{self, PIXEL_FONT};
use crate::game::{
    draw::{Art, Cell},
    view::View,
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiTextureHandle,
    egui::{self, Color32, FontFamily, FontId, RichText},
};

pub use crate::lesson::palette::{DANGER, GOLD, PANEL, QUIET, RAISED, TEXT};

/// The theme's textures. It exists once the fonts can be used.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Theme {
    /// [`Art::sprites`], for painting.
    pub sprites: egui::TextureId,
}

impl Theme {
    /// A cell of the art, `size` points wide.
    pub fn icon(&self, art: &Art, cell: Cell, size: f32) -> egui::Image<'static> {
        egui::Image::new((self.sprites, egui::Vec2::splat(size))).uv(rect(art.uv(cell)))
    }
}

/// The run condition for systems that draw panels.
pub fn is_ready(theme: Option<Res<Theme>>) -> bool {
    theme.is_some()
}

/// The pixel font, which is crisp at multiples of 8 points.
pub fn pixel_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(PIXEL_FONT.into()))
}

/// Text in the pixel font at its usual size.
pub fn pixel(text: impl Into<String>, colour: Color32) -> RichText {
    RichText::new(text).font(pixel_font(16.0)).color(colour)
}

/// A colour that covers this share of what is under it. The window blends light, and not the
/// numbers that stand for it, so `gamma_multiply` would make it darker too.
pub fn veil(colour: Color32, opacity: f32) -> Color32 {
    let [r, g, b, _] = colour.gamma_multiply(opacity.powf(1.0 / 2.2)).to_array();
    Color32::from_rgba_premultiplied(r, g, b, (255.0 * opacity) as u8)
}

/// The frame of a small floating panel.
pub fn plate() -> egui::Frame {
    egui::Frame::new()
        .fill(PANEL)
        .stroke(egui::Stroke::new(1.0, RAISED))
        .corner_radius(4)
        .inner_margin(egui::Margin::symmetric(10, 4))
}

/// A panel that floats at a side or corner of the window, `inset` points in from it.
pub fn floating(name: &'static str, side: egui::Align2, inset: Vec2) -> egui::Area {
    let offset = -side.to_sign() * egui::vec2(inset.x, inset.y);
    egui::Area::new(name.into()).anchor(side, offset).fade_in(false)
}

/// Shows `contents` under a title, over a dimmed level. Says whether Escape was pressed.
pub fn modal(
    context: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut egui::Ui),
) -> bool {
    let (id, room) = (egui::Id::new(title), context.content_rect().size() - egui::vec2(44.0, 44.0));
    // The key that opened it must not also close it.
    let was_shown = was_shown(context, title);
    let modal = egui::Modal::new(id)
        .area(egui::Modal::default_area(id).fade_in(false))
        .frame(plate().inner_margin(18))
        .backdrop_color(egui::Color32::from_black_alpha(140));
    modal.show(context, |ui| {
        ui.set_width(width.min(room.x));
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 10.0);
        ui.spacing_mut().button_padding = egui::vec2(12.0, 5.0);
        // A phone on its side is lower than most dialogs.
        let area = egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y);
        area.show(ui, |ui| {
            ui.label(egui::RichText::new(title).font(pixel_font(32.0)).color(GOLD));
            contents(ui);
        });
    });
    was_shown && context.input(|input| input.key_pressed(egui::Key::Escape))
}

/// Whether the [`modal`] with this title was on screen in the last frame.
pub fn was_shown(context: &egui::Context, title: &str) -> bool {
    let layer = egui::Modal::default_area(egui::Id::new(title)).layer();
    context.memory(|memory| memory.areas().visible_last_frame(&layer))
}

/// A screen position as egui's.
pub fn pos(screen: Vec2) -> egui::Pos2 {
    egui::pos2(screen.x, screen.y)
}

/// A rectangle as egui's.
pub fn rect(rect: Rect) -> egui::Rect {
    egui::Rect::from_min_max(pos(rect.min), pos(rect.max))
}

/// Where a rectangle of tiles is on screen.
pub fn on_screen(view: &View, tiles: Rect) -> egui::Rect {
    rect(Rect { min: view.to_screen(tiles.min), max: view.to_screen(tiles.max) })
}

pub(super) fn apply(
    mut contexts: EguiContexts,
    window: Single<&Window>,
    view: Res<View>,
    art: Res<Art>,
    mut passes: Local<u8>,
    mut commands: Commands,
) -> Result {
    let context = contexts.ctx_mut()?.clone();
    context.set_zoom_factor(view.pixels_per_point() / window.scale_factor());
    // Tab is ours, and must not move the focus to a button, which would then take the keys.
    if !context.text_edit_focused() {
        context.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            memory.stop_text_input();
        });
    }
    match *passes {
        0 => {
            context.options_mut(|options| options.zoom_with_keyboard = false);
            context.set_theme(egui::Theme::Dark);
            context.all_styles_mut(style);
            context.set_fonts(fonts::built_in());
        }
        // Fonts take effect in the pass after they are set.
        1 => {
            let sprites = contexts.add_image(EguiTextureHandle::Strong(art.sprites.clone()));
            commands.insert_resource(Theme { sprites });
        }
        _ => {}
    }
    *passes = passes.saturating_add(1);
    Ok(())
}

fn style(style: &mut egui::Style) {
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
    visuals.window_stroke = egui::Stroke::new(1.0, RAISED);
    visuals.selection.bg_fill = Color32::from_rgb(0x6b, 0x56, 0x28);
    visuals.selection.stroke.color = GOLD;
    visuals.weak_text_color = Some(QUIET);
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = RAISED;
    widgets.noninteractive.fg_stroke.color = TEXT;
    let lit = Color32::from_rgb(0x4d, 0x52, 0x69);
    for (widget, fill) in [
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, lit),
        (&mut widgets.active, lit),
        (&mut widgets.open, lit),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
    }
}
