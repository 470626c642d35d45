//! The one way to do work off the frame: by priority, in slices, and only while it is wanted.
//!
//! A job is a future that pauses now and then and waits for nothing. After each slice the most
//! deserving job gets the next, so a click never waits for a table to be built.

mod job;
mod queue;

pub(crate) use job::{Job, Runner, timed};
pub(crate) use queue::Priority;

use bevy::{
    platform::time::Instant,
    prelude::*,
    tasks::{AsyncComputeTaskPool, IoTaskPool, TaskPool, futures_lite::future::yield_now},
};
use queue::{Pool, Queue};
use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

/// Where background work runs: on Bevy's task pools by default, and in a browser for up to 4 ms of
/// each frame. Insert another before the first update to choose.
#[derive(Resource, Clone)]
pub struct Jobs {
    queue: Arc<Mutex<Queue>>,
    frame_budget: Option<Duration>,
}

impl Default for Jobs {
    fn default() -> Self {
        match cfg!(target_family = "wasm") {
            true => Self::in_frames(Duration::from_millis(4)),
            false => Self { queue: default(), frame_budget: None },
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Jobs>().add_systems(Last, work_in_frame);
}

impl Jobs {
    /// Uses no other thread: each frame ends with work for up to this long, and for one slice at
    /// least.
    pub fn in_frames(budget: Duration) -> Self {
        Self { queue: default(), frame_budget: Some(budget) }
    }

    /// Queues `work`. Dropping the result cancels it at its next pause.
    #[cfg(any(feature = "game", test))]
    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        priority: Priority,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Job<T> {
        let (job, runner) = Job::new(work);
        self.queue([(priority, runner)]);
        job
    }

    /// Queues jobs that were made with [`Job::new`], all under one lock.
    pub(crate) fn queue(&self, jobs: impl IntoIterator<Item = (Priority, Arc<dyn Runner>)>) {
        let (mut queue, mut hired) = (self.lock(), Vec::new());
        for (priority, runner) in jobs {
            queue.push(priority, runner);
            let pool = priority.pool();
            if self.frame_budget.is_none() && queue.hire(pool, task_pool(pool).thread_num()) {
                hired.push(pool);
            }
        }
        drop(queue);
        for pool in hired {
            let jobs = self.clone();
            let worker = async move {
                while jobs.run_slice(Some(pool)) {
                    // The pool is shared with the rest of the game.
                    yield_now().await;
                }
            };
            task_pool(pool).spawn(worker).detach();
        }
    }

    /// Drops a value off the frame. Giving megabytes back to the system takes milliseconds.
    #[cfg(feature = "game")]
    pub(crate) fn free(&self, value: impl Send + 'static) {
        self.spawn(Priority::Free, async { drop(value) }).detach();
    }

    /// Runs one slice for a worker of a pool, or of any job for the frame. Returns whether there
    /// was one.
    fn run_slice(&self, pool: Option<Pool>) -> bool {
        let Some((priority, runner)) = self.lock().pop(pool) else { return false };
        if runner.run_slice().is_pending() {
            self.lock().put_back(priority, runner);
        }
        true
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn task_pool(pool: Pool) -> &'static TaskPool {
    match pool {
        Pool::Compute => AsyncComputeTaskPool::get_or_init(TaskPool::default),
        Pool::Io => IoTaskPool::get_or_init(TaskPool::default),
    }
}

fn work_in_frame(jobs: Res<Jobs>) {
    let Some(budget) = jobs.frame_budget else { return };
    // It stops while there is still time for a long slice.
    let (began, mut spent, mut longest) = (Instant::now(), None, budget / 4);
    while spent.is_none_or(|spent| spent + longest < budget) && jobs.run_slice(None) {
        let before = spent.replace(began.elapsed()).unwrap_or_default();
        longest = longest.max(spent.unwrap_or_default() - before);
    }
    spent.inspect(|spent| trace!("jobs took {} µs", spent.as_micros()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::work::pause;

    type Log = Arc<Mutex<Vec<&'static str>>>;

    fn logging(
        jobs: &Jobs,
        priority: Priority,
        name: &'static str,
        slices: u32,
        log: &Log,
    ) -> Job<()> {
        let log = log.clone();
        jobs.spawn(priority, async move {
            for _ in 0..slices {
                log.lock().unwrap().push(name);
                pause().await;
            }
        })
    }

    #[test]
    fn a_click_interrupts_long_work_which_then_goes_on_where_it_paused() {
        let (jobs, log) = (Jobs::in_frames(Duration::ZERO), Log::default());
        let _table = logging(&jobs, Priority::Tables, "table", 2, &log);
        jobs.run_slice(None);
        let _order = logging(&jobs, Priority::Order, "order", 1, &log);
        let _click = logging(&jobs, Priority::Urgent, "click", 2, &log);
        while jobs.run_slice(None) {}
        assert_eq!(*log.lock().unwrap(), ["table", "click", "click", "order", "table"]);
    }

    #[test]
    fn a_dropped_job_stops_at_its_next_pause_and_a_detached_one_goes_on() {
        let (jobs, log) = (Jobs::in_frames(Duration::ZERO), Log::default());
        let begun = logging(&jobs, Priority::Order, "begun", 9, &log);
        drop(logging(&jobs, Priority::Order, "queued", 9, &log));
        logging(&jobs, Priority::Order, "detached", 2, &log).detach();
        jobs.run_slice(None);
        drop(begun);
        while jobs.run_slice(None) {}
        assert_eq!(*log.lock().unwrap(), ["begun", "detached", "detached"]);
        assert_eq!(Arc::strong_count(&log), 1, "what the jobs held is freed");
    }

    #[test]
    fn waiting_for_a_job_needs_no_other_thread() {
        let (jobs, log) = (Jobs::in_frames(Duration::ZERO), Log::default());
        let job = logging(&jobs, Priority::Field, "field", 3, &log);
        jobs.run_slice(None);
        job.wait();
        while jobs.run_slice(None) {}
        assert_eq!(*log.lock().unwrap(), ["field"; 3]);
    }

    #[test]
    fn routes_run_on_the_async_pool_and_a_panic_reaches_whoever_takes_the_result() {
        let pool = AsyncComputeTaskPool::get_or_init(|| {
            bevy::tasks::TaskPoolBuilder::new().thread_name("async".into()).build()
        });
        let name = async || std::thread::current().name().unwrap_or_default()[..5].to_owned();
        let finish = |job| {
            let mut job = Some(job);
            std::iter::repeat_with(|| Job::take(&mut job)).flatten().next()
        };
        let jobs = Jobs::default();
        let expected = bevy::tasks::block_on(pool.spawn(name()));
        assert_eq!(finish(jobs.spawn(Priority::Order, name())), Some(expected));
        let broken = jobs.spawn(Priority::Order, async { panic!("on purpose") });
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| finish(broken))).is_err());
        assert!(finish(jobs.spawn(Priority::Order, name())).is_some(), "the worker lives on");
    }
}
