//! The panel at the end of a level.

use super::{
    key_label,
    theme::{self, DANGER, GOLD, QUIET, TEXT, Theme, pixel},
};
use crate::{
    agents::Body,
    game::{
        Mode,
        data::Progress,
        draw::{Art, Cell},
        files::LevelFile,
        play::{Command, Score, Verdict},
        view::View,
    },
    level::Level,
    rules::{CurrentLevel, Player},
};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText, Ui},
};

const WIDTH: f32 = 440.0;
/// The seconds from one star's lighting up to the next's.
const STAR_BEAT: f32 = 0.25;

pub(super) fn show(
    mut contexts: EguiContexts,
    (theme, art, view): (Res<Theme>, Res<Art>, Res<View>),
    (level, score): (Res<CurrentLevel>, Res<Score>),
    (file, progress): (Res<LevelFile>, Res<Progress>),
    mut commands: MessageWriter<Command>,
    orcs: Query<&Body, With<Player>>,
    mut tally: Local<(String, bool)>,
) -> Result {
    let Some(verdict) = score.verdict else { return Ok(()) };
    if verdict == Verdict::WonAll && (score.since_verdict < 0.2 || tally.0.is_empty()) {
        let levels = file.all_levels().0;
        let stars: usize = levels
            .iter()
            .filter_map(|it| progress.record(it))
            .map(|it| usize::from(it.stars))
            .sum();
        let has_won_all = levels.iter().all(|level| progress.record(level).is_some());
        *tally = (format!("You have {stars} of {} stars.", 3 * levels.len()), has_won_all);
    }
    let next = format!("next level in {:.0}", score.countdown().ceil().max(1.0));
    let (again, levels) = (("R", "try again", Command::Restart), ("L", "levels", Command::Pick));
    let (title, colour, buttons) = match verdict {
        Verdict::Won => ("All the loot is yours!", GOLD, [("N", &*next, Command::Step(1)), again]),
        Verdict::WonAll if tally.1 => ("Every hoard is plundered!", GOLD, [levels, again]),
        Verdict::WonAll => ("The last hoard is yours!", GOLD, [levels, again]),
        Verdict::WonTrial => {
            ("All the loot is yours!", GOLD, [("E", "edit", Command::Toggle(Mode::Edit)), again])
        }
        Verdict::Lost => ("Caught!", DANGER, [again, levels]),
    };
    let drop = 40.0 * (1.0 - (score.since_verdict * 5.0).min(1.0)).powi(2);
    // It keeps to the half of the window that the orcs are not in.
    let height: f32 =
        orcs.iter().map(|orc| view.to_screen(orc.position()).y - view.size().y / 2.0).sum();
    let side = if height < 0.0 && verdict == Verdict::Lost {
        Align2::CENTER_BOTTOM
    } else {
        Align2::CENTER_TOP
    };
    let area = theme::floating("verdict", side, Vec2::new(0.0, 64.0 - drop));
    area.show(contexts.ctx_mut()?, |ui| {
        theme::plate().inner_margin(20).show(ui, |ui| {
            ui.set_width(WIDTH.min(view.size().x - 50.0));
            ui.vertical_centered(|ui| {
                ui.label(RichText::new(title).font(theme::pixel_font(32.0)).color(colour));
                ui.add_space(8.0);
                match score.cheat {
                    _ if verdict == Verdict::Lost => {
                        let advice =
                            level.hint.as_deref().unwrap_or("Space pauses, to plan a way.");
                        ui.label(pixel(String::from_iter(advice.chars().take(300)), QUIET));
                    }
                    Some(cheat) => {
                        _ = ui.label(pixel(format!("It doesn't count: {cheat}."), QUIET))
                    }
                    None => stars(ui, (&theme, &art), &score, &level),
                }
                if verdict == Verdict::WonAll {
                    ui.label(pixel(&tally.0, GOLD));
                }
                ui.add_space(12.0);
                ui.spacing_mut().button_padding = egui::vec2(14.0, 6.0);
                ui.columns(buttons.len(), |columns| {
                    for (ui, (key, action, command)) in columns.iter_mut().zip(buttons) {
                        let button = ui.vertical_centered_justified(|ui| {
                            ui.button(key_label(key, action, TEXT))
                        });
                        commands.write_batch(button.inner.clicked().then_some(command));
                    }
                });
            });
        });
    });
    Ok(())
}

fn stars(ui: &mut Ui, (theme, art): (&Theme, &Art), score: &Score, level: &Level) {
    let quick = level.par.map_or("in any time".into(), |par| format!("within {par} s"));
    let feats = ["all the loot", "no heart lost", &quick].into_iter().zip(score.stars(level));
    ui.columns(3, |columns| {
        for ((beat, ui), (feat, is_earned)) in (1_u8..).zip(columns).zip(feats) {
            ui.vertical_centered(|ui| {
                let is_lit = is_earned && score.since_verdict > STAR_BEAT * f32::from(beat);
                ui.add(theme.icon(art, Cell::star(is_lit), 64.0));
                ui.label(pixel(feat, if is_earned { TEXT } else { QUIET }));
            });
        }
    });
    let best = match score.earlier.map(|record| record.seconds) {
        Some(best) if best <= score.time() => format!(" · your best is {best:.1} s"),
        Some(_) => " · your best yet".into(),
        None => String::new(),
    };
    ui.add_space(8.0);
    ui.label(pixel(format!("{:.1} s{best}", score.time()), QUIET));
}
