//! Chooses one pane's algorithm, heuristic and weight.

use super::pick;
use crate::game::inspector::model::{Choice, Session};
use crate::search::{Algorithm, Heuristic, Options};
use bevy_egui::egui::{Slider, Ui};

/// Returns whether the choice changed.
pub fn show(ui: &mut Ui, session: &mut Session, side: usize) -> bool {
    let (rule, is_grid) = (session.rule(), session.scene.grid().is_some());
    let choice = &mut session.panes[side].choice;
    let before = *choice;

    let for_grids = [Algorithm::Auto, Algorithm::Jps];
    let algorithms = Algorithm::ALL.iter().map(|&algorithm| (algorithm, false));
    let algorithms = algorithms
        .flat_map(|plain| {
            [Some(plain), (plain.0 == Algorithm::Dijkstra).then_some((plain.0, true))]
        })
        .flatten()
        .filter(|&(algorithm, everywhere)| {
            is_grid || !(everywhere || for_grids.contains(&algorithm))
        });
    let mut picked = (choice.algorithm, choice.everywhere);
    let title = |picked| match picked {
        (Algorithm::Auto, _) => "The game's own".into(),
        (_, true) => "Dijkstra to every tile".into(),
        (algorithm, _) => Algorithm::title(algorithm).into(),
    };
    if pick(ui, "The algorithm", &mut picked, algorithms, title) {
        *choice =
            Choice { heuristic: choice.heuristic, everywhere: picked.1, ..Choice::of(picked.0) };
    }
    if choice.algorithm.is_guided() {
        pick_heuristic(ui, choice, &choice.options(&rule), is_grid);
    }
    *choice != before
}

fn pick_heuristic(ui: &mut Ui, choice: &mut Choice, options: &Options, is_grid: bool) {
    let (mut heuristic, unsuited) = match is_grid {
        true => (options.grid_heuristic(), Heuristic::Estimates),
        false => (options.graph_heuristic(), Heuristic::Landmarks),
    };
    let heuristics = Heuristic::ALL.iter().copied().filter(|&heuristic| heuristic != unsuited);
    if pick(ui, "The heuristic h", &mut heuristic, heuristics, |heuristic| heuristic.title().into())
    {
        choice.heuristic = Some(heuristic);
    }
    if ui.available_width() > 220.0 {
        ui.weak("weight");
    }
    ui.spacing_mut().slider_width = (ui.available_width() - 60.0).clamp(20.0, 120.0);
    let mut weight = options.heuristic_weight();
    let slider = Slider::new(&mut weight, 0.0..=5.0).step_by(0.1).fixed_decimals(1).prefix("×");
    if ui
        .add(slider)
        .on_hover_text("Multiplies h. Above 1 the search hurries, and may miss")
        .changed()
    {
        choice.weight = Some((weight * 10.0).round() / 10.0);
    }
}
