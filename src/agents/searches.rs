//! Starts searches as jobs, and decides on which tick their answers are used.

use crate::jobs::{Job, Jobs, Priority, Runner, timed};
use bevy::{platform::time::Instant, prelude::*};
use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

/// The nodes that a search is reckoned to close in one tick's time.
const NODES_PER_TICK: usize = 65_536;

/// When a search's answer takes effect. Insert it as a resource.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// On the first tick after the search ends. The main thread never waits.
    #[default]
    WhenReady,
    /// This many ticks after the request, waiting for the search if need be; work on the whole map
    /// takes longer by its size. The same orders then give the same run every time.
    AfterTicks(u32),
    /// Like `AfterTicks`, with a delay that is drawn for each answer. They come late and out of
    /// order as they may by default, but a seed always gives the same run.
    Shuffled {
        /// Picks the delays.
        seed: u64,
        /// The longest delay.
        most_ticks: u32,
    },
}

/// Counts the plugin's background work.
#[derive(Resource, Default)]
pub struct Searches {
    jobs: Jobs,
    /// This tick's jobs. Queued one by one, they would fight the workers for the lock.
    staged: Vec<(Priority, Arc<dyn Runner>)>,
    totals: Arc<Totals>,
    delivery: Delivery,
    tick: u64,
    /// How many jobs have been asked for, and how many of them were searches.
    requests: u64,
    started: u64,
    waited: Duration,
}

#[derive(Default)]
struct Totals {
    ended: AtomicU64,
    busy_nanos: AtomicU64,
}

/// Counts a search out when it ends or is cancelled.
struct InFlight(Arc<Totals>);

impl Drop for InFlight {
    fn drop(&mut self) {
        self.0.ended.fetch_add(1, Relaxed);
    }
}

/// An answer to come. Dropping it cancels the work.
pub(super) struct Pending<T> {
    job: Job<T>,
    /// The tick on which it is used, if that is set.
    due: Option<u64>,
}

impl Searches {
    /// How many searches have been asked for so far.
    pub fn started(&self) -> u64 {
        self.started
    }

    /// How many are queued or running.
    pub fn in_flight(&self) -> u64 {
        self.started - self.totals.ended.load(Relaxed)
    }

    /// The time that they have taken.
    pub fn busy(&self) -> Duration {
        Duration::from_nanos(self.totals.busy_nanos.load(Relaxed))
    }

    /// The time that the main thread has waited for answers that were due on a set tick.
    pub fn waited(&self) -> Duration {
        self.waited
    }

    /// The number of the fixed step, counting those in which the plugin planned.
    #[inline]
    pub(super) fn tick(&self) -> u64 {
        self.tick
    }

    /// The ticks that closing this many nodes is reckoned to take.
    pub(super) fn ticks_for(nodes: usize) -> u64 {
        (nodes / NODES_PER_TICK) as u64
    }

    /// Starts a search that is expected to take about `ticks`.
    pub(super) fn search<T: Send + 'static>(
        &mut self,
        priority: Priority,
        ticks: u64,
        search: impl Future<Output = T> + Send + 'static,
    ) -> Pending<T> {
        self.started += 1;
        let in_flight = InFlight(self.totals.clone());
        self.start(priority, ticks, async move {
            let InFlight(totals) = &in_flight;
            let count =
                |time: Duration| _ = totals.busy_nanos.fetch_add(time.as_nanos() as u64, Relaxed);
            timed(search, count).await
        })
    }

    /// Like [`search`](Self::search), for work that isn't counted as one.
    pub(super) fn start<T: Send + 'static>(
        &mut self,
        priority: Priority,
        ticks: u64,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Pending<T> {
        self.requests += 1;
        let delay = match self.delivery {
            Delivery::WhenReady => None,
            Delivery::AfterTicks(delay) => Some(delay.max(1)),
            Delivery::Shuffled { seed, most_ticks } => {
                let seed = seed.rotate_left(32) ^ self.requests;
                Some(fastrand::Rng::with_seed(seed).u32(1..=most_ticks.max(1)))
            }
        };
        let due = delay.map(|delay| self.tick + u64::from(delay) + ticks);
        let (job, runner) = Job::new(work);
        self.staged.push((priority, runner));
        Pending { job, due }
    }

    #[inline]
    pub(super) fn is_due<T: Send + 'static>(&self, pending: &Pending<T>) -> bool {
        pending.due.map_or_else(|| pending.job.is_done(), |due| due <= self.tick)
    }

    /// The answer, now, whether or not it is due.
    pub(super) fn wait<T: Send + 'static>(&mut self, Pending { job, .. }: Pending<T>) -> T {
        let began = (!job.is_done()).then(Instant::now);
        let answer = job.wait();
        self.waited += began.map_or(Duration::ZERO, |began| began.elapsed());
        answer
    }

    /// Takes the answer if it is due.
    #[inline]
    pub(super) fn collect<T: Send + 'static>(
        &mut self,
        slot: &mut Option<Pending<T>>,
    ) -> Option<T> {
        slot.take_if(|pending| self.is_due(pending)).map(|pending| self.wait(pending))
    }

    /// Drops something large off the frame.
    pub(super) fn free(&mut self, value: impl Send + 'static) {
        self.start(Priority::Free, 0, async { drop(value) }).job.detach();
    }
}

/// Comes before `FixedUpdate`, whose systems may start searches ahead of the plugin's own.
pub(super) fn read_settings(
    mut searches: ResMut<Searches>,
    jobs: Res<Jobs>,
    delivery: Res<Delivery>,
) {
    (searches.jobs, searches.delivery) = (jobs.clone(), *delivery);
}

pub(super) fn begin_tick(mut searches: ResMut<Searches>) {
    searches.tick += 1;
}

pub(super) fn start_work(searches: ResMut<Searches>) {
    let Searches { jobs, staged, .. } = searches.into_inner();
    if !staged.is_empty() {
        jobs.queue(staged.drain(..));
    }
}
