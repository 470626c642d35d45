//! The symbols to paint with.

use super::stroke::Pen;
use crate::{
    game::{
        draw::{Art, Cell},
        hud::theme::{self, GOLD, TEXT, Theme, pixel},
    },
    level::{Legend, Role, Symbol},
};
use bevy_egui::egui::{self, Align2, Color32, Painter, Ui};

/// The symbols that have a key, with it.
pub(super) fn keyed() -> impl Iterator<Item = (Symbol, char)> {
    Symbol::FIXED.into_iter().map(|(symbol, ..)| symbol).zip("1234567890t".chars())
}

pub(super) fn show(ui: &mut Ui, (theme, art): (&Theme, &Art), legend: &Legend, pen: &mut Pen) {
    ui.style_mut().always_scroll_the_only_direction = true;
    // The swatches shrink to fit, and past that they scroll.
    let side = ((ui.available_width() - 10.0) / legend.symbols().count() as f32 - 1.0)
        .floor()
        .clamp(24.0, 36.0);
    egui::ScrollArea::horizontal().show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        let mut was_terrain = true;
        for symbol in legend.symbols() {
            if std::mem::replace(&mut was_terrain, matches!(symbol, Symbol::Terrain(_)))
                != was_terrain
            {
                ui.separator();
            }
            let (area, response) =
                ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::CLICK);
            let is_on = pen.symbol == symbol && pen.tool.paints();
            let rim = if is_on { GOLD } else { ui.style().interact(&response).bg_fill };
            ui.painter().rect(area, 2, theme::RAISED, (2.0, rim), egui::StrokeKind::Inside);
            swatch(ui.painter(), (theme, art), legend, symbol, area.shrink(2.0), 1.0);
            if let Some((_, key)) = keyed().find(|&(keyed, _)| keyed == symbol) {
                let badge = egui::Rect::from_min_size(area.min, egui::vec2(12.0, 15.0));
                ui.painter().rect_filled(badge, 2, theme::PANEL);
                let font = theme::pixel_font(16.0);
                ui.painter().text(
                    badge.center(),
                    Align2::CENTER_CENTER,
                    key.to_uppercase(),
                    font,
                    GOLD,
                );
            }
            if response
                .on_hover_ui(|ui| _ = ui.label(pixel(describe(legend, symbol), TEXT)))
                .clicked()
            {
                pen.dip(symbol);
            }
        }
        ui.add_space(8.0);
        ui.label(pixel(legend.name(pen.symbol), TEXT));
    });
}

/// Draws the picture that stands for a symbol.
pub(super) fn swatch(
    painter: &Painter,
    (theme, art): (&Theme, &Art),
    legend: &Legend,
    symbol: Symbol,
    area: egui::Rect,
    opacity: f32,
) {
    let uv = theme::rect(art.uv(Cell::of_symbol(legend, symbol)));
    painter.image(theme.sprites, area, uv, Color32::WHITE.gamma_multiply(opacity));
    if let Some([r, g, b]) = legend.colour(symbol) {
        let chip = egui::Rect::from_min_max(area.lerp_inside([0.65, 0.65]), area.max);
        let area = if matches!(symbol, Symbol::Terrain(_)) { area } else { chip };
        painter.rect_filled(area, 0, theme::veil(Color32::from_rgb(r, g, b), 0.85 * opacity));
    }
}

fn describe(legend: &Legend, symbol: Symbol) -> String {
    let mut facts = Vec::new();
    match symbol {
        Symbol::Terrain(terrain) => {
            let (kind, name) = (legend.terrain(terrain), |kind| legend.name(Symbol::Marker(kind)));
            facts.push(kind.cost.map_or("blocks".into(), |cost| format!("costs {cost} to cross")));
            facts.extend(kind.key.map(|key| format!("opens to the {}", name(key))));
            let only = |kinds: &Vec<_>| Vec::from_iter(kinds.iter().copied().map(name)).join(", ");
            facts.extend(kind.only.as_ref().map(|kinds| format!("only for {}", only(kinds))));
            facts.extend(kind.hides.then(|| "hides from guards".into()));
        }
        Symbol::Marker(kind) => {
            if let Role::Enemy(enemy) = legend.role(kind) {
                facts.push(
                    format!("{:?}s at speed {}", enemy.behaviour, enemy.speed).to_lowercase(),
                );
                let gap = enemy.size.ceil();
                facts.extend((gap > 1.0).then(|| format!("needs gaps {gap} tiles wide")));
            }
            facts.push("paint terrain over one to remove it".into());
        }
    }
    facts.extend(legend.spelling(symbol).map(|character| format!("{character} in the file")));
    format!("{}: {}", legend.name(symbol), facts.join("; "))
}
