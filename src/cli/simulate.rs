//! `orcstar simulate`: the game's own systems with no window, as fast as they go.

use super::choice_args::{self, ChoiceArgs};
use crate::{
    agents::{Agent, Body, Searches},
    grid::Tile,
    level::{Level, read_file, source::read_bytes},
    rules::{Player, Simulation, TICK_RATE},
    storage::named,
};
use anyhow::{Context, ensure};
use bevy::{log::LogPlugin, prelude::*};
use indicatif::ProgressIterator;
use std::{
    io::{self, BufWriter, Write, stderr, stdout},
    path::PathBuf,
    process::ExitCode,
    time::Duration,
};

const MOST_SECONDS: f64 = 86_400.0;

#[derive(clap::Args)]
pub struct Args {
    /// The level
    level: PathBuf,
    /// The game time to run for
    #[arg(long, default_value_t = 10.0)]
    seconds: f64,
    /// Order all the player's orcs to this tile
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    goto: Option<Tile>,
    /// Add this many enemies on open tiles
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=2_000_000))]
    chasers: u32,
    /// Picks where they stand. The same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write every position at every tick, as tick,id,kind,x,y. With `-` it goes to standard
    /// output, and the summary to standard error
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: ChoiceArgs,
}

#[derive(serde::Serialize)]
struct Summary {
    agents: usize,
    ticks: usize,
    tick_ms_median: f64,
    tick_ms_p99: f64,
    searches: u64,
    /// On other threads, and so in no tick's time.
    search_ms: f64,
    /// Between ticks, so that the run never gets ahead of its searches.
    waited_ms: f64,
    /// The mean over all agents of the tiles that they walked.
    tiles_walked: f64,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(
        args.seconds > 0.0 && args.seconds <= MOST_SECONDS,
        "--seconds must be above 0, and at most {MOST_SECONDS}"
    );
    let level = Level::with_assets(
        &args.level,
        &read_bytes(&args.level)?,
        &read_file,
        args.choice.choice().as_ref(),
    )?;
    choice_args::warn(&args.level, &level);
    let (width, height) = (level.grid().width(), level.grid().height());
    if let Some(goal) = args.goto {
        ensure!(
            level.grid().contains(goal),
            "--goto {goal} is outside the map, which is {width}×{height}"
        );
    }
    let trace_name = || args.trace.as_deref().unwrap_or("".as_ref()).display().to_string();
    let open = |path: &PathBuf| {
        named::refuse_inputs(path, level.sources().iter().chain([&args.level]))?;
        named::stream(path)
    };
    let trace = args.trace.as_ref().map(open).transpose().with_context(trace_name)?;
    let takes_stdout = matches!(trace, Some((_, true)));
    let mut trace = trace.map(|(stream, _)| BufWriter::new(stream));

    let mut simulation = Simulation::new(level, LogPlugin { filter: "warn".into(), ..default() });
    simulation.add_chasers(args.chasers as usize, args.seed);
    args.goto.into_iter().for_each(|goal| simulation.order_orcs(goal));
    let world = simulation.app.world_mut();
    let mut agents: Vec<(Entity, bool)> =
        world.query_filtered::<(Entity, Has<Player>), With<Agent>>().iter(world).collect();
    agents.sort_by_key(|&(entity, is_player)| (!is_player, entity.index_u32()));
    let mut bodies = world.query::<&Body>();

    let ticks = (args.seconds * TICK_RATE).round().max(1.0) as usize;
    let (mut times, mut walked) = (Vec::with_capacity(ticks), 0.0);
    for tick in (0..ticks).progress() {
        times.push(simulation.tick());
        let world = simulation.app.world();
        walked += bodies.iter(world).map(|body| f64::from(body.velocity().length())).sum::<f64>()
            / TICK_RATE;
        if let Some(trace) = &mut trace {
            write_tick(trace, tick, &agents, world).with_context(trace_name)?;
        }
    }
    if let Some(mut trace) = trace {
        trace.flush().with_context(trace_name)?;
    }

    times.sort_unstable();
    let ms = |time: Duration| time.as_secs_f64() * 1e3;
    let searches = simulation.app.world().resource::<Searches>();
    let summary = Summary {
        agents: agents.len(),
        ticks,
        tick_ms_median: ms(times[ticks / 2]),
        tick_ms_p99: ms(times[(ticks * 99).div_ceil(100) - 1]),
        searches: searches.started(),
        search_ms: ms(searches.busy()),
        waited_ms: ms(searches.waited()),
        tiles_walked: walked / agents.len().max(1) as f64,
    };
    let text = if args.json { serde_json::to_string(&summary)? } else { summary.describe() };
    match takes_stdout {
        true => writeln!(stderr(), "{text}")?,
        false => writeln!(stdout(), "{text}")?,
    }
    Ok(ExitCode::SUCCESS)
}

fn write_tick(
    trace: &mut impl Write,
    tick: usize,
    agents: &[(Entity, bool)],
    world: &World,
) -> io::Result<()> {
    if tick == 0 {
        writeln!(trace, "tick,id,kind,x,y")?;
    }
    for (id, &(entity, is_player)) in agents.iter().enumerate() {
        let Some(Vec2 { x, y }) = world.get::<Body>(entity).map(Body::position) else { continue };
        writeln!(
            trace,
            "{tick},{id},{},{x:.4},{y:.4}",
            if is_player { "player" } else { "enemy" }
        )?;
    }
    Ok(())
}

impl Summary {
    fn describe(&self) -> String {
        let Self {
            agents,
            ticks,
            tick_ms_median,
            tick_ms_p99,
            searches,
            search_ms,
            waited_ms,
            tiles_walked,
        } = self;
        format!(
            "{agents} agents walked {tiles_walked:.1} tiles each in {ticks} ticks\n\
             a tick: median {tick_ms_median:.3} ms, 99th percentile {tick_ms_p99:.3} ms\n\
             {searches} searches: {search_ms:.1} ms in the background, and {waited_ms:.1} ms spent waiting for them and for tables"
        )
    }
}
