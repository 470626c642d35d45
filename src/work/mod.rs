//! Long work that can pause, share cores and borrow memory. It starts no thread and reads no clock.
//!
//! Long work is an `async fn` that calls [`pause`] every few dozen microseconds. Whoever polls it
//! decides whether to go on, so one loop serves a caller who waits, a pool with more urgent work,
//! and a frame with a budget. Dropping it cancels it. It needs no waker, and uses none.

mod parallel;
mod spares;

pub(crate) use parallel::for_each;
pub(crate) use spares::{Lent, Spares};

use std::{
    future::poll_fn,
    pin::{Pin, pin},
    task::{Context, Poll, Waker},
};

/// A search pauses after expanding this many nodes.
pub(crate) const NODES_PER_SLICE: usize = 1024;

/// Ends a slice of work.
pub(crate) async fn pause() {
    let mut has_paused = false;
    let once = |_: &mut Context| match std::mem::replace(&mut has_paused, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    };
    poll_fn(once).await;
}

/// Counts the tiles that a pass over a map has dealt with, to pause it now and then.
#[derive(Default)]
pub(crate) struct Pace(usize);

impl Pace {
    pub async fn after(&mut self, tiles: usize) {
        self.0 += tiles;
        if self.0 >= 4 * NODES_PER_SLICE {
            self.0 = 0;
            pause().await;
        }
    }
}

/// Runs `work` up to its next pause.
#[inline]
pub(crate) fn run_slice<F: Future + ?Sized>(work: Pin<&mut F>) -> Poll<F::Output> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs `work` to its end on this thread.
#[inline]
pub(crate) fn finish<T>(work: impl Future<Output = T>) -> T {
    finish_while(work, || true).expect("it is always wanted")
}

/// Runs `work` on this thread, asking before each slice whether it is still `wanted`.
#[inline]
pub(crate) fn finish_while<T>(
    work: impl Future<Output = T>,
    wanted: impl Fn() -> bool,
) -> Option<T> {
    let mut work = pin!(work);
    while wanted() {
        if let Poll::Ready(value) = run_slice(work.as_mut()) {
            return Some(value);
        }
    }
    None
}
