//! How a search did, in figures and in words.

use crate::game::hud::theme::{DANGER, QUIET, TEXT};
use crate::game::inspector::model::{Pane, Run, Scene};
use crate::game::inspector::palette::SHORTEST;
use crate::search::{NoRoute, Rounded, excess};
use bevy_egui::egui::{self, FontId, TextFormat, Ui, text::LayoutJob};
use std::time::Duration;

pub fn show_figures(ui: &mut Ui, pane: &Pane) {
    let is_wide = ui.available_width() > 480.0;
    let mut line = LayoutJob::default();
    let mut add = |text: &str, colour| {
        line.append(text, 0.0, TextFormat::simple(FontId::proportional(13.5), colour));
    };
    match pane.run.as_ref().map(|run| (run, &run.outcome)) {
        None => add("Searching…", QUIET),
        Some((_, Err(NoRoute::Unsuited(_)))) => add("Can't run here", DANGER),
        Some((_, Err(NoRoute::OverBudget(_)))) => add("Gave up", DANGER),
        Some((_, Err(reason))) => add(&format!("No route: {reason}"), DANGER),
        Some((run, Ok(solution))) => {
            let gap = if is_wide { "     " } else { "   " };
            add(&solution.expanded.to_string(), TEXT);
            add(&format!(" expanded{gap}cost "), QUIET);
            add(
                &format!("{}{gap}{}{gap}", Rounded(solution.route.cost, 3), duration(run.time)),
                TEXT,
            );
            let more =
                solution.missed.as_ref().and_then(|best| excess(solution.route.cost, best.cost));
            match (more, solution.is_guaranteed, is_wide) {
                (Some(more), _, true) => add(&format!("{more} above the shortest"), SHORTEST),
                (Some(more), ..) => add(&format!("+{more}"), SHORTEST),
                (None, true, true) => add("guaranteed shortest", QUIET),
                (None, true, false) => add("shortest", QUIET),
                (None, false, true) => add("shortest, but not guaranteed", QUIET),
                (None, false, false) => add("no guarantee", QUIET),
            }
        }
    }
    ui.label(line);
    // A quick search would only make it blink.
    if pane.searching_for() > Duration::from_millis(200) {
        ui.add(egui::Spinner::new().size(12.0));
    }
}

fn duration(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        micros if micros < 10.0 => format!("{micros:.1} µs"),
        micros if micros < 1000.0 => format!("{micros:.0} µs"),
        micros => format!("{:.1} ms", micros / 1000.0),
    }
}

/// What the step did and, after the last, what came of it all.
pub fn sentence(run: &Run, scene: &Scene) -> String {
    let step = || run.replay.sentence(|node| scene.name(node));
    match &run.outcome {
        _ if !run.is_at_end() => step(),
        Err(NoRoute::Sealed) if !run.replay.trace().is_cut_short() => {
            "There is nothing left to try, so no route joins the start and the goal.".into()
        }
        Err(reason) => {
            let reason = reason.to_string();
            format!("{}{}.", reason[..1].to_uppercase(), &reason[1..])
        }
        Ok(_) if run.replay.trace().is_cut_short() => {
            "The recording is full here. The search went on, and found this route.".into()
        }
        Ok(solution) => match &solution.missed {
            None => step(),
            Some(best) => {
                let (best, blame) =
                    (Rounded(best.cost, 3), solution.blame.as_deref().unwrap_or_default());
                format!("{} The dashed one costs only {best}. {blame}", step())
            }
        },
    }
}
