//! Decides which job gets the next slice.

use super::job::Runner;
use std::{collections::VecDeque, sync::Arc};

/// What a job is for. Jobs of one kind go first come, first served.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// What the player is waiting to see: a click's route, or the field around a target.
    Urgent,
    /// The first route of an order.
    Order,
    /// Keeping tables up to date with edits.
    Upkeep,
    /// Finding the routes that an edit could improve.
    Review,
    /// A route in place of one that no longer leads there.
    Repath,
    /// A route that may be better than one that does.
    Refine,
    /// A search of the whole map: a field, a hunt, or the inspector's.
    Field,
    /// Building tables.
    Tables,
    /// Reading or saving a file.
    #[cfg(feature = "game")]
    File,
    /// Painting a picture.
    #[cfg(feature = "game")]
    Paint,
    /// Giving memory back.
    Free,
}

const KINDS: usize = Priority::Free as usize + 1;

/// One of Bevy's task pools. Work that may block without a pause stays off the routes' pool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pool {
    Compute,
    Io,
}

impl Priority {
    pub(super) fn pool(self) -> Pool {
        if self as usize <= Self::Tables as usize { Pool::Compute } else { Pool::Io }
    }

    /// Its share of the slices while others wait too. Only urgent work may keep the rest waiting for
    /// good: if a stream of orders did, the tables that they need would never come.
    fn share(self) -> Option<u64> {
        match self {
            Self::Urgent => None,
            Self::Order => Some(64),
            Self::Upkeep | Self::Review => Some(16),
            #[cfg(feature = "game")]
            Self::File => Some(16),
            Self::Repath => Some(8),
            _ => Some(4),
        }
    }
}

/// Stride scheduling: each kind of job runs up a debt, the slower the larger its share, and
/// the least in debt goes next.
#[derive(Default)]
pub(super) struct Queue {
    lanes: [Lane; KINDS],
    /// For each pool, the debt of the lane that ran last, and how many workers it has.
    clocks: [u64; 2],
    workers: [usize; 2],
}

#[derive(Default)]
struct Lane {
    jobs: VecDeque<(Priority, Arc<dyn Runner>)>,
    debt: u64,
}

impl Queue {
    pub fn push(&mut self, priority: Priority, job: Arc<dyn Runner>) {
        let lane = &mut self.lanes[priority as usize];
        // Time spent with nothing to do earns no credit.
        if priority.share().is_some() {
            lane.debt = lane.debt.max(self.clocks[priority.pool() as usize]);
        }
        lane.jobs.push_back((priority, job));
    }

    /// Counts in one more worker, unless the pool has one on each of its `threads`.
    pub fn hire(&mut self, pool: Pool, threads: usize) -> bool {
        let has_room = self.workers[pool as usize] < threads.max(1);
        self.workers[pool as usize] += usize::from(has_room);
        has_room
    }

    /// The next job of a pool, or of any. A pool's worker that gets none is counted out.
    pub fn pop(&mut self, pool: Option<Pool>) -> Option<(Priority, Arc<dyn Runner>)> {
        let is_due = |lane: &&mut Lane| {
            lane.jobs.front().is_some_and(|job| pool.is_none_or(|pool| job.0.pool() == pool))
        };
        let Some(lane) = self.lanes.iter_mut().filter(is_due).min_by_key(|lane| lane.debt) else {
            pool.into_iter().for_each(|pool| self.workers[pool as usize] -= 1);
            return None;
        };
        let job = lane.jobs.pop_front()?;
        // Without pools, all lanes compete for one thread.
        for (index, clock) in self.clocks.iter_mut().enumerate() {
            if pool.is_none_or(|pool| pool as usize == index) {
                *clock = lane.debt.max(*clock);
            }
        }
        lane.debt += job.0.share().map_or(0, |share| 64 / share);
        Some(job)
    }

    /// A job that has only paused keeps its place at the front.
    pub fn put_back(&mut self, priority: Priority, job: Arc<dyn Runner>) {
        self.lanes[priority as usize].jobs.push_front((priority, job));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::Job;

    #[test]
    fn orders_get_most_slices_but_starve_nothing() {
        let (mut queue, mut slices) = (Queue::default(), [0; KINDS]);
        for priority in [Priority::Tables, Priority::Refine, Priority::Repath, Priority::Order] {
            queue.push(priority, Job::new(async {}).1);
        }
        for _ in 0..800 {
            let (priority, job) = queue.pop(None).unwrap();
            slices[priority as usize] += 1;
            queue.put_back(priority, job);
        }
        assert_eq!(slices[..=Priority::Tables as usize], [0, 640, 0, 0, 80, 40, 0, 40]);
    }
}
