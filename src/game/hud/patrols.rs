//! The enemies' rounds, which show in the editor and while the world stands still.

use super::theme::{self, GOLD, TEXT};
use crate::{
    game::{Mode, view::View},
    grid::Tile,
    rules::{CurrentLevel, Frozen},
};
use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

/// The most patrols that are drawn, and the most stops of each.
const MOST: usize = 100;

pub(super) fn draw(
    mut contexts: EguiContexts,
    (view, level): (Res<View>, Res<CurrentLevel>),
    (frozen, mode): (Res<Frozen>, Res<State<Mode>>),
) -> Result {
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    let on_screen = |point| theme::pos(view.to_screen(point));
    let is_editing = *mode.get() == Mode::Edit;
    let colour = if is_editing { GOLD } else { theme::veil(TEXT, 0.45) };
    let patrols = level.patrols().iter().filter(|_| frozen.0 || is_editing);
    let is_seen = |stops: &&Vec<Tile>| stops.iter().any(|it| view.visible().contains(it.centre()));
    for stops in patrols.filter(is_seen).take(MOST) {
        let back = stops.first().filter(|_| stops.len() > 2);
        let line =
            Vec::from_iter(stops.iter().chain(back).take(MOST).map(|it| on_screen(it.centre())));
        painter.extend(egui::Shape::dashed_line(&line, (2.0, colour), 6.0, 6.0));
        line.iter().for_each(|&stop| _ = painter.circle_filled(stop, 3.0, colour));
    }
    Ok(())
}
