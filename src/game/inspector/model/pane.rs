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

/// A browser's clock ticks only every 100 µs or more, so there a time is the mean of many rounds.
const MOST_ROUNDS: usize = if IN_BROWSER { 2000 } else { 8 };
/// The time for the rounds after the first three.
const EXTRA_TIME: Duration = Duration::from_millis(if IN_BROWSER { 12 } else { 4 });
/// A round that is this much slower than the best was interrupted.
const INTERRUPTION: Duration = Duration::from_micros(if IN_BROWSER { 1100 } else { 0 });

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
    while times.len() < MOST_ROUNDS && spent < allowance {
        // Copying an incremental search's memory is not timed, but uses up the allowance.
        let began = Instant::now();
        let (mut twin, mut time) = (primed.clone(), Duration::ZERO);
        spent += began.elapsed();
        timed(question.rehearse(map.as_ref(), &mut twin), |slice| time += slice).await;
        times.push(time);
        spent += time;
        if times.len() == 3 {
            allowance = spent + EXTRA_TIME;
        }
        pause().await;
    }
    let least = times.iter().copied().min().unwrap_or_default();
    times.retain(|&time| time <= least + INTERRUPTION);
    times.iter().sum::<Duration>() / times.len() as u32
}
