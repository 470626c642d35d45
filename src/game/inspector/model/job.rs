//! Work off the main thread.

use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Has a thread of its own, because the game's pools may have only one, busy with tables.
pub struct Job<T> {
    thread: JoinHandle<T>,
    began: Instant,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self { thread: thread::spawn(work), began: Instant::now() }
    }

    pub fn age(&self) -> Duration {
        self.began.elapsed()
    }

    /// Empties the slot and returns the result, if its job has ended.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let job = slot.take_if(|job| job.thread.is_finished())?;
        Some(job.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
