//! Finds the walkers whom an opened or cheaper tile could help, so that only they search again.

use super::{
    Body, NavGrid, Navigator, Searches,
    corridor::{Fitness, Question, crosses},
    edits::{EditMark, Edits},
    openings::{Shortcuts, blocks_over},
    searches::Pending,
};
use crate::{
    grid::{Grid, Tile},
    jobs::Priority,
    motion::{Effort, Size, Views},
    search::AreaFlood,
    work::{Pace, pause},
};
use bevy::prelude::*;
use std::{collections::BTreeMap, time::Duration};

/// The time from one review to the next, at least.
const INTERVAL: Duration = Duration::from_millis(550);
/// A shortcut near the way is worth a search if it may save one step and this share of the rest of
/// the way, or that many steps.
const WORTHWHILE_NEAR: (f64, f64) = (0.03, 10.0);
/// The same, further off. Bounds are too loose to rule those out, and few of them help.
const WORTHWHILE_FAR: (f64, f64) = (0.1, 30.0);
/// A smaller one within this many tiles of a bend has the way pulled taut again, or the walker would
/// be seen to go round nothing.
const AT_A_BEND: f32 = 1.5;
/// This many walkers' searches take about as long as one flood of the map.
const MANY: usize = 48;
/// Openings within this many tiles of each other are parts of one gate.
const WIDEST_GATE: i32 = 32;

#[derive(Default)]
pub(super) struct Review {
    pending: Option<Pending<(Vec<(Walker, Remedy)>, Shortcuts)>>,
    /// The edits as of when it began.
    began: EditMark,
    /// Empty while a review has them.
    shortcuts: Shortcuts,
    next_at: Duration,
}

enum Remedy {
    SearchAgain,
    Straighten(Vec<Vec2>),
    /// A better way, to be walked until there is time to search for the best.
    TakeForNow(Vec<Vec2>),
}

/// The areas through which a walker's way might cost less than `cost`.
struct Hope {
    areas: Vec<IRect>,
    cost: f64,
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
                    corridor.redraw(points, review.began, grid.grid(), body);
                    corridor.question = Some(Question { effort: Effort::Quick, ..question });
                }
                (Some(corridor), Remedy::Straighten(points)) => {
                    corridor.redraw(points, review.began, grid.grid(), body)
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
        if corridor.reviewed >= edits.last_cheaper || corridor.fitness != Fitness::Good {
            continue;
        }
        let reviewed = std::mem::replace(&mut corridor.reviewed, edits.mark());
        let way = [&[body.position], navigator.waypoints()].concat();
        let (size, is_cut_off) = (body.size, navigator.is_cut_off());
        walkers.push(Walker { entity, question, reviewed, size, is_cut_off, way, end });
    }
    // A search that is under way may have to be reviewed against these later.
    let openings = std::mem::take(&mut edits.openings);
    if walkers.is_empty() && openings.is_empty() {
        return;
    }
    review.began = edits.mark();
    let (views, mut shortcuts) = (grid.views().clone(), std::mem::take(&mut review.shortcuts));
    review.pending = Some(searches.start(Priority::Review, 0, async move {
        let mut sizes: Vec<Size> = walkers.iter().map(|walker| walker.size).collect();
        sizes.sort_unstable_by_key(|size| size.span());
        sizes.dedup_by_key(|size| size.span());
        // Past this, measuring the openings takes longer than the searches that it would spare.
        sizes.truncate(if openings.len() > 64 + walkers.len() { 0 } else { sizes.len() });
        for opening in openings {
            shortcuts.add(opening, &sizes).await;
        }
        (remedies(&views, walkers, &shortcuts).await, shortcuts)
    }));
}

async fn remedies(
    views: &Views,
    walkers: Vec<Walker>,
    shortcuts: &Shortcuts,
) -> Vec<(Walker, Remedy)> {
    let (mut remedies, mut hopeful, mut pace) = (Vec::new(), Vec::new(), Pace::default());
    let mut counts = BTreeMap::new();
    for walker in walkers {
        pace.after(256).await;
        if walker.must_search(views, shortcuts) {
            remedies.push((walker, Remedy::SearchAgain));
        } else if let Some(hope) = walker.hope(views, shortcuts).await {
            for area in &hope.areas {
                let key = (walker.size.span(), area.min.to_array(), area.max.to_array());
                counts.entry(key).or_insert((0, walker.size, *area)).0 += 1;
            }
            hopeful.push((walker, hope));
        } else if walker.bends_at(shortcuts) {
            let points = views.smooth(walker.size, walker.way.clone(), Effort::Thorough);
            remedies.push((walker, Remedy::Straighten(points)));
            pause().await;
        }
    }

    // A gate that many hope for is flooded from, which tells whom it helps and shows them the way.
    // Where all tiles cost the same, their own searches are quick enough.
    let busiest = counts.values().max_by_key(|(count, ..)| count).copied();
    let gate =
        busiest.filter(|&(count, size, _)| count >= MANY && !views.for_size(size).layout().uniform);
    let mut flood = None;
    if let Some((_, size, middle)) = gate {
        let areas = counts.into_values().map(|(.., area)| area);
        let parts = Vec::from_iter(
            areas.filter(|area| !area.intersect(middle.inflate(WIDEST_GATE)).is_empty()),
        );
        flood = Some((size.span(), views.for_size(size).flood_from(&parts).await, parts));
    }
    for (walker, Hope { areas, cost }) in hopeful {
        let remedy = match &flood {
            Some((span, flood, parts)) if *span == walker.size.span() => {
                pause().await;
                let others =
                    areas.iter().any(|area| !parts.contains(area)).then_some(Remedy::SearchAgain);
                walker.through_gate(views, flood, cost).await.or(others)
            }
            _ => Some(Remedy::SearchAgain),
        };
        remedies.extend(remedy.map(|remedy| (walker, remedy)));
    }
    remedies
}

