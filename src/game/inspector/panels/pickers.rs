//! Chooses one pane's algorithm, heuristic and weight.

use super::pick;
use crate::lesson::{Lesson, Search};
use crate::search::{Algorithm, Heuristic};
use bevy_egui::egui::{Slider, SliderClamping, Ui};

/// Returns whether the choice changed.
pub fn show(ui: &mut Ui, lesson: &mut Lesson, side: usize) -> bool {
    let (before, is_grid) = (lesson.searches[side], lesson.problem.grid().is_some());
    let searches = Algorithm::ALL.iter().flat_map(|&algorithm| {
        let flood = Search { everywhere: true, ..algorithm.into() };
        [Some(algorithm.into()), (algorithm == Algorithm::Dijkstra).then_some(flood)]
    });
    let suits = |search: &Search| {
        is_grid
            || !(search.everywhere || [Algorithm::Auto, Algorithm::Jps].contains(&search.algorithm))
    };
    let mut picked = Search { heuristic: None, weight: None, ..before };
    if pick(ui, "The algorithm", &mut picked, searches.flatten().filter(suits), |it| {
        it.title().into()
    }) {
        lesson.searches[side] = Search { heuristic: before.heuristic, ..picked };
    }
    if picked.algorithm.is_guided() {
        pick_heuristic(ui, lesson, side);
    }
    // Greedy search goes by h alone, so a weight changes nothing.
    if picked.algorithm.is_guided() && picked.algorithm != Algorithm::Greedy {
        pick_weight(ui, lesson, side);
    }
    lesson.searches[side] != before
}

fn pick_heuristic(ui: &mut Ui, lesson: &mut Lesson, side: usize) {
    let unsuited =
        if lesson.problem.grid().is_some() { Heuristic::Estimates } else { Heuristic::Landmarks };
    let heuristics = Heuristic::ALL.iter().copied().filter(|&heuristic| heuristic != unsuited);
    let mut heuristic = lesson.heuristic(side);
    if pick(ui, "The heuristic h", &mut heuristic, heuristics, |it| it.title().into()) {
        lesson.searches[side].heuristic = Some(heuristic);
    }
}

fn pick_weight(ui: &mut Ui, lesson: &mut Lesson, side: usize) {
    if ui.available_width() > 220.0 {
        ui.weak("weight");
    }
    ui.spacing_mut().slider_width = (ui.available_width() - 60.0).clamp(20.0, 120.0);
    let mut weight = lesson.options(side).heuristic_weight();
    let slider = Slider::new(&mut weight, 0.0..=5.0).clamping(SliderClamping::Edits);
    let slider = ui.add(slider.step_by(0.1).fixed_decimals(1).prefix("×"));
    if slider.on_hover_text("Multiplies h. Above 1 the search hurries, and may miss").changed() {
        lesson.searches[side].weight = Some((weight * 10.0).round() / 10.0);
    }
}
