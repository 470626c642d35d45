//! Shares the work on a large crowd between cores.

use bevy::{
    ecs::query::{IterQueryData, QueryItem},
    prelude::*,
};

/// With fewer agents than this, the other cores are better left to searches and to drawing.
const PARALLEL_FROM: usize = 20_000;

/// Does `work` for each agent, in no fixed order.
#[inline]
pub(super) fn for_each<D: IterQueryData>(
    agents: &mut Query<D>,
    work: impl Fn(QueryItem<D>) + Send + Sync + Clone,
) {
    if agents.iter().size_hint().0 < PARALLEL_FROM {
        agents.iter_mut().for_each(work);
    } else {
        let batches = bevy::ecs::batching::BatchingStrategy::fixed(4096);
        agents.par_iter_mut().batching_strategy(batches).for_each(work);
    }
}
