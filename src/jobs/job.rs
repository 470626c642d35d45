//! One job: the work, and the place where its result waits.

use crate::work::run_slice;
use bevy::platform::time::Instant;
use std::{
    future::poll_fn,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    pin::{Pin, pin},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    task::Poll,
    time::Duration,
};

/// A result to come. Dropping it cancels the work.
pub struct Job<T>(Arc<Shared<T>>);

struct Shared<T> {
    /// Locked while a slice runs.
    state: Mutex<State<T>>,
    is_done: AtomicBool,
    is_cancelled: AtomicBool,
    is_detached: AtomicBool,
}

enum State<T> {
    Working(Pin<Box<dyn Future<Output = T> + Send>>),
    Done(std::thread::Result<T>),
    Gone,
}

/// A job as the queue holds it.
pub trait Runner: Send + Sync {
    /// Works up to the next pause. It is ready when there is nothing more to do.
    fn run_slice(&self) -> Poll<()>;
}

impl<T: Send + 'static> Job<T> {
    /// A job that is yet to be queued.
    pub fn new(work: impl Future<Output = T> + Send + 'static) -> (Self, Arc<dyn Runner>) {
        let (is_done, is_cancelled, is_detached) = Default::default();
        let state = Mutex::new(State::Working(Box::pin(work)));
        let shared = Arc::new(Shared { state, is_done, is_cancelled, is_detached });
        (Self(shared.clone()), shared)
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.0.is_done.load(Ordering::Acquire)
    }

    /// Empties the slot and returns the result, if its job is done.
    #[cfg(any(feature = "game", test))]
    pub fn take(slot: &mut Option<Self>) -> Option<T> {
        slot.take_if(|job| job.is_done()).map(Self::wait)
    }

    /// The result. What is left of the work is done on this thread, and a panic in it resumes here.
    pub fn wait(self) -> T {
        let mut state = self.0.state.lock().unwrap_or_else(PoisonError::into_inner);
        while state.advance().is_pending() {}
        match std::mem::replace(&mut *state, State::Gone) {
            State::Done(result) => result.unwrap_or_else(|cause| resume_unwind(cause)),
            _ => unreachable!("only its owner cancels a job or takes its result"),
        }
    }

    /// Lets the work go on with nobody waiting for it.
    pub fn detach(self) {
        self.0.is_detached.store(true, Ordering::Relaxed);
    }
}

impl<T> Drop for Job<T> {
    /// A worker drops the work itself, which may hold much memory.
    fn drop(&mut self) {
        self.0.is_cancelled.store(!self.0.is_detached.load(Ordering::Relaxed), Ordering::Relaxed);
    }
}

impl<T> State<T> {
    fn advance(&mut self) -> Poll<()> {
        if let Self::Working(work) = self {
            *self = match catch_unwind(AssertUnwindSafe(|| run_slice(work.as_mut()))) {
                Ok(Poll::Pending) => return Poll::Pending,
                Ok(Poll::Ready(result)) => Self::Done(Ok(result)),
                Err(cause) => Self::Done(Err(cause)),
            };
        }
        Poll::Ready(())
    }
}

impl<T: Send> Runner for Shared<T> {
    fn run_slice(&self) -> Poll<()> {
        // If it is locked, its owner is finishing it.
        let Ok(mut state) = self.state.try_lock() else { return Poll::Ready(()) };
        if self.is_cancelled.load(Ordering::Relaxed) {
            *state = State::Gone;
        }
        let progress = state.advance();
        drop(state);
        self.is_done.store(progress.is_ready(), Ordering::Release);
        progress
    }
}

/// Does `work`, and tells `spent` the time of each slice. The pauses between them don't count.
pub async fn timed<T>(work: impl Future<Output = T>, mut spent: impl FnMut(Duration)) -> T {
    let mut work = pin!(work);
    let slice = |_: &mut std::task::Context| {
        let (began, progress) = (Instant::now(), run_slice(work.as_mut()));
        spent(began.elapsed());
        progress
    };
    poll_fn(slice).await
}
