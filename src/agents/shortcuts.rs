//! Finds the walkers whom an opened or cheaper tile could help, so that only they search again.

use super::{
    Body, NavGrid, Navigator, Searches,
    corridor::{Fitness, Question},
    edits::{EditMark, Edits},
    openings::Shortcuts,
    remedies::{Remedy, Walker, remedies},
    searches::Pending,
};
use crate::{
    jobs::Priority,
    motion::{Atlas, Effort},
};
use bevy::prelude::*;
use std::{collections::BTreeMap, time::Duration};

/// The time from one review to the next, at least.
const INTERVAL: Duration = Duration::from_millis(550);

#[derive(Default)]
pub(super) struct Review {
    pending: Option<Pending<(Vec<(Walker, Remedy)>, Shortcuts)>>,
    /// The edits as of when it began.
    began: EditMark,
    /// Empty while a review has them.
    shortcuts: Shortcuts,
    next_at: Duration,
}

pub(super) fn review(
    (grid, time): (Res<NavGrid>, Res<Time>),
    mut edits: ResMut<Edits>,
    mut searches: ResMut<Searches>,
    mut agents: Query<(Entity, &Body, &mut Navigator)>,
    mut review: Local<Review>,
) {
    if let Some((helped, shortcuts)) = searches.collect(&mut review.pending) {
        review.shortcuts = shortcuts;
        for (Walker { entity, question, .. }, remedy) in helped {
            let Ok((_, body, mut navigator)) = agents.get_mut(entity) else { continue };
            let corridor = navigator.corridor.as_mut().filter(|it| it.question == Some(question));
            match (corridor, remedy) {
                (None, _) => {}
                (Some(corridor), Remedy::SearchAgain) => corridor.doubt(Fitness::Improvable),
                (Some(corridor), Remedy::TakeForNow(points)) => {
                    corridor.redraw(points, review.began, grid.under(body), body);
                    corridor.question = Some(Question { effort: Effort::Quick, ..question });
                }
                (Some(corridor), Remedy::Straighten(points)) => {
                    corridor.redraw(points, review.began, grid.under(body), body)
                }
            }
        }
    }
    if review.pending.is_some() || time.elapsed() < review.next_at {
        return;
    }
    review.next_at = time.elapsed() + INTERVAL;

    if edits.last_cheaper == EditMark::default() {
        return;
    }
    let mut walkers = Vec::new();
    for (entity, body, mut navigator) in &mut agents {
        let Some(corridor) = &mut navigator.corridor else { continue };
        let Some((question, end)) = corridor.question.zip(corridor.follower.end()) else {
            continue;
        };
        if corridor.reviewed >= edits.last_cheaper
            || corridor.fitness != Fitness::Good
            || body.is_crossing
        {
            continue;
        }
        let reviewed = std::mem::replace(&mut corridor.reviewed, edits.mark());
        let link = corridor.link().and_then(|id| grid.link_for(body, id));
        let onward = corridor.later_legs().map(|leg| leg.cost).sum::<f64>()
            + link.map_or(0.0, |it| it.cost.into());
        let way = [&[body.position], navigator.waypoints()].concat();
        let (size, is_cut_off) = (body.size, navigator.is_cut_off());
        walkers.push(Walker {
            entity,
            question,
            reviewed,
            layer: body.layer,
            size,
            is_cut_off,
            way,
            end,
            onward,
        });
    }
    // A search that is under way may have to be reviewed against these later.
    let openings = std::mem::take(&mut edits.openings);
    if walkers.is_empty() && openings.is_empty() {
        return;
    }
    review.began = edits.mark();
    walkers.sort_by_key(|walker| walker.layer);
    let mut layers: Vec<(Atlas, Vec<Walker>)> = Vec::new();
    let (mut sizes, count) = (BTreeMap::new(), walkers.len());
    for walker in walkers {
        sizes.insert((walker.layer.kind, walker.size.span()), walker.size);
        match layers.last_mut() {
            Some((_, others)) if others[0].layer == walker.layer => others.push(walker),
            _ => layers.push((grid.atlas(walker.layer.kind).clone(), vec![walker])),
        }
    }
    // Past this, measuring the openings takes longer than the searches that it would spare.
    if openings.len() > 64 + count {
        sizes.clear();
    }
    let mut shortcuts = std::mem::take(&mut review.shortcuts);
    review.pending = Some(searches.start(Priority::Review, 0, async move {
        for opening in openings {
            let kind = opening.layer.kind;
            shortcuts.add(opening, sizes.range((kind, 0)..=(kind, u8::MAX)).map(|it| *it.1)).await;
        }
        let mut all = Vec::new();
        for (atlas, walkers) in layers {
            let Some(views) = atlas.views(walkers[0].layer.floor) else { continue };
            all.extend(remedies((&atlas, views), walkers, &shortcuts).await);
        }
        (all, shortcuts)
    }));
}
