//! Finds the walkers whom an opened or cheaper tile could help, so that only they search again.

use super::{
    Body, NavGrid, Navigator, Searches,
    corridor::{Fitness, Question},
    edits::{Change, EditMark, Edits},
    searches::Pending,
};
use crate::{
    grid::{Grid, Tile},
    jobs::Priority,
    motion::{Size, Views},
    work::Pace,
};
use bevy::prelude::*;

/// The ticks from one review to the next, at least.
const REVIEW_TICKS: u64 = 20;

#[derive(Default)]
pub(super) struct Review {
    /// The walkers to search again, each with the question that its route answers.
    pending: Option<Pending<Vec<(Entity, Question)>>>,
    next_tick: u64,
}

struct Walker {
    entity: Entity,
    question: Question,
    /// The edits up to here are known not to help it.
    reviewed: EditMark,
    size: Size,
    is_cut_off: bool,
    /// Where it stands, and its waypoints.
    way: Vec<Vec2>,
    end: Vec2,
}

pub(super) fn review(
    (grid, edits): (Res<NavGrid>, Res<Edits>),
    mut searches: ResMut<Searches>,
    mut agents: Query<(Entity, &Body, &mut Navigator)>,
    mut review: Local<Review>,
) {
    for (entity, question) in searches.collect(&mut review.pending).into_iter().flatten() {
        if let Ok((.., mut navigator)) = agents.get_mut(entity)
            && navigator.corridor.question == Some(question)
        {
            navigator.corridor.doubt(Fitness::Improvable);
        }
    }
    if review.pending.is_some() || searches.tick() < review.next_tick {
        return;
    }
    review.next_tick = searches.tick() + REVIEW_TICKS;

    let mut walkers = Vec::new();
    for (entity, body, mut navigator) in &mut agents {
        let corridor = &navigator.corridor;
        let Some((question, end)) = corridor.question.zip(corridor.follower.end()) else {
            continue;
        };
        if corridor.reviewed >= edits.last_cheaper || corridor.fitness != Fitness::Good {
            continue;
        }
        let reviewed = std::mem::replace(&mut navigator.corridor.reviewed, edits.mark());
        if edits.since(reviewed).is_none() {
            navigator.corridor.doubt(Fitness::Improvable);
            continue;
        }
        let way = [&[body.position], navigator.waypoints()].concat();
        let (size, is_cut_off) = (body.size, navigator.is_cut_off());
        walkers.push(Walker { entity, question, reviewed, size, is_cut_off, way, end });
    }
    if let Some(oldest) = walkers.iter().map(|walker| walker.reviewed).min() {
        let marked = edits.since(oldest).into_iter().flatten().zip(oldest.and_later());
        let cheaper = marked.filter(|(edit, _)| edit.change == Change::Cheaper);
        let areas = cheaper.map(|(edit, mark)| (mark, edit.area)).collect();
        let work = those_helped(grid.views().clone(), walkers, areas);
        review.pending = Some(searches.start(Priority::Upkeep, 0, work));
    }
}

async fn those_helped(
    views: Views,
    walkers: Vec<Walker>,
    areas: Vec<(EditMark, IRect)>,
) -> Vec<(Entity, Question)> {
    let (grid, mut helped, mut pace) = (views.grid(), Vec::new(), Pace::default());
    for walker in &walkers {
        let (size, view) = (walker.size, views.for_size(walker.size));
        let [from, end] = [walker.way[0], walker.end].map(|point| size.block_at(grid, point));
        let areas = &areas[areas.partition_point(|&(mark, _)| mark < walker.reviewed)..];
        // A tile is part of the blocks above it and to its left too.
        let blocks = areas.iter().map(|(_, area)| {
            let first = area.min + 1 - i32::from(size.span());
            (Tile::new(first.x, first.y), Tile::new(area.max.x - 1, area.max.y - 1))
        });
        let goal = size.block_at(grid, walker.question.goal.centre());
        if (walker.is_cut_off && view.can_come_nearer(from, end, goal))
            || view.may_be_cheaper(from, end, cost_by_tiles(grid, &walker.way), blocks).await
        {
            helped.push((walker.entity, walker.question));
        }
        pace.after(64 + 4 * areas.len()).await;
    }
    helped
}

/// What a way costs in straight and diagonal steps, as searches reckon.
fn cost_by_tiles(grid: &Grid, way: &[Vec2]) -> f64 {
    let legs = way.windows(2).filter(|leg| leg[0] != leg[1]).map(|leg| {
        let size = (leg[1] - leg[0]).abs();
        let steps = size.max_element() + (std::f32::consts::SQRT_2 - 1.0) * size.min_element();
        f64::from(grid.line_cost(leg[0], leg[1]) * steps / size.length())
    });
    legs.sum()
}
