//! Runs searches off the main thread, the urgent ones first.

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, TaskPoolBuilder, futures_lite::future},
};
use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

/// The async pool may have a single thread, which a long job would keep from every click. Tables
/// and whole-map fields run here instead, one on each thread.
static LONG_JOBS: LazyLock<TaskPool> = LazyLock::new(|| {
    TaskPoolBuilder::new().num_threads(2).thread_name("orcstar long jobs".into()).build()
});

/// When a search's answer takes effect. Insert it as a resource.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Delivery {
    /// On the first tick after the search ends. The main thread never waits.
    #[default]
    WhenReady,
    /// This many ticks after the request, waiting for the search if need be; a field over the
    /// whole map takes longer by its size. The same orders then give the same run every time.
    AfterTicks(u32),
}

/// Counts the plugin's background work.
#[derive(Resource, Default)]
pub struct Searches {
    shared: Arc<Shared>,
    /// This tick's jobs, handed over under one lock.
    staged: Vec<(Lane, Job)>,
    tasks: Vec<Task<()>>,
    delivery: Delivery,
    tick: u64,
    started: u64,
    waited: Duration,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    ended: AtomicU64,
    busy_nanos: AtomicU64,
}

#[derive(Default)]
struct Queue {
    urgent: VecDeque<Job>,
    normal: VecDeque<Job>,
    workers: usize,
}

type Job = Box<dyn FnOnce(&Shared) + Send + Sync>;
type Slot<T> = OnceLock<Mutex<Option<thread::Result<T>>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Urgent,
    Normal,
    /// A job that is expected to take about this many ticks.
    Long(u32),
}

/// An answer to come. Dropping it cancels the search, if that has not begun.
pub(super) struct Pending<T> {
    slot: Arc<Slot<T>>,
    due: Option<u64>,
}

impl Searches {
    /// How many searches have been asked for so far.
    pub fn started(&self) -> u64 {
        self.started
    }

    /// How many are queued or running.
    pub fn in_flight(&self) -> u64 {
        self.started - self.shared.ended.load(Relaxed)
    }

    /// The time that they have taken, on other threads.
    pub fn busy(&self) -> Duration {
        Duration::from_nanos(self.shared.busy_nanos.load(Relaxed))
    }

    /// The time that the main thread has waited for them, under [`Delivery::AfterTicks`].
    pub fn waited(&self) -> Duration {
        self.waited
    }

    pub(super) fn tick(&self) -> u64 {
        self.tick
    }

    pub(super) fn submit<T: Send + 'static>(
        &mut self,
        lane: Lane,
        search: impl FnOnce() -> T + Send + Sync + 'static,
    ) -> Pending<T> {
        let slot = Arc::new(Slot::new());
        let wanted = Arc::downgrade(&slot);
        let job = move |shared: &Shared| {
            let began = Instant::now();
            let answer =
                wanted.upgrade().map(|slot| (slot, panic::catch_unwind(AssertUnwindSafe(search))));
            shared.busy_nanos.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
            shared.ended.fetch_add(1, Relaxed);
            if let Some((slot, answer)) = answer {
                slot.get_or_init(|| Mutex::new(Some(answer)));
            }
        };
        self.staged.push((lane, Box::new(job)));
        self.started += 1;
        let extra = if let Lane::Long(ticks) = lane { ticks } else { 0 };
        let due = match self.delivery {
            Delivery::WhenReady => None,
            Delivery::AfterTicks(ticks) => {
                Some(self.tick + u64::from(ticks.max(1)) + u64::from(extra))
            }
        };
        Pending { slot, due }
    }

    /// Takes the answer if its time has come. A panic in the search resumes here.
    #[inline]
    pub(super) fn collect<T>(&mut self, pending: &mut Option<Pending<T>>) -> Option<T> {
        let Pending { slot, due } = pending.as_ref()?;
        let answer = match *due {
            None => slot.get()?,
            Some(due) if due > self.tick => return None,
            Some(_) => slot.get().unwrap_or_else(|| self.wait(|| slot.wait())),
        };
        let answer = lock(answer).take();
        *pending = None;
        answer.map(|answer| answer.unwrap_or_else(|cause| panic::resume_unwind(cause)))
    }

    /// Counts the time that `block` takes as spent waiting.
    pub(super) fn wait<T>(&mut self, block: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let value = block();
        self.waited += began.elapsed();
        value
    }

    /// Runs work that is no search, and that nobody waits for, away from the clicks.
    pub(super) fn in_background(&mut self, work: impl FnOnce() + Send + 'static) {
        self.tasks.push(LONG_JOBS.spawn(async { work() }));
    }
}

pub(super) fn begin_tick(mut searches: ResMut<Searches>, delivery: Res<Delivery>) {
    searches.tick += 1;
    searches.delivery = *delivery;
    searches.tasks.retain(|task| !task.is_finished());
}

pub(super) fn start_workers(searches: ResMut<Searches>) {
    let Searches { shared, staged, tasks, .. } = searches.into_inner();
    if staged.is_empty() {
        return;
    }
    let mut queue = lock(&shared.queue);
    for (lane, job) in staged.drain(..) {
        match lane {
            Lane::Urgent => queue.urgent.push_back(job),
            Lane::Normal => queue.normal.push_back(job),
            Lane::Long(_) => {
                let shared = shared.clone();
                tasks.push(LONG_JOBS.spawn(async move { job(&shared) }));
            }
        }
    }
    let pool = AsyncComputeTaskPool::get_or_init(TaskPool::default);
    while queue.workers < pool.thread_num().min(queue.urgent.len() + queue.normal.len()) {
        queue.workers += 1;
        tasks.push(pool.spawn(work(shared.clone())));
    }
}

async fn work(shared: Arc<Shared>) {
    loop {
        let job = {
            let mut queue = lock(&shared.queue);
            let Some(job) = queue.urgent.pop_front().or_else(|| queue.normal.pop_front()) else {
                queue.workers -= 1;
                return;
            };
            job
        };
        job(&shared);
        // The pool is shared with the rest of the game.
        future::yield_now().await;
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
