//! How a search did, in figures and in words.

use super::{
    Run,
    palette::{DANGER, QUIET, SHORTEST, TEXT},
};
use crate::search::{NoRoute, Rounded, excess};
use egui::Color32;
use std::time::Duration;

impl Run {
    /// One line of figures, as pieces of text in their colours.
    pub fn figures(&self, time: Option<Duration>, is_wide: bool) -> Vec<(String, Color32)> {
        let solution = match &self.outcome {
            Err(NoRoute::Unsuited(_)) => return vec![("Can't run here".into(), DANGER)],
            Err(NoRoute::OverBudget(_)) => return vec![("Gave up".into(), DANGER)],
            Err(reason) => return vec![(format!("No route: {reason}"), DANGER)],
            Ok(solution) => solution,
        };
        let more = self.missed().and_then(|best| excess(solution.route.cost, best.cost));
        let verdict = match (more, solution.is_guaranteed, is_wide) {
            (Some(more), _, true) => (format!("{more} above the shortest"), SHORTEST),
            (Some(more), ..) => (format!("+{more}"), SHORTEST),
            (None, true, true) => ("guaranteed shortest".into(), QUIET),
            (None, true, false) => ("shortest".into(), QUIET),
            (None, false, true) => ("shortest, but not guaranteed".into(), QUIET),
            (None, false, false) => ("no guarantee".into(), QUIET),
        };
        let first = self.first_time.map(|first| match is_wide {
            true => format!(" ({first} the first time)"),
            false => format!(" ({first} at first)"),
        });
        let work = format!("{} expanded{}", solution.expanded, first.unwrap_or_default());
        let figures = [work, format!("cost {}", Rounded(solution.route.cost, 3))].into_iter();
        figures.chain(time.map(duration)).map(|text| (text, TEXT)).chain([verdict]).collect()
    }

    /// What the step did and, after the last, what came of it all.
    pub fn sentence(&self) -> String {
        let step = || self.replay.sentence(|node| self.problem.name(node));
        let is_cut_short = self.replay.trace().is_cut_short();
        match (&self.outcome, self.missed()) {
            _ if !self.is_at_end() => step(),
            (Err(NoRoute::Sealed), _) if !is_cut_short => {
                "There is nothing left to try, so no route joins the start and the goal.".into()
            }
            (Err(reason), _) => {
                let reason = reason.to_string();
                format!("{}{}.", reason[..1].to_uppercase(), &reason[1..])
            }
            _ if is_cut_short => {
                "The recording is full here. The search went on, and found this route.".into()
            }
            (Ok(solution), Some(best)) => {
                let blame = solution.blame.as_deref().unwrap_or_default();
                format!("{} The dashed one costs only {}. {blame}", step(), Rounded(best.cost, 3))
            }
            (Ok(_), None) if self.first_time.is_some() => {
                format!("{} No open node can change the route now, so the repair is done.", step())
            }
            (Ok(_), None) => step(),
        }
    }
}

fn duration(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        0.0 => "<1 µs".into(),
        micros if micros < 10.0 => format!("{micros:.1} µs"),
        micros if micros < 1000.0 => format!("{micros:.0} µs"),
        micros => format!("{:.1} ms", micros / 1000.0),
    }
}
