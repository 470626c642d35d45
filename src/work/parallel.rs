//! Shares work between cores.

/// Does `work` for each batch, in no fixed order. In a Bevy app that happens on the compute pool
/// and the calling thread, so the game gets no second pool.
pub(crate) fn for_each<B: Send>(batches: impl Iterator<Item = B>, work: impl Fn(B) + Sync) {
    let work = &work;
    #[cfg(feature = "plugin")]
    if let Some(pool) = bevy::tasks::ComputeTaskPool::try_get() {
        // Bevy's `par_iter` would leave a pool of one thread, as on two cores, unused.
        pool.scope(|scope| batches.for_each(|batch| scope.spawn(async move { work(batch) })));
        return;
    }
    rayon::in_place_scope(|scope| batches.for_each(|batch| scope.spawn(move |_| work(batch))));
}