impl Walker {
    fn bends_at(&self, shortcuts: &Shortcuts) -> bool {
        let bends = self.way.get(1..self.way.len() - 1).unwrap_or_default();
        shortcuts.since(self.reviewed).any(|shortcut| {
            let near = shortcut.area.as_rect().inflate(AT_A_BEND + self.size.radius());
            bends.iter().any(|&bend| near.contains(bend))
        })
    }

    /// The blocks at which its way begins and ends.
    fn ends(&self, grid: &Grid) -> [Tile; 2] {
        [self.way[0], self.end].map(|point| self.size.block_at(grid, point))
    }

    fn must_search(&self, views: &Views, shortcuts: &Shortcuts) -> bool {
        let [from, end] = self.ends(views.grid());
        let goal = self.size.block_at(views.grid(), self.question.goal.centre());
        self.reviewed < shortcuts.first
            || (self.is_cut_off && views.for_size(self.size).can_come_nearer(from, end, goal))
    }

    /// What to do about a gate, unless no way through it can cost less than `cost`.
    async fn through_gate(
        &self,
        views: &Views,
        flood: &AreaFlood<'_>,
        cost: f64,
    ) -> Option<Remedy> {
        let [there, back] = self.ends(views.grid()).map(|end| flood.route_from(end));
        let (there, back) =
            there.zip(back).filter(|(there, back)| there.cost + back.cost < cost)?;
        let view = views.for_size(self.size);
        let across = view.route_in_slices(*there.waypoints.last()?, *back.waypoints.last()?).await;
        let Some(across) = across.ok().filter(|across| there.cost + across.cost + back.cost < cost)
        else {
            return Some(Remedy::SearchAgain);
        };
        let blocks = there
            .waypoints
            .iter()
            .chain(&across.waypoints[1..])
            .chain(back.waypoints.iter().rev().skip(1));
        let points = [self.way[0]].into_iter().chain(blocks.map(|&block| self.size.centre(block)));
        Some(Remedy::TakeForNow(views.smooth(self.size, points.collect(), Effort::Quick)))
    }

    async fn hope(&self, views: &Views, shortcuts: &Shortcuts) -> Option<Hope> {
        let (grid, size, view) = (views.grid(), self.size, views.for_size(self.size));
        let [from, end] = self.ends(grid);
        let new = |least: f64| {
            let saving =
                move |shortcut| shortcuts.saving(shortcut, size, self.question.edits, least);
            shortcuts
                .since(self.reviewed)
                .filter_map(move |shortcut| Some((shortcut.area, saving(shortcut)?)))
        };
        let threshold = |(share, steps): (f64, f64), cost: f64, step: f64| {
            (step + share * cost).min(steps * step)
        };
        // The way costs at least this, which spares most walkers the pricing of it.
        let layout = view.layout();
        let [least_cost, least_step] =
            [layout.octile(from, end), layout.cheapest_step()].map(|it| layout.real_cost(it));
        new(threshold(WORTHWHILE_NEAR, least_cost, least_step)).next()?;
        let cost = cost_by_tiles(grid, &self.way);
        let length: f32 = self.way.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let step = least_step.max(cost / f64::from(length.max(1.0)));
        let [near, far] = [WORTHWHILE_NEAR, WORTHWHILE_FAR].map(|rule| threshold(rule, cost, step));
        let is_near = |area: IRect, saving: f64| {
            let reach = area.as_rect().inflate(size.radius() + (saving / step) as f32);
            self.way.windows(2).any(|leg| crosses(reach, (leg[0], leg[1])))
        };
        let worthwhile = new(near).filter(|&(area, saving)| saving > far || is_near(area, saving));
        let mut hope = Hope { areas: Vec::new(), cost: cost - near };
        for area in Vec::from_iter(worthwhile.map(|(area, _)| blocks_over(area, size))) {
            if view.may_cost_less(from, end, hope.cost, area).await {
                hope.areas.push(area);
            }
        }
        (!hope.areas.is_empty()).then_some(hope)
    }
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
