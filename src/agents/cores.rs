//! Shares the work on a large crowd between cores.

use bevy::{
    ecs::query::{IterQueryData, QueryItem},
    prelude::*,
};

/// With fewer agents than this, the other cores are better left to searches and to drawing.
const PARALLEL_FROM: usize = 20_000;
const BATCH: usize = 1024;

/// Does `work` for each agent, in no fixed order. Bevy's `par_iter_mut` would use one core of two.
#[inline]
pub(super) fn for_each<'w, 's, D: IterQueryData>(
    agents: Query<'w, 's, D>,
    work: impl Fn(QueryItem<'w, 's, D>) + Sync,
) where
    QueryItem<'w, 's, D>: Send,
{
    let mut agents = agents.into_iter().peekable();
    if agents.size_hint().0 < PARALLEL_FROM {
        return agents.for_each(work);
    }
    rayon::in_place_scope(|scope| {
        while agents.peek().is_some() {
            let batch: Vec<_> = agents.by_ref().take(BATCH).collect();
            scope.spawn(|_| batch.into_iter().for_each(&work));
        }
    });
}
