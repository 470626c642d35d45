//! One search of the two: its recording, kept up to date.

use crate::{
    game::IN_BROWSER,
    jobs::{Job, Jobs, Priority, timed},
    lesson::{Primed, Question, Run},
    search::Snapshot,
    work::pause,
};
use bevy::{log::debug, platform::time::Instant};
use std::time::Duration;

/// The most rounds of timing, and the time for them after the first three. A browser's clock ticks
/// only every 100 µs or more, so there it takes the mean of many.
const ROUNDS: (usize, Duration) =
    if IN_BROWSER { (2000, Duration::from_millis(12)) } else { (8, Duration::from_millis(4)) };

#[derive(Default)]
pub struct Pane {
    /// The latest recording. It may be of a problem that has just changed.
    pub run: Option<Run>,
    /// What that search takes with nobody watching.
    pub time: Option<Duration>,
    /// The latest question, and when it was put.
    asked: Option<(Question, Instant)>,
    job: Option<Job<(Run, Option<Duration>)>>,
}

impl Pane {
    pub fn is_searching(&self) -> bool {
        self.job.is_some()
    }

    pub fn searching_for(&self) -> Duration {
        let asked = self.asked.as_ref().filter(|_| self.is_searching());
        asked.map_or(Duration::ZERO, |(_, at)| at.elapsed())
    }

    /// One job runs at a time, so a drag costs no more than the searches can keep up with. Choosing
    /// another search cancels it.
    pub(super) fn update(&mut self, question: Question, jobs: &Jobs) {
        if let Some((run, time)) = Job::take(&mut self.job) {
            if let (Ok(solution), Some(time)) = (&run.outcome, time) {
                let (algorithm, micros) =
                    (run.replay.trace().algorithm(), time.as_secs_f64() * 1e6);
                debug!("{algorithm} expanded {} in {micros:.1} µs", solution.expanded);
            }
            self.time = time;
            jobs.free(self.run.replace(run));
        }
        let asked = self.asked.as_ref().map(|(asked, _)| asked);
        self.job.take_if(|_| asked.is_some_and(|asked| asked.options != question.options));
        if self.job.is_none() && asked != Some(&question) {
            self.asked = Some((question.clone(), Instant::now()));
            self.job = Some(jobs.spawn(Priority::Field, async move {
                let primed = question.prime().await;
                let run = question.record(primed.clone()).await;
                // Out of budget, it would only take as long again to fail.
                let time =
                    if run.outcome.is_ok() { Some(time(&question, primed).await) } else { None };
                (run, time)
            }));
        }
    }
}

/// One timing alone is mostly noise, so only a slow search is timed just once.
async fn time(question: &Question, primed: Primed) -> Duration {
    let (map, mut times) = (question.problem.grid().map(Snapshot::of), Vec::new());
    let (mut spent, mut allowance) = (Duration::ZERO, Duration::from_millis(120));
    while times.len() < ROUNDS.0 && spent < allowance {
        let (began, mut twin, mut time) = (Instant::now(), primed.clone(), Duration::ZERO);
        spent += began.elapsed();
        timed(question.rehearse(map.as_ref(), &mut twin), |slice| time += slice).await;
        times.push(time);
        spent += time;
        if times.len() == 3 {
            allowance = spent + ROUNDS.1;
        }
        pause().await;
    }
    let least = times.iter().copied().min().unwrap_or_default();
    // A round that is more than a tick slower was interrupted.
    let tick = if IN_BROWSER { Duration::from_micros(1100) } else { Duration::ZERO };
    times.retain(|&time| time <= least + tick);
    times.iter().sum::<Duration>() / times.len() as u32
}
