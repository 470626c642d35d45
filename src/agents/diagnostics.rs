//! The plugin's counters, in Bevy's `Diagnostics`.

use super::{Packs, Searches, movement::Bodies};
use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
};
use std::time::Duration;

/// The paths under which the plugin's counters are in Bevy's `DiagnosticsStore`. They are measured
/// in each fixed step.
#[derive(Clone, Copy, Debug)]
pub struct NavDiagnostics;

impl NavDiagnostics {
    /// How many agents there are.
    pub const AGENTS: DiagnosticPath = DiagnosticPath::const_new("orcstar/agents");
    /// How many searches are asked for in a second.
    pub const SEARCHES: DiagnosticPath = DiagnosticPath::const_new("orcstar/searches");
    /// How many are queued or running.
    pub const IN_FLIGHT: DiagnosticPath = DiagnosticPath::const_new("orcstar/in_flight");
    /// The share of one core that they take, in percent.
    pub const BUSY: DiagnosticPath = DiagnosticPath::const_new("orcstar/busy");
    /// How many packs of chasers share flow fields.
    pub const PACKS: DiagnosticPath = DiagnosticPath::const_new("orcstar/packs");
}

pub(super) fn plugin(app: &mut App) {
    app.register_diagnostic(Diagnostic::new(NavDiagnostics::AGENTS))
        .register_diagnostic(Diagnostic::new(NavDiagnostics::SEARCHES).with_suffix("/s"))
        .register_diagnostic(Diagnostic::new(NavDiagnostics::IN_FLIGHT))
        .register_diagnostic(Diagnostic::new(NavDiagnostics::BUSY).with_suffix("%"))
        .register_diagnostic(Diagnostic::new(NavDiagnostics::PACKS))
        .add_systems(FixedPostUpdate, measure);
}

fn measure(
    mut diagnostics: Diagnostics,
    (time, searches, packs, bodies): (Res<Time>, Res<Searches>, Res<Packs>, Res<Bodies>),
    mut last: Local<(u64, Duration)>,
) {
    let (started, busy) = std::mem::replace(&mut *last, (searches.started(), searches.busy()));
    let (started, busy) = ((last.0 - started) as f64, (last.1 - busy).as_secs_f64());
    let sharing = || packs.packs.iter().filter(|pack| pack.shares_fields()).count() as f64;
    diagnostics.add_measurement(&NavDiagnostics::AGENTS, || bodies.members.len() as f64);
    diagnostics.add_measurement(&NavDiagnostics::SEARCHES, || started / time.delta_secs_f64());
    diagnostics.add_measurement(&NavDiagnostics::IN_FLIGHT, || searches.in_flight() as f64);
    diagnostics.add_measurement(&NavDiagnostics::BUSY, || 100.0 * busy / time.delta_secs_f64());
    diagnostics.add_measurement(&NavDiagnostics::PACKS, sharing);
}
